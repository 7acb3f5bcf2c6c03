//! From the offsets that naga keeps back to `@align` and `@size`.
//!
//! naga forgets that `@align` on a member also raises the alignment of its struct, so it misplaces
//! that struct inside another. Where the WGSL source gives the attributes as plain numbers, they
//! are read from there, which gives WGSL's layout. Any gap that is left becomes a `@size`.

use naga::Span;
use shaderpass_runtime::ir::{ArrayLength, Member, TypeKind};

use super::{Imported, Importer};
use crate::via_naga::Dialect;
use crate::via_naga::wgsl_text::{LayoutAttributes, layout_attributes};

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
            self.add_attributes(
                &mut members,
                theirs,
                size,
                &self.written_attributes(span, theirs.len()),
            );
        }
        Ok(members)
    }

    fn written_attributes(&self, span: Span, count: usize) -> Vec<LayoutAttributes> {
        let source = self
            .module
            .source()
            .and_then(|source| source.contents())
            .filter(|_| self.dialect == Dialect::Wgsl);
        let mut written = source
            .and_then(|text| text.get(span.to_range()?))
            .map_or_else(Vec::new, layout_attributes);
        written.resize(count, LayoutAttributes::default());
        written
    }

    /// Follows naga's layout member by member, and explains each gap.
    fn add_attributes(
        &self,
        members: &mut [Member],
        theirs: &[naga::StructMember],
        size: u32,
        written: &[LayoutAttributes],
    ) {
        let (mut end, mut struct_align) = (0_u32, 1);
        for (index, (member, written)) in theirs.iter().zip(written).enumerate() {
            let (layout, ty) = (self.layouter[member.ty], members[index].ty);
            let align = written.align.unwrap_or(layout.alignment.round_up(1));
            members[index].align = written.align.filter(|&align| align >= self.module.align_of(ty));
            members[index].size = written.size.filter(|&size| size >= self.module.size_of(ty));
            if member.offset > end.next_multiple_of(align) {
                match index.checked_sub(1) {
                    Some(before) => {
                        members[before].size = Some(member.offset - theirs[before].offset)
                    }
                    None => members[index].offset = Some(member.offset),
                }
            }
            end = member.offset + written.size.unwrap_or(layout.size);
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
        } else if self.dialect == Dialect::Wgsl && members.len() > 1 {
            // Such a member takes no `@size`, so an `@align` made the struct this large.
            members[0].align = Some(1 << size.trailing_zeros())
                .filter(|&align| end.next_multiple_of(align) == size);
        }
    }
}
