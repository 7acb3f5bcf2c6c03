//! Printing a lowered module as HLSL.

mod builtins;
mod declarations;
mod expressions;
mod memory;
mod names;
mod stage_io;
mod statements;
mod textures;
mod types;

use shaderpass_passes::{AdjustInputsHlsl, HostBuffers, MovedResource, SeparateBindings};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;

use super::{WriteOptions, lowering};
use crate::kept_lowering::Lowering;
use crate::print::inlining::Rules;
use crate::print::names::Names;
use crate::print::precedence::Level;
use crate::print::{Language, Printer, Written};

static LOWERING: Lowering<WriteOptions> = Lowering::new(lowering);

/// HLSL, and what its host must know.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The shader.
    pub text: String,
    /// The entry points in it.
    pub entry_points: Vec<EntryPoint>,
    /// The constant buffers that it reads, and that the source did not declare.
    pub buffers: HostBuffers,
    /// The views of one resource that would have had the same register.
    pub moved: Vec<MovedResource>,
}

/// An entry point of an [`Output`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the module.
    pub name: String,
    /// Its name in HLSL, which differs if HLSL reserves the other or cannot spell it.
    pub hlsl_name: String,
    /// Its stage.
    pub stage: Stage,
}

/// Writes every entry point of a module as HLSL, with all safety checks on.
pub fn write(module: &Module) -> Result<String, Diagnostic> {
    write_with(module, &WriteOptions::default()).map(|output| output.text)
}

/// [`write()`], with options, and with what the host must know.
pub fn write_with(module: &Module, options: &WriteOptions) -> Result<Output, Diagnostic> {
    write_owned(module.clone(), options)
}

/// [`write_with`], which saves a copy of a module that is needed no longer.
pub fn write_owned(module: Module, options: &WriteOptions) -> Result<Output, Diagnostic> {
    let (lowered, report) = LOWERING.run(module, options)?;
    let mut buffers = report.result::<AdjustInputsHlsl>().copied().unwrap_or_default();
    let bound: Vec<_> =
        lowered.globals().into_iter().map(|var| lowered.attributes(var).binding).collect();
    for at in [&mut buffers.immediates, &mut buffers.workgroup_count, &mut buffers.first_indices] {
        at.take_if(|at| !bound.contains(&Some(*at)));
    }
    let moved = report.result::<SeparateBindings>().cloned().unwrap_or_default();
    Ok(Output { moved, ..print(&lowered, buffers)? })
}

fn print(module: &Module, buffers: HostBuffers) -> Written<Output> {
    let needs_statement = &|inst| memory::has_out_argument(module, inst);
    let rules = Rules { is_ordered: false, has_pointers: false, needs_statement };
    let language = Hlsl { updated_textures: textures::updated_atomically(module) };
    let mut writer = Printer::new(module, rules, Names::new(module, &names::HLSL), language);
    writer.declarations(buffers)?;
    let describe = |entry| {
        let (name, hlsl_name) = (module.function_name(entry), writer.names.function(entry));
        Some(EntryPoint {
            name: name.into(),
            hlsl_name: hlsl_name.into(),
            stage: module.stage(entry)?,
        })
    };
    let entry_points = module.entry_points().into_iter().filter_map(describe).collect();
    Ok(Output { text: writer.out, entry_points, buffers, moved: Vec::new() })
}

type Writer<'a> = Printer<'a, Hlsl>;

struct Hlsl {
    /// The types of the textures that atomics work on.
    updated_textures: Vec<Texture>,
}

impl Language for Hlsl {
    const REFUSAL: &'static str = "the HLSL writer does not support";
    const CONDITION: [&'static str; 2] = ["(", ")"];

    /// A value, or the memory that a pointer points to.
    #[inline]
    fn value(writer: &mut Writer<'_>, value: Value) -> Written<Level> {
        if writer.module.is_aggregate(writer.module.ty(value)) {
            writer.refuse_literal(value)?;
        }
        writer.initializer(value)
    }

    fn not(writer: &mut Writer<'_>, condition: Value) -> Written<Level> {
        writer.prefixed("!", condition, Level::Unary)
    }

    fn simple(writer: &mut Writer<'_>, inst: Inst) -> Written {
        if memory::has_out_argument(writer.module, inst) {
            return writer.with_out_argument(inst);
        }
        writer.simple(inst)
    }

    /// An unused pointer, texture or sampler is.
    fn is_silent(module: &Module, inst: Inst) -> bool {
        module.op(inst) != Op::Var
            && module.result(inst).is_some_and(|it| !module.is_constructible(module.ty(it)))
    }

    fn zero(writer: &mut Writer<'_>, ty: Type) -> Written<Level> {
        writer.zero(ty)
    }

    fn break_if(writer: &mut Writer<'_>, condition: Value) -> Written {
        writer.around("if ", |writer| writer.value(condition))?;
        writer.push(" break");
        Ok(())
    }

    fn switch(writer: &mut Writer<'_>, inst: Inst, selector: Value) -> Written {
        writer.switch(inst, selector)
    }

    fn repeat(writer: &mut Writer<'_>, the_loop: Loop, counter: Option<Inst>) -> Written {
        writer.repeat(the_loop, counter)
    }
}

impl Writer<'_> {
    /// For a form that the lowering does not leave.
    fn needs<T>(&self, pass: &str, what: &str) -> Written<T> {
        self.fault(format!("HLSL cannot express {what}, so `{pass}` must run first"))
    }
}

#[cfg(test)]
mod tests {
    use super::super::lowering::steps_before_promotion;
    use super::*;

    #[test]
    fn a_module_that_skipped_promote_initializers_is_refused() {
        for (argument, setup) in
            [("array<u32, 2>(1u, 2u)", ""), ("%pair", "%pair: array<u32, 2> = construct %x, %x")]
        {
            let module: Module = format!(
                "sir 1
                fn first(%all: array<u32, 2>) {{ return }}
                fn f(%x: u32) {{ {setup}
                    call first({argument})
                    return
                }}"
            )
            .parse()
            .unwrap();
            let (skipped, _) =
                Lowering::new(steps_before_promotion).run(module.clone(), &<_>::default()).unwrap();
            let error = print(&skipped, HostBuffers::default()).unwrap_err();
            assert!(error.message().contains("`promote_initializers` must run first"), "{error}");
            assert!(write(&module).unwrap().contains("[2] = {"));
        }
    }
}
