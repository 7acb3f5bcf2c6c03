//! The Metal Shading Language 2.4, which naga prints. No Metal compiler checks what is written.
//!
//! ```
//! # use shaderpass_formats::{msl, wgsl};
//! let module = wgsl::read(
//!     "@group(2) @binding(5) var<uniform> tint: vec4f;
//!      @fragment fn paint() -> @location(0) vec4f { return tint; }",
//! )?;
//! let output = msl::write_with(&module, &msl::WriteOptions::default())?;
//! assert!(output.text.contains("tint [[buffer(0)]]"));
//! assert_eq!(output.slots[0].to_string(), "bind `tint` (2:5) to buffer 0");
//! # Ok::<(), shaderpass_runtime::Diagnostic>(())
//! ```

use naga::back::msl;
use shaderpass_passes::SubstituteOverrides;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;

use crate::lowering::{as_one_pass, write_options};
use crate::via_naga::printing::{first_of_type, last_steps, print, refusal, refuse};
use crate::via_naga::slots::{Slot, Slots};

write_options! {
    /// Whether the y of the position is negated.
    pub flip_y: bool,
}

/// MSL, and what its host must know.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The shader.
    pub text: String,
    /// Where each resource is bound. All entry points of a module agree.
    pub slots: Vec<Slot>,
    /// The name of each entry point in the module, and in the text.
    pub entry_points: Vec<(String, String)>,
}

/// Writes a module as MSL, with the default options.
pub fn write(module: &Module) -> Result<String, Diagnostic> {
    Ok(write_with(module, &WriteOptions::default())?.text)
}

/// [`write()`], with options, and with what the host must know.
pub fn write_with(module: &Module, options: &WriteOptions) -> Result<Output, Diagnostic> {
    let mut module = module.clone();
    let numbering = Slots::assign(&mut module, kind_of)?;
    if options.flip_y {
        crate::position::flip_y(&mut module);
    }
    let steps = options.shared_steps(SubstituteOverrides::new()).pass(last_steps());
    let (module, _) =
        steps.validation(as_one_pass(options.validation)).build()?.transform(module)?;

    refuse(&module, "MSL", first_of_type(&module, is_lacking))?;
    let (mut resources, mut slots) = (msl::EntryPointResources::default(), Vec::new());
    for (at, index, slot) in numbering.of(&module)? {
        let target = resources.resources.entry(at).or_default();
        match slot.kind {
            "buffer" => target.buffer = Some(index),
            "texture" => target.texture = Some(index),
            _ => target.sampler = Some(msl::BindSamplerTarget::Resource(index)),
        }
        target.mutable = true;
        slots.push(slot);
    }
    if let Some(slot) = slot_for_sizes(&module, numbering.count("buffer") as u32)? {
        resources.sizes_buffer = slot.index.try_into().ok();
        slots.push(slot);
    }
    print(&module, "MSL", |theirs, info| {
        let names = theirs.entry_points.iter().map(|entry| entry.name.clone());
        // The lowering has done all that the options ask for.
        let settings = msl::Options {
            lang_version: (2, 4),
            per_entry_point_map: names.clone().map(|name| (name, resources.clone())).collect(),
            fake_missing_bindings: false,
            zero_initialize_workgroup_memory: false,
            force_loop_bounding: false,
            ..Default::default()
        };
        let has_point_size = |entry| module.find_output(entry, Builtin::PointSize).is_some();
        let pipeline = msl::PipelineOptions {
            allow_and_force_point_size: module.entry_points().into_iter().any(has_point_size),
            vertex_pulling_transform: false,
            ..Default::default()
        };
        let (text, written) =
            msl::write_string(theirs, info, &settings, &pipeline).map_err(|it| it.to_string())?;
        let mut entry_points = Vec::new();
        for (name, outcome) in names.zip(written.entry_point_names) {
            entry_points.push((name, outcome.map_err(|error| error.to_string())?));
        }
        Ok(Output { text, slots, entry_points })
    })
}

fn is_lacking(kind: TypeKind) -> bool {
    match kind {
        TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _) | TypeKind::Matrix(scalar, ..) => {
            scalar == Scalar::F64
        }
        TypeKind::AccelerationStructure { vertex_return }
        | TypeKind::RayQuery { vertex_return } => vertex_return,
        TypeKind::Texture(texture) => texture.class == TextureClass::External,
        _ => false,
    }
}

fn kind_of(module: &Module, var: Value) -> Option<&'static str> {
    Some(match module.type_kind(module.ty(var)) {
        TypeKind::Sampler | TypeKind::ComparisonSampler => "sampler",
        TypeKind::Texture(_) => "texture",
        // An array of resources too, which is an argument buffer.
        _ => "buffer",
    })
}

/// Metal does not tell a shader how long a buffer is.
fn slot_for_sizes(module: &Module, index: u32) -> Result<Option<Slot>, Diagnostic> {
    let is_open = module.types_holding(|ty| {
        matches!(module.type_kind(ty), TypeKind::Array { length: ArrayLength::Runtime, .. })
    });
    let mut names = Vec::new();
    for var in module.globals() {
        let Some(to) = module.target(var) else { continue };
        let name = module.name(var).unwrap_or("");
        match module.type_kind(to.pointee) {
            TypeKind::BindingArray { element, .. } if is_open[element] => {
                let Some(count) = module.element_count(to.pointee) else {
                    let origin = module.def(var).map_or(Origin::Unknown, |def| module.origin(def));
                    let what = "an array of open length, of buffers of open length";
                    return Err(refusal(module, "MSL", origin, what));
                };
                names.push(format!("`{name}[0]` to `{name}[{}]`", count - 1));
            }
            _ if is_open[to.pointee] => names.push(format!("`{name}`")),
            _ => {}
        }
    }
    if names.is_empty() {
        return Ok(None);
    }
    let name = format!("a `u32` for the size in bytes of each of {}", names.join(", "));
    Ok(Some(Slot { name, binding: None, kind: "buffer", index, identifier: None, sampler: None }))
}
