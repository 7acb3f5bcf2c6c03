//! Vulkan's subgroup functions in terms of those that WGSL and HLSL have.

use shaderpass::prelude::*;

use crate::expansions::ballots;
use crate::io::variables::builtin_input;

/// Private variables that hold two builtin inputs, for the calls that need them in any function.
pub struct Subgroups {
    size: Option<Value>,
    index: Option<Value>,
}

impl Subgroups {
    /// Declares the variables that these calls need.
    pub fn new(module: &mut Module, calls: &[Inst]) -> Self {
        use BuiltinFn::*;
        let need_index = [
            SubgroupBallotInclusiveBitCount,
            SubgroupBallotExclusiveBitCount,
            SubgroupInverseBallot,
        ];
        Self {
            size: copy_input(module, Builtin::SubgroupSize, calls, &[SubgroupBallotBitCount]),
            index: copy_input(module, Builtin::SubgroupInvocationId, calls, &need_index),
        }
    }

    /// What takes the place of a call, unless that stays.
    pub fn expand(&self, b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
        use BuiltinFn::*;
        let x = *call.args.first()?;
        match call.function {
            SubgroupBallotFindLsb => Some(search(b, x, FirstTrailingBit, [3, 2, 1, 0])),
            SubgroupBallotFindMsb => Some(search(b, x, FirstLeadingBit, [0, 1, 2, 3])),
            SubgroupBallotBitCount => ballots::count_below(b, x, b.load(self.size?)),
            SubgroupBallotExclusiveBitCount => ballots::count_below(b, x, b.load(self.index?)),
            SubgroupBallotInclusiveBitCount => {
                ballots::count_below(b, x, b.add(b.load(self.index?), 1))
            }
            SubgroupInverseBallot => Some(ballots::contains(b, x, b.load(self.index?))),
            SubgroupAllEqual => {
                let x = if is_bool(b, x) { b.convert(x, Scalar::U32) } else { x };
                let same = b.eq(x, b.subgroup_broadcast_first(x));
                Some(b.subgroup_all(if b.ty(x).is_vector() { b.all(same) } else { same }))
            }
            SubgroupBallot => None,
            SubgroupAll | SubgroupAny if b.ty(x).is_scalar() => None,
            SubgroupAll => Some(on_numbers(b, SubgroupAnd, &call.args)),
            SubgroupAny => Some(on_numbers(b, SubgroupOr, &call.args)),
            function => is_bool(b, x).then(|| on_numbers(b, function, &call.args)),
        }
    }
}

fn is_bool(b: &Builder<'_>, value: Value) -> bool {
    b.ty(value).scalar() == Some(Scalar::Bool)
}

/// A call whose first argument and whose result are `bool`, made on 0 and 1.
fn on_numbers(b: &Builder<'_>, function: BuiltinFn, args: &[Value]) -> Value {
    let mut args = args.to_vec();
    args[0] = b.convert(args[0], Scalar::U32);
    b.ne(b.builtin(function, args), 0)
}

/// The position of a bit in the last of these words that has one.
fn search(b: &Builder<'_>, ballot: Value, find: BuiltinFn, words: [u32; 4]) -> Value {
    words.into_iter().fold(b.operand(u32::MAX), |found, index| {
        let word = b.access(ballot, [index]);
        b.select(found, b.add(b.builtin(find, [word]), 32 * index), b.ne(word, 0))
    })
}

/// A variable that each entry point which reaches a call of one of `functions` sets to an input.
fn copy_input(
    module: &mut Module,
    builtin: Builtin,
    calls: &[Inst],
    functions: &[BuiltinFn],
) -> Option<Value> {
    let needs_it = |call| matches!(module.op(call), Op::Builtin(it) if functions.contains(&it));
    let users = calls.iter().filter(|&&call| needs_it(call));
    let users = users.filter_map(|&call| module.function_of(call));
    let mut entries = module.analysis::<CallGraph>().reaching(users);
    entries.retain(|&function| module.stage(function).is_some());
    if entries.is_empty() {
        return None;
    }
    let copy = module.add_global(&format!("own_{builtin}"), AddressSpace::Private, Type::U32);
    for entry in entries {
        let b = module.at_start(entry);
        b.store(copy, builtin_input(&b, entry, builtin, Type::U32));
    }
    Some(copy)
}
