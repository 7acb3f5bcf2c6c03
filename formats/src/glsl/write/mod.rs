//! Writing GLSL for OpenGL, OpenGL ES and WebGL 2, which naga prints.

mod lacking;
mod layout;
mod mending;
mod textures;
mod version;

use naga::back::glsl;
use shaderpass_passes::*;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;
pub use version::Version;

use crate::lowering::{as_one_pass, write_options};
use crate::via_naga::printing::{last_steps, print, refuse};
use crate::via_naga::slots::{Slot, Slots};

write_options! {
    /// Without `entry`: the stage of the entry point to write. A file of GLSL holds only one.
    pub stage: Option<Stage>,
    /// By default, 310 es.
    pub version: Version,
    /// Whether the y of the position is negated.
    pub flip_y: bool,
}

/// GLSL, and what its host must know.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The shader.
    pub text: String,
    /// Its stage.
    pub stage: Stage,
    /// Where each resource is bound. All entry points of a module agree.
    pub slots: Vec<Slot>,
    /// The uniform that the host sets to the draw's first instance, if there is one.
    pub first_instance: Option<&'static str>,
}

/// Writes one entry point as GLSL. The depth of a position is taken to OpenGL's range, -1 to 1.
///
/// ```
/// # use shaderpass_formats::{glsl, wgsl};
/// let module = wgsl::read("@fragment fn paint() -> @location(0) vec4f { return vec4f(1); }")?;
/// let mut options = glsl::WriteOptions::default();
/// options.version = "300es".parse()?;
/// assert!(glsl::write_with(&module, &options)?.text.starts_with("#version 300 es"));
/// # Ok::<(), shaderpass_runtime::Diagnostic>(())
/// ```
pub fn write_with(module: &Module, options: &WriteOptions) -> Result<Output, Diagnostic> {
    let (name, stage) = chosen_entry_point(module, options)?;
    let is_es = options.version.is_es();
    if is_es {
        refuse(module, "GLSL", lacking::query_of_es(module, &name))?;
    }
    let mut module = module.clone();
    let numbering = Slots::assign(&mut module, kind_of)?;
    let module = lower(module, &WriteOptions { entry: Some(name.clone()), ..options.clone() })?;
    refuse(&module, "GLSL", lacking::first(&module, options.version))?;
    let bound = numbering.of(&module)?;
    let takes_instance = |entry| module.find_input(entry, Builtin::InstanceIndex).is_some();
    let first_instance = module.entry_points().into_iter().any(takes_instance);
    let first_instance = first_instance.then_some(glsl::FIRST_INSTANCE_BINDING);

    print(&module, "GLSL", |theirs, info| {
        let settings = glsl::Options {
            version: options.version.0,
            writer_flags: glsl::WriterFlags::empty(),
            binding_map: bound.iter().map(|&(at, index, _)| (at, index)).collect(),
            zero_initialize_workgroup_memory: false,
        };
        let shader_stage = theirs.entry_points[0].stage;
        let pipeline = glsl::PipelineOptions { shader_stage, entry_point: name, multiview: None };
        let mut text = String::new();
        let names =
            glsl::Writer::new(&mut text, theirs, info, &settings, &pipeline, Default::default())
                .and_then(|mut writer| writer.write())
                .map_err(|error| error.to_string())?;
        let binding_of =
            |var: naga::Handle<naga::GlobalVariable>| theirs.global_variables[var].binding;
        let mut slots = Vec::new();
        for (at, _, mut slot) in bound {
            let block = names.uniforms.iter().find(|(var, _)| binding_of(**var) == Some(at));
            let texture =
                names.texture_mapping.iter().find(|it| binding_of(it.1.texture) == Some(at));
            slot.identifier = block.map(|it| it.1).or(texture.map(|it| it.0)).cloned();
            if let Some(at) = texture.and_then(|it| binding_of(it.1.sampler?)) {
                slot.sampler = numbering.former(Binding { group: at.group, binding: at.binding });
            }
            slots.push(slot);
        }
        Ok(Output { text: mending::mend(&text), stage, slots, first_instance })
    })
}

fn chosen_entry_point(
    module: &Module,
    options: &WriteOptions,
) -> Result<(String, Stage), Diagnostic> {
    let mut entries = match &options.entry {
        Some(name) => vec![module.find_entry_point(name)?],
        None => module.entry_points(),
    };
    entries.retain(|&entry| options.stage.is_none_or(|it| module.stage(entry) == Some(it)));
    let names: Vec<_> = entries.iter().map(|&entry| module.function_name(entry)).collect();
    let message = match (&entries[..], options.stage) {
        (&[only], _) => {
            return Ok((names[0].to_owned(), module.stage(only).unwrap_or(Stage::Compute)));
        }
        ([], Some(stage)) => format!("there is no {stage} entry point to write as GLSL"),
        ([], None) => "GLSL needs an entry point, and there is none".to_owned(),
        _ => format!("GLSL holds one entry point; choose among `{}`", names.join("`, `")),
    };
    Err(Diagnostic::new(message).at(module.source(), Origin::Unknown, ""))
}

fn lower(mut module: Module, options: &WriteOptions) -> Result<Module, Diagnostic> {
    let run = |steps: PipelineBuilder, module| {
        let pipeline = steps.validation(as_one_pass(options.validation)).build()?;
        Ok::<_, Diagnostic>(pipeline.transform(module)?.0)
    };
    if options.flip_y {
        crate::position::flip_y(&mut module);
    }
    crate::position::widen_depth(&mut module);
    let steps = options.shared_steps(SubstituteOverrides::new());
    let mut module = run(steps.pass(SpecializePointerArguments::new()), module)?;
    textures::adapt(&mut module, options.version.is_es());

    let mut steps = Pipeline::builder();
    let [uniform, storage] =
        [AddressSpace::Uniform, AddressSpace::Storage].map(|it| layout::has_misfit(&module, it));
    if uniform || storage {
        steps = steps.pass(SplitBufferAccesses::new());
    }
    if uniform {
        steps = steps.pass(FlattenUniformBuffers::new());
    }
    if storage {
        steps = steps.pass(AddressBuffersByByte::new()).pass(AddressBuffersByWord::new());
    }
    run(steps.pass(last_steps()), module)
}

fn kind_of(module: &Module, var: Value) -> Option<&'static str> {
    match module.type_kind(module.resource_type(module.ty(var))) {
        TypeKind::Pointer(to) if to.space == AddressSpace::Uniform => Some("uniform block"),
        TypeKind::Pointer(_) => Some("storage block"),
        TypeKind::Texture(Texture { class: TextureClass::Storage(..), .. }) => Some("image unit"),
        TypeKind::Texture(_) => Some("texture unit"),
        _ => None,
    }
}
