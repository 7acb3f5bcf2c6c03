//! Declarations, and the variables that have nothing to do with the pipeline.

use shaderpass_runtime::prelude::{
    AddressSpace, ArrayLength, Inst, Op, Position, Stage, Type, TypeKind, Value,
};

use super::places::{Place, Rights};
use super::qualifiers::{Allowed, Key, Qualifiers, Storage};
use super::symbols::Symbol;
use super::values::Typed;
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::resolve::types::{Precision, Ty};
use crate::glsl::read::syntax::{Declaration, Declarator, ExprKind};
use crate::vulkan::Marks;

impl Lowerer<'_> {
    pub(super) fn declaration(&mut self, declaration: Declaration, span: Span) -> Result<()> {
        let qualifiers = self.qualifiers(declaration.qualifiers)?;
        let declarators = &self.syntax[declaration.declarators];
        let Some(specifier) = declaration.ty else {
            return self.qualifiers_alone(&qualifiers, declarators, span);
        };
        if let ExprKind::Block(name, members) = self.syntax[specifier].kind
            && self.is_global()
        {
            let span = self.syntax[specifier].span;
            let instance = match declarators {
                [] => None,
                [only] if only.initializer.is_none() => Some(only),
                _ => refuse!(span, "a block has at most one name, and no initializer"),
            };
            return match qualifiers.storage {
                Some(Storage::Uniform | Storage::Buffer) => {
                    self.buffer_block(name, members, instance, &qualifiers, span)
                }
                Some(Storage::In | Storage::Out) => {
                    self.varying_block(name, members, instance, &qualifiers, span)
                }
                _ => refuse!(span, "a block must be `uniform`, `buffer`, `in` or `out`"),
            };
        }
        if let (ExprKind::Struct(name, members), []) = (self.syntax[specifier].kind, declarators)
            && self.holds_resource(members)
        {
            return self.declare(name, span, Symbol::UnusableStruct);
        }
        let base = self.specified_type(specifier)?;
        for declarator in declarators {
            let ty = self.declared_type(base, declarator)?;
            self.at(declarator.span);
            if self.is_global() {
                self.global(ty, declarator, &qualifiers)?;
            } else {
                self.check_qualifiers(&qualifiers, Allowed::LOCAL)?;
                self.local(self.data_type(ty)?, declarator, &qualifiers)?;
            }
        }
        Ok(())
    }

    fn data_type(&self, ty: Ty) -> Result<Type> {
        match ty {
            Ty::Data(ty) => Ok(ty),
            Ty::Void => refuse!(self.here(), "a variable cannot be `void`"),
            Ty::Opaque(_) => {
                refuse!(self.here(), "{} must be a `uniform` or a parameter", self.a(ty))
            }
        }
    }

    /// `layout(...) in;`, or `invariant name;`.
    fn qualifiers_alone(
        &mut self,
        qualifiers: &Qualifiers,
        names: &[Declarator],
        span: Span,
    ) -> Result<()> {
        if names.is_empty() {
            return match qualifiers.storage {
                Some(Storage::In | Storage::Out) if self.is_global() => {
                    self.set_execution(qualifiers, span)
                }
                Some(Storage::Uniform | Storage::Buffer) if self.is_global() => {
                    self.set_buffer_defaults(qualifiers)
                }
                _ => refuse!(span, "these qualifiers apply to nothing"),
            };
        }
        for &Declarator { name, span, .. } in names {
            // As in `const float;`, which declares nothing.
            if self.named_type(name).is_some() {
                continue;
            }
            self.check_qualifiers(qualifiers, Allowed::AFTERWARDS)?;
            let has_other = qualifiers.interpolation.is_some()
                || qualifiers.sampling.is_some()
                || qualifiers.precision.is_some();
            if has_other {
                refuse!(span, "only `invariant` and `precise` can be added to a declared variable");
            }
            let value = match self.variable(name, span)? {
                Operand::Value(value) => Some(value.value),
                Operand::Place(place) => place.reference.pointer(),
                Operand::Void | Operand::Handle(_) => None,
            };
            if qualifiers.is_precise {
                self.precise.extend(value);
            }
            if qualifiers.is_invariant {
                self.make_invariant(value, span)?;
            }
        }
        Ok(())
    }

    fn global(&mut self, ty: Ty, declarator: &Declarator, qualifiers: &Qualifiers) -> Result<()> {
        let Declarator { name, span, initializer, .. } = *declarator;
        if let Ty::Data(ty) = ty
            && let TypeKind::Array { length, .. } = self.module().type_kind(ty)
            && self.scopes.declared_here(name).is_some()
            && length != ArrayLength::Runtime
            && initializer.is_none()
            && self.implied.declare_again(name, length)
        {
            return Ok(());
        }
        match (qualifiers.storage, ty) {
            (None, _) => self.private(self.data_type(ty)?, declarator, qualifiers),
            (Some(Storage::Uniform), Ty::Data(_)) => {
                let message = format!("the uniform `{}` is outside a block", self.text(name));
                let cure = "put it in one, as in `layout(binding = 0) uniform Settings { ... };`";
                Err(Fault::new(span, message).of_opengl(cure))
            }
            (Some(Storage::Shared), _) => self.shared(self.data_type(ty)?, declarator, qualifiers),
            _ if initializer.is_some() => refuse!(span, "this variable cannot have an initializer"),
            (Some(Storage::Uniform), Ty::Opaque(ty)) => self.resource(ty, name, qualifiers),
            (Some(Storage::In | Storage::Out), _) => {
                self.varying(self.data_type(ty)?, name, qualifiers)
            }
            (Some(Storage::Inout), _) => refuse!(span, "only a parameter can be `inout`"),
            (Some(_), _) => refuse!(span, "a buffer must be a block: `buffer Name {{ ... }};`"),
        }
    }

    /// The value of a declarator's initializer. `{}` is zero, with `GL_EXT_null_initializer`.
    fn initializer(
        &mut self,
        ty: Type,
        declarator: &Declarator,
        is_const: bool,
    ) -> Result<Option<Typed>> {
        let value = match declarator.initializer {
            None if is_const => refuse!(declarator.span, "a `const` needs an initializer"),
            None => return Ok(None),
            Some(id) if matches!(self.syntax[id].kind, ExprKind::Braces(it) if it.is_empty()) => {
                self.check_copyable(ty)?;
                let zero = self.emit.module.zero(ty);
                self.typed(zero, Precision::Any)
            }
            Some(id) => self.initial_value(id, ty)?,
        };
        self.at(declarator.span);
        Ok(Some(value))
    }

    /// The place that a new variable is.
    pub(super) fn variable_place(
        &mut self,
        var: Value,
        qualifiers: &Qualifiers,
        rights: Rights,
    ) -> Place {
        let ty = self.emit.pointee(var);
        let precision = self.precision_of(ty, qualifiers.precision);
        if precision == Precision::Relaxed {
            self.emit.mark(var, Marks { precise: false, relaxed: true });
        }
        if qualifiers.is_precise || self.has_precise_member(ty) {
            self.precise.push(var);
        }
        Place::new(var, ty, precision, rights)
    }

    pub(super) fn module_variable(
        &mut self,
        name: &str,
        space: AddressSpace,
        ty: Type,
        first: Option<Value>,
    ) -> Value {
        let pointer = self.emit.module.pointer_type(space, ty);
        self.emit.global(name, pointer, first)
    }

    fn declare_operand(&mut self, declarator: &Declarator, operand: Operand) -> Result<()> {
        self.declare(declarator.name, declarator.span, Symbol::Variable(operand))
    }

    fn private(
        &mut self,
        ty: Type,
        declarator: &Declarator,
        qualifiers: &Qualifiers,
    ) -> Result<()> {
        self.check_qualifiers(qualifiers, Allowed::GLOBAL)?;
        let (text, span) = (self.text(declarator.name), declarator.span);
        let first = self.initializer(ty, declarator, qualifiers.is_const)?;
        let id = qualifiers.number(Key::ConstantId);
        if let Some(mut value) = first
            && qualifiers.is_const
        {
            if let Some(id) = id {
                value = self.specialization_constant(text, id, value)?;
            } else if self.is_constant(&value) {
                value.value = self.emit.module.add_named_constant(text, value.value);
            } else if !value.is_specialized {
                let message = "the initializer of a global `const` must be a constant expression";
                return Err(
                    Fault::new(span, message).note("without `const`, it may be any expression")
                );
            } else if self.module().name(value.value).is_none() {
                self.emit.module.set_name(value.value, text);
            }
            value.precision = self.precision_of(value.ty, qualifiers.precision);
            return self.declare_operand(declarator, Operand::Value(value));
        }
        if id.is_some() {
            refuse!(span, "a specialization constant must be `const`");
        }
        let ty = match first {
            Some(value) => value.ty,
            None => self.with_implied_length(declarator.name, ty)?,
        };
        let known = first.filter(|value| self.is_static(value)).map(|value| value.value);
        let var = self.module_variable(text, AddressSpace::Private, ty, known);
        if let (Some(value), None) = (first, known) {
            // With what computes it, this moves to the start of `main` in the end.
            self.emit.store(var, value.value);
        }
        let place = self.variable_place(var, qualifiers, Rights::All);
        self.declare_operand(declarator, Operand::Place(place))
    }

    fn shared(&mut self, ty: Type, declarator: &Declarator, qualifiers: &Qualifiers) -> Result<()> {
        self.check_qualifiers(qualifiers, Allowed::SHARED)?;
        if self.stage != Stage::Compute {
            refuse!(declarator.span, "only a compute shader has `shared` variables");
        }
        // Workgroup memory starts as zero in the IR.
        let first = self.initializer(ty, declarator, false)?;
        if first.is_some_and(|value| !self.module().is_zero(value.value)) {
            refuse!(
                declarator.span,
                "a `shared` variable cannot have an initializer other than `{{}}`"
            );
        }
        let ty = self.with_implied_length(declarator.name, ty)?;
        let var =
            self.module_variable(self.text(declarator.name), AddressSpace::Workgroup, ty, None);
        let place = self.variable_place(var, qualifiers, Rights::All);
        self.declare_operand(declarator, Operand::Place(place))
    }

    fn local(&mut self, ty: Type, declarator: &Declarator, qualifiers: &Qualifiers) -> Result<()> {
        let text = self.text(declarator.name);
        let Some(mut value) = self.initializer(ty, declarator, qualifiers.is_const)? else {
            let ty = self.with_implied_length(declarator.name, ty)?;
            let var = self.emit.var(text, ty, None);
            // Its value is undefined, but glslang's variable keeps it from one iteration to the next.
            self.move_before(var, self.flow.outermost_loop.or(self.flow.switch));
            let place = self.variable_place(var, qualifiers, Rights::All);
            return self.declare_operand(declarator, Operand::Place(place));
        };
        let precision = self.precision_of(value.ty, qualifiers.precision);
        if qualifiers.is_const && self.is_static(&value) {
            self.hoist(value.value);
            return self
                .declare_operand(declarator, Operand::Value(value.with_precision(precision)));
        }
        // An array stays in memory, where a writer need not copy it to index it.
        let needs_memory = declarator.may_change || value.ty.scalar().is_none();
        if needs_memory || self.flow.switch.is_some() {
            let var = self.initialized_variable(text, value);
            let rights = if qualifiers.is_const { Rights::Constant } else { Rights::All };
            let place = self.variable_place(var, qualifiers, rights);
            return self.declare_operand(declarator, Operand::Place(place));
        }
        let is_fresh = self.module().def(value.value).is_some_and(|def| {
            Some(def) == self.module().last_inst(self.emit.block)
                && self.module().name(value.value).is_none()
                && !value.is_specialized
        });
        if !is_fresh {
            value.value = self.emit.value(Op::Let, &[value.value], value.ty);
        }
        self.emit.module.set_name(value.value, text);
        if qualifiers.is_precise {
            self.precise.push(value.value);
        }
        self.declare_operand(declarator, Operand::Value(self.typed(value.value, precision)))
    }

    fn initialized_variable(&mut self, name: &str, value: Typed) -> Value {
        if self.flow.switch.is_none() {
            return self.emit.var(name, value.ty, Some(value.value));
        }
        // The later cases see it too.
        let var = self.emit.var(name, value.ty, None);
        self.move_before(var, self.flow.switch);
        self.emit.store(var, value.value);
        var
    }

    fn move_before(&mut self, var: Value, statement: Option<Inst>) {
        if let (Some(declaration), Some(statement)) = (self.module().def(var), statement) {
            self.emit.module.move_to(declaration, Position::Before(statement));
        }
    }
}
