//! Ending an invocation, from any depth of calls.
//!
//! The IR's `discard` makes the invocation a helper, which goes on running. Vulkan's ends it, and
//! shaders rely on that: `if (step <= 0.0) discard;` may guard a loop that would never end. So the
//! `discard` is followed by a `return`. In a helper it also sets a flag, on which each caller returns.

use rustc_hash::FxHashSet;
use shaderpass_runtime::prelude::*;

use super::Emitter;

impl Emitter {
    /// Ends the invocation, and with it the current block.
    pub fn terminate(&mut self) {
        let discard = self.statement(Op::Discard, &[]);
        self.endings.push(discard);
        self.return_anything();
    }

    /// Returns from the current function where its result does not matter.
    pub fn return_anything(&mut self) {
        let result = self.function.and_then(|function| self.module.result_type(function));
        let zero = result.map(|ty| self.module.zero(ty));
        self.statement(Op::Return, zero.as_slice());
    }

    pub(super) fn end_invocations(&mut self) {
        let module = &mut self.module;
        let mut endings = std::mem::take(&mut self.endings);
        endings.retain(|&inst| !module.is_removed(inst));
        if endings.is_empty() {
            return;
        }
        let calls = module.analysis::<CallGraph>();
        endings.retain(|&inst| {
            module.function_of(inst).is_some_and(|it| !calls.callers(it).is_empty())
        });
        if endings.is_empty() {
            return;
        }
        let pointer = module.pointer_type(AddressSpace::Private, Type::BOOL);
        self.origin = module.origin(endings[0]);
        let flag = self.global("has_ended", pointer, None);
        let module = &mut self.module;
        for &discard in &endings {
            let origin = module.origin(discard);
            module.before(discard).with_origin(origin).store(flag, true);
        }
        let mut checked_loops = FxHashSet::default();
        for function in calls.reaching(endings.iter().filter_map(|&it| module.function_of(it))) {
            for call in module.calls_to(function) {
                let origin = module.origin(call);
                // A continuing block cannot return, so its loop looks when it goes on and when it ends.
                match outermost_continuing(module, call) {
                    None => return_if(module, Position::After(call), flag, origin),
                    Some(Loop { inst, body, .. }) if checked_loops.insert(inst) => {
                        return_if(module, Position::Start(body), flag, origin);
                        return_if(module, Position::After(inst), flag, origin);
                    }
                    Some(_) => {}
                }
            }
        }
    }
}

fn outermost_continuing(module: &Module, inst: Inst) -> Option<Loop> {
    let mut found = None;
    let mut block = module.block_of(inst);
    for owner in module.owners(inst) {
        if let Some(repeat) = module.view::<Loop>(owner)
            && repeat.continuing == block
        {
            found = Some(repeat);
        }
        block = module.block_of(owner);
    }
    found
}

fn return_if(module: &mut Module, position: Position, flag: Value, origin: Origin) {
    let b = module.builder(position).with_origin(origin);
    let result = b.function().and_then(|function| b.result_type(function));
    b.if_then(b.load(flag), || match result {
        Some(ty) => b.return_value(b.zero(ty)),
        None => b.return_void(),
    });
}
