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
    Argument,
}

impl Level {
    /// Whether an operator of this level can follow a left operand of that one, as in `a & b & c`.
    pub fn continues(self, left: Self) -> bool {
        self == left && self > Self::Comparison
    }
}

/// An operator between two operands.
#[derive(Clone, Copy)]
pub struct Operator {
    pub symbol: &'static str,
    pub level: Level,
    /// The loosest that the left operand may be.
    pub left: Level,
    /// The loosest that the right operand may be.
    pub right: Level,
}

impl Operator {
    pub const AND: Self = Self::new("&&", [Level::And, Level::Comparison, Level::Comparison]);
    pub const OR: Self = Self::new("||", [Level::Or, Level::Comparison, Level::Comparison]);

    const fn new(symbol: &'static str, [level, left, right]: [Level; 3]) -> Self {
        Self { symbol, level, left, right }
    }

    /// Gives `None` for one that the text languages lack.
    #[inline]
    pub fn of(operator: BinaryOp) -> Option<Self> {
        use Level::*;
        const PRODUCT: [Level; 3] = [Product, Product, Unary];
        const SUM: [Level; 3] = [Sum, Sum, Product];
        const SHIFT: [Level; 3] = [Shift, Unary, Unary];
        // A shift would be allowed as an operand, but `a < b >> c` starts like a template.
        const COMPARISON: [Level; 3] = [Comparison, Sum, Sum];
        Some(match operator {
            BinaryOp::Add => Self::new("+", SUM),
            BinaryOp::Sub => Self::new("-", SUM),
            BinaryOp::Mul => Self::new("*", PRODUCT),
            BinaryOp::Div => Self::new("/", PRODUCT),
            BinaryOp::Rem => Self::new("%", PRODUCT),
            BinaryOp::BitAnd => Self::new("&", [BitAnd, Unary, Unary]),
            BinaryOp::BitOr => Self::new("|", [BitOr, Unary, Unary]),
            BinaryOp::BitXor => Self::new("^", [BitXor, Unary, Unary]),
            BinaryOp::Shl => Self::new("<<", SHIFT),
            BinaryOp::Shr => Self::new(">>", SHIFT),
            BinaryOp::Eq => Self::new("==", COMPARISON),
            BinaryOp::Ne => Self::new("!=", COMPARISON),
            BinaryOp::Lt => Self::new("<", COMPARISON),
            BinaryOp::Le => Self::new("<=", COMPARISON),
            BinaryOp::Gt => Self::new(">", COMPARISON),
            BinaryOp::Ge => Self::new(">=", COMPARISON),
            _ => return None,
        })
    }
}
