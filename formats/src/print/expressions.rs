//! The expressions that all languages spell alike. Each method appends one.

use shaderpass_runtime::prelude::*;

use super::inlining::ShortCircuit;
use super::precedence::{Level, Operator};
use super::{Language, Printer, Written};

const LANES: [char; 4] = ['x', 'y', 'z', 'w'];

impl<L: Language> Printer<'_, L> {
    #[inline]
    pub fn value(&mut self, value: Value) -> Written<Level> {
        L::value(self, value)
    }

    /// The name of a value that is declared.
    #[inline]
    pub fn name(&mut self, value: Value) -> Level {
        self.out.push_str(self.names.value(value));
        Level::Primary
    }

    /// Puts what was appended from `start` on in parentheses, if it binds more loosely than `limit`.
    #[inline]
    pub fn enclose(&mut self, start: usize, level: Level, limit: Level) {
        if level > limit {
            self.out.insert(start, '(');
            self.push(")");
        }
    }

    /// What `inner` appends, in parentheses if it binds more loosely than `limit`.
    #[inline]
    pub fn enclosed(
        &mut self,
        limit: Level,
        inner: impl FnOnce(&mut Self) -> Written<Level>,
    ) -> Written {
        let start = self.out.len();
        let level = inner(self)?;
        self.enclose(start, level, limit);
        Ok(())
    }

    pub fn within(&mut self, value: Value, limit: Level) -> Written {
        self.enclosed(limit, |printer| printer.value(value))
    }

    /// `callee(...)`, around what `inner` appends.
    pub fn around<T>(
        &mut self,
        callee: &str,
        inner: impl FnOnce(&mut Self) -> Written<T>,
    ) -> Written<Level> {
        self.push(callee);
        self.push("(");
        inner(self)?;
        self.push(")");
        Ok(Level::Primary)
    }

    #[inline]
    pub fn operator(&self, operator: BinaryOp) -> Written<Operator> {
        Operator::of(operator).map_or_else(|| self.refuse(format_args!("`{operator}`")), Ok)
    }

    /// Two operands, which `lhs` and `rhs` append, with an operator between them.
    #[inline]
    pub fn infix(
        &mut self,
        lhs: impl FnOnce(&mut Self) -> Written<Level>,
        Operator { symbol, level, left, right }: Operator,
        rhs: impl FnOnce(&mut Self) -> Written<Level>,
    ) -> Written<Level> {
        let start = self.out.len();
        let first = lhs(self)?;
        if !level.continues(first) {
            self.enclose(start, first, left);
        }
        self.push(" ");
        self.push(symbol);
        self.push(" ");
        self.enclosed(right, rhs)?;
        Ok(level)
    }

    pub fn short_circuit(&mut self, circuit: ShortCircuit) -> Written<Level> {
        let rhs = |printer: &mut Self| printer.value(circuit.rhs);
        if circuit.is_or {
            self.infix(|printer| printer.negated(circuit.condition), Operator::OR, rhs)
        } else {
            self.infix(|printer| printer.value(circuit.condition), Operator::AND, rhs)
        }
    }

    pub fn negated(&mut self, condition: Value) -> Written<Level> {
        match self.plan.inlined::<Unary>(condition) {
            Some(not) => self.value(not.operand),
            None => L::not(self, condition),
        }
    }

    pub fn swizzle(&mut self, vector: Value, lanes: Lanes) -> Written<Level> {
        self.within(vector, Level::Primary)?;
        self.push(".");
        for &lane in lanes.as_slice() {
            self.out.push(LANES[usize::from(lane)]);
        }
        Ok(Level::Primary)
    }

    /// One step into a `ty`. `computed` appends an index that is not a plain number.
    #[inline]
    pub fn step(
        &mut self,
        ty: Type,
        index: Value,
        computed: impl FnOnce(&mut Self) -> Written<Level>,
    ) -> Written<Type> {
        let known = self.module.as_index(index);
        match (self.module.type_kind(ty), known) {
            (TypeKind::Struct, Some(member)) => {
                self.push(".");
                self.out.push_str(&self.names.members[ty][member as usize]);
            }
            (TypeKind::Vector(..), Some(lane)) => {
                self.push(".");
                self.out.push(LANES[lane as usize]);
            }
            // A larger number needs its type.
            (_, Some(element @ ..0x8000_0000)) if self.module.name(index).is_none() => {
                self.push("[");
                self.number(element);
                self.push("]");
            }
            _ => {
                self.push("[");
                computed(self)?;
                self.push("]");
            }
        }
        Ok(self.module.element_type(ty, known.unwrap_or(0)).unwrap_or(Type::INVALID))
    }
}
