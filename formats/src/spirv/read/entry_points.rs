//! Entry points, their execution modes, and the inputs and outputs of each.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass_runtime::prelude::*;
use spv::{ExecutionMode, ExecutionModel};

use super::Reader;
use super::ids::Item;
use super::words::Instruction;
use crate::vulkan::{Built, EntryPoint, Varying};

/// What the file says of how it meets a pipeline.
#[derive(Default)]
pub struct Interface {
    /// The position of each `OpEntryPoint`.
    entries: Vec<u32>,
    /// By the id of the function.
    modes: FxHashMap<u32, Modes>,
    /// By the id of the variable.
    pub varyings: BTreeMap<u32, Varying>,
    /// By specialization id: the override and its default.
    pub overrides: FxHashMap<u32, (Value, Value)>,
    /// The constant that is the builtin `WorkgroupSize`, which wins over any execution mode.
    pub workgroup_size: Option<[Value; 3]>,
    /// Whether it may lack an entry point.
    pub is_library: bool,
    pub reads_unformatted: bool,
    pub writes_unformatted: bool,
    /// Whether a ray query may be asked for the corners of a triangle.
    pub fetches_positions: bool,
    /// Each `discard` after which the invocation goes on as a helper.
    pub demotions: Vec<Inst>,
    helper_flag: Option<Value>,
}

#[derive(Clone, Copy, Default)]
struct Modes {
    size: Option<Size>,
    early_depth_test: Option<EarlyDepthTest>,
}

#[derive(Clone, Copy)]
enum Size {
    Numbers([u32; 3]),
    Ids([u32; 3]),
}

impl Reader<'_> {
    pub(super) fn note_entry_point(&mut self, inst: Instruction<'_>) -> Built<()> {
        self.stage(inst.operands().take::<1>()?[0])?;
        self.interface.entries.push(inst.at);
        Ok(())
    }

    fn stage(&self, number: u32) -> Built<Stage> {
        match ExecutionModel::from_u32(number) {
            Some(ExecutionModel::Vertex) => Ok(Stage::Vertex),
            Some(ExecutionModel::Fragment) => Ok(Stage::Fragment),
            Some(ExecutionModel::GLCompute) => Ok(Stage::Compute),
            other => self.unsupported("stage", other, number),
        }
    }

    pub(super) fn note_execution_mode(&mut self, inst: Instruction<'_>) -> Built<()> {
        use ExecutionMode::*;
        let mut operands = inst.operands();
        let [function, number] = operands.take()?;
        let modes = self.interface.modes.entry(function).or_default();
        let test = &mut modes.early_depth_test;
        match ExecutionMode::from_u32(number) {
            // Vulkan demands the first, and the writer adds the others for the outputs that need them.
            Some(OriginUpperLeft | DepthReplacing | StencilRefReplacingEXT) => {}
            Some(LocalSize) => modes.size = Some(Size::Numbers(operands.all()?)),
            Some(LocalSizeId) => modes.size = Some(Size::Ids(operands.all()?)),
            // With early tests, the depth that the shader writes is not tested.
            Some(EarlyFragmentTests) => *test = Some(EarlyDepthTest::Force),
            Some(DepthGreater) => _ = test.get_or_insert(EarlyDepthTest::GreaterEqual),
            Some(DepthLess) => _ = test.get_or_insert(EarlyDepthTest::LessEqual),
            Some(DepthUnchanged) => _ = test.get_or_insert(EarlyDepthTest::Unchanged),
            other => return self.unsupported("execution mode", other, number),
        }
        Ok(())
    }

    /// The variable that says whether the invocation is a helper, as it is now.
    pub(super) fn helper_flag(&mut self) -> Value {
        if let Some(flag) = self.interface.helper_flag {
            return flag;
        }
        let io = Io::builtin(Builtin::HelperInvocation);
        let declared = self.interface.varyings.values().find(|it| it.io.builtin == io.builtin);
        let flag = declared.map(|varying| varying.var).unwrap_or_else(|| {
            let ty = self.emit.module.pointer_type(AddressSpace::Private, Type::BOOL);
            let var = self.emit.global("is_helper", ty, None);
            // No variable of the file has the id 0.
            self.interface
                .varyings
                .insert(0, Varying { var, is_output: false, io, members: Vec::new() });
            var
        });
        *self.interface.helper_flag.insert(flag)
    }

    pub(super) fn entry_points(&mut self) -> Built<Vec<EntryPoint>> {
        self.track_demotions();
        let mut entries = Vec::with_capacity(self.interface.entries.len());
        for at in std::mem::take(&mut self.interface.entries) {
            let inst = self.visit(at)?;
            entries.push(self.entry_point(inst)?);
        }
        self.add_unlisted_varyings(&mut entries)?;
        Ok(entries)
    }

    fn track_demotions(&mut self) {
        let module = &mut self.emit.module;
        for varying in self.interface.varyings.values() {
            if varying.io.builtin == Some(Builtin::HelperInvocation)
                && module.use_count(varying.var) > 0
            {
                for demotion in std::mem::take(&mut self.interface.demotions) {
                    let origin = module.origin(demotion);
                    module.before(demotion).with_origin(origin).store(varying.var, true);
                }
            }
        }
    }

    fn entry_point(&mut self, inst: Instruction<'_>) -> Built<EntryPoint> {
        let mut operands = inst.operands();
        let ([model, id], name) = (operands.take()?, operands.text()?);
        let stage = self.stage(model)?;
        let function = self.entry_function(id)?;
        let mut varyings = Vec::with_capacity(operands.words.len());
        let mut seen =
            FxHashSet::with_capacity_and_hasher(operands.words.len(), Default::default());
        for &listed in operands.words {
            match self.interface.varyings.get(&listed) {
                Some(varying) if seen.insert(listed) => varyings.push(varying.clone()),
                Some(_) => {}
                None if matches!(
                    self.ids.get(listed).item,
                    Item::Pointer(_) | Item::Handle(_) | Item::Combined(_)
                ) => {}
                None => return self.not_a(listed, "a variable"),
            }
        }
        self.spend(varyings.iter().map(|varying| varying.members.len()).sum())?;
        let modes = self.interface.modes.get(&id).copied().unwrap_or_default();
        let workgroup_size = match (stage, self.interface.workgroup_size, modes.size) {
            (Stage::Compute, Some(size), _) => Some(size),
            (Stage::Compute, _, Some(Size::Numbers(size))) => {
                Some(size.map(|extent| self.emit.u32(extent)))
            }
            (Stage::Compute, _, Some(Size::Ids([x, y, z]))) => {
                Some([self.value(x)?, self.value(y)?, self.value(z)?])
            }
            (Stage::Compute, None, None) => {
                return self.refuse("a compute shader needs a workgroup size");
            }
            _ => None,
        };
        let early_depth_test = if stage == Stage::Fragment { modes.early_depth_test } else { None };
        Ok(EntryPoint { name, function, stage, varyings, workgroup_size, early_depth_test })
    }

    /// An input or output that no entry point lists goes if it is unused, and otherwise joins those
    /// that use it.
    fn add_unlisted_varyings(&mut self, entries: &mut [EntryPoint]) -> Built<()> {
        if matches!(entries, [only] if only.varyings.len() == self.interface.varyings.len()) {
            return Ok(());
        }
        let module = &mut self.emit.module;
        let mut listed = Table::<Value, bool>::new();
        for varying in entries.iter().flat_map(|entry| &entry.varyings) {
            listed[varying.var] = true;
        }
        let mut doubtful = Vec::new();
        for varying in self.interface.varyings.values() {
            let is_listed = listed[varying.var];
            if !is_listed
                && module.use_count(varying.var) == 0
                && let Some(def) = module.def(varying.var)
            {
                module.remove(def);
            } else if !is_listed || entries.len() > 1 {
                doubtful.push(varying);
            }
        }
        if doubtful.is_empty() {
            return Ok(());
        }
        if entries.is_empty() {
            return self.refuse("it uses inputs or outputs, and has no entry point");
        }
        let calls = module.analysis::<CallGraph>();
        let mut entries_of = FxHashMap::<Function, Vec<usize>>::default();
        let mut known = FxHashSet::default();
        for (index, entry) in entries.iter().enumerate() {
            entries_of.entry(entry.function).or_default().push(index);
            known.extend(entry.varyings.iter().map(|varying| (index, varying.var)));
        }
        for varying in doubtful {
            let users = module.uses(varying.var);
            for function in
                calls.reaching(users.iter().filter_map(|user| module.function_of(user.inst)))
            {
                for &index in entries_of.get(&function).into_iter().flatten() {
                    if known.insert((index, varying.var)) {
                        entries[index].varyings.push(varying.clone());
                    }
                }
            }
        }
        Ok(())
    }
}
