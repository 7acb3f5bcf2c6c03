//! Expressions. Each is typed, and folded or turned into instructions, as it is parsed.

mod access;
mod arithmetic;
mod builtin_rules;
mod builtins;
mod calls;
mod constructors;
mod conversions;
mod operators;
mod short_circuit;

use rustc_hash::FxHashMap;
use shaderpass_runtime::ir::{BinaryOp, Lanes, Op, Table, Type, Value};
use shaderpass_runtime::limits::EXPRESSION_OPERATORS;

use super::reader::{Read, Reader, with_stack};
use super::scope::{Declared, Meaning, Role};
use super::text::{Kind, Number, Span, Token};

/// How deep the tree of an expression may be in Chrome.
const BROWSER_OPERATORS: usize = 512;

/// What an expression gives.
#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Value,
    /// For a reference, the type of what it refers to.
    pub ty: Type,
    pub form: Form,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A value of the IR, constant or not.
    Value,
    /// A constant made of abstract numbers. It is held as one of `i64` or `f64`, which have the
    /// same range and precision.
    Abstract,
    /// Memory that has not been loaded. The value is its address.
    Reference,
    /// A reference to one lane of a vector, whose address WGSL does not let a shader take.
    Component,
    /// Lanes of the vector at an address, on the left of an assignment.
    Swizzle(Lanes),
}

impl Operand {
    pub fn new(value: Value, ty: Type, span: Span) -> Self {
        Self { value, ty, form: Form::Value, span }
    }

    pub fn with_abstract(self, is_abstract: bool) -> Self {
        Self { form: if is_abstract { Form::Abstract } else { Form::Value }, ..self }
    }

    pub fn is_abstract(self) -> bool {
        self.form == Form::Abstract
    }

    pub fn is_reference(self) -> bool {
        !matches!(self.form, Form::Value | Form::Abstract)
    }
}

#[derive(Default)]
pub struct ExpressionState {
    /// How many operators stand above the reader's place, in the tree of the expression.
    operators: usize,
    /// Whether a constant `&&` or `||` skips this, so that only its types matter.
    is_skipped: bool,
    /// Whether this is the left side of an assignment.
    is_target: bool,
    /// The last thing that each abstract constant was converted to.
    conversions: Table<Value, Option<Value>>,
    /// All that each abstract array was converted to, since that takes long.
    converted_arrays: FxHashMap<(Value, Type), Value>,
    /// The elements of the long constants that were indexed.
    long_constants: FxHashMap<Value, Vec<Value>>,
    /// The `u32` constants from zero up, as far as they were needed.
    indices: [Option<Value>; 32],
}

/// How tightly an operator binds, as in C. WGSL has the same order where it has one at all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Loosest,
    OrOr,
    AndAnd,
    Or,
    Xor,
    And,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
}

fn binary_operator(kind: Kind) -> Option<(BinaryOp, Level)> {
    Some(match kind {
        Kind::OrOr => (BinaryOp::BitOr, Level::OrOr),
        Kind::AndAnd => (BinaryOp::BitAnd, Level::AndAnd),
        Kind::Or => (BinaryOp::BitOr, Level::Or),
        Kind::Caret => (BinaryOp::BitXor, Level::Xor),
        Kind::And => (BinaryOp::BitAnd, Level::And),
        Kind::EqualEqual => (BinaryOp::Eq, Level::Equality),
        Kind::BangEqual => (BinaryOp::Ne, Level::Equality),
        Kind::Less => (BinaryOp::Lt, Level::Order),
        Kind::LessEqual => (BinaryOp::Le, Level::Order),
        Kind::Greater => (BinaryOp::Gt, Level::Order),
        Kind::GreaterEqual => (BinaryOp::Ge, Level::Order),
        Kind::ShiftLeft => (BinaryOp::Shl, Level::Shift),
        Kind::ShiftRight => (BinaryOp::Shr, Level::Shift),
        Kind::Plus => (BinaryOp::Add, Level::Sum),
        Kind::Minus | Kind::MinusMinus => (BinaryOp::Sub, Level::Sum),
        Kind::Star => (BinaryOp::Mul, Level::Product),
        Kind::Slash => (BinaryOp::Div, Level::Product),
        Kind::Percent => (BinaryOp::Rem, Level::Product),
        _ => return None,
    })
}

/// Whether WGSL's grammar lets an operand of `outer` be an `inner` without parentheses.
fn may_hold(outer: Level, inner: Level) -> bool {
    match outer {
        Level::OrOr | Level::AndAnd => inner == outer || inner >= Level::Equality,
        Level::Or | Level::Xor | Level::And => inner == outer,
        Level::Equality | Level::Order => inner >= Level::Shift,
        Level::Shift => false,
        Level::Loosest | Level::Sum | Level::Product => true,
    }
}

/// A binary operator where it stands.
#[derive(Clone, Copy)]
struct Infix {
    token: Token,
    operator: BinaryOp,
    level: Level,
}

impl Reader<'_> {
    /// An expression, which may be a reference.
    #[inline]
    fn any_expression(&mut self) -> Read<Operand> {
        let first = self.unary()?;
        if binary_operator(self.peek()).is_none() {
            return Ok(first);
        }
        let (whole, _) = self.operators_after(first, Level::Loosest)?;
        Ok(whole)
    }

    /// An expression, loaded if it is a reference.
    pub fn expression(&mut self) -> Read<Operand> {
        let operand = self.any_expression()?;
        self.load(operand)
    }

    /// An expression that must have a type.
    pub fn expression_of(&mut self, ty: Type) -> Read<Value> {
        let operand = self.expression()?;
        self.value_as(operand, ty)
    }

    /// The left side of an assignment.
    pub fn target(&mut self) -> Read<Operand> {
        self.expression.is_target = true;
        let target = self.unary();
        self.expression.is_target = false;
        target
    }

    /// An expression in a type or an attribute, which is known before the shader runs.
    pub fn early_expression(&mut self) -> Read<Operand> {
        let block = std::mem::replace(&mut self.block, self.module.root());
        let is_skipped = std::mem::take(&mut self.expression.is_skipped);
        let operand = self.expression();
        self.block = block;
        self.expression.is_skipped = is_skipped;
        operand
    }

    /// Applies the operators that bind tighter than `floor`. It also returns the last of them.
    fn operators_after(
        &mut self,
        mut lhs: Operand,
        floor: Level,
    ) -> Read<(Operand, Option<Infix>)> {
        let (outer, mut last) = (self.expression.operators, None);
        while let Some((operator, level)) = binary_operator(self.peek())
            && level > floor
        {
            let infix = Infix { token: self.take_operator(), operator, level };
            self.count_operator(infix.token.span())?;
            self.check_mixing(infix, last);
            lhs = self.load(lhs)?;
            lhs = if level <= Level::AndAnd {
                self.short_circuit(lhs, infix)?
            } else {
                let rhs = self.right_operand(infix)?;
                self.binary(operator, infix.token, lhs, rhs)?
            };
            last = Some(infix);
        }
        self.expression.operators = outer;
        Ok((lhs, last))
    }

    /// In `a--b` or `--b`, it takes the first `-` and leaves the second.
    #[inline]
    fn take_operator(&mut self) -> Token {
        let token = self.token();
        if token.kind != Kind::MinusMinus {
            return self.advance();
        }
        let minus = Token { kind: Kind::Minus, length: 1, ..token };
        self.tokens[self.at] = Token { start: token.start + 1, ..minus };
        minus
    }

    #[inline]
    fn right_operand(&mut self, infix: Infix) -> Read<Operand> {
        let mut operand = self.unary()?;
        if binary_operator(self.peek()).is_some_and(|(_, level)| level > infix.level) {
            let (whole, last) = self.operators_after(operand, infix.level)?;
            self.check_mixing(infix, last);
            operand = whole;
        }
        self.load(operand)
    }

    #[inline]
    fn check_mixing(&mut self, outer: Infix, inner: Option<Infix>) {
        if let Some(inner) = inner
            && !may_hold(outer.level, inner.level)
        {
            let mut pair = [outer.token, inner.token];
            pair.sort_by_key(|token| token.start);
            let [first, second] = pair.map(|token| token.kind.spelling());
            let message = format_args!("`{first}` followed by `{second}` needs parentheses");
            self.browser_refuses(pair[1].span(), message);
        }
    }

    #[inline]
    fn count_operator(&mut self, span: Span) -> Read<()> {
        self.expression.operators += 1;
        if self.expression.operators > BROWSER_OPERATORS {
            self.many_operators(span)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn many_operators(&mut self, span: Span) -> Read<()> {
        let what = "an expression has more operators than";
        if self.expression.operators > EXPRESSION_OPERATORS {
            self.is_ungrammatical.set(true);
            return self.fail(span, format_args!("{what} the limit of {EXPRESSION_OPERATORS}"));
        }
        if self.expression.operators == BROWSER_OPERATORS + 1 {
            self.browser_refuses_once(
                span,
                format_args!("{what} a browser's limit of {BROWSER_OPERATORS}"),
            );
        }
        Ok(())
    }

    fn unary(&mut self) -> Read<Operand> {
        let token = self.token();
        let operand = match token.kind {
            Kind::Identifier => {
                self.at += 1;
                match self.peek() {
                    Kind::OpenParen | Kind::OpenTemplate => self.call_for_value(token)?,
                    _ => self.named_value(token)?,
                }
            }
            Kind::Number => {
                self.at += 1;
                self.number(token)?
            }
            Kind::True | Kind::False => {
                self.at += 1;
                Operand::new(
                    self.module.constant(token.kind == Kind::True),
                    Type::BOOL,
                    token.span(),
                )
            }
            Kind::OpenParen => self.parenthesized()?,
            Kind::Minus | Kind::MinusMinus | Kind::Bang | Kind::Tilde | Kind::Star | Kind::And => {
                return self.prefixed();
            }

            _ => return Err(self.expected("an expression")),
        };
        match self.peek() {
            Kind::Period | Kind::OpenBracket => self.accesses(operand),
            _ => Ok(operand),
        }
    }

    fn parenthesized(&mut self) -> Read<Operand> {
        let open = self.advance();
        let inner = self.nested(Self::any_expression)?;
        self.expect(Kind::CloseParen)?;
        Ok(Operand { span: self.since(open.span()), ..inner })
    }

    fn prefixed(&mut self) -> Read<Operand> {
        let token = self.take_operator();
        self.count_operator(token.span())?;
        let is_shallow = self.expression.operators < 8;
        let operand = if is_shallow { self.unary() } else { with_stack(|| self.unary()) }?;
        self.expression.operators -= 1;
        self.apply_prefix(token, operand)
    }

    #[inline]
    fn number(&mut self, token: Token) -> Read<Operand> {
        if let Meaning::Literal { value, is_abstract } = self.scopes.get(token.name) {
            return Ok(
                Operand::new(value, self.module.ty(value), token.span()).with_abstract(is_abstract)
            );
        }
        self.new_number(token)
    }

    fn new_number(&mut self, token: Token) -> Read<Operand> {
        let (text, span) = (self.spelling(token), token.span());
        let Number { literal, is_abstract, is_past_largest } =
            Number::parse(text).map_err(|cause| self.error(span, cause))?;
        let scalar = literal.scalar();
        if !is_abstract {
            self.check_scalar(scalar, span)?;
        }
        if is_past_largest {
            self.browser_refuses(
                span,
                format_args!("`{text}` is just past the largest `{scalar}`"),
            );
        }
        let value = self.module.constant(literal);
        self.scopes.set(token.name, Meaning::Literal { value, is_abstract });
        Ok(Operand::new(value, scalar.into(), span).with_abstract(is_abstract))
    }

    #[inline]
    fn named_value(&mut self, name: Token) -> Read<Operand> {
        let span = name.span();
        let symbol = match self.meaning(name, Role::Value)? {
            Meaning::Symbol(index) => &self.scopes.symbols[index as usize],
            Meaning::Literal { value, .. } => {
                return Ok(Operand::new(value, self.module.ty(value), span));
            }
            _ => return Err(self.misused(name, "a value")),
        };
        let operand = Operand { span, ..symbol.operand };
        if self.is_at_module_scope()
            && !matches!(symbol.declared, Declared::Const | Declared::Override)
        {
            return self.late_value(name, operand);
        }
        match symbol.skipped_by {
            Some(open_loop) => self.skipped_value(name, symbol.operand, open_loop.into()),
            None => Ok(operand),
        }
    }

    /// A name stands where only constants and overrides may. wgpu takes a `let` of a constant too.
    #[cold]
    fn late_value(&mut self, name: Token, operand: Operand) -> Read<Operand> {
        let error = self.misused(name, "a constant or an override");
        if let Some(def) = self.module.def(operand.value)
            && self.module.op(def) == Op::Let
            && let &[value] = self.module.operands(def)
            && self.module.is_constant(value)
        {
            self.browser_refuses(operand.span, error.message());
            return Ok(Operand { value, ..operand });
        }
        Err(error)
    }

    /// Refuses an operand that is not a constant. `what` names its role.
    pub fn require_constant(&self, operand: Operand, what: &str) -> Read<()> {
        if self.module.is_constant(operand.value) {
            return Ok(());
        }
        self.fail(operand.span, format_args!("{what} must be a constant expression"))
    }

    /// The number that an integer constant holds.
    #[inline]
    pub fn integer_of(&self, operand: Operand) -> Option<i128> {
        self.module.as_literal(operand.value)?.as_int()
    }
}
