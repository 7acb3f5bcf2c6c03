//! `#include` and `#line`: which file is being read, and what its lines are called.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass_runtime::limits::FILE_BYTES;

use super::Preprocessor;
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::lex::{Lexer, Spliced};
use crate::glsl::read::token::Kind;

/// How deep `#include` may nest.
const INCLUDE_DEPTH: usize = 200;

/// What an `#include` counts as at least, so that empty files cannot be included without end.
const LEAST_BYTES: usize = 256;

pub struct OpenFile {
    pub lexer: Lexer,
    name: Arc<str>,
    /// What `#line` has last called it.
    alias: Arc<str>,
    /// What to add to the lines passed to get `__LINE__`.
    line_shift: i64,
    /// `__FILE__`.
    pub number: i32,
    /// How many conditional groups were open when it began.
    pub outer_groups: usize,
}

impl OpenFile {
    pub fn first(name: &str, text: &str) -> Self {
        Self::new(name.into(), Spliced::new(text, 0), 0)
    }

    fn new(name: Arc<str>, text: Rc<Spliced>, outer_groups: usize) -> Self {
        let lexer = Lexer::new(text);
        Self { lexer, alias: name.clone(), name, line_shift: 1, number: 0, outer_groups }
    }

    pub fn line(&self) -> i64 {
        i64::from(self.lexer.lines_passed()) + self.line_shift
    }
}

#[derive(Default)]
pub struct Files {
    /// The files that include the current one, outermost first.
    outer: Vec<OpenFile>,
    /// The name that each path led to, from each file.
    found: FxHashMap<(Arc<str>, String), Arc<str>>,
    texts: FxHashMap<Arc<str>, Rc<Spliced>>,
    /// Those with `#pragma once`.
    once: FxHashSet<Arc<str>>,
    /// The offsets that `#line` has marked, which a file that is included again marks again.
    marked: FxHashSet<u32>,
    included_bytes: usize,
}

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, directive: Span) -> Result<()> {
        let Some((path, span)) = self.file.lexer.header_name()? else {
            refuse!(directive, "`#include` needs a path in quotes or in angle brackets");
        };
        self.end_directive("include")?;
        let (name, text) = self.find_file(path.replace('\\', "/"), span)?;
        if self.files.once.contains(&name) {
            return Ok(());
        }
        if self.files.outer.len() >= INCLUDE_DEPTH {
            let message = format!("includes nest deeper than the limit of {INCLUDE_DEPTH}");
            let mut fault = Fault::new(span, message);
            if self.files.outer.iter().any(|file| file.name == name) {
                fault = fault.note(format!("`{name}` includes itself, and has no guard"));
            }
            return Err(fault);
        }
        self.files.included_bytes += text.len().max(LEAST_BYTES);
        if self.files.included_bytes > FILE_BYTES {
            refuse!(span, "includes add more text than the limit of {} MiB", FILE_BYTES >> 20);
        }
        let inner = OpenFile::new(name, text, self.groups.len());
        self.files.outer.push(std::mem::replace(&mut self.file, inner));
        Ok(())
    }

    fn find_file(&mut self, path: String, span: Span) -> Result<(Arc<str>, Rc<Spliced>)> {
        let key = (self.file.name.clone(), path);
        if let Some(name) = self.files.found.get(&key) {
            return Ok((name.clone(), self.files.texts[name].clone()));
        }
        let (from, path) = &key;
        let Some(includes) = &self.options.includes else {
            let cure = "`ReadOptions::includes` supplies the files that a shader may include";
            return Err(Fault::new(span, format!("cannot include `{path}`")).note(cure));
        };
        let (name, text) = match includes.find(path, from) {
            Ok(found) => found,
            Err(cause) => refuse!(span, "cannot include `{path}`: {cause}"),
        };
        if text.len() > FILE_BYTES {
            refuse!(span, "`{name}` is larger than the limit of {} MiB", FILE_BYTES >> 20);
        }
        let name = Arc::<str>::from(name);
        self.files.found.insert(key, name.clone());
        let text = self.files.texts.entry(name.clone()).or_insert_with(|| {
            let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
            self.macros.allow_for_text(text.len());
            Spliced::new(text, self.source.add_file(&*name, text))
        });
        Ok((name, text.clone()))
    }

    /// Goes back to the including file. Returns false if there is none.
    pub(super) fn leave_file(&mut self) -> Result<bool> {
        if let Some(group) = self.groups.get(self.file.outer_groups..).and_then(<[_]>::last) {
            refuse!(group.span, "this has no `#endif`");
        }
        let Some(outer) = self.files.outer.pop() else { return Ok(false) };
        self.file = outer;
        self.is_at_line_start = true;
        Ok(true)
    }

    pub(super) fn include_only_once(&mut self) {
        self.files.once.insert(self.file.name.clone());
    }

    /// Defines the caller's macros, each as a little file of its own.
    pub fn define_options(&mut self) -> Result<()> {
        // The last of one name wins, as on a C compiler's command line.
        let mut seen = FxHashSet::default();
        for (name, replacement) in self.options.defines.iter().rev() {
            if !seen.insert(name) {
                continue;
            }
            let text = format!("{name} {replacement}").replace(['\r', '\n'], " ");
            let start = self.source.add_file("<defines>", &text);
            let definition = OpenFile::new("".into(), Spliced::new(&text, start), 0);
            let shader = std::mem::replace(&mut self.file, definition);
            self.define()?;
            self.file = shader;
        }
        Ok(())
    }

    pub(super) fn line(&mut self, directive: Span) -> Result<()> {
        let line = self.rest_of_line()?;
        let mut tokens = self.expand_line(&line)?;
        if let Some(name) = tokens.pop_if(|last| last.kind == Kind::String) {
            self.file.alias = self.names.text(name.name).trim_matches('"').into();
        }
        let (mut number, rest) = self.evaluate(&tokens, directive)?;
        if !rest.is_empty() {
            self.file.number = self.evaluate_all(rest, directive)?;
        }
        // Before 3.30 it was the number of the directive's own line.
        if !self.settings.is_es && self.settings.version.is_some_and(|version| version < 330) {
            number = number.saturating_add(1);
        }
        let offset = self.file.lexer.offset();
        self.file.line_shift += i64::from(number) - self.file.line();
        if self.files.marked.insert(offset) {
            self.source.mark_line(offset, Some((self.file.alias.clone(), number.max(0) as u32, 1)));
        }
        Ok(())
    }
}
