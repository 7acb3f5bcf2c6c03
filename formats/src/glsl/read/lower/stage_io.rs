//! The inputs and outputs of the stage: the author's, and the builtin ones.

use rustc_hash::FxHashMap;
use shaderpass_runtime::prelude::{
    AddressSpace, ArrayLength, BinaryOp, Builtin, Interpolation, Io, Op, Scalar, Stage, Type,
    TypeKind, Value,
};

use super::places::{Place, Rights};
use super::qualifiers::{Allowed, Key, Qualifiers, Storage};
use super::symbols::Symbol;
use super::values::Typed;
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::resolve::types::{Precision, Ty};
use crate::glsl::read::resolve::variables::{BuiltinVariable, builtin_variable};
use crate::glsl::read::syntax::{Declaration, Declarator, List};
use crate::vulkan::Varying;

#[derive(Default)]
pub struct Interface {
    pub varyings: Vec<Varying>,
    /// Where the varying of each variable is.
    positions: FxHashMap<Value, usize>,
    /// The builtin variables that the shader has named, by whether they are outputs.
    builtins: FxHashMap<(Builtin, bool), Place>,
    /// For inputs and for outputs: whether one has been let off without a location.
    has_unplaced: [bool; 2],
    /// The variable that `demote` sets.
    is_demoted: Option<Value>,
}

impl Lowerer<'_> {
    fn io(&self, qualifiers: &Qualifiers, precision: Precision) -> Io {
        let mut io = Io::NONE;
        io.location = qualifiers.number(Key::Location);
        io.component = qualifiers.number(Key::Component);
        io.blend_source = qualifiers.number(Key::Index);
        io.interpolation = qualifiers.interpolation;
        io.sampling = qualifiers.sampling;
        io.invariant = qualifiers.is_invariant;
        io.relaxed_precision = precision == Precision::Relaxed;
        io
    }

    fn add_varying(&mut self, var: Value, is_output: bool, mut io: Io, members: Vec<Io>) {
        io.invariant |= is_output && self.settings.is_all_invariant && self.stage == Stage::Vertex;
        self.interface.positions.insert(var, self.interface.varyings.len());
        self.interface.varyings.push(Varying { var, is_output, io, members });
    }

    /// Declares the variable that stands for one of the author's inputs or outputs.
    fn stage_variable(
        &mut self,
        name: &str,
        ty: Type,
        qualifiers: &Qualifiers,
        members: Vec<Io>,
    ) -> Result<Place> {
        self.check_qualifiers(qualifiers, Allowed::VARYING)?;
        if self.stage == Stage::Compute {
            refuse!(self.here(), "a compute shader has no inputs or outputs of its own");
        }
        let is_output = qualifiers.storage == Some(Storage::Out);
        let var = self.module_variable(name, AddressSpace::Private, ty, None);
        let place = self.variable_place(
            var,
            qualifiers,
            if is_output { Rights::All } else { Rights::Input },
        );
        let mut io = self.io(qualifiers, place.precision);
        if io.location.is_none() && members.first().is_none_or(|first| first.location.is_none()) {
            self.lacks_location(name, is_output)?;
            io.location = Some(0);
        }
        self.add_varying(var, is_output, io, members);
        Ok(place)
    }

    /// From version 440 on, one input and one output may do without, and get location 0.
    fn lacks_location(&mut self, name: &str, is_output: bool) -> Result<()> {
        let noun = if is_output { "output" } else { "input" };
        let subject = if name.is_empty() { "block".into() } else { format!("`{name}`") };
        let is_second =
            std::mem::replace(&mut self.interface.has_unplaced[usize::from(is_output)], true);
        let fault = Fault::new(self.here(), format!("the {noun} {subject} has no location"))
            .of_opengl("give each input and output a `layout(location = N)`");
        if is_second || self.settings.version.is_some_and(|version| version < 440) {
            return Err(fault);
        }
        self.warnings.push(fault.note("it is given location 0"));
        Ok(())
    }

    pub(super) fn varying(
        &mut self,
        mut ty: Type,
        name: Name,
        qualifiers: &Qualifiers,
    ) -> Result<()> {
        let (text, span) = (self.text(name), self.here());
        if text.starts_with("gl_") {
            self.check_qualifiers(qualifiers, Allowed::BUILTIN)?;
            return self.redeclare_builtin(name, ty, qualifiers, qualifiers.storage);
        }
        if let TypeKind::Array { element, length: ArrayLength::Runtime, .. } =
            self.module().type_kind(ty)
            && qualifiers.interpolation == Some(Interpolation::PerVertex)
        {
            ty = self.array_of(element, 3.into())?;
        }
        let ty = self.with_implied_length(name, ty)?;
        self.check_varying_type(ty, qualifiers)?;
        let place = self.stage_variable(text, ty, qualifiers, Vec::new())?;
        self.declare(name, span, Symbol::Variable(Operand::Place(place)))
    }

    /// The validator has the same rules, and more, but no place for them.
    fn check_varying_type(&self, ty: Type, qualifiers: &Qualifiers) -> Result<()> {
        let is_interpolated = self.stage == Stage::Fragment
            && qualifiers.storage == Some(Storage::In)
            && matches!(qualifiers.interpolation, None | Some(Interpolation::Linear));
        match ty.scalar() {
            Some(Scalar::Bool) => {
                refuse!(self.here(), "an input or output cannot be {}", self.a(ty))
            }
            Some(scalar) if scalar.is_integer() && is_interpolated => {
                refuse!(
                    self.here(),
                    "{} cannot be interpolated, so this input must be `flat`",
                    self.a(ty)
                )
            }
            _ => Ok(()),
        }
    }

    pub(super) fn varying_block(
        &mut self,
        name: Name,
        members: List<Declaration>,
        instance: Option<&Declarator>,
        qualifiers: &Qualifiers,
        span: Span,
    ) -> Result<()> {
        if matches!(self.text(name), "gl_PerVertex" | "gl_PerFragment") && instance.is_none() {
            self.check_qualifiers(qualifiers, Allowed::BUILTIN)?;
            for (member, mut own) in self.members(members, Allowed::BUILTIN)? {
                self.at(member.span);
                own.is_invariant |= qualifiers.is_invariant;
                own.is_precise |= qualifiers.is_precise;
                self.redeclare_builtin(member.name, member.ty, &own, qualifiers.storage)?;
            }
            return Ok(());
        }
        let mut members = self.members(members, Allowed::VARYING)?;
        for (member, _) in &mut members {
            self.at(member.span);
            member.ty = self.with_implied_length(member.name, member.ty)?;
        }
        let mut ty = self.add_struct(self.text(name), &members, span)?;
        self.register(ty, &members, true)?;
        if let Some(instance) = instance
            && let Ty::Data(whole) = self.declared_type(Ty::Data(ty), instance)?
        {
            self.at(instance.span);
            ty = self.with_implied_length(instance.name, whole)?;
        }
        let own = members.iter().map(|(member, own)| self.io(own, member.precision)).collect();
        let place =
            self.stage_variable(instance.map_or("", |it| self.text(it.name)), ty, qualifiers, own)?;
        self.declare_block(place, instance)
    }

    /// A builtin variable, which is declared when it is first named.
    pub(super) fn builtin_place(
        &mut self,
        name: Name,
        variable: BuiltinVariable,
        declared: Option<Type>,
    ) -> Result<Place> {
        let BuiltinVariable { builtin, is_output, .. } = variable;
        if let Some(&known) = self.interface.builtins.get(&(builtin, is_output)) {
            return Ok(known);
        }
        let ty = match declared {
            Some(ty) => ty,
            None if variable.is_array() => self.array_of(variable.ty, ArrayLength::Runtime)?,
            None => variable.ty,
        };
        let ty = self.with_implied_length(name, ty)?;
        let var = self.module_variable(self.text(name), AddressSpace::Private, ty, None);
        self.add_varying(var, is_output, Io::builtin(builtin), Vec::new());
        let precision = self.precision_of(ty, Some(Precision::Full));
        let place =
            Place::new(var, ty, precision, if is_output { Rights::All } else { Rights::Input });
        self.interface.builtins.insert((builtin, is_output), place);
        Ok(place)
    }

    fn redeclare_builtin(
        &mut self,
        name: Name,
        ty: Type,
        qualifiers: &Qualifiers,
        storage: Option<Storage>,
    ) -> Result<()> {
        let (text, span) = (self.text(name), self.here());
        let Some(variable) = builtin_variable(text, self.stage) else {
            refuse!(span, "a {} shader has no `{text}`", self.stage);
        };
        let element = match self.module().type_kind(ty) {
            TypeKind::Array { element, .. } if variable.is_array() => Some(element),
            _ if variable.is_array() => None,
            _ => Some(ty),
        };
        if element != Some(variable.ty) || variable.is_output != (storage == Some(Storage::Out)) {
            let direction = if variable.is_output { "out" } else { "in" };
            let brackets = if variable.is_array() { "[]" } else { "" };
            refuse!(span, "`{text}` is `{direction} {}{brackets}`", self.spell(variable.ty));
        }
        let place = self.builtin_place(name, variable, Some(ty))?;
        if let TypeKind::Array { length: length @ ArrayLength::Fixed(_), .. } =
            self.module().type_kind(ty)
            && place.ty != ty
            && !self.implied.declare_again(name, length)
        {
            refuse!(span, "`{text}` is already declared with another length");
        }
        let var = place.reference.pointer();
        if qualifiers.is_precise {
            self.precise.extend(var);
        }
        if qualifiers.is_invariant {
            self.make_invariant(var, span)?;
        }
        if let Some(test) = qualifiers.depth_test {
            if variable.builtin != Builtin::FragDepth {
                refuse!(span, "only `gl_FragDepth` has a depth layout");
            }
            self.execution.depth_test.get_or_insert(test);
        }
        Ok(())
    }

    pub(super) fn make_invariant(&mut self, pointer: Option<Value>, span: Span) -> Result<()> {
        let path = pointer.map(|pointer| self.module().access_path(pointer));
        let Some((&position, path)) =
            path.and_then(|(var, path)| Some((self.interface.positions.get(&var)?, path)))
        else {
            refuse!(span, "only an input or an output can be `invariant`");
        };
        let member = path.first().and_then(|&index| self.module().as_index(index));
        let varying = &mut self.interface.varyings[position];
        match member.and_then(|member| varying.members.get_mut(member as usize)) {
            Some(own) => own.invariant = true,
            None => varying.io.invariant = true,
        }
        Ok(())
    }

    fn demoted_flag(&mut self) -> Value {
        let known = self.interface.is_demoted;
        let flag = known.unwrap_or_else(|| {
            self.module_variable("is_demoted", AddressSpace::Private, Type::BOOL, None)
        });
        *self.interface.is_demoted.insert(flag)
    }

    pub(super) fn demote(&mut self) {
        self.require_stage(Stage::Fragment, "demote");
        self.emit.statement(Op::Discard, &[]);
        if self.names.find("helperInvocationEXT").is_some() {
            let (flag, truth) = (self.demoted_flag(), self.literal(true));
            self.emit.store(flag, truth.value);
        }
    }

    /// `helperInvocationEXT()`: whether the invocation began as a helper, or has become one.
    pub(super) fn is_helper(&mut self, name: Name) -> Result<Typed> {
        let Some(variable) = builtin_variable("gl_HelperInvocation", self.stage) else {
            refuse!(self.here(), "only a fragment shader has `{}`", self.text(name));
        };
        let input = self.builtin_place(name, variable, None)?;
        let flag = Place::new(self.demoted_flag(), Type::BOOL, Precision::Any, Rights::All);
        let (began, became) = (self.load(input)?, self.load(flag)?);
        Ok(self.lanewise(BinaryOp::BitOr, began, became))
    }
}
