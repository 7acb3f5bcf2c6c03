//! What connects a shader to its pipeline: stages, IO attributes and bindings.

use std::fmt;

use crate::ir::keyword::keywords;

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

/// The attributes of a stage's input or output. They display as in WGSL, each followed by a space.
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
        f.write_str(if self.invariant { "@invariant " } else { "" })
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

/// The attributes of a parameter, a module-scope variable or an override. They display as in WGSL,
/// each followed by a space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attributes {
    /// For an entry point's parameter, or an input or output variable.
    pub io: Io,
    /// For a resource.
    pub binding: Option<Binding>,
    /// `@id`, for an override.
    pub id: Option<u16>,
    /// `@coherent`, for a storage buffer.
    pub coherent: bool,
    /// `@volatile`, for a storage buffer.
    pub volatile: bool,
}

impl fmt::Display for Attributes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Binding { group, binding }) = self.binding {
            write!(f, "@group({group}) @binding({binding}) ")?;
        }
        if let Some(id) = self.id {
            write!(f, "@id({id}) ")?;
        }
        f.write_str(if self.coherent { "@coherent " } else { "" })?;
        f.write_str(if self.volatile { "@volatile " } else { "" })?;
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
