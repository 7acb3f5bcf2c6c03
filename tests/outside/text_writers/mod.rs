//! The WGSL and HLSL of each builtin function and each form of the IR, judged by real compilers.

mod real_shaders;
#[path = "../../product/text_writers/shaders.rs"]
mod shaders;

use ash::vk::DescriptorType;
use shaderpass::prelude::*;
use shaderpass::{Diagnostic, hlsl, spirv, wgsl};
use shaderpass_runtime::internals::Dialect;

use crate::checkers::{spirv_val, tint};
use crate::lavapipe::{Resource, dispatch, zeroed_buffer};
use crate::layouts::read_again;
use crate::vulkan_forms::every_builtin::examples;
use shaders::{Misfit, forms, guarded_indices, misfits};

fn browser_wgsl(module: &Module) -> Result<String, Diagnostic> {
    let mut options = wgsl::WriteOptions::default();
    options.enable_subgroups = Some(true);
    wgsl::write_with(module, &options)
}

fn assert_tint_accepts(named: &[(String, String)]) {
    let verdicts = tint(&named.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>());
    let refused = named.iter().zip(verdicts).filter_map(|((name, _), it)| Some((name, it?)));
    let faults: Vec<_> = refused.map(|(name, error)| format!("{name}: {error}")).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn assert_dxc_accepts(written: &[(String, hlsl::Output)]) {
    let outputs: Vec<_> = written.iter().map(|(_, output)| output).collect();
    let errors = crate::dxc::errors_for(&outputs, "6_8");
    let refused = written.iter().zip(errors).filter(|(_, errors)| !errors.is_empty());
    let faults: Vec<_> = refused.map(|((name, _), it)| format!("{name}: {}", it[0])).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The examples of builtin functions, and the other forms.
fn named_modules() -> Vec<(String, Module)> {
    let builtins = examples().into_iter().map(|example| (example.name, example.module));
    builtins.chain(forms().into_iter().map(|form| (form.name.to_owned(), form.module()))).collect()
}

/// Whether a module needs an extension that only wgpu has.
fn is_for_wgpu(module: &Module) -> bool {
    let is_its_type = |ty| match module.type_kind(ty) {
        TypeKind::Atomic(scalar) => scalar == Scalar::F32,
        TypeKind::Texture(texture) => {
            matches!(texture.class, TextureClass::Storage(_, AccessMode::Atomic))
        }
        _ => false,
    };
    let used = module.used_types();
    module.types().any(|ty| used[ty] && is_its_type(ty))
        || module.find_all::<BuiltinCall>().iter().any(|it| it.function.dialect() == Dialect::Wgpu)
}

#[test]
#[ignore = "needs Tint"]
fn tint_or_naga_accepts_each_builtin_and_form_that_is_written() {
    let mut for_browsers = Vec::new();
    for (name, module) in named_modules() {
        // The product's tests say which are refused.
        let Ok(text) = browser_wgsl(&module) else { continue };
        if is_for_wgpu(&module) {
            let text = wgsl::write(&module).unwrap();
            read_again(&text).unwrap_or_else(|error| panic!("{name}: {error}"));
        } else {
            // An example's operands are not uniform, as WGSL wants some to be.
            for_browsers.push((name, format!("diagnostic(off, subgroup_uniformity);\n{text}")));
        }
    }
    assert!(for_browsers.len() > 300, "only {} are written", for_browsers.len());
    assert_tint_accepts(&for_browsers);
}

#[test]
#[ignore = "needs DXC"]
fn dxc_accepts_each_builtin_and_form_that_is_written() {
    let written: Vec<_> = named_modules()
        .into_iter()
        .filter_map(|(name, module)| Some((name, hlsl::write_owned(module, &<_>::default()).ok()?)))
        .collect();
    assert!(written.len() > 400, "only {} are written", written.len());
    assert_dxc_accepts(&written);
}

#[test]
#[ignore = "needs Tint"]
fn tint_accepts_an_index_that_inlining_makes_known() {
    let inlined = |source: String| {
        let mut module = wgsl::read(&source).unwrap();
        InlineFunctions::new().run(&mut module).unwrap();
        (source, wgsl::write(&module).unwrap())
    };
    assert_tint_accepts(&guarded_indices().into_iter().map(inlined).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs spirv-val, lavapipe and Tint"]
fn a_uniform_buffer_that_breaks_the_layout_rules_is_valid_and_gives_its_bytes() {
    let mut texts = Vec::new();
    for Misfit { module, bytes, expected } in misfits() {
        let code = spirv::write(&module).unwrap();
        spirv_val(&code).unwrap_or_else(|error| panic!("{error}\n{module}"));
        let uniform =
            Resource { group: 0, binding: 1, kind: DescriptorType::UNIFORM_BUFFER, bytes };
        let mut resources = [zeroed_buffer(), uniform];
        dispatch(&code, "main", 1, &mut resources);
        assert_eq!(resources[0].words()[..expected.len()], expected, "{module}");

        // naga holds to the strict rules, which some browsers have relaxed.
        let text = wgsl::write(&module).unwrap();
        read_again(&text).unwrap();
        texts.push((module.to_string(), text));
    }
    assert_tint_accepts(&texts);
}
