//! Changing the type of a variable, and the arguments of the calls that use it.

use crate::ir::{
    AddressSpace, Builder, Id, Inst, Module, Op, Pointer, Position, Type, TypeKind, Typing, Use,
    Value, Var,
};

/// An array or a struct of more bytes is not converted, since each part takes instructions.
const LARGEST_CONVERTED: u32 = 1 << 16;

/// # Changing types
impl Module {
    /// Changes the type of what a variable holds, or of a texture or a sampler.
    ///
    /// Pointers to its parts follow. Where the two types have the same shape and only their scalars
    /// differ, the initializer, loads and stores are converted, and a call that takes the address
    /// of a function's variable gets a copy, so the module stays valid. Otherwise a load gives the
    /// new type, and the validator reports what is left to mend.
    ///
    /// ```
    /// # use shaderpass_runtime::prelude::*;
    /// let mut module: Module = "sir 1
    ///     %tint: ptr<private, vec3f> = var
    ///     fn red() -> f32 {
    ///         %1: ptr<private, f32> = access %tint, 0u
    ///         %2: f32 = load %1
    ///         return %2
    ///     }".parse()?;
    /// module.set_variable_type(module.globals()[0], Type::vector(Scalar::F16, 3));
    /// module.validate()?;
    /// assert!(module.to_string().contains("%2: f16 = load %1\n  %3: f32 = convert %2"));
    /// # Ok::<(), shaderpass_runtime::Diagnostic>(())
    /// ```
    ///
    /// # Panics
    /// If the value is not the result of a `var`.
    #[track_caller]
    pub fn set_variable_type(&mut self, variable: Value, ty: Type) {
        let var: Var = self.def_as(variable).expect("only a `var` has a type to change");
        if var.initializer.is_some() {
            self.convert_operand(var.inst, 0, ty);
        }
        let own = match self.target(variable) {
            Some(old) if !self.is_handle(ty) => {
                self.intern_type(TypeKind::Pointer(Pointer { pointee: ty, ..old }))
            }
            _ => ty,
        };
        let mut pending = vec![(variable, own)];
        while let Some((value, new)) = pending.pop() {
            let old = self.ty(value);
            if old == new {
                continue;
            }
            self.retype(value, new);
            for user in self.uses(value) {
                match self.op(user.inst) {
                    Op::Access | Op::Let => pending.extend(self.inferred_result(user.inst)),
                    Op::Load | Op::Builtin(_) => self.convert_result_back(user.inst),
                    Op::Store => {
                        let held = self.target(value).map_or(new, |to| to.pointee);
                        self.convert_operand(user.inst, 1, held);
                    }
                    Op::Call(_) => self.pass_through_copy(user, old),
                    _ => {}
                }
            }
        }
    }

    /// The result of an instruction and the type that it should now have, if it is well typed.
    fn inferred_result(&mut self, inst: Inst) -> Option<(Value, Type)> {
        let (operands, function) = (self.operands(inst), self.function_of(inst));
        let typing = Typing { module: self, operands, declared: None, function };
        let inferred = typing.infer(self.op(inst)).ok()?;
        self.result(inst).zip(inferred.intern(self))
    }

    #[track_caller]
    fn convert_operand(&mut self, inst: Inst, index: usize, ty: Type) {
        let old = self.operand(inst, index);
        let new = converted(&self.before(inst), old, ty);
        self.set_operand(inst, index, new);
    }

    #[track_caller]
    fn convert_result_back(&mut self, inst: Inst) {
        let Some((result, new)) = self.inferred_result(inst) else { return };
        let (old, built_from) = (self.ty(result), self.insts.len());
        self.retype(result, new);
        let back = converted(&self.after(inst), result, old);
        self.replace_uses_where(result, back, |user| user.index() < built_from);
    }

    /// Gives a call the address of a copy of the old type, and writes that copy back after it.
    #[track_caller]
    fn pass_through_copy(&mut self, Use { inst: call, index }: Use, old: Type) {
        let pointer = self.operand(call, index);
        let (Some(old), Some(new)) = (self.as_pointer(old), self.target(pointer)) else { return };
        if old.space != AddressSpace::Function || !self.is_convertible(new.pointee, old.pointee) {
            return;
        }
        let b = self.before(call);
        let copy = b.var("", converted(&b, b.load(pointer), old.pointee));
        b.set_operand(call, index, copy);
        b.at(Position::After(call), || b.store(pointer, converted(&b, b.load(copy), new.pointee)));
    }

    /// Whether two types differ in nothing but their scalars.
    fn is_convertible(&self, from: Type, to: Type) -> bool {
        if let Some(scalar) = to.scalar() {
            return from.with_scalar(scalar) == to;
        }
        let is_small = |ty| {
            self.is_aggregate(ty)
                && self.is_constructible(ty)
                && self.size_of(ty) <= LARGEST_CONVERTED
        };
        let parts = |index| self.element_type(from, index).zip(self.element_type(to, index));
        is_small(from)
            && is_small(to)
            && self.element_count(from) == self.element_count(to)
            && (0..self.element_count(to).unwrap_or(0))
                .all(|index| parts(index).is_some_and(|(from, to)| self.is_convertible(from, to)))
    }

    /// Gives a call of a builtin function this argument for the parameter of this name, in place
    /// of the one that it has, or between the others if it has none yet.
    ///
    /// The names are those of [`argument`](Self::argument). Which parameters a call has depends on
    /// its texture, so set that first. Where it has no such parameter, or the instruction is no
    /// such call, nothing changes and the result is `false`.
    #[track_caller]
    pub fn set_argument(&mut self, call: Inst, name: &str, value: Value) -> bool {
        let Op::Builtin(function) = self.op(call) else { return false };
        let args = self.operands(call).to_vec();
        let names = self.parameter_names(function, &args);
        let Some(index) = names.iter().position(|&own| own == name) else { return false };
        if index > args.len() {
            return false;
        }
        // With an optional argument left out, a call is short and yet lacks nothing.
        let lacks_one = args.len() < names.len() && self.type_of_call(function, &args).is_err();
        if index == args.len() || lacks_one {
            self.insert_operand(call, index, value);
        } else {
            self.set_operand(call, index, value);
        }
        true
    }
}

/// The same numbers as another type, or the value itself if that type has another shape.
#[track_caller]
fn converted(b: &Builder<'_>, value: Value, ty: Type) -> Value {
    if b.ty(value) == ty || !b.read(|module| module.is_convertible(module.ty(value), ty)) {
        return value;
    }
    if let Some(scalar) = ty.scalar() {
        return folded(b, b.convert(value, scalar));
    }
    let mut parts = Vec::new();
    for index in 0..b.element_count(ty).unwrap_or(0) {
        let part_type = b.element_type(ty, index).unwrap_or(Type::INVALID);
        parts.push(converted(b, folded(b, b.access(value, [index])), part_type));
    }
    folded(b, b.construct(ty, parts))
}

/// A constant in place of a new result, where there is one.
#[track_caller]
fn folded(b: &Builder<'_>, value: Value) -> Value {
    let Some(constant) = b.def(value).and_then(|def| b.evaluate(def)) else { return value };
    b.remove_if_unused(value);
    constant
}
