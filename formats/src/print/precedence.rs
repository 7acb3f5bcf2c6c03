//! Where operators need parentheses. The rules are WGSL's, which are safe in C too.

use shaderpass_runtime::ir::BinaryOp;

/// How tightly an expression binds, from tightest to loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Primary,
    Unary,
    Product,
    Sum,
    Shift,
    Comparison,
    // Each of these five mixes only with itself.
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    /// Looser than any expression: the limit where none needs parentheses.
    #[cfg(feature = "hlsl")]
    Argument,
}

impl Level {
    /// Whether an operator of this level can follow a left operand of that one, as in `a & b & c`.
    pub fn continues(self, left: Self) -> bool {
        self == left && self > Self::Comparison
    }

    /// The level of an operator, and the loosest that its left and right operands may be.
    pub fn of(symbol: &'static str) -> [Self; 3] {
        use Level::*;
        match symbol {
            "*" | "/" | "%" => [Product, Product, Unary],
            "+" | "-" => [Sum, Sum, Product],
            "<<" | ">>" => [Shift, Unary, Unary],
            "&" => [BitAnd, Unary, Unary],
            "^" => [BitXor, Unary, Unary],
            "|" => [BitOr, Unary, Unary],
            "&&" => [And, Comparison, Comparison],
            "||" => [Or, Comparison, Comparison],
            // A shift would be allowed, but `a < b >> c` starts like a template.
            _ => [Comparison, Sum, Sum],
        }
    }
}

pub fn symbol(operator: BinaryOp) -> &'static str {
    use BinaryOp::*;
    match operator {
        Add => "+",
        Sub => "-",
        Mul => "*",
        Div => "/",
        Rem => "%",
        BitAnd => "&",
        BitOr => "|",
        BitXor => "^",
        Shl => "<<",
        Shr => ">>",
        Eq => "==",
        Ne => "!=",
        Lt => "<",
        Le => "<=",
        Gt => ">",
        Ge => ">=",
        _ => operator.name(),
    }
}
