//! Local variables that need no memory: a load is the last value stored, or an `OpPhi` of several.
//!
//! Each place where branches meet gets a phi for each variable that differs between them. Only the
//! phis that are read are written, once their function is done.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass_runtime::prelude::*;
use spv::Op as Spv;

use super::Writer;

/// What a variable holds at one place.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Held {
    #[default]
    Zero,
    Id(u32),
    /// An index into `Promotion::phis`.
    Phi(usize),
}

struct Phi {
    var: Value,
    /// Its place among the words of the function's code.
    at: usize,
    /// Zero until it is read.
    id: u32,
    /// What it is, by the label of the block that control comes from.
    sources: Vec<(Held, u32)>,
}

/// A block that more than one branch may reach.
struct Join {
    construct: Inst,
    /// The label of each branch's block, and what the construct's variables held there.
    edges: Vec<(u32, Vec<Held>)>,
    /// For the header of a loop, the phi of its first variable. Those of the others follow.
    first_phi: Option<usize>,
}

/// The promoted variables of one function.
#[derive(Default)]
pub struct Promotion {
    held: FxHashMap<Value, Held>,
    /// The variables that are stored to inside each `if`, `switch` and `loop`.
    stored: FxHashMap<Inst, Vec<Value>>,
    /// By their labels.
    joins: FxHashMap<u32, Join>,
    phis: Vec<Phi>,
    /// The phis that are read, in the order of their first reading.
    read: Vec<usize>,
}

impl Promotion {
    pub fn of(module: &Module, function: Function) -> Self {
        let mut promotion = Self::default();
        for inst in module.walk(module.body(function)) {
            let Some(Var { result: var, .. }) = module.view(inst) else { continue };
            let Some(stores) = plain_stores(module, var) else { continue };
            promotion.held.insert(var, Held::Zero);
            let (scope, mut seen) = (module.owner(module.block_of(inst)), FxHashSet::default());
            for store in stores {
                for construct in module.owners(store) {
                    if !seen.insert(construct) {
                        break;
                    }
                    promotion.stored.entry(construct).or_default().push(var);
                    if Some(construct) == scope {
                        break;
                    }
                }
            }
        }
        promotion
    }

    fn stored_in(&self, construct: Inst) -> &[Value] {
        self.stored.get(&construct).map_or(&[], Vec::as_slice)
    }

    /// What the variables of a construct hold now.
    pub fn save(&self, construct: Inst) -> Vec<Held> {
        self.stored_in(construct).iter().map(|var| self.held[var]).collect()
    }

    pub fn restore(&mut self, construct: Inst, saved: &[Held]) {
        let vars = self.stored.get(&construct).into_iter().flatten();
        self.held.extend(vars.copied().zip(saved.iter().copied()));
    }

    /// Starts to collect the branches to a label of a construct.
    pub fn expect(&mut self, label: u32, construct: Inst) {
        if !self.stored_in(construct).is_empty() {
            self.joins.insert(label, Join { construct, edges: Vec::new(), first_phi: None });
        }
    }

    pub fn branch(&mut self, from: u32, to: u32) {
        let Some(construct) = self.joins.get(&to).map(|join| join.construct) else { return };
        let now = self.save(construct);
        let Some(join) = self.joins.get_mut(&to) else { return };
        let Some(first) = join.first_phi else { return join.edges.push((from, now)) };
        for (phi, held) in self.phis[first..].iter_mut().zip(now) {
            phi.sources.push((held, from));
        }
    }

    /// Enters a block whose code starts at `at`. The header of a loop has a branch still to come.
    pub fn enter(&mut self, label: u32, at: usize, is_header: bool) {
        let Some(mut join) = self.joins.remove(&label) else { return };
        join.first_phi = Some(self.phis.len());
        for (index, &var) in self.stored[&join.construct].iter().enumerate() {
            let sources: Vec<_> =
                join.edges.iter().map(|(from, held)| (held[index], *from)).collect();
            let mut held = sources.first().map_or(Held::Zero, |&(first, _)| first);
            if is_header || sources.iter().any(|&(other, _)| other != held) {
                held = Held::Phi(self.phis.len());
                self.phis.push(Phi { var, at, id: 0, sources });
            }
            self.held.insert(var, held);
        }
        if is_header {
            self.joins.insert(label, join);
        }
    }
}

/// The stores to a variable, if it is only loaded and stored, whole or at constant indices.
fn plain_stores(module: &Module, var: Value) -> Option<Vec<Inst>> {
    if !module.is_constructible(module.target(var)?.pointee) {
        return None;
    }
    let is_known = |&index: &Value| module.as_index(index).is_some();
    let (mut stores, mut pointers) = (Vec::new(), vec![var]);
    while let Some(pointer) = pointers.pop() {
        for Use { inst, .. } in module.uses(pointer) {
            match module.op(inst) {
                Op::Load => {}
                Op::Store => stores.push(inst),
                Op::Access if module.operands(inst)[1..].iter().all(is_known) => {
                    pointers.extend(module.result(inst));
                }
                _ => return None,
            }
        }
    }
    Some(stores)
}

impl Writer<'_> {
    /// Writes an instruction if it is about a promoted variable, and says whether it is.
    pub(super) fn promoted(&mut self, inst: Inst) -> bool {
        let module = self.module;
        let (op, operands, result) = (module.op(inst), module.operands(inst), module.result(inst));
        let (var, path) = match (op, result) {
            _ if self.promotion.held.is_empty() => return false,
            (Op::Var, Some(var)) => (var, Vec::new()),
            (Op::Load | Op::Store | Op::Access, _) => module.access_path(operands[0]),
            _ => return false,
        };
        let Some(&held) = self.promotion.held.get(&var) else { return false };
        let indices = path.iter().filter_map(|&index| module.as_index(index));
        match (op, result) {
            (Op::Var, _) => {
                let held = operands.first().map_or(Held::Zero, |&first| Held::Id(self.id(first)));
                self.promotion.held.insert(var, held);
            }
            (Op::Load, Some(result)) => {
                let mut id = self.held_id(var, held);
                if !path.is_empty() {
                    let ids: Vec<_> = [id].into_iter().chain(indices).collect();
                    id = self.compute(Spv::CompositeExtract, module.ty(result), &ids);
                    self.describe(id, result);
                }
                self.values[result] = id;
            }
            (Op::Store, _) => {
                let mut id = self.id(operands[1]);
                if !path.is_empty() {
                    let ids: Vec<_> =
                        [id, self.held_id(var, held)].into_iter().chain(indices).collect();
                    id = self.compute(Spv::CompositeInsert, self.held_type(var), &ids);
                }
                self.promotion.held.insert(var, Held::Id(id));
            }
            _ => {}
        }
        true
    }

    fn held_type(&self, var: Value) -> Type {
        self.module.target(var).map_or(Type::INVALID, |to| to.pointee)
    }

    fn held_id(&mut self, var: Value, held: Held) -> u32 {
        match held {
            Held::Zero => self.zero(self.held_type(var)),
            Held::Id(id) => id,
            Held::Phi(index) => {
                if self.promotion.phis[index].id == 0 {
                    let id = self.asm.id();
                    self.describe(id, var);
                    self.promotion.phis[index].id = id;
                    self.promotion.read.push(index);
                }
                self.promotion.phis[index].id
            }
        }
    }

    /// The place and the operands of each phi that is read, in the order of their places.
    pub(super) fn finish_phis(&mut self) -> Vec<(usize, Vec<u32>)> {
        let mut written = Vec::new();
        // One phi may be the first to read another.
        while let Some(&index) = self.promotion.read.get(written.len()) {
            let phi = &mut self.promotion.phis[index];
            let (var, at, id, sources) =
                (phi.var, phi.at, phi.id, std::mem::take(&mut phi.sources));
            let mut operands = vec![self.ty(self.held_type(var)), id];
            for (held, from) in sources {
                operands.extend([self.held_id(var, held), from]);
            }
            written.push((at, operands));
        }
        written.sort_by_key(|&(at, _)| at);
        written
    }
}
