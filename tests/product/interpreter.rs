//! Running shaders without a GPU, and what verifying says when it cannot.

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::{Format, wgsl};

const FIRST: Binding = Binding { group: 0, binding: 0 };

fn words(declarations: &str, size: u32, body: &str) -> Vec<f64> {
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> out: array<u32, {size}>; {declarations}
        @compute @workgroup_size({size}) fn main(@builtin(local_invocation_index) i: u32) {{ {body} }}"
    );
    Inputs::new()
        .subgroup_size(4)
        .run(&wgsl::read(&source).unwrap(), "main")
        .unwrap()
        .buffer(FIRST)
        .unwrap()
}

#[test]
fn every_case_gives_its_words_as_read_lowered_and_optimized() {
    let mut count = 0;
    for path in std::fs::read_dir("tests/cases").unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let Some(line) = text.lines().find_map(|line| line.strip_prefix("// expect:")) else {
            continue;
        };
        let expected: Vec<_> = line
            .split_whitespace()
            .flat_map(|it| it.parse::<u32>().unwrap().to_le_bytes())
            .collect();
        let module = Format::from_path(&path).unwrap().read("case", text.as_bytes()).unwrap();
        for steps in [Pipeline::builder(), shaderpass::spirv::lowering(&<_>::default()), optimize()]
        {
            let (module, _) = steps.build().unwrap().transform(module.clone()).unwrap();
            let outputs = Inputs::new()
                .bytes(FIRST, [0; 1024])
                .workgroups([2, 1, 1])
                .run(&module, "main")
                .unwrap();
            assert!(
                outputs.bytes(FIRST).unwrap().starts_with(&expected),
                "{}: {outputs}",
                path.display()
            );
        }
        count += 1;
    }
    assert!(count > 20);
}

#[test]
fn a_barrier_makes_writes_visible_and_atomics_count_everyone() {
    let body = "tile[i] = 10u * i; atomicAdd(&sum, i); workgroupBarrier(); out[i] = tile[(i + 1u) % 4u] + atomicLoad(&sum);";
    assert_eq!(
        words("var<workgroup> tile: array<u32, 4>; var<workgroup> sum: atomic<u32>;", 4, body),
        [16.0, 26.0, 36.0, 6.0]
    );
}

#[test]
fn a_subgroup_diverges_and_converges_again() {
    let body = "var n = 0u;
        for (var k = 0u; k < i % 4u; k++) { n += subgroupAdd(1u); }
        out[i] = 100u * subgroupExclusiveAdd(n) + 10u * subgroupShuffleXor(i, 1u) + n;";
    assert_eq!(words("", 6, body), [10.0, 3.0, 335.0, 826.0, 50.0, 41.0]);
}

#[test]
fn a_fragment_has_neighbours_that_write_nothing_and_outlive_a_discard() {
    let module = wgsl::read(
        "@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
        @fragment fn paint(@builtin(position) at: vec4f, @location(0) limit: f32) -> @location(0) vec2f {
            if at.x > limit { discard; }
            atomicAdd(&count, 1u);
            return vec2(dpdxFine(at.x * at.x), dpdy(3.0 * at.y));
        }",
    )
    .unwrap();
    let run = |limit: f32| {
        let inputs = Inputs::new().input(Builtin::Position, [2.5, 0.5, 0.0, 1.0]);
        inputs.input(Io::location(0), [limit]).run(&module, "paint").unwrap()
    };
    assert_eq!(run(3.0).to_string(), "@location(0) = (6.0, 3.0)\ncount (0:0) = 1\n");
    assert_eq!(run(0.0).to_string(), "discarded\ncount (0:0) = 0\n");
}

#[test]
fn a_storage_texture_gives_back_the_channels_of_its_format() {
    let module = wgsl::read(
        "@group(0) @binding(0) var image: texture_storage_2d<r32uint, read_write>;
        @compute @workgroup_size(1) fn main() {
            textureStore(image, vec2(1, 2), vec4(5u));
            textureStore(image, vec2(3, 4), textureLoad(image, vec2(1, 2)).wxyz + 1u);
        }",
    )
    .unwrap();
    let outputs = Inputs::new().run(&module, "main").unwrap();
    assert_eq!(outputs.texel(FIRST, [3, 4, 0], 0), Some(vec![2.0, 0.0, 0.0, 1.0]));
}

#[test]
fn a_mask_survives_a_stay_in_a_float() {
    let body = "var hidden = bitcast<f32>(~i); out[i] = bitcast<u32>(hidden);";
    assert_eq!(words("", 2, body), [4294967295.0, 4294967294.0]);
}

const TYPED: &str = "
    struct Data { scale: f32, points: array<vec3i> }
    @group(0) @binding(0) var<storage, read_write> data: Data;
    override offset: i32;
    fn half(x: vec2f) -> vec2f { return x / 2.0; }
    @compute @workgroup_size(1) fn main() { data.points[1].z = i32(arrayLength(&data.points)) + offset; }";

#[test]
fn numbers_fill_a_buffer_by_its_type_and_any_function_can_be_run() {
    let module = wgsl::read(TYPED).unwrap();
    let outputs = Inputs::new()
        .buffer(FIRST, [0.5, 1.0, 2.0, 3.0, -4.0])
        .set_override("offset", 10)
        .run(&module, "main");
    assert_eq!(
        outputs.unwrap().to_string(),
        "data (0:0) = {scale: 0.5, points: [(1, 2, 3), (-4, 0, 12)]}\n"
    );
    let outputs = Inputs::new().input(Io::location(0), [1, 5]).run(&module, "half").unwrap();
    assert_eq!(outputs.output(Io::location(0)), Some(vec![0.5, 2.5]));
}

#[test]
fn inputs_that_do_not_suit_the_shader_are_refused() {
    let (module, given) = (wgsl::read(TYPED).unwrap(), || Inputs::new().set_override("offset", 0));
    for (inputs, entry, cause) in [
        (Inputs::new(), "main", "the override `offset` needs a value"),
        (
            given().set_override("ofset", 1),
            "main",
            "there is no override `ofset`; the module has `offset`",
        ),
        (
            given().buffer(FIRST, [0.5, 0.5]),
            "main",
            "`data` has a `i32` at byte 16, which cannot be 0.5",
        ),
        (given().bytes(FIRST, [0; 8]), "main", "`data` needs 32 bytes, but is given 8"),
        (given().bytes(None, [0; 8]), "main", "there are no immediates"),
        (given().input(Io::location(1), [1]), "half", "it has no input `@location(1)`"),
        (
            given().input(Io::location(0), [1, 2, 3]),
            "half",
            "is a `vec2f`, which cannot be [1.0, 2.0, 3.0]",
        ),
        (given().steps(3), "main", "it does not end within the step budget"),
        (given(), "mian", "there is no entry point `mian`; the module has `main`"),
    ] {
        let error = inputs.run(&module, entry).unwrap_err();
        assert!(error.message().ends_with(cause), "{error}");
    }
}

#[test]
fn what_cannot_be_run_is_inconclusive_and_an_error_only_if_strict() {
    for (source, reason) in [
        (
            "@compute @workgroup_size(1) fn main() { loop {} }",
            "for `main`, it does not end within the step budget",
        ),
        ("fn f(x: f32) -> f32 { return x; }", "there is no entry point"),
        (
            "var<private> huge: array<u32, 200000000>; @compute @workgroup_size(1) fn main() { huge[1] = 1u; }",
            "needs more memory",
        ),
    ] {
        let (module, verifier) = (wgsl::read(source).unwrap(), Verifier::new().steps(1000));
        let verdict = verifier.compare(&module, &module).unwrap().to_string();
        assert!(verdict.starts_with("inconclusive: ") && verdict.contains(reason), "{verdict}");
        assert_eq!(verifier.strict(true).compare(&module, &module).unwrap_err().message(), verdict);
    }
}

#[test]
fn rounding_and_what_wgsl_leaves_open_raise_no_alarm() {
    let compare = |verifier: Verifier, old: &str, new: &str| {
        let [old, new] = [old, new].map(|result| {
            let head = "@fragment fn f(@location(0) x: f32, @location(1) @interpolate(flat) i: u32) -> @location(0) f32";
            wgsl::read(&format!("{head} {{ let all = array(x, 1.0); return {result}; }}")).unwrap()
        });
        verifier.compare(&old, &new).map(|verdict| verdict.to_string())
    };
    assert_eq!(compare(Verifier::new(), "x / 3.0", "x * 0.333333333").unwrap(), "verified");
    assert!(compare(Verifier::new().tolerance(0.0), "x / 3.0", "x * 0.333333333").is_err());
    assert_eq!(compare(Verifier::new(), "x / x", "1.0").unwrap(), "verified");
    assert!(
        compare(Verifier::new(), "all[i]", "all[i % 2u]")
            .unwrap()
            .contains("only where an index is out of range")
    );
    assert!(compare(Verifier::new(), "all[i + 5u]", "all[i + 5u] * 2.0").is_err());
}
