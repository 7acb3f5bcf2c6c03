//! `shaderpass list` and `shaderpass explain`.

use serde_json::json;

use super::Failure;
use crate::ir::Capabilities;
use crate::pass::{Entry, PassInfo, Registry};

fn shown_name(entry: &Entry) -> String {
    let is_reachable =
        Registry::global().find(entry.name()).is_ok_and(|found| std::ptr::eq(found, entry));
    if is_reachable { entry.name().to_owned() } else { entry.qualified_name() }
}

pub fn list(as_json: bool) -> String {
    let registry = Registry::global();
    if as_json {
        return format!(
            "{:#}\n",
            serde_json::Value::from_iter(registry.entries().iter().map(describe))
        );
    }
    let width = registry.entries().iter().map(|entry| shown_name(entry).len()).max().unwrap_or(0);
    let line = |entry: &Entry| {
        let kind = if entry.pass_info().is_none() { "(preset) " } else { "" };
        let shadowed = if registry.is_shadowed(entry) { "(shadowed) " } else { "" };
        format!("{:width$}  {kind}{shadowed}{}", shown_name(entry), entry.summary())
            .trim_end()
            .to_owned()
            + "\n"
    };
    registry.entries().iter().map(line).collect()
}

fn names(capabilities: Capabilities) -> Vec<&'static str> {
    if capabilities == Capabilities::ANY {
        vec!["any"]
    } else {
        capabilities.iter().map(|capability| capability.name()).collect()
    }
}

/// What a pass declares, by the name of each list in `#[pass(...)]`.
fn lists(info: &PassInfo) -> [(&'static str, Vec<&'static str>); 7] {
    [
        ("allows", names(info.allows)),
        ("adds", names(info.adds)),
        ("removes", names(info.removes)),
        ("requires", info.preconditions()),
        ("ensures", info.postconditions()),
        ("after", info.runs_after()),
        ("before", info.runs_before()),
    ]
}

fn flags(info: &PassInfo) -> [(&'static str, bool); 3] {
    [
        ("drops_outputs", info.drops_outputs),
        ("moves_bindings", info.moves_bindings),
        ("changes_behavior", info.changes_behavior),
    ]
}

/// The steps of a preset, or why it cannot be built.
fn steps(entry: &Entry) -> Option<String> {
    Some(
        entry
            .preset()?
            .build()
            .map_or_else(|error| format!("error: {error}"), |pipeline| pipeline.to_string()),
    )
}

fn describe(entry: &Entry) -> serde_json::Value {
    let mut object = json!({
        "name": entry.name(),
        "qualified_name": entry.qualified_name(),
        "kind": if entry.pass_info().is_some() { "pass" } else { "preset" },
        "summary": entry.summary(),
        "doc": entry.doc(),
        "location": entry.location(),
        "shadowed": Registry::global().is_shadowed(entry),
    });
    let Some(info) = entry.pass_info() else {
        object["pipeline"] = json!(steps(entry));
        return object;
    };
    let options = info.options.iter().map(|option| {
        json!({
            "name": option.name(),
            "doc": option.doc(),
            "type": option.type_name(),
            "required": option.is_required(),
            "default": option.default().map(|setting| setting.to_string()),
        })
    });
    object["options"] = options.collect();
    object["one_of"] = json!(info.one_of);
    for (key, list) in lists(info) {
        object[key] = json!(list);
    }
    for (key, is_set) in flags(info) {
        object[key] = json!(is_set);
    }
    object
}

pub fn explain(name: &str) -> Result<String, Failure> {
    let entry = Registry::global().find(name).map_err(Failure::usage)?;
    let mut paragraphs = vec![shown_name(entry), without_fences(entry.doc())];
    paragraphs.extend(steps(entry).map(|steps| format!("Runs:\n  {steps}")));
    if let Some(info) = entry.pass_info() {
        let options = info.options.iter().map(|option| {
            let presence = match option.default() {
                Some(default) => format!("default {default}"),
                None if option.is_required() => "required".to_owned(),
                None => "optional".to_owned(),
            };
            let doc: String = option.doc().lines().map(|line| format!("\n      {line}")).collect();
            format!("{} = {} ({presence}){doc}", option.name(), option.type_name())
        });
        let lists = lists(info)
            .into_iter()
            .chain(info.one_of.iter().map(|group| ("one_of", group.to_vec())));
        let declarations = (lists.filter(|(_, list)| !list.is_empty()))
            .map(|(key, list)| format!("{key}({})", list.join(", ")))
            .chain(
                flags(info)
                    .into_iter()
                    .filter(|&(_, is_set)| is_set)
                    .map(|(key, _)| key.to_owned()),
            );
        paragraphs.extend([section("Options", options), section("Declares", declarations)]);
    }
    paragraphs.push(format!("Defined at {}\n", entry.location()));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    Ok(paragraphs.join("\n\n"))
}

fn section(title: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("\n  {item}")).collect();
    if items.is_empty() { items } else { format!("{title}:{items}") }
}

/// Markdown with its code blocks indented, not fenced.
fn without_fences(doc: &str) -> String {
    let mut indent = "";
    let lines = doc.lines().filter_map(|line| {
        if line.starts_with("```") {
            indent = if indent.is_empty() { "    " } else { "" };
            return None;
        }
        Some(format!("{indent}{line}").trim_end().to_owned())
    });
    lines.collect::<Vec<_>>().join("\n")
}
