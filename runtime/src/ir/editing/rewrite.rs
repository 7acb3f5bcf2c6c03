//! Replacing every instruction of one kind.

use rustc_hash::FxHashSet;

use crate::ir::{Builder, Id, Inst, Module, Value, View};

impl Module {
    /// Calls `visit` on each instruction of the kind `V`, in program order.
    ///
    /// - The view shows the operands as they are at the time of the visit. Removed instructions
    ///   are skipped, and those that `visit` builds are not visited.
    /// - The builder inserts after the visited instruction, or before it if it is a terminator.
    /// - A returned value replaces the uses that the result had before the call, so it may itself
    ///   use the old result. If it is new, it inherits the name. All that `visit` built inherits
    ///   the place in the shader, and `precise` and `relaxed_precision`.
    /// - An instruction with effects stays unless `visit` removes it. One without goes when the
    ///   rewrite leaves it unused, and building one that is never used is no edit.
    ///
    /// ```
    /// # use shaderpass_runtime::prelude::*;
    /// let mut module: Module = "sir 1
    ///     fn f(%x: f32) -> f32 {
    ///         %root: f32 = sqrt %x
    ///         return %root
    ///     }".parse()?;
    /// module.rewrite(|b, call: BuiltinCall| {
    ///     (call.function == BuiltinFn::Sqrt).then(|| b.sqrt(b.max(call.args[0], 0)))
    /// });
    /// assert!(module.to_string().contains("%1: f32 = max %x, 0.0f\n  %root: f32 = sqrt %1"));
    /// # Ok::<(), shaderpass_runtime::Diagnostic>(())
    /// ```
    #[track_caller]
    pub fn rewrite<V: View>(&mut self, visit: impl FnMut(&Builder<'_>, V) -> Option<Value>) {
        self.rewrite_each(self.find_ops(V::matches), visit);
    }

    /// [`rewrite`](Self::rewrite), on only these instructions and in their order. That is quicker
    /// where few need a visit.
    ///
    /// ```
    /// # use shaderpass_runtime::prelude::*;
    /// let mut module: Module = "sir 1
    ///     fn f(%x: f32) -> f32 {
    ///         %half: f32 = div %x, 2.0f
    ///         return %half
    ///     }".parse()?;
    /// let divisions = module.find_where(|it, inst| it.op(inst) == Op::Binary(BinaryOp::Div));
    /// module.rewrite_each(divisions, |b, op: Binary| Some(b.mul(op.lhs, b.div(1, op.rhs))));
    /// assert!(module.to_string().contains("%half: f32 = mul %x, %1"));
    /// # Ok::<(), shaderpass_runtime::Diagnostic>(())
    /// ```
    #[track_caller]
    pub fn rewrite_each<V: View>(
        &mut self,
        work: Vec<Inst>,
        mut visit: impl FnMut(&Builder<'_>, V) -> Option<Value>,
    ) {
        let (revision, lasting_edits) = (self.revision.now, self.revision.lasting_edits);
        let first_new = self.insts.len();
        self.revision.first_new = first_new;
        let (mut orphans, mut heirs) = (Vec::new(), FxHashSet::default());
        for inst in work {
            let Some(view) = self.view(inst) else { continue };
            let (built_from, was_unused) = (self.insts.len(), self.is_unused(inst));
            let replacement = visit(&self.after(inst), view);
            let old = self.result(inst);
            if let (Some(old), Some(new)) = (old, replacement) {
                self.replace_uses_where(old, new, |user| user.index() < built_from);
                self.hand_precision_on(old, built_from);
                if self.def(new).is_some_and(|def| def.index() >= built_from) {
                    self.move_name(old, new);
                    // An author's unused `let` or `_ = x` is rewritten, not dropped.
                    if was_unused {
                        heirs.extend(self.def(new));
                    }
                }
            }
            let replaced = replacement.is_some() && replacement != old;
            if replaced || !was_unused && self.is_unused(inst) {
                orphans.extend(old);
                if self.is_unused(inst) {
                    self.remove(inst);
                }
            }
            if self.is_removed(inst) {
                orphans.extend_from_slice(self.operands(inst));
            }
        }

        self.revision.first_new = usize::MAX;

        // The rest waits until now, because `visit` may keep a value for a later visit.
        let edited = self.revision.lasting_edits != lasting_edits;
        let built = (first_new..self.insts.len()).map(Inst::at);
        for inst in built.clone().rev() {
            if self.is_unused(inst) && !heirs.contains(&inst) {
                self.remove(inst);
            }
        }
        for value in orphans {
            self.remove_if_unused(value);
        }
        if !edited && built.clone().all(|inst| self.is_removed(inst)) {
            (self.revision.now, self.revision.lasting_edits) = (revision, lasting_edits);
        }
    }

    /// Gives the results of the instructions from a position on the precision of the one that they replace.
    pub(crate) fn hand_precision_on(&mut self, old: Value, built_from: usize) {
        let function = self.def(old).and_then(|def| self.function_of(def));
        for inst in (built_from..self.insts.len()).map(Inst::at) {
            if let Some(result) = self.result(inst)
                && self.function_of(inst) == function
            {
                self.copy_precision(old, result);
            }
        }
    }
}
