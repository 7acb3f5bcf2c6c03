//! Textures: their types, and the methods that read and write them.

use shaderpass_runtime::internals::Family;
use shaderpass_runtime::prelude::*;

use super::Writer;
use crate::print::precedence::Level;
use crate::print::{Written, put};

/// Whether a texture is an unordered access view.
pub fn is_writable(texture: Texture) -> bool {
    matches!(texture.class, TextureClass::Storage(_, access) if access.writes())
}

/// The types of the textures that atomics work on.
pub fn updated_atomically(module: &Module) -> Vec<Texture> {
    let is_atomic = |module: &Module, inst| matches!(module.op(inst), Op::Builtin(it) if it.family() == Family::TextureAtomic);
    let is_storage = |ty| matches!(module.type_kind(ty), TypeKind::Texture(it) if is_writable(it));
    let mut textures = Vec::new();
    if !module.types().any(is_storage) {
        return textures;
    }
    for call in module.find_where(is_atomic) {
        if let TypeKind::Texture(texture) = module.type_kind(module.ty(module.operands(call)[0]))
            && !textures.contains(&texture)
        {
            textures.push(texture);
        }
    }
    textures
}

/// The method of a texture that samples or gathers.
fn sampling_method(module: &Module, call: &BuiltinCall) -> Option<&'static str> {
    use BuiltinFn::*;
    Some(match call.function {
        TextureSample => ".Sample",
        TextureSampleBias | TextureSampleMinLevel => ".SampleBias",
        TextureSampleLevel => ".SampleLevel",
        TextureSampleGrad | TextureSampleGradMinLevel => ".SampleGrad",
        TextureSampleCompare => ".SampleCmp",
        TextureSampleCompareLevel => ".SampleCmpLevelZero",
        TextureSampleCompareAtLevel => ".SampleCmpLevel",
        TextureSampleCompareBias | TextureSampleCompareMinLevel => ".SampleCmpBias",
        TextureSampleCompareGrad | TextureSampleCompareGradMinLevel => ".SampleCmpGrad",
        TextureGatherCompare => ".GatherCmp",
        TextureGather => match module.as_index(call.args[0]) {
            Some(lane) => {
                [".GatherRed", ".GatherGreen", ".GatherBlue", ".GatherAlpha"][lane as usize]
            }
            None => ".Gather",
        },
        _ => return None,
    })
}

fn interlocked(function: BuiltinFn) -> Option<&'static str> {
    use BuiltinFn::*;
    Some(match function {
        TextureAtomicAdd | TextureAtomicFetchAdd => "InterlockedAdd",
        TextureAtomicMin | TextureAtomicFetchMin => "InterlockedMin",
        TextureAtomicMax | TextureAtomicFetchMax => "InterlockedMax",
        TextureAtomicAnd | TextureAtomicFetchAnd => "InterlockedAnd",
        TextureAtomicOr | TextureAtomicFetchOr => "InterlockedOr",
        TextureAtomicXor | TextureAtomicFetchXor => "InterlockedXor",
        TextureAtomicExchange => "InterlockedExchange",
        TextureAtomicCompareExchange => "InterlockedCompareExchange",
        _ => return None,
    })
}

impl Writer<'_> {
    /// Only a texture of scalars takes atomics, and only such a one has room for 64-bit channels.
    fn is_atomic(&self, texture: Texture) -> bool {
        matches!(texture.class, TextureClass::Storage(_, AccessMode::Atomic))
            || texture.scalar().size() == 8
            || self.language.updated_textures.contains(&texture)
    }

    pub(super) fn texture_type(&mut self, texture: Texture) -> Written {
        let shape = match (texture.class, texture.dimension) {
            (TextureClass::External, _) => return self.refuse("external textures"),
            (TextureClass::Storage(..), Dimension::Cube) => return self.refuse("a storage cube"),
            (TextureClass::Storage(..), _) if texture.multisampled => {
                return self.refuse("a multisampled storage texture");
            }
            (_, Dimension::Attachment) => return self.refuse("input attachments"),
            (_, Dimension::Buffer) => "Buffer",
            (_, Dimension::D1) => "Texture1D",
            (_, Dimension::D2) if texture.multisampled => "Texture2DMS",
            (_, Dimension::D2) => "Texture2D",
            (_, Dimension::D3) => "Texture3D",
            (_, Dimension::Cube) => "TextureCube",
            _ => return self.refuse(format_args!("a `{texture}`")),
        };
        let range = match texture.class {
            TextureClass::Storage(format, _) if format.is_unorm() => "unorm ",
            TextureClass::Storage(format, _) if format.is_snorm() => "snorm ",
            _ => "",
        };
        let (access, range) = if is_writable(texture) { ("RW", range) } else { ("", "") };
        let layers = if texture.arrayed { "Array" } else { "" };
        put!(self, "{access}{shape}{layers}<{range}");
        let is_scalar = texture.class == TextureClass::Depth || self.is_atomic(texture);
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
        self.coordinates(call, Scalar::U32, &["coords", "layer"])?;
        self.push("]");
        Ok(())
    }

    pub(super) fn texture_call(&mut self, call: &BuiltinCall) -> Written<Level> {
        let (texture, kind) = self.texture_of(call)?;
        match call.function {
            BuiltinFn::TextureLoad => self.texture_load(call, texture, kind),
            BuiltinFn::TextureStore => {
                self.texel(call, texture)?;
                self.push(" = ");
                self.within(call.args[call.args.len() - 1], Level::Primary)?;
                self.push(if self.is_atomic(kind) { ".x" } else { "" });
                Ok(Level::Primary)
            }
            function if function.family() == Family::TextureAtomic => self.texture_atomic(call),
            _ => self.sample(call, texture, kind),
        }
    }

    fn sample(&mut self, call: &BuiltinCall, texture: Value, kind: Texture) -> Written<Level> {
        let module = self.module;
        let (Some(method), Some(sampler)) =
            (sampling_method(module, call), module.argument(call, "sampler"))
        else {
            return self.refuse(format_args!("`{}` of a `{kind}`", call.function));
        };
        let has = |name| module.argument(call, name).is_some();
        if kind.dimension == Dimension::Cube && has("offset")
            || kind.dimension == Dimension::D3 && has("depth")
        {
            return self.refuse(format_args!("this `{}` of a `{kind}`", call.function));
        }
        self.within(texture, Level::Primary)?;
        self.around(method, |writer| {
            writer.value(sampler)?;
            writer.push(", ");
            writer.coordinates(call, Scalar::F32, &["coords", "layer"])?;
            writer.more_arguments(call, &["depth", "bias", "level", "ddx", "ddy", "offset"])?;
            if has("min_level") && !has("offset") && kind.dimension != Dimension::Cube {
                writer.push(", ");
                writer.zero(Type::vector(Scalar::I32, kind.dimension.coordinates()))?;
            }
            writer.more_arguments(call, &["min_level"])
        })
    }

    /// Any result must be declared already.
    pub(super) fn texture_atomic(&mut self, call: &BuiltinCall) -> Written<Level> {
        let (texture, kind) = self.texture_of(call)?;
        let has_one_channel =
            matches!(kind.class, TextureClass::Storage(format, _) if format.channels() == 1);
        let fits = kind.scalar().is_integer() || call.function == BuiltinFn::TextureAtomicExchange;
        let (Some(intrinsic), true) = (interlocked(call.function), has_one_channel && fits) else {
            return self.refuse(format_args!("`{}` of a `{kind}`", call.function));
        };
        self.around(intrinsic, |writer| {
            writer.texel(call, texture)?;
            writer.more_arguments(call, &["expected", "value"])?;
            if let Some(old) = call.result {
                writer.push(", ");
                writer.name(old);
            }
            Ok(())
        })
    }

    fn texture_load(
        &mut self,
        call: &BuiltinCall,
        texture: Value,
        kind: Texture,
    ) -> Written<Level> {
        if self.is_atomic(kind) {
            return self.converted(Type::vector(kind.scalar(), 4), |writer| {
                writer.texel(call, texture)?;
                writer.push(", 0, 0, 1");
                Ok(())
            });
        }
        if let TextureClass::Storage(..) = kind.class {
            return self.texel(call, texture).map(|()| Level::Primary);
        }
        if kind.dimension == Dimension::Cube {
            return self.refuse("`textureLoad` of a cube");
        }
        self.within(texture, Level::Primary)?;
        self.around(".Load", |writer| {
            writer.coordinates(call, Scalar::I32, &["coords", "layer", "level"])?;
            writer.more_arguments(call, &["sample"])
        })
    }

    /// The statements that give a new variable the size of a texture, one of its counts, or the
    /// level that a sample would use.
    pub(super) fn texture_query(&mut self, call: &BuiltinCall, result: Value) -> Written {
        let (texture, kind) = self.texture_of(call)?;
        let extents = if kind.dimension == Dimension::Cube {
            2
        } else {
            kind.dimension.coordinates() as usize
        };
        // The last answer is the number of levels or of samples.
        let has_count = !is_writable(kind) && kind.dimension != Dimension::Buffer;
        let count = extents + usize::from(kind.arrayed) + usize::from(has_count);
        let lanes = match call.function {
            BuiltinFn::TextureDimensions => 0..extents,
            BuiltinFn::TextureNumLayers => extents..extents + 1,
            BuiltinFn::TextureNumLevels | BuiltinFn::TextureNumSamples => count - 1..count,
            BuiltinFn::TextureQueryLevel => return self.sampled_level(call, result),
            function => return self.refuse(format_args!("`{function}`")),
        };
        let size = self.names.temporary("size");
        put!(self, "uint4 {size}");
        self.next_statement();
        self.within(texture, Level::Primary)?;
        self.around(".GetDimensions", |writer| {
            if let Some(level) = writer.module.argument(call, "level") {
                writer.value(level)?;
                writer.push(", ");
            } else if has_count && !kind.multisampled {
                writer.push("0u, ");
            }
            writer.separated("xyzw"[..count].chars(), |writer, lane| {
                put!(writer, "{size}.{lane}");
                Ok(())
            })
        })?;
        self.next_statement();
        self.declare(result)?;
        put!(self, " = {size}.{}", &"xyzw"[lanes]);
        Ok(())
    }

    fn sampled_level(&mut self, call: &BuiltinCall, result: Value) -> Written {
        self.declare(result)?;
        self.around(" = float2", |writer| {
            let methods = [".CalculateLevelOfDetail", ".CalculateLevelOfDetailUnclamped"];
            writer.separated(methods, |writer, method| {
                writer.within(call.args[0], Level::Primary)?;
                writer.call(method, &call.args[1..])
            })
        })?;
        Ok(())
    }
}
