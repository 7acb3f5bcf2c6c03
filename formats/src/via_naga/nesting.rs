//! Refusing text that nests too deep before naga sees it, since its time grows with the square.

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{Origin, Source};
use shaderpass_runtime::limits::{EXPRESSION_OPERATORS, NESTING};

/// The tokens that matter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// Any bracket.
    Open,
    Close,
    /// `;` or `,`.
    Separator,
    Operator,
    If,
    Else,
}

#[derive(Clone, Copy, Default)]
struct Level {
    /// The depth of its bracket.
    depth: usize,
    /// How many `else if` there have been in a row, each of which nests.
    chain: usize,
    /// The operators of the expression around it.
    operators: usize,
}

#[derive(Default)]
pub struct Gauge {
    outer: Vec<Level>,
    level: Level,
    operators: usize,
    is_after_else: bool,
}

impl Gauge {
    /// `at` is the position of the token.
    #[inline]
    pub fn feed(&mut self, mark: Mark, source: &Source, at: usize) -> Result<(), Diagnostic> {
        let Level { depth, chain, operators } = self.level;
        match mark {
            Mark::Open => {
                let inner = Level { depth: depth + chain + 1, chain: 0, operators: self.operators };
                self.outer.push(std::mem::replace(&mut self.level, inner));
            }
            Mark::Close => {
                (self.level, self.operators) = (self.outer.pop().unwrap_or_default(), operators)
            }
            Mark::Separator => self.operators = operators,
            Mark::Operator => self.operators += 1,
            Mark::If => self.level.chain = if self.is_after_else { chain + 1 } else { 0 },
            Mark::Else => {}
        }
        self.is_after_else = mark == Mark::Else;
        let message = match (
            self.level.depth + self.level.chain > NESTING,
            self.operators > EXPRESSION_OPERATORS,
        ) {
            (true, _) => {
                format!("brackets, blocks and `else if` nest deeper than the limit of {NESTING}")
            }
            (_, true) => {
                format!("an expression has more operators than the limit of {EXPRESSION_OPERATORS}")
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::new(message).at(
            Some(source),
            Origin::Shader { start: at as u32, end: at as u32 + 1 },
            "",
        ))
    }
}
