//! The directives, and the skipping of conditional groups.

use shaderpass_runtime::__private::did_you_mean;
use shaderpass_runtime::ir::Stage;

use super::Preprocessor;
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::token::{Kind, Token};

const DIRECTIVES: &str =
    "define undef if ifdef ifndef elif else endif error pragma extension version line include";

/// An `#if` whose `#endif` is yet to come.
pub struct Group {
    pub span: Span,
    /// Whether one of its branches has been taken.
    is_settled: bool,
    has_else: bool,
}

impl Preprocessor<'_> {
    /// Obeys the directive whose `#` was just read, to the end of its line.
    #[inline(never)]
    pub(super) fn directive(&mut self, hash: Span) -> Result<()> {
        let word = self.file.lexer.next(&mut self.names)?;
        if matches!(word.kind, Kind::Newline | Kind::End) {
            return Ok(());
        }
        let span = hash.to(word.span);
        match word.spelling(&self.names) {
            "define" => self.define(),
            "undef" => {
                let name = self.expect_word("the name of a macro")?;
                self.undefine(name)?;
                self.end_directive("undef")
            }
            "if" => {
                let holds = self.condition(span)?;
                self.open_group(span, holds)
            }
            "ifdef" => self.if_defined(span, "ifdef", true),
            "ifndef" => self.if_defined(span, "ifndef", false),
            "elif" | "else" => {
                self.next_branch(word)?;
                self.skip_group()
            }
            "endif" => self.close_group(word),
            "error" => {
                refuse!(span, "the shader reached an `#error`: {}", self.file.lexer.message())
            }
            "pragma" => self.pragma(),
            "extension" => self.extension(span),
            "version" => self.version(span),
            "line" => self.line(span),
            "include" => self.include(span),
            other => {
                let hint = did_you_mean(other, DIRECTIVES.split(' '));
                refuse!(word.span, "there is no directive `#{other}`{hint}")
            }
        }
    }

    pub(super) fn end_directive(&mut self, directive: &str) -> Result<()> {
        if let Some(extra) = self.rest_of_line()?.first() {
            let message = format!("the rest of the line after `#{directive}` has no effect");
            self.warnings.push(Fault::new(extra.span, message));
        }
        Ok(())
    }

    fn if_defined(&mut self, span: Span, directive: &str, wanted: bool) -> Result<()> {
        let name = self.expect_word("the name of a macro")?.name;
        self.end_directive(directive)?;
        self.open_group(span, self.is_defined(name) == wanted)
    }

    fn open_group(&mut self, span: Span, holds: bool) -> Result<()> {
        self.groups.push(Group { span, is_settled: holds, has_else: false });
        if holds { Ok(()) } else { self.skip_group() }
    }

    fn innermost_group(&mut self, word: Token) -> Result<&mut Group> {
        match self.groups[self.file.outer_groups..].last_mut() {
            Some(group) => Ok(group),
            None => refuse!(word.span, "this `#{}` has no `#if`", self.names.text(word.name)),
        }
    }

    fn close_group(&mut self, word: Token) -> Result<()> {
        self.innermost_group(word)?;
        self.groups.pop();
        self.end_directive("endif")
    }

    /// Reads an `#elif` or an `#else`, and returns whether its branch is taken.
    fn next_branch(&mut self, word: Token) -> Result<bool> {
        let is_else = self.names.text(word.name) == "else";
        let group = self.innermost_group(word)?;
        if std::mem::replace(&mut group.has_else, is_else) {
            refuse!(word.span, "nothing but `#endif` can follow an `#else`");
        }
        if group.is_settled {
            self.file.lexer.skip_line()?;
            return Ok(false);
        }
        let is_taken = if is_else {
            self.end_directive("else")?;
            true
        } else {
            self.condition(word.span)?
        };
        self.innermost_group(word)?.is_settled = is_taken;
        Ok(is_taken)
    }

    /// Passes lines, up to a branch that is taken or the end of the innermost group.
    fn skip_group(&mut self) -> Result<()> {
        let mut depth = 0_usize;
        loop {
            if let Some(word) = self.directive_word()? {
                match self.names.text(word.name) {
                    "if" | "ifdef" | "ifndef" => depth += 1,
                    "endif" if depth == 0 => return self.close_group(word),
                    "endif" => depth -= 1,
                    "elif" | "else" if depth == 0 => {
                        if self.next_branch(word)? {
                            return Ok(());
                        }
                        continue;
                    }
                    _ => {}
                }
            }
            // At the end of the file, `leave_file` reports the open group.
            if !self.file.lexer.skip_line()? {
                return Ok(());
            }
        }
    }

    /// The word after the `#` that starts this line, if there is one.
    fn directive_word(&mut self) -> Result<Option<Token>> {
        let lexer = &mut self.file.lexer;
        lexer.skip_blanks()?;
        if lexer.peek_byte() != Some(b'#') || lexer.next(&mut self.names)?.kind != Kind::Hash {
            return Ok(None);
        }
        lexer.skip_blanks()?;
        if !lexer.peek_byte().is_some_and(|byte| byte.is_ascii_alphabetic()) {
            return Ok(None);
        }
        lexer.next(&mut self.names).map(Some)
    }

    /// The specification has every pragma that is not known ignored.
    fn pragma(&mut self) -> Result<()> {
        let line = self.rest_of_line()?;
        let words: Vec<_> = line.iter().map(|token| token.spelling(&self.names)).collect();
        match words[..] {
            ["once"] => self.include_only_once(),
            ["STDGL", "invariant", "(", "all", ")"] => self.settings.is_all_invariant = true,
            ["shader_stage", "(", stage, ")"] => {
                let Some(&stage) = Stage::ALL.iter().find(|known| known.name() == stage) else {
                    let message = format!("the stage `{stage}` is not supported");
                    let cure = "the stages are `vertex`, `fragment` and `compute`";
                    return Err(Fault::new(line[2].span, message).note(cure));
                };
                self.settings.stage = self.options.stage.or(Some(stage));
            }
            ["shader_stage", ..] => {
                refuse!(line[0].span, "expected a stage in brackets, as in `shader_stage(vertex)`")
            }
            _ => {}
        }
        Ok(())
    }

    fn version(&mut self, span: Span) -> Result<()> {
        let line = self.rest_of_line()?;
        let words: Vec<_> = line.iter().map(|token| token.spelling(&self.names)).collect();
        let (number, profile) = match words[..] {
            [number] => (number, ""),
            [number, profile @ ("core" | "compatibility" | "es")] => (number, profile),
            _ => refuse!(span, "expected a version such as `450`, `460 core` or `320 es`"),
        };
        let version = number.parse::<u32>().ok();
        let is_es = profile == "es";
        match version {
            Some(310 | 320) if is_es => {}
            Some(140 | 150 | 330 | 400 | 410 | 420 | 430 | 440 | 450 | 460) if !is_es => {}
            Some(100 | 110 | 120 | 130 | 300) => {
                let message = format!("GLSL for Vulkan has no version {number}");
                let cure = "start it with `#version 450` or `#version 310 es`";
                return Err(Fault::new(line[0].span, message).of_opengl(cure));
            }
            _ => refuse!(line[0].span, "GLSL has no version `{}`", words.join(" ")),
        }
        if self.settings.version.is_some() && self.settings.version != version {
            refuse!(span, "the shader already has another version");
        }
        self.settings.version = version;
        self.settings.is_es = is_es;
        self.settings.is_compatibility = profile == "compatibility";
        Ok(())
    }
}
