//! Vulkan's image operations, each as the builtin function that has its operands.

use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;

use super::{Built, Emitter};

type Args = SmallVec<[Value; 10]>;

/// How the mip level is chosen.
#[derive(Clone, Copy, Debug, Default)]
pub enum Level {
    /// By derivatives, in a fragment shader.
    #[default]
    Implicit,
    Bias(Value),
    Exact(Value),
    Gradient(Value, Value),
}

/// The operands of sampling or gathering.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub texture: Value,
    pub sampler: Value,
    /// Floats: the coordinates, then any layer or divisor. Further lanes are not used.
    pub coords: Value,
    /// Whether the coordinates and the depth are divided by the lane after the coordinates.
    pub is_projective: bool,
    /// The depth to compare with.
    pub depth: Option<Value>,
    pub level: Level,
    pub min_level: Option<Value>,
    pub offset: Option<Value>,
}

impl Sample {
    pub fn new(texture: Value, sampler: Value, coords: Value) -> Self {
        Self {
            texture,
            sampler,
            coords,
            is_projective: false,
            depth: None,
            level: Level::Implicit,
            min_level: None,
            offset: None,
        }
    }
}

impl Emitter {
    pub fn texture_of(&self, value: Value) -> Built<Texture> {
        match self.module.type_kind(self.ty(value)) {
            TypeKind::Texture(texture) => Ok(texture),
            _ => self.refuse("the operand is not an image"),
        }
    }

    /// Four channels or, if there is a depth, the result of comparing.
    pub fn sample(&mut self, sample: Sample) -> Built<Value> {
        let mut args = self.sampled_place(sample)?;
        let compares = sample.depth.is_some();
        let pick = |plain, comparing| if compares { comparing } else { plain };
        let function = match (sample.level, sample.min_level) {
            (Level::Implicit, None) => pick(F::TextureSample, F::TextureSampleCompare),
            (Level::Implicit, Some(min_level)) => {
                args.extend([self.module.zero(Type::F32), min_level]);
                pick(F::TextureSampleMinLevel, F::TextureSampleCompareMinLevel)
            }
            (Level::Bias(bias), None) => {
                args.push(bias);
                pick(F::TextureSampleBias, F::TextureSampleCompareBias)
            }
            (Level::Bias(bias), Some(min_level)) => {
                args.extend([bias, min_level]);
                pick(F::TextureSampleMinLevel, F::TextureSampleCompareMinLevel)
            }
            (Level::Exact(level), None) if compares && self.module.is_zero(level) => {
                F::TextureSampleCompareLevel
            }
            (Level::Exact(level), None) => {
                args.push(level);
                pick(F::TextureSampleLevel, F::TextureSampleCompareAtLevel)
            }
            (Level::Exact(_), Some(_)) => {
                return self.refuse("an exact level cannot have a minimum");
            }
            (Level::Gradient(ddx, ddy), None) => {
                args.extend([ddx, ddy]);
                pick(F::TextureSampleGrad, F::TextureSampleCompareGrad)
            }
            (Level::Gradient(ddx, ddy), Some(min_level)) => {
                args.extend([ddx, ddy, min_level]);
                pick(F::TextureSampleGradMinLevel, F::TextureSampleCompareGradMinLevel)
            }
        };
        if let Some(offset) = sample.offset {
            if !self.module.is_constant(offset) {
                return self.refuse("only a gather can have an offset that is not a constant");
            }
            args.push(self.with_sign(offset, true));
        }
        let ty = if compares { Type::F32 } else { self.channels(sample.texture)? };
        Ok(self.texture_call(function, &args, 0, ty, compares))
    }

    /// One channel of four texels or, if there is a depth, four comparisons. Its level is not used.
    pub fn gather(&mut self, sample: Sample, channel: u32) -> Built<Value> {
        let mut args = self.sampled_place(sample)?;
        if let Some(offset) = sample.offset {
            args.push(self.with_sign(offset, true));
        }
        let ty = self.channels(sample.texture)?;
        if sample.depth.is_some() {
            return Ok(self.texture_call(F::TextureGatherCompare, &args, 0, ty, true));
        }
        args.insert(0, self.u32(channel));
        Ok(self.texture_call(F::TextureGather, &args, 1, ty, false))
    }

    /// A gather with an array of four offsets, one for each texel.
    pub fn gather_apart(&mut self, sample: Sample, channel: u32, offsets: Value) -> Built<Value> {
        let mut texels = SmallVec::<[Value; 4]>::new();
        for index in 0..4 {
            let offset = Some(self.part(offsets, index));
            let four = self.gather(Sample { offset, ..sample }, channel)?;
            // The last of the four is the texel that the coordinates and the offset name.
            texels.push(self.part(four, 3));
        }
        Ok(self.construct(self.channels(sample.texture)?, &texels))
    }

    /// The level that sampling would use, and the one before clamping.
    pub fn query_level(&mut self, texture: Value, sampler: Value, coords: Value) -> Built<Value> {
        let coords = self.first_lanes(coords, self.texture_of(texture)?.dimension.coordinates());
        Ok(self.value(Op::Builtin(F::TextureQueryLevel), &[texture, sampler, coords], Type::VEC2F))
    }

    /// Four channels of the texel at integer coordinates, which end with any layer. `which` is the
    /// level or the sample.
    pub fn fetch(
        &mut self,
        texture: Value,
        coords: Value,
        which: Option<Value>,
        offset: Option<Value>,
    ) -> Built<Value> {
        let kind = self.texture_of(texture)?;
        let mut args = self.texel_place(texture, coords)?;
        if let Some(offset) = offset {
            let offset = self.bitcast(offset, self.ty(args[1]));
            args[1] = self.binary(BinaryOp::Add, args[1], offset);
        }
        if kind.is_mipmapped() || kind.multisampled {
            let which = which.unwrap_or_else(|| self.u32(0));
            args.push(self.as_32_bits(which));
        }
        let ty = self.channels(texture)?;
        let texel = self.texture_call(F::TextureLoad, &args, 0, ty, false);
        if kind.dimension != Dimension::Attachment {
            self.module.edit_attributes(texel, |it| it.zero_outside = true);
        }
        Ok(texel)
    }

    /// Writes up to four channels. The others, which the format then lacks, are zero.
    pub fn store_texel(
        &mut self,
        texture: Value,
        coords: Value,
        sample: Option<Value>,
        texel: Value,
    ) -> Built<()> {
        let mut args = self.texel_place(texture, coords)?;
        args.extend(sample);
        let ty = self.channels(texture)?;
        let scalar = ty.scalar().unwrap_or(Scalar::F32);
        let mut texel = self.convert(texel, scalar);
        if let Some((_, lanes @ ..4)) = self.ty(texel).as_lanes() {
            let mut parts = [self.module.zero(Type::vector(scalar, 1)); 4];
            for lane in 0..lanes {
                parts[lane as usize] = if lanes == 1 { texel } else { self.part(texel, lane) };
            }
            texel = self.construct(ty, &parts);
        }
        args.push(texel);
        self.statement(Op::Builtin(F::TextureStore), &args);
        Ok(())
    }

    /// One of the atomic builtins of textures that return the old value, with its last arguments.
    pub fn texel_atomic(
        &mut self,
        function: BuiltinFn,
        texture: Value,
        coords: Value,
        sample: Option<Value>,
        values: &[Value],
    ) -> Built<Value> {
        let kind = self.texture_of(texture)?;
        let mut args = self.texel_place(texture, coords)?;
        if kind.multisampled {
            args.extend(sample);
        }
        args.extend_from_slice(values);
        Ok(self.value(Op::Builtin(function), &args, kind.scalar().into()))
    }

    /// The extents and then any number of layers, as `u32`.
    pub fn image_size(&mut self, texture: Value, level: Option<Value>) -> Built<Value> {
        let mut args = Args::from_slice(&[texture]);
        if let Some(level) = level {
            args.push(self.as_32_bits(level));
        }
        let size = self.builtin(F::TextureDimensions, &args);
        if !self.texture_of(texture)?.arrayed {
            return Ok(size);
        }
        let layers = self.value(Op::Builtin(F::TextureNumLayers), &[texture], Type::U32);
        let extents = self.ty(size).as_lanes().map_or(0, |(_, lanes)| lanes);
        Ok(self.value(Op::Construct, &[size, layers], Type::vector(Scalar::U32, extents + 1)))
    }

    fn channels(&self, texture: Value) -> Built<Type> {
        Ok(Type::vector(self.texture_of(texture)?.scalar(), 4))
    }

    fn as_32_bits(&mut self, value: Value) -> Value {
        match self.ty(value).scalar() {
            Some(scalar) if scalar.size() == 4 => value,
            Some(scalar) if scalar.is_float() => self.convert(value, Scalar::F32),
            _ => self.convert(value, Scalar::I32),
        }
    }

    /// The texture, the sampler, the coordinates, any layer and any depth.
    fn sampled_place(&mut self, sample: Sample) -> Built<Args> {
        let texture = self.texture_of(sample.texture)?;
        let count = texture.dimension.coordinates();
        let all = self.as_32_bits(sample.coords);
        let (mut coords, mut depth) = (self.first_lanes(all, count), sample.depth);
        if sample.is_projective {
            let divisor = self.lane(all, count);
            let divisors = self.splat(divisor, count);
            coords = self.binary(BinaryOp::Div, coords, divisors);
            depth = depth.map(|depth| self.binary(BinaryOp::Div, depth, divisor));
        }
        let mut args = Args::from_slice(&[sample.texture, sample.sampler, coords]);
        if texture.arrayed {
            let layer = self.lane(all, count);
            let nearest = self.builtin(F::Round, &[layer]);
            args.push(self.convert(nearest, Scalar::I32));
        }
        args.extend(depth);
        Ok(args)
    }

    /// The texture, the coordinates and any layer.
    fn texel_place(&mut self, texture: Value, coords: Value) -> Built<Args> {
        let kind = self.texture_of(texture)?;
        let count = kind.dimension.coordinates();
        let all = self.as_32_bits(coords);
        let mut args = Args::from_slice(&[texture, self.first_lanes(all, count)]);
        if kind.arrayed {
            // The third coordinate of a cube counts on through the faces of all layers.
            let is_cube = kind.dimension == Dimension::Cube;
            args.push(if is_cube { self.u32(0) } else { self.lane(all, count) });
        }
        Ok(args)
    }
}
