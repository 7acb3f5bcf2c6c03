//! Type specifiers, and the rules of which types may go where.

use rustc_hash::FxHashMap;
use shaderpass_runtime::ir::{
    AccessMode, AddressSpace, ArrayLength, Pointer, Scalar, Table, TexelFormat, TextureClass, Type,
    TypeKind,
};
use shaderpass_runtime::limits::TYPE_DEPTH;

use super::interface::Field;
use crate::wgsl::read::predeclared::{Generator, left_out};
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::scope::{Meaning, Role};
use crate::wgsl::read::text::{Kind, Name, Span, Token};

/// Outside storage buffers, Chrome wants an array to be shorter than this.
const BROWSER_ARRAY_LENGTH: u32 = 1 << 16;

const SPACES: [AddressSpace; 6] = [
    AddressSpace::Function,
    AddressSpace::Private,
    AddressSpace::Workgroup,
    AddressSpace::Uniform,
    AddressSpace::Storage,
    AddressSpace::Immediate,
];

/// What a type holds, at any depth.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    bools: bool,
    atomics: bool,
    arrays: bool,
    long_arrays: bool,
    pub runtime_arrays: bool,
    pub override_arrays: bool,
    /// How deep it nests, where a vector counts as 1 and a matrix as 2.
    depth: u32,
}

impl Contents {
    /// These, and those of a part.
    pub fn with_part(self, part: Self) -> Self {
        Self {
            bools: self.bools | part.bools,
            atomics: self.atomics | part.atomics,
            arrays: self.arrays | part.arrays,
            long_arrays: self.long_arrays | part.long_arrays,
            runtime_arrays: self.runtime_arrays | part.runtime_arrays,
            override_arrays: self.override_arrays | part.override_arrays,
            depth: self.depth.max(part.depth + 1),
        }
    }
}

/// What the reader knows of types, beside what the module does.
#[derive(Default)]
pub struct TypeTable {
    /// Of arrays and structs.
    contents: Table<Type, Contents>,
    /// The position and the type of each member of each struct.
    pub(super) members: FxHashMap<(Type, Name), (u32, Type)>,
    /// The members of each struct that has IO attributes.
    pub(super) fields: FxHashMap<Type, Vec<Field>>,
    /// For each pointee: the pointer into each space, and then into writable storage.
    pointers: Table<Type, [Option<Type>; SPACES.len() + 1]>,
}

impl Reader<'_> {
    pub fn type_specifier(&mut self) -> Read<Type> {
        let name = self.identifier("a type")?;
        self.named_type(name)
    }

    pub(super) fn colon_before_type(&mut self) -> Read<()> {
        self.expect(Kind::Colon).map_err(|error| error.note("the name comes first: `name: type`"))
    }

    /// A type in a template list, where it is an expression and so may have parentheses.
    pub fn type_argument(&mut self) -> Read<Type> {
        if !self.eat(Kind::OpenParen) {
            return self.type_specifier();
        }
        let ty = self.nested(Self::type_argument)?;
        self.expect(Kind::CloseParen)?;
        Ok(ty)
    }

    /// The type that a name and the template list after it make.
    pub fn named_type(&mut self, name: Token) -> Read<Type> {
        let word = self.spelling(name);
        match (self.meaning(name, Role::Type)?, self.peek() == Kind::OpenTemplate) {
            (Meaning::Type(ty), false) => Ok(ty),
            (Meaning::Type(_), true) => {
                self.fail(name.span(), format_args!("`{word}` takes no template list"))
            }
            (Meaning::Generator(generator), true) => {
                self.at += 1;
                self.nested(|this| this.generated_type(name, generator))
            }
            (
                Meaning::Generator(
                    generator @ (Generator::AccelerationStructure | Generator::RayQuery),
                ),
                false,
            ) => Ok(self.ray_type(name, generator, false)),
            (Meaning::Generator(_), false) if self.peek() == Kind::Less => {
                Err(self.unmatched_less())
            }
            (Meaning::Generator(generator), false) => {
                let example = generator.example();
                let message =
                    format_args!("`{word}` needs a template list, as in `{word}<{example}>`");
                self.fail(name.span(), message)
            }
            _ => Err(self.misused(name, "a type")),
        }
    }

    /// Reads a template list, whose `<` has been taken.
    fn generated_type(&mut self, name: Token, generator: Generator) -> Read<Type> {
        let kind = match generator {
            Generator::Vector { lanes } => {
                TypeKind::Vector(self.scalar_argument(name, "a scalar", |_| true)?, lanes.into())
            }
            Generator::Matrix { columns, rows } => TypeKind::Matrix(
                self.scalar_argument(name, "a float", Scalar::is_float)?,
                columns.into(),
                rows.into(),
            ),
            Generator::Atomic => {
                let suits = |it: Scalar| it == Scalar::F32 || it.is_integer() && it.size() >= 4;
                let scalar = self.scalar_argument(name, "`i32` or `u32`", suits)?;
                if scalar == Scalar::F32 {
                    self.needs_wgpu(self.since(name.span()), "`atomic<f32>`");
                }
                TypeKind::Atomic(scalar)
            }
            Generator::SampledTexture(shape) => {
                let suits = |it| matches!(it, Scalar::F32 | Scalar::I32 | Scalar::U32);
                shape.holding(TextureClass::Sampled(self.scalar_argument(
                    name,
                    "`f32`, `i32` or `u32`",
                    suits,
                )?))
            }
            Generator::StorageTexture(shape) => shape.holding(self.storage_class()?),
            Generator::Pointer => return self.pointer_arguments(name),
            Generator::Array | Generator::BindingArray => {
                return self.array_arguments(name, generator);
            }
            Generator::AccelerationStructure | Generator::RayQuery => {
                self.enumerant("flag", &[()], |()| "vertex_return")?;
                self.end_list(Kind::CloseTemplate)?;
                return Ok(self.ray_type(name, generator, true));
            }
        };
        self.end_list(Kind::CloseTemplate)?;
        Ok(self.module.intern_type(kind))
    }

    fn ray_type(&mut self, name: Token, generator: Generator, vertex_return: bool) -> Type {
        self.needs_wgpu(name.span(), format_args!("`{}`", self.spelling(name)));
        self.module.intern_type(match generator {
            Generator::RayQuery => TypeKind::RayQuery { vertex_return },
            _ => TypeKind::AccelerationStructure { vertex_return },
        })
    }

    fn scalar_argument(
        &mut self,
        name: Token,
        wanted: &str,
        suits: fn(Scalar) -> bool,
    ) -> Read<Scalar> {
        let first = self.token().span();
        let ty = self.type_argument()?;
        match ty.as_lanes() {
            Some((scalar, 1)) if suits(scalar) => Ok(scalar),
            _ => {
                let (word, found) = (self.spelling(name), self.type_name(ty));
                self.fail(
                    self.since(first),
                    format_args!("`{word}` takes {wanted}, but found `{found}`"),
                )
            }
        }
    }

    /// A predeclared word in a template list. A declaration can hide it, as it can any name.
    fn enumerant<T: Copy>(
        &mut self,
        what: &str,
        all: &[T],
        name_of: fn(T) -> &'static str,
    ) -> Read<T> {
        if self.eat(Kind::OpenParen) {
            let inner = self.nested(|this| this.enumerant(what, all, name_of))?;
            self.expect(Kind::CloseParen)?;
            return Ok(inner);
        }
        if self.peek() != Kind::Identifier {
            return Err(self.expected(format_args!("the {what}")));
        }
        let name = self.advance();
        let word = self.spelling(name);
        let Some(&choice) = all.iter().find(|&&choice| name_of(choice) == word) else {
            return Err(match left_out(word) {
                Some(extension) => self.unsupported(name.span(), extension),
                None => self.unknown_word(name, what, all.iter().map(|&choice| name_of(choice))),
            });
        };
        if !matches!(self.scopes.get(name.name), Meaning::Unknown | Meaning::Generator(_)) {
            self.browser_refuses(
                name.span(),
                format_args!("a declaration hides the {what} `{word}`"),
            );
        }
        Ok(choice)
    }

    fn storage_class(&mut self) -> Read<TextureClass> {
        let first = self.token().span();
        let is_in_wgsl = |it: &TexelFormat| !it.is_unknown() && *it != TexelFormat::R64Sint;
        let formats: Vec<_> = TexelFormat::ALL.iter().copied().filter(is_in_wgsl).collect();
        let format = self.enumerant("texel format", &formats, TexelFormat::name)?;
        if format == TexelFormat::R64Uint {
            self.needs_wgpu(first, "`r64uint`");
        }
        self.expect(Kind::Comma)?;
        let second = self.token().span();
        let access = self.enumerant("access mode", AccessMode::ALL, AccessMode::name)?;
        if access == AccessMode::Atomic {
            self.needs_wgpu(second, "the access mode `atomic`");
        }
        Ok(TextureClass::Storage(format, access))
    }

    pub fn address_space(&mut self) -> Read<AddressSpace> {
        self.enumerant("address space", &SPACES, AddressSpace::name)
    }

    /// The end of the template list of a `var` or a `ptr`, which may give an access mode.
    pub fn access_and_end(&mut self, space: AddressSpace) -> Read<AccessMode> {
        if !self.list_continues(Kind::CloseTemplate)? {
            return Ok(space.default_access());
        }
        let span = self.token().span();
        let access = self.enumerant("access mode", AccessMode::ALL, AccessMode::name)?;
        self.end_list(Kind::CloseTemplate)?;
        match (space, access) {
            (AddressSpace::Storage, AccessMode::Read | AccessMode::ReadWrite) => Ok(access),
            (AddressSpace::Storage, _) => {
                self.browser_refuses(span, "`storage` memory is either `read` or `read_write`");
                Ok(AccessMode::ReadWrite)
            }
            _ => self.fail(span, "only `storage` memory has a choice of access mode"),
        }
    }

    fn pointer_arguments(&mut self, name: Token) -> Read<Type> {
        let space = self.address_space()?;
        self.expect(Kind::Comma)?;
        let pointee = self.type_argument()?;
        let access = self.access_and_end(space)?;
        let (pointer, span) = (Pointer { space, pointee, access }, self.since(name.span()));
        match self.checked_pointer(pointer, span) {
            // No variable can have this address, but wgpu lets a shader name its type.
            Err(error) if self.is_data(pointee) => {
                self.browser_refuses(span, error.message());
                Ok(self.pointer_type(pointer))
            }
            checked => checked,
        }
    }

    #[inline]
    pub fn pointer_type(&mut self, pointer: Pointer) -> Type {
        let is_special = pointer.access != pointer.space.default_access();
        let slot = if is_special { SPACES.len() } else { pointer.space as usize };
        let known = &mut self.types.pointers[pointer.pointee][slot];
        *known.get_or_insert_with(|| self.module.intern_type(TypeKind::Pointer(pointer)))
    }

    pub fn pointer_to(&mut self, space: AddressSpace, pointee: Type) -> Type {
        self.pointer_type(Pointer { space, pointee, access: space.default_access() })
    }

    /// The type of a pointer or of a variable's address, if its space can hold its contents.
    pub fn checked_pointer(&mut self, pointer: Pointer, span: Span) -> Read<Type> {
        use AddressSpace::{Function, Immediate, Private, Storage, Workgroup};
        let Pointer { space, pointee, access } = pointer;
        if space == Function && pointee.scalar().is_some() {
            return Ok(self.pointer_type(pointer));
        }
        let element = self.module.resource_type(pointee);
        let holds = self.contents(element);
        let is_query = matches!(self.module.type_kind(pointee), TypeKind::RayQuery { .. });
        let is_own_query = is_query && matches!(space, Function | Private);
        let obstacle = if !self.is_data(element) && !is_own_query {
            Some("is not made of numbers")
        } else if element != pointee && !space.is_host_shared() {
            Some("is an array of resources")
        } else if holds.runtime_arrays && space != Storage {
            Some("has a runtime-sized array; only `storage` memory can")
        } else if holds.override_arrays && space != Workgroup {
            Some("is sized by an override; only `workgroup` memory can be")
        } else if holds.atomics && !matches!(space, Storage | Workgroup) {
            Some("has an atomic; only `storage` and `workgroup` memory can")
        } else if holds.bools && space.is_host_shared() {
            Some("has a `bool`, which the host cannot share")
        } else {
            None
        };
        if let Some(obstacle) = obstacle {
            let name = self.type_name(pointee);
            return self.fail(
                span,
                format_args!("`{space}` memory cannot hold `{name}`, which {obstacle}"),
            );
        }
        if holds.atomics && !access.writes() {
            self.browser_refuses(span, "a buffer with atomics must be `read_write`");
        }
        if holds.arrays && space == Immediate {
            self.browser_refuses(span, "`immediate` memory cannot hold an array");
        }
        if space != Storage {
            self.check_array_lengths(element, span);
        }
        Ok(self.pointer_type(pointer))
    }

    /// For a type that is used outside storage buffers.
    pub fn check_array_lengths(&mut self, ty: Type, span: Span) {
        if self.contents(ty).long_arrays {
            let most = BROWSER_ARRAY_LENGTH - 1;
            self.browser_refuses_once(
                span,
                format_args!("outside a storage buffer, an array has at most {most} elements"),
            );
        }
    }

    /// A type as WGSL spells it. The IR marks an override with `%`, and numbers an expression.
    #[cold]
    pub fn type_name(&self, ty: Type) -> String {
        let name = self.module.type_name(ty);
        let Some((before, length)) = name.split_once('%') else { return name };
        match length.trim_start_matches(|it: char| it.is_ascii_digit()) {
            after if after == length => format!("{before}{after}"),
            after => format!("{before}...{after}"),
        }
    }

    /// Whether memory, an array or a struct can hold a type.
    pub fn is_data(&self, ty: Type) -> bool {
        ty.scalar().is_some()
            || self.module.is_aggregate(ty)
            || matches!(self.module.type_kind(ty), TypeKind::Atomic(_))
    }

    pub fn contents(&self, ty: Type) -> Contents {
        match ty.scalar() {
            Some(scalar) => Contents {
                bools: scalar == Scalar::Bool,
                depth: u32::from(ty.is_vector()) + 2 * u32::from(ty.is_matrix()),
                ..Contents::default()
            },
            None if self.module.is_aggregate(ty) => self.types.contents[ty],
            None => Contents { atomics: self.is_data(ty), ..Contents::default() },
        }
    }

    /// Checks the limits on an array or a struct that has been interned, and keeps its contents.
    pub(super) fn add_aggregate(&mut self, ty: Type, contents: Contents, span: Span) -> Read<Type> {
        let what = "arrays and structs nest deeper than the limit of";
        if ty == Type::INVALID {
            return self.fail(span, format_args!("{what} {TYPE_DEPTH}"));
        }
        if contents.depth > TYPE_DEPTH {
            self.browser_refuses_once(span, format_args!("vectors, matrices, {what} {TYPE_DEPTH}"));
        }
        if self.module.size_of(ty) > i32::MAX as u32 {
            let name = self.type_name(ty);
            return self.fail(span, format_args!("`{name}` takes 2 GiB or more"));
        }
        self.types.contents[ty] = contents;
        Ok(ty)
    }

    fn array_arguments(&mut self, name: Token, generator: Generator) -> Read<Type> {
        let element = self.type_argument()?;
        let mut length = ArrayLength::Runtime;
        if self.list_continues(Kind::CloseTemplate)? {
            length = self.array_length()?;
            self.end_list(Kind::CloseTemplate)?;
        }
        let span = self.since(name.span());
        if generator == Generator::Array {
            return self.array_of(element, length, span);
        }
        let is_single = self.module.resource_type(element) == element;
        if !(is_single && (self.module.is_handle(element) || self.is_data(element))) {
            let name = self.type_name(element);
            return self.fail(span, format_args!("a `binding_array` cannot hold `{name}`"));
        }
        let is_sampled = matches!(
            self.module.type_kind(element),
            TypeKind::Texture(texture) if matches!(texture.class, TextureClass::Sampled(_)) && !texture.multisampled
        );
        if !(is_sampled && matches!(length, ArrayLength::Fixed(_))) {
            self.needs_wgpu(
                span,
                "a `binding_array` that is not a fixed number of sampled textures",
            );
        }
        Ok(self.module.intern_type(TypeKind::BindingArray { element, length }))
    }

    fn array_length(&mut self) -> Read<ArrayLength> {
        let operand = self.early_expression()?;
        let operand = self.concretize(operand)?;
        match self.integer_of(operand) {
            _ if !matches!(operand.ty, Type::I32 | Type::U32) => {
                let found = self.type_of(operand);
                self.fail(
                    operand.span,
                    format_args!("an array's length must be an integer, but found `{found}`"),
                )
            }
            Some(count @ ..=0) => {
                self.fail(operand.span, format_args!("an array cannot have {count} elements"))
            }
            Some(count) => Ok(ArrayLength::Fixed(count as u32)),
            None => Ok(ArrayLength::Override(operand.value)),
        }
    }

    pub fn array_of(&mut self, element: Type, length: ArrayLength, span: Span) -> Read<Type> {
        let inner = self.contents(element);
        if !self.is_data(element) || inner.runtime_arrays || inner.override_arrays {
            let name = self.type_name(element);
            let error = self.error(span, format_args!("an array cannot hold `{name}`"));
            return Err(error.note("its elements must be data whose size is a constant"));
        }
        let own = Contents {
            arrays: true,
            long_arrays: matches!(length, ArrayLength::Fixed(BROWSER_ARRAY_LENGTH..)),
            runtime_arrays: length == ArrayLength::Runtime,
            override_arrays: matches!(length, ArrayLength::Override(_)),
            ..Contents::default()
        };
        let ty = self.module.array_type(element, length);
        self.add_aggregate(ty, own.with_part(inner), span)
    }

    pub(super) fn alias(&mut self) -> Read<()> {
        self.at += 1;
        let name = self.identifier("a name")?;
        self.expect(Kind::Equal)?;
        let ty = self.type_specifier()?;
        self.scopes.set(name.name, Meaning::Type(ty));
        Ok(())
    }
}
