//! Testing passes: on files that hold their expected output, and on random modules.
//!
//! Both [verify](crate::verify) that a pass leaves what a shader computes as it was.

mod files;
mod random;

use std::ops::Range;

pub use files::FileTests;
pub use random::random_module;

use crate::Pipeline;
use crate::pipeline::IntoSteps;
use crate::verify::Verifier;

/// Runs a pass or a pipeline on the [`random_module`] of each seed, validating and verifying.
/// Returns how many of them it changed.
///
/// ```
/// let changed = shaderpass::testing::check_random_modules("fold_constants", 0..2);
/// assert_eq!(changed, 2);
/// ```
///
/// # Panics
/// If it fails on one, with that module [reduced](Pipeline::reduce).
#[track_caller]
pub fn check_random_modules(steps: impl IntoSteps, seeds: Range<u64>) -> usize {
    let verifying = Pipeline::builder().pass(steps).verify(Verifier::new().runs(8).steps(100_000));
    let pipeline = verifying.build().unwrap_or_else(|error| panic!("{error}"));
    let mut changed = 0;
    for seed in seeds {
        let mut module = random_module(seed);
        match pipeline.run(&mut module) {
            Ok(report) => changed += usize::from(report.changed()),
            Err(error) => {
                let (small, error) = pipeline.reduce(&module).unwrap_or((module, error));
                panic!("on random module {seed}, {error}\n\n// pipeline: {pipeline:#}\n{small}");
            }
        }
    }
    changed
}
