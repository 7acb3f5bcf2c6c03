//! `shaderpass run`.

use std::path::Path;
use std::time::Instant;

use anstyle::AnsiColor;

use super::arguments::{InputFormat, OutputFormat, Run};
use super::trace::Trace;
use super::{Failure, files, html, log, panics, reproducer, say, target};
use crate::ir::Stage;
use crate::pipeline::{PipelineBuilder, Validation};
use crate::{Format, Module, PassError, Pipeline};

pub fn run(arguments: &Run) -> Result<(), Failure> {
    let (from, to) = (input_format(arguments)?, output_format(arguments)?);
    refuse_overwriting(arguments)?;
    target::check_flags(arguments, to)?;
    // Usage is checked before any shader is touched.
    let steps = arguments.pipeline.iter().fold(Pipeline::builder(), PipelineBuilder::pass);
    let mut validation = arguments.validate.unwrap_or_default();
    let mut pipeline = build(steps, validation, arguments)?;

    let start = Instant::now();
    let bytes = files::read(&arguments.input)?;
    let name = if files::is_standard_stream(&arguments.input) {
        "<stdin>".into()
    } else {
        arguments.input.display().to_string()
    };
    if from == Format::Ir && arguments.pipeline.is_empty() {
        let replay = reproducer::read(&bytes)?;
        if let Some(text) = replay.pipeline {
            validation = arguments.validate.or(replay.validation).unwrap_or_default();
            pipeline = build(Pipeline::builder().pass(&text), validation, arguments)?;
            say(
                AnsiColor::Cyan,
                "note",
                format_args!("running the pipeline that {name} names: {pipeline}"),
            );
        }
    }
    if arguments.print_pipeline {
        log(format_args!("pipeline: {pipeline}"));
        let lowering = target::lowering(arguments, to, validation)
            .build()
            .map_err(Failure::usage)?
            .to_string();
        if !lowering.is_empty() {
            log(format_args!("lowering: {lowering}"));
        }
    }
    let mut module = from.read(&name, &bytes).map_err(Failure::failed)?;

    let mut trace = Trace::new(arguments, start.elapsed());
    let outcome = pipeline.run_with_hook(&mut module, |event, module| trace.observe(event, module));
    let reported = arguments.report.as_ref().map_or(Ok(()), |path| {
        files::write(path, html::page(&name, &pipeline, &trace, outcome.as_ref().err()).as_bytes())
    });
    let report = match outcome {
        Ok(report) => reported.map(|()| report)?,
        Err(error) => {
            reported
                .err()
                .into_iter()
                .for_each(|failure| say(AnsiColor::Red, "error", failure.message));
            return Err(explain_failure(arguments, &name, &module, &pipeline, validation, &error));
        }
    };
    if report.was_cut_short() {
        let last = report
            .passes()
            .last()
            .map_or(String::new(), |record| format!("; the last was `{}`", record.info.name()));
        say(
            AnsiColor::Cyan,
            "note",
            format_args!(
                "--limit stopped the pipeline after {} passes{last}",
                report.passes().len()
            ),
        );
    }

    let start = Instant::now();
    let result = target::write(arguments, to, validation, module).map_err(|error| {
        Failure::failed(if error.to_string().contains(&name) {
            error
        } else {
            error.note(format_args!("the input is {name}"))
        })
    })?;
    files::write(arguments.output.as_deref().unwrap_or(Path::new("-")), &result.bytes)?;
    result.notes.iter().for_each(|note| say(AnsiColor::Cyan, "note", note));
    if arguments.timings {
        log(trace.timings(start.elapsed()));
    }
    Ok(())
}

fn build(
    steps: PipelineBuilder,
    validation: Validation,
    arguments: &Run,
) -> Result<Pipeline, Failure> {
    arguments
        .limit
        .into_iter()
        .fold(steps.validation(validation), PipelineBuilder::limit)
        .build()
        .map_err(Failure::usage)
}

/// The module has been rolled back, so it is the input again.
fn explain_failure(
    arguments: &Run,
    name: &str,
    module: &Module,
    pipeline: &Pipeline,
    validation: Validation,
    error: &PassError,
) -> Failure {
    let mut message = error.to_string();
    message.extend(panics::take_place().map(|place| format!("\n  --> it panicked at {place}")));
    message += &format!("\n  = the input is {name}\n  = ");
    message += &match reproducer::write(
        arguments.reproducer.as_deref(),
        module,
        pipeline,
        validation,
        error,
    ) {
        Ok(path) => format!("to see this again: run {}", path.display()),
        Err(failure) => format!("there is no reproducer: {}", failure.message),
    };
    Failure::failed(message)
}

/// The result may replace the input, but a report or a reproducer may replace neither.
fn refuse_overwriting(arguments: &Run) -> Result<(), Failure> {
    let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let mut taken = vec![resolve(&arguments.input), arguments.output.as_deref().and_then(resolve)];
    for path in [&arguments.report, &arguments.reproducer].into_iter().flatten() {
        if taken.contains(&resolve(path)) {
            return Err(Failure::usage(format!("{} is named for two purposes", path.display())));
        }
        taken.push(resolve(path));
    }
    Ok(())
}

fn input_format(Run { input, from, .. }: &Run) -> Result<Format, Failure> {
    let name = if files::is_standard_stream(input) {
        "standard input".into()
    } else {
        input.display().to_string()
    };
    let is_glsl = input.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glsl"));
    match (from, Format::from_path(input)) {
        (Some(InputFormat::Wgsl), _) => Ok(Format::Wgsl),
        (Some(InputFormat::Spirv), _) => Ok(Format::Spirv),
        (Some(InputFormat::Ir), _) => Ok(Format::Ir),
        (Some(InputFormat::Vert), _) => Ok(Format::Glsl(Stage::Vertex)),
        (Some(InputFormat::Frag), _) => Ok(Format::Glsl(Stage::Fragment)),
        (Some(InputFormat::Comp), _) => Ok(Format::Glsl(Stage::Compute)),
        (_, Some(format @ Format::Glsl(_))) | (None, Some(format)) => Ok(format),
        (None, None) if !is_glsl => Err(Failure::usage(format!(
            "cannot tell the format of {name}; give --from wgsl, spirv, vert, frag, comp or ir"
        ))),
        _ => Err(Failure::usage(format!(
            "cannot tell the stage of {name}; give --from vert, frag or comp"
        ))),
    }
}

fn output_format(Run { output, to, .. }: &Run) -> Result<Format, Failure> {
    match (to, output.as_deref().filter(|path| !files::is_standard_stream(path))) {
        (Some(OutputFormat::Wgsl), _) => Ok(Format::Wgsl),
        (Some(OutputFormat::Spirv), _) => Ok(Format::Spirv),
        (Some(OutputFormat::Hlsl), _) => Ok(Format::Hlsl),
        (Some(OutputFormat::Ir), _) | (None, None) => Ok(Format::Ir),
        (None, Some(path)) => Format::from_path(path).filter(|format| format.can_write()).ok_or_else(|| {
            Failure::usage(format!("cannot write {}: only .wgsl, .spv, .hlsl and .sir are written; give --to to use another name", path.display()))
        }),
    }
}
