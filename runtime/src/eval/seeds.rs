//! Inputs as a function of a seed and of their place, so that two modules get the same.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::ir::{BuiltinFn, Inst, Literal, Module, Op, Scalar};

const EDGE_INTEGERS: &[i128] =
    &[0, 1, -1, 2, 31, 32, 33, 255, 256, 65535, (1 << 31) - 1, 1 << 31, 1 << 24];
const EDGE_FLOATS: &[f64] =
    &[0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 2.5, 1e-3, 255.0, -1000.0, 3e9, -3e9];

/// How many kinds of number the seeds take turns with. It is odd, so that each meets both orders.
const KINDS: u64 = 11;

/// Well-mixed bits that depend on nothing but the key.
pub fn hash(key: impl Hash) -> u64 {
    let mut bits = FxBuildHasher.hash_one(key);
    for factor in [0xff51_afd7_ed55_8ccd, 0xc4ce_b9fe_1a85_ec53] {
        bits = (bits ^ bits >> 33).wrapping_mul(factor);
    }
    bits ^ bits >> 33
}

/// A number from 0 up to 1, with few enough digits for an `f32`.
pub fn unit(bits: u64) -> f64 {
    (bits >> 52) as f64 / 4096.0
}

#[derive(Clone, Debug)]
pub struct Seeds {
    pub seed: u64,
    /// The numbers that the shader compares with, which decide its branches.
    constants: Option<Arc<[f64]>>,
}

impl Seeds {
    pub fn new(seed: u64) -> Self {
        Self { seed, constants: None }
    }

    /// Takes the constants of the first module that it is shown.
    pub fn learn(&mut self, module: &Module) {
        if self.constants.is_none() && matches!(self.seed % KINDS, 5 | 10) {
            let decides = |&inst: &Inst| match module.op(inst) {
                Op::Binary(operator) => operator.is_comparison(),
                op => matches!(
                    op,
                    Op::Switch
                        | Op::Builtin(
                            BuiltinFn::Min | BuiltinFn::Max | BuiltinFn::Clamp | BuiltinFn::Step
                        )
                ),
            };
            let operands = module.walk_all().filter(decides).flat_map(|inst| {
                let selectors =
                    module.child_blocks(inst).flat_map(|case| module.case_selectors(case));
                module.operands(inst).iter().chain(selectors)
            });
            let numbers = operands
                .filter_map(|&it| module.constant_lanes(it))
                .flatten()
                .map(Literal::as_number);
            let mut numbers: Vec<_> = numbers.filter(|it| it.is_finite()).chain([0.0]).collect();
            numbers.sort_by(f64::total_cmp);
            numbers.dedup();
            self.constants = Some(numbers.into());
        }
    }

    pub fn bits(&self, key: impl Hash) -> u64 {
        hash((self.seed, key))
    }

    /// Each seed draws from one kind of number. Most are small, so that they stay in range.
    pub fn number(&self, key: impl Hash, position: u32, scalar: Scalar) -> Literal {
        let bits = self.bits((key, position));
        let (unit, pick, is_special) = (unit(bits), (bits >> 8) as u16 as usize, bits & 3 == 0);
        let below = |bound: usize| (pick % bound) as i128;
        let (int, float) = match (self.seed % KINDS, &self.constants) {
            (0, _) => (below(4), 0.1 + 0.8 * unit),
            (1, _) => (below(8), 4.0 * unit - 2.0),
            (2, _) => (below(2), below(4) as f64 / 2.0 - 0.5),
            (3, _) if is_special => {
                (EDGE_INTEGERS[pick % EDGE_INTEGERS.len()], EDGE_FLOATS[pick % EDGE_FLOATS.len()])
            }
            (4, _) => (1 + below(4), 8.0 * unit),
            (5 | 10, Some(constants)) if !is_special => {
                let (near, step) = (
                    constants[pick % constants.len()],
                    [0, 0, 0, 0, 0, 0, 1, -1][bits as usize >> 2 & 7],
                );
                ((near as i128).saturating_add(step), near + step as f64 / 8.0)
            }
            (6, _) => (
                below(if scalar.is_signed() { 16 } else { 64 })
                    - 8 * i128::from(scalar.is_signed()),
                2.0 * unit - 1.0,
            ),
            (7, _) if is_special => (i128::from(bits >> 16), 64.0 * unit - 16.0),
            (8, _) => (position.into(), f64::from(position) / 8.0),
            (9, _) if !is_special => {
                (i128::from(self.bits(()) % 3), (self.bits(()) % 5) as f64 / 2.0)
            }
            _ => (below(3), unit),
        };
        match scalar {
            Scalar::Bool => (pick % 2 == 1).into(),
            _ if scalar.is_float() => {
                Literal::float(scalar, float).unwrap_or(Literal::rounded(scalar, 65504.0))
            }
            _ => Literal::wrapping(scalar, int),
        }
    }
}
