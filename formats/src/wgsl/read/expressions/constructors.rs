//! Value constructors and conversions.

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{ArrayLength, Op, Scalar, Type, Value};

use super::Operand;
use super::calls::Values;
use super::conversions::Leaf;
use crate::wgsl::read::predeclared::Generator;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::text::{Span, Token};

/// How many elements Chrome lets an array constructor list.
const BROWSER_ELEMENTS: usize = 32_767;

impl Reader<'_> {
    /// `vec3(...)`, `mat2x2(...)` or `array(...)`, whose arguments give the type.
    pub(super) fn construct_inferred(
        &mut self,
        name: Token,
        generator: Generator,
        args: &[Operand],
        span: Span,
    ) -> Read<Operand> {
        let mut leaf = self.common_leaf(args.iter().copied());
        let ty = match (generator, leaf, args) {
            (Generator::Vector { lanes }, _, []) => {
                leaf = Some(Leaf::ABSTRACT_INT);
                Type::vector(Scalar::I64, lanes.into())
            }
            (Generator::Vector { lanes }, Some(leaf), _) => Type::vector(leaf.scalar, lanes.into()),
            (Generator::Matrix { columns, rows }, Some(Leaf { scalar, is_abstract }), _) => {
                let scalar = if is_abstract { Scalar::F64 } else { scalar };
                Type::matrix(scalar, columns.into(), rows.into())
            }
            (Generator::Array, _, [first, ..]) => {
                let element = leaf.map_or(first.ty, |leaf| self.with_scalar(first.ty, leaf.scalar));
                if args
                    .iter()
                    .all(|&arg| self.fits(arg, element) && arg.is_abstract() <= leaf.is_some())
                {
                    self.array_of(element, ArrayLength::Fixed(args.len() as u32), span)?
                } else {
                    Type::INVALID
                }
            }
            _ => Type::INVALID,
        };
        if ty == Type::INVALID {
            let (word, found) = (self.spelling(name), self.types_of(&args[..args.len().min(16)]));
            let error = self.error(span, format_args!("`{word}` cannot be made of {found}"));
            return Err(error.note(match generator {
                Generator::Matrix { .. } => "the arguments must share one float type",
                _ => "the arguments must share one type",
            }));
        }
        let is_abstract = leaf.is_some_and(|leaf| leaf.is_abstract);
        Ok(self.construct(ty, args, span)?.with_abstract(is_abstract))
    }

    pub(super) fn construct(&mut self, ty: Type, args: &[Operand], span: Span) -> Read<Operand> {
        if !self.module.is_constructible(ty) {
            let name = self.type_name(ty);
            return self.fail(span, format_args!("a value of `{name}` cannot be constructed"));
        }
        let value = match (args, ty.scalar()) {
            ([], _) => self.module.zero(ty),
            (&[only], Some(scalar)) if only.ty.with_scalar(scalar) == ty => {
                return self.conversion(only, ty, span);
            }
            (_, Some(scalar)) if ty.is_matrix() => self.matrix(ty, scalar, args, span)?,
            (_, Some(scalar)) => self.vector(ty, scalar, args, span)?,
            (_, None) => self.aggregate(ty, args, span)?,
        };
        if ty.scalar().is_none() {
            self.check_array_lengths(ty, span);
        }
        Ok(Operand::new(value, ty, span))
    }

    fn conversion(&mut self, arg: Operand, ty: Type, span: Span) -> Read<Operand> {
        if self.fits(arg, ty) && (arg.is_abstract() || ty.is_matrix()) {
            return Ok(Operand::new(self.value_as(arg, ty)?, ty, span));
        }
        self.compute(Op::Convert, &[arg.value], ty, false, span)
    }

    fn vector(&mut self, ty: Type, scalar: Scalar, args: &[Operand], span: Span) -> Read<Value> {
        let (mut parts, mut found) = (Values::new(), 0);
        for &arg in args {
            let Some((_, lanes)) = arg.ty.as_lanes() else {
                return Err(self.no_constructor(ty, args, span));
            };
            found += lanes;
            parts.push(self.value_as(arg, Type::vector(scalar, lanes))?);
        }
        if !ty.is_vector() || found != 1 && Some(found) != self.module.element_count(ty) {
            return Err(self.no_constructor(ty, args, span));
        }
        Ok(self.assemble(ty, &parts, span))
    }

    fn matrix(&mut self, ty: Type, scalar: Scalar, args: &[Operand], span: Span) -> Read<Value> {
        let (_, columns, rows) = ty.as_matrix().unwrap_or((scalar, 0, 0));
        let (column, mut parts) = (Type::vector(scalar, rows), Values::new());
        if args.len() == columns as usize && args.iter().all(|arg| arg.ty.is_vector()) {
            return self.aggregate(ty, args, span);
        }
        if args.len() != (columns * rows) as usize || !args.iter().all(|arg| arg.ty.is_scalar()) {
            return Err(self.no_constructor(ty, args, span));
        }
        for scalars in args.chunks(rows as usize) {
            parts.push(self.vector(column, scalar, scalars, span)?);
        }
        Ok(self.assemble(ty, &parts, span))
    }

    /// What takes one argument for each of its parts.
    fn aggregate(&mut self, ty: Type, args: &[Operand], span: Span) -> Read<Value> {
        let (count, given) = (self.module.element_count(ty).unwrap_or(0), args.len());
        if given != count as usize {
            let (name, plural) = (self.type_name(ty), if count == 1 { "" } else { "s" });
            return self.fail(
                span,
                format_args!("`{name}` takes {count} value{plural}, but is given {given}"),
            );
        }
        if given > BROWSER_ELEMENTS {
            let message =
                format_args!("a browser lets an array list at most {BROWSER_ELEMENTS} elements");
            self.browser_refuses(span, message);
        }
        let mut parts = Values::new();
        for (index, &arg) in (0..).zip(args) {
            let part = self.module.element_type(ty, index).unwrap_or(Type::INVALID);
            parts.push(self.value_as(arg, part)?);
        }
        Ok(self.assemble(ty, &parts, span))
    }

    /// A composite of parts that suit it: a constant if they all are.
    pub fn assemble(&mut self, ty: Type, parts: &[Value], span: Span) -> Value {
        if parts.iter().all(|&part| self.module.is_constant(part)) {
            let mut elements = Values::new();
            for &part in parts {
                if ty.is_vector() && self.module.ty(part).is_vector() {
                    let lanes = self.module.constant_lanes(part).unwrap_or_default();
                    elements.extend(lanes.into_iter().map(|lane| self.module.constant(lane)));
                } else {
                    elements.push(part);
                }
            }
            if let Some(constant) = self.module.composite(ty, &elements) {
                return constant;
            }
        }
        self.emit_value(Op::Construct, parts, ty, span)
    }

    #[cold]
    fn no_constructor(&self, ty: Type, args: &[Operand], span: Span) -> Diagnostic {
        let rule = match (ty.as_lanes(), ty.as_matrix()) {
            (Some((_, lanes @ 2..)), _) => {
                format!(
                    "it takes one scalar, or scalars and vectors with {lanes} components in all"
                )
            }
            (_, Some((_, columns, rows))) => {
                format!(
                    "it takes {columns} vectors, {} scalars, or a matrix of its shape",
                    columns * rows
                )
            }
            _ => "it takes one scalar".to_owned(),
        };
        let mut name = self.type_name(ty);
        // Where the arguments gave the type, the author wrote no `i64` or `f64`.
        if args.iter().all(|arg| arg.is_abstract()) {
            name = name.replace("<i64>", "").replace("<f64>", "");
        }
        let found = self.types_of(&args[..args.len().min(20)]);
        self.error(span, format_args!("`{name}` cannot be made of {found}")).note(rule)
    }
}
