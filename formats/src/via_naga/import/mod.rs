//! From naga's IR to ours: the declarations of a module.

mod control;
mod expressions;
mod layout;
mod locals;
mod scope;
mod statements;
mod types;

use naga::diagnostic_filter::{DiagnosticFilterNode, FilterableTriggeringRule};
use naga::{Handle, Span};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::*;

use super::origin;
use super::tables::{DEPTH_BOUNDS, SEVERITIES, STAGES};
use scope::Scope;

type Imported<T> = Result<T, Diagnostic>;

/// It may panic on a module that naga's validator refuses.
pub fn import(naga: &naga::Module) -> Imported<Module> {
    let mut module = Module::new();
    let functions = naga.functions.iter().map(|(_, function)| function);
    let functions = functions.chain(naga.entry_points.iter().map(|entry| &entry.function));
    // There are about as many instructions as expressions, and a lowering adds some.
    module
        .reserve(functions.map(|function| function.expressions.len() * 3 / 2).sum::<usize>() + 64);
    let mut importer = Importer {
        naga,
        scope: Scope::new(&naga.global_expressions, None, module.root()),
        module,
        types: vec![None; naga.types.len()],
        constants: vec![None; naga.constants.len()],
        overrides: vec![None; naga.overrides.len()],
        globals: Vec::new(),
        functions: vec![None; naga.functions.len()],
        layouter: naga::proc::Layouter::default(),
        hoisted: Vec::new(),
    };
    importer.refuse_other_stages()?;
    importer.declarations()?;
    for (ours, theirs) in importer.signatures()? {
        importer.body(ours, theirs)?;
    }
    let Importer { mut module, hoisted, .. } = importer;
    locals::sink(&mut module, &hoisted);
    module.validate()?;
    Ok(module)
}

struct Importer<'a> {
    naga: &'a naga::Module,
    module: Module,
    /// The root block until every declaration is imported, and then each function in turn.
    scope: Scope<'a>,
    types: Vec<Option<Type>>,
    constants: Vec<Option<Value>>,
    overrides: Vec<Option<Value>>,
    globals: Vec<Value>,
    functions: Vec<Option<Function>>,
    layouter: naga::proc::Layouter,
    /// The declarations that naga moved to the top of their function.
    hoisted: Vec<Value>,
}

impl<'a> Importer<'a> {
    fn unsupported<T>(&self, what: impl std::fmt::Display, span: Span) -> Imported<T> {
        Err(Diagnostic::new(format!("shaderpass does not support {what}")).at(
            self.module.source(),
            origin(span),
            "",
        ))
    }

    /// What a table gave for one of naga's names, or else an error with that name.
    fn known<T>(&self, ours: Option<T>, theirs: impl std::fmt::Debug, span: Span) -> Imported<T> {
        ours.map_or_else(|| self.unsupported(format_args!("`{theirs:?}`"), span), Ok)
    }

    fn builder(&mut self, span: Span) -> Builder<'_> {
        self.module.at_end(self.scope.block).with_origin(origin(span))
    }

    fn refuse_other_stages(&self) -> Imported<()> {
        for entry in
            self.naga.entry_points.iter().filter(|entry| STAGES.to_ours(entry.stage).is_none())
        {
            let kind =
                if entry.stage.mesh_like() { "mesh shaders" } else { "ray-tracing pipelines" };
            self.unsupported::<()>(
                format_args!("{kind}: `{}` is a {:?} entry point", entry.name, entry.stage),
                span_of(&entry.function),
            )?;
        }
        Ok(())
    }

    fn declarations(&mut self) -> Imported<()> {
        let naga = self.naga;
        self.layouter.update(naga.to_ctx()).map_err(|error| Diagnostic::new(error.to_string()))?;
        self.filters(None, naga.diagnostic_filter_leaf)?;
        for (handle, _) in naga.overrides.iter() {
            self.override_value(handle)?;
        }
        let special = &naga.special_types;
        let internal =
            [special.external_texture_params, special.external_texture_transfer_function];
        for (handle, ty) in naga.types.iter() {
            // An author's unused struct is kept.
            let is_struct = matches!(ty.inner, naga::TypeInner::Struct { .. });
            if is_struct && !internal.contains(&Some(handle)) {
                self.ty(handle)?;
            }
        }
        for (handle, _) in naga.constants.iter() {
            self.constant_value(handle)?;
        }
        for (handle, var) in naga.global_variables.iter() {
            let value = self.global(var, naga.global_variables.get_span(handle))?;
            self.globals.push(value);
        }
        Ok(())
    }

    fn constant_value(&mut self, handle: Handle<naga::Constant>) -> Imported<Value> {
        if let Some(value) = self.constants[handle.index()] {
            return Ok(value);
        }
        let constant = &self.naga.constants[handle];
        let mut value = self.value(constant.init)?;
        if let Some(name) = constant
            .name
            .as_deref()
            .filter(|name| !name.is_empty() && self.module.is_constant(value))
        {
            value = self.module.add_named_constant(name, value);
        }
        self.constants[handle.index()] = Some(value);
        Ok(value)
    }

    fn override_value(&mut self, handle: Handle<naga::Override>) -> Imported<Value> {
        if let Some(value) = self.overrides[handle.index()] {
            return Ok(value);
        }
        let naga::Override { name, id, ty, init } = &self.naga.overrides[handle];
        let (ty, default) = (self.ty(*ty)?, init.map(|init| self.value(init)).transpose()?);
        let value = match (name, id, default) {
            // naga's stand-in for an expression that sizes an array.
            (None, None, Some(expression)) => expression,
            _ => {
                let b = self.builder(self.naga.overrides.get_span(handle));
                b.named(
                    name.as_deref().unwrap_or_default(),
                    b.value(Op::Override, default.as_slice(), Some(ty)),
                )
            }
        };
        if id.is_some() {
            self.module.edit_attributes(value, |attributes| attributes.id = *id);
        }
        self.overrides[handle.index()] = Some(value);
        Ok(value)
    }

    fn global(&mut self, var: &naga::GlobalVariable, span: Span) -> Imported<Value> {
        let mut ty = self.ty(var.ty)?;
        if var.space != naga::AddressSpace::Handle {
            ty = self.pointer(var.space, ty, span)?;
        }
        let mut initializer = var.init.map(|init| self.value(init)).transpose()?;
        // SPIR-V may spell out the zeroing that workgroup memory gets anyway.
        initializer.take_if(|&mut value| {
            var.space == naga::AddressSpace::WorkGroup && self.module.is_zero(value)
        });
        let b = self.builder(span);
        let value = b.named(
            var.name.as_deref().unwrap_or_default(),
            b.value(Op::Var, initializer.as_slice(), Some(ty)),
        );
        let is_storage = matches!(var.space, naga::AddressSpace::Storage { .. });
        self.module.edit_attributes(value, |attributes| {
            attributes.binding =
                var.binding.map(|at| Binding { group: at.group, binding: at.binding });
            attributes.coherent =
                is_storage && var.memory_decorations.contains(naga::MemoryDecorations::COHERENT);
            attributes.volatile =
                is_storage && var.memory_decorations.contains(naga::MemoryDecorations::VOLATILE);
        });
        Ok(value)
    }

    /// Imports the filters from a leaf up to those of the module.
    fn filters(
        &mut self,
        function: Option<Function>,
        leaf: Option<Handle<DiagnosticFilterNode>>,
    ) -> Imported<()> {
        let naga = self.naga;
        let is_own =
            |node: &Handle<_>| function.is_none() || Some(*node) != naga.diagnostic_filter_leaf;
        let nodes = std::iter::successors(leaf, |&node| naga.diagnostic_filters[node].parent);
        for node in nodes.take_while(is_own).collect::<Vec<_>>().into_iter().rev() {
            let filter = &naga.diagnostic_filters[node].inner;
            let rule = match &filter.triggering_rule {
                FilterableTriggeringRule::Standard(_) => "derivative_uniformity".to_owned(),
                FilterableTriggeringRule::Unknown(name) => name.to_string(),
                FilterableTriggeringRule::User(parts) => parts.join("."),
            };
            let severity = self.known(
                SEVERITIES.to_ours(filter.new_severity),
                filter.new_severity,
                Span::UNDEFINED,
            )?;
            self.module.add_diagnostic_filter(function, DiagnosticFilter { severity, rule });
        }
        Ok(())
    }

    /// Declares every function, in the author's order where that is known.
    fn signatures(&mut self) -> Imported<Vec<(Function, &'a naga::Function)>> {
        let naga = self.naga;
        let plain = naga
            .functions
            .iter()
            .map(|(handle, f)| (naga.functions.get_span(handle), f, Ok(handle)));
        let entries = naga
            .entry_points
            .iter()
            .map(|entry| (span_of(&entry.function), &entry.function, Err(entry)));
        let mut all: Vec<_> = plain.chain(entries).collect();
        all.sort_by_key(|(span, ..)| span.to_range().map_or(usize::MAX, |bytes| bytes.start));
        let entry_names: rustc_hash::FxHashSet<_> =
            naga.entry_points.iter().map(|entry| entry.name.as_str()).collect();
        let mut functions = Vec::new();
        for (span, theirs, role) in all {
            let ours = match (role, theirs.name.as_deref().unwrap_or("function")) {
                (Err(entry), _) => self.entry_point(entry, span)?,
                // The readers of GLSL and SPIR-V wrap the real entry point in another.
                (Ok(_), name) if entry_names.contains(name) => {
                    self.module.add_function(&format!("{name}_body"), None)
                }
                (Ok(_), name) => self.module.add_function(name, None),
            };
            if let Ok(handle) = role {
                self.functions[handle.index()] = Some(ours);
            }
            self.signature(ours, theirs, span)?;
            functions.push((ours, theirs));
        }
        Ok(functions)
    }

    fn signature(&mut self, ours: Function, theirs: &naga::Function, span: Span) -> Imported<()> {
        self.module.set_function_origin(ours, origin(span));
        self.filters(Some(ours), theirs.diagnostic_filter_leaf)?;
        let is_entry = self.module.stage(ours).is_some();
        for argument in theirs.arguments.iter().filter(|argument| !is_workgroup_size(argument)) {
            let (ty, io) = (
                self.ty(argument.ty)?,
                self.io(argument.binding.as_ref().filter(|_| is_entry), span)?,
            );
            let param =
                self.module.add_param(ours, argument.name.as_deref().unwrap_or_default(), ty);
            self.module.edit_attributes(param, |attributes| attributes.io = io);
        }
        if let Some(result) = &theirs.result {
            let (ty, io) =
                (self.ty(result.ty)?, self.io(result.binding.as_ref().filter(|_| is_entry), span)?);
            self.module.set_result(ours, Some(ty), io);
        }
        Ok(())
    }

    fn entry_point(&mut self, entry: &naga::EntryPoint, span: Span) -> Imported<Function> {
        let function = self.module.add_function(&entry.name, None);
        self.module.rename_function(function, &entry.name);
        self.module.set_stage(function, STAGES.to_ours(entry.stage));
        if entry.stage == naga::ShaderStage::Compute {
            let mut size = entry.workgroup_size.map(|extent| self.module.constant(extent));
            for (extent, expression) in
                size.iter_mut().zip(entry.workgroup_size_overrides.unwrap_or_default())
            {
                *extent = expression.map_or(Ok(*extent), |expression| self.value(expression))?;
            }
            self.module.set_workgroup_size(function, Some(size));
        }
        let test = entry.early_depth_test.map(|test| match test {
            naga::EarlyDepthTest::Force => Ok(EarlyDepthTest::Force),
            naga::EarlyDepthTest::Allow { conservative } => {
                self.known(DEPTH_BOUNDS.to_ours(conservative), test, span)
            }
        });
        self.module.set_early_depth_test(function, test.transpose()?);
        Ok(function)
    }
}

/// naga makes GLSL's `gl_WorkGroupSize` an input, which it is in no API.
fn is_workgroup_size(argument: &naga::FunctionArgument) -> bool {
    argument.binding == Some(naga::Binding::BuiltIn(naga::BuiltIn::WorkGroupSize))
}

/// The first place in a function. naga keeps none for an entry point itself.
fn span_of(function: &naga::Function) -> Span {
    let expressions =
        function.expressions.iter().map(|(handle, _)| function.expressions.get_span(handle));
    let arguments = expressions.take(function.arguments.len());
    let mut spans = arguments.chain(function.body.span_iter().map(|(_, &span)| span));
    spans.find(Span::is_defined).unwrap_or_default()
}
