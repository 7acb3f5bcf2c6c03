//! From the offsets that naga keeps back to `@align` and `@size`.
//!
//! Each gap that naga leaves becomes a `@size`.

use naga::Span;
use shaderpass_runtime::ir::{ArrayLength, Member, TypeKind};

use super::{Imported, Importer};

impl Importer<'_> {
    pub(super) fn members(
        &mut self,
        theirs: &[naga::StructMember],
        size: u32,
        span: Span,
    ) -> Imported<Vec<Member>> {
        let mut members = Vec::new();
        for (index, member) in theirs.iter().enumerate() {
            let name = member
                .name
                .clone()
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| format!("member{index}"));
            members.push(
                Member::new(name, self.ty(member.ty)?)
                    .with_io(self.io(member.binding.as_ref(), span)?),
            );
        }
        // naga packs some structs that no buffer holds, such as the outputs of a GLSL shader.
        if theirs.iter().all(|member| self.layouter[member.ty].alignment.is_aligned(member.offset))
        {
            self.add_attributes(&mut members, theirs, size);
        }
        Ok(members)
    }

    /// Follows naga's layout member by member, and explains each gap.
    fn add_attributes(&self, members: &mut [Member], theirs: &[naga::StructMember], size: u32) {
        let (mut end, mut struct_align) = (0_u32, 1);
        for (index, member) in theirs.iter().enumerate() {
            let layout = self.layouter[member.ty];
            let align = layout.alignment.round_up(1);
            if member.offset > end.next_multiple_of(align) {
                match index.checked_sub(1) {
                    Some(before) => {
                        members[before].size = Some(member.offset - theirs[before].offset)
                    }
                    None => members[index].offset = Some(member.offset),
                }
            }
            end = member.offset + layout.size;
            struct_align = struct_align.max(align);
        }
        let (Some(last), Some(their_last)) = (members.last_mut(), theirs.last()) else { return };
        if size <= end.next_multiple_of(struct_align) {
            return;
        }
        if !matches!(
            self.module.type_kind(last.ty),
            TypeKind::Array { length: ArrayLength::Runtime, .. }
        ) {
            last.size = Some(size - their_last.offset);
        } else if members.len() > 1 {
            // Such a member takes no `@size`, so an `@align` made the struct this large.
            members[0].align = Some(1 << size.trailing_zeros())
                .filter(|&align| end.next_multiple_of(align) == size);
        }
    }
}
