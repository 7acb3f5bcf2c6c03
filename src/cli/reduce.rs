//! `shaderpass reduce`.

use std::path::Path;

use super::arguments::{Reduce, VerifyFlags};
use super::input::Reader;
use super::messages::{self, Warnings};
use super::reproducer::Recipe;
use super::{Failure, files, panics};
use crate::Pipeline;

pub fn run(arguments: &Reduce) -> Result<(), Failure> {
    let output = arguments.output.as_deref().unwrap_or(Path::new("-"));
    if !files::is_standard_stream(output)
        && files::resolve(output) == files::resolve(&arguments.input)
    {
        return Err(Failure::usage(format!(
            "the reproducer would replace the input, {}",
            output.display()
        )));
    }
    let given = Recipe::of(&arguments.passes)?;
    let reader = Reader::for_one(&arguments.reading, &arguments.input)?;
    let input = reader.open(&arguments.input)?;
    let mut recipe = match Recipe::replayed(&arguments.passes, &input)? {
        None if arguments.passes.pipeline.is_empty() => {
            return Err(Failure::usage("give the pipeline that fails with -p, or a reproducer"));
        }
        replayed => replayed.unwrap_or(given),
    };
    let (module, diagnostics) = input.parse()?;
    let warnings = Warnings::new(arguments.reading.deny_warnings);
    warnings.add_diagnostics(&diagnostics);
    warnings.check(&input.name)?;
    let reduce = |recipe: &Recipe| panics::silenced(|| recipe.pipeline.reduce(&module));
    let mut outcome = reduce(&recipe);
    if outcome.is_none() && recipe.verify.verifier().is_none() {
        let verify = VerifyFlags { verify: true, ..recipe.verify };
        recipe = Recipe::new(Pipeline::builder().pass(recipe.pipeline), recipe.validation, verify)?;
        outcome = reduce(&recipe);
    }
    let Some((small, error)) = outcome else {
        return Err(Failure::failed(format!(
            "the pipeline does not fail on {}, so there is nothing to reduce",
            input.name
        )));
    };
    files::write(output, recipe.reproducer(&small, &error).as_bytes())?;
    let (before, after) = (module.inst_count(), small.inst_count());
    messages::success(
        "reduced",
        format_args!("from {before} instructions to {after}, on which {error}"),
    );
    Ok(())
}
