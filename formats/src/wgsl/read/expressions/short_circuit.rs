//! `&&` and `||`, whose right side runs only if the left does not decide.

use shaderpass_runtime::ir::{AddressSpace, BinaryOp, Op, Severity, Type, UnaryOp};

use super::{Infix, Operand, binary_operator};
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::text::Kind;

impl Reader<'_> {
    pub(super) fn short_circuit(&mut self, lhs: Operand, infix: Infix) -> Read<Operand> {
        let is_or = infix.operator == BinaryOp::BitOr;
        let known = self.module.as_literal(lhs.value).and_then(|literal| literal.as_bool());
        if known == Some(is_or) {
            self.skipped_operand(lhs, infix)?;
            let value = self.module.constant(is_or);
            return Ok(Operand::new(value, Type::BOOL, self.since(lhs.span)));
        }
        if known.is_none() && lhs.ty == Type::BOOL && !self.is_at_module_scope() {
            return self.branch_around(lhs, infix, is_or);
        }
        // Either the right side always runs, or it has no effects.
        let rhs = self.boolean_operand(lhs, infix)?;
        let op = Op::Binary(infix.operator);
        self.compute(op, &[lhs.value, rhs.value], Type::BOOL, false, lhs.span.to(rhs.span))
    }

    fn boolean_operand(&mut self, lhs: Operand, infix: Infix) -> Read<Operand> {
        let rhs = self.right_operand(infix)?;
        if (lhs.ty, rhs.ty) == (Type::BOOL, Type::BOOL) {
            return Ok(rhs);
        }
        Err(self.no_operator(infix.token, lhs, rhs))
    }

    /// Checks a right side that a constant skips. In a function, it is dead code.
    fn skipped_operand(&mut self, lhs: Operand, infix: Infix) -> Read<()> {
        let (first, outer, operators) = (self.at, self.block, self.expression.operators);
        let span = infix.token.span();
        if !self.is_at_module_scope() {
            let never = self.module.constant(false);
            let (branch, [then, otherwise]) = self.emit_branch(Op::If, &[never], span);
            self.module.append(otherwise, Op::Exit, &[], None, span.origin());
            self.flow.dead_code.push(branch);
            self.block = then;
        }
        let inner = self.block;
        let was_skipped = std::mem::replace(&mut self.expression.is_skipped, true);
        let outcome = self.boolean_operand(lhs, infix);
        self.expression.is_skipped = was_skipped;
        self.block = outer;
        match outcome {
            Ok(rhs) if inner == outer => self.module.remove_if_unused(rhs.value),
            Ok(_) => {}
            Err(error) if self.is_ungrammatical.get() => return Err(error),
            // wgpu does not look at what a constant makes it skip.
            Err(error) => {
                if self.findings.wants(Severity::Error) {
                    self.findings.add(error);
                }
                while inner != outer
                    && let Some(unfinished) = self.module.last_inst(inner)
                {
                    self.module.remove(unfinished);
                }
                (self.at, self.expression.operators) = (first, operators);
                self.pass_over_operand(infix);
            }
        }
        if inner != outer {
            self.module.append(inner, Op::Exit, &[], None, span.origin());
        }
        Ok(())
    }

    fn pass_over_operand(&mut self, infix: Infix) {
        use Kind::*;
        let mut depth = 0_usize;
        loop {
            let ends_operand =
                binary_operator(self.peek()).is_some_and(|(_, level)| level <= infix.level);
            match self.peek() {
                OpenParen | OpenBracket | OpenTemplate => depth += 1,
                CloseParen | CloseBracket | CloseTemplate if depth > 0 => depth -= 1,
                Semicolon | Colon | OpenBrace | CloseBrace | At | End => return,
                CloseParen | CloseBracket | CloseTemplate | Comma if depth == 0 => return,
                _ if depth == 0 && ends_operand => return,
                _ => {}
            }
            self.at += 1;
        }
    }

    /// The result is a variable that each branch of an `if` sets.
    fn branch_around(&mut self, lhs: Operand, infix: Infix, is_or: bool) -> Read<Operand> {
        let at = lhs.span.to(infix.token.span());
        let mut goes_on = lhs.value;
        if is_or {
            goes_on = self.emit_value(Op::Unary(UnaryOp::Not), &[goes_on], Type::BOOL, at);
        }
        let pointer = self.pointer_to(AddressSpace::Function, Type::BOOL);
        let result = self.emit_value(Op::Var, &[], pointer, at);
        let (_, [then, otherwise]) = self.emit_branch(Op::If, &[goes_on], at);
        let outer = std::mem::replace(&mut self.block, then);
        let rhs = self.boolean_operand(lhs, infix)?;
        self.block = outer;

        let span = lhs.span.to(rhs.span);
        for (block, value) in [(then, rhs.value), (otherwise, self.module.constant(is_or))] {
            self.module.append(block, Op::Store, &[result, value], None, span.origin());
            self.module.append(block, Op::Exit, &[], None, span.origin());
        }
        Ok(Operand::new(self.emit_value(Op::Load, &[result], Type::BOOL, span), Type::BOOL, span))
    }
}
