//! Printing a lowered module as SPIR-V.

mod assembler;
mod builtins;
mod combined;
mod control;
mod debug;
mod entry_points;
mod globals;
mod images;
mod memory;
mod operators;
mod overrides;
mod promotion;
mod rays;
mod subgroups;
mod synchronization;
mod textures;
mod types;

use assembler::{Assembler, Section};
use promotion::Promotion;
use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::pass::Remark;
use shaderpass_runtime::pipeline::Report;
use shaderpass_runtime::prelude::*;

pub(super) use self::images::image_format;
use super::{WriteOptions, lowering};
use crate::kept_lowering::Lowering;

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
    lower_and_write(module, options).map(|(words, _)| words)
}

impl WriteOptions {
    /// [`write_owned`], with what the user should be told about the result.
    #[doc(hidden)]
    pub fn write_with_remarks(
        &self,
        mut module: Module,
    ) -> Result<(Vec<u32>, Vec<Remark>), Diagnostic> {
        if !self.keep_overrides {
            overrides::remark_on_frozen(&mut module, &self.overrides);
        }
        let mut remarks = module.take_remarks();
        let (words, report) = lower_and_write(module, self)?;
        remarks.extend(report.remarks().cloned());
        Ok((words, remarks))
    }
}

fn lower_and_write(module: Module, options: &WriteOptions) -> Written<(Vec<u32>, Report)> {
    if module.entry_points().is_empty() {
        return Err(Diagnostic::new("SPIR-V for Vulkan needs an entry point, and there is none")
            .at(module.source(), Origin::Unknown, ""));
    }
    let (lowered, report) = LOWERING.run(module, options)?;
    let mut writer = Writer::new(&lowered, options);
    if options.optimize {
        writer.asm.imports_glsl = false;
        writer.combined = combined::combined_variables(&lowered);
    }
    writer.spec_constants()?;
    writer.globals()?;
    for &function in lowered.analysis::<CallGraph>().callees_first() {
        writer.function(function)?;
    }
    writer.entry_points()?;
    if let Some(what) = &writer.asm.unwritable {
        return writer.refuse(what, Origin::Unknown);
    }
    Ok((writer.asm.finish(), report))
}

type Written<T> = Result<T, Diagnostic>;

struct Writer<'a> {
    module: &'a Module,
    debug_names: bool,
    is_compact: bool,
    /// The label of the block that is being written.
    current_label: u32,
    promotion: Promotion,
    /// The textures that hold their samplers, and those samplers.
    combined: FxHashSet<Value>,
    /// Present if lines are written.
    lines: Option<debug::Lines>,
    /// Most modules have no attribute of precision, and need not look for one on each value.
    has_precision: bool,
    /// Whether what is computed is a specialization constant.
    is_in_root: bool,
    has_writable_texture: bool,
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

impl<'a> Writer<'a> {
    fn new(module: &'a Module, options: &WriteOptions) -> Self {
        Self {
            module,
            debug_names: options.debug_names,
            is_compact: options.optimize,
            current_label: 0,
            promotion: Promotion::default(),
            combined: FxHashSet::default(),
            lines: options.debug_lines.then(debug::Lines::default),
            has_precision: module.has_precision_attributes(),
            is_in_root: false,
            has_writable_texture: false,
            asm: Assembler::default(),
            values: Table::new(),
            functions: Table::new(),
            plain_types: Table::new(),
            types: FxHashMap::default(),
            non_uniform: FxHashSet::default(),
        }
    }

    fn refuse<T>(&self, what: impl std::fmt::Display, origin: Origin) -> Written<T> {
        Err(Diagnostic::new(format!("the SPIR-V writer does not support {what}")).at(
            self.module.source(),
            origin,
            "",
        ))
    }

    /// Writes an instruction without a result.
    fn code(&mut self, op: spv::Op, operands: &[u32]) {
        self.asm.write(Section::Code, op, operands, &[]);
    }

    /// Writes an instruction with a result.
    fn compute(&mut self, op: spv::Op, ty: Type, operands: &[u32]) -> u32 {
        if self.is_in_root {
            return self.compute_in_root(op, ty, operands);
        }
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
        for &value in values {
            ids.push(self.id(value));
        }
        ids
    }

    /// Writes the name and the precision of a value that has an id of its own.
    #[inline]
    fn describe(&mut self, id: u32, value: Value) {
        if self.debug_names {
            self.name(id, self.module.name(value));
        }
        if self.has_precision {
            self.decorate_precision(id, value);
        }
    }

    fn decorate_precision(&mut self, id: u32, value: Value) {
        let (module, attributes) = (self.module, self.module.attributes(value));
        if attributes.relaxed_precision {
            self.asm.decorate(id, None, spv::Decoration::RelaxedPrecision, &[]);
        }
        let is_arithmetic =
            |def| matches!(module.op(def), Op::Unary(_) | Op::Binary(_) | Op::Builtin(_));
        if attributes.precise && !self.is_in_root && module.def(value).is_some_and(is_arithmetic) {
            self.asm.decorate(id, None, spv::Decoration::NoContraction, &[]);
        }
    }
}
