//! What the IR has for Vulkan shaders: its rules, its text and its SPIR-V.

pub mod every_builtin;
mod running;
mod spec_constants;
mod writing;

use shaderpass::prelude::*;
use shaderpass::spirv::{self, WriteOptions};

use crate::{assert_has, ir};

fn forms() -> Module {
    Module::parse_named("forms.sir", include_str!("forms.sir")).unwrap()
}

/// The instructions of a SPIR-V module, each with its operands.
struct Words(Vec<(spv::Op, Vec<u32>)>);

impl Words {
    fn of(module: &Module, configure: impl FnOnce(&mut WriteOptions)) -> Self {
        let mut options = WriteOptions::default();
        configure(&mut options);
        let words = spirv::write_with(module, &options).unwrap();
        let (mut rest, mut instructions) = (&words[5..], Vec::new());
        while let Some(first) = rest.first() {
            let (own, after) = rest.split_at((first >> 16) as usize);
            instructions.push((spv::Op::from_u32(first & 0xffff).unwrap(), own[1..].to_vec()));
            rest = after;
        }
        Self(instructions)
    }

    fn all(&self, op: spv::Op) -> Vec<&[u32]> {
        self.0.iter().filter(|(own, _)| *own == op).map(|(_, operands)| &operands[..]).collect()
    }

    /// The target and the operands of each such decoration.
    fn decorated(&self, decoration: spv::Decoration) -> Vec<(u32, &[u32])> {
        let decorations = self.all(spv::Op::Decorate).into_iter();
        decorations.filter(|it| it[1] == decoration as u32).map(|it| (it[0], &it[2..])).collect()
    }

    /// The instruction of this kind whose result is `id`, from its third word on.
    fn def(&self, op: spv::Op, id: u32) -> &[u32] {
        let found = self.all(op).into_iter().find(|operands| operands[1] == id);
        &found.unwrap_or_else(|| panic!("%{id} is no {op:?}"))[2..]
    }
}

#[test]
fn every_form_and_builtin_is_read_back_from_its_text() {
    let builtins = every_builtin::examples().into_iter().map(|example| example.module);
    for module in builtins.chain([forms()]) {
        let text = module.to_string();
        assert_eq!(text.parse::<Module>().unwrap().to_string(), text);
    }
    assert_has(
        forms(),
        &[
            "@id(70000) %count",
            "@precise @relaxed_precision %",
            "@location(0) @component(2) @relaxed_io high",
            "@aliased %floats",
            "@input_attachment_index(1) %below: texture_attachment<f32>",
        ],
    );
}

#[test]
fn an_id_goes_to_the_field_that_can_hold_it() {
    let mut attributes = Attributes::default();
    attributes.set_override_id(65_536);
    assert_eq!((attributes.id, attributes.override_id()), (None, Some(65_536)));
    attributes.set_override_id(65_535);
    assert_eq!((attributes.id, attributes.wide_id), (Some(65_535), None));
    assert_eq!(forms().find_override("70000"), forms().find_override("count"));
}

#[test]
fn a_value_for_an_override_resizes_arrays_at_every_depth() {
    let mut module = forms();
    SubstituteOverrides::new().values([("70000".to_owned(), 5.0)]).run(&mut module).unwrap();
    assert_has(
        &module,
        &[
            "@offset(16) each: array<vec4f, 5>",
            "rows: array<array<u32, 5>, 10>",
            "binding_array<sampler, 5>",
            "ptr<function, array<u32, 10>>",
        ],
    );
    let tiles: Vec<_> =
        module.structs().into_iter().filter(|&it| module.struct_name(it) == Some("Tile")).collect();
    assert_eq!(tiles.iter().map(|&it| module.offset_of(it, 1)).collect::<Vec<_>>(), [Some(200)]);
}

#[test]
fn a_length_that_runs_into_the_next_member_is_an_error() {
    let mut module = ir("%n: u32 = override 2u
        struct S { @offset(0) list: array<u32, %n>, @offset(8) after: u32 }
        @group(0) @binding(0) %s: ptr<storage, S> = var");
    let substitution = SubstituteOverrides::new().values([("n".to_owned(), 3.0)]);
    assert_has(
        substitution.run(&mut module).unwrap_err(),
        &["the offset of `after`", "this follows from the values of the overrides"],
    );
}

#[test]
fn a_texel_format_knows_its_channels() {
    use TexelFormat::*;
    let facts = |format: TexelFormat| (format.scalar(), format.channels());
    assert_eq!(
        [R64Sint, Rg8Uint, Rg11b10Ufloat, Rgb10a2Unorm, Bgra8Unorm, UnknownSint].map(facts),
        [
            (Scalar::I64, 1),
            (Scalar::U32, 2),
            (Scalar::F32, 3),
            (Scalar::F32, 4),
            (Scalar::F32, 4),
            (Scalar::I32, 4)
        ]
    );
}
