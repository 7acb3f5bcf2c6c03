//! Input past the limits gets a refusal that names the file and the limit. None may abort.

use shaderpass::ir::Stage;
use shaderpass::{Diagnostic, Format, limits};

use crate::assert_has;

const GLSL: Format = Format::Glsl(Stage::Compute);

/// A compute shader with a float `x` to read and a float `o` to write.
fn shader(format: Format, declarations: &str, body: &str) -> String {
    match format {
        Format::Wgsl => format!(
            "@group(0) @binding(0) var<storage, read_write> o: f32; {declarations}
            @compute @workgroup_size(1) fn main() {{ let x = o; {body} }}"
        ),
        _ => format!(
            "#version 450\nlayout(local_size_x = 1) in; layout(binding = 0) buffer B {{ float o; }};
            {declarations}\nvoid main() {{ float x = o; {body} }}"
        ),
    }
}

/// Reads, optimizes and writes in each format, on a small stack.
fn translate(format: Format, text: String) -> Result<(), Diagnostic> {
    let work = move || {
        let mut module = format.read("huge.file", text.as_bytes())?;
        "pass_matrix_by_pointer, promote_initializers, optimize"
            .parse::<shaderpass::Pipeline>()?
            .run(&mut module)?;
        [Format::Ir, Format::Wgsl, Format::Hlsl, Format::Spirv]
            .iter()
            .try_for_each(|to| to.write(&module).map(drop))
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap()
}

#[track_caller]
fn check_refused(format: Format, text: String, limit: impl ToString) {
    assert_has(
        translate(format, text).unwrap_err(),
        &["huge.file", &format!("limit of {}", limit.to_string())],
    );
}

#[test]
fn deep_brackets_blocks_and_chains_are_refused() {
    for format in [Format::Wgsl, GLSL] {
        for body in [
            format!("o = {}x{};", "(".repeat(50_000), ")".repeat(50_000)),
            "{".repeat(50_000) + &"}".repeat(50_000),
            format!("if (x == 0.0) {{}}{}", " else if (x == 1.0) { o = 2.0; }".repeat(30_000)),
        ] {
            check_refused(format, shader(format, "", &body), limits::NESTING);
        }
    }
    let ir = format!(
        "sir 1\nfn f() {{\n{}{}return\n}}",
        "if true {\n".repeat(50_000),
        "exit\n}\n".repeat(50_000)
    );
    check_refused(Format::Ir, ir, limits::NESTING);
}

#[test]
fn long_expressions_are_refused() {
    for format in [Format::Wgsl, GLSL] {
        for term in [" + x", " + 1.0", " * (x)"] {
            check_refused(
                format,
                shader(format, "", &format!("o = x{};", term.repeat(100_000))),
                limits::EXPRESSION_OPERATORS,
            );
        }
    }
}

#[test]
fn what_only_looks_long_or_deep_is_accepted() {
    let comment = format!("/* {} */", "(+".repeat(20_000));
    let chains = "if (x == 0.0) {} else if (x == 1.0) {} else if (x == 2.0) {}".repeat(20);
    let table =
        format!("const table = array({});", "- -1.0 * 1.0 + 1.0 - 1.0 + 1.0, ".repeat(2000));
    translate(
        Format::Wgsl,
        shader(Format::Wgsl, &table, &format!("{comment} {chains} o = table[u32(x)];")),
    )
    .unwrap();
    translate(
        GLSL,
        shader(
            GLSL,
            "",
            &format!(
                "{comment} if (x == 0.0) {{}}{}",
                " else if (x == 1.0) { o = 2.0; }".repeat(300)
            ),
        ),
    )
    .unwrap();
}

#[test]
fn spirv_is_not_written_deeper_than_it_allows() {
    let body = format!("if (x == 0.0) {{}}{}", " else if (x == 1.0) { o = 2.0; }".repeat(1100));
    let module = shaderpass::wgsl::read(&shader(Format::Wgsl, "", &body)).unwrap();
    assert_has(Format::Spirv.write(&module).unwrap_err(), &["nest 1023 deep"]);
}

#[test]
fn a_zeroed_array_of_200_million_costs_nothing() {
    for (declarations, body) in [
        ("", "var a = array<f32, 200000000>(); o = a[i32(x)];"),
        ("const a = array<f32, 200000000>();", "o = a[i32(x)] + a[5];"),
        ("var<workgroup> a: array<f32, 200000000>;", "o = a[i32(x)];"),
    ] {
        translate(Format::Wgsl, shader(Format::Wgsl, declarations, body)).unwrap();
    }
    let filled = "sir 1\n%a: ptr<private, array<f32, 200000000>> = var array<f32, 200000000>(1.0f)";
    check_refused(Format::Ir, filled.into(), limits::CONSTANT_SCALARS);
}

#[test]
fn structs_that_double_are_refused_only_where_they_would_be_spelled_out() {
    let structs =
        (0..25).map(|level| format!("struct S{} {{ a: S{level}, b: S{level} }}\n", level + 1));
    let head = format!("sir 1\nstruct S0 {{ a: f32 }}\n{}", String::from_iter(structs));
    let with = |space: &str, rest: &str| {
        format!(
            "{head}{space} = var
            @compute @workgroup_size(1u, 1u, 1u)
            fn main() {{
                {rest}
                return
            }}"
        )
    };
    let (copy, private) = ("store %v, S25()", "%v: ptr<private, S25>");
    translate(Format::Ir, with(private, copy)).unwrap();
    check_refused(
        Format::Ir,
        with("@group(0) @binding(0) %v: ptr<storage, S25, read_write>", copy),
        limits::SPLIT_PARTS,
    );
    let shared =
        Format::Ir.read("huge.file", with("%v: ptr<workgroup, S25>", copy).as_bytes()).unwrap();
    assert_has(Format::Spirv.write(&shared).unwrap_err(), &["huge.file", "limit of 65536"]);
    let constants =
        (0..25).map(|level| format!("const %c{0} = S{0}(%c{level}, %c{level})\n", level + 1));
    check_refused(
        Format::Ir,
        format!("{head}const %c0 = S0(1.0f)\n{}", String::from_iter(constants)),
        limits::CONSTANT_SCALARS,
    );
}

#[test]
fn structs_that_double_in_glsl_cost_nothing_until_they_outgrow_a_size() {
    for members in ["S{} a; S{} b;", "S{} a, b[1];"] {
        let level =
            |n: u32| format!("struct S{} {{ {} }};", n + 1, members.replace("{}", &n.to_string()));
        let doubling = |levels: u32| {
            let structs = String::from_iter((0..levels).map(level));
            shader(GLSL, &format!("struct S0 {{ float a; }};{structs}"), "o = x;")
        };
        translate(GLSL, doubling(25)).unwrap();
        assert_has(translate(GLSL, doubling(100)).unwrap_err(), &["huge.file", "limit of 4 GiB"]);
    }
}

#[test]
fn macros_that_double_are_refused() {
    let macros: String =
        (0..30).map(|level| format!("\n#define A{} A{level} + A{level}", level + 1)).collect();
    check_refused(
        GLSL,
        shader(GLSL, &format!("\n#define A0 x{macros}"), "o = A30;"),
        limits::EXPRESSION_OPERATORS,
    );
}

#[test]
fn a_huge_file_is_refused_in_every_format() {
    let bytes = vec![b' '; limits::FILE_BYTES + 1];
    for format in [Format::Wgsl, Format::Spirv, GLSL, Format::Ir] {
        assert_has(
            format.read("huge.file", &bytes).unwrap_err(),
            &["huge.file", "limit of 64 MiB"],
        );
    }
}
