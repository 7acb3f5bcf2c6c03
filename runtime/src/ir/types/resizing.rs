//! Changing the length of the arrays that a value of the root block sizes.

use crate::ir::{ArrayLength, Module, Pointer, Table, Type, TypeKind, Value};

impl Module {
    /// Gives each value whose type `old` sizes, at any depth, the type that `new` sizes.
    pub(crate) fn resize_arrays(&mut self, old: Value, new: Value) {
        let length = self.as_index(new).map_or(ArrayLength::Override(new), ArrayLength::Fixed);
        let relength = |own| if own == ArrayLength::Override(old) { length } else { own };
        let mut resized = Table::<Type, Option<Type>>::new();
        for ty in self.types() {
            let retype = |part: Type| resized[part].unwrap_or(part);
            let kind = match self.type_kind(ty) {
                TypeKind::Array { element, length, mut stride } => {
                    if let Some(grown) = resized[element] {
                        stride = stride.max(self.stride_of(grown));
                    }
                    TypeKind::Array { element: retype(element), length: relength(length), stride }
                }
                TypeKind::BindingArray { element, length } => {
                    TypeKind::BindingArray { element: retype(element), length: relength(length) }
                }
                TypeKind::Pointer(to) => {
                    TypeKind::Pointer(Pointer { pointee: retype(to.pointee), ..to })
                }
                TypeKind::Struct if self.type_parts(ty).any(|part| resized[part].is_some()) => {
                    resized[ty] = self.redeclare_struct(ty, retype);
                    continue;
                }
                _ => continue,
            };
            if kind != self.type_kind(ty) {
                resized[ty] = Some(self.intern_type(kind));
            }
        }
        self.revision.touch_types();
        for value in self.values.ids() {
            self.values[value].ty = resized[self.ty(value)].unwrap_or(self.ty(value));
        }
    }

    /// A type must come after its parts, so a new struct takes the place of the old one, which
    /// stops being a declaration.
    fn redeclare_struct(&mut self, old: Type, retype: impl Fn(Type) -> Type) -> Option<Type> {
        let declaration = *self.struct_data(old)?;
        let mut members = self.members(old);
        for member in &mut members {
            member.ty = retype(member.ty);
        }
        let new = self.lay_out_struct(declaration.name, members, None);
        self.set_struct_origin(new, declaration.origin);
        if declaration.is_block {
            self.set_block(new);
        }
        self.types.data[old] = self.types.describe(TypeKind::Invalid);
        Some(new)
    }
}
