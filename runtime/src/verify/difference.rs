//! Finding the first value in which two runs differ.

use std::collections::{BTreeMap, BTreeSet};

use super::trial::Subject;
use crate::eval::outputs::{Buffer, number, numbers};
use crate::eval::{Inputs, Outputs, Resource, layout};
use crate::ir::{Literal, Module};

pub struct Comparison<'a> {
    pub subject: &'a Subject<'a>,
    pub inputs: &'a Inputs,
    pub expected: &'a Outputs<'a>,
    pub found: &'a Outputs<'a>,
}

fn declares(module: &Module, resource: Resource) -> bool {
    module.globals().into_iter().any(|var| module.attributes(var).binding == resource)
}

impl Comparison<'_> {
    pub fn first_difference(&self) -> Option<String> {
        self.in_outputs()
            .or_else(|| self.in_buffers())
            .or_else(|| self.in_texels())
            .or_else(|| self.in_messages())
    }

    fn in_messages(&self) -> Option<String> {
        let (old, new) = (&self.expected.printed, &self.found.printed);
        if old.len() != new.len() {
            return Some(format!("it printed {} messages, and now {}", old.len(), new.len()));
        }
        old.iter().zip(new).find_map(|((old_format, old), (new_format, new))| {
            let format = self.subject.before.printf_format(*old_format);
            if format != self.subject.after.printf_format(*new_format) {
                return Some(format!("another message stands in place of {format:?}"));
            }
            self.in_lanes(format_args!("{format:?}"), Some(&old.concat()), Some(&new.concat()))
        })
    }

    fn in_lanes(
        &self,
        name: impl std::fmt::Display,
        old: Option<&Vec<Literal>>,
        new: Option<&Vec<Literal>>,
    ) -> Option<String> {
        let agree = |(old, new): (&Vec<_>, &Vec<_>)| {
            old.len() == new.len()
                && old.iter().zip(new).all(|(&x, &y)| self.subject.verifier.agree(x, y))
        };
        let show =
            |lanes: Option<&Vec<_>>| lanes.map_or("not written".into(), |lanes| numbers(lanes));
        (!old.zip(new).is_some_and(agree))
            .then(|| format!("{name} was {}, and is now {}", show(old), show(new)))
    }

    /// Whether what is written to a resource counts. That to a new one does not.
    fn is_compared(&self, resource: Resource) -> bool {
        let Subject { before, after, licence, .. } = *self.subject;
        declares(before, resource)
            && (!licence.drops_outputs || licence.moves_bindings || declares(after, resource))
    }

    fn in_outputs(&self) -> Option<String> {
        match (&self.expected.values, &self.found.values) {
            (None, None) => None,
            (None, Some(_)) => Some("the fragment was discarded, and now is not".into()),
            (Some(_), None) => Some("the fragment is now discarded".into()),
            (Some(old), Some(new)) => (old.iter())
                .filter(|(port, _)| !self.subject.licence.drops_outputs || new.contains_key(port))
                .find_map(|(port, lanes)| self.in_lanes(port, Some(lanes), new.get(port))),
        }
    }

    fn in_buffers(&self) -> Option<String> {
        let mut pairs = BTreeMap::<_, [Option<&Buffer>; 2]>::new();
        for (side, run) in [self.expected, self.found].into_iter().enumerate() {
            for buffer in &run.buffers {
                pairs.entry((buffer.resource, buffer.element)).or_default()[side] = Some(buffer);
            }
        }
        pairs.into_iter().find_map(|(key, [old, new])| {
            // One that a run does not use is as it was given.
            let given = self.inputs.buffers.get(&key)?;
            let bytes = [old, new].map(|side| side.map_or(&given[..], |it| &it.bytes));
            let written = old.into_iter().chain(new).flat_map(|it| &it.written);
            let differing = written.filter_map(|(&offset, &scalar)| {
                let (x, y) = layout::read(bytes[0], offset, scalar)
                    .zip(layout::read(bytes[1], offset, scalar))?;
                // A float that only passed through the other side's integers is still a float.
                let is_typed_anew =
                    old.is_some_and(|it| it.written.get(&offset).is_some_and(|&own| own != scalar));
                (!is_typed_anew && !self.subject.verifier.agree(x, y)).then_some((offset, x, y))
            });
            let (offset, x, y) = differing.min_by_key(|it| it.0)?;
            if !self.is_compared(key.0) {
                return None;
            }
            let (buffer, module) = old
                .map(|it| (it, self.expected.module))
                .or(new.map(|it| (it, self.found.module)))?;
            let (name, path) = (buffer.name(module), layout::path(module, buffer.ty, offset));
            Some(format!("{name}{path} was {}, and is now {}", number(x), number(y)))
        })
    }

    fn in_texels(&self) -> Option<String> {
        let (old, new) = (&self.expected.texels, &self.found.texels);
        BTreeSet::from_iter(old.keys().chain(new.keys())).into_iter().find_map(|texel| {
            let run = if old.contains_key(texel) { self.expected } else { self.found };
            let name = std::fmt::from_fn(|f| f.write_str(&run.texel_name(*texel)));
            let difference = self.in_lanes(name, old.get(texel), new.get(texel))?;
            self.is_compared(texel.resource).then_some(difference)
        })
    }
}
