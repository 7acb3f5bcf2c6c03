//! What connects a shader to its pipeline: stages, IO attributes and bindings.

use std::fmt;

use crate::ir::keyword::keywords;
use crate::ir::{BuiltinFn, Module, Op, Value};

keywords! {
    /// The stage of an entry point.
    Stage {
        Vertex = "vertex",
        Fragment = "fragment",
        Compute = "compute",
    }
}

keywords! {
    /// An input or output that the pipeline itself provides or consumes.
    Builtin {
        Position = "position",
        VertexIndex = "vertex_index",
        InstanceIndex = "instance_index",
        BaseVertex = "base_vertex",
        BaseInstance = "base_instance",
        DrawIndex = "draw_index",
        ViewIndex = "view_index",
        ClipDistances = "clip_distances",
        CullDistances = "cull_distances",
        PointSize = "point_size",
        PointCoord = "point_coord",
        FrontFacing = "front_facing",
        FragDepth = "frag_depth",
        PrimitiveIndex = "primitive_index",
        Barycentric = "barycentric",
        BarycentricNoPerspective = "barycentric_no_perspective",
        SampleIndex = "sample_index",
        SampleMask = "sample_mask",
        GlobalInvocationId = "global_invocation_id",
        LocalInvocationId = "local_invocation_id",
        LocalInvocationIndex = "local_invocation_index",
        WorkgroupId = "workgroup_id",
        NumWorkgroups = "num_workgroups",
        NumSubgroups = "num_subgroups",
        SubgroupId = "subgroup_id",
        SubgroupSize = "subgroup_size",
        SubgroupInvocationId = "subgroup_invocation_id",
        Layer = "layer",
        ViewportIndex = "viewport_index",
        HelperInvocation = "helper_invocation",
        SamplePosition = "sample_position",
        FragStencilRef = "frag_stencil_ref",
        DeviceIndex = "device_index",
        SubgroupEqMask = "subgroup_eq_mask",
        SubgroupGeMask = "subgroup_ge_mask",
        SubgroupGtMask = "subgroup_gt_mask",
        SubgroupLeMask = "subgroup_le_mask",
        SubgroupLtMask = "subgroup_lt_mask",
    }
}

keywords! {
    /// How a value varies across a primitive.
    Interpolation {
        Perspective = "perspective",
        Linear = "linear",
        Flat = "flat",
        /// The fragment stage gets the three vertices' values as an array.
        PerVertex = "per_vertex",
    }
}

keywords! {
    /// Where an interpolated value is taken.
    Sampling {
        Center = "center",
        Centroid = "centroid",
        Sample = "sample",
        First = "first",
        Either = "either",
    }
}

keywords! {
    /// When the depth test may run before a fragment shader.
    EarlyDepthTest {
        Force = "force",
        GreaterEqual = "greater_equal",
        LessEqual = "less_equal",
        Unchanged = "unchanged",
    }
}

keywords! {
    /// What a diagnostic filter makes of its rule.
    Severity {
        Off = "off",
        Info = "info",
        Warning = "warning",
        Error = "error",
    }
}

/// The attributes of a stage's input or output. They display as in the text form, each
/// followed by a space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Io {
    /// `@builtin`.
    pub builtin: Option<Builtin>,
    /// `@location`.
    pub location: Option<u32>,
    /// `@blend_src`.
    pub blend_source: Option<u32>,
    /// The first argument of `@interpolate`. The default is perspective.
    pub interpolation: Option<Interpolation>,
    /// The second argument of `@interpolate`.
    pub sampling: Option<Sampling>,
    /// `@invariant`.
    pub invariant: bool,
    /// `@component`: where in its location it starts, in units of 32 bits.
    pub component: Option<u32>,
    /// `@relaxed_io`: the value may be passed with about 16 bits of precision.
    pub relaxed_precision: bool,
}

impl Io {
    /// No attributes.
    pub const NONE: Self = Self {
        builtin: None,
        location: None,
        blend_source: None,
        interpolation: None,
        sampling: None,
        invariant: false,
        component: None,
        relaxed_precision: false,
    };

    /// `@builtin(builtin)`.
    pub const fn builtin(builtin: Builtin) -> Self {
        Self { builtin: Some(builtin), ..Self::NONE }
    }

    /// `@location(location)`.
    pub const fn location(location: u32) -> Self {
        Self { location: Some(location), ..Self::NONE }
    }
}

impl From<Builtin> for Io {
    fn from(builtin: Builtin) -> Self {
        Self::builtin(builtin)
    }
}

impl fmt::Display for Io {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(builtin) = self.builtin {
            write!(f, "@builtin({builtin}) ")?;
        }
        if let Some(location) = self.location {
            write!(f, "@location({location}) ")?;
        }
        if let Some(component) = self.component {
            write!(f, "@component({component}) ")?;
        }
        if let Some(source) = self.blend_source {
            write!(f, "@blend_src({source}) ")?;
        }
        match (self.interpolation, self.sampling) {
            (None, None) => {}
            (Some(kind), None) => write!(f, "@interpolate({kind}) ")?,
            (kind, Some(at)) => {
                write!(f, "@interpolate({}, {at}) ", kind.unwrap_or(Interpolation::Perspective))?;
            }
        }
        f.write_str(if self.invariant { "@invariant " } else { "" })?;
        f.write_str(if self.relaxed_precision { "@relaxed_io " } else { "" })
    }
}

/// Where a resource is bound. It displays as `group:binding`, and parses from that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    /// `@group`: the descriptor set.
    pub group: u32,
    /// `@binding`.
    pub binding: u32,
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.group, self.binding)
    }
}

impl std::str::FromStr for Binding {
    type Err = crate::Diagnostic;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once(':').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        let wrong = || Self::Err::new(format!("expected GROUP:BINDING, but found `{text}`"));
        numbers.map(|(group, binding)| Self { group, binding }).ok_or_else(wrong)
    }
}

/// The attributes of a value. Any parameter or result may have `precise`, `relaxed_precision` and
/// `zero_outside`; the others are for declarations. They display as in the text form, each followed
/// by a space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attributes {
    /// For an entry point's parameter, or an input or output variable.
    pub io: Io,
    /// For a resource.
    pub binding: Option<Binding>,
    /// `@id`, for an override, if it is below 65,536. See [`override_id`](Self::override_id).
    pub id: Option<u16>,
    /// `@coherent`, for a storage buffer or a storage texture.
    pub coherent: bool,
    /// `@volatile`, for a storage buffer or a storage texture.
    pub volatile: bool,
    /// `@id`, for an override, if it is 65,536 or more.
    pub wide_id: Option<u32>,
    /// `@aliased`: the resource shares its binding on purpose, as a second view of the same thing.
    pub aliased: bool,
    /// `@input_attachment_index`, for a texture that is an attachment.
    pub input_attachment: Option<u32>,
    /// `@precise`: the instruction must be rounded by itself, and not be fused or reordered.
    pub precise: bool,
    /// `@relaxed_precision`: the value may have about 16 bits of precision.
    pub relaxed_precision: bool,
    /// `@zero_outside`: a `textureLoad` out of range gives zero, as on a robust Vulkan device.
    pub zero_outside: bool,
}

impl Attributes {
    /// The `@id` of an override, whatever its size.
    pub fn override_id(&self) -> Option<u32> {
        self.id.map(u32::from).or(self.wide_id)
    }

    /// Sets the `@id` of an override.
    pub fn set_override_id(&mut self, id: u32) {
        self.id = id.try_into().ok();
        self.wide_id = self.id.is_none().then_some(id);
    }

    /// Without those that any value may have.
    pub(crate) fn without_precision(self) -> Self {
        Self { precise: false, relaxed_precision: false, zero_outside: false, ..self }
    }
}

impl Module {
    /// Whether a value has the attribute [`precise`](Attributes::precise).
    #[inline]
    pub fn is_precise(&self, value: Value) -> bool {
        self.attributes.get(&value).is_some_and(|attributes| attributes.precise)
    }

    /// Whether any value is `precise` or has `relaxed_precision`.
    #[doc(hidden)]
    pub fn has_precision_attributes(&self) -> bool {
        self.attributes.values().any(|it| it.precise || it.relaxed_precision)
    }

    /// Gives a result that stands for another value that value's `precise` and `relaxed_precision`.
    #[doc(hidden)]
    #[inline]
    pub fn copy_precision(&mut self, from: Value, to: Value) {
        if let Some(&old) = self.attributes.get(&from)
            && let Some(def) = self.def(to)
        {
            let is_texel = self.op(def) == Op::Builtin(BuiltinFn::TextureLoad);
            self.edit_attributes(to, |attributes| {
                attributes.precise |= old.precise;
                attributes.relaxed_precision |= old.relaxed_precision;
                attributes.zero_outside |= old.zero_outside && is_texel;
            });
        }
    }
}

impl fmt::Display for Attributes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Binding { group, binding }) = self.binding {
            write!(f, "@group({group}) @binding({binding}) ")?;
        }
        if let Some(index) = self.input_attachment {
            write!(f, "@input_attachment_index({index}) ")?;
        }
        if let Some(id) = self.override_id() {
            write!(f, "@id({id}) ")?;
        }
        f.write_str(if self.coherent { "@coherent " } else { "" })?;
        f.write_str(if self.volatile { "@volatile " } else { "" })?;
        f.write_str(if self.aliased { "@aliased " } else { "" })?;
        f.write_str(if self.precise { "@precise " } else { "" })?;
        f.write_str(if self.relaxed_precision { "@relaxed_precision " } else { "" })?;
        f.write_str(if self.zero_outside { "@zero_outside " } else { "" })?;
        self.io.fmt(f)
    }
}

/// WGSL's `diagnostic(severity, rule)`, for a module or a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiagnosticFilter {
    /// What the rule's findings become.
    pub severity: Severity,
    /// The rule, such as `derivative_uniformity`.
    pub rule: String,
}
