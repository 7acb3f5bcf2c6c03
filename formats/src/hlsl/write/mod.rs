//! Printing a lowered module as HLSL.

/// Appends formatted text.
macro_rules! put {
    ($writer:expr, $($text:tt)+) => {
        _ = std::fmt::Write::write_fmt(&mut $writer.out, format_args!($($text)+))
    };
}

mod builtins;
mod declarations;
mod expressions;
mod memory;
mod names;
mod stage_io;
mod statements;
mod textures;
mod types;

use shaderpass_passes::{AdjustInputsHlsl, HostBuffers};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;

use super::{WriteOptions, lowering};
use crate::lowering::Lowering;
use crate::print::indent;
use crate::print::inlining::{Plan, Rules};
use crate::print::names::Names;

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
    print(&lowered, buffers)
}

fn print(module: &Module, buffers: HostBuffers) -> Written<Output> {
    let needs_statement = &|inst| memory::has_out_argument(module, inst);
    let mut writer = Writer {
        module,
        plan: Plan::new(module, Rules { is_ordered: false, has_pointers: false, needs_statement }),
        names: Names::new(module, &names::HLSL),
        out: String::with_capacity(4096),
        depth: 0,
        origin: Origin::Unknown,
    };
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
    Ok(Output { text: writer.out, entry_points, buffers })
}

type Written<T = ()> = Result<T, Diagnostic>;

struct Writer<'a> {
    module: &'a Module,
    plan: Plan<'a>,
    names: Names<'a>,
    out: String,
    depth: usize,
    /// Where what is being printed came from.
    origin: Origin,
}

impl Writer<'_> {
    #[inline]
    fn push(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn start_line(&mut self) {
        indent(&mut self.out, self.depth);
    }

    fn line(&mut self, text: &str) {
        self.start_line();
        self.push(text);
        self.push("\n");
    }

    /// Ends a statement, and starts the line of another.
    fn next_statement(&mut self) {
        self.push(";\n");
        self.start_line();
    }

    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Written,
    ) -> Written {
        items.into_iter().enumerate().try_for_each(|(index, item)| {
            if index > 0 {
                self.push(", ");
            }
            write(self, item)
        })
    }

    fn fault<T>(&self, message: String) -> Written<T> {
        Err(Diagnostic::new(message).at(self.module.source(), self.origin, ""))
    }

    fn refuse<T>(&self, what: impl std::fmt::Display) -> Written<T> {
        self.fault(format!("the HLSL writer does not support {what}"))
    }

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
