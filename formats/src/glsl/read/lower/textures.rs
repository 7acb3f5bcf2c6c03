//! Calls to the builtin functions of textures and images.

use shaderpass_runtime::prelude::{BuiltinFn, Op, Scalar, Stage, Type, Value};
use smallvec::SmallVec;

use super::calls::Argument;
use super::places::Rights;
use super::resources::Handle;
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Result, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::resolve::conversions::converts;
use crate::glsl::read::resolve::textures::{Role, Sampling, TextureFn};
use crate::glsl::read::resolve::types::{Precision, Ty};
use crate::vulkan::{Level, Sample};

/// The arguments after the texture.
struct Given(SmallVec<[(Role, Value); 6]>);

impl Given {
    fn get(&self, role: Role) -> Option<Value> {
        self.0.iter().find(|(own, _)| *own == role).map(|&(_, value)| value)
    }
}

impl Lowerer<'_> {
    pub(super) fn texture_function(
        &mut self,
        name: Name,
        function: TextureFn,
        arguments: &[Argument],
    ) -> Result<Operand> {
        let Some(&Argument { operand: Operand::Handle(handle), .. }) = arguments.first() else {
            return Err(self
                .no_overload(name, arguments)
                .note("it takes a texture or an image first"));
        };
        let given = self.texture_arguments(name, function, handle, arguments)?;
        let (texture, sample) = (handle.first, given.get(Role::Sample));
        let coords = match given.get(Role::Coords) {
            Some(coords) => coords,
            None => self.emit.module.zero(Type::VEC2I),
        };
        self.check_image_rights(function, handle)?;
        let value = match function {
            TextureFn::Sample(sampling) => self.sample(handle, sampling, coords, &given)?,
            TextureFn::Gather(_) => self.gather(handle, coords, &given)?,
            TextureFn::Fetch { .. } | TextureFn::ImageLoad | TextureFn::SubpassLoad => {
                let which = given.get(Role::Level).or(sample);
                self.emit.fetch(texture, coords, which, given.get(Role::Offset))?
            }
            TextureFn::ImageStore => {
                self.emit.store_texel(
                    texture,
                    coords,
                    sample,
                    given.get(Role::Value).unwrap_or(coords),
                )?;
                return Ok(Operand::Void);
            }
            TextureFn::ImageAtomic(function) => {
                let values = [Role::Expected, Role::Value].map(|role| given.get(role));
                let values: SmallVec<[Value; 2]> = values.into_iter().flatten().collect();
                let old = self.emit.texel_atomic(function, texture, coords, sample, &values)?;
                return Ok(Operand::Value(self.typed(old, Precision::Full)));
            }
            TextureFn::QueryLod => {
                self.require_stage(Stage::Fragment, self.text(name));
                self.emit.query_level(texture, handle.second.unwrap_or(texture), coords)?
            }
            TextureFn::Size | TextureFn::ImageSize => {
                let size = self.emit.image_size(texture, given.get(Role::Level))?;
                return Ok(self.count(size));
            }
            TextureFn::Levels | TextureFn::Samples | TextureFn::ImageSamples => {
                let query = match function {
                    TextureFn::Levels => BuiltinFn::TextureNumLevels,
                    _ => BuiltinFn::TextureNumSamples,
                };
                let count = self.emit.value(Op::Builtin(query), &[texture], Type::U32);
                return Ok(self.count(count));
            }
        };
        Ok(Operand::Value(self.result(value, handle.precision)))
    }

    fn count(&mut self, unsigned: Value) -> Operand {
        let signed = self.emit.convert(unsigned, Scalar::I32);
        Operand::Value(self.typed(signed, Precision::Full))
    }

    fn texture_arguments(
        &mut self,
        name: Name,
        function: TextureFn,
        handle: Handle,
        all: &[Argument],
    ) -> Result<Given> {
        let data =
            |it: &Argument| if let Ty::Data(ty) = it.operand.ty() { ty } else { Type::INVALID };
        let types: SmallVec<[Type; 6]> = all[1..].iter().map(data).collect();
        let (text, texture) = (self.text(name), Ty::Opaque(handle.ty));
        let Some(mut parameters) = function.parameters(handle.ty, &types) else {
            refuse!(self.here(), "`{text}` does not apply to {}", self.a(texture));
        };
        for (role, ty) in &mut parameters {
            if *role == Role::Offsets {
                *ty = self.emit.module.array_type(*ty, 4);
            }
        }
        let fits = types.iter().zip(&parameters).all(|(&given, &(_, own))| converts(given, own));
        if !fits || types.len() != parameters.len() {
            let own: String =
                parameters.iter().map(|&(_, ty)| format!(", {}", self.spell(ty))).collect();
            let form = format!("there is `{text}({}{own})`", self.spell(texture));
            return Err(self.no_overload(name, all).note(form));
        }
        let mut given = Given(SmallVec::new());
        for (argument, (role, ty)) in all[1..].iter().zip(parameters) {
            given.0.push((role, self.argument(argument, ty)?.value));
        }
        Ok(given)
    }

    fn check_image_rights(&self, function: TextureFn, image: Handle) -> Result<()> {
        match (function, image.rights) {
            (TextureFn::ImageLoad | TextureFn::ImageAtomic(_), Rights::Writeonly) => {
                refuse!(self.here(), "the image is `writeonly`, and cannot be read")
            }
            (TextureFn::ImageStore | TextureFn::ImageAtomic(_), Rights::Readonly) => {
                refuse!(self.here(), "the image is `readonly`, and cannot be written")
            }
            _ => Ok(()),
        }
    }

    fn sample(
        &mut self,
        handle: Handle,
        sampling: Sampling,
        coords: Value,
        given: &Given,
    ) -> Result<Value> {
        let mut sample = Sample::new(handle.first, handle.second.unwrap_or(handle.first), coords);
        let axes = handle.ty.dimension.coordinates();
        let lanes = self.emit.ty(coords).as_lanes().map_or(0, |(_, lanes)| lanes);
        if handle.ty.is_shadow {
            let lane = (axes + u32::from(handle.ty.has_layers)).max(2);
            sample.depth = given.get(Role::Depth).or_else(|| Some(self.emit.lane(coords, lane)));
        }
        sample.is_projective = sampling.is_projective;
        if sampling.is_projective && lanes > axes + 1 {
            // The divisor is the last lane, wherever the coordinates end.
            let picks: SmallVec<[u8; 4]> = (0..axes as u8).chain([lanes as u8 - 1]).collect();
            sample.coords = self.emit.swizzle(coords, &picks);
        }
        sample.offset = given.get(Role::Offset);
        sample.min_level = given.get(Role::MinLevel);
        let gradients = given.get(Role::Ddx).zip(given.get(Role::Ddy));
        sample.level = match (given.get(Role::Level), gradients, given.get(Role::Bias)) {
            (Some(level), ..) => Level::Exact(level),
            (_, Some((ddx, ddy)), _) => Level::Gradient(ddx, ddy),
            (.., Some(bias)) => {
                self.require_stage(Stage::Fragment, "bias");
                Level::Bias(bias)
            }
            _ if self.stage == Stage::Fragment => Level::Implicit,
            // The other stages have no derivatives.
            _ => Level::Exact(self.emit.module.zero(Type::F32)),
        };
        Ok(self.emit.sample(sample)?)
    }

    fn gather(&mut self, handle: Handle, coords: Value, given: &Given) -> Result<Value> {
        let mut sample = Sample::new(handle.first, handle.second.unwrap_or(handle.first), coords);
        sample.depth = given.get(Role::Depth);
        sample.offset = given.get(Role::Offset);
        let channel = given.get(Role::Component).map_or(Some(0), |it| self.module().as_index(it));
        let Some(channel @ ..4) = channel else {
            refuse!(self.here(), "the component to gather must be a constant from 0 to 3");
        };
        Ok(match given.get(Role::Offsets) {
            Some(offsets) => self.emit.gather_apart(sample, channel, offsets)?,
            None => self.emit.gather(sample, channel)?,
        })
    }
}
