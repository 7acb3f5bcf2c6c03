//! Real Vulkan shaders through the WGSL and HLSL writers, `optimize` and the text form.

use shaderpass::prelude::*;
use shaderpass::{Diagnostic, hlsl, spirv};

use super::{assert_dxc_accepts, assert_tint_accepts, browser_wgsl};
use crate::checkers::spirv_opt_for_size;
use crate::drop_in;
use crate::shaders::{Shader, beyond_path, check_all, options_for, tally};

/// The shaders of a sample that the reader takes. Its own tests judge what it refuses.
fn modules(most: usize) -> Vec<(Shader, Module)> {
    let mut modules = Vec::new();
    for folder in ["khronos", "rust-gpu"] {
        for shader in Shader::sample_in(&beyond_path(folder), most) {
            if let Ok(module) = shader.read() {
                modules.push((shader, module));
            }
        }
    }
    assert!(!modules.is_empty(), "no shader was read");
    modules
}

/// What a writer makes of a sample, by file. Each error must start with `refusal`, and so name a
/// construct, and at most one shader in `rarity` may be refused.
fn written<T>(
    refusal: &str,
    rarity: usize,
    write: impl Fn(&Module) -> Result<T, Diagnostic>,
) -> Vec<(String, T)> {
    let (mut outputs, mut causes) = (Vec::new(), Vec::new());
    for (shader, module) in modules(40) {
        match write(&module) {
            Ok(output) => outputs.push((shader.path.display().to_string(), output)),
            Err(error) => {
                assert!(error.message().starts_with(refusal), "{error}");
                causes.push(error.message().to_owned());
            }
        }
    }
    tally("refused:", causes.iter().map(String::as_str));
    assert!(rarity * causes.len() <= outputs.len() + causes.len(), "too many are refused");
    outputs
}

#[test]
#[ignore = "needs the shaders beyond the corpus, and Tint"]
fn tint_accepts_the_wgsl_of_shaders_beyond_the_corpus() {
    let mut texts = written("WGSL cannot express", 5, |module| {
        let mut module = module.clone();
        // What a port to WebGPU would do by itself.
        SubstituteOverrides::new().run(&mut module)?;
        PassWorkgroupIdAsArgument::new().run(&mut module)?;
        browser_wgsl(&module)
    });

    // Only wgpu has these extensions.
    let for_wgpu = ["enable wgpu_", "var<immediate>", "view_index"];
    texts.retain(|(_, text)| !for_wgpu.iter().any(|it| text.contains(it)));
    for (_, text) in &mut texts {
        // Vulkan leaves it to the author where a derivative is taken.
        text.insert_str(0, "diagnostic(off, derivative_uniformity);\n");
    }
    // Vulkan allows these too, and it takes `port_to_webgpu` to mend or refuse them.
    let for_vulkan = ["uniform control flow", "a vertex shader cannot use"];
    texts.retain(|(_, text)| {
        let error = shaderpass::wgsl::check("", text).err();
        !error.is_some_and(|it| for_vulkan.iter().any(|cause| it.message().contains(cause)))
    });
    assert_tint_accepts(&texts);
}

#[test]
#[ignore = "needs the shaders beyond the corpus, and DXC"]
fn dxc_accepts_the_hlsl_of_shaders_beyond_the_corpus() {
    assert_dxc_accepts(&written("the HLSL writer does not support", 5, |module| {
        let mut module = module.clone();
        // Direct3D gives each element of a binding array a register.
        RemapBindings::new().run(&mut module)?;
        hlsl::write_owned(module, &hlsl::WriteOptions::default())
    }));
}

#[test]
#[ignore = "needs the shaders beyond the corpus"]
fn the_text_form_holds_all_of_the_shaders_beyond_the_corpus() {
    for (shader, module) in modules(30) {
        let (name, text) = (shader.path.display(), module.to_string());
        let again: Module = text.parse().unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(again.to_string(), text, "{name}");
        again.validate().unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

#[test]
#[ignore = "needs the shaders beyond the corpus, spirv-tools and lavapipe"]
fn optimized_shaders_beyond_the_corpus_replace_their_originals() {
    let pipeline = optimize().build().unwrap();
    let verdicts = check_all(
        &modules(20),
        |(shader, _)| &shader.path,
        |(shader, module)| {
            let (module, _) = pipeline.transform(module.clone()).map_err(|it| it.to_string())?;
            let mut options = options_for(&module);
            options.optimize = true;
            let words = spirv::write_with(&module, &options).map_err(|error| error.to_string())?;
            drop_in::compare_public(shader, &shader.words(), &words)
        },
    );
    tally("shaders", verdicts.iter().map(|verdict| verdict.as_str()));
    assert!(verdicts.contains(&drop_in::Verdict::Same));
}

#[test]
#[ignore = "needs the shaders beyond the corpus, and spirv-opt"]
fn optimized_shaders_are_as_small_as_spirv_opt_makes_them() {
    let pipeline = optimize().build().unwrap();
    let mut options = spirv::WriteOptions::default();
    (options.clamp_indices, options.bound_loops, options.zero_workgroup_memory) =
        (false, false, false);
    (options.keep_overrides, options.optimize) = (true, true);
    let mut shaders = Shader::all_in(&beyond_path("khronos"));
    shaders.retain(|shader| shader.read().is_ok());
    let sizes = check_all(
        &shaders,
        |shader| &shader.path,
        |shader| {
            let (module, _) = pipeline.transform(shader.read()?).map_err(|it| it.to_string())?;
            let ours = spirv::write_owned(module, &options).map_err(|it| it.to_string())?;
            Ok((ours.len() as f64, spirv_opt_for_size(&shader.words())?.len() as f64))
        },
    );
    let sum = sizes.iter().map(|it| it.0).sum::<f64>() / sizes.iter().map(|it| it.1).sum::<f64>();
    let mut ratios: Vec<_> = sizes.iter().map(|(ours, theirs)| ours / theirs).collect();
    ratios.sort_by(f64::total_cmp);
    let median = ratios[ratios.len() / 2];
    println!(
        "{} shaders: {sum:.3} of spirv-opt -Os in sum, {median:.3} at the median",
        sizes.len()
    );
    assert!(sum <= 1.0 && median <= 1.05);
}
