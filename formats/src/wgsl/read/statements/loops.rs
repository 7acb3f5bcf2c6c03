//! `loop`, `for` and `while`.

use shaderpass_runtime::ir::{AddressSpace, Block, Inst, Op, Origin, Value};

use super::{Behaviors, Exits, Reach};
use crate::wgsl::read::expressions::Operand;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::text::{Kind, Span, Token};

pub(super) struct OpenLoop {
    inst: Inst,
    pub first_continue: Option<Span>,
    /// The byte from which the body may not have run when `continuing` does.
    cutoff: u32,
}

const IN_CONTINUING: Exits =
    Exits { can_break: false, can_continue: false, is_in_continuing: true };

impl Reader<'_> {
    /// Adds a loop, whose body and continuing block `fill` reads from inside the body.
    fn repeat(
        &mut self,
        keyword: Span,
        fill: impl FnOnce(&mut Self, Block) -> Read<Behaviors>,
    ) -> Read<Behaviors> {
        let (inst, [body, continuing]) = self.emit_branch(Op::Loop, &[], keyword);
        self.flow.loops.push(OpenLoop { inst, first_continue: None, cutoff: u32::MAX });
        let exits = self.flow.exits;
        self.flow.exits = Exits { can_break: true, can_continue: true, ..exits };
        let inner = self.inside(body, keyword, |this| fill(this, continuing))?;
        self.flow.exits = exits;
        self.flow.loops.pop();
        let behaviors = inner.without(Behaviors::NEXT | Behaviors::CONTINUE).after_breaks();
        if behaviors == Behaviors::NONE {
            self.browser_refuses(
                keyword,
                "this loop never ends: it has no `break` or `return` that can be reached",
            );
        }
        Ok(behaviors)
    }

    /// `if condition {} else { break; }`.
    fn loop_condition(&mut self) -> Read<Behaviors> {
        let Operand { value, span, .. } = self.condition()?;
        let (_, [then, otherwise]) = self.emit_branch(Op::If, &[value], span);
        self.module.append(then, Op::Exit, &[], None, span.origin());
        self.module.append(otherwise, Op::Break, &[], None, span.origin());
        Ok(Behaviors::BREAK)
    }

    pub(super) fn while_statement(&mut self) -> Read<Behaviors> {
        let keyword = self.advance().span();
        self.repeat(keyword, |this, continuing| {
            this.module.append(continuing, Op::Exit, &[], None, keyword.origin());
            Ok(this.loop_condition()? | this.compound()?)
        })
    }

    pub(super) fn for_statement(&mut self) -> Read<Behaviors> {
        let keyword = self.advance().span();
        self.expect(Kind::OpenParen)?;
        let outer = self.scopes.open();
        if self.peek() != Kind::Semicolon {
            self.declaration_or_update()?;
        }
        self.expect(Kind::Semicolon)?;
        let behaviors = self.repeat(keyword, |this, continuing| {
            let test = if this.peek() == Kind::Semicolon {
                Behaviors::NONE
            } else {
                this.loop_condition()?
            };
            this.expect(Kind::Semicolon)?;
            this.inside(continuing, keyword, |this| {
                if this.peek() == Kind::CloseParen { Ok(()) } else { this.update() }
            })?;
            this.expect(Kind::CloseParen)?;
            Ok(test | this.compound()?)
        })?;
        self.scopes.close(outer);
        Ok(behaviors)
    }

    pub(super) fn loop_statement(&mut self) -> Read<Behaviors> {
        let keyword = self.advance().span();
        let outer = self.scopes.open();
        let behaviors = self.repeat(keyword, |this, continuing| {
            this.braces(|this| {
                let body = this.statements()?;
                if !this.eat(Kind::Continuing) {
                    this.module.append(continuing, Op::Exit, &[], None, keyword.origin());
                    return Ok(body);
                }
                this.mark_skipped();
                this.flow.exits = IN_CONTINUING;
                let rest = this.inside(continuing, keyword, Self::continuing)?;
                Ok(if body.has_any(Behaviors::NEXT | Behaviors::CONTINUE) {
                    body | rest
                } else {
                    body
                })
            })
        })?;
        self.scopes.close(outer);
        Ok(behaviors)
    }

    fn continuing(&mut self) -> Read<Behaviors> {
        let outer = self.scopes.open();
        let behaviors = self.braces(|this| {
            let behaviors = this.statements()?;
            if this.peek() != Kind::Break {
                return Ok(behaviors);
            }
            let keyword = this.advance().span();
            this.expect(Kind::If)?;
            let condition = this.condition()?.value;
            this.terminate(Op::BreakIf, &[condition], this.since(keyword));
            this.expect(Kind::Semicolon)?;
            while this.eat(Kind::Semicolon) {}
            Ok(behaviors.then(Behaviors::BREAK | Behaviors::NEXT))
        })?;
        self.scopes.close(outer);
        Ok(behaviors)
    }

    /// Marks the declarations of the body that a `continue` passes over, or that never run.
    fn mark_skipped(&mut self) {
        let depth = self.flow.loops.len() - 1;
        let open = &mut self.flow.loops[depth];
        open.cutoff = match (open.first_continue, self.flow.reach) {
            (Some(first), Reach::Dead(start)) => first.start.min(start),
            (Some(Span { start, .. }), _) | (None, Reach::Dead(start)) => start,
            (None, _) => return,
        };
        for symbol in self.scopes.innermost() {
            if symbol.operand.span.start >= open.cutoff {
                symbol.skipped_by = Some(depth as u16);
            }
        }
    }

    /// A use, in `continuing`, of a declaration that [`mark_skipped`](Self::mark_skipped) marked.
    #[cold]
    pub fn skipped_value(&mut self, name: Token, declared: Operand, depth: usize) -> Read<Operand> {
        if self.flow.loops[depth].first_continue.is_some_and(|it| it.start < declared.span.start) {
            let word = self.spelling(name);
            let message =
                format_args!("`continuing` uses `{word}`, whose declaration a `continue` can skip");
            self.browser_refuses(name.span(), message);
        }
        let value = self.carry(declared.value, depth, name.span())?;
        Ok(Operand { value, span: name.span(), ..declared })
    }

    /// Makes a value of a loop's body visible in its continuing block.
    fn carry(&mut self, value: Value, depth: usize, span: Span) -> Read<Value> {
        let OpenLoop { inst: whole, cutoff, .. } = self.flow.loops[depth];
        let Some(def) = self.module.def(value) else { return Ok(value) };
        let origin = self.module.origin(def);
        let is_late = matches!(origin, Origin::Shader { start, .. } if start >= cutoff);
        if !is_late || self.module.is_global(value) {
            return Ok(value);
        }
        let (op, ty) = (self.module.op(def), self.module.ty(value));
        // No variable can hold a pointer or a resource, so it is worked out again.
        if op != Op::Var && !self.module.is_constructible(ty) {
            let mut operands = self.module.operands(def).to_vec();
            for operand in &mut operands {
                *operand = self.nested(|this| this.carry(*operand, depth, span))?;
            }
            return Ok(self.emit_value(op, &operands, ty, span));
        }
        let carrier = match self.flow.carriers.get(&value) {
            Some(&known) => known,
            None if op == Op::Var => self.hoist(value, def, whole),
            None => {
                let pointer = self.pointer_to(AddressSpace::Function, ty);
                let carrier = self.module.before(whole).with_origin(origin).value(
                    Op::Var,
                    &[],
                    Some(pointer),
                );
                self.module.after(def).with_origin(origin).store(carrier, value);
                carrier
            }
        };
        self.flow.carriers.insert(value, carrier);
        if op != Op::Var {
            return Ok(self.emit_value(Op::Load, &[carrier], ty, span));
        }
        self.flow.carriers.insert(carrier, carrier);
        Ok(carrier)
    }

    /// Declares a variable before its loop, and leaves a store where it was.
    fn hoist(&mut self, variable: Value, def: Inst, whole: Inst) -> Value {
        let (origin, ty) = (self.module.origin(def), self.module.ty(variable));
        let hoisted = self.module.before(whole).with_origin(origin).value(Op::Var, &[], Some(ty));
        self.module.move_name(variable, hoisted);
        let held = self.module.target(variable).map_or(ty, |pointer| pointer.pointee);
        if self.module.is_constructible(held) {
            let first = self
                .module
                .operands(def)
                .first()
                .copied()
                .unwrap_or_else(|| self.module.zero(held));
            self.module.before(def).with_origin(origin).store(hoisted, first);
        }
        self.module.replace_uses(variable, hoisted);
        self.module.remove(def);
        hoisted
    }
}
