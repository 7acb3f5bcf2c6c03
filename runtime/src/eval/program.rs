//! What is worked out once for all runs of an entry point.
//!
//! No function calls itself, so each value and each variable needs only one place per invocation.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::Trap;
use super::trace::Trace;
use crate::analysis::CallGraph;
use crate::arithmetic::{Datum, Place};
use crate::internals::Convergence;
use crate::ir::{
    AddressSpace, Block, BuiltinFn, Function, Inst, Module, Op, Table, Type, TypeKind, Value,
};

/// The region of an invocation's own memory.
pub const OWN: u32 = u32::MAX;

/// The largest value, in bytes. As a datum it takes ten times that.
pub const LARGEST_VALUE: u32 = 1 << 22;

/// The most bytes in a buffer, in workgroup memory, or in the variables of an invocation.
pub const LARGEST_REGION: u64 = 1 << 27;

#[derive(Clone, Copy, Default)]
pub enum Register {
    #[default]
    Unused,
    Own(u32),
    /// One that is the same for every invocation.
    Shared(u32),
}

/// What an invocation must wait for before an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Company {
    Workgroup,
    /// Its subgroup or its quad.
    Neighbours,
}

pub fn company(function: BuiltinFn) -> Option<Company> {
    match function.convergence() {
        Convergence::Workgroup => Some(Company::Workgroup),
        Convergence::Quad | Convergence::Subgroup => Some(Company::Neighbours),
        // The neighbours give the plane that the input lies on.
        Convergence::Anywhere if function == BuiltinFn::InterpolateAtOffset => {
            Some(Company::Neighbours)
        }
        Convergence::Anywhere => None,
    }
}

pub struct Program<'m> {
    pub module: &'m Module,
    pub entry: Function,
    pub registers: Table<Value, Register>,
    pub own_registers: usize,
    /// The constants and the addresses of own variables. A run fills in the rest of the root block.
    pub shared: Vec<Datum>,
    /// The module-scope variables that it can reach.
    pub globals: Vec<Value>,
    pub own_bytes: u64,
    /// The position in its function, from 1, of each instruction that it can reach.
    pub order: Table<Inst, u32>,
    /// Whether any invocation ever waits for another.
    pub waits: bool,
    /// The blocks with something in them that no run has entered yet.
    pub unseen: RefCell<FxHashSet<Block>>,
    /// Where a run records what it does, if that is wanted.
    pub trace: RefCell<Option<Trace>>,
}

impl<'m> Program<'m> {
    pub fn new(module: &'m Module, entry: Function) -> Result<Self, Trap> {
        let mut program = Self {
            module,
            entry,
            registers: Table::new(),
            own_registers: 0,
            shared: Vec::new(),
            globals: Vec::new(),
            own_bytes: 0,
            order: Table::new(),
            waits: false,
            unseen: RefCell::default(),
            trace: RefCell::default(),
        };
        for inst in module.block_iter(module.root()).filter(|&inst| module.op(inst) != Op::Var) {
            program.place_values_of(inst)?;
        }
        for extent in module.workgroup_size(entry).into_iter().flatten() {
            program.place(extent)?;
        }
        for function in module.analysis::<CallGraph>().reachable_from([entry]) {
            for &param in module.param_slice(function) {
                program.place(param)?;
            }
            for (position, inst) in (1..).zip(module.walk(module.body(function))) {
                program.order[inst] = position;
                program
                    .unseen
                    .get_mut()
                    .extend(module.child_blocks(inst).filter(|&it| !module.is_empty(it)));
                program.waits |=
                    matches!(module.op(inst), Op::Builtin(it) if company(it).is_some());
                program.place_values_of(inst)?;
            }
        }
        program.globals.sort();
        if program.own_bytes > LARGEST_REGION { Err(Trap::TooLarge) } else { Ok(program) }
    }

    fn place_values_of(&mut self, inst: Inst) -> Result<(), Trap> {
        let module = self.module;
        for value in module.operands(inst).iter().copied().chain(module.result(inst)) {
            self.place(value)?;
        }
        Ok(())
    }

    fn place(&mut self, value: Value) -> Result<(), Trap> {
        let (module, Register::Unused) = (self.module, self.registers[value]) else {
            return Ok(());
        };
        if module.size_of(module.ty(value)) > LARGEST_VALUE {
            return Err(Trap::TooLarge);
        }
        let var = module.def(value).filter(|&def| module.op(def) == Op::Var);
        if var.is_some() {
            check_size_is_known(module, value)?;
        }
        if let (Some(var), true) = (var, module.is_global(value)) {
            self.globals.push(value);
            for &initializer in module.operands(var) {
                self.place(initializer)?;
            }
        }
        let fixed = match (var, self.own_variable(value)) {
            (Some(_), Some(ty)) => {
                let offset = self.own_bytes as u32;
                self.own_bytes += u64::from(module.size_of(ty));
                Some(Datum::Place(Place { region: OWN, offset }))
            }
            _ if module.is_global(value) => Some(Datum::default()),
            _ => Datum::of_constant(module, value),
        };
        self.registers[value] = match fixed {
            Some(_) => Register::Shared(self.shared.len() as u32),
            None => Register::Own(self.own_registers as u32),
        };
        self.own_registers += usize::from(fixed.is_none());
        self.shared.extend(fixed);
        Ok(())
    }

    /// The address of a variable, if each invocation has its own.
    pub fn address_of(&self, var: Value) -> Option<&Datum> {
        let Register::Shared(index) = self.registers[var] else { return None };
        self.own_variable(var).map(|_| &self.shared[index as usize])
    }

    /// What a variable holds, if each invocation has its own.
    pub fn own_variable(&self, var: Value) -> Option<Type> {
        let to = self.module.target(var)?;
        (!to.space.is_host_shared() && to.space != AddressSpace::Workgroup).then_some(to.pointee)
    }
}

/// Offsets are worked out before overrides have values. Only the length of a whole array in
/// workgroup memory moves nothing else.
fn check_size_is_known(module: &Module, var: Value) -> Result<(), Trap> {
    let Some(to) = module.target(var) else { return Ok(()) };
    let laid_out = match module.type_kind(to.pointee) {
        TypeKind::Array { element, .. } if to.space == AddressSpace::Workgroup => element,
        _ => module.resource_type(to.pointee),
    };
    if !module.is_sized_by_override(laid_out) {
        return Ok(());
    }
    Err(Trap::Input(format!(
        "an override sizes the `{}` variable `{}`, which the interpreter runs only after \
         `substitute_overrides`",
        to.space,
        module.name(var).unwrap_or_default()
    )))
}
