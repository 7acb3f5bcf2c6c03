//! `switch`, whose cases may fall through, which the IR's may not.
//!
//! Cases that fall into each other become one, in which each but the last runs only for the
//! selectors that reach it. A `break` in the `if` still leaves the `switch`, and no code is copied.
//!
//! ```text
//! case 1: a;                  case 1, 2, 3:
//! case 2: b;                      if x == 1 { a }
//! case 3: c; break;               if x == 1 | x == 2 { b }
//!                                 c
//! ```

use rustc_hash::FxHashMap;
use shaderpass_runtime::prelude::{BinaryOp, Inst, Op, Scalar, Value};

use super::Lowerer;
use super::statements::always_jumps;
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::syntax::{ExprId, Stmt, StmtId, StmtKind};

/// Labels in a row, and the statements up to the next label.
#[derive(Default)]
struct Case<'a> {
    labels: Vec<Value>,
    is_default: bool,
    statements: &'a [StmtId],
}

impl<'a> Lowerer<'a> {
    pub(super) fn switch(
        &mut self,
        selector: ExprId,
        body: &'a [StmtId],
        span: Span,
    ) -> Result<()> {
        let selector = self.value(selector)?;
        let scalar = match selector.ty.as_lanes() {
            Some((Scalar::I16 | Scalar::I32, 1)) => Scalar::I32,
            Some((Scalar::U16 | Scalar::U32, 1)) => Scalar::U32,
            _ => refuse!(
                self.here(),
                "a `switch` needs an `int` or a `uint`, not {}",
                self.a(selector.ty)
            ),
        };
        let selector = self.convert(selector, scalar).value;
        let cases = self.cases(body, scalar)?;
        self.at(span);
        let switch = self.emit.statement(Op::Switch, &[selector]);
        let syntax = self.syntax;
        self.scoped(|this| {
            this.flow.switch = Some(switch);
            this.flow.can_break = true;
            for chain in cases.split_inclusive(|case| always_jumps(syntax, case.statements)) {
                this.chain(switch, selector, chain)?;
            }
            Ok(())
        })?;
        if !cases.iter().any(|case| case.is_default) {
            let default = self.emit.module.add_case(switch, &[], true);
            self.emit.fill(default, |_| {});
        }
        Ok(())
    }

    fn cases(&mut self, body: &'a [StmtId], scalar: Scalar) -> Result<Vec<Case<'a>>> {
        let syntax = self.syntax;
        let is_label = |id: &StmtId| matches!(syntax[*id].kind, StmtKind::Label(_));
        let mut seen = FxHashMap::<Option<Value>, Span>::default();
        let mut cases = Vec::new();
        let mut rest = body;
        while let Some(first) = rest.first() {
            if !is_label(first) {
                refuse!(syntax[*first].span, "the first thing in a `switch` must be a label");
            }
            let mut case = Case::default();
            while let Some(&Stmt { kind: StmtKind::Label(label), span }) =
                rest.first().map(|&id| &syntax[id])
            {
                let label = label.map(|label| self.label(label, scalar)).transpose()?;
                if let Some(first) = seen.insert(label, span) {
                    return Err(
                        Fault::new(span, "the `switch` already has this label").and(first, "here")
                    );
                }
                case.labels.extend(label);
                case.is_default |= label.is_none();
                rest = &rest[1..];
            }
            (case.statements, rest) =
                rest.split_at(rest.iter().position(is_label).unwrap_or(rest.len()));
            cases.push(case);
        }
        Ok(cases)
    }

    fn label(&mut self, id: ExprId, scalar: Scalar) -> Result<Value> {
        let label = self.value(id)?;
        if self.module().as_literal(label.value).and_then(|it| it.as_int()).is_none() {
            refuse!(self.here(), "a label must be a constant integer");
        }
        let label = self.convert(label, scalar);
        Ok(self.module().unnamed_constant(label.value))
    }

    /// Cases of which each but the last may fall into the next.
    fn chain(&mut self, switch: Inst, selector: Value, cases: &[Case<'_>]) -> Result<()> {
        let Some((last, earlier)) = cases.split_last() else { return Ok(()) };
        let labels: Vec<Value> = cases.iter().flat_map(|case| &case.labels).copied().collect();
        let block =
            self.emit.module.add_case(switch, &labels, cases.iter().any(|it| it.is_default));
        self.fill_block(block, |this| {
            for (case, is_reached) in earlier.iter().zip(this.reach(selector, cases)) {
                let (_, [taken, skipped]) = this.emit.control(Op::If, &[is_reached]);
                this.emit.fill(skipped, |_| {});
                this.fill_block(taken, |this| this.statements(case.statements))?;
            }
            this.statements(last.statements)
        })?;
        // The end of a case leaves the `switch` anyway.
        if let Some(end) = self.module().terminator(block)
            && self.module().op(end) == Op::Break
        {
            self.at(Span::of(self.module().origin(end)));
            self.emit.module.remove(end);
            self.emit.fill(block, |_| {});
        }
        Ok(())
    }

    /// For each case of a chain but the last, whether it runs, given that the chain does.
    fn reach(&mut self, selector: Value, cases: &[Case<'_>]) -> Vec<Value> {
        let last = cases.len() - 1;
        let default = cases.iter().position(|case| case.is_default).unwrap_or(last);
        // Before the default, a case runs for its own labels and the earlier ones.
        let mut conditions =
            self.running(selector, cases[..default].iter(), BinaryOp::Eq, BinaryOp::BitOr);
        // From the default on, it runs for all but the later ones.
        let later = cases[default + 1..].iter().rev();
        conditions
            .extend(self.running(selector, later, BinaryOp::Ne, BinaryOp::BitAnd).iter().rev());
        conditions
    }

    /// Compares with each label, and gives what those add up to after each case.
    fn running<'c>(
        &mut self,
        selector: Value,
        cases: impl Iterator<Item = &'c Case<'c>>,
        compare: BinaryOp,
        join: BinaryOp,
    ) -> Vec<Value> {
        let mut so_far = None;
        let mut totals = Vec::new();
        for case in cases {
            for &label in &case.labels {
                let this = self.emit.binary(compare, selector, label);
                so_far = Some(so_far.map_or(this, |earlier| self.emit.binary(join, earlier, this)));
            }
            totals.extend(so_far);
        }
        totals
    }
}
