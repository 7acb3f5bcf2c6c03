//! Running one invocation until it ends or must wait for others.

use smallvec::SmallVec;

use super::Trap;
use super::dispatch::Machine;
use super::program::{Company, Register, company};
use crate::arithmetic::{Datum, Place, compute};
use crate::internals::Family;
use crate::ir::{Block, Effects, Inst, Literal, Op, Type, Value};

#[derive(Default)]
pub struct Invocation {
    pub registers: Vec<Datum>,
    pub memory: Vec<u8>,
    /// The calls and the loops that it is in, each loop with its iteration.
    pub trail: Vec<(Inst, u32)>,
    /// The next instruction, until it is done.
    pub at: Option<Inst>,
    pub waits_for: Option<Company>,
    pub is_helper: bool,
    pub result: Option<Datum>,
    /// Which of the invocations of a trace it is.
    pub number: u32,
}

pub type Arguments = SmallVec<[Datum; 4]>;

impl Machine<'_, '_> {
    /// A constant, or a value of the root block.
    pub(super) fn shared(&self, value: Value) -> Datum {
        match self.program.registers[value] {
            Register::Shared(index) => self.shared[index as usize].clone(),
            _ => Datum::default(),
        }
    }

    pub(super) fn arguments(&self, own: &Invocation, inst: Inst) -> Arguments {
        let get = |&value: &Value| match self.program.registers[value] {
            Register::Own(index) => own.registers[index as usize].clone(),
            _ => self.shared(value),
        };
        self.program.module.operands(inst).iter().map(get).collect()
    }

    pub(super) fn set(&mut self, own: &mut Invocation, value: Value, datum: Datum) {
        match self.program.registers[value] {
            Register::Own(index) => own.registers[index as usize] = datum,
            Register::Shared(index) => self.shared[index as usize] = datum,
            Register::Unused => {}
        }
    }

    /// Gives the instruction that an invocation waits at its result, and lets it go on.
    pub(super) fn resume(&mut self, own: &mut Invocation, datum: Datum) {
        let module = self.program.module;
        if let Some(result) = own.at.and_then(|inst| module.result(inst)) {
            self.set(own, result, datum);
        }
        (own.at, own.waits_for) = (own.at.and_then(|inst| module.next(inst)), None);
    }

    pub(super) fn advance(&mut self, own: &mut Invocation) -> Result<(), Trap> {
        let module = self.program.module;
        while let Some(inst) = own.at {
            self.spend(1)?;
            self.record(own, inst);
            let op = module.op(inst);
            if let Op::Builtin(function) = op
                && let Some(company) = company(function)
            {
                own.waits_for = Some(company);
                break;
            }
            let args = self.arguments(own, inst);
            if op.is_control() || op.is_terminator() || matches!(op, Op::Call(_)) {
                own.at = self.steer(own, inst, &args)?;
                continue;
            }
            let datum = self.perform(own, inst, &args)?;
            if let (Some(result), Some(datum)) = (module.result(inst), datum) {
                self.set(own, result, datum);
            }
            own.at = module.next(inst);
        }
        Ok(())
    }

    /// What a pointer points to.
    pub(super) fn pointee(&self, pointer: Value) -> Type {
        self.program.module.target(pointer).map_or(Type::INVALID, |to| to.pointee)
    }

    /// Runs an instruction that goes on to the next, and returns its result if that is new.
    pub(super) fn perform(
        &mut self,
        own: &mut Invocation,
        inst: Inst,
        args: &[Datum],
    ) -> Result<Option<Datum>, Trap> {
        let (module, op) = (self.program.module, self.program.module.op(inst));
        let (result, operands) = (module.result(inst), module.operands(inst));
        let ty = result.map_or(Type::INVALID, |result| module.ty(result));
        let mut charge = |ty| self.spend(u64::from(module.size_of(ty) / 16));
        let datum = match (op, result) {
            (Op::Load, _) => charge(ty).map(|()| Some(self.load(own, args[0].place(), ty)))?,
            (Op::Store, _) => {
                let ty = module.ty(operands[1]);
                charge(ty)?;
                self.store(own, args[0].place(), ty, &args[1]);
                return Ok(None);
            }
            (Op::Var, Some(var)) => {
                let (place, ty) = (self.shared(var).place(), self.pointee(var));
                self.spend(u64::from(module.size_of(ty) / 64))?;
                match args.first() {
                    Some(initializer) => self.store(own, place, ty, initializer),
                    None => {
                        own.memory[place.offset as usize..][..module.size_of(ty) as usize].fill(0)
                    }
                }
                return Ok(None);
            }
            (Op::Discard, _) => {
                own.is_helper = true;
                return Ok(None);
            }
            (Op::DebugPrintf(format), _) => {
                // A message is kept, and so costs more than a step.
                self.spend(64)?;
                if !own.is_helper {
                    self.printed.push((format, args.iter().map(Datum::flatten).collect()));
                }
                return Ok(None);
            }
            (Op::Access, _) => self.access(module.ty(operands[0]), args),
            (Op::AtByte, _) => {
                Some(Datum::Place(Place { offset: args[1].int() as u32, ..args[0].place() }))
            }
            (Op::Builtin(function), _) => match function.family() {
                Family::Arithmetic
                | Family::Geometry
                | Family::Logic
                | Family::Bits
                | Family::Packing => compute(op, args, ty),
                Family::ArrayLength => {
                    let count = self.count(args[0].place(), self.pointee(operands[0]));
                    Some(Literal::from(count).into())
                }
                Family::Fence => return Ok(None),
                Family::Atomic => self.atomic(own, function, args, self.pointee(operands[0])),
                Family::TextureSample
                | Family::Texel
                | Family::TextureAtomic
                | Family::TextureQuery => self.texture(own, inst, args, None),
                Family::Interpolation => args.first().cloned(),
                // These have waited for company, which runs them.
                Family::Derivative | Family::UniformLoad | Family::Barrier | Family::Subgroup => {
                    None
                }
                Family::RayQuery => None,
            },
            _ if op.effects() == Effects::Pure => compute(op, args, ty),
            _ => None,
        };
        datum.map(Some).ok_or(Trap::Unsupported(inst))
    }

    /// Where control goes from a call, a terminator or an instruction with blocks.
    fn steer(
        &mut self,
        own: &mut Invocation,
        inst: Inst,
        args: &[Datum],
    ) -> Result<Option<Inst>, Trap> {
        let module = self.program.module;
        let enter = |block: Option<Block>| {
            self.program.unseen.borrow_mut().remove(&block?);
            module.blocks[block?].first
        };
        let nth = |owner, index| enter(module.child_blocks(owner).nth(index));
        let owner_of = |inst| module.owner(module.block_of(inst));
        let leave = |own: &mut Invocation, owner: Option<Inst>| {
            own.trail.pop_if(|(last, _)| Some(*last) == owner);
            module.next(owner?)
        };
        let repeat = |own: &mut Invocation| {
            let (the_loop, iteration) = own.trail.last_mut()?;
            *iteration = iteration.wrapping_add(1);
            nth(*the_loop, 0)
        };
        let holds = || args[0].int() != 0;
        Ok(match module.op(inst) {
            Op::If => nth(inst, usize::from(!holds())),
            Op::Switch => {
                let selects = |&it: &Value| module.as_literal(it) == Some(args[0].lane(0));
                let chosen = module
                    .child_blocks(inst)
                    .find(|&case| module.case_selectors(case).iter().any(selects));
                enter(chosen.or_else(|| {
                    module.child_blocks(inst).find(|&case| module.is_default_case(case))
                }))
            }
            Op::Loop => {
                own.trail.push((inst, 0));
                nth(inst, 0)
            }
            Op::Exit => match (owner_of(inst), module.blocks[module.block_of(inst)].sibling) {
                (Some(owner), None) if module.op(owner) == Op::Loop => repeat(own),
                (Some(owner), continuing) if module.op(owner) == Op::Loop => enter(continuing),
                (owner, _) => leave(own, owner),
            },
            Op::Break => leave(own, module.break_target(inst)),
            Op::Continue => module
                .owners(inst)
                .find(|&it| module.op(it) == Op::Loop)
                .and_then(|the_loop| nth(the_loop, 1)),
            Op::BreakIf if holds() => leave(own, owner_of(inst)),
            Op::BreakIf => repeat(own),
            Op::Call(callee) => {
                own.trail.push((inst, 0));
                for (&param, arg) in module.param_slice(callee).iter().zip(args) {
                    self.set(own, param, arg.clone());
                }
                module.blocks[module.body(callee)].first
            }
            Op::Return => {
                while own.trail.pop_if(|(last, _)| module.op(*last) == Op::Loop).is_some() {}
                let (call, value) = (own.trail.pop().map(|(call, _)| call), args.first().cloned());
                match (call.and_then(|call| module.result(call)), value) {
                    (Some(result), Some(value)) => self.set(own, result, value),
                    (_, value) => own.result = value,
                }
                call.and_then(|call| module.next(call))
            }
            _ => return Err(Trap::Unreachable(inst)),
        })
    }
}
