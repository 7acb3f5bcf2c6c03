//! Checking that a pass did not change what a shader computes.
//!
//! Each entry point runs [in the interpreter](crate::eval) before and after, on the same seeded
//! inputs, and the buffers, texture writes and outputs are compared. Further inputs are steered
//! toward the code that changed, until it runs and reaches an output. The [`Verdict`] says where it
//! never did. This is testing, not proof: a difference that no input brings out is not found.
//!
//! ```
//! # extern crate shaderpass_runtime as shaderpass;
//! use shaderpass::prelude::*;
//!
//! #[pass]
//! fn commute(module: &mut Module) {
//!     module.rewrite(|b, op: Binary| Some(b.binary(op.operator, op.rhs, op.lhs)));
//! }
//!
//! let mut module: Module = "sir 1
//!     @fragment
//!     fn invert(@location(0) %x: f32) -> @location(0) f32 {
//!         %1: f32 = sub 1.0f, %x
//!         return %1
//!     }".parse()?;
//! let pipeline = Pipeline::builder().pass(Commute::new()).verify(Verifier::new()).build()?;
//! let error = pipeline.run(&mut module).unwrap_err();
//! assert_eq!(error.pass(), Some("commute"));
//! assert!(error.to_string().contains("@location(0) was"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aiming;
mod changes;
mod difference;
mod flow;
mod influence;
mod proposing;
mod provenance;
mod search;
mod steering;
mod trial;

use std::fmt;

use crate::analysis::CallGraph;
use crate::diagnostic::Diagnostic;
use crate::ir::{Function, Literal, Module, Scalar};
use crate::pass::{PassInfo, PassResult};
use changes::Changes;
use trial::Subject;

/// A float below this may differ by as much as this one may.
const SMALL: f64 = 0.1;

/// How thoroughly two modules are compared.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Verifier {
    seed: u64,
    runs: u32,
    tolerance: f64,
    steps: u64,
    is_strict: bool,
}

impl Default for Verifier {
    fn default() -> Self {
        Self { seed: 0, runs: 32, tolerance: 1e-4, steps: 2_000_000, is_strict: false }
    }
}

/// What came of comparing, where no difference was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every entry point gave the same results, and every change reached an output.
    Verified,
    /// Something could not be run, or no change reached an output, for these reasons. The rest gave
    /// the same results.
    Inconclusive(Vec<String>),
    /// The pass declares `changes_behavior`, so nothing was compared.
    Exempt,
    /// Every entry point gave the same results, but only some of the changes reached an output.
    /// These reasons tell of the others.
    Partial(Vec<String>),
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Verified => f.write_str("verified"),
            Self::Inconclusive(reasons) => write!(f, "inconclusive: {}", reasons.join("; ")),
            Self::Partial(reasons) => write!(f, "partial: {}", reasons.join("; ")),
            Self::Exempt => f.write_str("not compared, since it declares `changes_behavior`"),
        }
    }
}

/// The changes that a pass makes on purpose.
#[derive(Clone, Copy, Default)]
struct Licence {
    drops_outputs: bool,
    moves_bindings: bool,
}

impl Verifier {
    /// About 32 runs of each entry point, from seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the seed of the first run. Each later run has the next.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how often each entry point is run. It gets up to eight times as many while some block
    /// has not been reached, and as few as a quarter once they have spent one [step budget](Self::steps).
    /// Steering toward the changed code adds up to 16 times as many, within eight budgets.
    pub fn runs(self, runs: u32) -> Self {
        Self { runs: runs.max(1), ..self }
    }

    /// Sets how far two `f32` may differ, as a share of the larger or of 0.1. It is 0.0001 by
    /// default, and 40 times that for `f16`. With 0, they must be equal.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets the step budget of a run, which is 2 million by default.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Makes [`Verdict::Inconclusive`] an error.
    pub fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// Compares two valid modules. A difference is an error, with the entry point, the seed, the
    /// inputs and the first value that differs.
    pub fn compare(&self, before: &Module, after: &Module) -> PassResult<Verdict> {
        before.validate().and_then(|()| after.validate())?;
        self.strictly(self.compare_under(Licence::default(), before, after)?)
    }

    /// Compares the modules around a pass, and blames it.
    pub(crate) fn check(
        &self,
        info: &'static PassInfo,
        before: &Module,
        after: &Module,
    ) -> PassResult<Verdict> {
        if info.changes_behavior {
            return Ok(Verdict::Exempt);
        }
        let licence =
            Licence { drops_outputs: info.drops_outputs, moves_bindings: info.moves_bindings };
        let verdict = self.compare_under(licence, before, after);
        let verdict = verdict
            .map_err(|error| error.blame(info.name(), "changed what the shader computes"))?;
        self.strictly(verdict).map_err(|error| error.blame(info.name(), "cannot be verified"))
    }

    /// Whether a new number will do for an old one. WGSL leaves the result open where it would be
    /// infinite or no number.
    pub(crate) fn agree(&self, old: Literal, new: Literal) -> bool {
        let Some((x, y)) = old.as_float().zip(new.as_float()) else {
            return old.as_number() == new.as_number() && old.to_bits() == new.to_bits();
        };
        let tolerance = self.tolerance * if old.scalar() == Scalar::F16 { 40.0 } else { 1.0 };
        !x.is_finite()
            || y.is_finite() && (x - y).abs() <= tolerance * x.abs().max(y.abs()).max(SMALL)
    }

    fn strictly(&self, verdict: Verdict) -> PassResult<Verdict> {
        match verdict {
            Verdict::Inconclusive(_) if self.is_strict => {
                Err(Diagnostic::new(verdict.to_string()).into())
            }
            _ => Ok(verdict),
        }
    }

    fn compare_under(
        &self,
        licence: Licence,
        before: &Module,
        after: &Module,
    ) -> PassResult<Verdict> {
        let (mut roots, mut reasons) = (before.entry_points(), Vec::new());
        if roots.is_empty() {
            reasons.push(
                "there is no entry point, so only functions that nothing calls were tried".into(),
            );
            let calls = before.analysis::<CallGraph>();
            roots.extend(before.function_iter().filter(|&it| calls.callers(it).is_empty()));
        }
        let survivors: rustc_hash::FxHashMap<_, _> = after
            .function_iter()
            .map(|it| ((after.stage(it), after.function_name(it)), it))
            .collect();
        let mut changes = Changes::between(before, after);
        for old in roots {
            let (stage, name) = (before.stage(old), before.function_name(old));
            let is_renamed = stage.is_some()
                && after.functions.get(old).is_some_and(|it| !it.removed && it.stage == stage);
            let new = survivors.get(&(stage, name)).copied().or(is_renamed.then_some(old));
            match new.filter(|&new| stage.is_some() || takes_the_same(before, old, after, new)) {
                Some(new) => {
                    let subject = Subject { verifier: self, licence, before, old, after, new };
                    if let (Some(doubt), Some(_)) = (subject.test(&mut changes.all)?, stage) {
                        reasons.push(format!("for `{name}`, {doubt}"));
                    }
                }
                None if licence.drops_outputs || stage.is_none() => {}
                None => {
                    let fault = Diagnostic::new(format!("the entry point `{name}` is gone"));
                    return Err(fault.note("if that is meant, declare `drops_outputs`").into());
                }
            }
        }
        if !reasons.is_empty() {
            return Ok(Verdict::Inconclusive(reasons));
        }
        let gaps = changes.gaps([before, after]);
        Ok(if !gaps.is_empty() && !changes.any_was_seen() {
            Verdict::Inconclusive(gaps)
        } else if !gaps.is_empty() && changes.is_exact {
            Verdict::Partial(gaps)
        } else {
            Verdict::Verified
        })
    }
}

/// Whether two functions take and return the same plain values.
fn takes_the_same(before: &Module, old: Function, after: &Module, new: Function) -> bool {
    let signature = |module: &Module, function| {
        let params = module.param_slice(function).iter().map(|&param| module.ty(param));
        let types = params.chain(module.result_type(function));
        types
            .map(|ty| module.is_constructible(ty).then(|| module.type_name(ty)))
            .collect::<Option<Vec<_>>>()
    };
    signature(before, old).is_some() && signature(before, old) == signature(after, new)
}
