//! Whatever a `Module` can read, a `Builder` can read.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use shaderpass::prelude::*;

use super::read;

fn sources() -> Vec<String> {
    let (mut pending, mut sources) = (vec![PathBuf::from("runtime/src")], Vec::new());
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => sources.push(fs::read_to_string(path).unwrap()),
        }
    }
    sources
}

/// The text after each `fn ` in the blocks that start with a header, but for hidden ones.
fn signatures<'a>(sources: &'a [String], header: &str, keyword: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    for source in sources {
        for (start, _) in source.match_indices(header) {
            if source[..start].ends_with("#[doc(hidden)]\n") {
                continue;
            }
            let block = source[start..].split("\n}\n").next().unwrap();
            for item in block.split("\n\n").filter(|item| !item.contains("#[doc(hidden)]")) {
                found.extend(item.split(keyword).skip(1).filter_map(|it| it.split('{').next()));
            }
        }
    }
    found
}

fn name(signature: &str) -> &str {
    signature.split(['(', '<']).next().unwrap()
}

#[test]
fn a_builder_has_every_method_that_reads_a_module() {
    let sources = sources();
    let mut reading = signatures(&sources, "impl Module {", "\n    pub fn ");
    reading.retain(|signature| signature.contains("&self"));
    assert!(reading.len() > 100);
    let offered: BTreeSet<_> =
        signatures(&sources, "impl Builder<'_> {", "fn ").into_iter().map(name).collect();
    let missing: Vec<_> =
        reading.into_iter().map(name).filter(|it| !offered.contains(it)).collect();
    assert!(missing.is_empty(), "add {missing:?} to runtime/src/ir/builder/forwarded.rs");
}

#[test]
fn a_builder_lends_its_module_and_can_be_read_meanwhile() {
    let mut module = read("fn f(x: f32) -> f32 { return -x; }");
    let function = module.functions()[0];
    let b = module.at_start(function);
    assert_eq!(b.read(Module::inst_count), 2);
    assert_eq!(b.find_where(|_, inst| b.op(inst) == Op::Return), b.returns(function));
}
