//! Writing WGSL that a person would want to read.

mod builtins;
mod constants;
mod declarations;
mod expressions;
mod names;
mod padding;
mod stage_io;
mod statements;
mod templates;
mod types;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use shaderpass_passes::__queries::first_precise_float;
use shaderpass_passes::{
    AlignUniformBuffers, ExpandGlslBuiltins, MergeComponents, MovedResource, SeparateBindings,
};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::pipeline::BuildError;
use shaderpass_runtime::prelude::*;

pub(super) use names::is_type_word;

use super::SUBGROUPS;
use super::minify::{minify, nth_name};
use crate::print::inlining::Rules;
use crate::print::precedence::Level;
use crate::print::{Language, Printer, Written};

/// The passes after which the writer only prints.
static LOWERING: LazyLock<Result<Pipeline, BuildError>> = LazyLock::new(|| {
    Pipeline::builder()
        .pass(MergeComponents::new())
        .pass(SeparateBindings::new())
        .pass(AlignUniformBuffers::new())
        .pass(ExpandGlslBuiltins::new())
        .build()
});

/// Options for [`write_with`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Whether to write `enable subgroups;` in a shader that uses subgroups. Browsers demand that
    /// line, and naga 31 refuses it. By default it is written if the source had it.
    pub enable_subgroups: Option<bool>,
    /// Whether the text is made as short as can be. The names of entry points and overrides stay,
    /// and so do ids, bindings, locations and layouts.
    pub minify: bool,
    /// Whether the y of the position is negated.
    pub flip_y: bool,
}

/// WGSL, and what its host must know.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The shader.
    pub text: String,
    /// The resources that shared a binding, which WGSL does not allow. A comment in the text says
    /// so too.
    pub moved: Vec<MovedResource>,
}

/// Writes a module as WGSL. What WGSL cannot express is an error that names it.
pub fn write(module: &Module) -> Result<String, Diagnostic> {
    write_with(module, &WriteOptions::default())
}

/// [`write()`], with options.
pub fn write_with(module: &Module, options: &WriteOptions) -> Result<String, Diagnostic> {
    // The verdict is kept, and so serves the next call too.
    module.validate()?;
    Ok(write_owned(module.clone(), options)?.text)
}

/// [`write_with`], with what the host must know. It saves a copy of a module that is needed no
/// longer.
///
/// ```
/// # use shaderpass_formats::wgsl;
/// let module = "sir 1
///     @group(0) @binding(3) %image: texture_2d<f32> = var
///     @group(0) @binding(3) %smoothly: sampler = var
///     @fragment fn paint(@location(0) %uv: vec2f) -> @location(0) vec4f {
///         %color: vec4f = textureSample %image, %smoothly, %uv
///         return %color
///     }".parse()?;
/// let output = wgsl::write_owned(module, &wgsl::WriteOptions::default())?;
/// assert_eq!(output.moved[0].to.binding, 4);
/// assert!(output.text.contains("@group(0) @binding(4) var smoothly: sampler;"));
/// # Ok::<(), shaderpass_runtime::Diagnostic>(())
/// ```
pub fn write_owned(mut module: Module, options: &WriteOptions) -> Result<Output, Diagnostic> {
    module.validate()?;
    refuse_io_variables(&module)?;
    if options.flip_y {
        crate::position::flip_y(&mut module);
    }
    let (module, report) = LOWERING.as_ref().map_err(BuildError::clone)?.transform(module)?;
    let moved = report.result::<SeparateBindings>().cloned().unwrap_or_default();
    let write = |module: &Module| print(module, &moved, options);
    let text = if options.minify { minify(&module, write)? } else { write(&module)? };
    Ok(Output { text, moved })
}

fn print(module: &Module, moved: &[MovedResource], options: &WriteOptions) -> Written<String> {
    let renamed_results = types::results_to_name(module);
    let needs_statement =
        &|inst| module.result(inst).is_some_and(|it| renamed_results[module.ty(it)]);
    let rules = Rules { is_ordered: true, has_pointers: true, needs_statement };
    let language =
        Wgsl { renamed_results: renamed_results.clone(), enables: BTreeSet::new(), preamble: None };
    let mut names = names::choose(module, &renamed_results);
    if options.minify {
        for ty in module.types().filter(|&ty| module.as_predeclared(ty).is_none()) {
            names.members[ty] = (0..names.members[ty].len()).map(nth_name).collect();
        }
    }
    let mut writer = Printer::new(module, rules, names, language);
    writer.refuse_precise_values()?;
    writer.declarations(moved)?;

    let mut text = writer.out;
    let mut header = directives(module, writer.language.enables, options)?;
    if !header.is_empty() && !text.is_empty() {
        header.push('\n');
    }
    text.insert_str(0, &header);
    Ok(text)
}

fn refuse_io_variables(module: &Module) -> Written {
    for var in module.globals() {
        let space = module.target(var).map(|to| to.space);
        if let (Some(AddressSpace::Input | AddressSpace::Output), Some(def)) =
            (space, module.def(var))
        {
            return Err(module
                .diagnose(def, "WGSL cannot express input and output variables (ShaderIoVariables)")
                .note("leave out `shader_io_spirv`, or write the result as IR"));
        }
    }
    Ok(())
}

/// The lines at the top. `enables` are the extensions that the rest needs.
fn directives<'a>(
    module: &'a Module,
    mut enables: BTreeSet<&'a str>,
    options: &WriteOptions,
) -> Written<String> {
    let needs_subgroups = enables.remove(SUBGROUPS);
    enables.extend(module.extensions().iter().map(String::as_str));
    if let Some(is_wanted) = options.enable_subgroups {
        enables.remove(SUBGROUPS);
        if is_wanted && needs_subgroups {
            enables.insert(SUBGROUPS);
        }
    }
    let mut lines = String::new();
    for name in enables {
        lines += &format!("enable {};\n", names::checked_word(module, name)?);
    }
    for filter in module.diagnostic_filters(None) {
        lines += &format!("{};\n", declarations::diagnostic(module, filter)?);
    }
    Ok(lines)
}

type Writer<'a> = Printer<'a, Wgsl>;

struct Wgsl {
    /// The results of builtins that need a struct of their own, since WGSL cannot name them.
    renamed_results: Table<Type, bool>,
    /// The extensions that the text so far needs.
    enables: BTreeSet<&'static str>,
    /// In a function: the declarations to put at its top.
    preamble: Option<String>,
}

impl Language for Wgsl {
    const REFUSAL: &'static str = "WGSL cannot express";
    const CONDITION: [&'static str; 2] = ["", ""];

    fn value(writer: &mut Writer<'_>, value: Value) -> Written<Level> {
        writer.spell(value)
    }

    fn not(writer: &mut Writer<'_>, condition: Value) -> Written<Level> {
        writer.not(condition)
    }

    fn simple(writer: &mut Writer<'_>, inst: Inst) -> Written {
        writer.simple(inst)
    }

    fn is_silent(_: &Module, _: Inst) -> bool {
        false
    }

    fn zero(writer: &mut Writer<'_>, ty: Type) -> Written<Level> {
        writer.construct(ty, &[])
    }

    fn break_if(writer: &mut Writer<'_>, condition: Value) -> Written {
        writer.push("break if ");
        writer.within(condition, Level::Argument)
    }

    fn switch(writer: &mut Writer<'_>, inst: Inst, selector: Value) -> Written {
        writer.switch(inst, selector)
    }

    fn repeat(writer: &mut Writer<'_>, the_loop: Loop, counter: Option<Inst>) -> Written {
        writer.repeat(the_loop, counter)
    }
}

impl Writer<'_> {
    fn enable(&mut self, extension: &'static str) {
        self.language.enables.insert(extension);
    }

    /// What `write` appends, as a string of its own.
    fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> Written<T>) -> Written<String> {
        let start = self.out.len();
        write(self)?;
        Ok(self.out.split_off(start))
    }

    /// WGSL lets a compiler fuse and reorder any arithmetic.
    fn refuse_precise_values(&mut self) -> Written {
        let Some(inst) = first_precise_float(self.module) else { return Ok(()) };
        self.locate(inst);
        self.refuse("`precise` arithmetic (NoContraction)")
    }
}
