//! Types and constants.
//!
//! A WGSL matrix of C columns and R rows is an HLSL one of C rows and R columns. Indexing and
//! constructing then agree, and the operands of a product change places.

use shaderpass_runtime::prelude::*;

use super::Writer;
use crate::print::precedence::Level;
use crate::print::{Written, put};

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I16 => "int16_t",
        Scalar::I32 => "int",
        Scalar::I64 => "int64_t",
        Scalar::U16 => "uint16_t",
        Scalar::U32 => "uint",
        Scalar::U64 => "uint64_t",
        Scalar::F16 => "float16_t",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
        // No compiler knows this, so it cannot pass for another type.
        _ => scalar.name(),
    }
}

const DIGITS: [&str; 5] = ["", "", "2", "3", "4"];

impl Writer<'_> {
    /// The part of a type that stands before a declared name.
    pub(super) fn base_type(&mut self, ty: Type) -> Written {
        match self.module.type_kind(ty) {
            TypeKind::Scalar(scalar) | TypeKind::Atomic(scalar) => self.push(scalar_name(scalar)),
            TypeKind::Vector(scalar, lanes) => {
                self.push(scalar_name(scalar));
                self.push(DIGITS[lanes as usize]);
            }
            TypeKind::Matrix(scalar, columns, rows) => {
                for part in
                    [scalar_name(scalar), DIGITS[columns as usize], "x", DIGITS[rows as usize]]
                {
                    self.push(part);
                }
            }
            TypeKind::Array { element, .. } | TypeKind::BindingArray { element, .. } => {
                return self.base_type(element);
            }
            TypeKind::Struct => self.out.push_str(&self.names.structs[ty]),
            TypeKind::Texture(texture) => return self.texture_type(texture),
            TypeKind::Sampler => self.push("SamplerState"),
            TypeKind::ComparisonSampler => self.push("SamplerComparisonState"),
            TypeKind::AccelerationStructure { .. } | TypeKind::RayQuery { .. } => {
                return self.refuse("ray queries");
            }
            _ => return self.refuse(format_args!("a `{}` here", self.module.type_name(ty))),
        }
        Ok(())
    }

    /// The part of a type that stands after a declared name.
    pub(super) fn lengths(&mut self, mut ty: Type) {
        while let TypeKind::Array { element, length, .. }
        | TypeKind::BindingArray { element, length } = self.module.type_kind(ty)
        {
            match length {
                ArrayLength::Fixed(count) => put!(self, "[{count}]"),
                _ => self.push("[]"),
            }
            ty = element;
        }
    }

    pub(super) fn declarator(&mut self, ty: Type, name: &str) -> Written {
        self.base_type(ty)?;
        self.push(" ");
        self.push(name);
        self.lengths(ty);
        Ok(())
    }

    /// A type on its own.
    pub(super) fn type_name(&mut self, ty: Type) -> Written {
        if self.names.structs[ty].is_empty() {
            self.base_type(ty)?;
            self.lengths(ty);
            return Ok(());
        }
        self.out.push_str(&self.names.structs[ty]);
        Ok(())
    }

    pub(super) fn cast(&mut self, ty: Type) -> Written {
        self.around("", |writer| writer.type_name(ty)).map(drop)
    }

    pub(super) fn zero(&mut self, ty: Type) -> Written<Level> {
        if let Some((scalar, 1)) = ty.as_lanes() {
            return Ok(self.literal(Literal::zero(scalar)));
        }
        self.cast(ty)?;
        self.push("0");
        Ok(Level::Unary)
    }

    /// A struct or an array is a brace list, which only a declaration can take.
    pub(super) fn constant(&mut self, value: Value) -> Written<Level> {
        let ty = self.module.ty(value);
        let parts = match self.module.as_constant(value) {
            Some(Constant::Literal(literal)) => return Ok(self.literal(literal)),
            Some(Constant::Splat(all)) if ty.is_vector() => return self.construct(ty, &[all]),
            Some(Constant::Splat(all)) => {
                vec![all; self.module.element_count(ty).unwrap_or(0) as usize]
            }
            Some(Constant::Composite(each)) => each,
            Some(Constant::Zero) => return self.zero(ty),
            _ => return self.refuse("a value of this kind here"),
        };
        self.construct(ty, &parts)
    }

    fn literal(&mut self, literal: Literal) -> Level {
        let scalar = literal.scalar();
        let signed =
            if literal.as_number().is_sign_negative() { Level::Unary } else { Level::Primary };
        match (scalar, literal.as_int(), literal.as_float()) {
            (Scalar::I32, Some(value), _) if value > i32::MIN.into() => {
                self.number(value as i32);
                return signed;
            }
            (Scalar::U32, Some(value), _) => {
                self.number(value as u32);
                self.push("u");
            }
            (Scalar::I64 | Scalar::U64, Some(value), _) => match i64::try_from(value) {
                Ok(small) if small > i64::MIN => put!(self, "{}({small}ll)", scalar_name(scalar)),
                _ => put!(self, "{}({:#x}ull)", scalar_name(scalar), literal.to_bits()),
            },
            (_, Some(value), _) => put!(self, "{}({value})", scalar_name(scalar)),
            (_, _, Some(value)) if !value.is_finite() => {
                put!(self, "{}(asfloat({:#x}u))", scalar_name(scalar), (value as f32).to_bits());
            }
            (Scalar::F16, _, Some(value)) => put!(self, "float16_t({:?}h)", value as f32),
            (Scalar::F32, _, Some(value)) => {
                self.push(zmij::Buffer::new().format_finite(value as f32));
                self.push("f");
                return signed;
            }
            (_, _, Some(value)) => {
                put!(self, "{value:?}L");
                return signed;
            }
            _ => put!(self, "{literal}"),
        }
        Level::Primary
    }
}
