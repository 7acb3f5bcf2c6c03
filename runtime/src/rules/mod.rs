//! Rewrite rules, as [`rules!`](crate::rules!) makes them.
//!
//! [`Module::apply`](crate::Module::apply) runs them, and [`RuleSet::check`] tests them.

// The macro writes a `table`, whose words `vocabulary` looks up at compile time. At run time the
// `index` picks the few rules that may suit an instruction, `matching` binds their names, and
// `plan` types the result before anything is built.
mod apply;
mod check;
mod index;
mod matching;
mod plan;
mod sameness;
mod samples;
mod short_circuit;
#[doc(hidden)]
pub mod table;
mod typings;
#[doc(hidden)]
pub mod vocabulary;

use std::fmt;
use std::sync::Arc;

use crate::ir::{Module, Value};
use table::Table;

/// What [`rules!`](crate::rules!) gives. See [`RuleSet`] for its methods.
pub type Rules = RuleSet<'static>;

/// Rules whose conditions may borrow for `'a`. Where they borrow nothing, the type is [`Rules`].
#[derive(Clone)]
#[must_use = "rules do nothing until they are given to `Module::apply`"]
pub struct RuleSet<'a> {
    table: &'static Table,
    conditions: Arc<Conditions<'a>>,
}

/// Whether the `if` of the rule at a position holds for these values of its names.
type Conditions<'a> = dyn Fn(usize, &Module, &[Value]) -> bool + Send + Sync + 'a;

impl<'a> RuleSet<'a> {
    #[doc(hidden)]
    pub fn __new(
        table: &'static Table,
        conditions: impl Fn(usize, &Module, &[Value]) -> bool + Send + Sync + 'a,
    ) -> Self {
        Self { table, conditions: Arc::new(conditions) }
    }
}

impl fmt::Debug for RuleSet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.table.rules.iter().map(|rule| rule.text)).finish()
    }
}

/// Writes rewrite rules, with WGSL's operators and functions, and gives [`Rules`].
///
/// ```
/// # extern crate shaderpass_runtime as shaderpass;
/// use shaderpass::prelude::*;
///
/// let cheaper = rules! {
///     pow(x, 2.0) => x * x;
///     once(a * b) + c => fma(a, b, c);
///     x - x => 0 where x: int;
///     x / c => x * (1.0 / c) where c: const + float;
/// };
/// cheaper.check()?;
///
/// let mut module: Module = "sir 1
///     fn f(%x: f32) -> f32 {
///         %quarter: f32 = div %x, 4.0f
///         return %quarter
///     }".parse()?;
/// assert_eq!(module.apply(&cheaper), 1);
/// assert!(module.to_string().contains("%quarter: f32 = mul %x, 0.25f"));
/// # Ok::<(), shaderpass::Diagnostic>(())
/// ```
///
/// | In a rule | Means |
/// |---|---|
/// | `x` | any value; a repeated name is the same value, and `_` needs no name |
/// | `2`, `0.5`, `true`, `1u` | a constant of any type that holds it, or its splat |
/// | `a * b`, `dot(a, b)`, `v.xy`, `v[i]`, `f32(x)`, `bitcast<u32>(x)`, `vec2(x, y)` | that instruction; operands match in either order where that is the same |
/// | `once(e)` | `e`, if nothing else uses it |
/// | `splat(e)` | a vector with `e` in each lane; on the right, `e` made as wide as its place needs |
/// | `where x: int, c: const + float` | only such values: `const`, `float`, `int`, `uint`, `sint`, `bool`, `scalar`, `vector`, `matrix`, or a type |
/// | `if \|module\| ...` | only if this holds; the names are [`Value`]s in it, and it captures by `move` |
///
/// The first rule that matches fires, provided that its result is well typed and has the old type.
#[macro_export]
macro_rules! rules {
    ($($rules:tt)*) => {
        $crate::rules::table::expand!($crate; $($rules)*)
    };
}
