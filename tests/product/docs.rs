//! The manual says what the code does. Its Rust blocks also run as doc tests.

use std::fs::read_to_string;

use shaderpass::pass::Registry;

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

#[test]
fn the_manual_lists_every_built_in_pass_and_option() {
    let page = read_to_string("docs/passes.md").unwrap();
    for entry in Registry::global().entries().iter().filter(|entry| entry.is_built_in()) {
        let row = page.lines().find(|line| line.starts_with(&format!("| `{}` ", entry.name())));
        let row = row.unwrap_or_else(|| panic!("docs/passes.md lacks `{}`", entry.name()));
        for option in entry.pass_info().map_or(&[][..], |info| info.options) {
            assert!(
                row.contains(&format!("`{}", option.name())),
                "{row}\nlacks `{}`",
                option.name()
            );
        }
    }
}
