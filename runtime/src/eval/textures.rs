//! Textures, as functions of their arguments.

use super::Resource;
use super::dispatch::Machine;
use super::invocation::Invocation;
use super::memory::updated;
use super::seeds::{hash, unit};
use crate::arithmetic::{Datum, binary, compute, convert};
use crate::ir::BuiltinFn::{self, *};
use crate::ir::{
    BinaryOp, BuiltinCall, Dimension, Inst, Literal, Op, Scalar, Texture, TextureClass, Type,
    TypeKind,
};

const LEVELS: u32 = 8;
const CUBE_FACES: u32 = 6;

/// One texel of one texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Texel {
    pub resource: Resource,
    /// The index in a binding array.
    pub element: u32,
    pub coords: [u32; 3],
    pub layer: u32,
}

/// A texture, in one run.
struct Image {
    kind: Texture,
    id: (Resource, u32),
    bits: u64,
}

impl Image {
    fn size(&self, level: u32) -> impl Iterator<Item = u32> {
        let is_cube = self.kind.dimension == Dimension::Cube;
        let axes = 0..if is_cube { 2 } else { self.kind.dimension.coordinates() };
        axes.map(move |axis| {
            (256 + (self.bits >> if is_cube { 0 } else { 8 * axis }) as u32 % 64) >> level
        })
    }

    fn layers(&self) -> u32 {
        8 + (self.bits >> 24) as u32 % 4
    }

    fn samples(&self) -> u32 {
        4 << ((self.bits >> 32) % 2)
    }

    /// How many channels a texel keeps.
    fn channels(&self) -> usize {
        match self.kind.class {
            TextureClass::Storage(format, _) => format.channels() as usize,
            _ => 4,
        }
    }

    /// The channels that the format has, with 0, 0, 1 for the others.
    fn kept(&self, channel: impl Fn(usize) -> Literal) -> Datum {
        let fill = |index| convert((index == 3).into(), self.kind.scalar());
        Datum::of(
            (0..4).map(|index| if index < self.channels() { channel(index) } else { fill(index) }),
        )
    }
}

/// The level that a sample would use, and the same before it is clamped to those that there are.
fn level_of_detail(image: &Image, slopes: [Datum; 2]) -> Option<Datum> {
    let texels = f64::from(image.size(0).next()?);
    let length = |slope: Datum| slope.lanes().map(Literal::as_number).fold(0.0, f64::hypot);
    let [x, y] = slopes.map(length);
    // A slope of zero has no logarithm.
    let level = (texels * x.max(y)).log2().max(-16.0);
    let levels = [level.clamp(0.0, (LEVELS - 1).into()), level];
    Some(Datum::of(levels.map(|level| Literal::rounded(Scalar::F32, level))))
}

impl Machine<'_, '_> {
    /// `slopes` are the derivatives of the coordinates, for a call that takes them from its quad.
    pub(super) fn texture(
        &mut self,
        own: &Invocation,
        inst: Inst,
        args: &[Datum],
        slopes: Option<[Datum; 2]>,
    ) -> Option<Datum> {
        let module = self.program.module;
        let call = module.view::<BuiltinCall>(inst)?;
        let argument = |name| {
            let value = module.argument(&call, name)?;
            args.get(call.args.iter().position(|&arg| arg == value)?)
        };
        let TypeKind::Texture(kind) =
            module.type_kind(module.ty(module.argument(&call, "texture")?))
        else {
            return None;
        };
        let id = self.handle(argument("texture")?);
        let image =
            Image { kind, id, bits: self.inputs.seeds.as_ref().map_or(hash(id), |it| it.bits(id)) };
        let number = |count: u32| Some(Literal::from(count).into());
        let mut index = |name, count| argument(name).map_or(0, |it| self.clamp(it.int(), count));
        let layer = index("layer", image.layers());
        let whole = match call.function {
            TextureNumLevels => return number(LEVELS),
            TextureNumLayers => return number(image.layers()),
            TextureNumSamples => return number(image.samples()),
            TextureDimensions => {
                return Some(Datum::of(image.size(index("level", LEVELS)).map(Literal::from)));
            }
            TextureQueryLevel => return level_of_detail(&image, slopes?),
            function if argument("sampler").is_some() => {
                self.sample(function, &image, layer, &argument, slopes)?
            }
            function => {
                let (level, sample) = (index("level", LEVELS), index("sample", image.samples()));
                let mut coords = [0; 3];
                let given = argument("coords")?.lanes().filter_map(Literal::as_int);
                let extents = image.size(level).chain([CUBE_FACES]);
                let mut is_inside = argument("layer").is_none_or(|it| it.int() == layer.into());
                for ((slot, given), extent) in coords.iter_mut().zip(given).zip(extents) {
                    *slot = self.clamp(given, extent);
                    is_inside &= i128::from(*slot) == given;
                }
                // Only a 2D texture has samples, so z is free to tell them apart.
                if kind.multisampled && matches!(kind.class, TextureClass::Storage(..)) {
                    coords[2] = sample;
                }
                let texel = Texel { resource: id.0, element: id.1, coords, layer };
                let old = self.texels.get(&texel).cloned().unwrap_or_else(|| {
                    image.kept(|channel| {
                        self.made_up((texel, level, sample, channel), kind.scalar())
                    })
                });
                let Some(value) = argument("value") else {
                    is_inside &= argument("level").is_none_or(|it| it.int() == level.into())
                        && argument("sample").is_none_or(|it| it.int() == sample.into());
                    let is_zero = !is_inside && module.attributes(call.result?).zero_outside;
                    let zero = || image.kept(|_| Literal::zero(kind.scalar()));
                    return self.texel_result(&call, if is_zero { zero() } else { old });
                };
                // A helper's atomic gives zero, as after `defer_discard`.
                if own.is_helper {
                    return Some(Literal::zero(kind.scalar()).into());
                }
                let new = match argument("expected") {
                    Some(expected) if expected.lane(0) == old.lane(0) => value.clone(),
                    Some(_) => old.clone(),
                    None => updated(function, &old, value)?,
                };
                if is_inside {
                    self.texels.insert(texel, image.kept(|channel| new.lane(channel)));
                }
                old
            }
        };
        self.texel_result(&call, whole)
    }

    /// A depth, or what an atomic found, is the first channel alone.
    fn texel_result(&self, call: &BuiltinCall, whole: Datum) -> Option<Datum> {
        let module = self.program.module;
        let is_scalar = call.result.is_some_and(|result| module.ty(result).is_scalar());
        if is_scalar { whole.part(0) } else { Some(whole) }
    }

    /// The resource of a texture or a sampler, and its index in a binding array.
    fn handle(&self, datum: &Datum) -> (Resource, u32) {
        let var = self.program.globals[datum.place().region as usize];
        (self.inputs.resource(self.program.module, var), datum.place().offset)
    }

    fn made_up(&self, key: impl std::hash::Hash, scalar: Scalar) -> Literal {
        match &self.inputs.seeds {
            Some(seeds) => seeds.number(&key, hash(&key) as u32 % 64, scalar),
            None if scalar.is_float() => Literal::rounded(scalar, unit(hash(key))),
            None => Literal::wrapping(scalar, (hash(key) % 8).into()),
        }
    }

    /// A wave through all the arguments, so that a rounding error in one stays small.
    fn sample<'d>(
        &self,
        function: BuiltinFn,
        image: &Image,
        layer: u32,
        argument: &dyn Fn(&'static str) -> Option<&'d Datum>,
        slopes: Option<[Datum; 2]>,
    ) -> Option<Datum> {
        let mut coords = argument("coords")?.clone();
        let size = Datum::of(image.size(0).map(|extent| Literal::from(extent as f32)));
        let constant = |value: f32| Datum::from(Literal::from(value));
        if function == TextureSampleBaseClampToEdge {
            let low = binary(BinaryOp::Div, &constant(0.5), &size)?;
            let high = binary(BinaryOp::Sub, &constant(1.0), &low)?;
            coords = compute(Op::Builtin(Clamp), &[coords, low, high], Type::INVALID)?;
        }
        let [ddx, ddy] =
            slopes.as_ref().map_or([argument("ddx"), argument("ddy")], |[x, y]| [Some(x), Some(y)]);
        // By the builtin, so that a bias that is no number fares as it does in a writer's clamp.
        let bias = argument("bias").and_then(|bias| {
            let args = [bias.clone(), constant(-16.0), constant(15.99)];
            compute(Op::Builtin(Clamp), &args, Type::INVALID)
        });
        let terms = [
            Some(&coords),
            argument("offset"),
            argument("level"),
            bias.as_ref(),
            argument("depth"),
            ddx,
            ddy,
            argument("min_level"),
        ];
        let is_gather = matches!(function, TextureGather | TextureGatherCompare);
        let component = argument("component").map(Datum::int);
        let key =
            (image.bits, image.id, self.handle(argument("sampler")?), layer, is_gather, component);
        Datum::lanewise(4, |channel| {
            let mut phase = 7.0 * unit(hash((key, channel)));
            for (position, term) in terms.iter().enumerate() {
                for (axis, lane) in term.iter().flat_map(|it| it.lanes()).enumerate() {
                    phase +=
                        (0.5 + 2.0 * unit(hash((key, channel, position, axis)))) * lane.as_number();
                }
            }
            let (value, scalar) = (0.5 + 0.5 * phase.sin(), image.kind.scalar());
            // A GPU gives some texel even for coordinates that are no number.
            let value = if value.is_nan() { 0.5 } else { value };
            Literal::float(scalar, value).or(Literal::int(scalar, (255.0 * value) as i128))
        })
    }
}
