//! Recognising the statements that an author would write: `for`, `while` and `else if`.

use shaderpass_runtime::prelude::*;

use super::inlining::Plan;

/// A loop that does at most one thing between iterations.
pub struct Header {
    /// What it tests first. That `if` is then the first statement of its body.
    pub condition: Option<Value>,
    pub update: Option<Inst>,
}

impl Plan<'_> {
    pub fn header(&self, inst: Inst) -> Option<Header> {
        let module = self.module;
        let Loop { body, continuing, .. } = module.view(inst)?;
        let is_of_body =
            |&value: &Value| module.def(value).is_some_and(|def| module.block_of(def) == body);
        let fits = |update| {
            module.op(update) == Op::Store
                || matches!(module.op(update), Op::Call(_)) && module.result(update).is_none()
        };
        let update = match self.statements(continuing)[..] {
            [exit] if module.op(exit) == Op::Exit => None,
            [update, exit] if module.op(exit) == Op::Exit && fits(update) => Some(update),
            _ => return None,
        };
        if module.walk(continuing).any(|inst| module.operands(inst).iter().any(is_of_body)) {
            return None;
        }
        let only_breaks =
            |block| module.walk(block).next().is_some_and(|only| module.op(only) == Op::Break);
        let test = self.statement_iter(body).next().and_then(|first| module.view::<If>(first));
        let test = test.filter(|test| module.is_empty(test.then) && only_breaks(test.otherwise));
        Some(Header { condition: test.map(|test| test.condition), update })
    }

    /// Whether a variable can be declared in the header of the `for` that follows it.
    pub fn counts(&self, var: Inst, next: Inst) -> bool {
        let module = self.module;
        let is_only_inside = |var: Var| {
            module.uses(var.result).iter().all(|user| module.owners(user.inst).any(|it| it == next))
        };
        module.op(next) == Op::Loop
            && module.view(var).is_some_and(is_only_inside)
            && self.header(next).is_some_and(|it| it.condition.is_some() && it.update.is_some())
    }

    /// The `if` that is all there is in a block.
    pub fn else_if(&self, block: Block) -> Option<If> {
        let mut statements = self.statement_iter(block);
        let (only, end) = statements.next().zip(statements.next())?;
        if self.module.op(end) != Op::Exit || self.short_circuit(only).is_some() {
            return None;
        }
        self.module.view(only)
    }
}

/// Whether a compiler's analysis finds a `return` at the end of every path through a block.
pub fn always_returns(module: &Module, block: Block) -> bool {
    let mut pending = vec![block];
    while let Some(block) = pending.pop() {
        let Some(end) = module.terminator(block) else { return false };
        let last = module.previous(end).filter(|&last| match module.op(last) {
            Op::Switch => module
                .blocks(last)
                .into_iter()
                .all(|case| module.walk(case).all(|inst| module.op(inst) != Op::Break)),
            op => op == Op::If,
        });
        match (module.op(end), last) {
            (Op::Return, _) => {}
            (Op::Exit | Op::Unreachable, Some(last)) => pending.extend(module.blocks(last)),
            _ => return false,
        }
    }
    true
}
