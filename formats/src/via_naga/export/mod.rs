//! From our IR to naga's: the declarations of a module.

mod body;
mod builtins;
mod expressions;
mod types;

use naga::diagnostic_filter::{
    self, DiagnosticFilterNode, FilterableTriggeringRule, StandardFilterableTriggeringRule,
};
use naga::{Expression, Handle, Span};
use shaderpass_passes::__queries::{first_precise_float, vertex_results};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;

use super::tables::{DEPTH_BOUNDS, SEVERITIES, STAGES};

type Exported<T> = Result<T, Diagnostic>;
type Expr = Handle<Expression>;

pub fn export(module: &Module) -> Exported<(naga::Module, naga::valid::ModuleInfo)> {
    if let Some(def) = first_precise_float(module) {
        return Err(module.diagnose(def, "naga cannot hold `precise` arithmetic (NoContraction)"));
    }
    let mut exporter = Exporter {
        module,
        naga: naga::Module::default(),
        types: Table::new(),
        values: Table::new(),
        constants: Table::new(),
        overrides: Table::new(),
        globals: Table::new(),
        functions: Table::new(),
        leaves_vertex: vertex_results(module),
        body: None,
    };
    exporter.declarations()?;
    // naga wants a callee before its callers.
    for &function in module
        .analysis::<CallGraph>()
        .callees_first()
        .iter()
        .filter(|&&f| module.stage(f).is_none())
    {
        let theirs = exporter.function(function)?;
        exporter.functions[function] =
            Some(exporter.naga.functions.append(theirs, span(module.function_origin(function))));
    }
    for entry in module.entry_points() {
        exporter.entry_point(entry)?;
    }
    let info = super::validate(&exporter.naga, module.source())
        .map_err(|fault| fault.note("naga's validator said this of the exported module"))?;
    Ok((exporter.naga, info))
}

fn span(origin: Origin) -> Span {
    match origin {
        Origin::Shader { start, end } => Span::new(start, end),
        _ => Span::UNDEFINED,
    }
}

struct Exporter<'a> {
    module: &'a Module,
    naga: naga::Module,
    types: Table<Type, Option<Handle<naga::Type>>>,
    /// The expression of each value of a function, in that function's arena.
    values: Table<Value, Option<Expr>>,
    constants: Table<Value, Option<Handle<naga::Constant>>>,
    overrides: Table<Value, Option<Handle<naga::Override>>>,
    globals: Table<Value, Option<Handle<naga::GlobalVariable>>>,
    functions: Table<Function, Option<Handle<naga::Function>>>,
    /// The types that vertex entry points return.
    leaves_vertex: Table<Type, bool>,
    /// The function being built, and its current block. Without one, expressions are global.
    body: Option<(naga::Function, naga::Block)>,
}

impl Exporter<'_> {
    /// What a table gave for one of our names, or else an error with that name.
    fn known<T>(&self, theirs: Option<T>, ours: impl std::fmt::Debug) -> Exported<T> {
        theirs.map_or_else(|| self.refuse(format_args!("`{ours:?}`")), Ok)
    }

    fn refuse<T>(&self, what: impl std::fmt::Display) -> Exported<T> {
        let fault = Diagnostic::new(format!("naga cannot hold {what}"));
        Err(fault.at(self.module.source(), Origin::Unknown, ""))
    }

    fn name(&self, value: Value) -> Option<String> {
        self.module.name(value).map(str::to_owned)
    }

    fn declarations(&mut self) -> Exported<()> {
        let module = self.module;
        self.naga.diagnostic_filter_leaf = self.filters(None, None)?;
        for ty in module.structs() {
            self.ty(ty)?;
        }
        for value in module.named_constants() {
            self.constant(value)?;
        }
        for inst in module.insts(module.root()) {
            if let Some(Override { result, .. }) = module.view(inst) {
                self.override_of(result)?;
            } else if let Some(var) = module.view(inst) {
                self.global(var)?;
            }
        }
        Ok(())
    }

    /// Runs `build` with global expressions as the target.
    fn at_module_scope<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let body = self.body.take();
        let built = build(self);
        self.body = body;
        built
    }

    fn constant(&mut self, value: Value) -> Exported<Handle<naga::Constant>> {
        if let Some(handle) = self.constants[value] {
            return Ok(handle);
        }
        let init = self.at_module_scope(|this| this.spell_constant(value))?;
        let constant =
            naga::Constant { name: self.name(value), ty: self.ty(self.module.ty(value))?, init };
        Ok(*self.constants[value].insert(self.naga.constants.append(constant, Span::UNDEFINED)))
    }

    /// An override or, for an expression that sizes an array, a nameless one that stands for it.
    fn override_of(&mut self, value: Value) -> Exported<Handle<naga::Override>> {
        if let Some(handle) = self.overrides[value] {
            return Ok(handle);
        }
        if let Some(id) = self.module.attributes(value).wide_id {
            return self.refuse(format_args!("the override id {id}, which is above {}", u16::MAX));
        }
        let (name, default) = match self.module.def_as::<Override>(value) {
            Some(declared) => (self.name(value), declared.default),
            None => (None, Some(value)),
        };
        let init =
            self.at_module_scope(|this| default.map(|default| this.value(default)).transpose())?;
        let theirs = naga::Override {
            name,
            id: self.module.attributes(value).id,
            ty: self.ty(self.module.ty(value))?,
            init,
        };
        Ok(*self.overrides[value].insert(self.naga.overrides.append(theirs, Span::UNDEFINED)))
    }

    fn global(&mut self, var: Var) -> Exported<()> {
        let (ty, attributes) = (self.module.ty(var.result), self.module.attributes(var.result));
        let (space, ty) = match self.module.as_pointer(ty) {
            Some(pointer) => (self.space(pointer)?, pointer.pointee),
            None => (naga::AddressSpace::Handle, ty),
        };
        if space == naga::AddressSpace::Handle && (attributes.coherent || attributes.volatile) {
            return self.refuse("a coherent or volatile texture");
        }
        let mut memory_decorations = naga::MemoryDecorations::empty();
        memory_decorations.set(naga::MemoryDecorations::COHERENT, attributes.coherent);
        memory_decorations.set(naga::MemoryDecorations::VOLATILE, attributes.volatile);
        let theirs = naga::GlobalVariable {
            name: self.name(var.result),
            space,
            binding: attributes
                .binding
                .map(|Binding { group, binding }| naga::ResourceBinding { group, binding }),
            ty: self.ty(ty)?,
            init: var.initializer.map(|value| self.value(value)).transpose()?,
            memory_decorations,
        };
        self.globals[var.result] =
            Some(self.naga.global_variables.append(theirs, span(self.module.origin(var.inst))));
        Ok(())
    }

    fn filters(
        &mut self,
        scope: Option<Function>,
        mut leaf: Option<Handle<DiagnosticFilterNode>>,
    ) -> Exported<Option<Handle<DiagnosticFilterNode>>> {
        for DiagnosticFilter { severity, rule } in self.module.diagnostic_filters(scope) {
            let triggering_rule = match rule.split_once('.') {
                Some((owner, name)) => {
                    FilterableTriggeringRule::User(Box::new([owner.into(), name.into()]))
                }
                None if rule == "derivative_uniformity" => FilterableTriggeringRule::Standard(
                    StandardFilterableTriggeringRule::DerivativeUniformity,
                ),
                None => FilterableTriggeringRule::Unknown(rule.as_str().into()),
            };
            let inner = diagnostic_filter::DiagnosticFilter {
                new_severity: self.known(SEVERITIES.to_naga(*severity), severity)?,
                triggering_rule,
            };
            leaf = Some(
                self.naga
                    .diagnostic_filters
                    .append(DiagnosticFilterNode { inner, parent: leaf }, Span::UNDEFINED),
            );
        }
        Ok(leaf)
    }

    fn entry_point(&mut self, entry: Function) -> Exported<()> {
        let module = self.module;
        let (mut workgroup_size, mut overrides) = ([0; 3], [None; 3]);
        for (axis, extent) in module.workgroup_size(entry).into_iter().flatten().enumerate() {
            workgroup_size[axis] = module.as_index(extent).unwrap_or(1);
            overrides[axis] =
                (!module.is_constant(extent)).then(|| self.value(extent)).transpose()?;
        }
        let early_depth_test =
            module.early_depth_test(entry).map(|test| match DEPTH_BOUNDS.to_naga(test) {
                Some(conservative) => naga::EarlyDepthTest::Allow { conservative },
                None => naga::EarlyDepthTest::Force,
            });
        let theirs = naga::EntryPoint {
            name: module.function_name(entry).to_owned(),
            stage: self.known(
                module.stage(entry).and_then(|stage| STAGES.to_naga(stage)),
                module.stage(entry),
            )?,
            early_depth_test,
            workgroup_size,
            workgroup_size_overrides: overrides.iter().any(Option::is_some).then_some(overrides),
            function: self.function(entry)?,
            mesh_info: None,
            task_payload: None,
            incoming_ray_payload: None,
        };
        self.naga.entry_points.push(theirs);
        Ok(())
    }
}
