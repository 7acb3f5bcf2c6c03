//! `const`, `override`, `let`, `var` and `const_assert`, at module scope and in functions.

use shaderpass_runtime::ir::{AddressSpace, Binding, Op, Pointer, Type, Value};

use super::attributes::{Attributes, Place};
use crate::wgsl::read::expressions::{Form, Operand};
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::scope::Declared;
use crate::wgsl::read::text::{Kind, Span, Token};

/// `name: type = initializer`, with at least one of the two.
struct Definition {
    name: Token,
    ty: Type,
    /// It has the type. Only that of a `const` can be abstract.
    initializer: Option<Operand>,
    /// From the keyword to the end.
    span: Span,
}

impl Reader<'_> {
    fn definition(&mut self, keyword: Token) -> Read<Definition> {
        let name = self.identifier("a name")?;
        let declared = if self.eat(Kind::Colon) { Some(self.type_specifier()?) } else { None };
        let needs_value = matches!(keyword.kind, Kind::Const | Kind::Let);
        if !self.eat(Kind::Equal) {
            return match declared {
                Some(ty) if !needs_value => {
                    Ok(Definition { name, ty, initializer: None, span: self.since(keyword.span()) })
                }
                _ if needs_value => Err(self.expected("`=` and a value")),
                _ => Err(self.expected("`:` and a type, or `=` and a value")),
            };
        }
        let mut operand = self.expression()?;
        if let Some(ty) = declared {
            operand = Operand::new(self.value_as(operand, ty)?, ty, operand.span);
        } else if keyword.kind != Kind::Const {
            operand = self.concretize(operand)?;
        }
        Ok(Definition {
            name,
            ty: operand.ty,
            initializer: Some(operand),
            span: self.since(keyword.span()),
        })
    }

    pub fn const_declaration(&mut self) -> Read<()> {
        let keyword = self.advance();
        let Definition { name, initializer, .. } = self.definition(keyword)?;
        let Some(mut operand) = initializer else { return Ok(()) };
        self.require_constant(operand, "the value of a `const`")?;
        // An abstract constant has no one type, so it is put where it is used.
        if self.is_at_module_scope() && !operand.is_abstract() {
            operand.value = self.module.add_named_constant(self.spelling(name), operand.value);
        }
        self.declare(name, Declared::Const, operand)
    }

    pub fn const_assert(&mut self) -> Read<()> {
        self.at += 1;
        let operand = self.expression()?;
        let value = self.value_as(operand, Type::BOOL)?;
        self.require_constant(operand, "what `const_assert` tests")?;
        if self.module.is_zero(value) {
            self.fail(operand.span, "this `const_assert` is false")
        } else {
            Ok(())
        }
    }

    pub(super) fn override_declaration(&mut self) -> Read<()> {
        let attributes = self.attributes(Place::Declaration(Kind::Override))?;
        let keyword = self.advance();
        let definition = self.definition(keyword)?;
        let Definition { name, ty, span, .. } = definition;
        if !ty.is_scalar() {
            let found = self.type_name(ty);
            return self
                .fail(span, format_args!("an override must be a scalar, but this is `{found}`"));
        }
        let value = self.emit_declaration(Op::Override, &definition, ty);
        if let Some((id, span)) = attributes.id {
            let Ok(id) = u16::try_from(id) else {
                return self.fail(span, "an `@id` can be at most 65535");
            };
            if let Some(first) = self.override_ids.insert(id, span) {
                let error = self.error(span, format_args!("another override has the id {id}"));
                return Err(self.also_at(error, first, "the first"));
            }
            self.module.edit_attributes(value, |attributes| attributes.id = Some(id));
        }
        self.declare(name, Declared::Override, Operand::new(value, ty, span))
    }

    pub fn let_declaration(&mut self) -> Read<()> {
        let keyword = self.advance();
        let definition = self.definition(keyword)?;
        let Definition { name, ty, initializer, span } = definition;
        let Some(Operand { mut value, .. }) = initializer else { return Ok(()) };
        // A result that has just been computed can take the name itself.
        if self.module.def(value).is_some() && self.module.name(value).is_none() {
            self.module.set_name(value, self.spelling(name));
        } else {
            value = self.emit_declaration(Op::Let, &definition, ty);
        }
        self.declare(name, Declared::Let, Operand::new(value, ty, span))
    }

    fn emit_declaration(&mut self, op: Op, definition: &Definition, ty: Type) -> Value {
        let initializer = definition.initializer.map(|operand| operand.value);
        let value = self.emit_value(op, initializer.as_slice(), ty, definition.span);
        self.module.set_name(value, self.spelling(definition.name));
        value
    }

    pub fn local_variable(&mut self) -> Read<()> {
        let keyword = self.advance();
        let space = AddressSpace::Function;
        if self.eat(Kind::OpenTemplate) {
            let span = self.token().span();
            if self.address_space()? != space {
                return self.fail(span, "a variable in a function is in the `function` space");
            }
            self.access_and_end(space)?;
        }
        let definition = self.definition(keyword)?;
        let pointer = Pointer { space, pointee: definition.ty, access: space.default_access() };
        self.memory_variable(&definition, pointer)?;
        Ok(())
    }

    fn memory_variable(&mut self, definition: &Definition, pointer: Pointer) -> Read<Value> {
        let Definition { name, ty, span, .. } = *definition;
        let address = self.checked_pointer(pointer, span)?;
        let value = self.emit_declaration(Op::Var, definition, address);
        self.declare(name, Declared::Var, Operand { value, ty, form: Form::Reference, span })?;
        Ok(value)
    }

    pub(super) fn global_variable(&mut self) -> Read<()> {
        let attributes = self.attributes(Place::Declaration(Kind::Var))?;
        let keyword = self.advance();
        let mut memory = None;
        if self.eat(Kind::OpenTemplate) {
            let space = self.address_space()?;
            memory = Some((space, self.access_and_end(space)?));
        }
        let definition = self.definition(keyword)?;
        let Definition { name, ty, initializer, span } = definition;
        let space = memory.map(|(space, _)| space);
        let fault = match (space, self.module.is_handle(ty)) {
            (Some(AddressSpace::Function), _) => {
                Some("only a variable in a function is in the `function` space")
            }
            (Some(_), true) => Some("a texture or a sampler takes no address space"),
            (None, false) if attributes.binding.is_some() => {
                Some("this buffer needs an address space: `var<uniform>` or `var<storage>`")
            }
            (None, false) => Some("this variable needs an address space, as in `var<private>`"),
            (Some(AddressSpace::Private), _) => None,
            _ => initializer
                .map(|_| "outside a function, only a `private` variable can have an initializer"),
        };
        if let Some(fault) = fault {
            return self.fail(span, fault);
        }
        let value = match memory {
            Some((space, access)) => {
                self.memory_variable(&definition, Pointer { space, pointee: ty, access })?
            }
            None => {
                let value = self.emit_declaration(Op::Var, &definition, ty);
                self.declare(name, Declared::Var, Operand::new(value, ty, span))?;
                value
            }
        };
        self.bind(value, space, &attributes, span)
    }

    fn bind(
        &mut self,
        variable: Value,
        space: Option<AddressSpace>,
        given: &Attributes,
        span: Span,
    ) -> Read<()> {
        let is_resource =
            matches!(space, None | Some(AddressSpace::Uniform | AddressSpace::Storage));
        let binding = match (given.group, given.binding) {
            (Some((group, _)), Some((binding, _))) if is_resource => {
                Some(Binding { group, binding })
            }
            _ if is_resource => {
                return self
                    .fail(span, "a buffer, a texture or a sampler needs `@group` and `@binding`");
            }
            (Some((_, span)), _) | (_, Some((_, span))) => {
                return self.fail(
                    span,
                    "only a buffer, a texture or a sampler has `@group` and `@binding`",
                );
            }
            (None, None) => None,
        };
        if let Some(span) = given.coherent.or(given.volatile)
            && space != Some(AddressSpace::Storage)
        {
            return self.fail(span, "only a storage buffer can be coherent or volatile");
        }
        self.module.edit_attributes(variable, |attributes| {
            attributes.binding = binding;
            attributes.coherent = given.coherent.is_some();
            attributes.volatile = given.volatile.is_some();
        });
        Ok(())
    }
}
