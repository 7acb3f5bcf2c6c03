//! Declaring and using textures as OpenGL has them. No texture is a parameter by now.

use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;

pub fn adapt(module: &mut Module, is_es: bool) {
    for var in module.globals() {
        let TypeKind::Texture(texture) = module.type_kind(module.ty(var)) else { continue };
        let users = module.uses(var).into_iter();
        let calls: Vec<_> =
            users.filter_map(|user| module.view::<BuiltinCall>(user.inst)).collect();
        let has = |name| calls.iter().any(|call| module.argument(call, name).is_some());
        let class = match texture.class {
            // A depth texture is a shadow sampler, which can only compare.
            TextureClass::Depth if !has("depth") => TextureClass::Sampled(Scalar::F32),
            // GLSL ES lets few formats be both read and written.
            TextureClass::Storage(format, AccessMode::ReadWrite) if !has("value") => {
                TextureClass::Storage(format, AccessMode::Read)
            }
            TextureClass::Storage(format, AccessMode::ReadWrite)
                if calls.iter().all(|call| {
                    call.function == F::TextureStore || call.function.effects() == Effects::Pure
                }) =>
            {
                TextureClass::Storage(format, AccessMode::Write)
            }
            _ => continue,
        };
        let mut new = texture;
        new.class = class;
        let ty = module.texture_type(new);
        module.retype(var, ty);
        if texture.class == TextureClass::Depth {
            module.rewrite_each(calls.iter().map(|call| call.inst).collect(), read_as_colour);
        }
    }
    if is_es {
        module.rewrite(count_without_asking);
    }
}

fn read_as_colour(b: &Builder<'_>, call: BuiltinCall) -> Option<Value> {
    let mut args = call.args.to_vec();
    match call.function {
        F::TextureGather => {
            args.insert(0, b.operand(0));
            return Some(b.texture_gather(args));
        }
        F::TextureSampleLevel => {
            let level = b.argument(&call, "level")?;
            let position = 3 + usize::from(b.argument(&call, "layer").is_some());
            args[position] = b.convert(level, Scalar::F32);
        }
        function if function.effects() == Effects::Pure => return None,
        _ => {}
    }
    Some(b.access(b.value(Op::Builtin(call.function), &args, None), [0_u32]))
}

/// GLSL ES cannot ask for these counts. Only `clamp_indices` does by now, so an upper bound serves.
fn count_without_asking(b: &Builder<'_>, call: BuiltinCall) -> Option<Value> {
    const MOST_SAMPLES: u32 = 64;
    match call.function {
        F::TextureNumSamples => Some(b.operand(MOST_SAMPLES)),
        F::TextureNumLevels => {
            let size = b.texture_dimensions([call.args[0]]);
            let extents =
                (0..b.element_count(b.ty(size)).unwrap_or(0)).map(|it| b.access(size, [it]));
            let longest = extents.reduce(|one, other| b.max(one, other)).unwrap_or(size);
            // Half a texel more keeps a logarithm that is a little low from losing a level.
            let last = b.log2(b.add(b.convert(longest, Scalar::F32), 0.5));
            Some(b.add(b.convert(last, Scalar::U32), 1))
        }
        _ => None,
    }
}
