//! The analyses that passes ask for.

mod call_graph;
mod counted_loops;
mod uniformity;
