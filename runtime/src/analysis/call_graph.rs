//! Which functions call which.

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::ir::{Function, Id, Module, Stage, Table};

/// Which functions call which. Nothing here recurses, so call chains may be of any depth.
#[derive(Debug)]
pub struct CallGraph {
    callees: Edges,
    callers: Edges,
    order: Vec<Function>,
    /// A bit for each stage that reaches a function.
    stages: Table<Function, u8>,
}

/// The neighbours of each function, one run after another.
#[derive(Debug)]
struct Edges {
    /// By the index of a function, where its run starts. The next entry is where it ends.
    starts: Vec<u32>,
    all: Vec<Function>,
}

impl Edges {
    /// The neighbours of one function keep their order.
    fn new(
        functions: usize,
        pairs: impl DoubleEndedIterator<Item = (Function, Function)> + Clone,
    ) -> Self {
        let mut all: Vec<_> = pairs.clone().map(|(_, to)| to).collect();
        let mut starts = vec![0; functions + 1];
        for (from, _) in pairs.clone() {
            starts[from.index()] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        // Each now says where its run ends, and moves to the start as the run fills.
        for (from, to) in pairs.rev() {
            starts[from.index()] -= 1;
            all[starts[from.index()] as usize] = to;
        }
        Self { starts, all }
    }

    fn of(&self, function: Function) -> &[Function] {
        match self.starts.get(function.index()..function.index() + 2) {
            Some(&[start, end]) => &self.all[start as usize..end as usize],
            _ => &[],
        }
    }
}

/// Each caller with each of its callees, once.
fn calls_of(module: &Module) -> Vec<(Function, Function)> {
    let (mut pairs, mut sites) = (Vec::new(), Vec::new());
    let mut last_callee = Table::<Function, Option<Function>>::new();
    for callee in module.function_iter() {
        sites.extend(module.call_iter(callee));
        for caller in sites.drain(..).rev().filter_map(|call| module.function_of(call)) {
            if last_callee[caller].replace(callee) != Some(callee) {
                pairs.push((caller, callee));
            }
        }
    }
    pairs
}

#[diagnostic::do_not_recommend]
impl Analysis for CallGraph {
    fn compute(module: &Module) -> Self {
        let (pairs, count) = (calls_of(module), module.functions.len());
        let mut graph = Self {
            callees: Edges::new(count, pairs.iter().copied()),
            callers: Edges::new(count, pairs.iter().map(|&(caller, callee)| (callee, caller))),
            order: Vec::with_capacity(count),
            stages: Table::new(),
        };
        let mut seen = Table::<Function, bool>::new();
        let mut path = Vec::new();
        for start in module.function_iter() {
            let mut next = Some(start);
            while next.is_some() || !path.is_empty() {
                if let Some(function) = next.filter(|&function| !seen[function]) {
                    seen[function] = true;
                    path.push((function, graph.callees.of(function).iter()));
                }
                next = path.last_mut().and_then(|(_, callees)| callees.next().copied());
                if next.is_none() {
                    graph.order.extend(path.pop().map(|(function, _)| function));
                }
            }
        }
        for &function in graph.order.iter().rev() {
            let own = module.stage(function).map_or(0, bit);
            let callers = graph.callers.of(function).iter();
            graph.stages[function] = callers.fold(own, |all, &caller| all | graph.stages[caller]);
        }
        graph
    }
}

impl CallGraph {
    /// The functions that a function calls directly, each once.
    pub fn callees(&self, function: Function) -> &[Function] {
        self.callees.of(function)
    }

    /// The functions that call a function directly, each once.
    pub fn callers(&self, function: Function) -> &[Function] {
        self.callers.of(function)
    }

    /// Every function, each after those that it calls.
    pub fn callees_first(&self) -> &[Function] {
        &self.order
    }

    /// The stages of the entry points that are this function, or that call it at any depth.
    pub fn stages(&self, function: Function) -> Vec<Stage> {
        Stage::ALL.iter().copied().filter(|&stage| self.is_in_stage(function, stage)).collect()
    }

    pub(crate) fn is_in_stage(&self, function: Function, stage: Stage) -> bool {
        self.stages[function] & bit(stage) != 0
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

fn closure(edges: &Edges, start: impl IntoIterator<Item = Function>) -> Vec<Function> {
    /// Among so few functions, a search is quicker than a set.
    const FEW: usize = 16;
    let mut seen = FxHashSet::default();
    let mut add = |found: &mut Vec<Function>, function| {
        let is_new = if edges.starts.len() <= FEW {
            !found.contains(&function)
        } else {
            seen.insert(function)
        };
        if is_new {
            found.push(function);
        }
    };
    let mut found = Vec::new();
    for function in start {
        add(&mut found, function);
    }
    let mut next = 0;
    while let Some(&function) = found.get(next) {
        for &neighbour in edges.of(function) {
            add(&mut found, neighbour);
        }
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
