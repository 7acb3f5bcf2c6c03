//! What each variable of a function holds, as the walk goes through its blocks.
//!
//! Where paths meet, a variable depends on what it held on each. Copying every variable at each
//! `if` or `break` would be quadratic. So changes go in a log, which is undone at the end of each
//! block, and a path brings to a meeting only what has changed since the path before it.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::graph::{Graph, Node};

/// Numbered in the order of declaration. What pointer parameters point to comes first.
pub type Variable = u32;

#[derive(Default)]
pub struct Variables {
    contents: Vec<Node>,
    /// Each change that has not been undone, with what it replaced.
    log: Vec<(Variable, Node)>,
}

/// A point where paths meet: the end of an `if`, a `switch`, a loop, its body, or a function.
pub struct Meeting {
    /// The length of the log where the paths part.
    parting: usize,
    /// Variables from this one on are out of scope here.
    first_inner: Variable,
    /// How much of the log earlier paths have brought.
    brought: usize,
    /// The variables whose changes were brought, and have been undone since.
    undone: Vec<Variable>,
    /// What each variable that differs on some path holds here.
    contents: FxHashMap<Variable, Node>,
    pub is_reached: bool,
}

impl Variables {
    pub fn get(&self, variable: Variable) -> Node {
        self.contents.get(variable as usize).copied().unwrap_or_default()
    }

    /// The variables that have been declared so far are those below this.
    pub fn count(&self) -> Variable {
        self.contents.len() as Variable
    }

    /// Sets a variable, and declares it if it is new.
    pub fn set(&mut self, variable: Variable, contents: Node) {
        if variable >= self.count() {
            self.contents.resize(variable as usize + 1, Node::UNIFORM);
        }
        let old = std::mem::replace(&mut self.contents[variable as usize], contents);
        if old != contents {
            self.log.push((variable, old));
        }
    }

    /// A meeting of paths that part here, for the variables below `first_inner`.
    pub fn part(&self, first_inner: Variable) -> Meeting {
        Meeting {
            parting: self.log.len(),
            first_inner,
            brought: self.log.len(),
            undone: Vec::new(),
            contents: FxHashMap::default(),
            is_reached: false,
        }
    }

    /// Takes the present path to a meeting.
    pub fn arrive(&self, meeting: &mut Meeting, graph: &mut Graph) {
        for variable in meeting.undone.drain(..) {
            if let Some(held) = meeting.contents.get_mut(&variable) {
                *held = graph.join(*held, self.get(variable));
            }
        }
        for &(variable, old) in &self.log[meeting.brought..] {
            if variable >= meeting.first_inner {
                continue;
            }
            let held = match meeting.contents.entry(variable) {
                Entry::Occupied(held) => held.into_mut(),
                // This is its first change, so the earlier paths left it as it was.
                Entry::Vacant(room) if meeting.is_reached => room.insert(old),
                Entry::Vacant(room) => room.insert(Node::UNIFORM),
            };
            *held = graph.join(*held, self.get(variable));
        }
        meeting.brought = self.log.len();
        meeting.is_reached = true;
    }

    /// Goes back to where the paths to `meetings[own]` part. `open` are the meetings that a path
    /// can have reached since.
    pub fn rewind(&mut self, meetings: &mut [Meeting], own: usize, open: &[usize]) {
        let parting = meetings[own].parting;
        for &index in open {
            let meeting = &mut meetings[index];
            if meeting.brought > parting {
                let changes = &self.log[parting..meeting.brought];
                meeting.undone.extend(changes.iter().map(|&(variable, _)| variable));
                meeting.brought = parting;
            }
        }
        for (variable, old) in self.log.drain(parting..).rev() {
            self.contents[variable as usize] = old;
        }
    }

    /// Goes on from a meeting, after rewinding to where its paths part.
    pub fn resume(&mut self, meeting: Meeting) {
        for (variable, contents) in meeting.contents {
            self.set(variable, contents);
        }
    }
}
