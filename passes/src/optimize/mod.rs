//! Passes that make a shader smaller and simpler, with the same results.

pub mod eliminate_common_subexpressions;
pub mod eliminate_dead_code;
pub mod fold_constants;
pub mod forward_stores;
mod identities;
pub mod inline_functions;
pub mod interface;
mod liveness;
mod memory;
mod overwritten_stores;
pub mod pass_by_value;
pub mod unroll_loops;

use shaderpass::prelude::*;

use crate::*;

/// Makes a shader smaller, and keeps its interface.
///
/// Entry points, their inputs and outputs, overrides and resources all stay, and so does the set
/// of resources that each entry point uses. Floats are not reassociated.
#[preset]
pub fn optimize() -> PipelineBuilder {
    let tidy = || {
        Pipeline::builder()
            .pass(ForwardStores::new())
            .pass(FoldConstants::new())
            .pass(EliminateCommonSubexpressions::new())
            .pass(EliminateDeadCode::new())
    };
    // The first round makes functions as small as they will be when they are weighed.
    Pipeline::builder()
        .pass(PassByValue::new())
        .pass(tidy())
        .pass(InlineFunctions::new().max_size(6))
        .pass(tidy())
        .pass(tidy())
}
