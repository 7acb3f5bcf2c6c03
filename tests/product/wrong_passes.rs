//! Passes that leave valid IR and wrong results. Verifying catches each, and blames it.

use shaderpass::prelude::*;
use shaderpass::wgsl;

const SHADER: &str = "
    struct Settings { gain: f32, bias: f32, count: u32, turn: mat2x2f }
    @group(0) @binding(0) var<storage, read_write> words: array<u32>;
    @group(0) @binding(1) var<uniform> settings: Settings;
    @group(0) @binding(2) var colours: texture_2d<f32>;
    @group(0) @binding(3) var normals: texture_2d<f32>;
    @group(0) @binding(4) var filtering: sampler;
    @group(0) @binding(5) var canvas: texture_storage_2d<r32uint, write>;
    @group(0) @binding(6) var<storage, read_write> most: atomic<u32>;
    override scale = 2.0;
    var<workgroup> tile: array<u32, 4>;

    fn weigh(low: u32, high: u32) -> u32 { return low + 10u * high; }

    @compute @workgroup_size(4)
    fn main(@builtin(local_invocation_index) lane: u32, @builtin(global_invocation_id) id: vec3u) {
        if lane == 0u { tile = array(words[8], 2u, 3u, 4u); }
        workgroupBarrier();
        var sum = 0u;
        for (var i = 0u; i < settings.count % 5u; i++) {
            var step: u32;
            step += tile[i];
            sum += step;
        }
        let old = words[id.x];
        words[id.x] = weigh(sum, lane) - 1u;
        if old == 1234u { words[9] = u32(i32(old) - 1300 >> 1u); }
        atomicMax(&most, old);
        textureStore(canvas, vec2(id.x, 9u), vec4(old));
    }

    struct Varyings { @builtin(position) at: vec4f, @location(0) uv: vec2f, @location(1) other: vec2f }

    @vertex fn place(@location(0) corner: vec2f) -> Varyings {
        return Varyings(vec4(settings.turn * corner, 0.0, 1.0), corner * scale, corner.yx);
    }

    @fragment fn paint(in: Varyings) -> @location(0) vec4f {
        let colour = textureSample(colours, filtering, in.uv) + textureSampleLevel(normals, filtering, in.other, 2.0);
        if colour.a < 0.5 { discard; }
        return colour * settings.gain + dpdx(in.uv.x * in.uv.y);
    }";

fn calls(
    module: &mut Module,
    function: BuiltinFn,
    mut edit: impl FnMut(&Builder<'_>, BuiltinCall) -> Option<Value>,
) {
    module.rewrite(|b, call: BuiltinCall| (call.function == function).then(|| edit(b, call))?);
}

fn operators(
    module: &mut Module,
    operator: BinaryOp,
    mut edit: impl FnMut(&Builder<'_>, Binary) -> Option<Value>,
) {
    module.rewrite(|b, op: Binary| (op.operator == operator).then(|| edit(b, op))?);
}

fn named(module: &Module, name: &str) -> Value {
    let mut results = module.find_all::<Inst>().into_iter().filter_map(|inst| module.result(inst));
    results.find(|&value| module.name(value) == Some(name)).unwrap()
}

/// Each pass, the entry point that it spoils, and the start of the first difference.
macro_rules! wrong_passes {
    ($($name:ident in $entry:literal at $place:literal => |$module:ident| $body:expr;)*) => {$(
        mod $name {
            use super::*;

            #[pass]
            fn $name($module: &mut Module) {
                $body;
            }

            #[test]
            fn is_caught_and_blamed() {
                let steps = Pipeline::builder().pass("fold_constants").pass(stringify!($name)).pass("promote_initializers");
                let pipeline = steps.verify(Verifier::new()).build().unwrap();
                let error = pipeline.run(&mut wgsl::read(SHADER).unwrap()).unwrap_err();
                assert_eq!(error.pass(), Some(stringify!($name)));
                let seed = error.seed().unwrap();
                assert!(error.message().ends_with(&format!("`{}` gives another result with seed {seed}", $entry)), "{error}");
                assert!(error.to_string().contains(concat!("first difference: ", $place)), "{error}");
            }
        }
    )*};
}

wrong_passes! {
    swap_operands in "main" at "words[" => |module| operators(module, BinaryOp::Sub, |b, op| Some(b.sub(op.rhs, op.lhs)));
    move_load_past_store in "main" at "most was" => |module| {
        let load = module.def(named(module, "old")).unwrap();
        let later = std::iter::successors(Some(load), |&inst| module.next(inst));
        let store = later.into_iter().find(|&inst| module.op(inst) == Op::Store).unwrap();
        module.move_to(load, Position::After(store))
    };
    drop_barrier in "main" at "words[" => |module| calls(module, BuiltinFn::WorkgroupBarrier, |b, call| {
        b.remove(call.inst);
        None
    });
    pass_wrong_argument in "main" at "words[" => |module| module.rewrite(|b, call: Call| {
        b.set_operand(call.inst, 1, call.args[0]);
        None
    });
    loop_once_more in "main" at "words[" => |module| operators(module, BinaryOp::Lt, |b, op| {
        (b.ty(op.lhs) == Type::U32).then(|| b.le(op.lhs, op.rhs))
    });
    hoist_variable_from_loop in "main" at "words[" => |module| {
        let var = module.def(named(module, "step")).unwrap();
        module.move_to(var, Position::Start(module.body(module.function_of(var).unwrap())))
    };
    shift_without_sign_in_rare_branch in "main" at "words[9]" => |module| operators(module, BinaryOp::Shr, |b, op| {
        Some(b.convert(b.shr(b.convert(op.lhs, Scalar::U32), op.rhs), Scalar::I32))
    });
    use_wrong_atomic in "main" at "most was" => |module| calls(module, BuiltinFn::AtomicMax, |b, call| {
        b.remove(call.inst);
        Some(b.atomic_min(call.args[0], call.args[1]))
    });
    write_wrong_texel in "main" at "canvas at (" => |module| calls(module, BuiltinFn::TextureStore, |b, call| {
        b.wrap_operand(call.inst, 1, |at| b.swizzle(at, "yx"));
        None
    });
    shrink_workgroup in "main" at "words[" => |module| {
        let size = [2_u32, 1, 1].map(|extent| module.constant(extent));
        module.set_workgroup_size(module.find_function("main").unwrap(), Some(size))
    };
    never_leave_loop in "main" at "it ran to its end before" => |module| module.rewrite(|b, it: Loop| {
        b.insts(it.continuing).into_iter().filter(|&inst| b.op(inst) == Op::Store).for_each(|store| b.remove(store));
        None
    });
    swap_outputs in "place" at "@location(0) was" => |module| {
        let varyings = module.result_type(module.find_function("place").unwrap()).unwrap();
        (1..3).for_each(|member| module.set_member_io(varyings, member, Io::location(2 - member)))
    };
    transpose_product in "place" at "@builtin(position) was" => |module| operators(module, BinaryOp::Mul, |b, op| {
        b.ty(op.lhs).is_matrix().then(|| b.mul(op.rhs, op.lhs))
    });
    freeze_override in "place" at "@location(0) was" => |module| {
        let (scale, two) = (named(module, "scale"), module.constant(2.0_f32));
        module.replace_uses(scale, two)
    };
    sample_wrong_coordinate in "paint" at "" => |module| calls(module, BuiltinFn::TextureSample, |b, call| {
        b.wrap_operand(call.inst, 2, |uv| b.swizzle(uv, "yx"));
        None
    });
    sample_wrong_level in "paint" at "" => |module| calls(module, BuiltinFn::TextureSampleLevel, |b, call| {
        b.set_operand(call.inst, 3, b.operand(1.0));
        None
    });
    sample_top_level in "paint" at "" => |module| calls(module, BuiltinFn::TextureSample, |b, call| {
        Some(b.texture_sample_level(call.args.into_iter().chain([b.operand(0.0)])))
    });
    sample_wrong_texture in "paint" at "" => |module| module.replace_uses(named(module, "normals"), named(module, "colours"));
    move_binding_undeclared in "paint" at "" => |module| {
        module.edit_attributes(named(module, "normals"), |it| it.binding = "1:0".parse().ok())
    };
    drop_discard in "paint" at "the fragment was discarded" => |module| module.rewrite(|b, it: Discard| {
        b.remove(it.inst);
        None
    });
    derive_along_wrong_axis in "paint" at "@location(0) was" => |module| calls(module, BuiltinFn::Dpdx, |b, call| Some(b.dpdy(call.args[0])));
}

#[pass(drops_outputs, moves_bindings)]
fn spoil_what_remains(module: &mut Module, is_wrong: bool) -> PassResult {
    TruncateInterstageVariables::new().locations([0]).run(module)?;
    RemapBindings::new()
        .map([("0:1".parse()?, "3:3".parse()?), ("0:2".parse()?, "0:1".parse()?)])
        .run(module)?;
    module.remove_function(module.find_entry_point("main")?);
    operators(module, BinaryOp::Add, |b, op| is_wrong.then(|| b.sub(op.lhs, op.rhs)));
    Ok(())
}

#[test]
fn what_a_pass_does_not_drop_or_move_is_still_compared() {
    let run = |is_wrong| {
        let pipeline =
            Pipeline::builder().pass(SpoilWhatRemains::new(is_wrong)).verify(Verifier::new());
        pipeline.build().unwrap().run(&mut wgsl::read(SHADER).unwrap())
    };
    assert_eq!(run(false).unwrap().passes()[0].verdict, Some(Verdict::Verified));
    assert!(run(true).unwrap_err().message().contains("`paint` gives another result"));
}

#[test]
fn a_wrong_pass_is_seen_through_lowered_io() {
    let before = wgsl::read(SHADER).unwrap();
    let mut after = before.clone();
    ShaderIoSpirv::new().layout(IoLayout::Blocks).run(&mut after).unwrap();
    assert_eq!(Verifier::new().compare(&before, &after), Ok(Verdict::Verified));
    operators(&mut after, BinaryOp::Add, |b, op| (b.ty(op.lhs) == Type::VEC4F).then_some(op.lhs));
    assert!(Verifier::new().compare(&before, &after).unwrap_err().seed().is_some());
}

#[test]
fn reducing_keeps_the_pass_and_the_kind_of_failure() {
    let pipeline =
        Pipeline::builder().pass("optimize, drop_barrier").verify(Verifier::new()).build().unwrap();
    let (mut small, error) = pipeline.reduce(&wgsl::read(SHADER).unwrap()).unwrap();
    assert!(small.inst_count() <= 20 && small.to_string().contains("workgroupBarrier"), "{small}");
    assert_eq!(
        (error.pass(), pipeline.run(&mut small).unwrap_err()),
        (Some("drop_barrier"), error.clone())
    );
    assert!("optimize".parse::<Pipeline>().unwrap().reduce(&small).is_none());
}
