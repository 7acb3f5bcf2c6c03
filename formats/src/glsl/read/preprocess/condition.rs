//! The integer expressions of `#if`, `#elif` and `#line`.

use shaderpass_runtime::limits::NESTING;

use super::Preprocessor;
use crate::glsl::read::depth::{too_deep, with_stack};
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::names::Names;
use crate::glsl::read::number::{self, Number};
use crate::glsl::read::token::{Kind, Token};

impl Preprocessor<'_> {
    /// Reads the rest of the line as a condition.
    pub(super) fn condition(&mut self, directive: Span) -> Result<bool> {
        let line = self.rest_of_line()?;
        let tokens = self.expand_line(&line)?;
        Ok(self.evaluate_all(&tokens, directive)? != 0)
    }

    pub(super) fn evaluate_all(&self, tokens: &[Token], directive: Span) -> Result<i32> {
        let (value, rest) = self.evaluate(tokens, directive)?;
        if let Some(extra) = rest.first() {
            refuse!(extra.span, "expected an operator, but found {}", extra.describe(&self.names));
        }
        Ok(value)
    }

    /// The value of the first expression, and the tokens after it.
    pub(super) fn evaluate<'t>(
        &self,
        tokens: &'t [Token],
        directive: Span,
    ) -> Result<(i32, &'t [Token])> {
        let end = tokens.last().map_or(directive, |last| last.span);
        let mut evaluator = Evaluator { tokens, names: &self.names, end, depth: 0 };
        Ok((evaluator.binary(0, true)?, evaluator.tokens))
    }
}

struct Evaluator<'t, 'n> {
    tokens: &'t [Token],
    names: &'n Names,
    end: Span,
    depth: usize,
}

impl Evaluator<'_, '_> {
    fn next(&mut self, wanted: &str) -> Result<Token> {
        match self.tokens.split_off_first() {
            Some(&token) => Ok(token),
            None => refuse!(self.end, "expected {wanted} after this, but the line ends"),
        }
    }

    /// `counts` is false in an operand that `&&` or `||` has made irrelevant.
    fn binary(&mut self, above: u8, counts: bool) -> Result<i32> {
        let mut left = self.nested_unary(counts)?;
        while let Some(&operator) = self.tokens.first()
            && let Some(precedence) = operator.kind.precedence()
            && precedence > above
        {
            self.tokens = &self.tokens[1..];
            let is_settled = match operator.kind {
                Kind::And => left == 0,
                Kind::Or => left != 0,
                _ => false,
            };
            let right = self.binary(precedence, counts && !is_settled)?;
            left = match apply(operator.kind, left, right) {
                Some(value) => value,
                None if counts => refuse!(operator.span, "this divides by zero"),
                None => 0,
            };
        }
        Ok(left)
    }

    fn nested_unary(&mut self, counts: bool) -> Result<i32> {
        self.depth += 1;
        if self.depth > NESTING {
            return Err(too_deep(self.end));
        }
        let value = with_stack(self.depth, || self.unary(counts));
        self.depth -= 1;
        value
    }

    fn unary(&mut self, counts: bool) -> Result<i32> {
        let token = self.next("a number")?;
        Ok(match token.kind {
            // A name that is no macro.
            Kind::Word => 0,
            Kind::Number => match number::parse(self.names.text(token.name)) {
                Ok(Number::Integer(literal)) => literal.to_bits() as i32,
                Ok(Number::Float(..)) => {
                    refuse!(token.span, "the preprocessor computes only with integers")
                }
                Err(message) => return Err(Fault::new(token.span, message)),
            },
            Kind::Plus => self.nested_unary(counts)?,
            Kind::Minus => self.nested_unary(counts)?.wrapping_neg(),
            Kind::Tilde => !self.nested_unary(counts)?,
            Kind::Bang => (self.nested_unary(counts)? == 0).into(),
            Kind::LeftParen => {
                let value = self.binary(0, counts)?;
                let close = self.next("`)`")?;
                if close.kind != Kind::RightParen {
                    refuse!(close.span, "expected `)`, but found {}", close.describe(self.names));
                }
                value
            }
            _ => refuse!(token.span, "expected a number, but found {}", token.describe(self.names)),
        })
    }
}

/// Gives `None` for a division by zero.
fn apply(operator: Kind, left: i32, right: i32) -> Option<i32> {
    Some(match operator {
        Kind::Slash | Kind::Percent if right == 0 => return None,
        Kind::Slash => left.wrapping_div(right),
        Kind::Percent => left.wrapping_rem(right),
        Kind::Star => left.wrapping_mul(right),
        Kind::Plus => left.wrapping_add(right),
        Kind::Minus => left.wrapping_sub(right),
        Kind::ShiftLeft => left.wrapping_shl(right as u32),
        Kind::ShiftRight => left.wrapping_shr(right as u32),
        Kind::Ampersand => left & right,
        Kind::Caret => left ^ right,
        Kind::Bar => left | right,
        Kind::Less => (left < right).into(),
        Kind::Greater => (left > right).into(),
        Kind::LessEqual => (left <= right).into(),
        Kind::GreaterEqual => (left >= right).into(),
        Kind::Equal => (left == right).into(),
        Kind::NotEqual => (left != right).into(),
        Kind::And => (left != 0 && right != 0).into(),
        Kind::Or => (left != 0 || right != 0).into(),
        _ => ((left != 0) != (right != 0)).into(),
    })
}
