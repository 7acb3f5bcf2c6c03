//! Which instructions all invocations reach together, and which values they agree on.
//!
//! This is the uniformity analysis of the WGSL specification, on the IR. It has two phases.
//!
//! 1. Each function, callees first, adds to one graph of what depends on what (`flow.rs`). A node
//!    stands for a value, for the contents of a variable at some point (`variables.rs`), or for
//!    control reaching some point. A callee's parameters and its start depend on every call.
//! 2. Divergence spreads through the graph from its sources (`graph.rs`), once for workgroups and
//!    draws, and once for subgroups. Each node remembers where it caught it, which gives a message
//!    its chain (`violation.rs`).
//!
//! Making a call's result depend on the callee's `return` would be simpler, and wrong: after one
//! call `twice(position.x)`, the result of `twice(1.0)` would be divergent too. So a result depends
//! on that call's own arguments, as the callee's summary says.
//!
//! The specification also passes requirements up, from callees to callers. Spreading divergence
//! down finds the same paths, and answers for every instruction at once.

mod flow;
mod graph;
mod sources;
mod variables;
mod violation;

pub use violation::{UniformityRule, UniformityViolation};

use super::Analysis;
use crate::ir::{Inst, Module, Table, Value};
use flow::Dependences;
use graph::{Node, Scope, Spread};

/// Which instructions all invocations reach together, and which values they agree on.
///
/// "All" means a workgroup or a draw. The answers are those of WGSL's uniformity analysis, so they
/// are a browser's, whatever language the module came from. They err on the side of "no": memory
/// that a shader can write is never uniform, and neither is a composite with one divergent part.
///
/// In a function with several calls, an answer is "yes" only if it holds for each.
///
/// ```
/// # use shaderpass_runtime::prelude::*;
/// let module: Module = "sir 1
///     @fragment
///     fn edge(@location(0) %x: f32) {
///         %1: bool = gt %x, 0.5f
///         if %1 {
///             %2: f32 = dpdx %x
///             exit
///         }
///         %3: f32 = dpdy %x
///         return
///     }".parse()?;
/// let uniformity = module.analysis::<Uniformity>();
/// let calls = module.find_all::<BuiltinCall>();
/// assert!(!uniformity.is_reached_uniformly(calls[0].inst));
/// assert!(uniformity.is_reached_uniformly(calls[1].inst));
/// assert!(!uniformity.is_uniform(calls[1].args[0]));
/// # Ok::<(), shaderpass_runtime::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct Uniformity {
    values: Table<Value, Node>,
    control: Table<Inst, Node>,
    in_group: Spread,
    in_subgroup: Spread,
}

#[diagnostic::do_not_recommend]
impl Analysis for Uniformity {
    fn compute(module: &Module) -> Self {
        let Dependences { graph, values, control, .. } = Dependences::of(module);
        let (in_group, in_subgroup) = (graph.spread(Scope::Group), graph.spread(Scope::Subgroup));
        Self { values, control, in_group, in_subgroup }
    }
}

impl Uniformity {
    /// Whether all invocations reach an instruction together, through every call that leads to it.
    /// A barrier and a derivative need that. It holds for code that nothing can reach.
    pub fn is_reached_uniformly(&self, inst: Inst) -> bool {
        !self.in_group.is_divergent(self.control[inst])
    }

    /// Whether the invocations that compute a value together all get the same. For a pointer, that
    /// is the address and not what it holds.
    pub fn is_uniform(&self, value: Value) -> bool {
        !self.in_group.is_divergent(self.values[value])
    }

    /// [`is_reached_uniformly`](Self::is_reached_uniformly), within each subgroup. A subgroup
    /// operation needs that.
    pub fn is_reached_uniformly_in_subgroup(&self, inst: Inst) -> bool {
        !self.in_subgroup.is_divergent(self.control[inst])
    }

    /// [`is_uniform`](Self::is_uniform), within each subgroup.
    pub fn is_uniform_in_subgroup(&self, value: Value) -> bool {
        !self.in_subgroup.is_divergent(self.values[value])
    }
}
