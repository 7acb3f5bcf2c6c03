//! Which functions call which.

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::ir::{Function, Module, Stage, Table};

/// Which functions call which. Nothing here recurses, so call chains may be of any depth.
#[derive(Debug)]
pub struct CallGraph {
    callees: Table<Function, Vec<Function>>,
    callers: Table<Function, Vec<Function>>,
    order: Vec<Function>,
    /// A bit for each stage that reaches a function.
    stages: Table<Function, u8>,
}

#[diagnostic::do_not_recommend]
impl Analysis for CallGraph {
    fn compute(module: &Module) -> Self {
        let mut graph = Self {
            callees: Table::new(),
            callers: Table::new(),
            order: Vec::new(),
            stages: Table::new(),
        };
        for callee in module.function_iter() {
            for caller in
                module.calls_to(callee).into_iter().filter_map(|call| module.function_of(call))
            {
                if graph.callees[caller].last() != Some(&callee) {
                    graph.callees[caller].push(callee);
                    graph.callers[callee].push(caller);
                }
            }
        }
        let mut seen = Table::<Function, bool>::new();
        let mut path = Vec::new();
        for start in module.function_iter() {
            let mut next = Some(start);
            while next.is_some() || !path.is_empty() {
                if let Some(function) = next.filter(|&function| !seen[function]) {
                    seen[function] = true;
                    path.push((function, graph.callees[function].iter()));
                }
                next = path.last_mut().and_then(|(_, callees)| callees.next().copied());
                if next.is_none() {
                    graph.order.extend(path.pop().map(|(function, _)| function));
                }
            }
        }
        for &function in graph.order.iter().rev() {
            let own = module.stage(function).map_or(0, bit);
            let callers = graph.callers[function].iter();
            graph.stages[function] = callers.fold(own, |all, &caller| all | graph.stages[caller]);
        }
        graph
    }
}

impl CallGraph {
    /// The functions that a function calls directly, each once.
    pub fn callees(&self, function: Function) -> &[Function] {
        &self.callees[function]
    }

    /// The functions that call a function directly, each once.
    pub fn callers(&self, function: Function) -> &[Function] {
        &self.callers[function]
    }

    /// Every function, each after those that it calls.
    pub fn callees_first(&self) -> &[Function] {
        &self.order
    }

    /// The stages of the entry points that are this function, or that call it at any depth.
    pub fn stages(&self, function: Function) -> Vec<Stage> {
        Stage::ALL
            .iter()
            .copied()
            .filter(|&stage| self.stages[function] & bit(stage) != 0)
            .collect()
    }

    /// These functions and all that they call, directly or not.
    pub fn reachable_from(&self, functions: impl IntoIterator<Item = Function>) -> Vec<Function> {
        closure(&self.callees, functions)
    }

    /// These functions and all that call them, directly or not.
    pub fn reaching(&self, functions: impl IntoIterator<Item = Function>) -> Vec<Function> {
        closure(&self.callers, functions)
    }
}

fn bit(stage: Stage) -> u8 {
    1 << stage as u8
}

fn closure(
    edges: &Table<Function, Vec<Function>>,
    start: impl IntoIterator<Item = Function>,
) -> Vec<Function> {
    let mut seen = FxHashSet::default();
    let mut found: Vec<_> = start.into_iter().filter(|&function| seen.insert(function)).collect();
    let mut next = 0;
    while let Some(&function) = found.get(next) {
        found.extend(edges[function].iter().filter(|&&neighbour| seen.insert(neighbour)));
        next += 1;
    }
    found
}

impl Module {
    /// Removes each function that is not one of the roots, and that none of them calls at any depth.
    pub fn keep_functions_reached_from(&mut self, roots: impl IntoIterator<Item = Function>) {
        let mut is_reached = Table::<Function, bool>::new();
        for function in self.analysis::<CallGraph>().reachable_from(roots) {
            is_reached[function] = true;
        }
        for function in self.functions().into_iter().filter(|&it| !is_reached[it]) {
            self.remove_function(function);
        }
    }
}
