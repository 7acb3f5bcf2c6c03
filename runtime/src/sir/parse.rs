//! Parsing the declarations and instructions of the text form.

use std::collections::hash_map::Entry;
use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::VERSION;
use super::lexer::{LINE_ENDS, Lexer, Name, Parsed, SyntaxError};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::ir::{
    Attributes, Binding, Block, Builtin, DiagnosticFilter, EarlyDepthTest, Function, Inst,
    Interpolation, Io, Lanes, Member, Module, Op, Origin, Sampling, Severity, Source, Stage, Type,
    Value,
};

impl Module {
    /// Reads and validates the text form. `name` is what messages call the text.
    /// `text.parse()` does the same for a text with no name.
    pub fn parse_named(name: &str, text: &str) -> Result<Self, Diagnostic> {
        crate::limits::check_size(name, text.len())?;
        let mut parser = Parser {
            lexer: Lexer::new(text),
            module: Module::new(),
            structs: FxHashMap::default(),
            functions: FxHashMap::default(),
            globals: FxHashMap::default(),
            locals: FxHashMap::default(),
            depth: 0,
        };
        parser.module.set_source(Source::text(name, text));
        // A line with an instruction is seldom shorter.
        parser.module.reserve(text.lines().count().min(text.len() / 16));
        match parser.file() {
            Ok(()) => parser.module.validate().map(|()| parser.module),
            Err(SyntaxError { message, bytes }) => {
                Err(Diagnostic::new(message).at(parser.module.source(), origin(bytes), ""))
            }
        }
    }
}

impl FromStr for Module {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        Self::parse_named("<ir>", text)
    }
}

fn origin(bytes: std::ops::Range<usize>) -> Origin {
    Origin::Shader { start: bytes.start as u32, end: bytes.end as u32 }
}

pub(super) struct Parser<'a> {
    pub lexer: Lexer<'a>,
    pub module: Module,
    pub structs: FxHashMap<Name<'a>, Type>,
    functions: FxHashMap<Name<'a>, Function>,
    pub globals: FxHashMap<Name<'a>, Value>,
    pub locals: FxHashMap<Name<'a>, Value>,
    /// How deep the type or constant being read is nested.
    pub depth: u32,
}

/// The attributes in front of something. Each reader takes those that it allows.
#[derive(Default, PartialEq)]
struct Prefix {
    value: Attributes,
    layout: [Option<u32>; 3],
    is_block: bool,
    stage: Option<Stage>,
    workgroup_size: Option<[Value; 3]>,
    early_depth_test: Option<EarlyDepthTest>,
    filters: Vec<DiagnosticFilter>,
}

impl<'a> Parser<'a> {
    pub fn delimited<T>(
        &mut self,
        open: &str,
        close: &str,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.lexer.expect(open)?;
        let parsed = parse(self)?;
        self.lexer.expect(close).map(|()| parsed)
    }

    /// Reads items with commas between them. It does not take `close`.
    pub fn list_until<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.lexer.rest().starts_with(close) {
            items.push(item(self)?);
            if !self.lexer.eat(",") {
                break;
            }
        }
        Ok(items)
    }

    pub fn integer_argument(&mut self) -> Parsed<u32> {
        self.delimited("(", ")", |parser| parser.lexer.integer())
    }

    fn file(&mut self) -> Parsed<()> {
        if !self.lexer.eat("sir") {
            return self.lexer.expected(&format!("the header `sir {VERSION}`"));
        }
        let version = self.lexer.integer()?;
        if version != VERSION {
            return self.lexer.error(format!(
                "this is format {version}, but this shaderpass reads format {VERSION}"
            ));
        }
        self.declare_functions()?;
        while !self.lexer.rest().is_empty() {
            let start = self.lexer.position;
            let mut prefix = self.prefix()?;
            if self.lexer.eat("enable") {
                let name = self.lexer.name()?;
                self.module.enable_extension(&name.text);
            } else if self.lexer.eat("diagnostic") {
                let filter = self.filter()?;
                self.module.add_diagnostic_filter(None, filter);
            } else if self.lexer.eat("struct") {
                self.struct_declaration(std::mem::take(&mut prefix.is_block))?;
            } else if self.lexer.eat("const") {
                self.named_constant()?;
            } else if self.lexer.eat("fn") {
                self.function(&mut prefix)?;
            } else if self.lexer.rest().starts_with('%') {
                self.instruction(self.module.root(), std::mem::take(&mut prefix.value))?;
            } else {
                return self.lexer.expected("`struct`, `const`, `fn` or a `%value`");
            }
            self.refuse_rest(prefix, start)?;
        }
        Ok(())
    }

    /// Makes every function ahead of time, so that a call can come before its callee.
    fn declare_functions(&mut self) -> Parsed<()> {
        let mut scan = self.lexer.clone();
        while !scan.rest().is_empty() {
            while scan.eat("@") && scan.word("").is_ok() {
                if scan.eat("(") {
                    scan.skip_past(&[')']);
                }
            }
            if scan.eat("fn") && !scan.rest().starts_with(':') {
                let name = scan.name()?;
                let function = self.module.add_function(&name.text, None);
                self.module.rename_function(function, &name.text);
                self.module.set_function_origin(function, origin(scan.last.clone()));
                if self.functions.insert(name, function).is_some() {
                    return scan.error("a function of this name is already declared");
                }
            }
            scan.skip_past(LINE_ENDS);
        }
        Ok(())
    }

    fn prefix(&mut self) -> Parsed<Prefix> {
        let mut prefix = Prefix::default();
        let (mut seen, mut group, mut binding) = (Vec::new(), None, None);
        while self.lexer.eat("@") {
            let word = self.lexer.word("an attribute")?;
            if seen.contains(&word) && word != "diagnostic" {
                return self.lexer.error(format!("`@{word}` is given twice"));
            }
            seen.push(word);
            match word {
                "group" => group = Some(self.integer_argument()?),
                "binding" => binding = Some(self.integer_argument()?),
                _ => self.attribute(word, &mut prefix)?,
            }
        }
        if group.is_some() != binding.is_some() {
            return self.lexer.error("`@group` and `@binding` go together");
        }
        prefix.value.binding =
            group.zip(binding).map(|(group, binding)| Binding { group, binding });
        Ok(prefix)
    }

    fn keyword_argument<T>(
        &mut self,
        what: &str,
        read: fn(&str) -> Option<T>,
    ) -> Parsed<Option<T>> {
        self.delimited("(", ")", |parser| parser.lexer.keyword(what, read)).map(Some)
    }

    fn attribute(&mut self, word: &str, prefix: &mut Prefix) -> Parsed<()> {
        let io = &mut prefix.value.io;
        match word {
            "builtin" => io.builtin = self.keyword_argument("a builtin", Builtin::from_name)?,
            "location" => io.location = Some(self.integer_argument()?),
            "blend_src" => io.blend_source = Some(self.integer_argument()?),
            "component" => io.component = Some(self.integer_argument()?),
            "relaxed_io" => io.relaxed_precision = true,
            "invariant" => io.invariant = true,
            "interpolate" => self.delimited("(", ")", |Parser { lexer, .. }| {
                io.interpolation =
                    Some(lexer.keyword("a kind of interpolation", Interpolation::from_name)?);
                if lexer.eat(",") {
                    io.sampling = Some(lexer.keyword("a kind of sampling", Sampling::from_name)?);
                }
                Ok(())
            })?,
            "id" => prefix.value.set_override_id(self.integer_argument()?),
            "input_attachment_index" => {
                prefix.value.input_attachment = Some(self.integer_argument()?);
            }
            "aliased" => prefix.value.aliased = true,
            "precise" => prefix.value.precise = true,
            "relaxed_precision" => prefix.value.relaxed_precision = true,
            "zero_outside" => prefix.value.zero_outside = true,
            "coherent" => prefix.value.coherent = true,
            "volatile" => prefix.value.volatile = true,
            "offset" => prefix.layout[0] = Some(self.integer_argument()?),
            "align" => prefix.layout[1] = Some(self.integer_argument()?),
            "size" => prefix.layout[2] = Some(self.integer_argument()?),
            "block" => prefix.is_block = true,
            "diagnostic" => prefix.filters.push(self.filter()?),
            "early_depth_test" => {
                prefix.early_depth_test =
                    self.keyword_argument("a kind of depth test", EarlyDepthTest::from_name)?;
            }
            "workgroup_size" => {
                let extents =
                    self.delimited("(", ")", |parser| parser.list_until(")", Self::value))?;
                let Ok(size) = extents.try_into() else {
                    return self.lexer.error("a workgroup size has three extents");
                };
                prefix.workgroup_size = Some(size);
            }
            _ => match Stage::from_name(word) {
                Some(stage) if prefix.stage.is_none() => prefix.stage = Some(stage),
                Some(_) => return self.lexer.error("a function has one stage at most"),
                None => return self.lexer.error(format!("there is no attribute `@{word}`")),
            },
        }
        Ok(())
    }

    fn refuse_rest(&self, rest: Prefix, start: usize) -> Parsed<()> {
        if rest != Prefix::default() {
            let message = "one of these attributes does not apply here".into();
            return Err(SyntaxError { message, bytes: start..self.lexer.last.end });
        }
        Ok(())
    }

    /// Reads attributes, of which only those that `take` takes are allowed.
    fn attributes<T>(&mut self, take: impl FnOnce(&mut Prefix) -> T) -> Parsed<T> {
        let start = self.lexer.position;
        let mut prefix = self.prefix()?;
        let taken = take(&mut prefix);
        self.refuse_rest(prefix, start).map(|()| taken)
    }

    fn filter(&mut self) -> Parsed<DiagnosticFilter> {
        self.delimited("(", ")", |Parser { lexer, .. }| {
            let severity = lexer.keyword("a severity", Severity::from_name)?;
            lexer.expect(",")?;
            Ok(DiagnosticFilter { severity, rule: lexer.name()?.text.into_owned() })
        })
    }

    fn struct_declaration(&mut self, is_block: bool) -> Parsed<()> {
        let name = self.lexer.name()?;
        if self.structs.contains_key(&name) {
            return self.lexer.error("a struct of this name is already declared");
        }
        let place = origin(self.lexer.last.clone());
        let mut members = Vec::new();
        self.lexer.expect("{")?;
        while !self.lexer.eat("}") {
            let (io, [offset, align, size]) = self.attributes(|prefix| {
                (std::mem::take(&mut prefix.value.io), std::mem::take(&mut prefix.layout))
            })?;
            let name = self.lexer.name()?.text.into_owned();
            self.lexer.expect(":")?;
            members.push(Member { name, ty: self.ty()?, io, align, size, offset });
            self.lexer.eat(",");
        }
        let symbol = self.module.symbols.declare(&name.text);
        let ty = self.module.lay_out_struct(symbol, members, None);
        if ty == Type::INVALID {
            return self.too_deep();
        }
        self.module.revision.touch();
        self.module.set_struct_origin(ty, place);
        if is_block {
            self.module.set_block(ty);
        }
        self.structs.insert(name, ty);
        Ok(())
    }

    /// Reads the `%name` of a new value.
    fn new_name(&mut self, is_global: bool) -> Parsed<Name<'a>> {
        self.lexer.expect("%")?;
        let name = self.lexer.name()?;
        match if is_global { &mut self.globals } else { &mut self.locals }.entry(name) {
            Entry::Vacant(free) => Ok(free.into_key()),
            Entry::Occupied(_) => self.lexer.error("a value of this name is already defined"),
        }
    }

    fn define(&mut self, name: Name<'a>, value: Value, attributes: Attributes, is_global: bool) {
        self.module.set_name(value, &name.text);
        self.module.edit_attributes(value, |old| *old = attributes);
        if is_global { &mut self.globals } else { &mut self.locals }.insert(name, value);
    }

    fn named_constant(&mut self) -> Parsed<()> {
        let name = self.new_name(true)?;
        self.lexer.expect("=")?;
        let constant = self.value()?;
        if !self.module.is_constant(constant) || name.text.is_empty() {
            return self.lexer.error("a `const` needs a name and a constant");
        }
        let value = self.module.add_named_constant(&name.text, constant);
        self.define(name, value, Attributes::default(), true);
        Ok(())
    }

    fn function(&mut self, prefix: &mut Prefix) -> Parsed<()> {
        let name = self.lexer.name()?;
        let is_new = |&&function: &&Function| {
            self.module.function_origin(function) == origin(self.lexer.last.clone())
        };
        let Some(&function) = self.functions.get(&name).filter(is_new) else {
            return self.lexer.error("a function must start a line");
        };
        self.module.set_stage(function, prefix.stage.take());
        self.module.set_workgroup_size(function, prefix.workgroup_size.take());
        self.module.set_early_depth_test(function, prefix.early_depth_test.take());
        for filter in prefix.filters.drain(..) {
            self.module.add_diagnostic_filter(Some(function), filter);
        }
        self.delimited("(", ")", |parser| {
            parser.list_until(")", |parser| parser.parameter(function))
        })?;
        if self.lexer.eat("->") {
            let io: Io = self.attributes(|prefix| std::mem::take(&mut prefix.value.io))?;
            let ty = self.ty()?;
            self.module.set_result(function, Some(ty), io);
        }
        self.lexer.expect("{")?;
        self.body(self.module.body(function))?;
        self.locals = FxHashMap::default();
        Ok(())
    }

    fn parameter(&mut self, function: Function) -> Parsed<()> {
        let attributes = self.attributes(|prefix| std::mem::take(&mut prefix.value))?;
        let name = self.new_name(false)?;
        self.lexer.expect(":")?;
        let ty = self.ty()?;
        let param = self.module.add_param(function, "", ty);
        self.define(name, param, attributes, false);
        Ok(())
    }

    /// Reads up to the brace that closes a function. Blocks know their owners, so it needs no stack.
    fn body(&mut self, mut block: Block) -> Parsed<()> {
        loop {
            let (owner, next) = if self.lexer.eat("}") {
                let Some(owner) = self.module.owner(block) else { return Ok(()) };
                (owner, self.module.blocks[block].sibling)
            } else {
                let attributes = self.result_attributes()?;
                let inst = self.instruction(block, attributes)?;
                if !self.module.op(inst).is_control() {
                    continue;
                }
                self.lexer.expect("{")?;
                if let Some(first) = self.module.insts[inst].first_block {
                    block = first;
                    continue;
                }
                (inst, None)
            };
            block = self.next_block(owner, next)?.unwrap_or(self.module.block_of(owner));
        }
    }

    fn result_attributes(&mut self) -> Parsed<Attributes> {
        if !self.lexer.rest().starts_with('@') {
            return Ok(Attributes::default());
        }
        let attributes = self.attributes(|prefix| std::mem::take(&mut prefix.value))?;
        if !self.lexer.rest().starts_with('%') {
            return self.lexer.expected("a `%value` after the attributes");
        }
        Ok(attributes)
    }

    /// Opens the owner's next block, if the text has one.
    fn next_block(&mut self, owner: Inst, second: Option<Block>) -> Parsed<Option<Block>> {
        let block = match (self.module.op(owner), second) {
            (Op::Switch, _) if self.lexer.eat("}") => return Ok(None),
            (Op::Switch, _) => self.case(owner)?,
            (op, Some(second))
                if self.lexer.eat(if op == Op::If { "else" } else { "continuing" }) =>
            {
                second
            }
            (_, second) => {
                if let Some(second) = second {
                    self.module.insert(
                        (second, None),
                        Op::Exit,
                        &[],
                        None,
                        self.module.origin(owner),
                    );
                }
                return Ok(None);
            }
        };
        self.lexer.expect("{").map(|()| Some(block))
    }

    fn case(&mut self, switch: Inst) -> Parsed<Block> {
        if self.lexer.peek_word() != "default" && !self.lexer.eat("case") {
            return self.lexer.expected("`case`, `default` or `}`");
        }
        let label = |parser: &mut Self| {
            if parser.lexer.eat("default") { Ok(None) } else { parser.value().map(Some) }
        };
        let labels = self.list_until("{", label)?;
        let selectors: Vec<_> = labels.iter().copied().flatten().collect();
        Ok(self.module.add_case(switch, &selectors, selectors.len() < labels.len()))
    }

    fn instruction(&mut self, block: Block, attributes: Attributes) -> Parsed<Inst> {
        let (start, is_global) = (self.lexer.position, block == self.module.root());
        let mut result = None;
        if self.lexer.rest().starts_with('%') {
            let name = self.new_name(is_global)?;
            result = Some((name, self.delimited(":", "=", Self::ty)?));
        }
        let (op, operands) = self.operation()?;
        let place = (block, self.module.blocks[block].last);
        let ty = result.as_ref().map(|&(_, ty)| ty);
        let inst = self.module.insert(place, op, &operands, ty, origin(start..self.lexer.last.end));
        if let (Some((name, _)), Some(value)) = (result, self.module.result(inst)) {
            self.define(name, value, attributes, is_global);
        }
        Ok(inst)
    }

    fn operation(&mut self) -> Parsed<(Op, Vec<Value>)> {
        let word = self.lexer.word("an instruction")?;
        if word == "call" {
            let name = self.lexer.name()?;
            let Some(&callee) = self.functions.get(&name) else {
                return self.lexer.error(format!("there is no function `{}`", name.text));
            };
            let args = self.delimited("(", ")", |parser| parser.list_until(")", Self::value))?;
            return Ok((Op::Call(callee), args));
        }
        if word == "debugPrintf" {
            let (text, mut args) = (self.lexer.string()?, Vec::new());
            while self.lexer.eat(",") {
                args.push(self.value()?);
            }
            return Ok((Op::DebugPrintf(self.module.add_printf_format(&text)), args));
        }
        if word == "swizzle" {
            let vector = self.value()?;
            self.lexer.expect(",")?;
            return Ok((
                Op::Swizzle(self.lexer.keyword("two to four of `xyzw`", Lanes::parse)?),
                vec![vector],
            ));
        }
        let Some(op) = Op::from_name(word) else {
            return self.lexer.error(format!(
                "there is no instruction `{word}`{}",
                did_you_mean(word, Op::names())
            ));
        };
        let has_operands = !self.lexer.at_line_end() && !self.lexer.rest().starts_with('}');
        Ok((op, if has_operands { self.list_until("{", Self::value)? } else { Vec::new() }))
    }
}
