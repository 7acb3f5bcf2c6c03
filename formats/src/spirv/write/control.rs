//! Functions and structured control flow.

use std::iter::successors;

use shaderpass_runtime::prelude::*;
use spv::Op as Spv;

use super::assembler::Section;
use super::promotion::Promotion;
use super::rays::has_branches;
use super::{Writer, Written};

/// The labels that a block's terminators go to.
#[derive(Clone, Copy, Default)]
struct Targets {
    exit: u32,
    on_break: u32,
    on_continue: u32,
    /// Whether a `break` leaves a loop, and not a `switch`.
    breaks_loop: bool,
    /// How many constructs it is inside.
    depth: u32,
}

/// How deep SPIR-V lets control flow nest.
const DEEPEST: u32 = 1023;

/// No hint on selection, loop or function control.
pub const NO_HINT: u32 = 0;

impl Writer<'_> {
    pub(super) fn function(&mut self, function: Function) -> Written<()> {
        let (module, params) = (self.module, self.module.params(function));
        let mut signature = vec![self.result_type(module.result_type(function))];
        signature.extend(params.iter().map(|&param| self.ty(module.ty(param))));
        let (ty, id) = (self.asm.unique(Spv::TypeFunction, None, &signature), self.asm.id());
        self.forget_line();
        self.line(Section::Functions, module.function_origin(function));
        self.asm.write(Section::Functions, Spv::Function, &[signature[0], id, NO_HINT, ty], &[]);
        self.name(id, Some(module.function_name(function)));
        self.functions[function] = id;
        for (&param, &ty) in params.iter().zip(&signature[1..]) {
            self.values[param] = self.asm.id();
            self.asm.write(
                Section::Functions,
                Spv::FunctionParameter,
                &[ty, self.values[param]],
                &[],
            );
            self.describe(self.values[param], param);
        }
        let start = self.asm.id();
        self.asm.write(Section::Functions, Spv::Label, &[start], &[]);
        self.current_label = start;
        if self.is_compact {
            self.promotion = Promotion::of(module, function);
        }
        self.write_from(module.walk(module.body(function)).next(), Targets::default())?;
        let phis = self.finish_phis();
        self.asm.end_function(&phis);
        Ok(())
    }

    /// Starts a block, with what the promoted variables hold there.
    fn enter(&mut self, label: u32) {
        self.label(label);
        self.promotion.enter(label, self.asm.code_length(), false);
    }

    fn jump(&mut self, to: u32) {
        self.promotion.branch(self.current_label, to);
        self.code(Spv::Branch, &[to]);
    }

    fn fork(&mut self, condition: u32, [yes, no]: [u32; 2]) {
        self.promotion.branch(self.current_label, yes);
        self.promotion.branch(self.current_label, no);
        self.code(Spv::BranchConditional, &[condition, yes, no]);
    }

    fn labelled(&mut self, label: u32, block: Block, targets: Targets) -> Written<()> {
        self.enter(label);
        self.nested(block, self.module.walk(block).next(), targets)
    }

    /// Writes a block of a construct, from one of its instructions on.
    fn nested(&mut self, block: Block, first: Option<Inst>, targets: Targets) -> Written<()> {
        let targets = Targets { depth: targets.depth + 1, ..targets };
        if targets.depth >= DEEPEST
            && let Some(owner) = self.module.owner(block)
        {
            let what =
                format_args!("blocks that nest {DEEPEST} deep, which is the limit of SPIR-V");
            return self.refuse(what, self.module.origin(owner));
        }
        stacker::maybe_grow(64 << 10, 1 << 20, || self.write_from(first, targets))
    }

    fn write_from(&mut self, first: Option<Inst>, targets: Targets) -> Written<()> {
        let module = self.module;
        for inst in successors(first, |&inst| module.next(inst)) {
            let op = module.op(inst);
            self.line_of(inst);
            if module.result(inst).is_some() || op == Op::Store {
                self.instruction(inst)?;
                continue;
            }
            let steers = op.is_control() || op.is_terminator();
            let first = if steers { module.operands(inst).first() } else { None };
            match (op, first.map(|&operand| self.id(operand))) {
                (Op::If, Some(condition)) => self.branch(inst, condition, targets)?,
                (Op::Switch, Some(selector)) => self.switch(inst, selector, targets)?,
                (Op::Loop, _) => self.repeat(inst, targets)?,
                (Op::Exit, _) => self.jump(targets.exit),
                (Op::Break, _) => self.jump(targets.on_break),
                (Op::Continue, _) => self.jump(targets.on_continue),
                (Op::BreakIf, Some(condition)) => {
                    self.fork(condition, [targets.on_break, targets.exit]);
                }
                (Op::Return, Some(value)) => self.code(Spv::ReturnValue, &[value]),
                (Op::Return, None) => self.code(Spv::Return, &[]),
                (Op::Unreachable, _) => self.code(Spv::Unreachable, &[]),
                // `defer_discard` leaves it only where the invocation is done anyway.
                (Op::Discard, _) => {
                    self.code(Spv::Kill, &[]);
                    break;
                }
                _ => self.instruction(inst)?,
            }
        }
        Ok(())
    }

    /// For an `if` that only breaks, the side that does. The other side is empty.
    fn breaking_side(&self, inst: Inst) -> Option<usize> {
        let module = self.module;
        if !self.is_compact || module.op(inst) != Op::If {
            return None;
        }
        let blocks = module.blocks(inst);
        let breaks = |block| module.walk(block).next().is_some_and(|it| module.op(it) == Op::Break);
        (0..2).find(|&side| breaks(blocks[side]) && module.is_empty(blocks[1 - side]))
    }

    /// A branch out of a loop needs no selection around it.
    fn break_or_go_on(&mut self, condition: u32, side: usize, on_break: u32) {
        let next = self.asm.id();
        let mut labels = [next; 2];
        labels[side] = on_break;
        self.fork(condition, labels);
        self.label(next);
    }

    fn branch(&mut self, inst: Inst, condition: u32, outer: Targets) -> Written<()> {
        if outer.breaks_loop
            && let Some(side) = self.breaking_side(inst)
        {
            self.break_or_go_on(condition, side, outer.on_break);
            return Ok(());
        }
        let Some(If { then, otherwise, .. }) = self.module.view(inst) else { return Ok(()) };
        let (merge, blocks) = (self.asm.id(), [then, otherwise]);
        // An empty `else` needs no block.
        let labels =
            [self.asm.id(), if self.module.is_empty(blocks[1]) { merge } else { self.asm.id() }];
        let before = self.promotion.save(inst);
        self.promotion.expect(merge, inst);
        self.code(Spv::SelectionMerge, &[merge, NO_HINT]);
        self.fork(condition, labels);
        for (label, block) in labels.into_iter().zip(blocks).filter(|&(label, _)| label != merge) {
            self.promotion.restore(inst, &before);
            self.labelled(label, block, Targets { exit: merge, ..outer })?;
        }
        self.enter(merge);
        Ok(())
    }

    fn switch(&mut self, inst: Inst, selector: u32, outer: Targets) -> Written<()> {
        let (module, merge) = (self.module, self.asm.id());
        let cases: Vec<_> =
            module.blocks(inst).into_iter().map(|case| (self.asm.id(), case)).collect();
        let mut operands = vec![selector];
        operands.extend(
            cases.iter().find(|&&(_, case)| module.is_default_case(case)).map(|&(label, _)| label),
        );
        for &(label, case) in cases.iter().filter(|&&(_, case)| !module.is_default_case(case)) {
            let literals =
                module.case_selectors(case).iter().filter_map(|&value| module.as_literal(value));
            operands.extend(literals.flat_map(|literal| [literal.to_bits() as u32, label]));
        }
        self.code(Spv::SelectionMerge, &[merge, NO_HINT]);
        self.code(Spv::Switch, &operands);
        let before = self.promotion.save(inst);
        self.promotion.expect(merge, inst);
        let targets = Targets { exit: merge, on_break: merge, breaks_loop: false, ..outer };
        for (label, case) in cases {
            self.promotion.restore(inst, &before);
            self.labelled(label, case, targets)?;
        }
        self.enter(merge);
        Ok(())
    }

    fn repeat(&mut self, inst: Inst, outer: Targets) -> Written<()> {
        let ([header, body, continuing, merge], blocks) =
            ([(); 4].map(|()| self.asm.id()), self.module.blocks(inst));
        for label in [header, continuing, merge] {
            self.promotion.expect(label, inst);
        }
        self.jump(header);
        self.label(header);
        self.promotion.enter(header, self.asm.code_length(), true);
        let targets = Targets {
            exit: continuing,
            on_break: merge,
            on_continue: continuing,
            breaks_loop: true,
            ..outer
        };
        if let Some((test, side)) = self.leading_test(blocks[0]) {
            for inst in self.module.walk(blocks[0]).take_while(|&inst| inst != test) {
                self.line_of(inst);
                self.instruction(inst)?;
            }
            let condition = self.id(self.module.operands(test)[0]);
            self.code(Spv::LoopMerge, &[merge, continuing, NO_HINT]);
            self.break_or_go_on(condition, side, merge);
            self.nested(blocks[0], self.module.next(test), targets)?;
        } else {
            self.code(Spv::LoopMerge, &[merge, continuing, NO_HINT]);
            self.jump(body);
            self.labelled(body, blocks[0], targets)?;
        }
        self.labelled(continuing, blocks[1], Targets { exit: header, ..targets })?;
        self.enter(merge);
        Ok(())
    }

    /// The `if` that ends a loop, and its side that breaks, if all before it fits into the header.
    fn leading_test(&self, body: Block) -> Option<(Inst, usize)> {
        let module = self.module;
        let needs_blocks = |&inst: &Inst| match module.op(inst) {
            Op::Builtin(function) => has_branches(function),
            op => op.is_control() || op.is_terminator() || op == Op::Discard,
        };
        let test = module.walk(body).take_while(|_| self.is_compact).find(needs_blocks)?;
        Some((test, self.breaking_side(test)?))
    }
}
