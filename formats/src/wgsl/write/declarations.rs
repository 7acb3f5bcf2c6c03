//! Module-scope declarations.

use rustc_hash::FxHashMap;
use shaderpass_passes::__queries::vertex_results;
use shaderpass_passes::MovedResource;
use shaderpass_runtime::prelude::*;

use super::Writer;
use super::names::checked_word;
use super::padding::{has_leading_gap, written_members};
use crate::print::precedence::Level;
use crate::print::{Written, put};

/// Longer signatures get a line for each parameter.
const WIDEST_SIGNATURE: usize = 100;

pub fn diagnostic(module: &Module, filter: &DiagnosticFilter) -> Written<String> {
    for part in filter.rule.splitn(2, '.') {
        checked_word(module, part)?;
    }
    Ok(format!("diagnostic({}, {})", filter.severity, filter.rule))
}

impl Writer<'_> {
    /// Everything after the directives.
    pub(super) fn declarations(&mut self, moved: &[MovedResource]) -> Written {
        let module = self.module;
        let leaves_vertex = vertex_results(module);
        for ty in module.types() {
            if !self.names.structs[ty].is_empty() {
                self.paragraph(|writer| writer.structure(ty, leaves_vertex[ty]))?;
            }
        }
        self.origin = Origin::Unknown;
        self.paragraph(|writer| {
            for constant in module.named_constants() {
                writer.named_constant(constant, module.unnamed_constant(constant))?;
            }
            Ok(())
        })?;
        let old_bindings = FxHashMap::from_iter(moved.iter().map(|it| (it.to, it.from)));
        self.paragraph(|writer| {
            for inst in module.insts(module.root()) {
                writer.global(inst, &old_bindings)?;
            }
            Ok(())
        })?;
        for function in module.functions() {
            self.paragraph(|writer| writer.function(function))?;
        }
        Ok(())
    }

    /// Puts a blank line before what `write` writes, unless that is first or is nothing.
    fn paragraph(&mut self, write: impl FnOnce(&mut Self) -> Written) -> Written {
        let start = self.out.len();
        self.push(if start > 0 { "\n" } else { "" });
        let after_gap = self.out.len();
        write(self)?;
        if self.out.len() == after_gap {
            self.out.truncate(start);
        }
        Ok(())
    }

    fn structure(&mut self, ty: Type, leaves_vertex: bool) -> Written {
        self.origin = self.module.struct_origin(ty);
        let mut members: Vec<_> =
            written_members(self.module, ty).into_iter().enumerate().collect();
        if has_leading_gap(self.module, ty) {
            members.rotate_right(1);
        }
        put!(self, "struct {} {{\n", self.names.structs[ty]);
        for (index, member) in members {
            self.push("    ");
            self.io(member.io, member.ty, leaves_vertex)?;
            if let Some(bytes) = member.align {
                put!(self, "@align({bytes}) ");
            }
            if let Some(bytes) = member.size {
                put!(self, "@size({bytes}) ");
            }
            put!(self, "{}: ", self.names.members[ty][index]);
            self.fixed_type(member.ty)?;
            self.push(",\n");
        }
        self.line("}");
        Ok(())
    }

    fn named_constant(&mut self, name: Value, value: Value) -> Written {
        self.push("const ");
        self.name(name);
        // A bare number would be abstract.
        let ty = self.module.ty(value);
        if matches!(ty, Type::I32 | Type::F32) {
            self.push(": ");
            self.ty(ty)?;
        }
        self.push(" = ");
        self.value(value)?;
        self.push(";\n");
        Ok(())
    }

    /// Other instructions of the root block are spelled where they are used.
    fn global(&mut self, inst: Inst, old_bindings: &FxHashMap<Binding, Binding>) -> Written {
        let module = self.module;
        let Some(result) = module.result(inst) else { return Ok(()) };
        let initializer = module.operands(inst).first().copied();
        self.origin = module.origin(inst);
        match (module.op(inst), initializer) {
            (Op::Let, Some(value)) if self.is_const_expression(value) => {
                return self.named_constant(result, value);
            }
            (Op::Override, _) => self.overridable(result)?,
            (Op::Var, _) => self.global_variable(result, old_bindings)?,
            _ => return Ok(()),
        }
        if let Some(value) = initializer {
            self.push(" = ");
            self.value(value)?;
        }
        self.push(";\n");
        Ok(())
    }

    fn overridable(&mut self, value: Value) -> Written {
        let Attributes { id, wide_id, .. } = self.module.attributes(value);
        if let Some(id) = wide_id {
            return self.refuse(format_args!("the override id {id}, which is above {}", u16::MAX));
        }
        let written = self.names.value(value).to_owned();
        self.note_renaming(self.module.name(value), &written);
        if let Some(id) = id {
            put!(self, "@id({id}) ");
        }
        put!(self, "override {written}: ");
        self.ty(self.module.ty(value))
    }

    fn global_variable(
        &mut self,
        var: Value,
        old_bindings: &FxHashMap<Binding, Binding>,
    ) -> Written {
        let module = self.module;
        let Attributes { binding, coherent, volatile, .. } = module.attributes(var);
        if let Some(at) = binding {
            if let Some(old) = old_bindings.get(&at) {
                put!(self, "// Moved from binding {}, which another resource has.\n", old.binding);
            }
            put!(self, "@group({}) @binding({}) ", at.group, at.binding);
        }
        let Some(to) = module.target(var) else {
            if coherent || volatile {
                return self.refuse("a coherent or volatile texture");
            }
            put!(self, "var {}: ", self.names.value(var));
            return self.fixed_type(module.ty(var));
        };
        self.push(if coherent { "@coherent " } else { "" });
        self.push(if volatile { "@volatile " } else { "" });
        put!(self, "var<{}", to.space);
        if to.space == AddressSpace::Storage {
            put!(self, ", {}", to.access);
        }
        put!(self, "> {}: ", self.names.value(var));
        match module.type_kind(to.pointee) {
            TypeKind::RayQuery { .. } => self.refuse("a ray query outside a function"),
            _ if to.space == AddressSpace::Workgroup => self.ty(to.pointee),
            _ => self.fixed_type(to.pointee),
        }
    }

    /// Says so if something that the host knows by name could not keep it.
    fn note_renaming(&mut self, given: Option<&str>, written: &str) {
        if let Some(given) = given.filter(|&given| given != written) {
            put!(
                self,
                "// Renamed from \"{}\", which is taken or is not allowed in WGSL.\n",
                given.escape_default()
            );
        }
    }

    fn function_attributes(&mut self, function: Function) -> Written {
        let module = self.module;
        let mut attributes = Vec::new();
        if let Some(stage) = module.stage(function) {
            attributes.push(format!("@{stage}"));
        }
        if let Some(size) = module.workgroup_size(function) {
            attributes.push(self.apart(|writer| writer.workgroup_size(size))?);
        }
        if let Some(test) = module.early_depth_test(function) {
            attributes.push(format!("@early_depth_test({test})"));
        }
        for filter in module.diagnostic_filters(Some(function)) {
            attributes.push(format!("@{}", diagnostic(module, filter)?));
        }
        if !attributes.is_empty() {
            self.line(&attributes.join(" "));
        }
        Ok(())
    }

    fn workgroup_size(&mut self, size: [Value; 3]) -> Written<Level> {
        let module = self.module;
        let last = size.iter().rposition(|&extent| module.as_index(extent) != Some(1)).unwrap_or(0);
        self.around("@workgroup_size", |writer| {
            writer.separated(&size[..=last], |writer, &extent| {
                // Without a suffix, a number goes with an override of either sign.
                let Some(number) = module.as_index(extent) else { return writer.value(extent) };
                writer.number(number);
                Ok(Level::Primary)
            })
        })
    }

    fn parameter(&mut self, param: Value) -> Written {
        let (io, ty) = (self.module.attributes(param).io, self.module.ty(param));
        self.io(io, ty, false)?;
        self.out.push_str(self.names.declare(param, io.builtin.map_or("arg", Builtin::name)));
        self.push(": ");
        self.ty(ty)
    }

    fn signature(&mut self, function: Function) -> Written {
        let module = self.module;
        let mut params = Vec::new();
        for param in module.params(function) {
            params.push(self.apart(|writer| writer.parameter(param))?);
        }
        let result = self.apart(|writer| {
            let Some(ty) = module.result_type(function) else { return Ok(()) };
            writer.push(" -> ");
            writer.io(module.result_io(function), ty, false)?;
            writer.ty(ty)
        })?;
        let name = self.names.function(function);
        let line = format!("fn {name}({}){result} {{", params.join(", "));
        if line.len() > WIDEST_SIGNATURE && params.len() > 1 {
            put!(self, "fn {name}(\n    {},\n){result} {{\n", params.join(",\n    "));
        } else {
            self.line(&line);
        }
        Ok(())
    }

    fn function(&mut self, function: Function) -> Written {
        let module = self.module;
        self.origin = module.function_origin(function);
        if let Some(stage) = module.stage(function) {
            self.check_stage(function, stage)?;
            let written = self.names.function(function).to_owned();
            self.note_renaming(Some(module.function_name(function)), &written);
        }
        self.function_attributes(function)?;
        self.names.enter_function(function);
        self.signature(function)?;

        let top = self.out.len();
        self.language.preamble = Some(String::new());
        self.block(module.body(function))?;
        self.out.insert_str(top, &self.language.preamble.take().unwrap_or_default());
        if self.out.len() == top {
            self.out.pop();
        }
        self.line("}");
        Ok(())
    }
}
