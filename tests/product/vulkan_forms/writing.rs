//! What the SPIR-V writer makes of builtins, attributes and lines.

use shaderpass::{spirv, wgsl};
use shaderpass_runtime::internals::Family;
use spv::{Decoration, GlslStd450Op, MemorySemantics, Op as Spv};

use super::{Words, every_builtin, forms};
use crate::{assert_has, ir};

#[test]
fn every_builtin_is_written_but_for_the_texel_atomics_that_vulkan_lacks() {
    for example in every_builtin::examples() {
        let is_atomic = example.function.family() == Family::TextureAtomic;
        let outcome = spirv::write(&example.module);
        if is_atomic && example.name.contains("unknown_float") {
            let refusal = format!("does not support `{}` of", example.function);
            assert_has(outcome.unwrap_err(), &[&refusal]);
        } else if let Err(error) = outcome {
            panic!("{}: {error}", example.name);
        }
    }
}

#[test]
fn each_attribute_becomes_its_decoration() {
    let words = Words::of(&forms(), |_| {});
    for (decoration, count) in [
        (Decoration::NoContraction, 2),
        (Decoration::RelaxedPrecision, 6),
        (Decoration::Component, 2),
        (Decoration::Invariant, 1),
        (Decoration::Aliased, 2),
        (Decoration::Volatile, 1),
        (Decoration::InputAttachmentIndex, 1),
    ] {
        assert_eq!(words.decorated(decoration).len(), count, "{decoration:?}");
    }
    let precise = words.decorated(Decoration::NoContraction);
    assert_eq!(words.def(Spv::FMul, precise[0].0).len(), 2);
    assert_eq!(words.def(Spv::FAdd, precise[1].0).len(), 2);
}

#[test]
fn interpolation_is_of_the_input_variable_however_the_value_got_there() {
    let words = Words::of(&forms(), |_| {});
    let components = words.decorated(Decoration::Component);
    for instruction in [GlslStd450Op::InterpolateAtCentroid, GlslStd450Op::InterpolateAtOffset] {
        let calls = words.all(Spv::ExtInst);
        let pointer = calls.iter().find(|call| call[3] == instruction as u32).unwrap()[4];
        assert_eq!(words.def(Spv::Variable, pointer), [spv::StorageClass::Input as u32]);
        assert!(components.contains(&(pointer, &[2])));
    }
}

#[test]
fn interpolating_what_a_pass_has_computed_is_refused() {
    let module = ir("@fragment fn main(@location(0) %x: f32) -> @location(0) f32 {
        %1: f32 = neg %x
        %2: f32 = interpolateAtCentroid %1
        return %2
    }");
    assert_has(
        spirv::write(&module).unwrap_err(),
        &["`interpolateAtCentroid` of what is not an input", "<ir>:4:"],
    );
}

#[test]
fn every_bias_is_clamped_as_wgsl_says() {
    let mut count = 0;
    for example in every_builtin::examples() {
        if !example.function.signature().params.iter().any(|&(name, _)| name == "bias") {
            continue;
        }
        let words = Words::of(&example.module, |_| {});
        let [plain, compared] =
            [Spv::ImageSampleImplicitLod, Spv::ImageSampleDrefImplicitLod].map(|it| words.all(it));
        let bias = plain.first().map_or_else(|| compared[0][6], |operands| operands[5]);
        let &[_, clamp, _, low, high] = words.def(Spv::ExtInst, bias) else { panic!() };
        assert_eq!(clamp, GlslStd450Op::NClamp as u32);
        let bounds = [low, high].map(|id| f32::from_bits(words.def(Spv::Constant, id)[0]));
        assert_eq!(bounds, [-16.0, 15.99], "{}", example.name);
        count += 1;
    }
    assert!(count >= 4);
}

#[test]
fn what_a_barrier_or_a_fence_orders_is_coherent() {
    for (barrier, coherent) in [
        ("workgroupBarrier", 0),
        ("workgroupFence", 0),
        ("storageBarrier", 2),
        ("storageFence", 2),
        ("textureBarrier", 2),
        ("textureFence", 2),
        ("subgroupBarrier", 2),
        ("subgroupFence", 2),
    ] {
        let module = ir(&format!(
            "@group(0) @binding(0) %word: ptr<storage, u32, read_write> = var
            @group(0) @binding(1) %image: texture_storage_2d<r32uint, read_write> = var
            @compute @workgroup_size(64u, 1u, 1u) fn main() {{
                store %word, 1u
                textureStore %image, vec2i(), vec4u()
                {barrier}
                return
            }}"
        ));
        let words = Words::of(&module, |_| {});
        assert_eq!(words.decorated(Decoration::Coherent).len(), coherent, "{barrier}");
        if barrier == "subgroupBarrier" {
            let semantics = words.def(Spv::Constant, words.all(Spv::ControlBarrier)[0][2])[0];
            let resources = MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
            assert!(MemorySemantics::from_bits_retain(semantics).contains(resources));
        }
    }
}

#[test]
fn a_line_is_that_of_the_source_even_where_lowering_replaced_the_instruction() {
    let module = wgsl::read(
        "@fragment fn main(@location(0) x: f32) -> @location(0) f32 {
            let a = sqrt(x);
            let b = saturate(a);
            if b > 0.5 { return exp(b); }
            return log(b);
        }",
    )
    .unwrap();
    assert!(Words::of(&module, |_| {}).all(Spv::Line).is_empty());
    let words = Words::of(&module, |options| options.debug_lines = true);
    let &[file] = &words.all(Spv::String)[..] else { panic!("expected one file") };
    assert!(spirv::to_bytes(&file[1..]).starts_with(b"<wgsl>\0"));
    let (mut line, mut calls) = (None, Vec::new());
    for (op, operands) in &words.0 {
        match op {
            Spv::Line if operands[0] == file[0] => line = Some(operands[1]),
            Spv::Label | Spv::NoLine => line = None,
            Spv::ExtInst => calls.push((GlslStd450Op::from_u32(operands[3]).unwrap(), line)),
            _ => {}
        }
    }
    use GlslStd450Op::*;
    assert_eq!(calls, [(Sqrt, Some(2)), (NClamp, Some(3)), (Exp, Some(4)), (Log, Some(5))]);
}
