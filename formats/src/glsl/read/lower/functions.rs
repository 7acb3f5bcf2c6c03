//! The shader's own functions: their declarations and their bodies.

use rustc_hash::FxHashMap;
use shaderpass_runtime::prelude::{AddressSpace, Function, Op, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::places::Rights;
use super::qualifiers::{Allowed, Qualifiers, Storage};
use super::resources::Handle;
use super::statements::always_jumps;
use super::symbols::Symbol;
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::resolve::types::{Precision, Ty};
use crate::glsl::read::syntax::{self, Declarator, ExprId, StmtId};
use crate::vulkan::Marks;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    In,
    /// `const in`.
    Const,
    Out,
    Inout,
    /// A ray query, which is never copied.
    Shared,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Parameter {
    pub ty: Ty,
    pub mode: Mode,
}

pub struct Signature {
    pub function: Function,
    pub name: Name,
    pub span: Span,
    pub parameters: SmallVec<[Parameter; 4]>,
    pub result: Option<Type>,
    pub precision: Precision,
    pub is_defined: bool,
}

pub type Types = SmallVec<[Ty; 4]>;

#[derive(Default)]
pub struct Functions {
    pub all: Vec<Signature>,
    overloads: FxHashMap<Name, SmallVec<[u32; 2]>>,
    by_types: FxHashMap<(Name, Types), u32>,
    /// Of the function that is being lowered.
    is_result_precise: bool,
    has_returned: bool,
}

impl Functions {
    #[inline]
    pub fn has_name(&self, name: Name) -> bool {
        self.overloads.contains_key(&name)
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.all.iter().map(|signature| signature.name)
    }

    pub fn overloads(&self, name: Name) -> &[u32] {
        self.overloads.get(&name).map_or(&[], |all| all)
    }

    pub fn exactly(&self, name: Name, types: &Types) -> Option<u32> {
        self.by_types.get(&(name, types.clone())).copied()
    }
}

type Declared<'a> = Vec<(Parameter, Qualifiers, &'a Declarator)>;

impl<'a> Lowerer<'a> {
    pub(super) fn function(&mut self, function: &syntax::Function) -> Result<()> {
        // No argument can be made for it, so it never runs.
        if self.syntax[function.parameters].iter().any(|parameter| self.is_unusable(parameter)) {
            return Ok(());
        }
        let qualifiers = self.qualifiers(function.qualifiers)?;
        self.check_qualifiers(&qualifiers, Allowed::RESULT)?;
        let result = match self.specified_type(function.result)? {
            Ty::Void => None,
            Ty::Data(ty) => {
                self.at(self.syntax[function.result].span);
                self.check_copyable(ty)?;
                Some(ty)
            }
            ty => refuse!(function.span, "a function cannot return {}", self.a(ty)),
        };
        let parameters = self.parameters(function)?;
        let index = self.signature(function, result, &parameters)?;
        let precision = result.map(|ty| self.precision_of(ty, qualifiers.precision));
        let signature = &mut self.functions.all[index];
        signature.precision = precision.unwrap_or_default();
        let Some((statements, end)) = function.body else { return Ok(()) };
        if std::mem::replace(&mut signature.is_defined, true) {
            let first = signature.span;
            let message =
                format!("`{}` is already defined with these parameters", self.text(function.name));
            return Err(Fault::new(function.span, message).and(first, "first defined here"));
        }
        signature.span = function.span;
        let target = signature.function;
        self.functions.is_result_precise = qualifiers.is_precise;
        self.functions.has_returned = false;
        self.emit.module.set_function_origin(target, function.span.origin());
        self.emit.enter(target);
        self.scoped(|this| {
            this.bind_parameters(target, &parameters)?;
            this.statements(&this.syntax[statements])
        })?;
        self.end_function(function, &self.syntax[statements], result, end)?;
        (self.emit.function, self.emit.block) = (None, self.module().root());
        Ok(())
    }

    fn parameters(&mut self, function: &syntax::Function) -> Result<Declared<'a>> {
        let syntax = self.syntax;
        let mut parameters = Vec::new();
        for declaration in &syntax[function.parameters] {
            let (Some(specifier), [declarator]) =
                (declaration.ty, &syntax[declaration.declarators])
            else {
                continue;
            };
            let qualifiers = self.qualifiers(declaration.qualifiers)?;
            self.check_qualifiers(&qualifiers, Allowed::PARAMETER)?;
            let base = self.specified_type(specifier)?;
            let ty = self.declared_type(base, declarator)?;
            self.at(declarator.span);
            let mode = self.mode(ty, &qualifiers)?;
            parameters.push((Parameter { ty, mode }, qualifiers, declarator));
        }
        Ok(parameters)
    }

    fn mode(&self, ty: Ty, qualifiers: &Qualifiers) -> Result<Mode> {
        let mode = match (qualifiers.storage, qualifiers.is_const) {
            (None | Some(Storage::In), false) => Mode::In,
            (None | Some(Storage::In), true) => Mode::Const,
            (Some(Storage::Out), false) => Mode::Out,
            (Some(Storage::Inout), false) => Mode::Inout,
            _ => refuse!(self.here(), "a parameter is `in`, `const in`, `out` or `inout`"),
        };
        match ty {
            Ty::Void => refuse!(self.here(), "a parameter cannot be `void`"),
            Ty::Opaque(_) if matches!(mode, Mode::Out | Mode::Inout) => {
                refuse!(self.here(), "{} can only be an `in` parameter", self.a(ty))
            }
            Ty::Opaque(_) => Ok(mode),
            Ty::Data(ty) if matches!(self.module().type_kind(ty), TypeKind::RayQuery { .. }) => {
                Ok(Mode::Shared)
            }
            Ty::Data(ty) => {
                self.check_sized(ty, self.here())?;
                self.check_copyable(ty).map(|()| mode)
            }
        }
    }

    /// The index of the function that a declaration is of, which is added if it is new.
    fn signature(
        &mut self,
        function: &syntax::Function,
        result: Option<Type>,
        declared: &Declared<'_>,
    ) -> Result<usize> {
        let syntax::Function { name, span, .. } = *function;
        let text = self.text(name);
        let parameters: SmallVec<[Parameter; 4]> = declared.iter().map(|it| it.0).collect();
        let types: Types = parameters.iter().map(|parameter| parameter.ty).collect();
        if let Some(index) = self.functions.exactly(name, &types) {
            let first = &self.functions.all[index as usize];
            let direction =
                |it: &Parameter| if it.mode == Mode::Const { Mode::In } else { it.mode };
            let are_same =
                first.parameters.iter().map(direction).eq(parameters.iter().map(direction));
            if first.result != result || !are_same {
                let message =
                    format!("`{text}` is declared again with another result or other qualifiers");
                return Err(Fault::new(span, message).and(first.span, "first declared here"));
            }
            return Ok(index as usize);
        }
        if text == "main" && (result.is_some() || !parameters.is_empty()) {
            refuse!(span, "`main` must be `void main()`");
        }
        if let Some(first) = self.scopes.declared_here(name) {
            let message = format!("`{text}` is already declared, and not as a function");
            return Err(Fault::new(span, message).and(first, "first declared here"));
        }
        let target = self.emit.module.add_function(text, result);
        self.emit.module.set_function_origin(target, span.origin());
        for (parameter, qualifiers, declarator) in declared {
            self.at(declarator.span);
            let types = match (parameter.ty, parameter.mode) {
                (Ty::Opaque(ty), _) => self.handle_parameter_types(ty, qualifiers)?,
                (Ty::Data(ty), Mode::In | Mode::Const) => [Some(ty), None],
                (Ty::Data(ty), _) => {
                    [Some(self.emit.module.pointer_type(AddressSpace::Function, ty)), None]
                }
                (Ty::Void, _) => [None; 2],
            };
            for ty in types.into_iter().flatten() {
                self.emit.module.add_param(target, "", ty);
            }
        }
        let functions = &mut self.functions;
        let index = functions.all.len();
        functions.overloads.entry(name).or_default().push(index as u32);
        functions.by_types.insert((name, types), index as u32);
        let precision = Precision::Any;
        let signature = Signature {
            function: target,
            name,
            span,
            parameters,
            result,
            precision,
            is_defined: false,
        };
        functions.all.push(signature);
        Ok(index)
    }

    fn bind_parameters(&mut self, function: Function, declared: &Declared<'_>) -> Result<()> {
        let mut values = self.module().params(function).into_iter();
        for (parameter, qualifiers, declarator) in declared {
            let Some(first) = values.next() else { break };
            let text = self.text(declarator.name);
            self.emit.module.set_name(first, text);
            self.at(declarator.span);
            let operand = match parameter.ty {
                Ty::Opaque(ty) => {
                    let second =
                        if ty.has_texture() && ty.has_sampler() { values.next() } else { None };
                    if let Some(sampler) = second
                        && !text.is_empty()
                    {
                        self.emit.module.set_name(sampler, &format!("{text}_sampler"));
                    }
                    let precision = qualifiers.precision.unwrap_or(self.precisions.of_resource(ty));
                    Operand::Handle(Handle {
                        ty,
                        first,
                        second,
                        precision,
                        rights: qualifiers.rights(),
                    })
                }
                _ => self.data_parameter(first, parameter.mode, qualifiers, declarator),
            };
            if !text.is_empty() {
                self.declare(declarator.name, declarator.span, Symbol::Variable(operand))?;
            }
        }
        Ok(())
    }

    fn data_parameter(
        &mut self,
        value: Value,
        mode: Mode,
        qualifiers: &Qualifiers,
        declarator: &Declarator,
    ) -> Operand {
        let ty = self.emit.ty(value);
        let var = match mode {
            Mode::Out | Mode::Inout | Mode::Shared => value,
            Mode::In if declarator.may_change => {
                self.emit.var(self.text(declarator.name), ty, Some(value))
            }
            Mode::In | Mode::Const => {
                let precision = self.precision_of(ty, qualifiers.precision);
                if precision == Precision::Relaxed {
                    self.emit.mark(value, Marks { precise: false, relaxed: true });
                }
                return Operand::Value(self.typed(value, precision));
            }
        };
        Operand::Place(self.variable_place(var, qualifiers, Rights::All))
    }

    fn end_function(
        &mut self,
        function: &syntax::Function,
        statements: &[StmtId],
        result: Option<Type>,
        end: Span,
    ) -> Result<()> {
        if let Some(ty) = result
            && !self.functions.has_returned
        {
            let name = self.text(function.name);
            refuse!(function.span, "`{name}` must return {}, but has no `return`", self.a(ty));
        }
        self.at(end);
        if self.emit.has_ended() {
            return Ok(());
        }
        if result.is_some() && always_jumps(self.syntax, statements) {
            self.emit.statement(Op::Unreachable, &[]);
        } else {
            // GLSL lets control reach the end, and then leaves the result undefined.
            self.emit.return_anything();
        }
        Ok(())
    }

    pub(super) fn return_statement(&mut self, result: Option<ExprId>, span: Span) -> Result<()> {
        let wanted = self.emit.function.and_then(|function| self.module().result_type(function));
        let value = match (result, wanted) {
            (None, None) => None,
            (Some(result), Some(ty)) => Some(self.value_as(result, ty)?.value),
            (None, Some(ty)) => refuse!(span, "the function must return {}", self.a(ty)),
            (Some(result), None) => {
                if self.operand(result)?.ty() != Ty::Void {
                    refuse!(span, "a `void` function cannot return a value");
                }
                None
            }
        };
        if self.functions.is_result_precise {
            self.precise.extend(value);
        }
        self.functions.has_returned = true;
        self.at(span);
        self.emit.statement(Op::Return, value.as_slice());
        Ok(())
    }
}
