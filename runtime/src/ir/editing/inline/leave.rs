//! Leaving several blocks at once.
//!
//! A `break` leaves only the innermost loop or switch. To get further, a jump sets a flag and
//! breaks, and a test after each construct on the way breaks again:
//!
//! ```text
//!                                  var flag = false
//! switch {                         switch {
//!     loop {                           loop {
//!         leave the switch                 flag = true; break
//!     }                                }
//!     ...                              if flag { break }
//! }                                    ...
//!                                  }
//! ```

use rustc_hash::FxHashSet;

use crate::ir::{Block, Inst, Module, Op, Value};

impl Module {
    /// Ends each of these blocks, which have no terminator, so that control leaves a loop or a
    /// switch that is around them at any depth.
    ///
    /// `then` is a `break` or a `continue` to make just after `construct` if it was left this way.
    /// It returns that jump. One flag serves all the blocks, and is declared only if it is needed.
    #[doc(hidden)]
    #[track_caller]
    pub fn leave(
        &mut self,
        construct: Inst,
        from: &[Block],
        flag_name: &str,
        then: Option<Op>,
    ) -> Option<Inst> {
        let mut flag = None;
        let mut is_tested = FxHashSet::default();
        for &block in from {
            let jump = self.at_end(block).emit(Op::Break, &[], None);
            let mut crossed = self.break_target(jump);
            if crossed == Some(construct) && then.is_none() {
                continue;
            }
            let flag = *flag.get_or_insert_with(|| self.before(construct).var(flag_name, false));
            self.before(jump).store(flag, true);
            while let Some(inner) = crossed
                && inner != construct
                && is_tested.insert(inner)
            {
                self.jump_after(inner, flag, Op::Break);
                crossed = self.break_target(inner);
            }
        }
        Some(self.jump_after(construct, flag?, then?))
    }

    #[track_caller]
    fn jump_after(&mut self, construct: Inst, flag: Value, op: Op) -> Inst {
        let b = self.after(construct);
        let mut jump = construct;
        b.if_then(b.load(flag), || jump = b.emit(op, &[], None));
        jump
    }
}
