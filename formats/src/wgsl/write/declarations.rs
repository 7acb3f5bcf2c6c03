//! Module-scope declarations.

use shaderpass_runtime::prelude::*;

use super::names::checked_word;
use super::padding::written_members;
use super::{Writer, Written};
use crate::wgsl::SUBGROUPS;

/// Longer signatures get a line for each parameter.
const WIDEST_SIGNATURE: usize = 100;

pub fn diagnostic(module: &Module, filter: &DiagnosticFilter) -> Written<String> {
    filter.rule.splitn(2, '.').try_for_each(|part| checked_word(module, part).map(drop))?;
    Ok(format!("diagnostic({}, {})", filter.severity, filter.rule))
}

impl Writer<'_> {
    /// Everything after the directives.
    pub(super) fn declarations(&mut self) -> Written<String> {
        let module = self.module;
        for ty in module.types() {
            if !self.names.structs[ty].is_empty() {
                self.paragraph(|writer| writer.structure(ty))?;
            }
        }
        self.paragraph(|writer| {
            let mut constants = module.named_constants().into_iter();
            constants.try_for_each(|constant| {
                writer.named_constant(constant, module.unnamed_constant(constant))
            })
        })?;
        self.paragraph(|writer| {
            module.insts(module.root()).into_iter().try_for_each(|inst| writer.global(inst))
        })?;
        for function in module.functions() {
            self.paragraph(|writer| writer.function(function))?;
        }
        Ok(std::mem::take(&mut self.out))
    }

    /// Puts a blank line before what `write` writes, unless that is first or is nothing.
    fn paragraph(&mut self, write: impl FnOnce(&mut Self) -> Written<()>) -> Written<()> {
        let start = self.out.len();
        write(self)?;
        if start > 0 && self.out.len() > start {
            self.out.insert(start, '\n');
        }
        Ok(())
    }

    fn io(&mut self, io: Io, origin: Origin) -> Written<String> {
        use Builtin::*;
        self.enables.extend(io.blend_source.map(|_| "dual_source_blending"));
        self.enables.extend(
            (io.interpolation == Some(Interpolation::PerVertex)).then_some("wgpu_per_vertex"),
        );
        self.enables.extend(match io.builtin {
            Some(builtin @ (ClipDistances | PrimitiveIndex | DrawIndex)) => Some(builtin.name()),
            Some(NumSubgroups | SubgroupId | SubgroupSize | SubgroupInvocationId) => {
                Some(SUBGROUPS)
            }
            Some(
                builtin @ (BaseVertex | BaseInstance | CullDistances | PointSize | PointCoord),
            ) => {
                return self.refuse(format_args!("the builtin `{builtin}`"), origin);
            }
            _ => None,
        });
        Ok(io.to_string())
    }

    fn structure(&mut self, ty: Type) -> Written<()> {
        self.line(format!("struct {} {{", self.names.structs[ty]));
        for (index, member) in written_members(self.module, ty).into_iter().enumerate() {
            let mut attributes = self.io(member.io, self.module.struct_origin(ty))?;
            attributes.extend(member.align.map(|bytes| format!("@align({bytes}) ")));
            attributes.extend(member.size.map(|bytes| format!("@size({bytes}) ")));
            let member_type = self.ty(member.ty)?;
            self.line(format!("    {attributes}{}: {member_type},", self.names.members[ty][index]));
        }
        self.line("}");
        Ok(())
    }

    fn named_constant(&mut self, name: Value, value: Value) -> Written<()> {
        // A bare number would be abstract.
        let ty = self.module.ty(value);
        let annotation = if matches!(ty, Type::I32 | Type::F32) {
            format!(": {}", self.ty(ty)?)
        } else {
            String::new()
        };
        let value = self.value(value)?.text;
        self.line(format!("const {}{annotation} = {value};", self.names.value(name)));
        Ok(())
    }

    /// Other instructions of the root block are spelled where they are used.
    fn global(&mut self, inst: Inst) -> Written<()> {
        let module = self.module;
        let (Some(result), operand) = (module.result(inst), module.operands(inst).first().copied())
        else {
            return Ok(());
        };
        let (keyword, ty) = match (module.op(inst), module.target(result), operand) {
            (Op::Let, _, Some(value)) if self.is_const_expression(value) => {
                return self.named_constant(result, value);
            }
            (Op::Override, ..) => {
                let written = self.names.value(result).to_owned();
                self.note_renaming(module.name(result), &written);
                ("override".to_owned(), module.ty(result))
            }
            (Op::Var, None, _) => ("var".to_owned(), module.ty(result)),
            (Op::Var, Some(to), _) if to.space == AddressSpace::Storage => {
                (format!("var<storage, {}>", to.access), to.pointee)
            }
            (Op::Var, Some(to), _) => (format!("var<{}>", to.space), to.pointee),
            _ => return Ok(()),
        };
        let ty = self.ty(ty)?;
        let initializer = operand.map_or(Ok(String::new()), |value| {
            self.value(value).map(|value| format!(" = {}", value.text))
        })?;
        self.line(format!(
            "{}{keyword} {}: {ty}{initializer};",
            module.attributes(result),
            self.names.value(result)
        ));
        Ok(())
    }

    /// Says so if something that the host knows by name could not keep it.
    fn note_renaming(&mut self, given: Option<&str>, written: &str) {
        if let Some(given) = given.filter(|&given| given != written) {
            self.line(format!(
                "// Renamed from \"{}\", which is taken or is not allowed in WGSL.",
                given.escape_default()
            ));
        }
    }

    fn function_attributes(&mut self, function: Function) -> Written<Vec<String>> {
        let module = self.module;
        let mut attributes: Vec<_> =
            module.stage(function).iter().map(|stage| format!("@{stage}")).collect();
        if let Some(size) = module.workgroup_size(function) {
            let count =
                size.iter().rposition(|&extent| module.as_index(extent) != Some(1)).unwrap_or(0)
                    + 1;
            // Without a suffix, a number goes with an override of either sign.
            let spell = |&extent: &Value| {
                module
                    .as_index(extent)
                    .map_or_else(|| Ok(self.value(extent)?.text), |n| Ok(n.to_string()))
            };
            let extents = size[..count].iter().map(spell).collect::<Written<Vec<_>>>()?;
            attributes.push(format!("@workgroup_size({})", extents.join(", ")));
        }
        attributes.extend(
            module.early_depth_test(function).map(|test| format!("@early_depth_test({test})")),
        );
        for filter in module.diagnostic_filters(Some(function)) {
            attributes.push(format!("@{}", diagnostic(module, filter)?));
        }
        Ok(attributes)
    }

    fn function(&mut self, function: Function) -> Written<()> {
        let (module, origin) = (self.module, self.module.function_origin(function));
        let host_name = module.stage(function).map(|_| module.function_name(function));
        let written = self.names.function(function).to_owned();
        self.note_renaming(host_name, &written);
        let attributes = self.function_attributes(function)?;
        if !attributes.is_empty() {
            self.line(attributes.join(" "));
        }
        self.names.enter_function(function);
        let mut params = Vec::new();
        for param in module.params(function) {
            let (io, ty) = (module.attributes(param).io, self.ty(module.ty(param))?);
            let name =
                self.names.declare(param, io.builtin.map_or("arg", Builtin::name)).to_owned();
            params.push(format!("{}{name}: {ty}", self.io(io, origin)?));
        }
        let result = match module.result_type(function) {
            Some(ty) => {
                format!(" -> {}{}", self.io(module.result_io(function), origin)?, self.ty(ty)?)
            }
            None => String::new(),
        };
        let name = self.names.function(function);
        let mut signature = format!("fn {name}({}){result} {{", params.join(", "));
        if signature.len() > WIDEST_SIGNATURE && params.len() > 1 {
            signature = format!("fn {name}(\n    {},\n){result} {{", params.join(",\n    "));
        }
        self.line(signature);

        let top = self.out.len();
        self.preamble = Some(String::new());
        self.block(module.body(function))?;
        self.out.insert_str(top, &self.preamble.take().unwrap_or_default());
        if self.out.len() == top {
            self.out.pop();
        }
        self.line("}");
        Ok(())
    }
}
