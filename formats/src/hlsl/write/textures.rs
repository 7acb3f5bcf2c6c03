//! Textures: their types, and the methods that read and write them.

use shaderpass_runtime::prelude::*;

use super::{Writer, Written};
use crate::print::precedence::Level;

/// Whether a texture is an unordered access view.
pub fn is_writable(texture: Texture) -> bool {
    matches!(texture.class, TextureClass::Storage(_, access) if access.writes())
}

/// Only a texture of scalars takes atomics.
fn is_atomic(texture: Texture) -> bool {
    matches!(texture.class, TextureClass::Storage(_, AccessMode::Atomic))
}

impl Writer<'_> {
    pub(super) fn texture_type(&mut self, texture: Texture) -> Written {
        let shape = match (texture.class, texture.dimension) {
            (TextureClass::External, _) => return self.refuse("external textures"),
            (TextureClass::Storage(..), Dimension::Cube) => return self.refuse("a storage cube"),
            (_, Dimension::D1) => "1D",
            (_, Dimension::D2) if texture.multisampled => "2DMS",
            (_, Dimension::D2) => "2D",
            (_, Dimension::D3) => "3D",
            _ => "Cube",
        };
        let range = match texture.class {
            TextureClass::Storage(format, _) if format.name().ends_with("unorm") => "unorm ",
            TextureClass::Storage(format, _) if format.name().ends_with("snorm") => "snorm ",
            _ => "",
        };
        let (access, range) = if is_writable(texture) { ("RW", range) } else { ("", "") };
        let layers = if texture.arrayed { "Array" } else { "" };
        put!(self, "{access}Texture{shape}{layers}<{range}");
        let is_scalar = texture.class == TextureClass::Depth || is_atomic(texture);
        self.base_type(Type::vector(texture.scalar(), if is_scalar { 1 } else { 4 }))?;
        self.push(">");
        Ok(())
    }

    /// The texture that a call is for, and its type.
    fn texture_of(&self, call: &BuiltinCall) -> Written<(Value, Texture)> {
        let texture = self.module.argument(call, "texture");
        match texture.map(|value| (value, self.module.type_kind(self.module.ty(value)))) {
            Some((value, TypeKind::Texture(kind))) => Ok((value, kind)),
            _ => self.refuse(format_args!("`{}`", call.function)),
        }
    }

    /// One vector of the coordinates and of the arguments of these names.
    fn coordinates(
        &mut self,
        call: &BuiltinCall,
        scalar: Scalar,
        names: &[&str],
    ) -> Written<Level> {
        let module = self.module;
        let parts: Vec<_> = names.iter().filter_map(|name| module.argument(call, name)).collect();
        let lanes = |&part: &Value| module.ty(part).as_lanes().map_or(0, |(_, lanes)| lanes);
        let ty = Type::vector(scalar, parts.iter().map(lanes).sum());
        match parts[..] {
            [only] if module.ty(only) == ty => self.value(only),
            _ => self.base_type(ty).and_then(|()| self.arguments(&parts)),
        }
    }

    fn more_arguments(&mut self, call: &BuiltinCall, names: &[&str]) -> Written {
        for argument in names.iter().filter_map(|name| self.module.argument(call, name)) {
            self.push(", ");
            self.value(argument)?;
        }
        Ok(())
    }

    /// `texture[coordinates]`.
    fn texel(&mut self, call: &BuiltinCall, texture: Value) -> Written {
        self.within(texture, Level::Primary)?;
        self.push("[");
        self.coordinates(call, Scalar::U32, &["coords", "layer"]).map(|_| self.push("]"))
    }

    pub(super) fn texture_call(&mut self, call: &BuiltinCall) -> Written<Level> {
        use BuiltinFn::*;
        let (texture, kind) = self.texture_of(call)?;
        let method = match call.function {
            TextureSample => ".Sample",
            TextureSampleBias => ".SampleBias",
            TextureSampleLevel => ".SampleLevel",
            TextureSampleGrad => ".SampleGrad",
            TextureSampleCompare => ".SampleCmp",
            TextureSampleCompareLevel => ".SampleCmpLevelZero",
            TextureGatherCompare => ".GatherCmp",
            TextureGather => match self.module.as_index(call.args[0]) {
                Some(lane) => {
                    [".GatherRed", ".GatherGreen", ".GatherBlue", ".GatherAlpha"][lane as usize]
                }
                None => ".Gather",
            },
            TextureLoad => return self.texture_load(call, texture, kind),
            TextureStore => {
                self.texel(call, texture)?;
                self.push(" = ");
                self.within(call.args[call.args.len() - 1], Level::Primary)?;
                self.push(if is_atomic(kind) { ".x" } else { "" });
                return Ok(Level::Primary);
            }
            function => {
                let Some(operation) = function.name().strip_prefix("textureAtomic") else {
                    return self.refuse(format_args!("`{function}` of a `{kind}`"));
                };
                return self.around(&format!("Interlocked{operation}"), |writer| {
                    writer.texel(call, texture)?;
                    writer.more_arguments(call, &["value"])
                });
            }
        };
        self.within(texture, Level::Primary)?;
        self.around(method, |writer| {
            writer.module.argument(call, "sampler").map(|it| writer.value(it)).transpose()?;
            writer.push(", ");
            writer.coordinates(call, Scalar::F32, &["coords", "layer"])?;
            writer.more_arguments(call, &["bias", "level", "ddx", "ddy", "depth", "offset"])
        })
    }

    fn texture_load(
        &mut self,
        call: &BuiltinCall,
        texture: Value,
        kind: Texture,
    ) -> Written<Level> {
        if is_atomic(kind) {
            return self.converted(Type::vector(kind.scalar(), 4), |writer| {
                writer.texel(call, texture).map(|()| writer.push(", 0, 0, 1"))
            });
        }
        if let TextureClass::Storage(..) = kind.class {
            return self.texel(call, texture).map(|()| Level::Primary);
        }
        self.within(texture, Level::Primary)?;
        self.around(".Load", |writer| {
            writer.coordinates(call, Scalar::I32, &["coords", "layer", "level"])?;
            writer.more_arguments(call, &["sample"])
        })
    }

    /// The statements that give a new variable the size of a texture, or one of its counts.
    pub(super) fn texture_query(&mut self, call: &BuiltinCall, result: Value) -> Written {
        let (texture, kind) = self.texture_of(call)?;
        let extents =
            kind.dimension.coordinates().min(if kind.dimension == Dimension::D3 { 3 } else { 2 })
                as usize;
        let count = extents + usize::from(kind.arrayed) + usize::from(!is_writable(kind));
        let size = self.names.temporary("size");
        put!(self, "uint4 {size}");
        self.next_statement();
        self.within(texture, Level::Primary)?;
        self.around(".GetDimensions", |writer| {
            match writer.module.argument(call, "level") {
                Some(level) => writer.value(level).map(|_| writer.push(", "))?,
                None => {
                    writer.push(if is_writable(kind) || kind.multisampled { "" } else { "0u, " })
                }
            }
            writer.separated("xyzw"[..count].chars(), |writer, lane| {
                put!(writer, "{size}.{lane}");
                Ok(())
            })
        })?;
        self.next_statement();
        let lanes = match call.function {
            BuiltinFn::TextureDimensions => 0..extents,
            BuiltinFn::TextureNumLayers => extents..extents + 1,
            _ => count - 1..count,
        };
        self.declare(result)?;
        put!(self, " = {size}.{}", &"xyzw"[lanes]);
        Ok(())
    }
}
