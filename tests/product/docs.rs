//! The manual says what the code does. Its Rust blocks also run as doc tests.

use std::fs::read_to_string;

use shaderpass::pass::{Entry, Registry};

#[test]
fn the_tutorial_shows_the_files_of_its_crate() {
    let tutorial = read_to_string("docs/tutorial.md").unwrap();
    for name in
        ["src/lib.rs", "src/main.rs", "tests/files.rs", "tests/filetests/only_powers_of_two.wgsl"]
    {
        let block = tutorial
            .split_once(&format!("`{name}`:\n\n```"))
            .unwrap()
            .1
            .split_once('\n')
            .unwrap()
            .1;
        assert_eq!(
            block.split_once("```").unwrap().0,
            read_to_string(format!("examples/tutorial/{name}")).unwrap()
        );
    }
}

fn page_of(entry: &Entry) -> String {
    let mut page = format!("\n### `{}`\n\n{}\n", entry.name(), entry.doc().trim_end());
    let Some(info) = entry.pass_info() else {
        return page + &format!("\nRuns `{}`.\n", entry.preset().unwrap().build().unwrap());
    };
    page += if info.options.is_empty() { "" } else { "\n" };
    for option in info.options {
        let default = option.default().map_or(String::new(), |it| format!(", by default `{it}`"));
        let (name, ty, doc) = (option.name(), option.type_name(), option.doc().replace('\n', " "));
        page += &format!("- `{name}` (`{ty}`{default}): {doc}\n");
    }
    page
}

#[test]
fn the_reference_of_the_passes_is_that_of_the_registry() {
    const MARK: &str = "<!-- The rest is generated: SHADERPASS_ACCEPT=1 cargo test docs -->\n";
    let page = read_to_string("docs/passes.md").unwrap();
    let built_ins = Registry::global().entries().iter().filter(|entry| entry.is_built_in());
    let current = format!(
        "{}{MARK}{}",
        page.split_once(MARK).unwrap().0,
        String::from_iter(built_ins.map(page_of))
    );
    if std::env::var_os("SHADERPASS_ACCEPT").is_some_and(|value| value == "1") {
        return std::fs::write("docs/passes.md", current).unwrap();
    }
    assert!(page == current, "docs/passes.md is out of date: run this with SHADERPASS_ACCEPT=1");
}
