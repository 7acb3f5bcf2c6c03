//! Calls: what is called, which overload, and the copying of arguments in and out.

use shaderpass_runtime::prelude::{AddressSpace, Op, Type, Value};
use smallvec::SmallVec;

use super::functions::{Mode, Parameter, Types};
use super::places::{Place, Rights};
use super::symbols::{Meaning, Wanted};
use super::values::Typed;
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::resolve::conversions::{Rank, converts, rank};
use crate::glsl::read::resolve::functions::Action;
use crate::glsl::read::resolve::types::{OpaqueKind, Ty};
use crate::glsl::read::syntax::{ExprId, ExprKind};

#[derive(Clone, Copy)]
pub struct Argument {
    pub operand: Operand,
    pub span: Span,
    /// What a variable held before the later arguments were evaluated, if they may change it.
    early: Option<Typed>,
}

pub type Arguments = SmallVec<[Argument; 4]>;

/// How well an argument fits a parameter, if at all.
fn fit(given: Ty, parameter: Parameter) -> Option<Rank> {
    let (Ty::Data(given), Ty::Data(own)) = (given, parameter.ty) else {
        return (given == parameter.ty).then_some(Rank::Exact);
    };
    let (from, to) = if parameter.mode == Mode::Out { (own, given) } else { (given, own) };
    let fits = converts(from, to) && (parameter.mode != Mode::Inout || given == own);
    fits.then(|| rank(from, to))
}

/// GLSL ranks `int` to `uint` no better than `int` to `float`. For us it only breaks a tie.
fn coarse(ranks: &[Rank]) -> SmallVec<[Rank; 8]> {
    ranks.iter().map(|&rank| if rank == Rank::WithinKind { Rank::ToFloat } else { rank }).collect()
}

impl Lowerer<'_> {
    pub(super) fn call(
        &mut self,
        callee: ExprId,
        arguments: &[ExprId],
        writes_late: bool,
        span: Span,
    ) -> Result<Operand> {
        let name = match self.syntax[callee].kind {
            ExprKind::Name(name) => name,
            ExprKind::Field(whole, method) => {
                let whole = self.operand(whole)?;
                if self.text(method) != "length" || !arguments.is_empty() {
                    refuse!(span, "the only method is `length()`");
                }
                self.at(span);
                return self.length(whole).map(Operand::Value);
            }
            _ => {
                let ty = self.specified_type(callee)?;
                return self.constructor(ty, arguments, span);
            }
        };
        if self.functions.has_name(name) {
            let arguments = self.lazy_arguments(arguments, writes_late)?;
            return self.call_overloaded(name, &arguments, span);
        }
        if let Some(ty) = self.named_type(name) {
            return self.constructor(ty, arguments, span);
        }
        if let [first, rest @ ..] = arguments
            && let ExprKind::String(format) = self.syntax[*first].kind
            && self.text(name) == "debugPrintfEXT"
        {
            return self.debug_printf(format, rest, span);
        }
        let meaning = self.meaning(name);
        let takes_variable = |position| match meaning {
            Meaning::Function(builtin) => builtin.takes_variable(position),
            _ => matches!(meaning, Meaning::Ray(_)) && position == 0,
        };
        match (meaning, arguments) {
            (Meaning::Function(builtin), &[only]) if builtin.action == Action::Nonuniform => {
                return self.operand(only);
            }
            (Meaning::Function(_) | Meaning::Texture(_) | Meaning::Ray(_), _) => {}
            _ => return Err(self.unknown(name, self.syntax[callee].span, Wanted::Function)),
        }
        let mut evaluated = Arguments::new();
        for (position, &id) in arguments.iter().enumerate() {
            let (mut operand, span) = (self.operand(id)?, self.syntax[id].span);
            if let Operand::Place(place) = operand
                && !takes_variable(position)
            {
                self.at(span);
                operand = Operand::Value(self.load(place)?);
            }
            evaluated.push(Argument { operand, span, early: None });
        }
        self.call_builtin(name, &evaluated, span)
    }

    fn debug_printf(&mut self, format: Name, arguments: &[ExprId], span: Span) -> Result<Operand> {
        let mut values = Vec::new();
        for &id in arguments {
            let Typed { value, ty, .. } = self.value(id)?;
            if ty.as_lanes().is_none() {
                refuse!(self.syntax[id].span, "`debugPrintfEXT` prints only scalars and vectors");
            }
            values.push(value);
        }
        self.at(span);
        let text = crate::strings::unquoted(self.text(format));
        let format = self.emit.module.add_printf_format(&text);
        self.emit.statement(Op::DebugPrintf(format), &values);
        Ok(Operand::Void)
    }

    fn constructor(&mut self, ty: Ty, arguments: &[ExprId], span: Span) -> Result<Operand> {
        match ty {
            Ty::Data(ty) => self.construct(ty, arguments, span).map(Operand::Value),
            Ty::Opaque(ty) => self.combine(ty, arguments, span).map(Operand::Handle),
            Ty::Void => refuse!(span, "`void` has no constructor"),
        }
    }

    fn call_builtin(&mut self, name: Name, arguments: &[Argument], span: Span) -> Result<Operand> {
        self.at(span);
        match self.meaning(name) {
            Meaning::Function(builtin) => self.builtin(name, builtin, arguments),
            Meaning::Texture(function) => self.texture_function(name, function, arguments),
            Meaning::Ray(function) => self.ray_function(name, function, arguments),
            _ => Err(self.no_overload(name, arguments)),
        }
    }

    /// Evaluates arguments, but reads no variable: which are read depends on the overload.
    fn lazy_arguments(&mut self, ids: &[ExprId], writes_late: bool) -> Result<Arguments> {
        let mut arguments = Arguments::new();
        for &id in ids {
            let (operand, span) = (self.operand(id)?, self.syntax[id].span);
            let mut early = None;
            if let Operand::Place(place) = operand
                && writes_late
                && place.rights == Rights::All
                && self.check_copyable(place.ty).is_ok()
            {
                self.at(span);
                early = Some(self.load(place)?);
            }
            arguments.push(Argument { operand, span, early });
        }
        Ok(arguments)
    }

    /// The value of an argument, as this type.
    pub(super) fn argument(&mut self, argument: &Argument, ty: Type) -> Result<Typed> {
        let call = self.here();
        self.at(argument.span);
        let value = match argument.early {
            Some(early) => early,
            None => self.read(argument.operand)?,
        };
        let value = self.coerce(value, ty)?;
        self.at(call);
        Ok(value)
    }

    fn call_overloaded(
        &mut self,
        name: Name,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Operand> {
        self.at(span);
        let types: Types = arguments.iter().map(|argument| argument.operand.ty()).collect();
        let chosen = match self.functions.exactly(name, &types) {
            Some(exact) => Some(exact),
            None if self.is_exactly_builtin(name, &types) => None,
            None => self.best_overload(name, &types)?,
        };
        let result = match chosen {
            Some(index) => self.call_own(index as usize, arguments)?,
            None => self.call_builtin(name, arguments, span)?,
        };
        for early in arguments.iter().filter_map(|argument| argument.early) {
            if !matches!(result, Operand::Value(result) if result.value == early.value) {
                self.remove_unused_load(early.value);
            }
        }
        Ok(result)
    }

    /// Only the load goes, since the pointer may be a name's.
    fn remove_unused_load(&mut self, value: Value) {
        if let Some(load) = self.module().def(value)
            && self.module().use_count(value) == 0
        {
            self.emit.module.remove(load);
        }
    }

    fn is_exactly_builtin(&mut self, name: Name, types: &[Ty]) -> bool {
        let data = |ty: &Ty| if let Ty::Data(ty) = *ty { ty } else { Type::INVALID };
        let given: SmallVec<[Type; 4]> = types.iter().map(data).collect();
        let own: Option<SmallVec<[Type; 4]>> = match (self.meaning(name), types.first()) {
            (Meaning::Function(builtin), _) => {
                builtin.choose(&given).map(|overload| overload.iter().map(|it| it.1).collect())
            }
            (Meaning::Texture(function), Some(&Ty::Opaque(ty))) => {
                let rest = function.parameters(ty, &given[1..]);
                rest.map(|rest| {
                    [Type::INVALID].into_iter().chain(rest.iter().map(|it| it.1)).collect()
                })
            }
            _ => None,
        };
        own == Some(given)
    }

    /// The overload that fits no argument worse than any other does.
    fn best_overload(&self, name: Name, types: &[Ty]) -> Result<Option<u32>> {
        let mut viable = Vec::new();
        for &index in self.functions.overloads(name) {
            let parameters = &self.functions.all[index as usize].parameters;
            if parameters.len() != types.len() {
                continue;
            }
            let ranks = types.iter().zip(parameters).map(|(&given, &own)| fit(given, own));
            if let Some(ranks) = ranks.collect::<Option<SmallVec<[Rank; 8]>>>() {
                viable.push((index, ranks));
            }
        }
        // If one is no worse than all others, it also sorts first.
        let Some((best, ranks)) = viable.iter().min_by_key(|(_, ranks)| (coarse(ranks), ranks))
        else {
            return Ok(None);
        };
        let is_rival = |other: &SmallVec<[Rank; 8]>| {
            other == ranks
                || coarse(other).iter().zip(coarse(ranks)).any(|(&theirs, ours)| theirs < ours)
        };
        if let Some((rival, _)) =
            viable.iter().find(|(index, other)| index != best && is_rival(other))
        {
            let [best, rival] = [best, rival].map(|&index| self.functions.all[index as usize].span);
            let message =
                format!("the call to `{}` fits two of its overloads equally", self.text(name));
            return Err(Fault::new(self.here(), message)
                .and(best, "this one")
                .and(rival, "and this one"));
        }
        Ok(Some(*best))
    }

    #[cold]
    pub(super) fn no_overload(&self, name: Name, arguments: &[Argument]) -> Fault {
        let list = |types: &mut dyn Iterator<Item = Ty>| {
            types.map(|ty| self.spell(ty)).collect::<Vec<_>>().join(", ")
        };
        let (text, given) =
            (self.text(name), list(&mut arguments.iter().map(|it| it.operand.ty())));
        let mut fault =
            Fault::new(self.here(), format!("`{text}` cannot be called with ({given})"));
        for &index in self.functions.overloads(name).iter().take(8) {
            let parameters = &self.functions.all[index as usize].parameters;
            fault = fault.note(format!(
                "there is `{text}({})`",
                list(&mut parameters.iter().map(|it| it.ty))
            ));
        }
        fault
    }

    fn call_own(&mut self, index: usize, arguments: &[Argument]) -> Result<Operand> {
        let signature = &self.functions.all[index];
        let (function, precision) = (signature.function, signature.precision);
        let parameters = signature.parameters.clone();
        let is_written = |parameter: &&Parameter| matches!(parameter.mode, Mode::Out | Mode::Inout);
        let has_one_output = parameters.iter().filter(is_written).count() == 1;
        let mut values = SmallVec::<[Value; 8]>::new();
        let mut copies = SmallVec::<[(Value, Place); 2]>::new();
        for (argument, parameter) in arguments.iter().zip(parameters) {
            match (parameter.ty, parameter.mode, argument.operand) {
                (_, _, Operand::Handle(handle)) => {
                    values.push(handle.first);
                    values.extend(handle.second);
                }
                (Ty::Data(ty), Mode::In | Mode::Const, _) => {
                    // glslang reads a variable only now, unless it converts it or the parameter is
                    // `const`. So `f(x, x++)` gets the new `x` first.
                    let is_late =
                        parameter.mode == Mode::In && argument.operand.ty() == parameter.ty;
                    let early = if is_late { None } else { argument.early };
                    values.push(self.argument(&Argument { early, ..*argument }, ty)?.value);
                }
                (Ty::Data(ty), mode, operand) => {
                    let place = self.writable(operand, argument.span)?;
                    let pointer = self.local_pointer(place, ty);
                    match (mode, pointer) {
                        (Mode::Shared, None) => {
                            refuse!(
                                argument.span,
                                "only a local ray query can be passed to a function"
                            )
                        }
                        (Mode::Shared, Some(pointer)) => values.push(pointer),
                        (_, Some(pointer)) if has_one_output => values.push(pointer),
                        _ => {
                            let first = if mode == Mode::Inout {
                                Some(self.load(place)?.value)
                            } else {
                                None
                            };
                            let copy = self.emit.var("", ty, first);
                            values.push(copy);
                            copies.push((copy, place));
                        }
                    }
                }
                _ => {}
            }
        }
        let is_image = |it: &Argument| matches!(it.operand.ty(), Ty::Opaque(ty) if ty.kind == OpaqueKind::Image);
        let result = if arguments.iter().any(is_image) {
            // The parameter will take the type of the image, and not the other way round.
            let module = &mut self.emit.module;
            let ty = module.result_type(function);
            let call =
                module.append(self.emit.block, Op::Call(function), &values, ty, self.emit.origin);
            module.result(call)
        } else {
            self.emit.call(function, &values)
        };
        for (copy, place) in copies {
            let value = self.emit.load(copy);
            self.write_back(place, self.typed(value, place.precision))?;
        }
        Ok(match result {
            Some(value) => Operand::Value(self.typed(value, precision)),
            None => Operand::Void,
        })
    }

    /// The pointer to a whole local variable. A callee cannot reach that in another way, so to pass
    /// it is the same as to copy in and out.
    fn local_pointer(&self, place: Place, ty: Type) -> Option<Value> {
        let pointer = place.reference.pointer()?;
        let is_whole =
            self.module().def(pointer).is_none_or(|def| self.module().op(def) == Op::Var);
        let is_local = self.module().target(pointer)?.space == AddressSpace::Function;
        (is_whole && is_local && place.swizzle.is_none() && place.ty == ty).then_some(pointer)
    }

    /// Stores what an `out` parameter was left with.
    pub(super) fn write_back(&mut self, place: Place, value: Typed) -> Result<()> {
        let value = self.coerce(value, place.ty)?;
        self.store(place, value.value)
    }
}
