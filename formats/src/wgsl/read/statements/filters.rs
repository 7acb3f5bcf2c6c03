//! `@diagnostic` on statements. The IR has filters only for functions and for the module.

use shaderpass_runtime::analysis::UniformityRule;
use shaderpass_runtime::ir::{DiagnosticFilter, Function, Module, Origin, Severity};

use crate::wgsl::read::declarations::Place;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::text::Kind;

/// The rules that a filter can name, and that mean something here.
pub const RULES: [&str; 2] = ["derivative_uniformity", "subgroup_uniformity"];

/// For each of [`RULES`].
type Severities = [Option<Severity>; RULES.len()];

#[derive(Default)]
pub struct StatementFilters {
    /// Each byte where the filters change, in order, and what they are from there on.
    changes: Vec<(u32, Severities)>,
    /// The mildest of each rule in the function that is being read.
    mildest: Severities,
    of_functions: Vec<(Function, Severities)>,
}

/// What is needed to end the filters of a statement.
#[must_use]
pub(super) struct OuterFilters(Option<Severities>);

impl StatementFilters {
    pub(super) fn end_function(&mut self, function: Function) {
        if self.mildest.iter().any(Option::is_some) {
            self.of_functions.push((function, std::mem::take(&mut self.mildest)));
        }
    }

    /// What the innermost statement around a place makes of a rule.
    pub fn severity(&self, origin: Origin, rule: UniformityRule) -> Option<Severity> {
        let Origin::Shader { start, .. } = origin else { return None };
        let (_, severities) =
            self.changes[..self.changes.partition_point(|it| it.0 <= start)].last()?;
        severities[RULES.iter().position(|&name| Some(name) == rule.filter_name())?]
    }

    /// Makes each function as mild as its mildest statement, so that what is written stays valid.
    pub fn widen_to_functions(&self, module: &mut Module) {
        for &(function, mildest) in &self.of_functions {
            for (rule, severity) in RULES.into_iter().zip(mildest) {
                let mut filters =
                    [Some(function), None].into_iter().flat_map(|it| module.diagnostic_filters(it));
                let outer =
                    filters.find(|it| it.rule == rule).map_or(Severity::Error, |it| it.severity);
                if let Some(severity) = severity.filter(|&severity| severity < outer) {
                    module.add_diagnostic_filter(
                        Some(function),
                        DiagnosticFilter { severity, rule: rule.into() },
                    );
                }
            }
        }
    }
}

impl Reader<'_> {
    /// Reads the attributes of a statement or a block, if it has any.
    #[inline]
    pub(super) fn open_filters(&mut self) -> Read<OuterFilters> {
        if self.peek() == Kind::At { self.read_filters() } else { Ok(OuterFilters(None)) }
    }

    #[cold]
    fn read_filters(&mut self) -> Read<OuterFilters> {
        let outer =
            self.filters.changes.last().map(|&(_, severities)| severities).unwrap_or_default();
        let mut inner = outer;
        let given = self.attributes(Place::Statement)?.filters;
        for DiagnosticFilter { severity, rule } in given.in_order {
            if let Some(index) = RULES.iter().position(|&name| name == rule) {
                inner[index] = Some(severity);
                let mildest = self.filters.mildest[index].get_or_insert(severity);
                *mildest = severity.min(*mildest);
            }
        }
        self.filters.changes.push((self.token().start, inner));
        Ok(OuterFilters(Some(outer)))
    }

    #[inline]
    pub(super) fn close_filters(&mut self, outer: OuterFilters) {
        if let Some(outer) = outer.0 {
            self.filters.changes.push((self.tokens[self.at - 1].start, outer));
        }
    }
}
