//! Loads, stores and atomics, and the other instructions whose result HLSL gives in an argument.

use shaderpass_runtime::internals::Family;
use shaderpass_runtime::prelude::*;

use super::Writer;
use crate::print::precedence::Level;
use crate::print::{Written, put};

/// Whether an instruction takes several statements, and so cannot be part of an expression.
#[inline]
pub fn has_out_argument(module: &Module, inst: Inst) -> bool {
    match module.op(inst) {
        Op::Builtin(function) => match function.family() {
            Family::ArrayLength | Family::Atomic | Family::TextureQuery => true,
            Family::TextureAtomic => module.result(inst).is_some(),
            _ => false,
        },
        Op::Bitcast => module.view::<Bitcast>(inst).is_some_and(|cast| {
            let is_double = |value| module.ty(value).scalar() == Some(Scalar::F64);
            is_double(cast.value) != is_double(cast.result)
        }),
        _ => false,
    }
}

impl<'a> Writer<'a> {
    /// The buffer and the offset, if a pointer is into a byte-address buffer.
    #[inline]
    fn address(&self, pointer: Value) -> Option<&'a [Value]> {
        let module = self.module;
        module
            .def(pointer)
            .filter(|&def| module.op(def) == Op::AtByte)
            .map(|def| module.operands(def))
    }

    /// `buffer.Load3(offset` or the like, left open. Returns the type that the method works on.
    fn open_method(&mut self, name: &str, address: &[Value], ty: Type) -> Written<Type> {
        self.within(address[0], Level::Primary)?;
        self.push(name);
        let words = match ty.as_lanes() {
            Some((scalar, lanes)) if scalar.size() == 4 => {
                self.push(["", "", "2", "3", "4"][lanes as usize]);
                ty.with_scalar(Scalar::U32)
            }
            _ => {
                self.push("<");
                self.base_type(ty)?;
                self.push(">");
                ty
            }
        };
        self.push("(");
        self.value(address[1]).map(|_| words)
    }

    pub(super) fn load(&mut self, pointer: Value, ty: Type) -> Written<Level> {
        let Some(address) = self.address(pointer) else { return self.value(pointer) };
        let is_words = ty.scalar().is_some_and(|scalar| scalar.size() == 4);
        let raw = if is_words { ty.with_scalar(Scalar::U32) } else { ty };
        self.bits_as(raw, ty, |writer| {
            writer.open_method(".Load", address, ty)?;
            writer.push(")");
            Ok(())
        })
    }

    pub(super) fn store(&mut self, store: Store) -> Written {
        let (module, ty) = (self.module, self.module.ty(store.value));
        if let Some(address) = self.address(store.pointer) {
            let raw = self.open_method(".Store", address, ty)?;
            self.push(", ");
            self.bits_as(ty, raw, |writer| writer.typed(store.value, Level::Argument))?;
            self.push(")");
            return Ok(());
        }
        self.value(store.pointer)?;
        let is_lanewise = |binary: &Binary| {
            !module.ty(binary.rhs).is_matrix() && ty.scalar() != Some(Scalar::Bool)
        };
        let Some(binary) = self.plan.compound(store).filter(is_lanewise) else {
            self.push(" = ");
            return self.value(store.value).map(drop);
        };
        if let Some(increment) = self.increment(binary) {
            self.push(increment);
            return Ok(());
        }
        let symbol = self.operator(binary.operator)?.symbol;
        put!(self, " {symbol}= ");
        self.value(binary.rhs).map(drop)
    }

    /// The statements of an instruction that [`has_out_argument`], without the last semicolon.
    pub(super) fn with_out_argument(&mut self, inst: Inst) -> Written {
        let module = self.module;
        if let Some(cast) = module.view(inst) {
            return self.bitcast_of_double(cast);
        }
        let Some(call) = module.view::<BuiltinCall>(inst) else {
            return self.refuse(format_args!("`{}` here", module.op(inst).name()));
        };
        match (call.function.family(), call.result) {
            (Family::Atomic, _) => self.atomic(&call),
            (Family::ArrayLength, Some(result)) => {
                self.declare(result)?;
                self.next_statement();
                self.within(call.args[0], Level::Primary)?;
                put!(self, ".GetDimensions({})", self.names.value(result));
                Ok(())
            }
            (Family::TextureAtomic, Some(result)) => {
                self.declare(result)?;
                self.next_statement();
                self.texture_atomic(&call).map(drop)
            }
            (Family::TextureQuery, Some(result)) => self.texture_query(&call, result),
            _ => self.refuse(format_args!("`{}`", call.function)),
        }
    }

    /// A new variable with a value, or with none.
    fn temporary(&mut self, ty: Type, name: &'static str, value: Option<Value>) -> Written<String> {
        let name = self.names.temporary(name);
        self.declarator(ty, &name)?;
        if let Some(value) = value {
            self.push(" = ");
            self.value(value)?;
        }
        self.next_statement();
        Ok(name)
    }

    fn bitcast_of_double(&mut self, Bitcast { result, value, .. }: Bitcast) -> Written {
        let (from, to) = (self.module.ty(value), self.module.ty(result));
        let (words, wide) = (from.with_scalar(Scalar::U32), from.with_scalar(Scalar::U64));
        if to.scalar() == Some(Scalar::F64) {
            let bits = self.temporary(wide, "bits", Some(value))?;
            self.declare(result)?;
            self.push(" = asdouble(");
            self.base_type(words)?;
            put!(self, "({bits}), ");
            self.base_type(words)?;
            put!(self, "({bits} >> 32u))");
            return Ok(());
        }
        let (low, high) =
            (self.temporary(words, "low", None)?, self.temporary(words, "high", None)?);
        self.around("asuint", |writer| {
            writer.value(value)?;
            put!(writer, ", {low}, {high}");
            Ok(())
        })?;
        self.next_statement();
        self.declare(result)?;
        self.push(" = (");
        self.base_type(to)?;
        put!(self, "({high}) << 32u) | ");
        self.base_type(to)?;
        put!(self, "({low})");
        Ok(())
    }

    fn atomic(&mut self, call: &BuiltinCall) -> Written {
        use BuiltinFn::*;
        let (module, pointer) = (self.module, call.args[0]);
        let Some(TypeKind::Atomic(scalar)) =
            module.target(pointer).map(|to| module.type_kind(to.pointee))
        else {
            return self.refuse(format_args!("`{}`", call.function));
        };
        let address = self.address(pointer);
        let (operation, fixed) = match (call.function, scalar.is_float()) {
            (AtomicLoad, true) => ("CompareExchangeFloatBitwise", ", 0.0f, 0.0f"),
            (AtomicStore | AtomicExchange, true) if address.is_some() => ("ExchangeFloat", ""),
            (AtomicStore | AtomicExchange, _) => ("Exchange", ""),
            (_, true) => return self.refuse("arithmetic on an `atomic<f32>`"),
            (AtomicLoad, _) => ("Or", ", 0"),
            (AtomicCompareExchangeWeak, _) => ("CompareExchange", ""),
            (AtomicAdd, _) => ("Add", ""),
            (AtomicMin, _) => ("Min", ""),
            (AtomicMax, _) => ("Max", ""),
            (AtomicAnd, _) => ("And", ""),
            (AtomicOr, _) => ("Or", ""),
            (AtomicXor, _) => ("Xor", ""),
            (function, _) => return self.refuse(format_args!("`{function}`")),
        };
        let expected = module.argument(call, "expected");
        let expected =
            expected.map(|it| self.temporary(scalar.into(), "expected", Some(it))).transpose()?;
        let old = match call.result {
            Some(result) if expected.is_none() => {
                self.declare(result)?;
                self.next_statement();
                self.names.value(result).to_owned()
            }
            _ => self.temporary(scalar.into(), "old", None)?,
        };
        match address {
            Some(address) => {
                self.within(address[0], Level::Primary)?;
                put!(
                    self,
                    ".Interlocked{operation}{}(",
                    if scalar.size() == 8 { "64" } else { "" }
                );
                self.value(address[1])?
            }
            None => {
                put!(self, "Interlocked{operation}(");
                self.value(pointer)?
            }
        };
        if let Some(expected) = &expected {
            put!(self, ", {expected}");
        }
        if let Some(value) = module.argument(call, "value") {
            self.push(", ");
            self.typed(value, Level::Argument)?;
        }
        put!(self, "{fixed}, {old})");
        if let Some((result, expected)) = call.result.zip(expected) {
            self.next_statement();
            self.declare(result)?;
            put!(self, " = {{{old}, {old} == {expected}}}");
        }
        Ok(())
    }
}
