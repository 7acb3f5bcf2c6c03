//! Parsing types and constants.

use super::lexer::Parsed;
use super::parse::Parser;
use crate::ir::{
    AccessMode, AddressSpace, ArrayLength, Dimension, Literal, Pointer, Predeclared, Scalar,
    TexelFormat, Texture, TextureClass, Type, TypeKind, Value,
};
use crate::limits::TYPE_DEPTH;

/// Whether a struct of this name must be quoted, so as not to be read as something else.
pub(super) fn is_reserved_type_name(name: &str) -> bool {
    const WORDS: &str = "array binding_array atomic bytes ptr sampler sampler_comparison ray_query \
        acceleration_structure ModfResult FrexpResult CompareExchangeResult RayDesc \
        RayIntersection true false default";
    Scalar::from_name(name).is_some()
        || numeric_shape(name).is_some()
        || name.starts_with("texture_")
        || WORDS.split_whitespace().any(|word| word == name)
}

/// Reads `vec3`, `vec3f`, `mat2x4` or `mat2x4h` as the `f32` type of that shape, and the scalar.
fn numeric_shape(word: &str) -> Option<(Type, Option<Scalar>)> {
    let size = |digit: &u8| u32::from(digit - b'0');
    let (shape, suffix) = match word.as_bytes() {
        [b'v', b'e', b'c', lanes @ b'2'..=b'4', suffix @ ..] => {
            (Type::vector(Scalar::F32, size(lanes)), suffix)
        }
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
            (Type::matrix(Scalar::F32, size(columns), size(rows)), suffix)
        }
        _ => return None,
    };
    let scalar = match suffix {
        b"" => None,
        b"i" => Some(Scalar::I32),
        b"u" => Some(Scalar::U32),
        b"h" => Some(Scalar::F16),
        b"f" => Some(Scalar::F32),
        _ => return None,
    };
    Some((shape, scalar))
}

fn literal(token: &str) -> Option<Literal> {
    let digits = token.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let suffix = &token[digits.len()..];
    let scalar = *Scalar::ALL.iter().find(|&&scalar| Literal::suffix(scalar) == suffix)?;
    let float = match scalar {
        Scalar::F16 | Scalar::F32 => digits.parse::<f32>().ok()?.into(),
        Scalar::F64 => digits.parse::<f64>().ok()?,
        _ => return Literal::int(scalar, digits.parse().ok()?),
    };
    if float.is_finite() { Literal::float(scalar, float) } else { None }
}

impl Parser<'_> {
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth > TYPE_DEPTH + 2 {
            return self.too_deep();
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub fn too_deep<T>(&self) -> Parsed<T> {
        self.lexer.error(format!("types may nest {TYPE_DEPTH} deep at most"))
    }

    fn angled<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.delimited("<", ">", parse)
    }

    fn scalar(&mut self) -> Parsed<Scalar> {
        self.lexer.keyword("a scalar type", Scalar::from_name)
    }

    fn access_mode(&mut self) -> Parsed<AccessMode> {
        self.lexer.keyword("an access mode", AccessMode::from_name)
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        if !is_reserved_type_name(self.lexer.peek_word()) {
            let name = self.lexer.name().or_else(|_| self.lexer.expected("a type"))?;
            return match self.structs.get(&name) {
                Some(&ty) => Ok(ty),
                None => self.lexer.error(format!("no type `{}` is declared above", name.text)),
            };
        }
        let word = self.lexer.word("a type")?;
        if let Some((shape, scalar)) = numeric_shape(word) {
            return match shape.with_scalar(scalar.map_or_else(|| self.angled(Self::scalar), Ok)?) {
                Type::INVALID => self.lexer.error("a matrix must be made of floats"),
                ty => Ok(ty),
            };
        }
        match self.nested(|parser| parser.named_type(word))? {
            Type::INVALID => self.too_deep(),
            ty => Ok(ty),
        }
    }

    fn named_type(&mut self, word: &str) -> Parsed<Type> {
        let predeclared = match word {
            "ModfResult" => Predeclared::Modf(self.angled(Self::ty)?),
            "FrexpResult" => Predeclared::Frexp(self.angled(Self::ty)?),
            "CompareExchangeResult" => Predeclared::CompareExchange(self.angled(Self::ty)?),
            "RayDesc" => Predeclared::RayDesc,
            "RayIntersection" => Predeclared::RayIntersection,
            _ => return self.type_kind(word).map(|kind| self.module.intern_type(kind)),
        };
        Ok(self.module.predeclared_type(predeclared))
    }

    fn type_kind(&mut self, word: &str) -> Parsed<TypeKind> {
        Ok(match word {
            "atomic" => TypeKind::Atomic(self.angled(Self::scalar)?),
            "array" | "binding_array" => self.angled(|parser| parser.array(word == "array"))?,
            "ptr" => TypeKind::Pointer(self.angled(Self::pointer)?),
            "sampler" => TypeKind::Sampler,
            "sampler_comparison" => TypeKind::ComparisonSampler,
            "bytes" => TypeKind::Bytes,
            "ray_query" => TypeKind::RayQuery { vertex_return: self.vertex_return()? },
            "acceleration_structure" => {
                TypeKind::AccelerationStructure { vertex_return: self.vertex_return()? }
            }
            _ => match Scalar::from_name(word) {
                Some(scalar) => TypeKind::Scalar(scalar),
                None => TypeKind::Texture(self.texture(word)?),
            },
        })
    }

    fn vertex_return(&mut self) -> Parsed<bool> {
        let has_flag = self.lexer.rest().starts_with('<');
        if has_flag {
            self.angled(|parser| parser.lexer.expect("vertex_return"))?;
        }
        Ok(has_flag)
    }

    fn array(&mut self, is_data: bool) -> Parsed<TypeKind> {
        let element = self.ty()?;
        let (mut length, mut stride) = (ArrayLength::Runtime, self.module.stride_of(element));
        let mut more = self.lexer.eat(",");
        if more && self.lexer.peek_word() != "stride" {
            length = if self.lexer.rest().starts_with('%') {
                ArrayLength::Override(self.value()?)
            } else {
                ArrayLength::Fixed(self.lexer.integer()?)
            };
            more = self.lexer.eat(",");
        }
        if more && is_data {
            self.lexer.expect("stride")?;
            stride = self.integer_argument()?;
        }
        Ok(if is_data {
            TypeKind::Array { element, length, stride }
        } else {
            TypeKind::BindingArray { element, length }
        })
    }

    fn pointer(&mut self) -> Parsed<Pointer> {
        let space = self.lexer.keyword("an address space", AddressSpace::from_name)?;
        self.lexer.expect(",")?;
        let pointee = self.ty()?;
        let access = if self.lexer.eat(",") { self.access_mode()? } else { space.default_access() };
        Ok(Pointer { space, pointee, access })
    }

    fn texture(&mut self, word: &str) -> Parsed<Texture> {
        if word == "texture_external" {
            return Ok(Texture::new(Dimension::D2, TextureClass::External));
        }
        let mut parts = word.split('_').skip(1).peekable();
        let [storage, depth, multisampled] =
            ["storage", "depth", "multisampled"].map(|part| parts.next_if_eq(&part).is_some());
        let dimension = parts.next().and_then(Dimension::from_name);
        let arrayed = parts.next_if_eq(&"array").is_some();
        let (Some(dimension), None, false) = (dimension, parts.next(), storage && depth) else {
            return self.lexer.error(format!("`{word}` is not a type"));
        };
        let class = match (storage, depth) {
            (true, _) => self.angled(|parser| {
                let format = parser.lexer.keyword("a texel format", TexelFormat::from_name)?;
                parser.lexer.expect(",")?;
                Ok(TextureClass::Storage(format, parser.access_mode()?))
            })?,
            (_, true) => TextureClass::Depth,
            _ => TextureClass::Sampled(self.angled(Self::scalar)?),
        };
        Ok(Texture { dimension, class, arrayed, multisampled })
    }

    pub fn value(&mut self) -> Parsed<Value> {
        if self.lexer.eat("%") {
            let name = self.lexer.name()?;
            return match self.locals.get(&name).or_else(|| self.globals.get(&name)) {
                Some(&value) => Ok(value),
                None => self.lexer.error("no value of this name is defined above"),
            };
        }
        if let Some(token) = self.lexer.number() {
            return match literal(token) {
                Some(literal) => Ok(self.module.constant(literal)),
                None => self.lexer.error(format!(
                    "`{token}` needs the suffix of a type whose range it is in, as in `1i`, `1u` or `1.0f`"
                )),
            };
        }
        if let Some(truth) =
            [true, false].into_iter().find(|truth| self.lexer.eat(&truth.to_string()))
        {
            return Ok(self.module.constant(truth));
        }
        if self.lexer.peek_word().is_empty() && !self.lexer.rest().starts_with('"') {
            return self.lexer.expected("a value");
        }
        let ty = self.ty()?;
        self.nested(|parser| parser.delimited("(", ")", |parser| parser.constant_of(ty)))
    }

    fn constant_of(&mut self, ty: Type) -> Parsed<Value> {
        if let Some((scalar, 1)) = ty.as_lanes() {
            let sign = if self.lexer.eat("-") { -1.0 } else { 1.0 };
            let special = |word: &str| word.parse::<f64>().ok().filter(|value| !value.is_finite());
            let literal = self
                .lexer
                .keyword("`inf` or `nan`", |word| Literal::float(scalar, sign * special(word)?))?;
            return Ok(self.module.constant(literal));
        }
        let elements = self.list_until(")", Self::value)?;
        let constant = if elements.is_empty() && self.module.is_constructible(ty) {
            Some(self.module.zero(ty))
        } else {
            self.module.composite(ty, &elements)
        };
        let name = || self.module.type_name(ty);
        constant.map_or_else(
            || self.lexer.error(format!("these are not the constants of a `{}`", name())),
            Ok,
        )
    }
}
