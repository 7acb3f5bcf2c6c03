//! Working on many shaders at once, with the messages of one after those of another.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use indicatif::ProgressBar;

use super::input::{self, Reader};
use super::messages::{self, held_back, log};
use super::search::Search;
use super::{Failure, panics};

/// As much as the main thread has, so that a pass that runs alone runs here too.
const STACK: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Done,
    Failed,
    /// It is no shader by itself, and another includes it.
    Included,
}

/// What became of all the files.
pub struct Tally {
    /// One for each file that was found.
    pub endings: Vec<Ending>,
    /// This counts the folders that could not be read too.
    pub failed: usize,
    pub done: usize,
    skipped: usize,
}

impl Tally {
    /// Such as "2 of 3 files written; 1 of other kinds skipped".
    pub fn summary(&self, what: &str) -> String {
        let included = count(&self.endings, Ending::Included);
        let mut text = format!("{} of {} files {what}", self.done, self.endings.len() - included);
        if self.failed > 0 {
            text = format!("{} failed; {text}", self.failed);
        }
        if self.skipped + included > 0 {
            text += &format!("; {} of other kinds skipped", self.skipped + included);
        }
        text
    }
}

fn count(endings: &[Ending], wanted: Ending) -> usize {
    endings.iter().filter(|&&ending| ending == wanted).count()
}

#[derive(Default)]
struct Progress {
    endings: Vec<Ending>,
    /// The file whose messages are due. Those of later files wait.
    next: usize,
    waiting: BTreeMap<usize, String>,
    /// The messages of files that failed, but that another may turn out to include.
    doubtful: BTreeMap<usize, String>,
}

impl Progress {
    fn print_in_order(&mut self, index: usize, messages: String, bar: &ProgressBar) {
        self.waiting.insert(index, messages);
        while let Some(messages) = self.waiting.remove(&self.next) {
            self.next += 1;
            if !messages.is_empty() {
                bar.suspend(|| log(messages.trim_end()));
            }
        }
    }
}

/// Refuses a search that found nothing to work on.
pub fn require_shaders(search: &Search, inputs: &[PathBuf], more: &str) -> Result<(), Failure> {
    if !search.found.is_empty() || !search.errors.is_empty() {
        return Ok(());
    }
    Err(Failure::failed(format!("there is no shader in {}{more}", inputs[0].display())))
}

/// Calls `work` with the index of each file that was found, and reports each failure.
pub fn each(
    search: &Search,
    reader: &Reader,
    cores: Option<NonZero<usize>>,
    work: impl Fn(usize) -> Result<(), Failure> + Sync,
) -> Tally {
    for error in &search.errors {
        messages::error(error);
    }
    let found = &search.found;
    let cores = cores.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let mut order: Vec<_> = (0..found.len()).collect();
    if cores > 1 {
        // The largest first, so that no core is left with one at the end.
        let size = |index: usize| found[index].path.metadata().map_or(0, |it| it.len());
        order.sort_by_cached_key(|&index| Reverse(size(index) >> 14));
    }
    keep_freed_memory();
    let taken = AtomicUsize::new(0);
    let endings = vec![Ending::Failed; found.len()];
    let progress = Mutex::new(Progress { endings, ..Progress::default() });
    let bar = ProgressBar::new(found.len() as u64);
    on_each_core(cores.min(found.len()), || {
        while let Some(&index) = order.get(taken.fetch_add(1, Ordering::Relaxed)) {
            let path = &found[index].path;
            let (is_done, mut messages) =
                held_back(|| attempt(&input::name_of(path), || work(index)));
            let is_doubtful = !is_done && input::is_part_of_a_shader(path);
            let mut progress = progress.lock().unwrap_or_else(PoisonError::into_inner);
            if is_done {
                progress.endings[index] = Ending::Done;
            } else if is_doubtful {
                progress.doubtful.insert(index, std::mem::take(&mut messages));
            }
            progress.print_in_order(index, messages, &bar);
            bar.inc(1);
        }
    });
    bar.finish_and_clear();

    let Progress { mut endings, doubtful, .. } =
        progress.into_inner().unwrap_or_else(PoisonError::into_inner);
    for (index, messages) in doubtful {
        if reader.has_included(&found[index].path) {
            endings[index] = Ending::Included;
        } else {
            log(messages.trim_end());
        }
    }
    Tally {
        failed: count(&endings, Ending::Failed) + search.errors.len(),
        done: count(&endings, Ending::Done),
        skipped: search.skipped,
        endings,
    }
}

/// glibc gives the memory of each shader back to the kernel, and takes it again page by page for the
/// next. Once it has freed a large block, it keeps twice that much. This one is never touched.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}

fn on_each_core(cores: usize, work: impl Fn() + Sync) {
    std::thread::scope(|scope| {
        // If a thread cannot be had, the others do its share.
        for _ in 1..cores {
            _ = std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, &work);
        }
        work();
    });
}

fn attempt(name: &str, work: impl FnOnce() -> Result<(), Failure>) -> bool {
    let Err(failure) = panics::caught(work) else { return true };
    if failure.message.contains(name) {
        messages::error(failure.message);
    } else {
        messages::error(format_args!("{name}: {}", failure.message));
    }
    false
}
