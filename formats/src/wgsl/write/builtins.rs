//! Calls of builtin functions. The IR has more of them, and more overloads, than WGSL.

use shaderpass_runtime::internals::{Dialect, Family};
use shaderpass_runtime::prelude::*;

use super::Writer;
use crate::print::Written;
use crate::print::precedence::Level;
use crate::wgsl::SUBGROUPS;

/// The texel offsets that WGSL allows.
const OFFSETS: std::ops::RangeInclusive<f64> = -8.0..=7.0;

impl Writer<'_> {
    pub(super) fn builtin(&mut self, inst: Inst, mut function: BuiltinFn) -> Written<Level> {
        let (module, args) = (self.module, self.module.operands(inst));
        if let Some(obstacle) = self.obstacle(inst, function) {
            self.locate(inst);
            return self.refuse(format_args!("`{function}` {obstacle}"));
        }
        if function.family() == Family::Subgroup || function == BuiltinFn::SubgroupBarrier {
            self.enable(SUBGROUPS);
        }
        let guard = self.guard(module.op(inst), args);
        // It is the same, for a lane that is known only at run time.
        if function == BuiltinFn::SubgroupBroadcast
            && (guard.is_some() || !self.is_const_expression(args[1]))
        {
            function = BuiltinFn::SubgroupShuffle;
        }
        self.push(function.name());
        self.arguments(args, guard)
    }

    /// Why a call cannot be written, in words that follow the function's name.
    fn obstacle(&self, inst: Inst, function: BuiltinFn) -> Option<String> {
        let (module, args) = (self.module, self.module.operands(inst));
        if function.dialect() == Dialect::Vulkan {
            return Some("here".into());
        }
        if function.family().is_texture() {
            return texture_obstacle(module, &module.view(inst)?);
        }
        let first = module.ty(*args.first()?);
        if function.family() == Family::Derivative && first.scalar() != Some(Scalar::F32) {
            return Some(format!("of a `{}`", module.type_name(first)));
        }
        if function == BuiltinFn::QuadBroadcast
            && (!self.is_const_expression(args[1]) || self.guard(module.op(inst), args).is_some())
        {
            return Some("from a lane that is not a constant from 0 to 3".into());
        }
        None
    }
}

fn texture_obstacle(module: &Module, call: &BuiltinCall) -> Option<String> {
    use BuiltinFn::*;
    let TypeKind::Texture(texture) = module.type_kind(module.ty(module.argument(call, "texture")?))
    else {
        return None;
    };
    let is_offset = |lane: &Literal| OFFSETS.contains(&lane.as_number());
    if let Some(offset) = module.argument(call, "offset") {
        if matches!(texture.dimension, Dimension::D1 | Dimension::Cube) {
            return Some(format!("of a `{texture}` with an offset"));
        }
        if !module.constant_lanes(offset).is_some_and(|lanes| lanes.iter().all(is_offset)) {
            return Some("with an offset that is not a constant from -8 to 7".into());
        }
    }
    let is_missing = match call.function {
        TextureSample | TextureSampleLevel => texture.scalar() != Scalar::F32,
        TextureSampleBias | TextureSampleGrad => {
            texture.class != TextureClass::Sampled(Scalar::F32)
                || texture.dimension == Dimension::D1
        }
        TextureLoad => texture.dimension == Dimension::Cube,
        _ => false,
    };
    is_missing.then(|| format!("of a `{texture}`"))
}
