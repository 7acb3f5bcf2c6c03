//! Printing a lowered module as SPIR-V.

mod assembler;
mod builtins;
mod control;
mod globals;
mod memory;
mod operators;
mod textures;
mod types;

use assembler::{Assembler, Section, string};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;

use super::{WriteOptions, lowering};
use crate::lowering::Lowering;

static LOWERING: Lowering<WriteOptions> = Lowering::new(lowering);

/// Writes every entry point of a module as SPIR-V, with all safety checks on.
pub fn write(module: &Module) -> Result<Vec<u32>, Diagnostic> {
    write_with(module, &WriteOptions::default())
}

/// [`write()`], with options.
pub fn write_with(module: &Module, options: &WriteOptions) -> Result<Vec<u32>, Diagnostic> {
    write_owned(module.clone(), options)
}

/// [`write_with`], which saves a copy of a module that is needed no longer.
pub fn write_owned(module: Module, options: &WriteOptions) -> Result<Vec<u32>, Diagnostic> {
    if module.entry_points().is_empty() {
        return Err(Diagnostic::new("SPIR-V for Vulkan needs an entry point, and there is none")
            .at(module.source(), Origin::Unknown, ""));
    }
    let (lowered, _) = LOWERING.run(module, options)?;
    let (asm, values, functions, plain_types, types, non_uniform) = Default::default();
    let mut writer = Writer {
        module: &lowered,
        debug_names: options.debug_names,
        asm,
        values,
        functions,
        plain_types,
        types,
        non_uniform,
    };
    writer.globals()?;
    for &function in lowered.analysis::<CallGraph>().callees_first() {
        writer.function(function)?;
    }
    writer.entry_points();
    match writer.asm.too_long {
        Some(op) => {
            writer.refuse(format_args!("an `Op{op:?}` with this many operands"), Origin::Unknown)
        }
        None => Ok(writer.asm.finish()),
    }
}

type Written<T> = Result<T, Diagnostic>;

struct Writer<'a> {
    module: &'a Module,
    debug_names: bool,
    asm: Assembler,
    /// Zero until it has an id. That of a texture or a sampler is a pointer to it.
    values: Table<Value, u32>,
    functions: Table<Function, u32>,
    /// Zero until it has an id.
    plain_types: Table<Type, u32>,
    types: FxHashMap<(Type, types::Flavor), u32>,
    /// The ids that come from indexing a binding array by a non-constant.
    non_uniform: FxHashSet<u32>,
}

impl Writer<'_> {
    fn refuse<T>(&self, what: impl std::fmt::Display, origin: Origin) -> Written<T> {
        Err(Diagnostic::new(format!("the SPIR-V writer does not support {what}")).at(
            self.module.source(),
            origin,
            "",
        ))
    }

    fn name(&mut self, id: u32, name: Option<&str>) {
        if let Some(name) = name.filter(|_| self.debug_names) {
            self.asm.write(Section::Names, spv::Op::Name, &[id], &string(name));
        }
    }

    /// Writes an instruction without a result.
    fn code(&mut self, op: spv::Op, operands: &[u32]) {
        self.asm.write(Section::Code, op, operands, &[]);
    }

    /// Writes an instruction with a result.
    fn compute(&mut self, op: spv::Op, ty: Type, operands: &[u32]) -> u32 {
        let ty = self.ty(ty);
        self.compute_as(op, ty, operands)
    }

    fn compute_as(&mut self, op: spv::Op, type_id: u32, operands: &[u32]) -> u32 {
        let id = self.asm.id();
        self.asm.write(Section::Code, op, &[type_id, id], operands);
        id
    }

    fn ids(&mut self, values: &[Value]) -> smallvec::SmallVec<[u32; 8]> {
        let mut ids = smallvec::SmallVec::new();
        values.iter().for_each(|&value| ids.push(self.id(value)));
        ids
    }
}
