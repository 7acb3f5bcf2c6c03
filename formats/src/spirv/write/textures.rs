//! The builtin functions of textures.

use shaderpass_runtime::internals::Family;
use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use spv::{Capability as Cap, ImageOperands, Op as Spv, Scope, StorageClass};

use super::Writer;
use super::combined::share_binding;
use super::images::{is_read_without_sampler, takes_atomics};

impl Writer<'_> {
    pub(super) fn texture(&mut self, call: &BuiltinCall, ty: Type) -> Option<u32> {
        let module = self.module;
        // Only a gather has anything before its texture.
        let (value, texture) =
            call.args.iter().find_map(|&arg| match module.type_kind(module.ty(arg)) {
                TypeKind::Texture(texture) => Some((arg, texture)),
                _ => None,
            })?;
        match (call.function, call.function.family()) {
            (F::TextureLoad, _) => {
                let is_attachment = texture.dimension == Dimension::Attachment;
                if is_attachment && !module.is_zero(module.argument(call, "coords")?) {
                    return None;
                }
                self.require_formatless(texture, AccessMode::Read);
                let mut operands = vec![self.handle(value), self.coordinates(call, texture)?];
                self.add_image_operands(&mut operands, call, Scalar::I32);
                let op =
                    if is_read_without_sampler(texture) { Spv::ImageRead } else { Spv::ImageFetch };
                Some(self.texel(op, &operands, ty))
            }
            (F::TextureStore, _) => {
                self.require_formatless(texture, AccessMode::Write);
                let mut operands = vec![self.handle(value), self.coordinates(call, texture)?];
                operands.push(self.id(module.argument(call, "value")?));
                self.add_image_operands(&mut operands, call, Scalar::I32);
                self.code(Spv::ImageWrite, &operands);
                Some(0)
            }
            (F::TextureQueryLevel, _) => {
                self.asm.require(Cap::ImageQuery);
                let operands = self.sampled_image_and_coordinates(call, value, texture)?;
                Some(self.compute(Spv::ImageQueryLod, ty, &operands))
            }
            (_, Family::TextureQuery) => self.query(call, value, texture, ty),
            (_, Family::TextureSample) => self.sample(call, value, texture, ty),
            (_, Family::TextureAtomic) => self.texel_atomic(call, value, texture),
            _ => None,
        }
    }

    /// Loads a texture, a sampler or an acceleration structure.
    pub(super) fn handle(&mut self, value: Value) -> u32 {
        let pointer = self.id(value);
        if self.combined.contains(&value) {
            let pair_type = self.sampled_image_type(value);
            let pair = self.compute_as(Spv::Load, pair_type, &[pointer]);
            return self.compute(Spv::Image, self.module.ty(value), &[pair]);
        }
        let id = self.compute(Spv::Load, self.module.ty(value), &[pointer]);
        self.inherit_non_uniform(id, &[pointer])
    }

    fn sampled_image_type(&mut self, texture: Value) -> u32 {
        let image_type = self.ty(self.module.ty(texture));
        self.asm.unique(Spv::TypeSampledImage, None, &[image_type])
    }

    /// The coordinates, with any layer after them.
    fn coordinates(&mut self, call: &BuiltinCall, texture: Texture) -> Option<u32> {
        let module = self.module;
        let coords = module.argument(call, "coords")?;
        let Some(layer) = module.argument(call, "layer") else { return Some(self.id(coords)) };
        let (ty, (scalar, lanes)) = (module.ty(coords), module.ty(coords).as_lanes()?);
        let parts = [self.id(coords), self.converted(layer, scalar)];
        if texture.dimension != Dimension::Cube || !is_read_without_sampler(texture) {
            let whole = Type::vector(scalar, lanes + 1);
            return Some(self.compute(Spv::CompositeConstruct, whole, &parts));
        }
        // A storage cube counts the faces of all its layers in z.
        let faces = self.literal(Literal::int(scalar, 6)?);
        let first_face = self.compute(Spv::IMul, scalar.into(), &[parts[1], faces]);
        let face = self.compute(Spv::CompositeExtract, scalar.into(), &[parts[0], 2]);
        let z = self.compute(Spv::IAdd, scalar.into(), &[first_face, face]);
        Some(self.compute(Spv::CompositeInsert, ty, &[z, parts[0], 2]))
    }

    /// The optional operands come in the order of their bits.
    fn add_image_operands(
        &mut self,
        operands: &mut Vec<u32>,
        call: &BuiltinCall,
        level_scalar: Scalar,
    ) {
        let (mut mask, start) = (ImageOperands::empty(), operands.len());
        if call.function == F::TextureSampleCompareLevel {
            mask |= ImageOperands::LOD;
            operands.push(self.literal(0.0_f32));
        }
        for (name, mut bit) in [
            ("bias", ImageOperands::BIAS),
            ("level", ImageOperands::LOD),
            ("ddx", ImageOperands::GRAD),
            ("ddy", ImageOperands::GRAD),
            ("offset", ImageOperands::CONST_OFFSET),
            ("sample", ImageOperands::SAMPLE),
            ("min_level", ImageOperands::MIN_LOD),
        ] {
            let Some(value) = self.module.argument(call, name) else { continue };
            if bit == ImageOperands::CONST_OFFSET && !self.module.is_constant(value) {
                self.asm.require(Cap::ImageGatherExtended);
                bit = ImageOperands::OFFSET;
            } else if bit == ImageOperands::MIN_LOD {
                self.asm.require(Cap::MinLod);
            }
            mask |= bit;
            operands.push(if bit == ImageOperands::LOD {
                self.converted(value, level_scalar)
            } else {
                self.id(value)
            });
        }
        if !mask.is_empty() {
            operands.insert(start, mask.bits());
        }
    }

    /// SPIR-V gives four channels of a depth too, of which WGSL takes the first.
    fn texel(&mut self, op: Spv, operands: &[u32], ty: Type) -> u32 {
        if ty.is_vector() {
            return self.compute(op, ty, operands);
        }
        let channels = self.compute(op, Type::VEC4F, operands);
        self.compute(Spv::CompositeExtract, ty, &[channels, 0])
    }

    fn sampled_image_and_coordinates(
        &mut self,
        call: &BuiltinCall,
        value: Value,
        texture: Texture,
    ) -> Option<Vec<u32>> {
        let sampler = self.module.argument(call, "sampler")?;
        let coordinates = self.coordinates(call, texture)?;
        let pair_type = self.sampled_image_type(value);
        if self.combined.contains(&value) && share_binding(self.module, value, sampler) {
            let pointer = self.id(value);
            return Some(vec![self.compute_as(Spv::Load, pair_type, &[pointer]), coordinates]);
        }
        let pair = [self.handle(value), self.handle(sampler)];
        let sampled = self.compute_as(Spv::SampledImage, pair_type, &pair);
        Some(vec![self.inherit_non_uniform(sampled, &pair), coordinates])
    }

    fn sample(
        &mut self,
        call: &BuiltinCall,
        value: Value,
        texture: Texture,
        ty: Type,
    ) -> Option<u32> {
        let module = self.module;
        let depth = module.argument(call, "depth");
        let op = match call.function {
            F::TextureGather => Spv::ImageGather,
            F::TextureGatherCompare => Spv::ImageDrefGather,
            F::TextureSample | F::TextureSampleBias | F::TextureSampleMinLevel => {
                Spv::ImageSampleImplicitLod
            }
            F::TextureSampleLevel | F::TextureSampleGrad | F::TextureSampleGradMinLevel => {
                Spv::ImageSampleExplicitLod
            }
            F::TextureSampleCompare
            | F::TextureSampleCompareBias
            | F::TextureSampleCompareMinLevel => Spv::ImageSampleDrefImplicitLod,
            F::TextureSampleCompareLevel
            | F::TextureSampleCompareAtLevel
            | F::TextureSampleCompareGrad
            | F::TextureSampleCompareGradMinLevel => Spv::ImageSampleDrefExplicitLod,
            _ => return None,
        };
        if texture.dimension == Dimension::Cube && module.argument(call, "offset").is_some() {
            return None;
        }
        let mut operands = self.sampled_image_and_coordinates(call, value, texture)?;
        operands.extend(depth.map(|depth| self.id(depth)));
        if call.function == F::TextureGather {
            let component = module.argument(call, "component").and_then(|it| module.as_index(it));
            operands.push(self.literal(component.unwrap_or(0)));
        }
        self.add_image_operands(&mut operands, call, Scalar::F32);
        if depth.is_some() {
            return Some(self.compute(op, ty, &operands));
        }
        Some(self.texel(op, &operands, ty))
    }

    fn query(
        &mut self,
        call: &BuiltinCall,
        value: Value,
        texture: Texture,
        ty: Type,
    ) -> Option<u32> {
        self.asm.require(Cap::ImageQuery);
        let image = self.handle(value);
        let count = match call.function {
            F::TextureNumLevels => Spv::ImageQueryLevels,
            F::TextureNumSamples => Spv::ImageQuerySamples,
            F::TextureDimensions | F::TextureNumLayers => {
                return Some(self.size(call, image, texture, ty));
            }
            _ => return None,
        };
        Some(self.compute(count, ty, &[image]))
    }

    /// SPIR-V gives the extents and the number of layers in one vector.
    fn size(&mut self, call: &BuiltinCall, image: u32, texture: Texture, ty: Type) -> u32 {
        let extents =
            if texture.dimension == Dimension::Cube { 2 } else { texture.dimension.coordinates() };
        let whole = Type::vector(Scalar::U32, extents + u32::from(texture.arrayed));
        let size = if texture.is_mipmapped() {
            let level = match self.module.argument(call, "level") {
                Some(level) => self.id(level),
                None => self.literal(0_u32),
            };
            self.compute(Spv::ImageQuerySizeLod, whole, &[image, level])
        } else {
            self.compute(Spv::ImageQuerySize, whole, &[image])
        };
        if call.function == F::TextureNumLayers {
            self.compute(Spv::CompositeExtract, ty, &[size, extents])
        } else if whole == ty {
            size
        } else if extents == 1 {
            self.compute(Spv::CompositeExtract, ty, &[size, 0])
        } else {
            self.compute(Spv::VectorShuffle, ty, &[size, size, 0, 1])
        }
    }

    fn texel_atomic(&mut self, call: &BuiltinCall, value: Value, texture: Texture) -> Option<u32> {
        if !takes_atomics(texture) {
            return None;
        }
        let (module, scalar) = (self.module, texture.scalar());
        let channel = self.ty(scalar.into());
        let (image, coordinates) = (self.id(value), self.coordinates(call, texture)?);
        let sample = match module.argument(call, "sample") {
            Some(sample) => self.id(sample),
            None => self.literal(0_u32),
        };
        let pointer_type = self.pointer_to(StorageClass::Image, channel);
        let pointer =
            self.compute_as(Spv::ImageTexelPointer, pointer_type, &[image, coordinates, sample]);
        let mut ids = vec![self.inherit_non_uniform(pointer, &[image])];
        ids.extend(module.argument(call, "expected").map(|expected| self.id(expected)));
        ids.push(self.id(module.argument(call, "value")?));
        self.atomic(call.function, &ids, scalar, Scope::Device)
    }
}
