//! Calls to builtin functions, but for those of textures and ray queries.

use shaderpass_runtime::internals::Family;
use shaderpass_runtime::prelude::{
    AddressSpace, BinaryOp, BuiltinFn, Effects, Literal, Op, Scalar, Stage, Type, Value,
};
use smallvec::SmallVec;

use super::calls::Argument;
use super::places::{Place, Rights};
use super::values::{Typed, Values};
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Result, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::resolve::functions::{Action, Barrier, Builtin, Param};
use crate::glsl::read::resolve::types::{Precision, Ty};
use crate::vulkan::{Memory, Scope};

impl Lowerer<'_> {
    pub(super) fn builtin(
        &mut self,
        name: Name,
        builtin: &Builtin,
        arguments: &[Argument],
    ) -> Result<Operand> {
        let data =
            |it: &Argument| if let Ty::Data(ty) = it.operand.ty() { ty } else { Type::INVALID };
        let types: SmallVec<[Type; 4]> = arguments.iter().map(data).collect();
        let Some(overload) = builtin.choose(&types) else {
            let forms = builtin.describe(self.text(name), |ty| self.spell(ty));
            return Err(self.no_overload(name, arguments).note(forms));
        };
        let lanes = types.iter().filter_map(|ty| ty.as_lanes()).map(|it| it.1).max().unwrap_or(1);
        let mut values = SmallVec::<[Typed; 4]>::new();
        let mut places = SmallVec::<[Place; 2]>::new();
        for (argument, (param, ty)) in arguments.iter().zip(overload) {
            match (param, argument.operand) {
                (Param::Memory, Operand::Place(place))
                    if matches!(builtin.action, Action::Interpolate(_)) =>
                {
                    places.push(place);
                }
                (Param::OutT | Param::OutInts | Param::Memory, operand) => {
                    places.push(self.writable(operand, argument.span)?);
                }
                (Param::Fill, _) => {
                    let scalar = self.argument(argument, ty)?;
                    values.push(self.fill(scalar, lanes));
                }
                _ => values.push(self.argument(argument, ty)?),
            }
        }
        if places.is_empty() {
            self.of_values(name, builtin.action, &values)
        } else {
            self.with_variables(name, builtin.action, &values, &places)
        }
    }

    fn same(&mut self, function: BuiltinFn, values: &[Typed]) -> Typed {
        self.compute(values, |this, values| this.inferred(Op::Builtin(function), values))
    }

    /// An operation on bits, whose result is never relaxed.
    fn on_bits(&mut self, values: &[Typed], build: impl Fn(&mut Self, &[Value]) -> Value) -> Typed {
        let full = |value: &Typed| value.with_precision(Precision::Full);
        self.exactly(&values.iter().map(full).collect::<SmallVec<[Typed; 4]>>(), build)
    }

    fn of_values(&mut self, name: Name, action: Action, values: &[Typed]) -> Result<Operand> {
        Ok(Operand::Value(match (action, values) {
            (Action::Same(function) | Action::Exact(function), _)
                if function.effects() != Effects::Pure =>
            {
                self.collective(name, function, values, action == Action::Same(function))?
            }
            (Action::Same(function), _) => self.same(function, values),
            (Action::Exact(function), _) => {
                self.on_bits(values, |this, values| this.inferred(Op::Builtin(function), values))
            }
            (Action::OfVectors(function), [x, ..]) if x.ty.is_scalar() => {
                self.in_first_lane(function, values)
            }
            (Action::OfVectors(function), _) => self.same(function, values),
            (Action::Signed(function), _) => {
                let bits = self.on_bits(values, |this, x| this.inferred(Op::Builtin(function), x));
                let is_wide = bits.ty.scalar().is_some_and(|scalar| scalar.size() == 8);
                self.convert(bits, if is_wide { Scalar::I64 } else { Scalar::I32 })
            }
            (Action::Field(function), [whole @ .., offset, count]) => {
                let mut all = SmallVec::<[Typed; 4]>::from_slice(whole);
                all.extend([offset, count].map(|&it| self.convert(it, Scalar::U32)));
                self.on_bits(&all, |this, all| this.inferred(Op::Builtin(function), all))
            }
            (Action::Compare(operator), &[x, y]) => self.lanewise(operator, x, y),
            (Action::Bits(scalar), &[x]) => self.reinterpret(x, scalar)?,
            (Action::Repack(bytes), &[x]) => {
                let is_signed = x.ty.scalar().is_some_and(Scalar::is_signed);
                let fits = |it: &&Scalar| {
                    it.is_integer() && it.size() == bytes && it.is_signed() == is_signed
                };
                self.reinterpret(x, *Scalar::ALL.iter().find(fits).unwrap_or(&Scalar::U32))?
            }
            (Action::Atan, [_]) => self.same(BuiltinFn::Atan, values),
            (Action::Atan, _) => self.same(BuiltinFn::Atan2, values),
            (Action::Round, _) => self.compute(values, |this, x| this.round(x[0])),
            (Action::Mod, &[x, y]) if self.is_constant(&x) && self.is_constant(&y) => {
                let ratio = self.lanewise(BinaryOp::Div, x, y);
                let times = self.same(BuiltinFn::Floor, &[ratio]);
                let whole = self.lanewise(BinaryOp::Mul, y, times);
                self.lanewise(BinaryOp::Sub, x, whole)
            }
            (Action::Mod, _) => {
                self.exactly(values, |this, both| this.emit.modulo(both[0], both[1]))
            }
            (Action::Mix, [.., amount]) if amount.ty.scalar() == Some(Scalar::Bool) => {
                self.same(BuiltinFn::Select, values)
            }
            (Action::Mix, _) => self.same(BuiltinFn::Mix, values),
            (Action::Dot, &[x, y]) if x.ty.is_scalar() => self.lanewise(BinaryOp::Mul, x, y),
            (Action::Dot, _) => self.same(BuiltinFn::Dot, values),
            (Action::Not, &[x]) => self.not(x),
            (Action::ComponentProduct, &[x, y]) => self.of_matrices(BinaryOp::Mul, x, y),
            (Action::OuterProduct, &[column, row]) => {
                let mut columns = SmallVec::<[Typed; 4]>::new();
                for index in 0..row.lanes() {
                    let factor = self.part(row, index);
                    columns.push(self.binary(BinaryOp::Mul, column, factor)?);
                }
                let scalar = column.ty.scalar().unwrap_or(Scalar::F32);
                self.compose(Type::matrix(scalar, row.lanes(), column.lanes()), &columns)
            }
            (Action::BallotBit, _) => {
                self.on_bits(values, |this, both| this.emit.ballot_bit(both[0], both[1]))
            }
            (Action::IsHelper, _) => self.is_helper(name)?,
            (Action::Barrier(barrier), _) => {
                self.barrier(name, barrier);
                return Ok(Operand::Void);
            }
            _ => refuse!(self.here(), "`{}` takes one argument", self.text(name)),
        }))
    }

    /// A function whose result depends on other invocations.
    fn collective(
        &mut self,
        name: Name,
        function: BuiltinFn,
        values: &[Typed],
        may_relax: bool,
    ) -> Result<Typed> {
        if function.family() == Family::Derivative {
            self.require_stage(Stage::Fragment, self.text(name));
        }
        let operands: Values = values.iter().map(|value| value.value).collect();
        let ty = match self.emit.module.infer(Op::Builtin(function), &operands) {
            Ok(ty) => ty.unwrap_or(Type::INVALID),
            Err(cause) => {
                refuse!(self.here(), "`{}` cannot be called so: {cause}", self.text(name))
            }
        };
        let value = self.emit.value(Op::Builtin(function), &operands, ty);
        let precision = match values.first() {
            Some(first) if may_relax => first.precision,
            _ => Precision::Full,
        };
        Ok(self.result(value, precision))
    }

    /// A function of vectors, on scalars that are given a second lane of zero.
    fn in_first_lane(&mut self, function: BuiltinFn, values: &[Typed]) -> Typed {
        let mut all = SmallVec::<[Typed; 4]>::from_slice(values);
        let vectors = if function == BuiltinFn::Refract { 2 } else { all.len() };
        for value in &mut all[..vectors] {
            let zero = self.whole(value.ty, 0);
            *value = self.compose(
                Type::vector(value.ty.scalar().unwrap_or(Scalar::F32), 2),
                &[*value, zero],
            );
        }
        let result = self.same(function, &all);
        self.part(result, 0)
    }

    /// GLSL leaves a tie open. glslang folds it away from zero, and a device rounds it to even.
    fn round(&mut self, x: Value) -> Value {
        let Some(lanes) = self.module().constant_lanes(x) else {
            return self.emit.builtin(BuiltinFn::Round, &[x]);
        };
        let mut rounded = Values::new();
        for lane in lanes {
            let whole = Literal::float(lane.scalar(), lane.as_number().round());
            rounded.push(self.emit.module.constant(whole.unwrap_or(lane)));
        }
        if let [only] = rounded[..] { only } else { self.emit.construct(self.emit.ty(x), &rounded) }
    }

    fn reinterpret(&mut self, x: Typed, scalar: Scalar) -> Result<Typed> {
        let bytes = x.lanes() * x.ty.scalar().map_or(0, Scalar::size);
        let ty = Type::vector(scalar, bytes / scalar.size());
        if ty == x.ty || ty == Type::INVALID {
            refuse!(self.here(), "{} cannot be split so", self.a(x.ty));
        }
        Ok(self.on_bits(&[x], |this, x| this.op(Op::Bitcast, x, ty)))
    }

    fn barrier(&mut self, name: Name, barrier: Barrier) {
        let workgroup = self.stage == Stage::Compute;
        let all = Memory { scope: Scope::Device, workgroup, buffers: true, images: true };
        let none = Memory { workgroup: false, buffers: false, images: false, ..all };
        if matches!(barrier, Barrier::Workgroup | Barrier::Shared) {
            self.require_stage(Stage::Compute, self.text(name));
        }
        match barrier {
            // Buffers too, so that `memoryBarrierBuffer(); barrier();` is one barrier in WGSL.
            Barrier::Workgroup => self.emit.barrier(
                Scope::Workgroup,
                Memory { scope: Scope::Workgroup, workgroup: true, buffers: true, images: false },
            ),
            Barrier::Subgroup => {
                self.emit.barrier(Scope::Subgroup, Memory { scope: Scope::Subgroup, ..all })
            }
            Barrier::AllMemory => self.emit.fence(all),
            Barrier::Buffers => self.emit.fence(Memory { buffers: true, ..none }),
            Barrier::Shared => self.emit.fence(Memory { workgroup: true, ..none }),
            Barrier::Images => self.emit.fence(Memory { images: true, ..none }),
        }
    }

    /// The functions that have `out` parameters, or that work on a variable itself.
    fn with_variables(
        &mut self,
        name: Name,
        action: Action,
        values: &[Typed],
        places: &[Place],
    ) -> Result<Operand> {
        let operands: Values = values.iter().map(|value| value.value).collect();
        let [result, second] = match (action, &operands[..]) {
            (Action::Atomic(function), _) => {
                return self.atomic(name, function, places[0], &operands);
            }
            (Action::Interpolate(function), _) => {
                return self.interpolate(name, function, places[0], operands.first().copied());
            }
            (Action::Split(function), _) => {
                let both = self.emit.builtin(function, &operands);
                [0, 1].map(|index| self.emit.part(both, index))
            }
            (Action::AddCarry, &[x, y]) => self.emit.add_with_carry(x, y),
            (Action::SubtractBorrow, &[x, y]) => self.emit.sub_with_borrow(x, y),
            _ => self.emit.wide_product(operands[0], operands[1]),
        };
        let [result, second] = [result, second].map(|value| self.typed(value, Precision::Full));
        if let [high, low] = *places {
            self.write_back(low, result)?;
            self.write_back(high, second)?;
            return Ok(Operand::Void);
        }
        self.write_back(places[0], second)?;
        Ok(Operand::Value(result))
    }

    fn atomic(
        &mut self,
        name: Name,
        function: BuiltinFn,
        place: Place,
        values: &[Value],
    ) -> Result<Operand> {
        let pointer = self.emit.scalar_pointer(place.reference)?;
        let space = self.module().target(pointer).map(|to| to.space);
        if !matches!(space, Some(AddressSpace::Storage | AddressSpace::Workgroup)) {
            refuse!(
                self.here(),
                "`{}` needs a member of a buffer or a `shared` variable",
                self.text(name)
            );
        }
        let old = self.emit.atomic(function, pointer, values);
        Ok(old.map_or(Operand::Void, |old| Operand::Value(self.typed(old, Precision::Full))))
    }

    fn interpolate(
        &mut self,
        name: Name,
        function: BuiltinFn,
        place: Place,
        at: Option<Value>,
    ) -> Result<Operand> {
        self.require_stage(Stage::Fragment, self.text(name));
        let (Rights::Input, Some(input)) = (place.rights, place.reference.pointer()) else {
            refuse!(self.here(), "`{}` needs an input of the shader", self.text(name));
        };
        let mut value = self.emit.interpolate(function, input, at);
        if let Some((lanes, _)) = place.swizzle {
            value = self.emit.swizzle(value, lanes.as_slice());
        }
        Ok(Operand::Value(self.typed(value, place.precision)))
    }
}
