//! `global_invocation_index` and `workgroup_index`, which only WGSL has.
//!
//! An entry point that takes one gets each of its inputs as a parameter of its own, and those that
//! the index is made of. Its body starts by computing the index, and putting its structs together.

use shaderpass_runtime::ir::{Builder, Builtin, Function, Io, Scalar, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::interface::{Field, GLOBAL_INDEX, WORKGROUP_INDEX};
use crate::wgsl::read::reader::Reader;

impl Reader<'_> {
    pub(super) fn has_linear_index(&self, inputs: &[Field]) -> bool {
        let is_index =
            |field: &Field| matches!(field.io.builtin_name(), Some(GLOBAL_INDEX | WORKGROUP_INDEX));
        self.flatten(inputs).is_ok_and(|fields| fields.iter().any(is_index))
    }

    /// The value that each of the author's parameters has in the body.
    pub(super) fn expand_linear_indices(
        &mut self,
        entry: Function,
        inputs: &[Field],
    ) -> SmallVec<[Value; 4]> {
        // The author's come first, so that they keep their names.
        for field in self.flatten(inputs).unwrap_or_default() {
            if let Some(builtin) = field.io.for_ir().builtin {
                self.input(entry, builtin, self.spelling(field.name), field.ty);
            }
        }
        let mut values = SmallVec::new();
        for whole in inputs {
            if self.module.type_kind(whole.ty) != TypeKind::Struct {
                values.push(self.field_value(entry, whole));
                continue;
            }
            let members = self.flatten(&[*whole]).unwrap_or_default();
            let parts: Vec<_> =
                members.iter().map(|member| self.field_value(entry, member)).collect();
            let name = self.spelling(whole.name);
            let b = self.prologue(entry, whole);
            values.push(b.named(name, b.construct(whole.ty, parts)));
        }
        values
    }

    fn prologue(&mut self, entry: Function, field: &Field) -> Builder<'_> {
        self.module.at_end(self.module.body(entry)).with_origin(field.name.span().origin())
    }

    /// The parameter for a builtin, which is added if there is none.
    fn input(&mut self, entry: Function, builtin: Builtin, name: &str, ty: Type) -> Value {
        let io = Io::builtin(builtin);
        let known =
            self.module.params(entry).into_iter().find(|&it| self.module.attributes(it).io == io);
        known.unwrap_or_else(|| {
            let param = self.module.add_param(entry, name, ty);
            self.module.set_io(param, io);
            param
        })
    }

    fn field_value(&mut self, entry: Function, field: &Field) -> Value {
        let name = self.spelling(field.name);
        if let Some(builtin) = field.io.for_ir().builtin {
            return self.input(entry, builtin, name, field.ty);
        }
        let is_global = field.io.builtin_name() == Some(GLOBAL_INDEX);
        let id = if is_global { Builtin::GlobalInvocationId } else { Builtin::WorkgroupId };
        let [id, counts] =
            [id, Builtin::NumWorkgroups].map(|it| self.input(entry, it, it.name(), Type::VEC3U));
        let size = self.module.workgroup_size(entry);
        let b = self.prologue(entry, field);
        let mut index = b.access(id, [2_u32]);
        for axis in [1_u32, 0] {
            let mut extent = b.access(counts, [axis]);
            if is_global && let Some(size) = size {
                let invocations = size[axis as usize];
                let is_unsigned = b.ty(invocations) == Type::U32;
                extent = b.mul(
                    extent,
                    if is_unsigned { invocations } else { b.convert(invocations, Scalar::U32) },
                );
            }
            index = b.add(b.mul(index, extent), b.access(id, [axis]));
        }
        b.named(name, index)
    }
}
