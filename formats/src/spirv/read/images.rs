//! Image types, and the instructions on images.

use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use spv::{Dim, ImageFormat, ImageOperands as Mask, Op as Spv};

use super::Reader;
use super::ids::Item;
use super::words::Operands;
use crate::spirv::write::image_format;
use crate::vulkan::{Built, Level, Sample};

/// The optional operands of an instruction. Each is taken out as it is used.
#[derive(Default)]
struct Extras {
    level: Level,
    offset: Option<Value>,
    offsets: Option<Value>,
    sample: Option<Value>,
    min_level: Option<Value>,
}

impl Extras {
    fn take_exact_level(&mut self) -> Option<Value> {
        let Level::Exact(level) = self.level else { return None };
        self.level = Level::Implicit;
        Some(level)
    }

    /// The name of one that is still there.
    fn left_over(&self) -> Option<&'static str> {
        match self {
            Self { level: Level::Bias(_), .. } => Some("Bias"),
            Self { level: Level::Exact(_), .. } => Some("Lod"),
            Self { level: Level::Gradient(..), .. } => Some("Grad"),
            Self { offset: Some(_), .. } => Some("Offset"),
            Self { offsets: Some(_), .. } => Some("ConstOffsets"),
            Self { sample: Some(_), .. } => Some("Sample"),
            Self { min_level: Some(_), .. } => Some("MinLod"),
            _ => None,
        }
    }
}

impl Reader<'_> {
    pub(super) fn image_type(&mut self, operands: Operands<'_>) -> Built<Type> {
        let [channel, dim, depth, arrayed, multisampled, sampled, format] = operands.all()?;
        let Some((scalar, 1)) = self.value_type(channel)?.as_lanes() else {
            return self.not_a(channel, "a scalar type");
        };
        let dimension = match Dim::from_u32(dim) {
            Some(Dim::Dim1D) => Dimension::D1,
            Some(Dim::Dim2D) => Dimension::D2,
            Some(Dim::Dim3D) => Dimension::D3,
            Some(Dim::DimCube) => Dimension::Cube,
            Some(Dim::DimBuffer) => Dimension::Buffer,
            Some(Dim::DimSubpassData) => Dimension::Attachment,
            other => return self.unsupported("kind of image", other, dim),
        };
        // Vulkan ignores `depth`, and the format of a sampled image. The first is a hint at the
        // image's role, which its uses can overrule.
        let can_hold_depths =
            scalar == Scalar::F32 && matches!(dimension, Dimension::D2 | Dimension::Cube);
        let class = match sampled {
            2 if dimension != Dimension::Attachment => {
                TextureClass::Storage(self.texel_format(format, scalar)?, AccessMode::ReadWrite)
            }
            0 | 1 if depth == 1 && can_hold_depths => TextureClass::Depth,
            0..=2 => TextureClass::Sampled(scalar),
            _ => return self.refuse("the image is neither sampled nor for storage"),
        };
        let mut texture = Texture::new(dimension, class);
        texture.arrayed = arrayed != 0;
        texture.multisampled = multisampled != 0;
        Ok(self.emit.module.intern_type(TypeKind::Texture(texture)))
    }

    fn texel_format(&self, number: u32, scalar: Scalar) -> Built<TexelFormat> {
        let given = ImageFormat::from_u32(number);
        let fits = |format: &&TexelFormat| match given {
            Some(ImageFormat::Unknown) => format.is_unknown() && format.scalar() == scalar,
            _ => given.is_some() && image_format(**format) == given,
        };
        TexelFormat::ALL
            .iter()
            .find(fits)
            .map_or_else(|| self.unsupported("image format", given, number), |it| Ok(*it))
    }

    /// An image with or without its sampler, or an acceleration structure.
    pub(super) fn image(&mut self, id: u32) -> Built<Value> {
        match self.item(id)? {
            Item::Handle(image) | Item::Combined([image, _]) => Ok(image),
            _ => self.not_a(id, "an image"),
        }
    }

    fn sampled_image(&mut self, id: u32) -> Built<[Value; 2]> {
        match self.item(id)? {
            Item::Combined(pair) => Ok(pair),
            _ => self.not_a(id, "an image with a sampler"),
        }
    }

    /// An `OpImage`, an `OpSampledImage` or an `OpImageTexelPointer`.
    pub(super) fn image_handle(&mut self, mut operands: Operands<'_>) -> Built<Item> {
        let image = self.image(operands.take::<1>()?[0])?;
        match operands.op {
            Spv::SampledImage => {
                let [id] = operands.all()?;
                let Item::Handle(sampler) = self.item(id)? else {
                    return self.not_a(id, "a sampler");
                };
                Ok(Item::Combined([image, sampler]))
            }
            Spv::ImageTexelPointer => {
                let [coords, sample] = self.values(operands)?;
                Ok(Item::Texel([image, coords, sample]))
            }
            _ => operands.all::<0>().map(|[]| Item::Handle(image)),
        }
    }

    fn extras(&mut self, image: Value, mut operands: Operands<'_>) -> Built<Extras> {
        let mut extras = Extras::default();
        let mask = Mask::from_bits_retain(operands.optional().unwrap_or(0));
        for bit in mask.iter() {
            let mut next = || self.value(operands.take::<1>()?[0]);
            match bit {
                Mask::BIAS => extras.level = Level::Bias(next()?),
                Mask::LOD => extras.level = Level::Exact(next()?),
                Mask::GRAD => extras.level = Level::Gradient(next()?, next()?),
                Mask::CONST_OFFSET | Mask::OFFSET => extras.offset = Some(next()?),
                Mask::CONST_OFFSETS | Mask::OFFSETS => extras.offsets = Some(next()?),
                Mask::SAMPLE => extras.sample = Some(next()?),
                Mask::MIN_LOD => extras.min_level = Some(next()?),
                // A scope, which a coherent image covers.
                Mask::MAKE_TEXEL_AVAILABLE | Mask::MAKE_TEXEL_VISIBLE => _ = next()?,
                Mask::NON_PRIVATE_TEXEL | Mask::VOLATILE_TEXEL => {
                    let root = self.emit.module.access_path(image).0;
                    self.strengthen(root, true, bit == Mask::VOLATILE_TEXEL)?;
                }
                Mask::SIGN_EXTEND | Mask::ZERO_EXTEND => {
                    if self.emit.texture_of(image)?.scalar().is_signed()
                        != (bit == Mask::SIGN_EXTEND)
                    {
                        return self.refuse("extending a texel with another sign than its image has is not supported");
                    }
                }
                // A hint.
                Mask::NONTEMPORAL => {}
                _ => return self.unsupported("image operand", None::<()>, bit.bits()),
            }
        }
        if (mask & (Mask::BIAS | Mask::LOD | Mask::GRAD)).bits().count_ones() > 1 {
            return self.refuse("the level of detail is given twice");
        }
        operands.all::<0>()?;
        Ok(extras)
    }

    fn check_all_used(&self, extras: &Extras) -> Built<()> {
        match extras.left_over() {
            Some(name) => self
                .refuse(format!("the image operand `{name}` is not supported on this instruction")),
            None => Ok(()),
        }
    }

    pub(super) fn image_write(&mut self, mut operands: Operands<'_>) -> Built<()> {
        let [image, coords, texel] = operands.take()?;
        let (image, coords, texel) = (self.image(image)?, self.value(coords)?, self.value(texel)?);
        let mut extras = self.extras(image, operands)?;
        let sample = extras.sample.take();
        self.check_all_used(&extras)?;
        self.emit.store_texel(image, coords, sample, texel)
    }

    pub(super) fn image_operation(&mut self, ty: Type, mut operands: Operands<'_>) -> Built<Value> {
        use Spv::*;
        let [id] = operands.take()?;
        let image = self.image(id)?;
        match operands.op {
            ImageFetch | ImageRead => {
                let coords = self.value(operands.take::<1>()?[0])?;
                let mut extras = self.extras(image, operands)?;
                let texture = self.emit.texture_of(image)?;
                let which = if texture.multisampled {
                    extras.sample.take()
                } else if texture.is_mipmapped() {
                    extras.take_exact_level()
                } else {
                    None
                };
                let offset = extras.offset.take();
                self.check_all_used(&extras)?;
                let texel = self.emit.fetch(image, coords, which, offset)?;
                Ok(self.emit.first_lanes(texel, ty.as_lanes().map_or(4, |(_, lanes)| lanes)))
            }
            ImageQuerySize => operands.all::<0>().and_then(|[]| self.emit.image_size(image, None)),
            ImageQuerySizeLod => {
                let [level] = self.values(operands)?;
                self.emit.image_size(image, Some(level))
            }
            ImageQueryLevels => Ok(self.emit.builtin(F::TextureNumLevels, &[image])),
            ImageQuerySamples => Ok(self.emit.builtin(F::TextureNumSamples, &[image])),
            ImageQueryLod => {
                let ([_, sampler], [coords]) = (self.sampled_image(id)?, self.values(operands)?);
                self.emit.query_level(image, sampler, coords)
            }
            ImageGather | ImageDrefGather => self.gather(id, operands),
            ImageSampleImplicitLod | ImageSampleExplicitLod => {
                self.sample(id, false, false, operands)
            }
            ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod => {
                self.sample(id, false, true, operands)
            }
            ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => {
                self.sample(id, true, false, operands)
            }
            ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod => {
                self.sample(id, true, true, operands)
            }
            op => self.unsupported_instruction(op),
        }
    }

    fn sample_at(&mut self, id: u32, compares: bool, operands: &mut Operands<'_>) -> Built<Sample> {
        let [texture, sampler] = self.sampled_image(id)?;
        let mut sample = Sample::new(texture, sampler, self.value(operands.take::<1>()?[0])?);
        if compares {
            sample.depth = Some(self.value(operands.take::<1>()?[0])?);
        }
        Ok(sample)
    }

    fn sample(
        &mut self,
        id: u32,
        is_projective: bool,
        compares: bool,
        mut operands: Operands<'_>,
    ) -> Built<Value> {
        let mut sample = self.sample_at(id, compares, &mut operands)?;
        let mut extras = self.extras(sample.texture, operands)?;
        sample.is_projective = is_projective;
        sample.level = std::mem::take(&mut extras.level);
        sample.min_level = extras.min_level.take();
        sample.offset = extras.offset.take();
        self.check_all_used(&extras)?;
        self.emit.sample(sample)
    }

    fn gather(&mut self, id: u32, mut operands: Operands<'_>) -> Built<Value> {
        let compares = operands.op == Spv::ImageDrefGather;
        let mut sample = self.sample_at(id, compares, &mut operands)?;
        let channel = if compares { 0 } else { self.known_number(operands.take::<1>()?[0])? };
        let mut extras = self.extras(sample.texture, operands)?;
        let offsets = extras.offsets.take();
        if offsets.is_none() {
            sample.offset = extras.offset.take();
        }
        self.check_all_used(&extras)?;
        match offsets {
            Some(offsets) => self.emit.gather_apart(sample, channel, offsets),
            None => self.emit.gather(sample, channel),
        }
    }
}
