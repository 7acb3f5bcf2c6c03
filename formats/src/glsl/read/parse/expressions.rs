//! Expressions, by precedence climbing.

use shaderpass_runtime::ir::BinaryOp;
use shaderpass_runtime::limits::EXPRESSION_OPERATORS;
use smallvec::SmallVec;

use super::Parser;
use crate::glsl::read::fault::{Result, refuse};
use crate::glsl::read::syntax::{ExprId, ExprKind, List, Logical, Prefix};
use crate::glsl::read::token::{Keyword, Kind};

/// The operator that a token is, alone or with `=`.
fn binary_op(kind: Kind) -> Option<BinaryOp> {
    Some(match kind {
        Kind::Plus | Kind::PlusAssign => BinaryOp::Add,
        Kind::Minus | Kind::MinusAssign => BinaryOp::Sub,
        Kind::Star | Kind::StarAssign => BinaryOp::Mul,
        Kind::Slash | Kind::SlashAssign => BinaryOp::Div,
        Kind::Percent | Kind::PercentAssign => BinaryOp::Rem,
        Kind::ShiftLeft | Kind::ShiftLeftAssign => BinaryOp::Shl,
        Kind::ShiftRight | Kind::ShiftRightAssign => BinaryOp::Shr,
        Kind::Ampersand | Kind::AmpersandAssign => BinaryOp::BitAnd,
        Kind::Caret | Kind::CaretAssign => BinaryOp::BitXor,
        Kind::Bar | Kind::BarAssign => BinaryOp::BitOr,
        Kind::Less => BinaryOp::Lt,
        Kind::Greater => BinaryOp::Gt,
        Kind::LessEqual => BinaryOp::Le,
        Kind::GreaterEqual => BinaryOp::Ge,
        Kind::Equal => BinaryOp::Eq,
        Kind::NotEqual => BinaryOp::Ne,
        _ => return None,
    })
}

impl Parser<'_, '_> {
    /// An expression, in which a comma is an operator.
    pub(super) fn expression(&mut self) -> Result<ExprId> {
        let first = self.operand()?;
        if self.token.kind != Kind::Comma {
            return Ok(first);
        }
        let mut all = vec![first];
        while self.eat(Kind::Comma)? {
            all.push(self.operand()?);
        }
        let all = List::append(&mut self.syntax.expr_lists, all);
        Ok(self.finish(ExprKind::Sequence(all), self.syntax[first].span))
    }

    /// An expression up to a comma. Its operators do not count against what follows.
    pub(super) fn operand(&mut self) -> Result<ExprId> {
        let before = self.operators;
        let operand = self.assignment()?;
        self.operators = before;
        Ok(operand)
    }

    pub(super) fn initializer(&mut self) -> Result<ExprId> {
        let start = self.token.span;
        if !self.eat(Kind::LeftBrace)? {
            return self.operand();
        }
        let mut parts = SmallVec::<[ExprId; 8]>::new();
        while self.token.kind != Kind::RightBrace {
            parts.push(self.nest(Self::initializer)?);
            if !self.eat(Kind::Comma)? {
                break;
            }
        }
        self.expect(Kind::RightBrace)?;
        let parts = List::append(&mut self.syntax.expr_lists, parts);
        Ok(self.finish(ExprKind::Braces(parts), start))
    }

    /// Passes the token of an operator.
    fn pass_operator(&mut self) -> Result<()> {
        self.operators += 1;
        if self.operators > EXPRESSION_OPERATORS {
            let limit = EXPRESSION_OPERATORS;
            refuse!(self.token.span, "an expression has more operators than the limit of {limit}");
        }
        self.advance().map(drop)
    }

    fn assignment(&mut self) -> Result<ExprId> {
        let start = self.token.span;
        let left = self.binary(0)?;
        // `binary` has taken every operator that assigns nothing.
        let operator = binary_op(self.token.kind);
        let kind = if self.token.kind == Kind::Question {
            self.pass_operator()?;
            let if_true = self.descend(Self::expression)?;
            self.expect(Kind::Colon)?;
            ExprKind::Conditional(left, if_true, self.descend(Self::assignment)?)
        } else if self.token.kind == Kind::Assign || operator.is_some() {
            self.pass_operator()?;
            self.mark_changed(left);
            ExprKind::Assign(operator, left, self.descend(Self::assignment)?)
        } else {
            return Ok(left);
        };
        Ok(self.finish(kind, start))
    }

    fn binary(&mut self, above: u8) -> Result<ExprId> {
        let start = self.token.span;
        let mut left = self.unary()?;
        while let Some(precedence) = self.token.kind.precedence()
            && precedence > above
        {
            let operator = self.token.kind;
            self.pass_operator()?;
            let right = self.binary(precedence)?;
            let kind = match (binary_op(operator), operator) {
                (Some(operator), _) => ExprKind::Binary(operator, left, right),
                (None, Kind::And) => ExprKind::Logical(Logical::And, left, right),
                (None, Kind::Or) => ExprKind::Logical(Logical::Or, left, right),
                (None, _) => ExprKind::Logical(Logical::Xor, left, right),
            };
            left = self.finish(kind, start);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<ExprId> {
        let (operator, start) = (self.token.kind, self.token.span);
        let prefix = match operator {
            Kind::Plus => Some(Prefix::Plus),
            Kind::Minus => Some(Prefix::Minus),
            Kind::Bang => Some(Prefix::Not),
            Kind::Tilde => Some(Prefix::Complement),
            Kind::Increment | Kind::Decrement => None,
            _ => return self.postfix(),
        };
        self.pass_operator()?;
        let operand = self.descend(Self::unary)?;
        let kind = match prefix {
            Some(prefix) => ExprKind::Unary(prefix, operand),
            None => self.step(operator, operand, false),
        };
        Ok(self.finish(kind, start))
    }

    fn step(&mut self, operator: Kind, target: ExprId, gives_old: bool) -> ExprKind {
        self.mark_changed(target);
        let by = if operator == Kind::Increment { BinaryOp::Add } else { BinaryOp::Sub };
        ExprKind::Step { target, by, gives_old }
    }

    fn postfix(&mut self) -> Result<ExprId> {
        let start = self.token.span;
        let mut whole = self.primary()?;
        loop {
            let kind = match self.token.kind {
                Kind::LeftParen => self.call(whole)?,
                Kind::LeftBracket => {
                    self.pass_operator()?;
                    ExprKind::Index(whole, self.in_square_brackets()?)
                }
                Kind::Dot => {
                    self.pass_operator()?;
                    ExprKind::Field(whole, self.expect(Kind::Word)?.name)
                }
                operator @ (Kind::Increment | Kind::Decrement) => {
                    self.pass_operator()?;
                    self.step(operator, whole, true)
                }
                _ => return Ok(whole),
            };
            whole = self.finish(kind, start);
        }
    }

    /// An index or a length, whose `[` has been passed.
    pub(super) fn in_square_brackets(&mut self) -> Result<ExprId> {
        let inside = if self.token.kind == Kind::RightBracket {
            self.syntax.add_expr(ExprKind::Unsized, self.previous.to(self.token.span))
        } else {
            self.nest(Self::expression)?
        };
        self.expect(Kind::RightBracket)?;
        Ok(inside)
    }

    fn call(&mut self, callee: ExprId) -> Result<ExprKind> {
        self.advance()?;
        let mut arguments = SmallVec::<[ExprId; 8]>::new();
        let mut writes_late = false;
        self.skip_void()?;
        while self.token.kind != Kind::RightParen {
            if !arguments.is_empty() && !self.eat(Kind::Comma)? {
                return Err(self.unexpected("`,` or `)`"));
            }
            let writes = self.writes;
            arguments.push(self.nest(Self::operand)?);
            writes_late |= arguments.len() > 1 && self.writes > writes;
        }
        self.advance()?;
        if let ExprKind::Name(name) = self.syntax[callee].kind {
            self.writes += usize::from(self.is_function[name]);
            if self.writes_arguments[name] {
                for &argument in &arguments {
                    self.mark_changed(argument);
                }
            }
        }
        let arguments = List::append(&mut self.syntax.expr_lists, arguments);
        Ok(ExprKind::Call { callee, arguments, writes_late })
    }

    /// Passes the word in `f(void)`.
    pub(super) fn skip_void(&mut self) -> Result<()> {
        if self.token.kind == Kind::Word
            && self.tokens.names.text(self.token.name) == "void"
            && self.peek()? == Kind::RightParen
        {
            self.advance()?;
        }
        Ok(())
    }

    fn primary(&mut self) -> Result<ExprId> {
        let kind = match self.token.kind {
            Kind::Word => ExprKind::Name(self.token.name),
            Kind::Number => ExprKind::Number(self.token.name),
            Kind::String => ExprKind::String(self.token.name),
            Kind::Keyword(Keyword::True) => ExprKind::Bool(true),
            Kind::Keyword(Keyword::False) => ExprKind::Bool(false),
            Kind::LeftParen => {
                self.advance()?;
                let inside = self.nest(Self::expression)?;
                self.expect(Kind::RightParen)?;
                return Ok(inside);
            }
            _ => return Err(self.unexpected("an expression")),
        };
        let span = self.advance()?.span;
        Ok(self.syntax.add_expr(kind, span))
    }
}
