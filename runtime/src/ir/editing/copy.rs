//! Copying instructions, within a module or from another.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Attributes, Block, History, Inst, Module, Op, Origin, Position, Type, Value};

/// Instructions and all that is inside them, in program order, apart from their module. So they can
/// be copied into one of their own blocks, or be changed to suit another module.
pub(crate) struct Recording(pub Vec<Recorded>);

pub(crate) struct Recorded {
    pub op: Op,
    pub operands: SmallVec<[Value; 4]>,
    pub result: Option<RecordedResult>,
    pub blocks: Vec<RecordedBlock>,
    pub history: History,
    /// The block of a recorded instruction that holds this one.
    parent: Option<Block>,
}

pub(crate) struct RecordedResult {
    pub value: Value,
    pub ty: Type,
    pub name: Option<String>,
    attributes: Attributes,
}

pub(crate) struct RecordedBlock {
    pub selectors: Vec<Value>,
    block: Block,
    is_default: bool,
}

impl Recording {
    pub fn new(module: &Module, insts: &[Inst]) -> Self {
        let mut all = Vec::new();
        for &inst in insts {
            all.push(Recorded::new(module, inst, None));
            for inner in module.child_blocks(inst).flat_map(|block| module.walk(block)) {
                all.push(Recorded::new(module, inner, Some(module.block_of(inner))));
            }
        }
        Self(all)
    }

    /// Builds the copies, and returns the outermost ones. `values` says what stands for an operand,
    /// where that is not the operand itself, and gains the results.
    #[track_caller]
    pub fn replay(
        &self,
        module: &mut Module,
        to: Position,
        values: &mut FxHashMap<Value, Value>,
    ) -> Vec<Inst> {
        module.revision.touch();
        let mut places = FxHashMap::from_iter([(None, module.resolve(to))]);
        let mut outermost = Vec::new();
        for old in &self.0 {
            let place = places[&old.parent];
            let copy = old.build(module, place, values);
            places.insert(old.parent, (place.0, Some(copy)));
            for (old, new) in old.blocks.iter().zip(module.child_blocks(copy)) {
                places.insert(Some(old.block), (new, None));
            }
            if old.parent.is_none() {
                outermost.push(copy);
            }
        }
        outermost
    }
}

impl Recorded {
    fn new(module: &Module, inst: Inst, parent: Option<Block>) -> Self {
        let result = |value| RecordedResult {
            value,
            ty: module.ty(value),
            name: module.name(value).map(str::to_owned),
            attributes: module.attributes(value),
        };
        let block = |block| RecordedBlock {
            block,
            selectors: module.case_selectors(block).to_vec(),
            is_default: module.is_default_case(block),
        };
        Self {
            op: module.op(inst),
            operands: module.operands(inst).into(),
            result: module.result(inst).map(result),
            blocks: module.child_blocks(inst).map(block).collect(),
            history: module.histories[inst],
            parent,
        }
    }

    fn build(
        &self,
        module: &mut Module,
        place: (Block, Option<Inst>),
        values: &mut FxHashMap<Value, Value>,
    ) -> Inst {
        let translate = |old: &[Value]| -> SmallVec<[Value; 4]> {
            old.iter().map(|value| *values.get(value).unwrap_or(value)).collect()
        };
        let ty = self.result.as_ref().map(|result| result.ty);
        let copy = module.insert(place, self.op, &translate(&self.operands), ty, Origin::Unknown);
        module.histories[copy] = self.history;
        if self.op == Op::Switch {
            for case in &self.blocks {
                module.add_case(copy, &translate(&case.selectors), case.is_default);
            }
        }
        if let (Some(old), Some(new)) = (&self.result, module.result(copy)) {
            values.insert(old.value, new);
            module.edit_attributes(new, |attributes| *attributes = old.attributes);
            module.values[new].name = match &old.name {
                Some(name) if module.is_global(new) => Some(module.symbols.declare_fresh(name)),
                Some(name) => Some(module.symbols.intern(name)),
                None => None,
            };
        }
        copy
    }
}

/// # Copying
impl Module {
    /// Copies instructions, with the blocks that they own, and returns the copy of each.
    ///
    /// Where one uses the result of an earlier one, its copy uses that of the copy. Names,
    /// attributes and places in the shader are kept.
    ///
    /// ```
    /// # use shaderpass_runtime::prelude::*;
    /// let mut module: Module = "sir 1
    ///     %total: ptr<private, u32> = var
    ///     fn double() {
    ///         %old: u32 = load %total
    ///         %new: u32 = mul %old, 2u
    ///         store %total, %new
    ///         return
    ///     }".parse()?;
    /// let body = module.body(module.functions()[0]);
    /// module.copy_insts(&module.insts(body)[..3], Position::End(body));
    /// assert!(module.to_string().contains("%new.1: u32 = mul %old.1, 2u"));
    /// # Ok::<(), shaderpass_runtime::Diagnostic>(())
    /// ```
    #[track_caller]
    pub fn copy_insts(&mut self, insts: &[Inst], to: Position) -> Vec<Inst> {
        if insts.is_empty() {
            return Vec::new();
        }
        Recording::new(self, insts).replay(self, to, &mut FxHashMap::default())
    }

    /// [`copy_insts`](Self::copy_insts), for all of a block but a final `exit`.
    #[track_caller]
    pub fn copy_block(&mut self, block: Block, to: Position) -> Vec<Inst> {
        let mut insts = self.insts(block);
        insts.pop_if(|last| self.op(*last) == Op::Exit);
        self.copy_insts(&insts, to)
    }
}
