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
    /// `&&`, `||`, `&`, `|` or `^`, each of which mixes only with itself.
    Chain(&'static str),
    /// Looser than any expression: the limit where none needs parentheses.
    #[cfg(feature = "hlsl")]
    Argument,
}

impl Level {
    /// The level of an operator, and the loosest that its left and right operands may be. The left
    /// may also be a chain of the same operator.
    pub fn of(symbol: &'static str) -> [Self; 3] {
        use Level::*;
        match symbol {
            "*" | "/" | "%" => [Product, Product, Unary],
            "+" | "-" => [Sum, Sum, Product],
            "<<" | ">>" => [Shift, Unary, Unary],
            "&&" | "||" => [Chain(symbol), Comparison, Comparison],
            "&" | "|" | "^" => [Chain(symbol), Unary, Unary],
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
