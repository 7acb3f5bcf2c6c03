//! Random statements.

use super::Generator;
use crate::ir::{Type, Value};

/// The jumps that a block may make.
#[derive(Clone, Copy, Default)]
struct Exits {
    may_break: bool,
    may_continue: bool,
    /// What a `return` gives, if one is allowed.
    result: Option<Option<Type>>,
}

impl Generator<'_> {
    /// The statements of a function, without the last `return`.
    pub(super) fn body(&self, result: Option<Type>) {
        self.statements(2, Exits { result: Some(result), ..Exits::default() });
    }

    pub(super) fn store_to(&self, pointer: Value) {
        if let Some(to) = self.b.target(pointer) {
            self.b.store(pointer, self.value(to.pointee, 2));
        }
    }

    fn statements(&self, depth: u32, exits: Exits) {
        for _ in 0..1 + depth as usize + self.below(3) {
            self.statement(depth, exits);
        }
    }

    /// A block that may end in a jump.
    fn block(&self, depth: u32, exits: Exits) {
        self.scoped(|| {
            self.statements(depth, exits);
            match (self.below(10), exits.result) {
                (0 | 1, _) if exits.may_break => self.b.break_(),
                (2 | 3, _) if exits.may_continue => self.b.continue_(),
                (4, Some(Some(ty))) => self.b.return_value(self.value(ty, 1)),
                (4, Some(None)) => self.b.return_void(),
                _ => {}
            }
        });
    }

    fn statement(&self, depth: u32, exits: Exits) {
        let (b, ty, inner) = (&self.b, self.pick(&self.types), depth.saturating_sub(1));
        let in_loop = Exits { may_break: true, may_continue: true, ..exits };
        match self.below(if depth == 0 { 8 } else { 14 }) {
            0 => _ = self.offer(b.zeroed_var("blank", ty)),
            1 => _ = self.offer(b.var("local", self.value(ty, 2))),
            2 => _ = self.offer(b.let_("named", self.value(ty, 2))),
            3 => {
                let helpers = self.helpers.borrow().clone();
                if let Some(&helper) = helpers.get(self.below(helpers.len()))
                    && let Some(result) = self.call(helper, 1)
                {
                    self.offer(result);
                }
            }
            4..8 => {
                let mut writable = self.scope.borrow().clone();
                writable.retain(|&it| b.target(it).is_some_and(|to| to.access.writes()));
                if let Some(pointer) = self.descend(self.pick(&writable), None, 1) {
                    self.store_to(pointer);
                }
            }
            8 => _ = b.if_then(self.value(Type::BOOL, 2), || self.block(inner, exits)),
            9 | 10 => {
                b.if_else(
                    self.value(Type::BOOL, 2),
                    || self.block(inner, exits),
                    || self.block(inner, exits),
                );
            }
            11 => {
                let case = || self.block(inner, Exits { may_break: true, ..exits });
                let switch = b.switch(self.value(Type::U32, 1), case);
                b.case(switch, [0, 2], case);
                b.case(switch, [1], case);
            }
            12 => self.scoped(|| {
                b.for_range(0, 2 + self.below(2), 1, |index| {
                    self.offer(index);
                    self.block(inner, in_loop);
                });
            }),
            _ => self.scoped(|| {
                let rounds = b.zeroed_var("rounds", Type::U32);
                let body = || {
                    self.offer(b.let_("early", self.value(ty, 1)));
                    self.block(inner, in_loop);
                };
                b.loop_(body, || {
                    self.statements(0, Exits::default());
                    let done = b.load(rounds);
                    b.store(rounds, b.add(done, 1));
                    b.break_if(b.ge(done, 1));
                });
            }),
        }
    }
}
