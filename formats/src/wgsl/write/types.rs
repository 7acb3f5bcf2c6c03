//! Types.

use shaderpass_runtime::prelude::*;

use super::Writer;
use super::padding::has_wide_stride;
use super::templates::suffix;
use crate::print::precedence::Level;
use crate::print::{Written, put};

/// The result structs of builtins that the module needs to name, which WGSL cannot.
pub fn results_to_name(module: &Module) -> Table<Type, bool> {
    let is_nameless = |ty| {
        !matches!(
            module.as_predeclared(ty),
            None | Some(Predeclared::RayDesc | Predeclared::RayIntersection)
        )
    };
    let mut needed = Table::new();
    if !module.types().any(is_nameless) {
        return needed;
    }
    let mut spelled: Vec<_> =
        module.named_constants().into_iter().map(|constant| module.ty(constant)).collect();
    spelled.extend(module.structs());
    for function in module.functions() {
        spelled.extend(
            module
                .params(function)
                .into_iter()
                .map(|param| module.ty(param))
                .chain(module.result_type(function)),
        );
    }
    for inst in module.find_all::<Inst>() {
        let operands = module.operands(inst);
        let is_typed_var = module.op(inst) == Op::Var
            && (operands.is_empty() || module.function_of(inst).is_none());
        let constants = operands.iter().filter(|&&operand| module.is_constant(operand));
        spelled.extend(constants.map(|&constant| module.ty(constant)));
        if is_typed_var || module.op(inst) == Op::Construct {
            spelled.extend(module.result(inst).map(|result| module.ty(result)));
        }
    }
    let mut seen = Table::<Type, bool>::new();
    while let Some(ty) = spelled.pop() {
        if !std::mem::replace(&mut seen[ty], true) {
            needed[ty] = is_nameless(ty);
            spelled.extend(module.type_parts(ty));
        }
    }
    needed
}

impl Writer<'_> {
    #[inline]
    pub(super) fn require_scalar(&mut self, scalar: Scalar) {
        match scalar {
            Scalar::F16 => self.enable("f16"),
            Scalar::F64 => self.enable("wgpu_f64"),
            Scalar::I16 | Scalar::U16 => self.enable("wgpu_int16"),
            _ => {}
        }
    }

    /// A type in a place where no override may decide its length.
    pub(super) fn fixed_type(&mut self, ty: Type) -> Written {
        let TypeKind::Array { length: ArrayLength::Override(_), .. } = self.module.type_kind(ty)
        else {
            return self.ty(ty);
        };
        self.refuse("an array that an override sizes, other than as a whole workgroup variable")
            .map_err(|fault| fault.note("give the override a value, or run `substitute_overrides`"))
    }

    pub(super) fn ty(&mut self, ty: Type) -> Written {
        let module = self.module;
        match module.type_kind(ty) {
            TypeKind::Scalar(scalar) => {
                self.require_scalar(scalar);
                self.push(scalar.name());
            }
            TypeKind::Vector(scalar, lanes) => {
                self.push("vec");
                self.number(lanes);
                self.lane_type(scalar);
            }
            TypeKind::Matrix(scalar, columns, rows) => {
                put!(self, "mat{columns}x{rows}");
                self.lane_type(scalar);
            }
            TypeKind::Atomic(scalar) => put!(self, "atomic<{scalar}>"),
            TypeKind::Array { element, length, .. } => {
                self.push("array<");
                if has_wide_stride(module, ty) {
                    self.out.push_str(&self.names.structs[ty]);
                } else {
                    self.fixed_type(element)?;
                }
                self.end_with_length(length)?;
            }
            TypeKind::BindingArray { element, length } => {
                self.enable("wgpu_binding_array");
                self.push("binding_array<");
                self.fixed_type(element)?;
                self.end_with_length(length)?;
            }
            TypeKind::Pointer(Pointer { space, pointee, access }) => {
                put!(self, "ptr<{space}, ");
                self.ty(pointee)?;
                if access != space.default_access() {
                    put!(self, ", {access}");
                }
                self.push(">");
            }
            TypeKind::Struct if !self.names.structs[ty].is_empty() => {
                self.out.push_str(&self.names.structs[ty]);
            }
            TypeKind::Struct => {
                self.enable("wgpu_ray_query");
                self.push(&module.type_name(ty));
            }
            TypeKind::AccelerationStructure { vertex_return }
            | TypeKind::RayQuery { vertex_return } => {
                self.enable("wgpu_ray_query");
                if vertex_return {
                    self.enable("wgpu_ray_query_vertex_return");
                }
                self.push(&module.type_name(ty));
            }
            TypeKind::Sampler => self.push("sampler"),
            TypeKind::ComparisonSampler => self.push("sampler_comparison"),
            TypeKind::Texture(texture) if is_expressible(texture) => put!(self, "{texture}"),
            TypeKind::Bytes => return self.refuse("a buffer of `bytes` (ByteBuffers)"),
            _ => return self.refuse(format_args!("a `{}`", module.type_name(ty))),
        }
        Ok(())
    }

    /// What follows `vec3` or `mat2x2`.
    fn lane_type(&mut self, scalar: Scalar) {
        self.require_scalar(scalar);
        match suffix(scalar) {
            Some(letter) => self.push(letter),
            None => put!(self, "<{scalar}>"),
        }
    }

    fn end_with_length(&mut self, length: ArrayLength) -> Written {
        match length {
            ArrayLength::Fixed(count) => put!(self, ", {count}"),
            ArrayLength::Override(value) if self.disturbs_list(value) => {
                self.around(", ", |writer| writer.value(value))?;
            }
            ArrayLength::Override(value) => {
                self.push(", ");
                self.within(value, Level::Argument)?;
            }
            ArrayLength::Runtime => {}
            _ => return self.refuse("an array with such a length"),
        }
        self.push(">");
        Ok(())
    }
}

fn is_expressible(Texture { dimension, class, arrayed, multisampled, .. }: Texture) -> bool {
    use Dimension::{Cube, D1, D2, D3};
    if arrayed && (multisampled || dimension == D1) {
        return false;
    }
    match class {
        TextureClass::Sampled(_) => matches!(dimension, D1 | D2 | D3 | Cube),
        TextureClass::Depth => matches!(dimension, D2 | Cube),
        TextureClass::Storage(format, _) => {
            matches!(dimension, D1 | D2 | D3)
                && !multisampled
                && !format.is_unknown()
                && format != TexelFormat::R64Sint
        }
        _ => class == TextureClass::External,
    }
}
