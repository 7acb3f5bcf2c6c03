//! Reflection against that of naga and of SPIRV-Cross.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::process::Command;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use serde_json::Value;
use shaderpass::Format;
use shaderpass::reflect::{Reflection, Resource, Varying};

use crate::checkers::run;
use crate::corpus::CORPUS;
use crate::shaders::{Shader, beyond_path, check_all};

fn same<T: Debug + PartialEq>(what: &str, ours: T, theirs: T) -> Result<(), String> {
    if ours == theirs { Ok(()) } else { Err(format!("{what}: {ours:?}, and not {theirs:?}")) }
}

fn locations(varyings: &[Varying]) -> BTreeSet<u32> {
    varyings.iter().filter_map(|it| it.location).collect()
}

fn nagas_kind(module: &naga::Module, var: &naga::GlobalVariable) -> (&'static str, Option<u32>) {
    use naga::{AddressSpace, ImageClass, TypeInner};
    let mut one = &module.types[var.ty].inner;
    if let TypeInner::BindingArray { base, .. } = one {
        one = &module.types[*base].inner;
    }
    let kind = match (one, var.space) {
        (_, AddressSpace::Uniform) => return ("uniform_buffer", Some(one.size(module.to_ctx()))),
        (_, AddressSpace::Storage { .. }) => {
            return ("storage_buffer", Some(one.size(module.to_ctx())));
        }
        (TypeInner::Sampler { comparison: true }, _) => "comparison_sampler",
        (TypeInner::Sampler { .. }, _) => "sampler",
        (TypeInner::Image { class: ImageClass::Storage { .. }, .. }, _) => "storage_texture",
        (TypeInner::Image { class: ImageClass::External, .. }, _) => "external_texture",
        (TypeInner::Image { .. }, _) => "texture",
        _ => "acceleration_structure",
    };
    (kind, None)
}

fn nagas_locations(
    module: &naga::Module,
    fields: Vec<(naga::Handle<naga::Type>, Option<naga::Binding>)>,
) -> BTreeSet<u32> {
    let mut bindings = Vec::new();
    for (ty, binding) in fields {
        bindings.extend(binding);
        if let naga::TypeInner::Struct { members, .. } = &module.types[ty].inner {
            bindings.extend(members.iter().filter_map(|member| member.binding.clone()));
        }
    }
    let location = |binding| match binding {
        naga::Binding::Location { location, .. } => Some(location),
        naga::Binding::BuiltIn(_) => None,
    };
    bindings.into_iter().filter_map(location).collect()
}

fn check_against_naga(shader: &Shader) -> Result<(), String> {
    let (ours, theirs) = (Reflection::of(&shader.read()?), shader.read_by_naga()?);
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&theirs).unwrap();
    let bound =
        || theirs.global_variables.iter().filter_map(|(id, var)| Some((id, var, var.binding?)));
    let own = |it: &Resource| (it.group, it.binding, (it.kind, it.size));
    let resources = bound().map(|(_, var, at)| (at.group, at.binding, nagas_kind(&theirs, var)));
    same("resources", BTreeSet::from_iter(ours.resources.iter().map(own)), resources.collect())?;
    for layout in &ours.structs {
        let found = theirs.types.iter().find(|(_, ty)| ty.name.as_ref() == Some(&layout.name));
        if let Some(naga::TypeInner::Struct { members, span }) = found.map(|(_, ty)| &ty.inner) {
            let offsets = Vec::from_iter(layout.members.iter().map(|it| it.offset));
            same(
                &layout.name,
                (layout.size, offsets),
                (*span, members.iter().map(|it| it.offset).collect()),
            )?;
        }
    }
    let overrides = theirs
        .overrides
        .iter()
        .filter_map(|(_, it)| Some((it.name.clone()?, it.id.map(u32::from))));
    let own = ours.overrides.iter().map(|it| (it.name.clone(), it.id));
    same("overrides", BTreeSet::from_iter(own), overrides.collect())?;
    same("entry points", ours.entry_points.len(), theirs.entry_points.len())?;
    for (index, entry) in theirs.entry_points.iter().enumerate() {
        let own = ours
            .entry_points
            .iter()
            .find(|it| it.name == entry.name)
            .ok_or("an entry point is missing")?;
        same("stage", own.stage, &format!("{:?}", entry.stage).to_lowercase())?;
        if own.stage == "compute" && entry.workgroup_size_overrides.is_none() {
            same("workgroup size", own.workgroup_size, Some(entry.workgroup_size))?;
        }
        let inputs = entry.function.arguments.iter().map(|it| (it.ty, it.binding.clone()));
        same("inputs", locations(&own.inputs), nagas_locations(&theirs, inputs.collect()))?;
        let outputs = entry.function.result.iter().map(|it| (it.ty, it.binding.clone()));
        same("outputs", locations(&own.outputs), nagas_locations(&theirs, outputs.collect()))?;
        // WGSL counts a resource that is only mentioned, and naga does not.
        let used = BTreeSet::from_iter(own.resources.iter().map(|it| (it.group, it.binding)));
        for (id, _, at) in bound().filter(|(id, ..)| !info.get_entry_point(index)[*id].is_empty()) {
            same(&format!("the use of {id:?}"), used.contains(&(at.group, at.binding)), true)?;
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs the corpus and spirv-as"]
fn reflection_of_the_corpus_agrees_with_naga() {
    let shaders: Vec<_> = CORPUS.iter().filter(|it| it.format == Format::Wgsl).collect();
    println!("{} agree", check_all(&shaders, |it| &it.path, |it| check_against_naga(it)).len());
}

/// The lists of SPIRV-Cross, and the kinds of ours that each stands for.
const LISTS: [(&str, &[&str]); 8] = [
    ("ubos", &["uniform_buffer"]),
    ("ssbos", &["storage_buffer"]),
    ("textures", &["texture", "sampler"]),
    ("separate_images", &["texture"]),
    ("separate_samplers", &["sampler"]),
    ("images", &["storage_texture"]),
    ("subpass_inputs", &["input_attachment"]),
    ("acceleration_structures", &["acceleration_structure"]),
];

fn check_against_spirv_cross(shader: &Shader) -> Result<bool, String> {
    let Ok(module) = shader.read() else { return Ok(false) };
    let mut command = Command::new("spirv-cross");
    let json = run(command.arg(&shader.path).arg("--reflect"), &[])?;
    let (ours, theirs) = (Reflection::of(&module), serde_json::from_slice::<Value>(&json).unwrap());
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let number = |value: &Value| value.as_u64().unwrap_or(0) as u32;

    let mut resources = BTreeSet::new();
    for (name, kinds) in LISTS {
        for resource in list(&theirs[name]) {
            let at = (number(&resource["set"]), number(&resource["binding"]));
            resources.extend(kinds.iter().map(|&kind| (at, kind)));
            let own = ours.resources.iter().find(|it| (it.group, it.binding) == at);
            let Some(layout) =
                own.and_then(|own| ours.structs.iter().find(|it| it.name == own.r#type))
            else {
                continue;
            };
            let members = list(&theirs["types"][resource["type"].as_str().unwrap()]["members"]);
            for offset in members.iter().map(|member| number(&member["offset"])) {
                same("a member", layout.members.iter().any(|it| it.offset == offset), true)?;
            }
            same("room", layout.size >= number(&resource["block_size"]), true)?;
        }
    }
    let plain = |kind| match kind {
        "comparison_sampler" => "sampler",
        "texel_buffer" => "texture",
        "storage_texel_buffer" => "storage_texture",
        kind => kind,
    };
    let own = ours.resources.iter().map(|it| ((it.group, it.binding), plain(it.kind)));
    same("resources", own.collect(), resources)?;
    same("push constants", ours.immediates.len(), list(&theirs["push_constants"]).len())?;
    let ids =
        list(&theirs["specialization_constants"]).iter().map(|it| number(&it["id"])).collect();
    same("ids", BTreeSet::from_iter(ours.overrides.iter().filter_map(|it| it.id)), ids)?;

    let (own, entry) = (&ours.entry_points[0], &theirs["entryPoints"][0]);
    same("name", own.name.as_str(), entry["name"].as_str().unwrap())?;
    same("stage", &own.stage[..4], entry["mode"].as_str().unwrap())?;
    for (axis, size) in list(&entry["workgroup_size"]).iter().enumerate() {
        if entry["workgroup_size_is_spec_constant_id"][axis] == false {
            same("workgroup size", own.workgroup_size.map(|it| it[axis]), Some(number(size)))?;
        }
    }
    for (name, own) in [("inputs", &own.inputs), ("outputs", &own.outputs)] {
        for varying in list(&theirs[name]).iter().filter(|it| !it["location"].is_null()) {
            same(name, locations(own).contains(&number(&varying["location"])), true)?;
        }
    }
    Ok(true)
}

#[test]
#[ignore = "needs the shaders beyond the corpus, and SPIRV-Cross"]
fn reflection_of_vulkan_samples_from_beyond_agrees_with_spirv_cross() {
    let mut shaders = Shader::sample_in(&beyond_path("khronos"), 100);
    // SPIRV-Cross cannot read its forward references.
    shaders.retain(|shader| !shader.is_among(&["hlsl/relaxed_demo.comp.spv"]));
    let were_read = check_all(&shaders, |it| &it.path, check_against_spirv_cross);
    let count = were_read.into_iter().filter(|&was_read| was_read).count();
    println!("{count} agree");
    assert!(10 * count > 9 * shaders.len());
}
