//! Getting at a result from where it is used.
//!
//! SPIR-V can use a result wherever its instruction dominates, such as after the loop that holds
//! it. The IR can only later in the same block, or in blocks inside that. So when a use cannot see
//! its operand, a value goes through a variable, and a pointer or an image, which no variable can
//! hold, is computed again. A phi is a variable too, which each branch to its block sets.

use rustc_hash::FxHashMap;
use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;

use super::Reader;
use super::ids::Item;
use super::words::Operands;
use crate::vulkan::{Built, Reference};

/// How many pointers, each made from the one before, are computed again for one use.
const LONGEST_CHAIN: u32 = 64;

/// Where in a function an id was defined.
#[derive(Clone, Copy)]
pub struct Home {
    /// The body of the function.
    body: Block,
    block: Block,
    /// The last instruction of the block at that time.
    after: Option<Inst>,
    /// The position of the instruction in the file.
    at: u32,
}

/// An operand of a phi. Blocks are given by their labels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Incoming {
    pub from: u32,
    pub to: u32,
    pub phi: u32,
    pub ty: u32,
    pub value: u32,
}

#[derive(Default)]
pub struct Scope {
    /// Of the whole file, sorted.
    pub incoming: Vec<Incoming>,
    body: Option<Block>,
    /// In each block, the instructions with a lower index than this can be seen from here.
    horizon: Table<Block, u32>,
    /// By the function's body and the id: the variable that a value goes through.
    spills: FxHashMap<(Block, u32), Value>,
    phis: FxHashMap<(Block, u32), Value>,
    /// Where a block was built more than once: the definitions before the last, until a spill.
    earlier: FxHashMap<(Block, u32), Definitions>,
    chain: u32,
}

type Definitions = SmallVec<[(Value, Home); 1]>;

impl Scope {
    pub fn enter_function(&mut self, body: Block) {
        if let Some(last) = self.body.replace(body) {
            self.close(last);
        }
        self.open(body);
    }

    pub fn open(&mut self, block: Block) {
        self.horizon[block] = u32::MAX;
    }

    /// For a loop's body: its continuing block sees only what no `continue` can skip.
    pub fn close_from(&mut self, block: Block, inst: Inst) {
        self.horizon[block] = inst.index() as u32;
    }

    pub fn close(&mut self, block: Block) {
        self.horizon[block] = 0;
    }

    pub fn is_open(&self, block: Block) -> bool {
        self.horizon[block] > 0
    }

    #[inline]
    fn sees(&self, home: Home) -> bool {
        let horizon = self.horizon[home.block];
        horizon == u32::MAX || home.after.map_or(0, Id::index) < horizon as usize
    }
}

impl Reader<'_> {
    /// Defines an id from here on, by the instruction at a position.
    #[inline(always)]
    pub(super) fn define(&mut self, id: u32, item: Item, at: u32) -> Built<()> {
        match self.ids.add(id, self.here(at)) {
            Some(entry) => entry.item = item,
            None => self.define_mentioned(id, item, at)?,
        }
        Ok(())
    }

    /// [`define`](Self::define) for a value, which thus stays in a register.
    #[inline(always)]
    pub(super) fn define_value(&mut self, id: u32, value: Value, at: u32) -> Built<()> {
        match self.ids.add(id, self.here(at)) {
            Some(entry) => entry.item = Item::Value(value),
            None => self.define_mentioned(id, Item::Value(value), at)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn here(&self, at: u32) -> Home {
        let block = self.emit.block;
        let after = self.emit.module.last_inst(block);
        Home { body: self.scope.body.unwrap_or(block), block, after, at }
    }

    /// The id has a name or a decoration, or its block is being built again.
    #[inline(never)]
    fn define_mentioned(&mut self, id: u32, item: Item, at: u32) -> Built<()> {
        let home = self.here(at);
        let entry = self.entry_mut(id)?;
        let old = (entry.item, entry.home);
        (entry.item, entry.home) = (item, Some(home));
        match old {
            (Item::Undefined, _) => Ok(()),
            (old, Some(old_home)) if old_home.at == home.at => {
                if let (Item::Value(old), Item::Value(new)) = (old, item) {
                    self.define_again(id, (old, old_home), new, home.body);
                }
                Ok(())
            }
            _ => self.defined_twice(id),
        }
    }

    #[cold]
    fn define_again(&mut self, id: u32, old: (Value, Home), new: Value, body: Block) {
        if old.1.body != body {
            return;
        }
        let earlier = self.scope.earlier.entry((body, id)).or_default();
        match self.scope.spills.get(&(body, id)) {
            Some(&spill) => self.emit.store(spill, new),
            None => earlier.push(old),
        }
    }

    /// What an id stands for, in a form that can be used here.
    #[inline]
    pub(super) fn item(&mut self, id: u32) -> Built<Item> {
        let entry = self.ids.get(id);
        match entry.home {
            Some(home) if !self.scope.sees(home) => self.bring(id, entry.item, home),
            _ => Ok(entry.item),
        }
    }

    #[inline(always)]
    pub(super) fn value(&mut self, id: u32) -> Built<Value> {
        let entry = self.ids.get(id);
        match entry.item {
            Item::Value(value) if entry.home.is_none_or(|home| self.scope.sees(home)) => Ok(value),
            _ => self.distant_value(id),
        }
    }

    #[cold]
    fn distant_value(&mut self, id: u32) -> Built<Value> {
        match self.item(id)? {
            Item::Value(value) => Ok(value),
            _ => self.not_a(id, "a value"),
        }
    }

    /// The last operands, which are all values.
    #[inline(always)]
    pub(super) fn values<const N: usize>(&mut self, operands: Operands<'_>) -> Built<[Value; N]> {
        let ids: [u32; N] = operands.all()?;
        let mut values = [self.value(ids[0])?; N];
        for index in 1..N {
            values[index] = self.value(ids[index])?;
        }
        Ok(values)
    }

    #[inline]
    pub(super) fn value_list(&mut self, ids: &[u32]) -> Built<SmallVec<[Value; 8]>> {
        let mut values = SmallVec::new();
        for &id in ids {
            values.push(self.value(id)?);
        }
        Ok(values)
    }

    /// The pointer that an id is, if it can be used here and its memory holds values as they are.
    #[inline(always)]
    pub(super) fn plain_pointer(&self, id: u32) -> Option<Value> {
        let entry = self.ids.get(id);
        match &entry.item {
            Item::Pointer(to) if entry.home.is_none_or(|home| self.scope.sees(home)) => {
                to.as_plain()
            }
            _ => None,
        }
    }

    pub(super) fn reference(&mut self, id: u32) -> Built<Reference> {
        match self.item(id)? {
            Item::Pointer(reference) => Ok(reference),
            _ => self.not_a(id, "a pointer to data"),
        }
    }

    #[cold]
    fn bring(&mut self, id: u32, item: Item, home: Home) -> Built<Item> {
        if Some(home.body) != self.scope.body || self.emit.function.is_none() {
            return self.refuse(format!("%{id} belongs to another function"));
        }
        match item {
            Item::Value(value) => Ok(Item::Value(self.through_variable(id, value, home))),
            Item::Other => Ok(item),
            _ => self.compute_again(id, home),
        }
    }

    fn through_variable(&mut self, id: u32, value: Value, home: Home) -> Value {
        let key = (home.body, id);
        let module = &self.emit.module;
        let is_outer = module
            .def(value)
            .is_none_or(|def| module.block_of(def) == home.body || module.is_global(value));
        if is_outer && !self.scope.earlier.contains_key(&key) {
            return value;
        }
        if let Some(&spill) = self.scope.spills.get(&key) {
            return self.emit.load(spill);
        }
        let spill = self.hoisted_variable(id, self.emit.ty(value));
        let mut definitions =
            self.scope.earlier.get_mut(&key).map(std::mem::take).unwrap_or_default();
        definitions.push((value, home));
        for (value, home) in definitions {
            let module = &mut self.emit.module;
            let origin = home.after.map_or(self.emit.origin, |inst| module.origin(inst));
            let position = home.after.map_or(Position::Start(home.block), Position::After);
            module.builder(position).with_origin(origin).store(spill, value);
        }
        self.scope.spills.insert(key, spill);
        self.emit.load(spill)
    }

    /// Its operands still have the values that they had then, since it dominates this use.
    fn compute_again(&mut self, id: u32, home: Home) -> Built<Item> {
        if self.scope.chain == LONGEST_CHAIN {
            return self.refuse(format!(
                "more than {LONGEST_CHAIN} pointers lead out of a block, each from the last"
            ));
        }
        let (origin, marks) = (self.emit.origin, self.emit.marks);
        let inst = self.visit(home.at)?;
        if inst.op == spv::Op::Variable {
            return self.refuse("a variable must be declared in the first block of its function");
        }
        self.scope.chain += 1;
        self.spend(inst.args.len())?;
        self.instruction(inst)?;
        self.scope.chain -= 1;
        (self.emit.origin, self.emit.marks) = (origin, marks);
        Ok(self.ids.get(id).item)
    }

    /// A variable at the top of the function, with the name of an id.
    fn hoisted_variable(&mut self, id: u32, ty: Type) -> Value {
        let (name, origin) = (self.name(id), self.emit.origin);
        let start = Position::Start(self.scope.body.unwrap_or(self.emit.block));
        self.emit.module.builder(start).with_origin(origin).zeroed_var(&name, ty)
    }

    fn phi_variable(&mut self, phi: u32, ty: u32) -> Built<Value> {
        let key = (self.scope.body.unwrap_or(self.emit.block), phi);
        if let Some(&var) = self.scope.phis.get(&key) {
            return Ok(var);
        }
        let ty = self.value_type(ty)?;
        let var = self.hoisted_variable(phi, ty);
        self.keep_precision(phi, var);
        self.scope.phis.insert(key, var);
        Ok(var)
    }

    /// Each phi is loaded at the top of its block, so setting one never changes another's operand.
    pub(super) fn phi(&mut self, ty: u32, id: u32, operands: Operands<'_>) -> Built<Item> {
        if let [only, _] = *operands.words {
            return self.item(only);
        }
        let var = self.phi_variable(id, ty)?;
        Ok(Item::Value(self.emit.load(var)))
    }

    /// Sets the phis of a block, for a branch to it. Blocks are given by their labels.
    pub(super) fn set_phis(&mut self, from: u32, to: u32) -> Built<()> {
        let mut next = self.scope.incoming.partition_point(|it| (it.from, it.to) < (from, to));
        while let Some(&incoming) = self.scope.incoming.get(next)
            && (incoming.from, incoming.to) == (from, to)
        {
            self.spend(1)?;
            let (var, value) =
                (self.phi_variable(incoming.phi, incoming.ty)?, self.value(incoming.value)?);
            self.emit.store(var, value);
            next += 1;
        }
        Ok(())
    }
}
