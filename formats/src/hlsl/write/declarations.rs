//! Structs, constants, variables, resources and functions.

use shaderpass_passes::HostBuffers;
use shaderpass_runtime::prelude::*;

use super::Writer;
use super::stage_io::wave_intrinsic;
use super::textures::is_writable;
use crate::print::{Written, put};

/// The most bytes that Direct3D 12 allows in a constant buffer.
const LARGEST_CONSTANT_BUFFER: u32 = 1 << 16;

/// A resource's kind of register, and its binding.
type Register = (char, Binding);

impl Writer<'_> {
    pub(super) fn declarations(&mut self, buffers: HostBuffers) -> Written {
        let module = self.module;
        self.types()?;
        // They end in a blank line.
        let end_of_types = self.out.len();
        for constant in module.named_constants().into_iter().filter(|&it| module.use_count(it) > 0)
        {
            self.global("static const ", constant, Some(module.unnamed_constant(constant)))?;
        }
        let resources: Vec<_> =
            module.globals().into_iter().filter_map(|var| self.register(var)).collect();
        for inst in module.insts(module.root()) {
            self.origin = module.origin(inst);
            if let Some(Let { result, value, .. }) = module.view(inst) {
                // Slang writes invalid SPIR-V for a `const` struct that is made from another.
                self.global("static ", result, Some(value))?;
            } else if let Some(Var { result, initializer, .. }) = module.view(inst) {
                match (self.register(result), module.target(result).map(|to| to.space)) {
                    (Some(register), _) => self.resource(result, register, &resources, buffers)?,
                    (_, Some(AddressSpace::Workgroup)) => {
                        self.global("groupshared ", result, None)?
                    }
                    _ => self.global("static ", result, initializer)?,
                }
            }
        }
        for &function in module.analysis::<CallGraph>().callees_first() {
            self.push(if self.out.len() == end_of_types { "" } else { "\n" });
            self.function(function)?;
        }
        Ok(())
    }

    fn types(&mut self) -> Written {
        let (module, used) = (self.module, self.module.used_types());
        // For each struct of inputs or outputs: its entry point, and whether it holds colours.
        let mut roles = Table::<Type, Option<(Function, bool)>>::new();
        for entry in module.entry_points() {
            for param in module.params(entry) {
                roles[module.ty(param)] = Some((entry, false));
            }
            if let Some(ty) = module.result_type(entry) {
                roles[ty] = Some((entry, module.stage(entry) == Some(Stage::Fragment)));
            }
        }
        let mut is_returned = Table::<Type, bool>::new();
        for ty in module.functions().into_iter().filter_map(|f| module.result_type(f)) {
            is_returned[ty] = true;
        }
        let is_array = |ty| matches!(module.type_kind(ty), TypeKind::Array { .. });
        for ty in module.types().filter(|&ty| used[ty] && module.is_aggregate(ty)) {
            if is_array(ty) {
                // Only a named array can be returned, and Slang casts to no other of two dimensions.
                if is_returned[ty] || module.type_parts(ty).any(is_array) {
                    self.names.name_struct(ty, "Array");
                    self.push("typedef ");
                    self.declarator(ty, &self.names.structs[ty].clone())?;
                    self.push(";\n\n");
                }
                continue;
            }
            let mut members = module.members(ty);
            self.origin = module.struct_origin(ty);
            self.names.name_struct(ty, "");
            self.names.name_members(ty, members.iter_mut().map(|it| std::mem::take(&mut it.name)));
            let names = std::mem::take(&mut self.names.members[ty]);
            put!(self, "struct {} {{\n", self.names.structs[ty]);
            self.depth += 1;
            for (member, name) in members.iter().zip(&names) {
                self.start_line();
                match roles[ty] {
                    Some((entry, is_colour)) => {
                        self.origin = module.function_origin(entry);
                        self.io_field(member.ty, name, member.io, is_colour)?;
                    }
                    None => self.declarator(member.ty, name)?,
                }
                self.push(";\n");
            }
            self.names.members[ty] = names;
            self.depth -= 1;
            self.push("};\n\n");
        }
        Ok(())
    }

    fn global(&mut self, storage: &str, value: Value, initializer: Option<Value>) -> Written {
        let to = self.module.target(value);
        let ty = to.map_or(self.module.ty(value), |to| to.pointee);
        self.push(storage);
        self.push(if self.module.is_precise(value) { "precise " } else { "" });
        let name = self.names.value(value).to_owned();
        self.declarator(ty, &name)?;
        if to.is_none_or(|to| to.space == AddressSpace::Private) {
            self.push(" = ");
            match initializer {
                Some(initializer) => self.initializer(initializer)?,
                None => self.zero(ty)?,
            };
        }
        self.push(";\n");
        Ok(())
    }

    fn register(&self, var: Value) -> Option<Register> {
        let module = self.module;
        let class =
            match (module.target(var), module.type_kind(module.resource_type(module.ty(var)))) {
                (Some(to), _) if to.space == AddressSpace::Uniform => 'b',
                (Some(to), _) if to.access.writes() => 'u',
                (_, TypeKind::Texture(texture)) if is_writable(texture) => 'u',
                (_, TypeKind::Sampler | TypeKind::ComparisonSampler) => 's',
                _ => 't',
            };
        module.attributes(var).binding.map(|at| (class, at))
    }

    fn resource(
        &mut self,
        var: Value,
        (class, at): Register,
        all: &[Register],
        buffers: HostBuffers,
    ) -> Written {
        let (module, name) = (self.module, self.names.value(var).to_owned());
        let whole = module.target(var).map_or(module.ty(var), |to| to.pointee);
        let (one, attributes) = (module.resource_type(whole), module.attributes(var));
        let count = module.element_count(whole).unwrap_or(u32::MAX);
        let is_inside = |&(kind, other): &Register| {
            (kind, other.group) == (class, at.group)
                && other > at
                && other.binding - at.binding < count
        };
        if one != whole && all.iter().any(is_inside) {
            return self
                .refuse("a binding array whose registers reach the next binding of its kind");
        }
        if class == 'b' && module.size_of(one) > LARGEST_CONSTANT_BUFFER {
            return self.refuse("a uniform buffer of more than 64 KiB");
        }
        for (place, contents) in [
            (buffers.immediates, "the immediates"),
            (buffers.workgroup_count, "the number of workgroups in x, y and z"),
            (buffers.first_indices, "the first vertex in x, and the first instance in y"),
        ] {
            if place == Some(at) {
                put!(self, "// The host puts {contents} here.\n");
            }
        }
        let register = format!(" : register({class}{}, space{})", at.binding, at.group);
        if class == 'u' && (attributes.coherent || attributes.volatile) {
            self.push("globallycoherent ");
        }
        match class {
            'b' if one == whole => {
                put!(
                    self,
                    "cbuffer {}{register} {{ ",
                    self.names.derive_global(name.clone() + "_buffer")
                );
                self.declarator(whole, &name)?;
                self.push("; };\n");
                return Ok(());
            }
            'b' => put!(self, "ConstantBuffer<{}>", self.names.structs[one]),
            _ if module.type_kind(one) == TypeKind::Bytes => {
                self.push(if class == 'u' { "RWByteAddressBuffer" } else { "ByteAddressBuffer" });
            }
            _ => self.base_type(one)?,
        }
        put!(self, " {name}");
        self.lengths(whole);
        put!(self, "{register};\n");
        Ok(())
    }

    fn function(&mut self, function: Function) -> Written {
        let (module, name) = (self.module, self.names.function(function).to_owned());
        self.origin = module.function_origin(function);
        if module.stage(function).is_some() {
            self.entry_attributes(function)?;
        }
        match module.result_type(function) {
            Some(ty) => self.type_name(ty)?,
            None => self.push("void"),
        }
        self.push(" ");
        self.names.enter_function(function);
        let io_of = |param| module.attributes(param).io;
        let (computed, passed): (Vec<_>, Vec<_>) = module
            .params(function)
            .into_iter()
            .partition(|&param| wave_intrinsic(io_of(param)).is_some());
        self.around(&name, |writer| {
            writer.separated(passed, |writer, param| {
                if io_of(param) == Io::NONE {
                    writer.push(if module.target(param).is_some() { "inout " } else { "" });
                    return writer.declare(param);
                }
                let name = writer.names.declare(param, "input").to_owned();
                writer.io_field(module.ty(param), &name, io_of(param), false)
            })
        })?;
        self.push(" {\n");
        for param in computed {
            self.push("    ");
            self.declare(param)?;
            put!(self, " = {}();\n", wave_intrinsic(io_of(param)).unwrap_or_default());
        }
        self.indented(&self.plan.statements(module.body(function)))?;
        self.line("}");
        Ok(())
    }
}
