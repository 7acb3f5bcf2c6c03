//! What the interpreter makes of the forms that WGSL lacks.

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass_runtime::internals::Family;

use super::{every_builtin, forms};
use crate::{assert_has, ir};

const FIRST: Binding = Binding { group: 0, binding: 0 };

/// The `%r` of each of four invocations, which are one subgroup. `%x` is 5, 6, 7 and 8.
fn results(declarations: &str, inputs: &str, body: &str) -> Vec<f64> {
    let module = ir(&format!(
        "@group(0) @binding(0) %out: ptr<storage, array<i32, 4>, read_write> = var
        {declarations}
        @compute @workgroup_size(4u, 1u, 1u)
        fn main(@builtin(local_invocation_index) %i: u32, {inputs}) {{
            %signed: i32 = convert %i
            %x: i32 = add %signed, 5i
            {body}
            %word: i32 = convert %r
            %own: ptr<storage, i32, read_write> = access %out, %i
            store %own, %word
            return
        }}"
    ));
    Inputs::new().subgroup_size(4).run(&module, "main").unwrap().buffer(FIRST).unwrap()
}

#[test]
fn every_builtin_runs_but_for_ray_queries() {
    for example in every_builtin::examples() {
        let outcome = Inputs::new().run(&example.module, "main");
        if example.function.family() == Family::RayQuery {
            assert_has(outcome.unwrap_err(), &["ray query"]);
        } else if let Err(error) = outcome {
            panic!("{}: {error}", example.name);
        }
    }
}

#[test]
fn subgroup_operations_give_what_spirv_defines() {
    for (body, expected) in [
        ("%r: bool = subgroupElect", [1, 0, 0, 0]),
        ("%r: bool = subgroupAllEqual %x", [0; 4]),
        ("%r: bool = subgroupAllEqual vec2f(1.0f, 2.0f)", [1; 4]),
        ("%r: i32 = subgroupInclusiveMax %x", [5, 6, 7, 8]),
        ("%r: i32 = subgroupExclusiveMax %x", [i32::MIN, 5, 6, 7]),
        ("%r: i32 = subgroupExclusiveMin %x", [i32::MAX, 5, 5, 5]),
        ("%r: u32 = subgroupExclusiveMax %i", [0, 0, 1, 2]),
        ("%r: i32 = subgroupExclusiveAnd %x", [-1, 5, 4, 4]),
        ("%r: i32 = subgroupInclusiveXor %x", [5, 3, 4, 12]),
        ("%r: i32 = subgroupClusteredAdd %x, 2u", [11, 11, 15, 15]),
        ("%r: i32 = subgroupClusteredOr %x, 4u", [15; 4]),
        ("%r: bool = subgroupInverseBallot vec4u(6u, 0u, 0u, 0u)", [0, 1, 1, 0]),
        ("%r: u32 = subgroupBallotBitCount vec4u(29u, 1u, 0u, 0u)", [3; 4]),
        ("%r: u32 = subgroupBallotInclusiveBitCount vec4u(13u, 0u, 0u, 0u)", [1, 1, 2, 3]),
        ("%r: u32 = subgroupBallotExclusiveBitCount vec4u(13u, 0u, 0u, 0u)", [0, 1, 1, 2]),
    ] {
        assert_eq!(results("", "", body), expected.map(f64::from), "{body}");
    }
}

#[test]
fn a_subgroup_mask_has_the_lanes_that_compare_so() {
    for (mask, expected) in [
        ("eq", [1, 2, 4, 8]),
        ("ge", [15, 14, 12, 8]),
        ("gt", [14, 12, 8, 0]),
        ("le", [1, 3, 7, 15]),
        ("lt", [0, 1, 3, 7]),
    ] {
        let input = format!("@builtin(subgroup_{mask}_mask) %mask: vec4u");
        assert_eq!(results("", &input, "%r: u32 = access %mask, 0u"), expected.map(f64::from));
    }
}

#[test]
fn a_texel_atomic_gives_the_old_channel_of_its_own_sample_or_face() {
    for (texture, texel, other) in [
        ("multisampled_2d", "vec2i(), 1u", "vec2i(), 2u"),
        ("cube", "vec3i(0i, 0i, 5i)", "vec3i(0i, 0i, 4i)"),
    ] {
        let declaration = format!(
            "@group(0) @binding(1) %t: texture_storage_{texture}<r32sint, read_write> = var"
        );
        let body = format!(
            "textureStore %t, {texel}, vec4i(6i)
            textureStore %t, {other}, vec4i(99i)
            %1: i32 = textureAtomicCompareExchange %t, {texel}, %x, 20i
            %2: i32 = textureAtomicFetchAdd %t, {texel}, %1
            %r: i32 = textureAtomicExchange %t, {texel}, %2"
        );
        assert_eq!(results(&declaration, "", &body), [12.0, 26.0, 12.0, 12.0]);
    }
}

#[test]
fn two_views_of_one_buffer_share_its_bytes() {
    let view = "@group(0) @binding(0) @aliased %view: ptr<storage, i32> = var";
    assert_eq!(
        results(view, "", "%1: i32 = load %view\n%r: i32 = add %1, %x"),
        [5.0, 11.0, 12.0, 13.0]
    );
}

#[test]
fn components_of_one_location_are_inputs_of_their_own() {
    let module = ir("@fragment
        fn main(@location(0) %a: f32, @location(0) @component(1) %b: f32) -> @location(0) f32 {
            %1: f32 = sub %a, %b
            return %1
        }");
    let mut second = Io::location(0);
    second.component = Some(1);
    let inputs = Inputs::new().input(Io::location(0), [5.0]).input(second, [3.0]);
    assert_eq!(inputs.run(&module, "main").unwrap().output(Io::location(0)), Some(vec![2.0]));
}

#[test]
fn an_input_at_an_offset_lies_on_the_plane_of_its_derivatives() {
    let module = ir("@fragment fn main(@location(0) %x: f32) -> @location(0) vec3f {
        %moved: f32 = interpolateAtOffset %x, vec2f(0.0f, 0.5f)
        %slope: f32 = dpdy %x
        %1: vec3f = construct %x, %moved, %slope
        return %1
    }");
    let outputs = Inputs::new().seed(1).run(&module, "main").unwrap();
    let &[x, moved, slope] = &outputs.output(Io::location(0)).unwrap()[..] else { panic!() };
    assert!(slope.abs() > 1e-3 && (x + slope / 2.0 - moved).abs() < 1e-5, "{outputs}");
}

#[test]
fn a_struct_that_an_override_sizes_is_refused_by_name() {
    assert_has(
        Inputs::new().run(&forms(), "paint").unwrap_err(),
        &["an override sizes the `uniform` variable `lights`", "`substitute_overrides`"],
    );
}
