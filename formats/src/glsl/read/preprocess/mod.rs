//! The preprocessor. The parser pulls tokens from it one by one, so a file is never held expanded.
//!
//! A token from the body of a macro takes the place of the macro's use, and one from an argument
//! keeps its own. So every place is a line that the author would look at.

mod condition;
mod directives;
mod extensions;
mod files;
mod macros;

use rustc_hash::FxHashMap;
use shaderpass_runtime::ir::{Source, Stage};

use self::directives::Group;
use self::files::{Files, OpenFile};
use self::macros::Macros;
use super::fault::{Fault, Result, Span, Warnings, refuse};
use super::names::{Name, Names};
use super::token::{Kind, Token};
use crate::ReadOptions;

/// What the directives say of the whole shader.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// The number of `#version`.
    pub version: Option<u32>,
    pub is_es: bool,
    pub is_compatibility: bool,
    pub stage: Option<Stage>,
    /// `#pragma STDGL invariant(all)`.
    pub is_all_invariant: bool,
}

pub struct Preprocessor<'a> {
    pub names: Names,
    pub source: Source,
    pub settings: Settings,
    pub warnings: Warnings,
    options: &'a ReadOptions,
    file: OpenFile,
    files: Files,
    is_at_line_start: bool,
    /// The conditional groups that are open.
    groups: Vec<Group>,
    macros: Macros,
    /// The tokens that come before the rest of the file, last first.
    waiting: Vec<Token>,
    /// The extensions that the shader enables and that we lack.
    lacking: FxHashMap<Name, Span>,
}

impl<'a> Preprocessor<'a> {
    /// `stage` holds until a `#pragma` says otherwise.
    pub fn new(name: &str, text: &str, stage: Option<Stage>, options: &'a ReadOptions) -> Self {
        let mut names = Names::new();
        Self {
            macros: Macros::new(&mut names, text.len()),
            names,
            source: Source::text(name, text),
            settings: Settings { stage, ..Settings::default() },
            warnings: Warnings::default(),
            options,
            file: OpenFile::first(name, text),
            files: Files::default(),
            is_at_line_start: true,
            groups: Vec::new(),
            waiting: Vec::new(),
            lacking: FxHashMap::default(),
        }
    }

    /// The next token of the expanded text.
    #[inline]
    pub fn next(&mut self) -> Result<Token> {
        loop {
            let mut token = self.next_unexpanded()?;
            if token.kind != Kind::Word || !self.expand(&mut token)? {
                return Ok(token);
            }
        }
    }

    #[inline]
    fn next_unexpanded(&mut self) -> Result<Token> {
        while let Some(token) = self.waiting.pop() {
            if token.kind != Kind::EndOfMacro {
                return Ok(token);
            }
            self.macros.end_expansion(token.name);
        }
        loop {
            let token = self.file.lexer.next(&mut self.names)?;
            match token.kind {
                Kind::Newline => self.is_at_line_start = true,
                Kind::Hash if self.is_at_line_start => self.directive(token.span)?,
                Kind::End => {
                    if !self.leave_file()? {
                        return Ok(token);
                    }
                }
                _ => {
                    self.is_at_line_start = false;
                    return Ok(token);
                }
            }
        }
    }

    /// The rest of the line of a directive, unexpanded. Its end is passed.
    fn rest_of_line(&mut self) -> Result<Vec<Token>> {
        let mut tokens = Vec::new();
        loop {
            let token = self.file.lexer.next(&mut self.names)?;
            if matches!(token.kind, Kind::Newline | Kind::End) {
                return Ok(tokens);
            }
            tokens.push(token);
        }
    }

    fn expect_word(&mut self, wanted: &str) -> Result<Token> {
        let token = self.file.lexer.next(&mut self.names)?;
        if token.kind != Kind::Word {
            refuse!(token.span, "expected {wanted}, but found {}", token.describe(&self.names));
        }
        Ok(token)
    }

    /// Adds to an error what the preprocessor knows of it.
    pub fn explain(&self, mut fault: Fault) -> Fault {
        let Span { start, end } = fault.span();
        let (_, text, first) = self.source.file_at(start);
        let marked =
            text.and_then(|text| text.get((start - first) as usize..(end - first) as usize));
        if let Some(name) = marked.and_then(|word| self.names.find(word))
            && let Some(definition) = self.macros.definition(name)
            && definition != fault.span()
        {
            fault = fault.and(definition, "the macro is defined here");
        }
        let mut lacking: Vec<_> = self.lacking.iter().collect();
        lacking.sort_by_key(|(_, span)| span.start);
        for (&name, _) in lacking.into_iter().take(8) {
            let name = self.names.text(name);
            fault = fault.note(format!("the shader enables `{name}`, which is not supported"));
        }
        fault
    }
}
