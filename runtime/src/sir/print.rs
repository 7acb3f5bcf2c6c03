//! Printing the text form. Invalid IR prints too, since messages show it.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter, Write, from_fn};

use super::VERSION;
use super::names::{Names, Spelling};
use crate::ir::{
    AddressSpace, ArrayLength, Block, Constant, Def, DiagnosticFilter, Function, Inst, Module, Op,
    Predeclared, Step, Type, TypeKind, Value,
};

/// Deeper blocks are indented no further, so that the text stays linear in the module.
const DEEPEST_INDENT: usize = 64;

struct Printer<'a> {
    module: &'a Module,
    names: Names<'a>,
    /// An instruction to put an arrow on.
    marked: Option<Inst>,
}

fn commas<T>(
    items: impl IntoIterator<Item = T> + Clone,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> impl Display {
    from_fn(move |f| {
        for (index, item) in items.clone().into_iter().enumerate() {
            if index > 0 {
                f.write_str(", ")?;
            }
            write(f, item)?;
        }
        Ok(())
    })
}

impl Printer<'_> {
    fn ty(&self, ty: Type) -> impl Display {
        from_fn(move |f| self.write_type(f, ty))
    }

    fn write_type(&self, f: &mut Formatter<'_>, ty: Type) -> fmt::Result {
        let module = self.module;
        let length = |length| {
            from_fn(move |f| match length {
                ArrayLength::Fixed(count) => write!(f, ", {count}"),
                ArrayLength::Override(value) => write!(f, ", {}", self.value(value)),
                ArrayLength::Runtime => Ok(()),
            })
        };
        let flag = |vertex_return| if vertex_return { "<vertex_return>" } else { "" };
        match module.type_kind(ty) {
            TypeKind::Invalid
            | TypeKind::Scalar(_)
            | TypeKind::Vector(..)
            | TypeKind::Matrix(..) => f.write_str(&ty.name().unwrap_or("<invalid>".into())),
            TypeKind::Atomic(scalar) => write!(f, "atomic<{scalar}>"),
            TypeKind::Array { element, length: count, stride } => {
                write!(f, "array<{}{}", self.ty(element), length(count))?;
                if stride != module.stride_of(element) {
                    write!(f, ", stride({stride})")?;
                }
                f.write_str(">")
            }
            TypeKind::BindingArray { element, length: count } => {
                write!(f, "binding_array<{}{}>", self.ty(element), length(count))
            }
            TypeKind::Struct => match module.as_predeclared(ty) {
                Some(
                    which @ (Predeclared::Modf(of)
                    | Predeclared::Frexp(of)
                    | Predeclared::CompareExchange(of)),
                ) => write!(f, "{}<{}>", which.name(), self.ty(of)),
                None if self.names.structs[ty].name.is_some() => self.names.structs[ty].fmt(f),
                _ => f.write_str(module.struct_name(ty).unwrap_or_default()),
            },
            TypeKind::Pointer(pointer) => {
                write!(f, "ptr<{}, {}", pointer.space, self.ty(pointer.pointee))?;
                if pointer.space == AddressSpace::Storage
                    || pointer.access != pointer.space.default_access()
                {
                    write!(f, ", {}", pointer.access)?;
                }
                f.write_str(">")
            }
            TypeKind::Texture(texture) => texture.fmt(f),
            TypeKind::Sampler => f.write_str("sampler"),
            TypeKind::ComparisonSampler => f.write_str("sampler_comparison"),
            TypeKind::AccelerationStructure { vertex_return } => {
                write!(f, "acceleration_structure{}", flag(vertex_return))
            }
            TypeKind::Bytes => f.write_str("bytes"),
            TypeKind::RayQuery { vertex_return } => write!(f, "ray_query{}", flag(vertex_return)),
        }
    }

    fn value(&self, value: Value) -> impl Display {
        from_fn(move |f| self.write_value(f, value))
    }

    fn values<'v>(&'v self, values: &'v [Value]) -> impl Display {
        commas(values, |f, &value| self.write_value(f, value))
    }

    fn write_value(&self, f: &mut Formatter<'_>, value: Value) -> fmt::Result {
        let ty = self.ty(self.module.ty(value));
        let is_interned = matches!(self.module.values[value].def, Def::Constant(_));
        let constant = if is_interned { self.module.as_constant(value) } else { None };
        match constant {
            Some(Constant::Literal(literal)) => literal.fmt(f),
            Some(Constant::Zero) => write!(f, "{ty}()"),
            Some(Constant::Splat(element)) => write!(f, "{ty}({})", self.value(element)),
            Some(Constant::Composite(elements)) => write!(f, "{ty}({})", self.values(&elements)),
            None => {
                // A removed value has no spelling, but may still have its name.
                let spelling = self.names.values[value];
                write!(f, "%{}", Spelling { name: self.module.name(value), ..spelling })
            }
        }
    }

    fn declaration(&self, value: Value) -> impl Display {
        let (attributes, ty) = (self.module.attributes(value), self.ty(self.module.ty(value)));
        from_fn(move |f| write!(f, "{attributes}{}: {ty}", self.value(value)))
    }

    fn write_module(&self, f: &mut Formatter<'_>, keeps_unused: bool) -> fmt::Result {
        let module = self.module;
        let used = (!keeps_unused).then(|| module.used_types());
        writeln!(f, "sir {VERSION}")?;
        for extension in module.extensions() {
            writeln!(f, "enable {}", Spelling::of(extension))?;
        }
        for filter in module.diagnostic_filters(None) {
            writeln!(f, "{}", diagnostic(filter))?;
        }
        // A struct that an override sizes must follow that override.
        let mut waiting = BTreeSet::new();
        for ty in module.structs() {
            if used.as_ref().is_some_and(|used| !used[ty]) {
                continue;
            }
            if module.is_sized_by_override(ty) {
                waiting.insert(ty);
            } else {
                self.write_struct(f, ty)?;
            }
        }
        let mut constants = module.named_constants();
        constants.retain(|&constant| keeps_unused || module.use_count(constant) > 0);
        f.write_str(if constants.is_empty() { "" } else { "\n" })?;
        for value in constants {
            let constant = self.value(module.unnamed_constant(value));
            writeln!(f, "const {} = {constant}", self.value(value))?;
        }
        f.write_str(if module.blocks[module.root()].first.is_none() { "" } else { "\n" })?;
        self.write_root(f, waiting)?;
        for function in module.function_iter() {
            f.write_str("\n")?;
            self.write_function(f, function)?;
        }
        Ok(())
    }

    /// Writes each struct that is `waiting` just before the first variable that holds it.
    fn write_root(&self, f: &mut Formatter<'_>, mut waiting: BTreeSet<Type>) -> fmt::Result {
        let module = self.module;
        if waiting.is_empty() {
            return self.write_block(f, module.root(), 0);
        }
        for inst in module.block_iter(module.root()) {
            if let Some(result) = module.result(inst) {
                self.write_structs_in(f, module.ty(result), &mut waiting)?;
            }
            self.write_inst(f, inst)?;
            f.write_str("\n")?;
        }
        for ty in waiting {
            self.write_struct(f, ty)?;
        }
        Ok(())
    }

    fn write_structs_in(
        &self,
        f: &mut Formatter<'_>,
        ty: Type,
        waiting: &mut BTreeSet<Type>,
    ) -> fmt::Result {
        let is_struct = self.module.type_kind(ty) == TypeKind::Struct;
        if is_struct && !waiting.remove(&ty) {
            return Ok(());
        }
        for part in self.module.type_parts(ty) {
            self.write_structs_in(f, part, waiting)?;
        }
        if is_struct { self.write_struct(f, ty) } else { Ok(()) }
    }

    fn write_struct(&self, f: &mut Formatter<'_>, ty: Type) -> fmt::Result {
        let block = if self.module.is_block(ty) { "@block\n" } else { "" };
        writeln!(f, "\n{block}struct {} {{", self.ty(ty))?;
        for member in self.module.members(ty) {
            write!(f, "  {}", member.io)?;
            let layout =
                [("offset", member.offset), ("align", member.align), ("size", member.size)];
            for (attribute, bytes) in layout {
                if let Some(bytes) = bytes {
                    write!(f, "@{attribute}({bytes}) ")?;
                }
            }
            writeln!(f, "{}: {}", Spelling::of(&member.name), self.ty(member.ty))?;
        }
        f.write_str("}\n")
    }

    fn write_function(&self, f: &mut Formatter<'_>, function: Function) -> fmt::Result {
        let module = self.module;
        let mut attributes: Vec<_> =
            module.stage(function).iter().map(|stage| format!("@{stage}")).collect();
        let size = module.workgroup_size(function);
        attributes.extend(size.map(|size| format!("@workgroup_size({})", self.values(&size))));
        attributes.extend(
            module.early_depth_test(function).map(|test| format!("@early_depth_test({test})")),
        );
        let filters = module.diagnostic_filters(Some(function)).iter();
        attributes.extend(filters.map(|filter| format!("@{}", diagnostic(filter))));
        if !attributes.is_empty() {
            writeln!(f, "{}", attributes.join(" "))?;
        }
        let params =
            commas(module.param_slice(function), |f, &param| self.declaration(param).fmt(f));
        write!(f, "fn {}({params})", self.names.functions[function])?;
        if let Some(result) = module.result_type(function) {
            write!(f, " -> {}{}", module.result_io(function), self.ty(result))?;
        }
        f.write_str(" {\n")?;
        self.write_block(f, module.body(function), 1)?;
        f.write_str("}\n")
    }

    fn write_block(
        &self,
        f: &mut Formatter<'_>,
        outermost: Block,
        mut depth: usize,
    ) -> fmt::Result {
        let module = self.module;
        let indent =
            |depth: usize| from_fn(move |f| write!(f, "{:1$}", "", 2 * depth.min(DEEPEST_INDENT)));
        // An `else` or a `continuing` that does nothing is left out.
        let is_hidden = |block: Block| {
            let data = &module.blocks[block];
            let is_last_of_two = data.sibling.is_none()
                && data.owner.is_some_and(|owner| module.op(owner) != Op::Switch);
            let is_plain = |only| module.operands(only).is_empty() && module.result(only).is_none();
            is_last_of_two
                && module.is_empty(block)
                && data.first == data.last
                && data.first.is_some_and(is_plain)
        };
        for step in module.steps(outermost) {
            match step {
                Step::Inst(inst) if is_hidden(module.block_of(inst)) => {}
                Step::Inst(inst) => {
                    f.write_str(if self.marked == Some(inst) { MARK } else { "" })?;
                    write!(f, "{}", indent(depth))?;
                    self.write_inst(f, inst)?;
                    f.write_str(if module.op(inst).is_control() { " {\n" } else { "\n" })?;
                    depth += usize::from(module.insts[inst].first_block.is_some());
                    if module.op(inst) == Op::Switch && module.insts[inst].first_block.is_none() {
                        writeln!(f, "{}}}", indent(depth))?;
                    }
                }
                Step::Enter(block) | Step::Leave(block) => {
                    let Some(owner) = module.owner(block) else { continue };
                    let is_first = module.insts[owner].first_block == Some(block);
                    match (step, module.op(owner)) {
                        (Step::Enter(_), Op::Switch) => {
                            writeln!(f, "{}{} {{", indent(depth), self.case_label(block))?;
                            depth += 1;
                        }
                        (Step::Enter(_), _) if is_first || is_hidden(block) => {}
                        (Step::Enter(_), Op::If) => writeln!(f, "{}}} else {{", indent(depth - 1))?,
                        (Step::Enter(_), _) => {
                            writeln!(f, "{}}} continuing {{", indent(depth - 1))?
                        }
                        (_, op) => {
                            let is_last = module.blocks[block].sibling.is_none();
                            for _ in 0..usize::from(op == Op::Switch) + usize::from(is_last) {
                                depth -= 1;
                                writeln!(f, "{}}}", indent(depth))?;
                            }
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn case_label(&self, case: Block) -> String {
        match (self.module.case_selectors(case), self.module.is_default_case(case)) {
            ([], true) => "default".to_owned(),
            (selectors, true) => format!("case {}, default", self.values(selectors)),
            (selectors, false) => format!("case {}", self.values(selectors)),
        }
    }

    fn write_inst(&self, f: &mut Formatter<'_>, inst: Inst) -> fmt::Result {
        let (op, operands) = (self.module.op(inst), self.module.operands(inst));
        if let Some(result) = self.module.result(inst) {
            write!(f, "{} = ", self.declaration(result))?;
        }
        f.write_str(op.name())?;
        match op {
            Op::Call(callee) => {
                let name = Some(self.module.function_name(callee));
                write!(
                    f,
                    " {}({})",
                    Spelling { name, ..self.names.functions[callee] },
                    self.values(operands)
                )
            }
            Op::Swizzle(lanes) => write!(f, " {}, {lanes}", self.values(operands)),
            Op::DebugPrintf(format) => {
                f.write_str(" ")?;
                super::names::write_quoted(f, self.module.printf_format(format))?;
                if operands.is_empty() { Ok(()) } else { write!(f, ", {}", self.values(operands)) }
            }
            _ if operands.is_empty() => Ok(()),
            _ => write!(f, " {}", self.values(operands)),
        }
    }
}

fn diagnostic(filter: &DiagnosticFilter) -> String {
    format!("diagnostic({}, {})", filter.severity, Spelling::of(&filter.rule))
}

/// Starts the marked line. Names escape control characters, so nothing else does.
const MARK: &str = "\u{1}";

/// The lines around an instruction, with an arrow on it, and the spelling of each of its operands.
pub(crate) fn context_of(module: &Module, inst: Inst) -> (String, Vec<String>) {
    const AROUND: usize = 3;
    let printer = Printer { module, names: Names::new(module, false), marked: Some(inst) };
    let function = module.function_of(inst);
    let text = from_fn(|f| match function {
        Some(function) => printer.write_function(f, function),
        None => printer.write_block(f, module.root(), 0),
    })
    .to_string();
    let lines: Vec<_> = text.lines().collect();
    let marked = lines.iter().position(|line| line.starts_with(MARK)).unwrap_or(0);
    let header = function.and_then(|_| lines.iter().position(|line| line.starts_with("fn ")));
    let (mut context, mut skipping) = (String::new(), false);
    for (number, line) in lines.iter().enumerate() {
        let shown = number.abs_diff(marked) <= AROUND || Some(number) == header;
        let _ = match line.strip_prefix(MARK) {
            Some(line) => writeln!(context, "  > {line}"),
            None if shown => writeln!(context, "  | {line}"),
            None if skipping || number == 0 => Ok(()),
            None => writeln!(context, "  |   ..."),
        };
        skipping = !shown;
    }
    (context, module.operands(inst).iter().map(|&value| printer.value(value).to_string()).collect())
}

/// The text form, without the structs and the named constants that nothing uses.
pub(crate) fn without_unused_declarations(module: &Module) -> String {
    let printer = Printer { module, names: Names::new(module, false), marked: None };
    from_fn(|f| printer.write_module(f, false)).to_string()
}

impl Module {
    /// A type as the text form spells it.
    pub fn type_name(&self, ty: Type) -> String {
        Printer { module: self, names: Names::default(), marked: None }.ty(ty).to_string()
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Printer { module: self, names: Names::new(self, f.alternate()), marked: None }
            .write_module(f, true)
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
