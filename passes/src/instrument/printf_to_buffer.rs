use shaderpass::Diagnostic;
use shaderpass::internals::format_message;
use shaderpass::prelude::*;

use super::stages::find_sites;
use super::{add_buffer, foreign_buffer, words_of};

/// The members of the buffer. A message is the number of its site, from 1, and then its lanes.
const TAKEN: u32 = 0;
const DROPPED: u32 = 1;
const WORDS: u32 = 2;

const NO_ROOM: u32 = u32::MAX;

/// The calls that [`PrintfToBuffer`] replaced, and the key to its buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PrintfSites {
    /// Where the buffer is bound. There is none if nothing prints.
    pub binding: Option<Binding>,
    sites: Vec<Site>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Site {
    format: String,
    place: Option<Place>,
    /// The type and the number of lanes of each.
    arguments: Vec<(Scalar, u32)>,
}

/// What a run printed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Printout {
    /// Each text, with the place of its call. Those of one invocation are in order.
    pub messages: Vec<(String, Option<Place>)>,
    /// How many more did not fit in the buffer.
    pub dropped: u32,
}

impl PrintfSites {
    /// The messages, from the bytes of the buffer after a run.
    pub fn decode(&self, bytes: &[u8]) -> Result<Printout, Diagnostic> {
        let all = words_of(bytes, WORDS as usize)?;
        let (taken, dropped) = (all[TAKEN as usize] as usize, all[DROPPED as usize]);
        let mut words = all[WORDS as usize..].iter().copied().take(taken);
        let mut messages = Vec::new();
        while let Some(number @ 1..) = words.next() {
            let site = self.sites.get(number as usize - 1).ok_or_else(foreign_buffer)?;
            let mut args = Vec::new();
            for &(scalar, lanes) in &site.arguments {
                let lanes: Option<_> = (0..lanes).map(|_| read_lane(scalar, &mut words)).collect();
                args.push(lanes.ok_or_else(foreign_buffer)?);
            }
            messages.push((format_message(&site.format, &args), site.place.clone()));
        }
        Ok(Printout { messages, dropped })
    }
}

/// Has each `debugPrintf` write its numbers to a buffer, and returns the key to that buffer.
///
/// The host chooses its size: 8 bytes, and for each message 4 and another 4 for each lane, or 8 for
/// a lane of 64 bits. A message that does not fit is dropped whole, and is counted. A vertex stage
/// cannot write a buffer in WebGPU, so its calls are removed, each with a remark.
#[pass(changes_behavior)]
pub fn printf_to_buffer(
    module: &mut Module,
    /// The group whose lowest free binding the buffer gets.
    #[option(default = 3)]
    group: u32,
) -> PassResult<PrintfSites> {
    let [calls, of_vertex] =
        find_sites(module, |it, inst| matches!(it.op(inst), Op::DebugPrintf(_)));
    for call in of_vertex {
        module.remark(call, "this prints nothing, since a vertex stage cannot write a buffer");
        module.remove(call);
    }
    let mut sites = Vec::new();
    if calls.is_empty() {
        return Ok(PrintfSites { binding: None, sites });
    }
    let count = module.atomic_type(Scalar::U32);
    let words = module.array_type(Type::U32, ArrayLength::Runtime);
    let members = [("taken", count), ("dropped", count), ("words", words)];
    let log = module.add_struct("Printed", members.map(|(name, ty)| Member::new(name, ty)));
    let (buffer, binding) = add_buffer(module, "printed", group, log)?;
    let reserve = add_reserver(module, buffer);
    for call in calls {
        let (Op::DebugPrintf(format), args) = (module.op(call), module.operands(call).to_vec())
        else {
            continue;
        };
        sites.push(Site {
            format: module.printf_format(format).to_owned(),
            place: module.place(call),
            arguments: args.iter().filter_map(|&arg| module.ty(arg).as_lanes()).collect(),
        });
        let b = module.before(call);
        let mut message = vec![b.operand(sites.len() as u32)];
        message.extend(args.into_iter().flat_map(|arg| words_for(&b, arg)));
        let start = b.operand(b.call(reserve, [message.len() as u32]));
        b.if_then(b.ne(start, NO_ROOM), || {
            for (offset, word) in (0_u32..).zip(message) {
                let index = if offset == 0 { start } else { b.add(start, offset) };
                b.store(b.access(buffer, [b.operand(WORDS), index]), word);
            }
        });
        module.remove(call);
    }
    Ok(PrintfSites { binding: Some(binding), sites })
}

fn words_for(b: &Builder<'_>, value: Value) -> Vec<Value> {
    match b.ty(value).as_lanes() {
        Some((_, lanes @ 2..)) => {
            (0..lanes).flat_map(|it| words_for(b, b.access(value, [it]))).collect()
        }
        Some((scalar, _)) if scalar.size() == 8 => words_for(b, b.bitcast(value, Type::VEC2U)),
        Some((scalar, _)) if scalar.is_float() => {
            vec![b.bitcast(b.convert(value, Scalar::F32), Type::U32)]
        }
        _ => vec![b.convert(value, Scalar::U32)],
    }
}

fn read_lane(scalar: Scalar, words: &mut impl Iterator<Item = u32>) -> Option<Literal> {
    let word = words.next()?;
    Some(match scalar {
        Scalar::F16 => {
            Literal::from_bits(scalar, half::f16::from_f32(f32::from_bits(word)).to_bits().into())
        }
        _ if scalar.size() == 8 => {
            Literal::from_bits(scalar, u64::from(words.next()?) << 32 | u64::from(word))
        }
        _ if scalar.size() == 2 => Literal::from_bits(scalar, u64::from(word & 0xffff)),
        _ => Literal::from_bits(scalar, word.into()),
    })
}

/// A function that takes room for a message, and gives its start. Once the buffer is full, no more
/// is taken, so that the count cannot wrap.
fn add_reserver(module: &mut Module, buffer: Value) -> Function {
    let function = module.add_function("reserve_message", Some(Type::U32));
    let length = module.add_param(function, "length", Type::U32);
    let b = module.at_start(function);
    let (taken, room) = (b.access(buffer, [TAKEN]), b.array_length(b.access(buffer, [WORDS])));
    b.if_then(b.lt(b.atomic_load(taken), room), || {
        let start = b.named("start", b.atomic_add(taken, length));
        b.if_then(b.le(b.add(start, length), room), || b.return_value(start));
    });
    b.atomic_add(b.access(buffer, [DROPPED]), 1);
    b.return_value(NO_ROOM);
    function
}
