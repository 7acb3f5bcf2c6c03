//! The fuzz targets. Each panics on a finding, and returns whether its input was accepted.
//!
//! `tests/product/fuzzing.rs` runs them too, on seeded input.

pub mod glsl;
pub mod spirv;
pub mod wgsl;

use std::sync::LazyLock;

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::{Format, testing};

/// Text is refused with a message, or is a module that everything else can take.
pub fn sir(bytes: &[u8]) -> bool {
    Format::Ir
        .read("fuzz.sir", bytes)
        .map_err(|error| error.to_string())
        .map(|it| use_valid(&it))
        .is_ok()
}

/// Text is refused with a message, or is a pipeline that prints as text that means the same.
pub fn pipeline(bytes: &[u8]) -> bool {
    let Ok(pipeline) = String::from_utf8_lossy(bytes).parse::<Pipeline>() else { return false };
    let whole = format!("{pipeline:#}");
    for text in [&pipeline.to_string(), &whole] {
        assert_eq!(format!("{:#}", text.parse::<Pipeline>().unwrap()), whole);
    }
    true
}

/// Each five bytes make one careless edit of a random module, which the validator then judges.
pub fn damaged_ir(bytes: &[u8]) -> bool {
    static MODULES: LazyLock<[Module; 4]> =
        LazyLock::new(|| [0, 1, 2, 3].map(testing::random_module));
    let Some((&which, edits)) = bytes.split_first() else { return false };
    let mut module = MODULES[usize::from(which) % MODULES.len()].clone();
    for &[kind, a, b, c, d] in edits.as_chunks().0.iter().take(8) {
        damage(
            &mut module,
            kind,
            u16::from_le_bytes([a, b]).into(),
            u16::from_le_bytes([c, d]).into(),
        );
    }
    module
        .validate()
        .map_err(|error| (error.to_string(), module.to_string()))
        .map(|()| use_valid(&module))
        .is_ok()
}

fn damage(module: &mut Module, kind: u8, first: usize, second: usize) -> Option<()> {
    fn pick<T: Copy>(all: &[T], number: usize) -> Option<T> {
        all.get(number % all.len().max(1)).copied()
    }
    let insts = module.find_all::<Inst>();
    let (inst, other) = (pick(&insts, first)?, pick(&insts, second)?);
    let (operands, function) = (module.operands(inst).to_vec(), module.function_of(inst));
    let ty = pick(&Vec::from_iter(module.types()), second)?;
    let value = module.result(other).or(module.operands(other).last().copied());
    match kind % 12 {
        0 => module.remove(inst),
        1 => module.set_operand(inst, usize::from(kind).checked_rem(operands.len())?, value?),
        2 => module.push_operand(inst, value?),
        3 if !module.owners(other).any(|owner| owner == inst) => {
            module.move_to(inst, Position::Before(other))
        }
        4 => module.replace_uses(module.result(inst)?, value?),
        5 => module.set_param_type(pick(&module.params(function?), second)?, ty),
        6 => module.set_result(function?, Some(ty), Io::location(second as u32 % 3)),
        7 => module.set_stage(function?, Stage::ALL.get(second % 4).copied()),
        8 => {
            let op = module.op(other);
            module.after(inst).emit(op, &operands, Some(ty));
        }
        9 => {
            _ = module.after(inst).emit(Op::Builtin(pick(BuiltinFn::ALL, second)?), &operands, None)
        }
        10 => module.set_io(module.result(inst)?, pick(Builtin::ALL, second)?.into()),
        _ => _ = module.add_global("extra", pick(AddressSpace::ALL, first)?, ty),
    }
    Some(())
}

/// A valid module parses back, and no pass, writer or run panics on it or spoils it.
pub fn use_valid(module: &Module) {
    let text = module.to_string();
    assert_eq!(text.parse::<Module>().unwrap().to_string(), text);
    let (optimized, _) = optimize().build().unwrap().transform(module.clone()).unwrap();
    for format in [Format::Wgsl, Format::Spirv, Format::Hlsl] {
        if let Err(error) = format.write(&optimized) {
            assert!(
                !["panicked", "invalid IR"].iter().any(|it| error.message().contains(it)),
                "{error}"
            );
        }
    }
    for function in module.entry_points() {
        _ = Inputs::new().seed(1).steps(2000).run(module, module.function_name(function));
    }
}
