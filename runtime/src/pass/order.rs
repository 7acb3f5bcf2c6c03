//! Which orders of passes their declarations forbid.
//!
//! It is all `const`, so that `pipeline!` and the pipeline builder share the rules and the words.

use super::PassInfo;
use crate::ir::Capability;

/// A message that constant evaluation can build.
pub struct Message {
    bytes: [u8; 1024],
    len: usize,
}

impl Message {
    /// Leaves out the parts that do not fit.
    pub(crate) const fn of(mut parts: &[&str]) -> Self {
        let mut message = Self { bytes: [0; 1024], len: 0 };
        while let [part, rest @ ..] = parts {
            let free = message.bytes.split_at_mut(message.len).1;
            if let Some((room, _)) = free.split_at_mut_checked(part.len()) {
                room.copy_from_slice(part.as_bytes());
                message.len += part.len();
            }
            parts = rest;
        }
        message
    }

    /// The text.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => "",
        }
    }
}

pub(crate) const fn same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    // From the end, where ids differ.
    while let ([more_a @ .., x], [more_b @ .., y]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (more_a, more_b);
    }
    a.is_empty() && b.is_empty()
}

const fn find<'a>(mut passes: &[&'a PassInfo], id: &str) -> Option<&'a PassInfo> {
    while let [pass, rest @ ..] = passes {
        if same(pass.id, id) {
            return Some(pass);
        }
        passes = rest;
    }
    None
}

/// The pass whose form may be in the module after these have run.
const fn source_of<'a>(
    mut passes: &[&'a PassInfo],
    capability: Capability,
) -> Option<&'a PassInfo> {
    while let [earlier @ .., pass] = passes {
        if pass.removes.contains(capability) {
            return None;
        }
        if pass.adds.contains(capability) {
            return Some(pass);
        }
        passes = earlier;
    }
    None
}

const fn conflict_at(passes: &[&PassInfo], index: usize) -> Option<Message> {
    let (before, from_here) = passes.split_at(index);
    let (pass, name) = (from_here[0], from_here[0].name());
    let mut capabilities = Capability::ALL;
    while let [capability, rest @ ..] = capabilities {
        if !pass.accepts().contains(*capability)
            && let Some(source) = source_of(before, *capability)
        {
            let (source, capability) = (source.name(), capability.name());
            #[rustfmt::skip]
            return Some(Message::of(&[
                "`", name, "` cannot run after `", source, "`, which adds ", capability,
                "; move it before `", source, "`, or declare `allows(", capability, ")` on it",
            ]));
        }
        capabilities = rest;
    }
    let mut after = pass.after;
    while let [(id, _), rest @ ..] = after {
        if find(before, id).is_none()
            && let Some(other) = find(from_here.split_at(1).1, id)
        {
            let other = other.name();
            #[rustfmt::skip]
            return Some(Message::of(&[
                "`", name, "` must run after `", other, "`; move `", other, "` before it",
            ]));
        }
        after = rest;
    }
    let mut later = pass.before;
    while let [(id, _), rest @ ..] = later {
        if find(before, pass.id).is_none()
            && let Some(other) = find(before, id)
        {
            let other = other.name();
            #[rustfmt::skip]
            return Some(Message::of(&[
                "`", name, "` must run before `", other, "`; move `", other, "` after it",
            ]));
        }
        later = rest;
    }
    None
}

/// The first pass that may not stand where it does, and why.
pub const fn first_conflict(passes: &[&PassInfo]) -> Option<(usize, Message)> {
    let mut index = 0;
    while index < passes.len() {
        if let Some(message) = conflict_at(passes, index) {
            return Some((index, message));
        }
        index += 1;
    }
    None
}
