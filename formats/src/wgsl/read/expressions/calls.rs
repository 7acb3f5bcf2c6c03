//! Calls: telling constructors from functions, and calling the author's.

use shaderpass_runtime::ir::{Literal, Op, Scalar, Type, Value};
use smallvec::SmallVec;

use super::Operand;
use crate::strings::unquoted;
use crate::wgsl::read::declarations::Extension;
use crate::wgsl::read::predeclared::Generator;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::scope::{Meaning, Role};
use crate::wgsl::read::text::{Kind, Span, Token};

pub type Arguments = SmallVec<[Operand; 4]>;
pub type Values = SmallVec<[Value; 8]>;

impl Reader<'_> {
    /// A call in an expression, whose name has been taken.
    pub(super) fn call_for_value(&mut self, name: Token) -> Read<Operand> {
        match self.call(name)? {
            Some(result) => Ok(result),
            None => {
                let message = format_args!("`{}` returns no value", self.spelling(name));
                self.fail(self.since(name.span()), message)
            }
        }
    }

    pub fn call_statement(&mut self) -> Read<()> {
        let name = self.advance();
        if self.peek_second() == Kind::String {
            return self.debug_printf(name);
        }
        self.call(name)?;
        let must_be_used = match self.scopes.get(name.name) {
            Meaning::Function(index) => self.callees[index as usize].must_use,
            Meaning::Builtin(function) => function.must_be_used(),
            _ => true,
        };
        if must_be_used {
            let word = self.spelling(name);
            let message = format_args!("the result of `{word}` must be used; `_ =` drops it");
            self.browser_refuses(self.since(name.span()), message);
        }
        Ok(())
    }

    /// The lexer makes a string only after this name.
    fn debug_printf(&mut self, name: Token) -> Read<()> {
        self.expect(Kind::OpenParen)?;
        let Span { start, end } = self.advance().span();
        let format =
            self.module.add_printf_format(&unquoted(&self.text[start as usize..end as usize]));
        let mut args = Vec::new();
        while self.list_continues(Kind::CloseParen)? {
            let operand = self.expression()?;
            let operand = self.concretize(operand)?;
            if operand.ty.as_lanes().is_none() {
                return self.fail(operand.span, "`debugPrintf` prints only scalars and vectors");
            }
            args.push(operand.value);
        }
        let span = self.since(name.span());
        self.needs_wgpu(span, format_args!("`debugPrintf`"));
        self.emit(Op::DebugPrintf(format), &args, span);
        Ok(())
    }

    fn call(&mut self, name: Token) -> Read<Option<Operand>> {
        let meaning = self.meaning(name, Role::Function)?;
        let has_template = self.peek() == Kind::OpenTemplate;
        let mut args = Arguments::new();
        match meaning {
            Meaning::Generator(
                generator
                @ (Generator::Vector { .. } | Generator::Matrix { .. } | Generator::Array),
            ) if !has_template => {
                let span = self.arguments(name, &mut args)?;
                self.construct_inferred(name, generator, &args, span).map(Some)
            }
            Meaning::Type(_) | Meaning::Generator(_) => {
                let ty = self.named_type(name)?;
                if self.peek() != Kind::OpenParen {
                    return Err(self.misused(name, "a value"));
                }
                let span = self.arguments(name, &mut args)?;
                self.construct(ty, &args, span).map(Some)
            }
            Meaning::Bitcast => self.bitcast(name).map(Some),
            _ if has_template => {
                let message = format_args!("`{}` takes no template list", self.spelling(name));
                let advice = "`a < b` followed by `> c` reads as one; parentheses keep them apart";
                Err(self.error(name.span(), message).note(advice))
            }
            Meaning::Builtin(function) => {
                if self.is_at_module_scope() && !function.is_constant() {
                    return self.fail(
                        name.span(),
                        format_args!("`{function}` can be called only in a function"),
                    );
                }
                let span = self.arguments(name, &mut args)?;
                self.call_builtin(function, &mut args, span)
            }
            Meaning::Function(index) if !self.is_at_module_scope() => {
                let span = self.arguments(name, &mut args)?;
                self.call_function(name, index as usize, &args, span)
            }
            Meaning::Function(_) | Meaning::Pending(_) => {
                Err(self.misused(name, "a constant or an override"))
            }
            _ => Err(self.misused(name, "a function")),
        }
    }

    /// Reads the parentheses of a call, and returns the span of the whole call.
    fn arguments(&mut self, name: Token, args: &mut Arguments) -> Read<Span> {
        self.expect(Kind::OpenParen)?;
        let is_target = std::mem::take(&mut self.expression.is_target);
        self.nested(|this| {
            let mut has_more = !this.eat(Kind::CloseParen);
            while has_more {
                args.push(this.expression()?);
                has_more = this.list_continues(Kind::CloseParen)?;
            }
            Ok(())
        })?;
        self.expression.is_target = is_target;
        Ok(self.since(name.span()))
    }

    fn call_function(
        &mut self,
        name: Token,
        index: usize,
        args: &[Operand],
        span: Span,
    ) -> Read<Option<Operand>> {
        let (word, callee) = (self.spelling(name), &self.callees[index]);
        let (function, count) = (callee.function, callee.parameters.len());
        if self.module.stage(function).is_some() {
            return self
                .fail(span, format_args!("`{word}` is an entry point, and cannot be called"));
        }
        if args.len() != count {
            let (plural, given) = (if count == 1 { "" } else { "s" }, args.len());
            let message =
                format_args!("`{word}` takes {count} argument{plural}, but is given {given}");
            return Err(self.also_at(
                self.error(span, message),
                callee.name.span(),
                "declared here",
            ));
        }
        let mut values = Values::new();
        for (position, &arg) in args.iter().enumerate() {
            let (_, parameter) = self.callees[index].parameters[position];
            values.push(self.value_as(arg, self.module.ty(parameter))?);
        }
        let Some(ty) = self.module.result_type(function) else {
            self.emit(Op::Call(function), &values, span);
            return Ok(None);
        };
        Ok(Some(Operand::new(self.emit_value(Op::Call(function), &values, ty, span), ty, span)))
    }

    fn bitcast(&mut self, name: Token) -> Read<Operand> {
        if !self.eat(Kind::OpenTemplate) {
            return Err(self.expected("a type in angle brackets, as in `bitcast<u32>(x)`"));
        }
        let ty = self.nested(Self::type_argument)?;
        self.end_list(Kind::CloseTemplate)?;
        let mut args = Arguments::new();
        let span = self.arguments(name, &mut args)?;
        let [mut arg] = args[..] else { return self.fail(span, "`bitcast` takes one argument") };
        if arg.is_abstract() {
            arg = self.bits_of_abstract(arg, ty)?;
        }
        if bytes(ty).is_none() || bytes(ty) != bytes(arg.ty) {
            let (from, to) = (self.type_of(arg), self.type_name(ty));
            let error = self.error(span, format_args!("cannot `bitcast` `{from}` to `{to}`"));
            return Err(
                error.note("both must be numbers or vectors of them, with the same number of bits")
            );
        }
        self.compute(Op::Bitcast, &[arg.value], ty, false, span)
    }

    /// Gives an abstract argument of `bitcast` the type that suits the result.
    fn bits_of_abstract(&mut self, arg: Operand, ty: Type) -> Read<Operand> {
        let lanes = self.module.constant_lanes(arg.value).unwrap_or_default();
        // An integer may be too large for the `i32` that it would otherwise become.
        let fits_32_bits = |lane: &Literal| {
            lane.as_int().is_some_and(|it| i32::try_from(it).is_ok() || u32::try_from(it).is_ok())
        };
        if arg.ty.with_scalar(Scalar::U32) == ty && lanes.iter().all(fits_32_bits) {
            return self.compute(Op::Convert, &[arg.value], ty, false, arg.span);
        }
        let halves = bytes(arg.ty.with_scalar(Scalar::F16));
        if self.is_enabled(Extension::F16) && halves.is_some() && halves == bytes(ty) {
            return self.concretize_to(arg, Scalar::F16);
        }
        self.concretize(arg)
    }
}

/// The size of a type that `bitcast` takes.
fn bytes(ty: Type) -> Option<u32> {
    match ty.as_lanes()? {
        (Scalar::Bool, _) => None,
        (scalar, lanes) => Some(scalar.size() * lanes),
    }
}
