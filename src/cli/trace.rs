//! Following a run pass by pass, for remarks, `--print-changed`, `--timings` and `--report`.

use std::fmt::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use similar::{ChangeTag, TextDiff};

use super::arguments::Run;
use super::messages::{Warnings, log};
use crate::Module;
use crate::pass::Remark;
use crate::pipeline::Event;

/// The lines shown around a change.
pub const CONTEXT: usize = 3;

/// One run of one pass.
#[derive(Default)]
pub struct Step {
    pub name: &'static str,
    pub changed: bool,
    pub failed: bool,
    pub time: Duration,
    pub check_time: Duration,
    /// The number of instructions before and after.
    pub instructions: [usize; 2],
    pub remarks: Vec<Remark>,
    pub counters: Vec<(String, u64)>,
    /// The IR before and after, if it changed and a report wants it.
    pub texts: Option<[String; 2]>,
}

pub struct Trace<'a> {
    arguments: &'a Run,
    reading: Duration,
    pub steps: Vec<Step>,
    /// The IR as it now is, once a diff needs it.
    text: Option<String>,
}

pub fn diff<'a>(before: &'a str, after: &'a str) -> TextDiff<'a, 'a, str> {
    // Past the deadline the diff is still right, only longer than it need be.
    TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(before, after)
}

pub fn milliseconds(time: Duration) -> String {
    format!("{:.3} ms", time.as_secs_f64() * 1e3)
}

pub fn print_remarks(event: Event<'_>, warnings: &Warnings) {
    match event {
        Event::After(record) => warnings.add_remarks(record.info.name(), &record.remarks),
        Event::Failed(info, error) => warnings.add_remarks(info.name(), error.remarks()),
        _ => {}
    }
}

impl<'a> Trace<'a> {
    pub fn new(arguments: &'a Run, reading: Duration) -> Self {
        Self { arguments, reading, steps: Vec::new(), text: None }
    }

    pub fn observe(&mut self, event: Event<'_>, module: &Module) {
        let Run { print_changed, timings, report, .. } = self.arguments;
        let count = if *timings || report.is_some() { module.inst_count() } else { 0 };
        if let Event::Before(info) = event {
            if *print_changed || report.is_some() {
                self.text.get_or_insert_with(|| format!("{module:#}"));
            }
            return self.steps.push(Step {
                name: info.name(),
                instructions: [count; 2],
                ..Step::default()
            });
        }
        let Some(step) = self.steps.last_mut() else { return };
        step.instructions[1] = count;
        match event {
            Event::After(record) => {
                step.changed = record.changed;
                step.time = record.time;
                step.check_time = record.check_time;
                step.remarks.clone_from(&record.remarks);
                step.counters.clone_from(&record.counters);
            }
            Event::Failed(_, error) => {
                step.failed = true;
                step.remarks = error.remarks().to_vec();
            }
            _ => {}
        }
        if (step.changed || step.failed)
            && let Some(text) = &mut self.text
        {
            let before = std::mem::replace(text, format!("{module:#}"));
            if *print_changed && before != *text {
                log(coloured_diff(step.name, &before, text).trim_end());
            }
            if report.is_some() {
                step.texts = Some([before, text.clone()]);
            }
        }
    }

    pub fn timings(&self, writing: Duration) -> String {
        let width =
            self.steps.iter().map(|step| step.name.len()).max().unwrap_or(0).max("reading".len());
        let row = |name: &str, time: &str, checks: &str, rest: &str| {
            format!("{name:width$}  {time:>12}  {checks:>12}  {rest}").trim_end().to_owned()
        };
        let mut rows = vec![
            row("", "time", "checks", "instructions"),
            row("reading", &milliseconds(self.reading), "", ""),
        ];
        for Step {
            name, changed, time, check_time, instructions: [before, after], counters, ..
        } in &self.steps
        {
            let mut rest =
                if *changed { format!("{before} -> {after}") } else { "unchanged".to_owned() };
            rest.extend(counters.iter().map(|(counter, total)| format!(", {counter} = {total}")));
            rows.push(row(name, &milliseconds(*time), &milliseconds(*check_time), &rest));
        }
        let total = self.reading
            + writing
            + self.steps.iter().map(|step| step.time + step.check_time).sum();
        rows.extend([
            row("writing", &milliseconds(writing), "", ""),
            row("total", &milliseconds(total), "", ""),
        ]);
        rows.join("\n")
    }
}

fn coloured_diff(pass: &str, before: &str, after: &str) -> String {
    let (bold, diff) = (Style::new().bold(), diff(before, after));
    let mut text = format!("{bold}--- before {pass}{bold:#}\n{bold}+++ after {pass}{bold:#}\n");
    for hunk in diff.unified_diff().context_radius(CONTEXT).iter_hunks() {
        let cyan = AnsiColor::Cyan.on_default();
        let _ = writeln!(text, "{cyan}{}{cyan:#}", hunk.header());
        for change in hunk.iter_changes() {
            let style = match change.tag() {
                ChangeTag::Delete => AnsiColor::Red.on_default(),
                ChangeTag::Insert => AnsiColor::Green.on_default(),
                ChangeTag::Equal => Style::new(),
            };
            let _ = writeln!(text, "{style}{}{}{style:#}", change.tag(), change.value().trim_end());
        }
    }
    text
}
