//! The manual says what the code does. Its Rust blocks also run as doc tests.

use std::fs::read_to_string;

use shaderpass::eval::Inputs;
use shaderpass::ir::Binding;
use shaderpass::pass::{Entry, Registry};

use crate::assert_has;
use crate::sandbox::Sandbox;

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

/// Stands in for the host of `docs/debugging.md`, which runs the shader and saves the buffer.
fn save_buffer(sandbox: &Sandbox) {
    let module = shaderpass::wgsl::read(&sandbox.read("debug.wgsl")).unwrap();
    let [data, record] = [0, 3].map(|group| Binding { group, binding: 0 });
    let outputs = Inputs::new().buffer(data, [4, -1]).run(&module, "main").unwrap();
    let words = outputs.buffer(record).unwrap().into_iter().map(|number| number as u32);
    sandbox.write("buffer.bin", Vec::from_iter(words.flat_map(u32::to_le_bytes)));
}

#[cfg(unix)]
#[test]
fn the_commands_of_the_three_jobs_print_what_their_pages_show() {
    let sandbox = Sandbox::new();
    for name in ["lit.frag", "roots.wgsl"] {
        sandbox.write(name, read_to_string(format!("examples/{name}")).unwrap());
    }
    for job in ["porting", "shipping", "debugging"] {
        let page = read_to_string(format!("docs/{job}.md")).unwrap();
        let commands: Vec<_> = page.split("\n$ shaderpass ").skip(1).collect();
        assert!(commands.len() > 1, "{job}");
        for rest in commands {
            let lines: Vec<_> = rest.lines().take_while(|&line| line != "```").collect();
            if lines[0].starts_with("decode") {
                save_buffer(&sandbox);
            }
            let output = sandbox.shell(&format!("\"$0\" {} 2>&1", lines[0]));
            let printed = String::from_utf8(output.stdout).unwrap();
            assert!(output.status.success(), "{}: {printed}", lines[0]);
            assert_has(printed, &lines[1..]);
        }
    }
}

#[test]
fn each_link_of_the_manual_leads_somewhere() {
    let pages = std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    for page in pages.chain(["./README.md".into(), "./CONTRIBUTING.md".into()]) {
        let text = read_to_string(&page).unwrap();
        for rest in text.split("](").skip(1) {
            let link = rest.split_once(')').unwrap().0;
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(link.starts_with("http") || target.exists(), "{}: {link}", page.display());
            let is_it = |line: &str| {
                let title = line.trim_start_matches('#').trim().to_lowercase();
                line.starts_with('#') && title.replace(['`', ','], "").replace(' ', "-") == heading
            };
            let has_heading =
                heading.is_empty() || read_to_string(target).unwrap().lines().any(is_it);
            assert!(has_heading, "{}: {link}", page.display());
        }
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
