//! Functions and structured control flow.

use std::iter::successors;

use shaderpass_runtime::prelude::*;
use spv::Op as Spv;

use super::assembler::Section;
use super::{Writer, Written};

/// The labels that a block's terminators go to.
#[derive(Clone, Copy, Default)]
struct Targets {
    exit: u32,
    on_break: u32,
    on_continue: u32,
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
        self.block(module.body(function), Targets::default())?;
        self.asm.end_function();
        Ok(())
    }

    fn labelled(&mut self, label: u32, block: Block, targets: Targets) -> Written<()> {
        let targets = Targets { depth: targets.depth + 1, ..targets };
        if targets.depth >= DEEPEST
            && let Some(owner) = self.module.owner(block)
        {
            let what =
                format_args!("blocks that nest {DEEPEST} deep, which is the limit of SPIR-V");
            return self.refuse(what, self.module.origin(owner));
        }
        self.label(label);
        stacker::maybe_grow(64 << 10, 1 << 20, || self.block(block, targets))
    }

    fn block(&mut self, block: Block, targets: Targets) -> Written<()> {
        let module = self.module;
        for inst in successors(module.walk(block).next(), |&inst| module.next(inst)) {
            let op = module.op(inst);
            let steers = op.is_control() || op.is_terminator();
            let first = if steers { module.operands(inst).first() } else { None };
            self.line_of(inst);
            match (op, first.map(|&operand| self.id(operand))) {
                (Op::If, Some(condition)) => self.branch(inst, condition, targets)?,
                (Op::Switch, Some(selector)) => self.switch(inst, selector, targets)?,
                (Op::Loop, _) => self.repeat(inst, targets)?,
                (Op::Exit, _) => self.code(Spv::Branch, &[targets.exit]),
                (Op::Break, _) => self.code(Spv::Branch, &[targets.on_break]),
                (Op::Continue, _) => self.code(Spv::Branch, &[targets.on_continue]),
                (Op::BreakIf, Some(condition)) => {
                    self.code(Spv::BranchConditional, &[condition, targets.on_break, targets.exit])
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

    fn branch(&mut self, inst: Inst, condition: u32, outer: Targets) -> Written<()> {
        let (merge, blocks) = (self.asm.id(), self.module.blocks(inst));
        // An empty `else` needs no block.
        let labels =
            [self.asm.id(), if self.module.is_empty(blocks[1]) { merge } else { self.asm.id() }];
        self.code(Spv::SelectionMerge, &[merge, NO_HINT]);
        self.code(Spv::BranchConditional, &[condition, labels[0], labels[1]]);
        for (label, block) in labels.into_iter().zip(blocks).filter(|&(label, _)| label != merge) {
            self.labelled(label, block, Targets { exit: merge, ..outer })?;
        }
        self.label(merge);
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
        for (label, case) in cases {
            self.labelled(label, case, Targets { exit: merge, on_break: merge, ..outer })?;
        }
        self.label(merge);
        Ok(())
    }

    fn repeat(&mut self, inst: Inst, outer: Targets) -> Written<()> {
        let ([header, body, continuing, merge], blocks) =
            ([(); 4].map(|()| self.asm.id()), self.module.blocks(inst));
        self.code(Spv::Branch, &[header]);
        self.label(header);
        self.code(Spv::LoopMerge, &[merge, continuing, NO_HINT]);
        self.code(Spv::Branch, &[body]);
        let targets =
            Targets { exit: continuing, on_break: merge, on_continue: continuing, ..outer };
        self.labelled(body, blocks[0], targets)?;
        self.labelled(continuing, blocks[1], Targets { exit: header, ..targets })?;
        self.label(merge);
        Ok(())
    }
}
