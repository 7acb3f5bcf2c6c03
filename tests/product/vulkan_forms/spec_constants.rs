//! Overrides as SPIR-V's specialization constants.

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::spirv::{self, WriteOptions};
use shaderpass::wgsl;
use spv::{Decoration, Op as Spv};

use super::{Words, forms};
use crate::{assert_has, ir};

fn keeping() -> WriteOptions {
    let mut options = WriteOptions::default();
    options.keep_overrides = true;
    options
}

fn remarks(options: &WriteOptions) -> Vec<String> {
    let (_, remarks) = options.write_with_remarks(forms()).unwrap();
    remarks.iter().map(|remark| remark.text().to_owned()).collect()
}

#[test]
fn each_override_keeps_its_id_and_default_or_gets_a_free_id() {
    let words = Words::of(&forms(), |options| *options = keeping());
    let ids = words.decorated(Decoration::SpecId);
    assert_eq!(Vec::from_iter(ids.iter().map(|(_, id)| id[0])), [70_000, 1, 0, 2]);
    let defaults = [0, 1, 2].map(|index| words.def(Spv::SpecConstant, ids[index].0)[0]);
    assert_eq!(defaults, [3, 0.5_f32.to_bits(), 2]);
    assert!(words.def(Spv::SpecConstantTrue, ids[3].0).is_empty());
    assert_eq!(
        remarks(&keeping()),
        ["`wide` has no id, and gets the id 0", "`on` has no id, and gets the id 2"]
    );
}

#[test]
fn lengths_and_the_workgroup_size_are_made_of_the_constants() {
    let words = Words::of(&forms(), |options| *options = keeping());
    let count = words.decorated(Decoration::SpecId)[0].0;
    assert!(words.all(Spv::TypeArray).iter().any(|array| array[2] == count));
    let builtins = words.decorated(Decoration::BuiltIn);
    let is_size = |(_, which): &&(u32, &[u32])| which[0] == spv::BuiltIn::WorkgroupSize as u32;
    let size = builtins.iter().find(is_size).unwrap().0;
    assert_eq!(words.def(Spv::SpecConstantComposite, size)[0], count);
}

#[test]
fn an_override_that_is_given_a_value_is_frozen() {
    let words = Words::of(&forms(), |options| {
        *options = keeping();
        options.overrides.insert("70000".into(), 4.0);
    });
    assert!(words.decorated(Decoration::SpecId).iter().all(|(_, id)| id[0] != 70_000));
}

#[test]
fn without_the_option_a_remark_names_the_ids_that_were_frozen_unasked() {
    let mut options = WriteOptions::default();
    assert!(Words::of(&forms(), |_| {}).decorated(Decoration::SpecId).is_empty());
    assert_has(&remarks(&options)[0], &["frozen", "`count` (id 70000), `scale` (id 1);"]);
    options.overrides.extend([("70000".to_owned(), 4.0), ("scale".to_owned(), 1.0)]);
    assert_eq!(remarks(&options), [""; 0]);
}

#[test]
fn what_moves_into_functions_computes_the_same() {
    let module = wgsl::read(
        "override count: i32 = 3;
        override scale: f32;
        override area = scale * scale;
        override rest = max(count, -5) % 4 + abs(count);
        var<private> start = vec2f(area, sqrt(area));
        @group(0) @binding(0) var<storage, read_write> out: array<f32, 4>;
        fn half() -> f32 { return area / 2; }
        @compute @workgroup_size(1) fn main() { out = array(start.x, start.y, half(), f32(rest)); }",
    )
    .unwrap();
    let (lowered, _) = spirv::lowering(&keeping()).build().unwrap().transform(module).unwrap();
    let inputs = Inputs::new().set_override("count", -7.0).set_override("scale", 3.0);
    let outputs = inputs.run(&lowered, "main").unwrap();
    assert_eq!(outputs.buffer(Binding { group: 0, binding: 0 }).unwrap(), [9.0, 3.0, 4.5, 6.0]);
}

#[test]
fn what_specialization_constants_cannot_say_is_refused_by_name() {
    for (text, message) in [
        (
            "%x: f32 = override 2.0f
            %n: u32 = convert %x
            @compute @workgroup_size(%n, 1u, 1u) fn main() { return }",
            "cannot compute this length or workgroup size",
        ),
        (
            "%a: u32 = override 2u
            @id(1) %b: u32 = override %a
            @compute @workgroup_size(%b, 1u, 1u) fn main() { return }",
            "the override `b` has an id and a default that depends on other overrides",
        ),
        (
            "%n: u32 = override 2u
            @compute @workgroup_size(%n, 1u, 1u) fn main() { return }
            @compute @workgroup_size(8u, 1u, 1u) fn other() { return }",
            "beside an entry point of another size",
        ),
    ] {
        assert_has(spirv::write_with(&ir(text), &keeping()).unwrap_err(), &[message, "<ir>:3:"]);
    }
}
