//! What the WGSL and HLSL writers, the export to naga and `optimize` make of each form of the IR.

mod optimizing;
mod shaders;
mod uniform_layouts;

use std::collections::BTreeSet;

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::{Diagnostic, hlsl, wgsl};
use shaderpass_formats::naga31;
use shaderpass_runtime::internals::{Dialect, Family};

use crate::vulkan_forms::every_builtin::examples;
use crate::{assert_has, ir};

const FIRST: Binding = Binding { group: 0, binding: 0 };

type Writer = fn(&Module) -> Result<String, Diagnostic>;

/// The export has no text, but has passed naga's validator.
const WRITERS: [(&str, Writer); 3] = [
    ("wgsl", wgsl::write),
    ("hlsl", hlsl::write),
    ("naga", |module| naga31::export(module).map(|_| String::new())),
];

#[test]
fn each_form_is_written_as_it_says_or_refused_by_name() {
    let mut faults = Vec::new();
    for form in shaders::forms() {
        for (writer, write) in WRITERS {
            let said = |verb: &str| {
                let prefix = format!("// {writer}{verb}: ");
                let lines = form.text.lines().filter_map(|line| line.strip_prefix(&prefix));
                lines.map(|line| line.replace("\\n", "\n")).collect::<Vec<_>>()
            };
            let outcome = write(&form.module());
            let holds = match (&outcome, &said(" refuses")[..]) {
                (Ok(text), []) => {
                    said("").iter().all(|part| text.contains(part))
                        && !said(" lacks").iter().any(|part| text.contains(part))
                }
                (Err(error), [cause]) => error.message().contains(cause),
                _ => false,
            };
            if !holds {
                let shown = outcome.unwrap_or_else(|error| error.to_string());
                faults.push(format!("{writer} for {}:\n{shown}", form.name));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The builtin functions that a writer takes for no type. Each refusal must name the function, or
/// the type of its texture, unless it is naga's own, at the place of the call.
fn never_written(write: Writer) -> BTreeSet<BuiltinFn> {
    let mut refused = BTreeSet::from_iter(BuiltinFn::ALL.iter().copied());
    let mut faults = Vec::new();
    for example in examples() {
        let Err(error) = write(&example.module) else {
            refused.remove(&example.function);
            continue;
        };
        let ty = example.name.split_once(" of ").map_or("no type", |(_, ty)| ty);
        let names = [
            &format!("`{}`", example.function),
            &format!("`{ty}`"),
            "ray queries",
            "input attachments",
            "a storage cube",
            "a multisampled storage texture",
            "`atomic<f32>`",
        ];
        let is_nagas = error.to_string().contains("naga's validator said this");
        if !is_nagas && !names.iter().any(|name| error.message().contains(name)) {
            faults.push(format!("{}: {}", example.name, error.message()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    refused
}

fn builtins(test: impl Fn(BuiltinFn) -> bool) -> BTreeSet<BuiltinFn> {
    BuiltinFn::ALL.iter().copied().filter(|&function| test(function)).collect()
}

#[test]
fn wgsl_has_every_builtin_but_those_of_vulkan_that_it_cannot_spell_out() {
    use BuiltinFn::*;
    let spelled_out = [
        IsNan,
        IsInf,
        Inverse,
        SubgroupBallotFindLsb,
        SubgroupBallotFindMsb,
        SubgroupBallotBitCount,
        SubgroupBallotInclusiveBitCount,
        SubgroupBallotExclusiveBitCount,
        SubgroupInverseBallot,
        SubgroupAllEqual,
    ];
    // The example's lane is not a constant.
    let lacking = builtins(|it| {
        it.dialect() == Dialect::Vulkan && !spelled_out.contains(&it) || it == QuadBroadcast
    });
    assert_eq!(never_written(wgsl::write), lacking);
}

#[test]
fn hlsl_has_every_builtin_but_ray_queries_clusters_and_scans_for_extremes() {
    use BuiltinFn::*;
    let scans =
        [SubgroupInclusiveMin, SubgroupInclusiveMax, SubgroupExclusiveMin, SubgroupExclusiveMax];
    let is_clustered = |it: BuiltinFn| it.signature().params.iter().any(|it| it.0 == "size");
    let lacking =
        builtins(|it| it.family() == Family::RayQuery || is_clustered(it) || scans.contains(&it));
    assert_eq!(never_written(hlsl::write), lacking);
}

#[test]
fn naga_takes_every_builtin_that_it_has() {
    use BuiltinFn::*;
    let its_own = [IsNan, IsInf, Inverse, SubgroupBallotFindLsb, SubgroupBallotFindMsb];
    let lacking = builtins(|it| {
        it.dialect() == Dialect::Vulkan && it.family() != Family::Fence && !its_own.contains(&it)
            || [SubgroupElect, SubgroupBroadcast, QuadBroadcast].contains(&it)
    });
    assert_eq!(never_written(WRITERS[2].1), lacking);
}

#[test]
fn the_writers_report_what_they_move() {
    let module = shaders::forms()[1].module();
    let moved = wgsl::write_owned(module.clone(), &<_>::default()).unwrap().moved;
    assert_eq!(moved.iter().map(|it| it.to.binding).collect::<Vec<_>>(), [1, 2, 3]);
    let moved = hlsl::write_owned(module, &<_>::default()).unwrap().moved;
    assert_eq!(
        moved.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "`colours` moved from 0:0 to 0:1, since it shared its binding",
            "`plain` moved from 0:0 to 0:2, since it shared its binding"
        ]
    );
}

#[test]
fn resources_that_no_entry_point_uses_together_keep_their_binding() {
    let mut module = wgsl::read(
        "@group(0) @binding(0) var image: texture_2d<f32>;
        @group(0) @binding(0) var smoothly: sampler;
        @fragment fn a() { _ = image; }
        @fragment fn b() { _ = smoothly; }",
    )
    .unwrap();
    assert_eq!(SeparateBindings::new().run(&mut module).unwrap(), []);
}

#[test]
fn a_texture_and_its_sampler_are_remapped_together() {
    let mut module = shaders::forms()[0].module();
    RemapBindings::new().run(&mut module).unwrap();
    assert_has(module, &["@binding(0) %smoothly", "@binding(0) %image", "@binding(1) %other"]);
}

#[test]
fn merged_components_keep_their_lanes() {
    let mut module = shaders::forms()[3].module();
    merge_components(&mut module).unwrap();
    let inputs = Inputs::new().input(Io::location(0), [1.0, 2.0, 3.0, 4.0]);
    let outputs = inputs.run(&module, "main").unwrap();
    assert_eq!(outputs.output(Builtin::Position).unwrap(), [1.0, 2.0, 4.0, 1.0]);
    assert_eq!(outputs.output(Io::location(1)).unwrap(), [0.0, 7.0, 8.0, u32::MAX.into()]);
}

#[test]
fn truncating_every_output_of_a_vertex_shader_leaves_it_none() {
    let mut module = ir("@vertex fn main() -> @location(0) f32 { return 1.0f }");
    TruncateInterstageVariables::new().locations([]).run(&mut module).unwrap();
    assert_has(module, &["fn main() {\n  return\n}"]);
}

/// What each of 40 invocations of one subgroup gets from `body`, which gives `%x` from `%i`.
fn in_each_lane(inputs: &str, body: &str, steps: PipelineBuilder) -> Vec<f64> {
    let module = ir(&format!(
        "@group(0) @binding(0) %out: ptr<storage, array<u32, 40>, read_write> = var
        @compute @workgroup_size(40u, 1u, 1u)
        fn main(@builtin(local_invocation_index) %i: u32{inputs}) {{
            {body}
            %at: ptr<storage, u32, read_write> = access %out, %i
            store %at, %x
            return
        }}"
    ));
    let (module, _) = steps.build().unwrap().transform(module).unwrap();
    Inputs::new().subgroup_size(64).run(&module, "main").unwrap().buffer(FIRST).unwrap()
}

#[test]
fn the_functions_of_ballots_are_spelled_out_rightly() {
    let odd = "vec4u(2863311530u, 2863311530u, 1u, 0u)";
    type Expected = fn(u32) -> u32;
    let cases: [(String, Expected); 6] = [
        (format!("%x: u32 = subgroupBallotBitCount {odd}"), |_| 32),
        (format!("%x: u32 = subgroupBallotExclusiveBitCount {odd}"), |i| i / 2),
        (format!("%x: u32 = subgroupBallotInclusiveBitCount {odd}"), |i| i.div_ceil(2)),
        (format!("%1: bool = subgroupInverseBallot {odd}\n%x: u32 = convert %1"), |i| i % 2),
        ("%1: bool = subgroupAllEqual %i\n%x: u32 = convert %1".into(), |_| 0),
        (
            "%1: bool = lt %i, 99u\n%2: bool = subgroupAllEqual %1\n%x: u32 = convert %2".into(),
            |_| 1,
        ),
    ];
    for (body, expected) in cases {
        let words = in_each_lane("", &body, Pipeline::builder().pass(ExpandGlslBuiltins::new()));
        assert_eq!(words, Vec::from_iter((0..40).map(|i| f64::from(expected(i)))), "{body}");
    }
}

#[test]
fn the_subgroup_masks_are_computed_for_hlsl() {
    type Expected = fn(u32) -> u64;
    let cases: [(_, Expected); 5] = [
        ("eq", |i| 1 << i),
        ("lt", |i| (1 << i) - 1),
        ("le", |i| (2 << i) - 1),
        ("ge", |i| !0 << i),
        ("gt", |i| !1 << i),
    ];
    for (which, mask) in cases {
        let words = in_each_lane(
            &format!(", @builtin(subgroup_{which}_mask) %mask: vec4u"),
            "%x: u32 = dot %mask, vec4u(1u, 3u, 5u, 7u)",
            Pipeline::builder().pass(ShaderIoHlsl::new()).pass(AdjustInputsHlsl::new()),
        );
        let digest = |mask: u64| (mask as u32).wrapping_add(((mask >> 32) as u32).wrapping_mul(3));
        assert_eq!(words, Vec::from_iter((0..40).map(|i| f64::from(digest(mask(i))))), "{which}");
    }
}
