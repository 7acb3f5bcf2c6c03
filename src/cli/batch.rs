//! `shaderpass run` on many files, with `--out-dir`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anstyle::AnsiColor;
use indicatif::ProgressBar;

use super::messages::{held_back, log, say};
use super::plan::{self, Job};
use super::run::Task;
use super::{Failure, files, panics};

/// As much as the main thread has, so that a pass that runs alone runs here too.
const STACK: usize = 8 << 20;

/// Prints each file's messages in the order of the files, whichever is done first.
#[derive(Default)]
struct Printer {
    next: usize,
    waiting: BTreeMap<usize, String>,
    failed: usize,
}

pub fn run(task: &Task<'_>, folder: &Path) -> Result<(), Failure> {
    let plan = plan::make(task.arguments, task.to, folder)?;
    let jobs = &plan.jobs;
    // The largest first, so that no core is left with one at the end.
    let mut order: Vec<_> = (0..jobs.len()).collect();
    order.sort_by_key(|&index| Reverse(jobs[index].size >> 14));
    let (taken, printer, bar) =
        (AtomicUsize::new(0), Mutex::new(Printer::default()), ProgressBar::new(jobs.len() as u64));
    let work = || {
        while let Some(&index) = order.get(taken.fetch_add(1, Ordering::Relaxed)) {
            let (is_done, messages) = held_back(|| attempt(task, &jobs[index]));
            let Ok(mut printer) = printer.lock() else { return };
            let Printer { next, waiting, failed } = &mut *printer;
            *failed += usize::from(!is_done);
            waiting.insert(index, messages);
            while let Some(messages) = waiting.remove(next) {
                *next += 1;
                messages.strip_suffix('\n').into_iter().for_each(|it| bar.suspend(|| log(it)));
            }
            bar.inc(1);
        }
    };
    let cores = task.arguments.jobs.or_else(|| std::thread::available_parallelism().ok());
    std::thread::scope(|scope| {
        // If a thread cannot be had, the others do its share.
        for _ in 1..cores.map_or(1, NonZero::get).min(jobs.len()) {
            _ = std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
        }
        work();
    });
    bar.finish_and_clear();

    let (failed, all) = (printer.lock().map_or(jobs.len(), |it| it.failed), jobs.len());
    let skipped = if plan.skipped == 0 {
        String::new()
    } else {
        format!("; {} of other kinds skipped", plan.skipped)
    };
    let summary =
        format!("{} of {all} files written to {}{skipped}", all - failed, folder.display());
    if failed > 0 {
        return Err(Failure::failed(format!("{failed} failed; {summary}")));
    }
    say(AnsiColor::Green, "done", summary);
    Ok(())
}

fn attempt(task: &Task<'_>, job: &Job) -> bool {
    let mut deliver = |bytes: &[u8]| files::write_in_new_folder(&job.output, bytes);
    let outcome = panics::caught(|| task.translate(&job.input, &mut deliver));
    let name = job.input.display().to_string();
    match &outcome {
        Err(it) if it.message.contains(&name) => say(AnsiColor::Red, "error", &it.message),
        Err(it) => say(AnsiColor::Red, "error", format_args!("{name}: {}", it.message)),
        Ok(()) if job.was_renamed => {
            let output = job.output.display();
            say(
                AnsiColor::Cyan,
                "note",
                format_args!("{name} is written to {output}, since its usual name is taken"),
            );
        }
        Ok(()) => {}
    }
    outcome.is_ok()
}
