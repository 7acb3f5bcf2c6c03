//! What a name means: by a declaration, or else in the language.

use shaderpass_runtime::__private::did_you_mean;
use shaderpass_runtime::prelude::{Literal, Stage, Type};

use super::places::Place;
use super::ray_queries::{RayFn, ray_function};
use super::values::Typed;
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::number;
use crate::glsl::read::resolve::functions::{Builtin, FUNCTION_NAMES, builtin_function};
use crate::glsl::read::resolve::textures::{TEXTURE_FUNCTION_NAMES, TextureFn, texture_function};
use crate::glsl::read::resolve::types::{COMMON_TYPES, Ty, builtin_type, refused_type};
use crate::glsl::read::resolve::variables::{
    VARIABLE_NAMES, builtin_constant, builtin_variable, vulkan_replacement,
};

#[derive(Clone, Copy)]
pub enum Symbol {
    Variable(Operand),
    /// A member of a block without an instance name.
    Member(Place, u32),
    Struct(Type),
    /// A struct that holds a resource. It may be defined, but in Vulkan nothing can have the type.
    UnusableStruct,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    None,
    Number(Typed),
    Type(Ty),
    Function(&'static Builtin),
    Texture(TextureFn),
    Ray(RayFn),
}

/// What is needed where a name stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Variable,
    Type,
    Function,
}

impl Lowerer<'_> {
    /// What the language makes of a word.
    #[inline]
    pub(super) fn meaning(&mut self, name: Name) -> Meaning {
        self.meanings[name].unwrap_or_else(|| self.look_up_meaning(name))
    }

    fn look_up_meaning(&mut self, name: Name) -> Meaning {
        let text = self.text(name);
        let meaning = if let Some(function) = builtin_function(text) {
            Meaning::Function(function)
        } else if let Some(function) = texture_function(text) {
            Meaning::Texture(function)
        } else if let Some(ty) = builtin_type(text, &mut self.emit.module) {
            Meaning::Type(ty)
        } else {
            ray_function(text).map_or(Meaning::None, Meaning::Ray)
        };
        self.meanings[name] = Some(meaning);
        meaning
    }

    #[inline]
    pub(super) fn spelled_number(&mut self, spelling: Name, span: Span) -> Result<Typed> {
        if let Some(Meaning::Number(known)) = self.meanings[spelling] {
            return Ok(known);
        }
        let number = number::parse(self.text(spelling)).map_err(|cause| Fault::new(span, cause))?;
        let number = self.number(number);
        self.meanings[spelling] = Some(Meaning::Number(number));
        Ok(number)
    }

    pub(super) fn declare(&mut self, name: Name, span: Span, symbol: Symbol) -> Result<()> {
        let text = self.text(name);
        if text.starts_with("gl_") {
            refuse!(span, "names that start with `gl_` are reserved");
        }
        if let Some(Meaning::Type(Ty::Void | Ty::Data(_))) = self.meanings[name] {
            refuse!(span, "`{text}` is the name of a type");
        }
        if let Some(first) = self.scopes.declared_here(name) {
            let message = format!("`{text}` is already declared in this scope");
            return Err(Fault::new(span, message).and(first, "first declared here"));
        }
        self.scopes.declare(name, span, symbol);
        Ok(())
    }

    #[inline]
    pub(super) fn variable(&mut self, name: Name, span: Span) -> Result<Operand> {
        match self.scopes.find(name) {
            Some(&Symbol::Variable(operand)) => Ok(operand),
            Some(&Symbol::Member(block, index)) => {
                self.at(span);
                self.member(Operand::Place(block), block.ty, index)
            }
            _ => self.predeclared(name, span),
        }
    }

    fn predeclared(&mut self, name: Name, span: Span) -> Result<Operand> {
        let text = self.text(name);
        self.at(span);
        if let Some(variable) = builtin_variable(text, self.stage) {
            return self.builtin_place(name, variable, None).map(Operand::Place);
        }
        if text == "gl_WorkGroupSize" && self.stage == Stage::Compute {
            return Ok(Operand::Value(self.workgroup_size_vector()));
        }
        let Some((scalar, numbers)) = builtin_constant(text) else {
            return Err(self.unknown(name, span, Wanted::Variable));
        };
        let mut lanes = Vec::new();
        for &number in numbers {
            lanes.push(self.literal(Literal::from_bits(scalar, number as u64)));
        }
        Ok(Operand::Value(match lanes[..] {
            [only] => only,
            _ => self.compose(Type::vector(scalar, lanes.len() as u32), &lanes),
        }))
    }

    /// Why a name is not what is wanted.
    #[cold]
    pub(super) fn unknown(&mut self, name: Name, span: Span, wanted: Wanted) -> Fault {
        let text = self.text(name);
        let noun = match wanted {
            Wanted::Variable => "variable",
            Wanted::Type => "type",
            Wanted::Function => "function",
        };
        let is_instead = match (self.scopes.find(name).copied(), self.meaning(name)) {
            (Some(Symbol::Struct(_)), _) | (None, Meaning::Type(_)) => Some("type"),
            (Some(Symbol::UnusableStruct), _) => {
                let message =
                    format!("`{text}` holds a texture or a sampler, which Vulkan does not allow");
                return Fault::new(span, message).of_opengl("declare each resource by itself");
            }
            (Some(_), _) => Some("variable"),
            (None, Meaning::None) if !self.functions.has_name(name) => None,
            (None, _) => Some("function"),
        };
        if let Some(actual) = is_instead {
            return Fault::new(span, format!("`{text}` is a {actual}, not a {noun}"));
        }
        if let Some(cure) = vulkan_replacement(text) {
            return Fault::new(span, format!("GLSL for Vulkan has no `{text}`")).of_opengl(cure);
        }
        if let Some(reason) = refused_type(text) {
            return Fault::new(span, format!("the type `{text}` is not supported: {reason}"));
        }
        if VARIABLE_NAMES.contains(&text) || text == "gl_WorkGroupSize" {
            return Fault::new(span, format!("a {} shader has no `{text}`", self.stage));
        }
        if text.starts_with("rayQuery") && text.ends_with("EXT") {
            return Fault::new(span, format!("`{text}` is not supported"));
        }
        Fault::new(span, format!("there is no {noun} `{text}`{}", self.similar(text, wanted)))
    }

    fn similar(&self, text: &str, wanted: Wanted) -> String {
        /// Comparing two names takes the product of their lengths.
        const LONGEST: usize = 100;
        let mut candidates: Vec<&str> = match wanted {
            Wanted::Variable => VARIABLE_NAMES.to_vec(),
            Wanted::Type => COMMON_TYPES.split(' ').collect(),
            Wanted::Function => {
                let own = self.functions.names().map(|name| self.text(name));
                let builtin = FUNCTION_NAMES.iter().chain(TEXTURE_FUNCTION_NAMES).copied();
                builtin.chain(COMMON_TYPES.split(' ')).chain(own).collect()
            }
        };
        for (name, symbol) in self.scopes.all() {
            if matches!(symbol, Symbol::Struct(_)) != (wanted == Wanted::Variable) {
                candidates.push(self.text(name));
            }
        }
        candidates.retain(|candidate| candidate.len().max(text.len()) <= LONGEST);
        did_you_mean(text, candidates)
    }
}
