//! `shaderpass run`.

use std::path::Path;
use std::time::Instant;

use anstyle::AnsiColor;

use super::arguments::{OutputFormat, Run};
use super::input::Input;
use super::messages::{log, say};
use super::reproducer::{self, Recipe};
use super::trace::Trace;
use super::{Failure, batch, files, html, panics, target};
use crate::pipeline::Report;
use crate::verify::Verdict;
use crate::{Format, Module, PassError};

pub fn run(arguments: &Run) -> Result<(), Failure> {
    // Usage is checked before any shader is touched.
    let to = output_format(arguments)?;
    target::check_flags(arguments, to)?;
    let task = Task { arguments, to, recipe: Recipe::of(&arguments.passes)? };
    match (&arguments.out_dir, &arguments.inputs[..]) {
        (Some(folder), _) => batch::run(&task, folder),
        (None, [input]) if !input.is_dir() => {
            refuse_overwriting(input, arguments)?;
            task.translate(input, &mut |bytes| {
                files::write(arguments.output.as_deref().unwrap_or(Path::new("-")), bytes)
            })
        }
        _ => Err(Failure::usage("several inputs or a folder need --out-dir")),
    }
}

/// What is done to each input.
pub struct Task<'a> {
    pub arguments: &'a Run,
    pub to: Format,
    recipe: Recipe,
}

impl Task<'_> {
    pub fn translate(
        &self,
        path: &Path,
        deliver: &mut dyn FnMut(&[u8]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (arguments, start) = (self.arguments, Instant::now());
        let input = Input::open(path, arguments.from)?;
        let replayed = Recipe::replayed(&arguments.passes, &input)?;
        let recipe = replayed.as_ref().unwrap_or(&self.recipe);
        let lowering = || {
            Recipe::new(
                target::lowering(arguments, self.to, recipe.validation),
                recipe.validation,
                recipe.verify,
            )
        };
        if arguments.print_pipeline {
            log(format_args!("pipeline: {}", recipe.pipeline));
            let steps = lowering()?.pipeline.to_string();
            Some(steps)
                .filter(|it| !it.is_empty())
                .into_iter()
                .for_each(|it| log(format_args!("lowering: {it}")));
        }
        let (module, name) = (input.parse()?, &input.name);

        let mut trace = Trace::new(arguments, start.elapsed());
        let outcome = recipe
            .pipeline
            .transform_with_hook(module, |event, module| trace.observe(event, module));
        let reported = arguments.report.as_ref().map_or(Ok(()), |path| {
            files::write(
                path,
                html::page(name, &recipe.pipeline, &trace, outcome.as_ref().err()).as_bytes(),
            )
        });
        if let (Err(failure), Err(_)) = (&reported, &outcome) {
            say(AnsiColor::Red, "error", &failure.message);
        }
        let (module, report) = match outcome {
            Ok(done) => done,
            // Reading it again here saves every other run a copy.
            Err(error) => return Err(self.explain(name, &input.parse()?, recipe, &error)),
        };
        reported?;
        comment_on(name, &report);
        if recipe.verify.verifier().is_some() {
            let lowering = lowering()?;
            let outcome = lowering.pipeline.transform(module.clone());
            comment_on(
                name,
                &outcome.map_err(|error| self.explain(name, &module, &lowering, &error))?.1,
            );
        }

        let start = Instant::now();
        let result =
            target::write(arguments, self.to, recipe.validation, module).map_err(|error| {
                let is_named = error.to_string().contains(name);
                Failure::failed(if is_named {
                    error
                } else {
                    error.note(format_args!("the input is {name}"))
                })
            })?;
        deliver(&result.bytes)?;
        result
            .notes
            .iter()
            .for_each(|note| say(AnsiColor::Cyan, "note", format_args!("{name}: {note}")));
        if arguments.timings {
            log(trace.timings(start.elapsed()));
        }
        Ok(())
    }

    fn explain(&self, name: &str, input: &Module, recipe: &Recipe, error: &PassError) -> Failure {
        let mut message = error.to_string();
        message.extend(panics::take_place().map(|place| format!("\n  --> it panicked at {place}")));
        message += &format!("\n  = the input is {name}\n  = ");
        message += &match reproducer::save(
            self.arguments.reproducer.as_deref(),
            &recipe.reproducer(input, error),
        ) {
            Ok(path) => format!("to see this again: run {}", path.display()),
            Err(failure) => format!("there is no reproducer: {}", failure.message),
        };
        Failure::failed(message)
    }
}

/// Says what came of verifying, and whether the run stopped early.
fn comment_on(name: &str, report: &Report) {
    let mut verified = Vec::new();
    for (pass, verdict) in
        report.passes().iter().filter_map(|it| Some((it.info.name(), it.verdict.as_ref()?)))
    {
        match verdict {
            Verdict::Verified => verified.push(format!("`{pass}`")),
            Verdict::Exempt => {
                say(AnsiColor::Cyan, "note", format_args!("{name}: `{pass}` is {verdict}"))
            }
            _ => say(
                AnsiColor::Yellow,
                "warning",
                format_args!("{name}: the check of `{pass}` is {verdict}"),
            ),
        }
    }
    if !verified.is_empty() {
        say(AnsiColor::Green, "verified", format_args!("{name}: {}", verified.join(", ")));
    }
    if report.was_cut_short() {
        let last =
            report.passes().last().map(|record| format!("; the last was `{}`", record.info.name()));
        let (count, last) = (report.passes().len(), last.unwrap_or_default());
        say(
            AnsiColor::Cyan,
            "note",
            format_args!("--limit stopped the pipeline after {count} passes{last}"),
        );
    }
}

/// The result may replace the input, but a report or a reproducer may replace neither.
fn refuse_overwriting(input: &Path, arguments: &Run) -> Result<(), Failure> {
    let mut taken = Vec::new();
    for path in [&arguments.report, &arguments.reproducer].into_iter().flatten() {
        taken.extend(
            [Some(input), arguments.output.as_deref()].into_iter().flatten().map(files::resolve),
        );
        if taken.contains(&files::resolve(path)) {
            return Err(Failure::usage(format!("{} is named for two purposes", path.display())));
        }
        taken.push(files::resolve(path));
    }
    Ok(())
}

fn output_format(Run { output, to, .. }: &Run) -> Result<Format, Failure> {
    let unknown = |path: &Path| {
        let known = "only .wgsl, .spv, .hlsl and .sir are written; give --to to use another name";
        Failure::usage(format!("cannot write {}: {known}", path.display()))
    };
    match (to, output.as_deref().filter(|path| !files::is_standard_stream(path))) {
        (Some(OutputFormat::Wgsl), _) => Ok(Format::Wgsl),
        (Some(OutputFormat::Spirv), _) => Ok(Format::Spirv),
        (Some(OutputFormat::Hlsl), _) => Ok(Format::Hlsl),
        (Some(OutputFormat::Ir), _) | (None, None) => Ok(Format::Ir),
        (None, Some(path)) => {
            Format::from_path(path).filter(|it| it.can_write()).ok_or_else(|| unknown(path))
        }
    }
}
