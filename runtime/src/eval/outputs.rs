//! What a run leaves.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use super::stage_io::Port;
use super::textures::Texel;
use super::{Resource, layout};
use crate::ir::{Binding, Io, Literal, Module, PrintfFormat, Scalar, Type, TypeKind, Value};
use crate::printf::format_message;

/// One run of a `debugPrintf`: its format, and the lanes of each argument.
pub(crate) type Printed = (PrintfFormat, Vec<Vec<Literal>>);

/// One buffer after a run.
pub(crate) struct Buffer {
    pub var: Value,
    pub resource: Resource,
    /// The index in a binding array.
    pub element: u32,
    pub ty: Type,
    pub bytes: Vec<u8>,
    /// The type of each scalar that was written.
    pub written: BTreeMap<u32, Scalar>,
}

impl Buffer {
    pub fn new(var: Value, resource: Resource, element: u32, ty: Type) -> Self {
        Self { var, resource, element, ty, bytes: Vec::new(), written: BTreeMap::new() }
    }

    pub fn name(&self, module: &Module) -> String {
        let (name, whole) = (module.name(self.var).unwrap_or("buffer"), module.target(self.var));
        if whole.is_some_and(|to| to.pointee == self.ty) {
            name.to_owned()
        } else {
            format!("{name}[{}]", self.element)
        }
    }

    /// These bytes as its type, with no more than `budget` scalars, and with runs folded.
    pub fn show(&self, module: &Module, bytes: &[u8], mut budget: usize) -> String {
        let place = self.resource.map_or("the immediates".into(), |at| at.to_string());
        format!(
            "{} ({place}) = {}",
            self.name(module),
            show(module, self.ty, 0, bytes, &mut budget)
        )
    }
}

fn show(module: &Module, ty: Type, offset: u32, bytes: &[u8], budget: &mut usize) -> String {
    let (count, brackets) = match module.type_kind(ty) {
        TypeKind::Scalar(scalar) | TypeKind::Atomic(scalar) => {
            *budget = budget.saturating_sub(1);
            return layout::read(bytes, offset, scalar).map_or("?".into(), number);
        }
        TypeKind::Bytes => (bytes.len() as u32 / 4, ["[", "]"]),
        TypeKind::Struct => (layout::count(module, ty, offset, bytes.len()), ["{", "}"]),
        TypeKind::Vector(_, lanes) => (lanes, ["(", ")"]),
        _ => (layout::count(module, ty, offset, bytes.len()), ["[", "]"]),
    };
    let mut runs = Vec::<(String, u32)>::new();
    for index in 0..count {
        if *budget == 0 {
            runs.push(("...".into(), 1));
            break;
        }
        let (part, at) = module
            .element_type(ty, index)
            .zip(module.element_offset(ty, index))
            .unwrap_or((Type::U32, 4 * index));
        let mut text = show(module, part, offset + at, bytes, budget);
        if let Some(member) = module.member_data(ty).get(index as usize) {
            text = format!("{}: {text}", module.symbols.get(member.name));
        }
        match runs.last_mut() {
            Some((last, times)) if *last == text => *times += 1,
            _ => runs.push((text, 1)),
        }
    }
    let spell = |(text, times): (String, u32)| match times {
        ..=8 => vec![text; times as usize].join(", "),
        _ => format!("{text} ({times} times)"),
    };
    format!(
        "{}{}{}",
        brackets[0],
        runs.into_iter().map(spell).collect::<Vec<_>>().join(", "),
        brackets[1]
    )
}

/// A scalar without its suffix.
pub(crate) fn number(literal: Literal) -> String {
    match (literal.as_int(), literal.as_float()) {
        (Some(int), _) => int.to_string(),
        (_, Some(float)) if literal.scalar() == Scalar::F64 => format!("{float:?}"),
        (_, Some(float)) => format!("{:?}", float as f32),
        _ => literal.to_string(),
    }
}

pub(crate) fn numbers(lanes: &[Literal]) -> String {
    let all = lanes.iter().copied().map(number).collect::<Vec<_>>().join(", ");
    if lanes.len() == 1 { all } else { format!("({all})") }
}

/// What a run left in buffers and textures, and what it returned. It displays a line for each
/// output, each buffer that can be written, and each texel that was.
pub struct Outputs<'m> {
    pub(crate) module: &'m Module,
    pub(crate) buffers: Vec<Buffer>,
    /// The variable of each texture and sampler.
    pub(crate) textures: BTreeMap<Resource, Value>,
    pub(crate) texels: BTreeMap<Texel, Vec<Literal>>,
    /// None for a fragment that was discarded.
    pub(crate) values: Option<BTreeMap<Port, Vec<Literal>>>,
    pub(crate) inputs: Vec<(Port, Vec<Literal>)>,
    pub(crate) overrides: Vec<(Value, Literal)>,
    pub(crate) strays: BTreeSet<(u32, u32)>,
    pub(crate) printed: Vec<Printed>,
    pub(crate) steps: u64,
}

impl<'m> Outputs<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        Self {
            module,
            buffers: Vec::new(),
            textures: BTreeMap::new(),
            texels: BTreeMap::new(),
            values: Some(BTreeMap::new()),
            inputs: Vec::new(),
            overrides: Vec::new(),
            strays: BTreeSet::new(),
            printed: Vec::new(),
            steps: 0,
        }
    }

    fn find(&self, at: Binding) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.resource == Some(at))
    }

    /// The bytes of a buffer that the entry point uses.
    pub fn bytes(&self, at: Binding) -> Option<&[u8]> {
        self.find(at).map(|buffer| &buffer.bytes[..])
    }

    /// The scalars of a buffer that the entry point uses, in the order of its type.
    pub fn buffer(&self, at: Binding) -> Option<Vec<f64>> {
        let (Buffer { ty, bytes, .. }, mut all) = (self.find(at)?, Vec::new());
        layout::scalars(self.module, *ty, 0, bytes.len(), &mut |offset, scalar| {
            layout::read(bytes, offset, scalar).map(|it| all.push(it.as_number()))
        });
        Some(all)
    }

    /// The lanes of a [`Builtin`](crate::ir::Builtin) or an [`Io::location`], unless the fragment
    /// was discarded. A function that is no entry point gives its result at location 0.
    pub fn output(&self, which: impl Into<Io>) -> Option<Vec<f64>> {
        let lanes = self.values.as_ref()?.get(&which.into().into())?;
        Some(lanes.iter().map(|lane| lane.as_number()).collect())
    }

    /// What was last written to a texel of a storage texture. Coordinates that it lacks are 0.
    pub fn texel(&self, at: Binding, coords: [u32; 3], layer: u32) -> Option<Vec<f64>> {
        let channels = self.texels.get(&Texel { resource: Some(at), element: 0, coords, layer })?;
        Some(channels.iter().map(|channel| channel.as_number()).collect())
    }

    /// Whether the fragment was discarded.
    pub fn is_discarded(&self) -> bool {
        self.values.is_none()
    }

    /// Whether an index was out of range, where GPUs may differ from the interpreter.
    pub fn went_out_of_range(&self) -> bool {
        !self.strays.is_empty()
    }

    /// What `debugPrintf` printed, in the order of the run.
    pub fn messages(&self) -> Vec<String> {
        let text =
            |(format, args): &Printed| format_message(self.module.printf_format(*format), args);
        self.printed.iter().map(text).collect()
    }

    pub(crate) fn texel_name(
        &self,
        Texel { resource, element, coords: [x, y, z], layer }: Texel,
    ) -> String {
        let name = self.textures.get(&resource).and_then(|&var| self.module.name(var));
        let mut text = name.unwrap_or("texture").to_owned();
        for (is_shown, part) in [
            (element > 0, format!("[{element}]")),
            (z == 0, format!(" at ({x}, {y})")),
            (z > 0, format!(" at ({x}, {y}, {z})")),
            (layer > 0, format!(", layer {layer}")),
        ] {
            _ = text.write_str(if is_shown { &part } else { "" });
        }
        text
    }
}

impl fmt::Display for Outputs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let module = self.module;
        for message in self.messages() {
            writeln!(f, "{}", message.strip_suffix('\n').unwrap_or(&message))?;
        }
        match &self.values {
            Some(values) => {
                for (port, lanes) in values {
                    writeln!(f, "{port} = {}", numbers(lanes))?;
                }
            }
            None => writeln!(f, "discarded")?,
        }
        for buffer in self
            .buffers
            .iter()
            .filter(|it| module.target(it.var).is_some_and(|to| to.access.writes()))
        {
            writeln!(f, "{}", buffer.show(module, &buffer.bytes, usize::MAX))?;
        }
        for (&texel, lanes) in &self.texels {
            writeln!(f, "{} = {}", self.texel_name(texel), numbers(lanes))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Outputs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
