//! `--report`: one page that needs nothing else, and runs no script.

use std::fmt::{self, Display, Formatter, from_fn};
use std::time::Duration;

use similar::DiffTag;

use super::trace::{CONTEXT, Step, Trace, diff, milliseconds};
use crate::{PassError, Pipeline};

/// A longer diff starts out folded, so that the page opens at once.
const LONGEST_OPEN_DIFF: usize = 400;

/// Text, as HTML.
fn escaped(text: &str) -> impl Display {
    from_fn(move |f| {
        for c in text.chars() {
            match c {
                '<' | '>' | '&' | '"' | '\'' => write!(f, "&#{};", u32::from(c))?,
                _ => write!(f, "{c}")?,
            }
        }
        Ok(())
    })
}

pub fn page(
    input: &str,
    pipeline: &Pipeline,
    trace: &Trace<'_>,
    error: Option<&PassError>,
) -> String {
    let (pipeline, error) = (pipeline.to_string(), error.map(PassError::to_string));
    let body = from_fn(|f| {
        writeln!(f, "<h1>{}</h1>\n<p><code>{}</code></p>", escaped(input), escaped(&pipeline))?;
        if let Some(error) = &error {
            writeln!(f, "<pre class=\"error\">error: {}</pre>", escaped(error))?;
        }
        summary(f, &trace.steps)?;
        for (number, step) in (1..).zip(&trace.steps) {
            section(f, number, step)?;
        }
        Ok(())
    });
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>shaderpass: {}</title>\n<style>\n{}</style>\n{body}</html>\n",
        escaped(input),
        include_str!("report.css"),
    )
}

fn verdict(step: &Step) -> &'static str {
    if step.failed {
        "failed"
    } else if step.changed {
        "changed"
    } else {
        "unchanged"
    }
}

fn summary(f: &mut Formatter<'_>, steps: &[Step]) -> fmt::Result {
    let slowest =
        steps.iter().map(|step| step.time).max().unwrap_or_default().max(Duration::from_nanos(1));
    writeln!(
        f,
        "<table class=\"summary\">\n<tr><th>Pass<th>Result<th>Time<th><th>Checks<th>Instructions<th>Remarks"
    )?;
    for (number, step) in (1..).zip(steps) {
        let ([before, after], verdict) = (step.instructions, verdict(step));
        let [time, checks] = [step.time, step.check_time]
            .map(|time| if step.failed { String::new() } else { milliseconds(time) });
        let count =
            if before == after { after.to_string() } else { format!("{before} → {after}") };
        writeln!(
            f,
            "<tr><td><a href=\"#pass{number}\">{number}. {}</a><td class=\"{verdict}\">{verdict}<td>{time}\
             <td><div class=\"bar\" style=\"width:{:.0}%\"></div><td>{checks}<td>{count}<td>{}",
            escaped(step.name),
            100.0 * step.time.div_duration_f64(slowest),
            step.remarks.len(),
        )?;
    }
    writeln!(f, "</table>")
}

fn section(f: &mut Formatter<'_>, number: usize, step: &Step) -> fmt::Result {
    let verdict = verdict(step);
    writeln!(
        f,
        "<h2 id=\"pass{number}\">{number}. {} <small class=\"{verdict}\">{verdict}</small></h2>",
        escaped(step.name)
    )?;
    for (counter, total) in &step.counters {
        writeln!(f, "<p>{}: {total}</p>", escaped(counter))?;
    }
    for remark in &step.remarks {
        let kind = if remark.is_warning() { "warning: " } else { "" };
        writeln!(f, "<pre class=\"remark\">{kind}{}</pre>", escaped(&remark.to_string()))?;
    }
    match &step.texts {
        Some([before, after]) if before != after => side_by_side(f, before, after),
        _ => Ok(()),
    }
}

fn side_by_side(f: &mut Formatter<'_>, before: &str, after: &str) -> fmt::Result {
    let hunks = diff(before, after).grouped_ops(CONTEXT);
    let lines = [before, after].map(|text| text.lines().collect::<Vec<_>>());
    let changes = hunks.iter().flatten().filter(|op| op.tag() != DiffTag::Equal);
    let (removed, added) = changes
        .fold((0, 0), |(old, new), op| (old + op.old_range().len(), new + op.new_range().len()));
    let open = if removed + added <= LONGEST_OPEN_DIFF { " open" } else { "" };
    writeln!(f, "<details{open}><summary>{removed} lines removed, {added} added</summary>")?;
    for hunk in &hunks {
        writeln!(
            f,
            "<table class=\"diff\"><col class=\"number\"><col><col class=\"number\"><col>"
        )?;
        for op in hunk {
            let ranges = [op.old_range(), op.new_range()];
            for row in 0..ranges[0].len().max(ranges[1].len()) {
                f.write_str("<tr>")?;
                for (side, class) in [" class=\"old\"", " class=\"new\""].into_iter().enumerate() {
                    let class = if op.tag() == DiffTag::Equal { "" } else { class };
                    match ranges[side].clone().nth(row) {
                        Some(line) => write!(
                            f,
                            "<th>{}<td{class}>{}</td>",
                            line + 1,
                            escaped(lines[side][line])
                        )?,
                        None => f.write_str("<th><td class=\"none\"></td>")?,
                    }
                }
                f.write_str("\n")?;
            }
        }
        writeln!(f, "</table>")?;
    }
    writeln!(f, "</details>")
}
