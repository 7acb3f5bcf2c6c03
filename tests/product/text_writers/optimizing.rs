//! Inlining, specializing and optimizing, where they meet a writer's rules or an attribute.

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::{hlsl, spirv, wgsl};
use shaderpass_formats::naga31;

use super::FIRST;
use super::shaders::guarded_indices;
use crate::{assert_has, ir};

fn optimized(module: Module) -> Module {
    optimize().build().unwrap().transform(module).unwrap().0
}

#[test]
fn an_index_that_inlining_makes_known_may_be_out_of_range_where_it_never_runs() {
    for source in guarded_indices() {
        let mut module = wgsl::read(&source).unwrap();
        InlineFunctions::new().run(&mut module).unwrap();
        naga31::export(&module).unwrap_or_else(|error| panic!("{error}\n{module}"));
        let text = wgsl::write(&module).unwrap();
        assert!(!text.contains("[SET"), "{text}");
        let again = wgsl::read(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let outputs = Inputs::new().run(&again, "main").unwrap();
        assert_eq!(outputs.buffer(FIRST).unwrap()[0], 7.0, "{text}");
    }
}

/// Each function passes on both halves of what it is given, so the copies double at each level.
fn doubling(levels: u32) -> Module {
    let mut source =
        "struct S0 { a: u32 } fn f0(p: ptr<function, S0>) { (*p).a += 1u; }".to_owned();
    for level in 1..=levels {
        let inner = level - 1;
        source += &format!(
            "struct S{level} {{ a: S{inner}, b: S{inner} }}
            fn f{level}(p: ptr<function, S{level}>) {{ f{inner}(&(*p).a); f{inner}(&(*p).b); }}"
        );
    }
    source +=
        &format!("@compute @workgroup_size(1) fn main() {{ var s: S{levels}; f{levels}(&s); }}");
    wgsl::read(&source).unwrap()
}

#[test]
fn copies_for_pointer_arguments_stop_at_the_limit() {
    let mut few = doubling(4);
    specialize_pointer_arguments(&mut few).unwrap();
    assert!(few.functions().len() > 30);
    assert_has(
        spirv::write(&doubling(21)).unwrap_err(),
        &["for each place that its pointers lead to", "the limit of 1048576 instructions"],
    );
}

#[test]
fn a_folded_override_takes_its_dead_branch_and_resources_with_it() {
    let with_fog = |fog: f64| {
        let source = include_str!("faults/override_removes_a_branch.wgsl");
        let mut module = optimized(wgsl::read(source).unwrap());
        FoldOverrides::new().values([("FOG".to_owned(), fog)]).run(&mut module).unwrap();
        module
    };
    let (clear, foggy) = (with_fog(0.0), with_fog(1.0));
    assert!(clear.find_all::<If>().is_empty() && clear.globals().is_empty(), "{clear}");
    assert!(foggy.find_all::<If>().is_empty() && foggy.globals().len() == 2, "{foggy}");
    assert!(!hlsl::write(&clear).unwrap().contains("Texture"));
}

#[test]
fn folding_an_override_follows_it_through_memory_and_keeps_the_rest_of_the_interface() {
    let mut module = wgsl::read(
        "override FOG: bool; override LATER: f32;
        @group(0) @binding(0) var<uniform> fog: f32;
        @group(0) @binding(1) var<uniform> mentioned: f32;
        @group(0) @binding(2) var<uniform> unused: f32;
        fn thickness() -> f32 { return fog; }
        @fragment fn main(@location(0) x: f32) -> @location(0) f32 {
            _ = &mentioned;
            if FOG && x > 0.0 { return thickness(); }
            return LATER;
        }",
    )
    .unwrap();
    FoldOverrides::new().values([("FOG".to_owned(), 0.0)]).run(&mut module).unwrap();
    let names: Vec<_> = module.globals().into_iter().filter_map(|it| module.name(it)).collect();
    assert_eq!(names, ["mentioned", "unused"]);
    assert_has(wgsl::write(&module).unwrap(), &["override LATER", "mentioned;\n    return LATER;"]);
}

#[test]
fn each_entry_point_knows_how_its_own_private_variable_starts() {
    let module = optimized(
        wgsl::read(
            "var<private> a = 1u; var<private> b = 2u;
            @fragment fn first() -> @location(0) u32 { a += 10u; return a; }
            @fragment fn second() -> @location(0) u32 { b += 20u; return b; }",
        )
        .unwrap(),
    );
    assert_has(&module, &["return 11u", "return 22u"]);
    assert!(module.globals().is_empty(), "{module}");
}

#[test]
fn precise_instructions_are_neither_folded_nor_merged_with_others() {
    let module = optimized(ir("@fragment fn main(@location(0) %x: f32) -> @location(0) vec4f {
        @precise %root: f32 = sqrt 2.0f
        %fused: f32 = mul %x, %x
        @precise %rounded: f32 = mul %x, %x
        @relaxed_precision %rough: f32 = mul %x, %x
        %1: vec4f = construct %root, %fused, %rounded, %rough
        return %1
    }"));
    assert_has(
        module,
        &["@precise %root: f32 = sqrt", "  %fused:", "@precise %rounded", "_precision %rough"],
    );
}

#[test]
fn inlining_and_copying_keep_precision() {
    let text = "fn scale(%p: ptr<private, f32>) -> f32 {
            %1: f32 = load %p
            @precise %square: f32 = mul %1, %1
            @relaxed_precision %rough: f32 = sin %square
            return %rough
        }
        @fragment fn main() -> @location(0) f32 {
            %2: f32 = call scale(%x)
            return %2
        }";
    for pass in ["inline_functions", "specialize_pointer_arguments"] {
        let mut module = ir(&format!("%x: ptr<private, f32> = var\n{text}"));
        pass.parse::<Pipeline>().unwrap().run(&mut module).unwrap();
        assert!(module.find_function("scale").is_none(), "{module}");
        assert_has(module, &["@precise %square", "@relaxed_precision %rough"]);
    }
}

#[test]
fn an_aliased_buffer_is_loaded_again_after_a_store_to_another_view() {
    let loads_left = |attribute: &str, binding: u32| {
        let module = optimized(ir(&format!(
            "@group(0) @binding(0) {attribute} %seen: ptr<storage, u32, read> = var
            @group(0) @binding({binding}) {attribute} %changed: ptr<storage, u32, read_write> = var
            @fragment fn main() -> @location(0) u32 {{
                %1: u32 = load %seen
                store %changed, 5u
                %2: u32 = load %seen
                %3: u32 = sub %2, %1
                return %3
            }}"
        )));
        module.find_all::<Load>().len()
    };
    assert_eq!(loads_left("@aliased", 0), 2);
    assert!(loads_left("", 1) < 2);
}

#[test]
fn a_let_may_be_called_phony() {
    let module = wgsl::read("fn f(x: f32) -> f32 { let phony = x * x; _ = x + x; return phony; }");
    assert_has(wgsl::write(&module.unwrap()).unwrap(), &["let phony = x * x;", "_ = x + x;"]);
}
