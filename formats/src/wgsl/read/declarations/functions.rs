//! The signatures of functions, and the way into their bodies.

use shaderpass_runtime::ir::{Function, Io, Stage, Value};
use smallvec::SmallVec;

use super::attributes::{Attributes, IoAttributes, Place};
use super::interface::Field;
use crate::wgsl::read::expressions::Operand;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::scope::{Declared, Meaning};
use crate::wgsl::read::text::{Kind, Token};

/// How many parameters WGSL promises.
const BROWSER_PARAMETERS: usize = 255;

/// A function whose signature has been read.
pub struct Callee {
    pub function: Function,
    pub name: Token,
    pub parameters: SmallVec<[(Token, Value); 4]>,
    pub must_use: bool,
    /// The first token of its body.
    body: usize,
}

impl Reader<'_> {
    pub(super) fn signature(&mut self) -> Read<()> {
        let attributes = self.attributes(Place::Declaration(Kind::Fn))?;
        let keyword = self.advance();
        let name = self.identifier("a name")?;
        let function = self.module.add_function(self.spelling(name), None);
        self.module.set_function_origin(function, self.since(keyword.span()).origin());

        let mut inputs = SmallVec::<[Field; 4]>::new();
        self.expect(Kind::OpenParen)?;
        let mut has_more = !self.eat(Kind::CloseParen);
        while has_more {
            inputs.push(self.parameter_declaration()?);
            has_more = self.list_continues(Kind::CloseParen)?;
        }
        if inputs.len() > BROWSER_PARAMETERS {
            let message = format_args!(
                "a browser lets a function have at most {BROWSER_PARAMETERS} parameters"
            );
            self.browser_refuses(name.span(), message);
        }
        if matches!(self.peek(), Kind::Colon | Kind::Identifier) {
            return Err(self.expected("`->` and a type, or `{`"));
        }
        let output = if self.eat(Kind::Arrow) { Some(self.result_declaration()?) } else { None };
        self.apply_function_attributes(function, name, &attributes, output.is_some())?;

        let mut output_io = output.map(|field| field.io.for_ir()).unwrap_or_default();
        if let Some((stage, _)) = attributes.stage {
            self.check_interface(stage, name, &inputs, output.as_ref())?;
        } else {
            output_io = Io::NONE;
            if let Some(span) = inputs.iter().chain(&output).find_map(|field| field.io.first()) {
                self.browser_refuses(
                    span,
                    "only an entry point has inputs and outputs with attributes",
                );
            }
        }
        self.module.set_result(function, output.map(|field| field.ty), output_io);
        let values = self.add_parameters(function, &inputs);
        self.scopes.set(name.name, Meaning::Function(self.callees.len() as u32));
        self.callees.push(Callee {
            function,
            name,
            parameters: inputs.iter().map(|field| field.name).zip(values).collect(),
            must_use: attributes.must_use.is_some(),
            body: self.at,
        });
        Ok(())
    }

    fn parameter_declaration(&mut self) -> Read<Field> {
        let io = if self.peek() == Kind::At {
            self.attributes(Place::Parameter)?.io
        } else {
            IoAttributes::default()
        };
        let name = self.identifier("the name of a parameter")?;
        self.colon_before_type()?;
        let first = self.token().span();
        let ty = self.type_specifier()?;
        if !(self.module.is_constructible(ty)
            || self.module.is_handle(ty)
            || self.module.as_pointer(ty).is_some())
        {
            let found = self.type_name(ty);
            return Err(self
                .error(self.since(first), format_args!("`{found}` cannot be passed to a function"))
                .note("pass a pointer to it"));
        }
        self.check_array_lengths(ty, self.since(first));
        Ok(Field { name, ty, io })
    }

    /// Its name is the first token of its type.
    fn result_declaration(&mut self) -> Read<Field> {
        let io = if self.peek() == Kind::At {
            self.attributes(Place::Result)?.io
        } else {
            IoAttributes::default()
        };
        let name = self.token();
        let ty = self.type_specifier()?;
        if !self.module.is_constructible(ty) {
            let found = self.type_name(ty);
            return self
                .fail(self.since(name.span()), format_args!("a function cannot return `{found}`"));
        }
        self.check_array_lengths(ty, self.since(name.span()));
        Ok(Field { name, ty, io })
    }

    fn apply_function_attributes(
        &mut self,
        function: Function,
        name: Token,
        attributes: &Attributes,
        has_result: bool,
    ) -> Read<()> {
        let stage = attributes.stage.map(|(stage, _)| stage);
        self.module.set_stage(function, stage);
        match (attributes.workgroup_size, stage == Some(Stage::Compute)) {
            (Some((size, _)), true) => self.module.set_workgroup_size(function, Some(size)),
            (Some((_, span)), false) => {
                self.browser_refuses(span, "only a compute shader has a `@workgroup_size`")
            }
            (None, true) => {
                return self.fail(name.span(), "a compute shader needs a `@workgroup_size`");
            }
            (None, false) => {}
        }
        match (attributes.early_depth_test, stage) {
            (Some((test, _)), Some(Stage::Fragment)) => {
                self.module.set_early_depth_test(function, Some(test))
            }
            (Some((_, span)), Some(_)) => {
                return self.fail(span, "only a fragment shader has an early depth test");
            }
            _ => {}
        }
        if let Some(span) = attributes.must_use
            && !has_result
        {
            return self.fail(span, "`@must_use` needs a function that returns a value");
        }
        self.module.set_diagnostic_filters(Some(function), attributes.filters.in_order.clone());
        Ok(())
    }

    /// The value that each of the author's parameters has in the body.
    fn add_parameters(&mut self, function: Function, inputs: &[Field]) -> SmallVec<[Value; 4]> {
        let is_entry = self.module.stage(function).is_some();
        if is_entry && self.has_linear_index(inputs) {
            return self.expand_linear_indices(function, inputs);
        }
        let mut values = SmallVec::new();
        for field in inputs {
            let value = self.module.add_param(function, self.spelling(field.name), field.ty);
            if is_entry {
                self.module.set_io(value, field.io.for_ir());
            }
            values.push(value);
        }
        values
    }

    pub(super) fn function_body(&mut self, index: usize) -> Read<()> {
        let Callee { function, name, body, .. } = self.callees[index];
        let outer = self.scopes.open();
        for position in 0..self.callees[index].parameters.len() {
            let (name, value) = self.callees[index].parameters[position];
            self.declare(
                name,
                Declared::Parameter,
                Operand::new(value, self.module.ty(value), name.span()),
            )?;
        }
        self.at = body;
        self.body(function, name)?;
        self.scopes.close(outer);
        Ok(())
    }
}
