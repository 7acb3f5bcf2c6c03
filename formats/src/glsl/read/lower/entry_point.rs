//! What holds for the whole shader: its workgroup, its specialization constants, and `main`.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass_runtime::prelude::{
    AddressSpace, CallGraph, EarlyDepthTest, Effects, Function, Inst, Module, Op, Position, Scalar,
    Stage, Type, Value,
};

use super::qualifiers::{Allowed, Key, Qualifiers, Storage};
use super::values::Typed;
use super::{Lowerer, precise};
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::resolve::types::Precision;
use crate::vulkan::EntryPoint;

#[derive(Clone, Copy, Default)]
struct Axis {
    size: Option<u32>,
    id: Option<u32>,
    span: Span,
    /// Once the shader has read it.
    value: Option<Typed>,
}

#[derive(Default)]
pub struct Execution {
    axes: [Axis; 3],
    pub depth_test: Option<EarlyDepthTest>,
    /// By id, each with whether the author declared it.
    overrides: FxHashMap<u32, (Typed, bool)>,
    /// For each function, its first use of what this stage lacks. That is no fault unless it runs.
    misplaced: FxHashMap<Option<Function>, Fault>,
}

impl Lowerer<'_> {
    /// `layout(local_size_x = 8) in;`.
    pub(super) fn set_execution(&mut self, qualifiers: &Qualifiers, span: Span) -> Result<()> {
        self.check_qualifiers(qualifiers, Allowed::EXECUTION)?;
        let is_for = |stage| self.stage == stage && qualifiers.storage == Some(Storage::In);
        let (is_compute, is_fragment) = (is_for(Stage::Compute), is_for(Stage::Fragment));
        if qualifiers.depth_test.is_some() {
            if !is_fragment {
                refuse!(span, "`early_fragment_tests` goes with `in`, in a fragment shader");
            }
            self.execution.depth_test = qualifiers.depth_test;
        }
        for (index, axis) in self.execution.axes.iter_mut().enumerate() {
            let (size, id) = (
                qualifiers.number(Key::LocalSize(index)),
                qualifiers.number(Key::LocalSizeId(index)),
            );
            if size.or(id).is_none() {
                continue;
            }
            let differs = |old: Option<u32>, new: Option<u32>| {
                new.is_some() && new != old && (old.is_some() || axis.value.is_some())
            };
            if !is_compute {
                refuse!(span, "a local size goes with `in`, in a compute shader");
            } else if size == Some(0) {
                refuse!(span, "a local size must be at least 1");
            } else if differs(axis.size, size) || differs(axis.id, id) {
                refuse!(span, "the local size cannot change once it is declared or used");
            }
            *axis = Axis { size: size.or(axis.size), id: id.or(axis.id), span, ..*axis };
        }
        Ok(())
    }

    pub(super) fn specialization_constant(
        &mut self,
        name: &str,
        id: u32,
        default: Typed,
    ) -> Result<Typed> {
        if !default.ty.is_scalar() || !self.is_constant(&default) {
            refuse!(
                self.here(),
                "a specialization constant must be a scalar, with a constant default"
            );
        }
        let is_integer = |value: Typed| value.ty.scalar().is_some_and(Scalar::is_integer);
        if let Some(&(old, is_declared)) = self.execution.overrides.get(&id)
            && (is_declared || !is_integer(old) || !is_integer(default))
        {
            refuse!(self.here(), "another specialization constant has the id {id}");
        }
        let value = self.override_with_id(name, id, default);
        self.execution.overrides.entry(id).and_modify(|entry| entry.1 = true);
        Ok(value)
    }

    /// A local size may share its id with a constant, and the IR has one override for both.
    fn override_with_id(&mut self, name: &str, id: u32, default: Typed) -> Typed {
        let root = self.module().root();
        let Some(&(old, _)) = self.execution.overrides.get(&id) else {
            let module = &mut self.emit.module;
            let value = module.append_value(
                root,
                Op::Override,
                &[default.value],
                default.ty,
                self.emit.origin,
            );
            module.set_name(value, name);
            module.edit_attributes(value, |attributes| attributes.set_override_id(id));
            let value = Typed { is_specialized: true, ..self.typed(value, Precision::Full) };
            self.execution.overrides.insert(id, (value, false));
            return value;
        };
        let module = self.module();
        let first = module.def(old.value).and_then(|def| module.as_index(module.operands(def)[0]));
        if first != module.as_index(default.value) {
            let other = module.name(old.value).unwrap_or_default();
            let message = format!("`{name}` has the id of `{other}`, and so takes its default too");
            self.warnings.push(Fault::new(self.here(), message));
        }
        let value = self.convert(old, default.ty.scalar().unwrap_or(Scalar::U32));
        self.hoist(value.value);
        value
    }

    fn workgroup_size(&mut self) -> [Typed; 3] {
        let here = self.here();
        let size =
            [(0, "local_size_x"), (1, "local_size_y"), (2, "local_size_z")].map(|(index, name)| {
                let Axis { size, id, span, value } = self.execution.axes[index];
                let mut extent = value.unwrap_or_else(|| self.literal(size.unwrap_or(1)));
                if let (Some(id), None) = (id, value) {
                    self.at(span);
                    extent = self.override_with_id(name, id, extent);
                }
                *self.execution.axes[index].value.insert(extent)
            });
        self.at(here);
        size
    }

    /// `gl_WorkGroupSize`.
    pub(super) fn workgroup_size_vector(&mut self) -> Typed {
        let size = self.workgroup_size();
        self.compose(Type::VEC3U, &size).with_precision(Precision::Full)
    }

    /// Notes that what is at the current place is for one stage alone.
    pub(super) fn require_stage(&mut self, stage: Stage, what: &str) {
        if stage != self.stage {
            let fault = Fault::new(self.here(), format!("only a {stage} shader has `{what}`"));
            self.execution.misplaced.entry(self.emit.function).or_insert(fault);
        }
    }

    pub(super) fn entry_point(&mut self) -> Result<EntryPoint> {
        let main =
            self.functions.all.iter().find(|it| it.is_defined && self.text(it.name) == "main");
        let Some(function) = main.map(|main| main.function) else {
            refuse!(Span::default(), "the shader has no `void main()`");
        };
        let workgroup_size =
            (self.stage == Stage::Compute).then(|| self.workgroup_size().map(|it| it.value));
        self.move_initializers(function);
        let running = self.running_functions(function)?;
        self.settle_image_parameters()?;
        precise::spread(&mut self.emit.module, std::mem::take(&mut self.precise));
        let mut varyings = std::mem::take(&mut self.interface.varyings);
        // To output a depth or a point size that the shader never writes would change the picture.
        varyings.retain(|varying| {
            varying.io.builtin.is_none() || self.keep_if_used(varying.var, &running)
        });
        // One source needs no blending with a second.
        if varyings.iter().all(|varying| varying.io.blend_source != Some(1)) {
            for varying in varyings.iter_mut().filter(|it| it.io.blend_source == Some(0)) {
                varying.io.blend_source = None;
            }
        } else {
            for varying in
                varyings.iter_mut().filter(|it| it.is_output && it.io.location == Some(0))
            {
                varying.io.blend_source.get_or_insert(0);
            }
        }
        let (stage, early_depth_test) = (self.stage, self.execution.depth_test);
        Ok(EntryPoint {
            name: "main".into(),
            function,
            stage,
            varyings,
            workgroup_size,
            early_depth_test,
        })
    }

    /// Returns whether a function that runs uses a variable. If none at all does, it is removed.
    fn keep_if_used(&mut self, var: Value, running: &FxHashSet<Function>) -> bool {
        let module = &mut self.emit.module;
        let uses = module.uses(var);
        if let (true, Some(def)) = (uses.is_empty(), module.def(var)) {
            module.remove(def);
        }
        uses.iter()
            .any(|it| module.function_of(it.inst).is_some_and(|user| running.contains(&user)))
    }

    /// Global initializers were built in the root block. What has to run goes to the start of `main`.
    fn move_initializers(&mut self, main: Function) {
        let module = &mut self.emit.module;
        let Some(first) = module.walk(module.body(main)).next() else { return };
        for inst in module.insts(module.root()) {
            if has_to_run(module, inst) {
                module.move_to(inst, Position::Before(first));
            }
        }
    }

    /// The functions that `main` reaches. Those must have bodies, and fit the stage.
    fn running_functions(&mut self, main: Function) -> Result<FxHashSet<Function>> {
        let module = &mut self.emit.module;
        let mut running = FxHashSet::from_iter([main]);
        if self.functions.all.len() > 1 {
            let graph = module.analysis::<CallGraph>();
            running.extend(graph.reachable_from([main]));
            check_recursion(module, &graph)?;
            let undefined = self.functions.all.iter().filter(|signature| !signature.is_defined);
            for signature in undefined.clone().filter(|it| running.contains(&it.function)) {
                if let Some(&call) = module.calls_to(signature.function).first() {
                    let message = format!(
                        "`{}` is declared, but has no body",
                        self.names.text(signature.name)
                    );
                    return Err(Fault::new(Span::of(module.origin(call)), message)
                        .and(signature.span, "declared here"));
                }
            }
            for function in graph.reaching(undefined.map(|signature| signature.function)) {
                module.remove_function(function);
            }
        }
        let runs = |function: &Option<Function>| function.is_none_or(|it| running.contains(&it));
        let misplaced = self.execution.misplaced.drain().filter(|(function, _)| runs(function));
        match misplaced.map(|(_, fault)| fault).min_by_key(|fault| fault.span().start) {
            Some(fault) => Err(fault),
            None => Ok(running),
        }
    }
}

/// Whether an instruction of the root block cannot stay there. The earlier ones are already settled.
fn has_to_run(module: &Module, inst: Inst) -> bool {
    let is_dynamic = |&operand: &Value| {
        module
            .def(operand)
            .is_some_and(|def| module.op(def) == Op::Var || module.function_of(def).is_some())
    };
    let is_local =
        |var: Value| module.target(var).is_some_and(|to| to.space == AddressSpace::Function);
    module.op(inst).effects() != Effects::Pure
        || module.result(inst).is_some_and(is_local)
        || module.operands(inst).iter().any(is_dynamic)
}

fn check_recursion(module: &Module, graph: &CallGraph) -> Result<()> {
    let mut earlier = FxHashSet::default();
    for &caller in graph.callees_first() {
        if let Some(&callee) =
            graph.callees(caller).iter().find(|callee| !earlier.contains(*callee))
            && let Some(call) =
                module.walk(module.body(caller)).find(|&it| module.op(it) == Op::Call(callee))
        {
            let name = module.function_name(callee);
            refuse!(
                Span::of(module.origin(call)),
                "`{name}` calls itself through this call, and GLSL has no recursion"
            );
        }
        earlier.insert(caller);
    }
    Ok(())
}
