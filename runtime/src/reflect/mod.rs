//! What a host must know of a shader to build its bind group and vertex layouts.
//!
//! With the feature `serde`, a [`Reflection`] serializes to the JSON of `shaderpass reflect`. Types
//! and keywords are strings, spelt as in WGSL. Sizes are in bytes, and where an override decides
//! one, its default counts.
//!
//! ```
//! # extern crate shaderpass_runtime as shaderpass;
//! use shaderpass::reflect::Reflection;
//!
//! let module = "sir 1
//!     @group(1) @binding(2) %tint: ptr<uniform, vec4f> = var
//!     @fragment fn paint() -> @location(0) vec4f {
//!         %1: vec4f = load %tint
//!         return %1
//!     }".parse()?;
//! let tint = &Reflection::of(&module).resources[0];
//! assert_eq!((tint.group, tint.binding, tint.kind, tint.size), (1, 2, "uniform_buffer", Some(16)));
//! assert_eq!(tint.stages, ["fragment"]);
//! # Ok::<(), shaderpass::Diagnostic>(())
//! ```

mod gather;

macro_rules! records {
    ($($(#[$doc:meta])* pub struct $name:ident $fields:tt)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        #[non_exhaustive]
        pub struct $name $fields
    )*};
}

records! {
    /// The interface of a module.
    pub struct Reflection {
        /// The version of the JSON, which is 1. Later releases only add fields and kinds.
        pub format: u32,
        /// In the order of declaration.
        pub entry_points: Vec<EntryPoint>,
        /// All that are declared, by group and binding. A combined sampler is two at one binding.
        pub resources: Vec<Resource>,
        /// The immediates, or push constants.
        pub immediates: Vec<Immediates>,
        /// Those that buffers and immediates hold, each after the ones that it holds.
        pub structs: Vec<Struct>,
        /// The overrides, or specialization constants.
        pub overrides: Vec<Override>,
    }

    /// A function that a pipeline can start at.
    pub struct EntryPoint {
        /// What the host calls it.
        pub name: String,
        /// `vertex`, `fragment` or `compute`.
        pub stage: &'static str,
        /// For a compute stage, unless it waits for an override that has no default.
        pub workgroup_size: Option<[u32; 3]>,
        /// With structs flattened.
        pub inputs: Vec<Varying>,
        /// Likewise.
        pub outputs: Vec<Varying>,
        /// Those that it uses, by itself or through calls.
        pub resources: Vec<UsedResource>,
    }

    /// An input or an output. It has a location or a builtin.
    pub struct Varying {
        /// Empty if it has none.
        pub name: String,
        /// Such as `vec3f`.
        pub r#type: String,
        /// `@location`.
        pub location: Option<u32>,
        /// The first lane that it takes at its location, if it shares that.
        pub component: Option<u32>,
        /// `@blend_src`.
        pub blend_source: Option<u32>,
        /// Such as `position`.
        pub builtin: Option<&'static str>,
        /// Such as `flat`, if it is stated.
        pub interpolation: Option<&'static str>,
        /// Such as `centroid`, if it is stated.
        pub sampling: Option<&'static str>,
    }

    /// Names one of [`Reflection::resources`].
    pub struct UsedResource {
        /// Empty if it has none.
        pub name: String,
        /// The group, or descriptor set.
        pub group: u32,
        /// The binding in that group.
        pub binding: u32,
    }

    /// Something that the host binds.
    pub struct Resource {
        /// Empty if it has none.
        pub name: String,
        /// The group, or descriptor set.
        pub group: u32,
        /// The binding in that group.
        pub binding: u32,
        /// `uniform_buffer`, `storage_buffer`, `texture`, `storage_texture`, `external_texture`,
        /// `texel_buffer`, `storage_texel_buffer`, `input_attachment`, `sampler`,
        /// `comparison_sampler` or `acceleration_structure`.
        pub kind: &'static str,
        /// `read`, `write`, `read_write` or `atomic`.
        pub access: &'static str,
        /// The least that a buffer holds. An array of open length counts with one element.
        pub size: Option<u32>,
        /// That of one resource, or of what one buffer holds.
        pub r#type: String,
        /// The length of a binding array, or 0 if the host decides it.
        pub count: Option<u32>,
        /// The stages that use it.
        pub stages: Vec<&'static str>,
        /// For each kind of texture.
        pub texture: Option<Texture>,
    }

    /// The view that a texture needs.
    pub struct Texture {
        /// `1d`, `2d`, `3d` or `cube`, perhaps with `_array`; or `buffer`.
        pub dimension: String,
        /// `float`, `sint`, `uint` or `depth`.
        pub sample_type: &'static str,
        /// Whether a texel has several samples.
        pub multisampled: bool,
        /// That of a storage texture, if it is stated.
        pub format: Option<&'static str>,
        /// The index of an input attachment.
        pub attachment: Option<u32>,
    }

    /// A variable of immediates.
    pub struct Immediates {
        /// Empty if it has none.
        pub name: String,
        /// What it holds.
        pub r#type: String,
        /// From byte 0 to its end.
        pub size: u32,
        /// The stages that use it.
        pub stages: Vec<&'static str>,
    }

    /// The layout of a struct.
    pub struct Struct {
        /// As types spell it.
        pub name: String,
        /// With any padding at its end.
        pub size: u32,
        /// Its alignment.
        pub align: u32,
        /// By offset.
        pub members: Vec<Member>,
    }

    /// A member of a struct.
    pub struct Member {
        /// Its name.
        pub name: String,
        /// Such as `array<Light, 4>`.
        pub r#type: String,
        /// From the start of its struct.
        pub offset: u32,
        /// That of its type.
        pub size: u32,
        /// From one element of an array, or one column of a matrix, to the next.
        pub stride: Option<u32>,
    }

    /// A constant that the host can set.
    pub struct Override {
        /// Empty if it has none.
        pub name: String,
        /// `@id`, or `constant_id`.
        pub id: Option<u32>,
        /// A scalar type.
        pub r#type: String,
        /// With `false` as 0 and `true` as 1, if there is one and it waits for no other override.
        pub default: Option<f64>,
    }
}
