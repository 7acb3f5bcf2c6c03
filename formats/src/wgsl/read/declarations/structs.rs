//! Struct declarations.

use rustc_hash::FxHashMap;
use shaderpass_runtime::ir::{Member, Type, TypeKind};

use super::attributes::{Attributes, Place};
use super::interface::Field;
use super::types::Contents;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::scope::Meaning;
use crate::wgsl::read::text::{Kind, Span, Token};

/// How many members Chrome lets a struct have.
const BROWSER_MEMBERS: usize = 16_383;

impl Reader<'_> {
    pub(super) fn struct_declaration(&mut self) -> Read<()> {
        let keyword = self.advance();
        let name = self.identifier("a name")?;
        let span = self.since(keyword.span());
        self.expect(Kind::OpenBrace)?;
        let (mut members, mut fields) = (Vec::new(), Vec::<Field>::new());
        let (mut places, mut contents) = (FxHashMap::default(), Contents::default());
        loop {
            if contents.runtime_arrays
                && let Some(last) = fields.last()
            {
                return self
                    .fail(last.name.span(), "only the last member can be a runtime-sized array");
            }
            let (member, field) = self.member_declaration()?;
            if let Some(first) = places.insert(field.name.name, field.name.span()) {
                return Err(self.declared_twice(field.name, first));
            }
            contents = contents.with_part(self.contents(member.ty));
            members.push(member);
            fields.push(field);
            if !self.list_continues(Kind::CloseBrace)? {
                break;
            }
        }
        if members.len() > BROWSER_MEMBERS {
            self.browser_refuses(
                span,
                format_args!("a browser lets a struct have at most {BROWSER_MEMBERS} members"),
            );
        }
        let ty = self.module.add_struct(self.spelling(name), members);
        self.add_aggregate(ty, contents, span)?;
        self.module.set_struct_origin(ty, span.origin());
        self.scopes.set(name.name, Meaning::Type(ty));
        for (index, field) in (0..).zip(&fields) {
            self.types.members.insert((ty, field.name.name), (index, field.ty));
        }
        if fields.iter().any(|field| field.io.first().is_some()) {
            self.check_struct_io(&fields);
            self.types.fields.insert(ty, fields);
        }
        Ok(())
    }

    fn member_declaration(&mut self) -> Read<(Member, Field)> {
        let attributes = self.attributes(Place::Member)?;
        let name = self.identifier("the name of a member")?;
        self.colon_before_type()?;
        let first = self.token().span();
        let ty = self.type_specifier()?;
        let mut member = Member::new(self.spelling(name), ty).with_io(attributes.io.for_ir());
        self.check_member_type(ty, self.since(first))?;
        self.lay_out(&mut member, &attributes)?;
        Ok((member, Field { name, ty, io: attributes.io }))
    }

    fn check_member_type(&self, ty: Type, span: Span) -> Read<()> {
        let holds = self.contents(ty);
        let is_open_struct = holds.runtime_arrays && self.module.type_kind(ty) == TypeKind::Struct;
        if self.is_data(ty) && !holds.override_arrays && !is_open_struct {
            return Ok(());
        }
        let error = self.error(span, format_args!("a struct cannot hold `{}`", self.type_name(ty)));
        Err(error.note(
            "a member is data whose size is a constant, or a runtime-sized array in last place",
        ))
    }

    fn lay_out(&mut self, member: &mut Member, attributes: &Attributes) -> Read<()> {
        let (least_align, least_size) =
            (self.module.align_of(member.ty), self.module.size_of(member.ty));
        if let Some((align, span)) = attributes.align {
            if !align.is_power_of_two() || align < least_align {
                return self.fail(
                    span,
                    format_args!(
                        "this `@align` must be a power of two, and at least {least_align}"
                    ),
                );
            }
            member.align = Some(align);
        }
        if let Some((size, span)) = attributes.size {
            if size < least_size {
                return self.fail(span, format_args!("this `@size` must be at least {least_size}"));
            }
            if self.contents(member.ty).runtime_arrays {
                self.browser_refuses(span, "a runtime-sized array takes no `@size`");
            } else {
                member.size = Some(size);
            }
        }
        Ok(())
    }

    /// The position and the type of a struct's member.
    #[inline]
    pub fn find_member(&self, ty: Type, name: Token) -> Option<(u32, Type)> {
        if let Some(&member) = self.types.members.get(&(ty, name.name)) {
            return Some(member);
        }
        self.module.as_predeclared(ty)?;
        let mut members = (0..).zip(self.module.members(ty));
        members
            .find(|(_, member)| member.name == self.spelling(name))
            .map(|(index, member)| (index, member.ty))
    }
}
