//! The builtin functions of textures.

use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use spv::{Capability as Cap, ImageOperands, Op as Spv, Scope, StorageClass};

use super::Writer;

impl Writer<'_> {
    pub(super) fn texture(&mut self, call: &BuiltinCall, value: Value, ty: Type) -> u32 {
        let TypeKind::Texture(texture) = self.module.type_kind(self.module.ty(value)) else {
            return 0;
        };
        match call.function {
            F::TextureDimensions
            | F::TextureNumLayers
            | F::TextureNumLevels
            | F::TextureNumSamples => self.query(call, value, texture, ty),
            F::TextureLoad => {
                let mut operands = vec![self.handle(value), self.coordinates(call)];
                self.add_image_operands(&mut operands, call, Scalar::I32);
                let op = if matches!(texture.class, TextureClass::Storage(..)) {
                    Spv::ImageRead
                } else {
                    Spv::ImageFetch
                };
                self.texel(op, &operands, ty)
            }
            F::TextureStore => {
                let operands = [
                    self.handle(value),
                    self.coordinates(call),
                    self.id(call.args[call.args.len() - 1]),
                ];
                self.code(Spv::ImageWrite, &operands);
                0
            }
            _ => match self.module.argument(call, "sampler") {
                Some(sampler) => self.sample(call, value, sampler, ty),
                None => self.texel_atomic(call, value, texture.scalar()),
            },
        }
    }

    /// Loads a texture or a sampler.
    fn handle(&mut self, value: Value) -> u32 {
        let pointer = self.id(value);
        let id = self.compute(Spv::Load, self.module.ty(value), &[pointer]);
        self.inherit_non_uniform(id, &[pointer])
    }

    /// The coordinates, with any layer after them.
    fn coordinates(&mut self, call: &BuiltinCall) -> u32 {
        let module = self.module;
        let Some(coords) = module.argument(call, "coords") else { return 0 };
        let (Some(layer), Some((scalar, lanes))) =
            (module.argument(call, "layer"), module.ty(coords).as_lanes())
        else {
            return self.id(coords);
        };
        let parts = [self.id(coords), self.converted(layer, scalar)];
        self.compute(Spv::CompositeConstruct, Type::vector(scalar, lanes + 1), &parts)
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
        for (name, bit) in [
            ("bias", ImageOperands::BIAS),
            ("level", ImageOperands::LOD),
            ("ddx", ImageOperands::GRAD),
            ("ddy", ImageOperands::GRAD),
            ("offset", ImageOperands::CONST_OFFSET),
            ("sample", ImageOperands::SAMPLE),
        ] {
            if let Some(value) = self.module.argument(call, name) {
                mask |= bit;
                operands.push(if bit == ImageOperands::LOD {
                    self.converted(value, level_scalar)
                } else {
                    self.id(value)
                });
            }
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

    fn sample(&mut self, call: &BuiltinCall, texture: Value, sampler: Value, ty: Type) -> u32 {
        let module = self.module;
        let (coordinates, image_type) = (self.coordinates(call), self.ty(module.ty(texture)));
        let (pair_type, pair) = (
            self.asm.unique(Spv::TypeSampledImage, None, &[image_type]),
            [self.handle(texture), self.handle(sampler)],
        );
        let sampled = self.compute_as(Spv::SampledImage, pair_type, &pair);
        let mut operands = vec![self.inherit_non_uniform(sampled, &pair), coordinates];
        let depth = module.argument(call, "depth");
        operands.extend(depth.map(|depth| self.id(depth)));
        if call.function == F::TextureGather {
            operands.push(
                self.literal(
                    module
                        .argument(call, "component")
                        .and_then(|value| module.as_index(value))
                        .unwrap_or(0),
                ),
            );
        }
        self.add_image_operands(&mut operands, call, Scalar::F32);
        let op = match call.function {
            F::TextureGather => Spv::ImageGather,
            F::TextureGatherCompare => Spv::ImageDrefGather,
            F::TextureSampleCompare => Spv::ImageSampleDrefImplicitLod,
            F::TextureSampleCompareLevel => Spv::ImageSampleDrefExplicitLod,
            F::TextureSample | F::TextureSampleBias => Spv::ImageSampleImplicitLod,
            _ => Spv::ImageSampleExplicitLod,
        };
        if depth.is_some() {
            self.compute(op, ty, &operands)
        } else {
            self.texel(op, &operands, ty)
        }
    }

    fn query(&mut self, call: &BuiltinCall, value: Value, texture: Texture, ty: Type) -> u32 {
        self.asm.require(Cap::ImageQuery);
        let image = self.handle(value);
        let extents =
            if texture.dimension == Dimension::Cube { 2 } else { texture.dimension.coordinates() };
        let whole = Type::vector(Scalar::U32, extents + u32::from(texture.arrayed));
        let size = match (call.function, self.module.argument(call, "level")) {
            (F::TextureNumLevels, _) => return self.compute(Spv::ImageQueryLevels, ty, &[image]),
            (F::TextureNumSamples, _) => return self.compute(Spv::ImageQuerySamples, ty, &[image]),
            (_, level) if texture.is_mipmapped() => {
                let level =
                    level.map(|level| self.id(level)).unwrap_or_else(|| self.literal(0_u32));
                self.compute(Spv::ImageQuerySizeLod, whole, &[image, level])
            }
            _ => self.compute(Spv::ImageQuerySize, whole, &[image]),
        };
        match call.function {
            F::TextureNumLayers => self.compute(Spv::CompositeExtract, ty, &[size, extents]),
            _ if whole == ty => size,
            _ if extents == 1 => self.compute(Spv::CompositeExtract, ty, &[size, 0]),
            _ => self.compute(Spv::VectorShuffle, ty, &[size, size, 0, 1]),
        }
    }

    fn texel_atomic(&mut self, call: &BuiltinCall, texture: Value, scalar: Scalar) -> u32 {
        let (channel, operands) = (
            self.ty(scalar.into()),
            [self.id(texture), self.coordinates(call), self.literal(0_u32)],
        );
        let pointer_type = self.pointer_to(StorageClass::Image, channel);
        let pointer = self.compute_as(Spv::ImageTexelPointer, pointer_type, &operands);
        let ids = [
            self.inherit_non_uniform(pointer, &operands[..1]),
            self.id(call.args[call.args.len() - 1]),
        ];
        self.atomic(call.function, &ids, scalar, Scope::Device, scalar.into())
    }
}
