//! `shaderpass run`.

use std::path::Path;
use std::time::Instant;

use super::arguments::{OutputFormat, Run};
use super::input::{Input, Reader};
use super::messages::{self, Warnings, log};
use super::reproducer::{self, Recipe};
use super::results::{self, Record};
use super::target::Target;
use super::trace::{self, Trace};
use super::{Failure, batch, files, html, panics, target};
use crate::pipeline::{Event, Report};
use crate::verify::Verdict;
use crate::{Format, Module, PassError};

pub fn run(arguments: &Run) -> Result<(), Failure> {
    // Usage is checked before any shader is touched.
    let to = output_format(arguments)?;
    target::check_flags(arguments, to)?;
    let recipe = Recipe::of(&arguments.passes)?;
    match (&arguments.out_dir, &arguments.inputs[..]) {
        (Some(folder), _) => {
            let reader = Reader::new(&arguments.reading);
            batch::run(&Task { arguments, to, reader, recipe }, folder)
        }
        (None, [input]) if !input.is_dir() => {
            refuse_overwriting(input, arguments)?;
            let reader = Reader::for_one(&arguments.reading, input)?;
            Task { arguments, to, reader, recipe }.only(input)
        }
        _ => Err(Failure::usage("several inputs or a folder need --out-dir")),
    }
}

/// What is done to each input.
pub struct Task<'a> {
    pub arguments: &'a Run,
    pub to: Format,
    pub reader: Reader,
    recipe: Recipe,
}

/// Takes the result for one input, once all else has gone well.
type Deliver<'a> = dyn FnMut(&[u8], &Record) -> Result<(), Failure> + 'a;

impl Task<'_> {
    fn only(&self, input: &Path) -> Result<(), Failure> {
        let output = output_path(self.arguments);
        let write_results = |record: &Record, failure: Option<&Failure>| {
            let Some(path) = &self.arguments.results else { return Ok(()) };
            files::write(path, results::document(vec![record.to_json(failure)]).as_bytes())
        };
        let mut record = Record::new(input, Some(output));
        // The results go first, so that the old shader stays if they cannot be written.
        let outcome = self.translate(input, &mut record, &mut |bytes, record| {
            write_results(record, None)?;
            files::write(output, bytes)
        });
        if let Err(failure) = &outcome
            && let Err(second) = write_results(&record, Some(failure))
            && second.message != failure.message
        {
            messages::error(second.message);
        }
        outcome
    }

    pub fn translate(
        &self,
        path: &Path,
        record: &mut Record,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Failure> {
        let (arguments, start) = (self.arguments, Instant::now());
        let input = self.reader.open(path)?;
        let name = &input.name;
        let replayed = Recipe::replayed(&arguments.passes, &input)?;
        let recipe = replayed.as_ref().unwrap_or(&self.recipe);
        let target = Target::new(arguments, self.to, recipe);
        let lowering = || Recipe::new(target.lowering(), recipe.validation, recipe.verify);
        if arguments.print_pipeline {
            log(format_args!("pipeline: {}", recipe.pipeline));
            let steps = lowering()?.pipeline.to_string();
            if !steps.is_empty() {
                log(format_args!("lowering: {steps}"));
            }
        }
        let (module, diagnostics) = input.parse()?;
        let mut trace = Trace::new(arguments, start.elapsed());
        let warnings = Warnings::new(arguments.reading.deny_warnings);
        warnings.add_diagnostics(&diagnostics);
        record.add_reader_warnings(&module, &diagnostics);

        let module = self.transform(&input, module, recipe, &mut trace, &warnings, record)?;
        if recipe.verify.verifier().is_some() {
            let lowering = lowering()?;
            let outcome = lowering.pipeline.transform(module.clone());
            let (_, report) =
                outcome.map_err(|error| self.explain(name, &module, &lowering, &error))?;
            comment_on(name, &report, &warnings);
        }
        warnings.check(name)?;

        let start = Instant::now();
        let frozen = target.note_on_frozen_constants(input.language, &module);
        let result = target.write(module).map_err(|error| {
            if error.to_string().contains(name) {
                return Failure::failed(error);
            }
            Failure::failed(error.note(format_args!("the input is {name}")))
        })?;
        deliver(&result.bytes, record)?;
        for note in frozen.iter().chain(&result.notes) {
            messages::note(format_args!("{name}: {note}"));
        }
        if arguments.timings {
            log(trace.timings(start.elapsed()));
        }
        Ok(())
    }

    /// Runs the user's pipeline, and tells of it in each way that the flags ask for.
    fn transform(
        &self,
        input: &Input<'_>,
        module: Module,
        recipe: &Recipe,
        trace: &mut Trace<'_>,
        warnings: &Warnings,
        record: &mut Record,
    ) -> Result<Module, Failure> {
        let (arguments, name) = (self.arguments, &input.name);
        let outcome = recipe.pipeline.transform_with_hook(module, |event, module| {
            trace::print_remarks(event, warnings);
            trace.observe(event, module);
            match event {
                _ if arguments.results.is_none() => {}
                Event::After(pass) => record.add_pass(pass),
                Event::Failed(info, error) => record.add_failed_pass(info, error),
                _ => {}
            }
        });
        let mut reported = Ok(());
        if let Some(path) = &arguments.report {
            let page = html::page(name, &recipe.pipeline, trace, outcome.as_ref().err());
            reported = files::write(path, page.as_bytes());
        }
        match outcome {
            Ok((module, report)) => {
                reported?;
                record.check()?;
                comment_on(name, &report, warnings);
                Ok(module)
            }
            Err(error) => {
                if let Err(failure) = reported {
                    messages::error(failure.message);
                }
                // Reading it again here saves every other run a copy.
                let (original, _) = input.parse()?;
                Err(self.explain(name, &original, recipe, &error))
            }
        }
    }

    fn explain(&self, name: &str, input: &Module, recipe: &Recipe, error: &PassError) -> Failure {
        let mut message = error.to_string();
        if let Some(place) = panics::take_place() {
            message += &format!("\n  --> it panicked at {place}");
        }
        let text = recipe.reproducer(input, error);
        let advice = match reproducer::save(self.arguments.reproducer.as_deref(), &text) {
            Ok(path) => format!("to see this again: run {}", path.display()),
            Err(failure) => format!("there is no reproducer: {}", failure.message),
        };
        Failure::failed(format!("{message}\n  = the input is {name}\n  = {advice}"))
    }
}

/// Says what came of verifying, and whether the run stopped early.
fn comment_on(name: &str, report: &Report, warnings: &Warnings) {
    let mut verified = Vec::new();
    for record in report.passes() {
        let Some(verdict) = &record.verdict else { continue };
        let pass = record.info.name();
        match verdict {
            Verdict::Verified => verified.push(format!("`{pass}`")),
            Verdict::Exempt => messages::note(format_args!("{name}: `{pass}` is {verdict}")),
            _ => warnings.add(format_args!("{name}: the check of `{pass}` is {verdict}")),
        }
    }
    if !verified.is_empty() {
        messages::success("verified", format_args!("{name}: {}", verified.join(", ")));
    }
    if report.was_cut_short() {
        let last =
            report.passes().last().map(|record| format!("; the last was `{}`", record.info.name()));
        let (count, last) = (report.passes().len(), last.unwrap_or_default());
        messages::note(format_args!("--limit stopped the pipeline after {count} passes{last}"));
    }
}

fn output_path(arguments: &Run) -> &Path {
    arguments.output.as_deref().unwrap_or(Path::new("-"))
}

/// The result may replace the input, but no other file that is written may replace either.
fn refuse_overwriting(input: &Path, arguments: &Run) -> Result<(), Failure> {
    if arguments.results.as_deref().is_some_and(files::is_standard_stream)
        && files::is_standard_stream(output_path(arguments))
    {
        return Err(Failure::usage("the shader goes to standard output too; give -o"));
    }
    let mut taken = Vec::from_iter(arguments.output.as_deref());
    if !files::is_standard_stream(input) {
        taken.push(input);
    }
    for path in [&arguments.report, &arguments.reproducer, &arguments.results].into_iter().flatten()
    {
        files::refuse_second_purpose(path, taken.iter().copied())?;
        taken.push(path);
    }
    Ok(())
}

/// For `--to glsl`, the stage is a stand-in: the entry point decides it.
fn output_format(Run { output, to, .. }: &Run) -> Result<Format, Failure> {
    let unknown = |path: &Path| {
        let known = "only .wgsl, .spv, .hlsl, .metal, .vert, .frag, .comp and .sir are written; \
            give --to to use another name";
        Failure::usage(format!("cannot write {}: {known}", path.display()))
    };
    match (to, output.as_deref().filter(|path| !files::is_standard_stream(path))) {
        (Some(OutputFormat::Wgsl), _) => Ok(Format::Wgsl),
        (Some(OutputFormat::Spirv), _) => Ok(Format::Spirv),
        (Some(OutputFormat::Hlsl), _) => Ok(Format::Hlsl),
        (Some(OutputFormat::Msl), _) => Ok(Format::Msl),
        (Some(OutputFormat::Glsl), _) => Ok(Format::Glsl(crate::ir::Stage::Compute)),
        (Some(OutputFormat::Ir), _) | (None, None) => Ok(Format::Ir),
        (None, Some(path)) => {
            Format::from_path(path).filter(|it| it.can_write()).ok_or_else(|| unknown(path))
        }
    }
}
