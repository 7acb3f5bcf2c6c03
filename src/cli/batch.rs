//! `shaderpass run` on many files, with `--out-dir`.

use std::path::Path;
use std::sync::OnceLock;

use super::parallel::{self, Ending};
use super::plan::{self, Output, Plan};
use super::results::{self, Record};
use super::run::Task;
use super::{Failure, files, messages, panics};

pub fn run(task: &Task<'_>, folder: &Path) -> Result<(), Failure> {
    let arguments = task.arguments;
    let plan = plan::make(arguments, task.to, folder)?;
    let earlier = match plan.earlier_results {
        0 => String::new(),
        count => format!("; {count} results of an earlier run not read"),
    };
    parallel::require_shaders(&plan.search, &arguments.inputs, &earlier)?;
    if let Some(path) = &arguments.results {
        refuse_overwriting(path, &plan)?;
    }

    let records: Vec<_> = plan.outputs.iter().map(|_| OnceLock::new()).collect();
    let tally = parallel::each(&plan.search, &task.reader, arguments.jobs, |index| {
        let (input, output) = (&plan.search.found[index].path, &plan.outputs[index]);
        let mut record = Record::new(input, Some(&output.path));
        let outcome = panics::caught(|| {
            task.translate(input, &mut record, &mut |bytes, _| deliver(input, output, bytes))
        });
        if arguments.results.is_some() {
            _ = records[index].set(record.to_json(outcome.as_ref().err()));
        }
        outcome
    });

    if let Some(path) = &arguments.results {
        let mut inputs = Vec::new();
        for (record, &ending) in records.into_iter().zip(&tally.endings) {
            if ending != Ending::Included {
                inputs.extend(record.into_inner());
            }
        }
        files::write(path, results::document(inputs).as_bytes())?;
    }
    let summary = tally.summary(&format!("written to {}", folder.display())) + &earlier;
    if tally.failed > 0 {
        return Err(Failure::failed(summary));
    }
    messages::success("done", summary);
    Ok(())
}

fn deliver(input: &Path, output: &Output, bytes: &[u8]) -> Result<(), Failure> {
    let path = output.path.display();
    if output.heading.is_empty() {
        files::write_regular(&output.path, bytes)?;
    } else {
        files::write_regular(&output.path, &[output.heading.as_bytes(), bytes].concat())?;
    }
    if output.was_renamed {
        let input = input.display();
        messages::note(format_args!("{input} is written to {path}, since its usual name is taken"));
    }
    Ok(())
}

fn refuse_overwriting(results: &Path, plan: &Plan) -> Result<(), Failure> {
    let inputs = plan.search.found.iter().map(|it| &*it.path);
    files::refuse_second_purpose(results, inputs.chain(plan.outputs.iter().map(|it| &*it.path)))
}
