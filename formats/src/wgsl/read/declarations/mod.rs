//! What stands at module scope, and the order in which it is read.

mod attributes;
mod directives;
mod functions;
mod interface;
mod linear_indices;
mod outline;
mod structs;
mod types;
mod values;

pub use attributes::Place;
pub use directives::{Extension, Extensions};
pub use functions::Callee;
pub use types::TypeTable;

use super::reader::{Read, Reader};
use super::scope::Meaning;
use super::text::Kind;
use outline::Declaration;

impl Reader<'_> {
    /// Reads the whole shader.
    pub fn declarations(&mut self) -> Read<()> {
        self.directives()?;
        let (all, fault) = self.outline();
        let outcome = self.read_in_order(&all);
        let Some((place, fault)) = fault else { return outcome };
        // A stray or missing bracket spoils the outline later than it spoils the grammar. Any other
        // error may only come of the spoilt outline.
        match outcome {
            Err(error) if self.is_ungrammatical.get() && self.at <= place => Err(error),
            _ => {
                self.is_ungrammatical.set(true);
                Err(fault)
            }
        }
    }

    fn read_in_order(&mut self, all: &[Declaration]) -> Read<()> {
        self.is_ungrammatical.set(false);
        let mut progress = vec![Progress::Waiting; all.len()];
        // Overrides come first in the root block, so that all else can follow them.
        for wants_overrides in [true, false] {
            for (index, declaration) in all.iter().enumerate() {
                if declaration.keyword != Kind::Fn
                    && (declaration.keyword == Kind::Override) == wants_overrides
                    && progress[index] == Progress::Waiting
                {
                    self.read_with_dependencies(all, index, &mut progress)?;
                }
            }
        }
        for declaration in all.iter().filter(|it| it.keyword == Kind::Fn) {
            self.at = declaration.first;
            self.signature()?;
        }
        for callee in 0..self.callees.len() {
            self.function_body(callee)?;
        }
        Ok(())
    }

    /// A search in depth, with a stack of its own, since a chain of constants can be long.
    fn read_with_dependencies(
        &mut self,
        all: &[Declaration],
        first: usize,
        progress: &mut [Progress],
    ) -> Read<()> {
        progress[first] = Progress::Open;
        let mut open = smallvec::SmallVec::<[_; 8]>::from_elem((first, all[first].first), 1);
        while let Some((index, next_token)) = open.last_mut() {
            let Some((token, needed)) = self.next_dependency(all, *index, *next_token) else {
                progress[*index] = Progress::Done;
                self.declaration(&all[*index])?;
                open.pop();
                continue;
            };
            *next_token = token + 1;
            if progress[needed] == Progress::Open {
                let cycle =
                    open.iter().map(|&(index, _)| index).skip_while(|&index| index != needed);
                let names: Vec<_> = cycle
                    .chain([needed])
                    .map(|it| self.spelling(self.tokens[all[it].name]))
                    .collect();
                let error = self.error(
                    self.tokens[token].span(),
                    format_args!("`{}` depends on itself", names[0]),
                );
                return Err(if (3..20).contains(&names.len()) {
                    error.note(names.join(" needs "))
                } else {
                    error
                });
            }
            progress[needed] = Progress::Open;
            open.push((needed, all[needed].first));
        }
        Ok(())
    }

    /// The next token of a declaration that names one that has yet to be read, and that one.
    fn next_dependency(
        &self,
        all: &[Declaration],
        index: usize,
        from: usize,
    ) -> Option<(usize, usize)> {
        let (declaration, mut at) = (&all[index], from);
        while at < declaration.end {
            let token = self.tokens[at];
            match (token.kind, self.scopes.get(token.name)) {
                (Kind::At, _) if attributes::takes_words(self.spelling(self.tokens[at + 1])) => {
                    at = self.after_attribute(at) - 1;
                }
                (Kind::At | Kind::Period, _) => at += 1,
                (Kind::Identifier, Meaning::Pending(needed))
                    if at != declaration.name
                        && self.tokens[at + 1].kind != Kind::Colon
                        && all[needed as usize].keyword != Kind::Fn =>
                {
                    return Some((at, needed as usize));
                }
                _ => {}
            }
            at += 1;
        }
        None
    }

    fn declaration(&mut self, declaration: &Declaration) -> Read<()> {
        self.at = declaration.first;
        match declaration.keyword {
            Kind::Var => self.global_variable()?,
            Kind::Override => self.override_declaration()?,
            keyword => {
                self.attributes(Place::Declaration(keyword))?;
                match keyword {
                    Kind::Struct => return self.struct_declaration(),
                    Kind::Alias => self.alias()?,
                    Kind::Const => self.const_declaration()?,
                    _ => self.const_assert()?,
                }
            }
        }
        self.expect(Kind::Semicolon)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    /// Its dependencies are being read.
    Open,
    Done,
}
