//! Files as people save them, and places where output cannot go.

use std::process::Stdio;

use shaderpass::Format;
use shaderpass::ir::Stage;

use crate::assert_has;
use crate::sandbox::Sandbox;

const WGSL: &str =
    "// Größe\n@fragment\nfn main() -> @location(0) vec4f {\n    return vec4f(0.5);\n}\n";
const GLSL: &str = "#version 450\n// Größe\n#define HALF \\\n 0.5\nlayout(location = 0) out vec4 c;\nvoid main() {\n    c = vec4(HALF);\n}\n";
const IR: &str = "// Größe\nsir 1\nfn f() -> f32 {\n  return 0.5f\n}\n";

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[test]
fn a_bad_byte_in_code_is_an_error_at_its_place() {
    for (format, text, place) in [
        (Format::Wgsl, "// Größe\nconst a = ö;", "saved:2:11"),
        (Format::Glsl(Stage::Fragment), "#version 450\nfloat a = ö;\nvoid main() {}", "saved:2:11"),
        (Format::Ir, "sir 1\n%a: u32 = ö", "saved:2:11"),
    ] {
        assert_has(format.read("saved", &latin_1(text)).unwrap_err(), &[place]);
    }
}

#[test]
fn text_gives_the_same_result_however_it_is_saved_and_named() {
    let sandbox = Sandbox::new();
    for (text, extension, from) in [
        (WGSL, "wgsl", "wgsl"),
        (GLSL, "frag", "frag"),
        (GLSL, "frag.glsl", "frag"),
        (IR, "sir", "ir"),
    ] {
        sandbox.write(&format!("clean.{extension}"), text);
        let clean = sandbox.expect(0, &format!("run clean.{extension}")).stdout;
        assert_has(&clean, &["0.5f"]);
        let crlf = text.replace('\n', "\r\n");
        for bytes in [
            format!("\u{feff}{text}").into_bytes(),
            utf16(&crlf, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
            latin_1(text),
            crlf.into_bytes(),
        ] {
            let name = format!("mes ombres/Été 1.{}", extension.to_uppercase());
            sandbox.write(&name, &bytes);
            assert_eq!(sandbox.pipe(&["run", &name], "").stdout, clean);
            assert_eq!(sandbox.pipe(&["run", "-", "--from", from], &bytes).stdout, clean);
        }
    }
}

#[test]
fn a_reproducer_replays_from_utf_16() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "r.sir",
        utf16(&format!("// pipeline: select_entry_point(name=none)\r\n{IR}"), u16::to_le_bytes),
    );
    assert_has(sandbox.expect(1, "run r.sir").stderr, &["there is no entry point `none`"]);
}

#[test]
fn spirv_is_read_in_either_byte_order() {
    let little = Format::Spirv.write(&shaderpass::wgsl::read(WGSL).unwrap()).unwrap();
    let big: Vec<_> = little.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    let [first, second] =
        [little, big].map(|bytes| Format::Spirv.read("a.spv", &bytes).unwrap().to_string());
    assert_eq!(first, second);
}

#[test]
fn a_file_that_is_not_what_its_name_says_gets_the_way_round() {
    let spirv = Format::Spirv.write(&shaderpass::wgsl::read(WGSL).unwrap()).unwrap();
    for (format, bytes, cause) in [
        (Format::Wgsl, spirv.clone(), "not text"),
        (Format::Spirv, "; SPIR-V\nOpCapability Shader\n".into(), "spirv-as"),
        (Format::Spirv, spirv[..spirv.len() - 2].to_vec(), "cut short"),
        (
            Format::Wgsl,
            utf16(WGSL, u16::to_le_bytes)[2..].to_vec(),
            "UTF-16 without a byte-order mark",
        ),
    ] {
        assert_has(format.read("saved", &bytes).unwrap_err(), &["saved", cause]);
    }
}

#[test]
fn a_result_may_replace_its_input_but_only_whole() {
    let sandbox = Sandbox::new();
    let (before, expected) =
        (sandbox.read("scene.wgsl"), sandbox.expect(0, "run scene.wgsl --to wgsl").stdout);
    sandbox.expect(1, "run scene.wgsl -p shader_io_spirv -o scene.wgsl");
    assert_eq!(sandbox.read("scene.wgsl"), before);
    sandbox.expect(0, "run scene.wgsl -o scene.wgsl");
    assert_eq!(sandbox.read("scene.wgsl"), expected);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new();
    let output =
        sandbox.command(&["list", "--json"]).stdout(writer).stderr(Stdio::piped()).output();
    let output = output.unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_and_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    assert_has(
        sandbox.expect(1, "run scene.wgsl --to wgsl -o /dev/full").stderr,
        &["cannot write /dev/full"],
    );
    // A limit on the size of files makes a write stop half way, as a full disk does.
    let before = sandbox.read("out.wgsl");
    let output = sandbox.shell("trap '' XFSZ; ulimit -f 1; exec \"$0\" run scene.wgsl -o out.wgsl");
    assert_has(String::from_utf8_lossy(&output.stderr), &["cannot write out.wgsl"]);
    assert_eq!(
        (output.status.code(), sandbox.read("out.wgsl"), sandbox.files_in(".").len()),
        (Some(1), before, 2)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn writing_to_a_descriptor_keeps_what_the_shell_put_there() {
    let sandbox = Sandbox::new();
    sandbox.write("scene.wgsl", WGSL);
    let shader = sandbox.expect(0, "run scene.wgsl").stdout;
    std::os::unix::fs::symlink("/dev/stdout", sandbox.path("link")).unwrap();
    for (path, number) in [
        ("/dev/stdout", 1),
        ("/dev/stderr", 2),
        ("/dev/fd/1", 1),
        ("/proc/self/fd/3", 3),
        ("link", 1),
    ] {
        sandbox.write("log", "before\n");
        let run = format!("\"$0\" run scene.wgsl --to ir -o {path}");
        sandbox.shell(&format!("({run} && echo after >&{number}) {number}>> log"));
        assert_eq!(sandbox.read("log"), format!("before\n{shader}after\n"), "{path}");
    }
}

#[test]
fn a_read_only_output_is_not_replaced() {
    let sandbox = Sandbox::new();
    let mut permissions = sandbox.path("out.wgsl").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path("out.wgsl"), permissions).unwrap();
    let stderr = sandbox.expect(1, "run scene.wgsl -o out.wgsl").stderr;
    assert_has(stderr, &["cannot write out.wgsl: it is read-only"]);
}

#[test]
#[cfg(unix)]
fn an_output_that_is_a_link_stays_one() {
    let sandbox = Sandbox::new();
    let shader = sandbox.expect(0, "run scene.wgsl").stdout;
    sandbox.write("links/notes.txt", "");
    for (target, link) in
        [("second.sir", "links/first.sir"), ("../new.sir", "links/second.sir"), ("o.sir", "o.sir")]
    {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    // It leads nowhere the first time.
    for _ in 0..2 {
        sandbox.expect(0, "run scene.wgsl -o links/first.sir");
        assert!(sandbox.path("links/first.sir").is_symlink());
        assert_eq!(sandbox.read("new.sir"), shader);
    }
    assert_has(sandbox.expect(1, "run scene.wgsl -o o.sir").stderr, &["links form a cycle"]);
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let sandbox = Sandbox::new();
    let is_coloured = |variables: &[&str]| {
        let mut command = sandbox.command(&["run", "missing.wgsl"]);
        command
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap()
            .stderr
            .contains(&0x1b)
    };
    assert_eq!(
        [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_coloured),
        [false, true, false]
    );
}

#[test]
fn help_has_examples() {
    for line in ["--help", "run --help", "eval --help", "reduce --help"] {
        assert_has(Sandbox::new().expect(0, line).stdout, &["Examples:\n  shaderpass "]);
    }
}
