//! Statements.

use smallvec::SmallVec;

use super::Parser;
use crate::glsl::read::fault::{Fault, Result, refuse};
use crate::glsl::read::syntax::{ExprId, List, StmtId, StmtKind};
use crate::glsl::read::token::{Keyword, Kind};

/// The attributes of `GL_EXT_control_flow_attributes`. They are hints, and change no result.
const HINTS: &str = "unroll dont_unroll loop dependency_infinite dependency_length flatten \
    dont_flatten branch min_iterations max_iterations iteration_multiple peel_count partial_count";

impl Parser<'_, '_> {
    /// The statements between braces.
    pub(super) fn braces(&mut self) -> Result<List<StmtId>> {
        let open = self.expect(Kind::LeftBrace)?.span;
        let mut statements = SmallVec::<[StmtId; 16]>::new();
        while !self.eat(Kind::RightBrace)? {
            if self.token.kind == Kind::End {
                return Err(Fault::new(open, "this `{` has no `}`"));
            }
            statements.push(self.nest(Self::statement)?);
        }
        Ok(List::append(&mut self.syntax.stmt_lists, statements))
    }

    /// The body of an `if` or a loop. With braces, it is they that count as nesting.
    fn body(&mut self) -> Result<StmtId> {
        if self.token.kind == Kind::LeftBrace {
            self.statement()
        } else {
            self.nest(Self::statement)
        }
    }

    fn statement(&mut self) -> Result<StmtId> {
        self.skip_hints()?;
        let start = self.token.span;
        let keyword = match self.token.kind {
            Kind::Keyword(keyword) => Some(keyword),
            Kind::Word => self.soft_statement()?,
            _ => None,
        };
        let kind = match keyword {
            Some(Keyword::If) => self.if_else()?,
            Some(Keyword::Switch) => StmtKind::Switch(self.head()?, self.braces()?),
            Some(Keyword::For) => self.for_loop()?,
            Some(Keyword::While) => self.while_loop()?,
            Some(Keyword::Do) => self.do_while()?,
            Some(keyword @ (Keyword::Case | Keyword::Default)) => {
                self.advance()?;
                let label = if keyword == Keyword::Case { Some(self.expression()?) } else { None };
                self.expect(Kind::Colon)?;
                StmtKind::Label(label)
            }
            Some(Keyword::Return) => {
                self.advance()?;
                StmtKind::Return(self.optional_expression(Kind::Semicolon)?)
            }
            Some(Keyword::Break) => self.lone_word(StmtKind::Break)?,
            Some(Keyword::Continue) => self.lone_word(StmtKind::Continue)?,
            Some(Keyword::Discard | Keyword::TerminateInvocation) => {
                self.lone_word(StmtKind::Discard)?
            }
            Some(Keyword::Demote) => self.lone_word(StmtKind::Demote)?,
            _ if self.token.kind == Kind::LeftBrace => StmtKind::Block(self.braces()?),
            _ => return self.simple_statement(),
        };
        Ok(self.syntax.add_stmt(kind, start.to(self.previous)))
    }

    /// A word that an extension makes a statement, where it stands as one.
    fn soft_statement(&mut self) -> Result<Option<Keyword>> {
        match self.tokens.names.keyword(self.token.name) {
            Some(word @ (Keyword::Demote | Keyword::TerminateInvocation)) => {
                Ok((self.peek()? == Kind::Semicolon).then_some(word))
            }
            _ => Ok(None),
        }
    }

    fn lone_word(&mut self, kind: StmtKind) -> Result<StmtKind> {
        self.advance()?;
        self.expect(Kind::Semicolon)?;
        Ok(kind)
    }

    /// Passes any `[[attributes]]`.
    pub(super) fn skip_hints(&mut self) -> Result<()> {
        while self.token.kind == Kind::LeftBracket && self.peek()? == Kind::LeftBracket {
            self.advance()?;
            self.advance()?;
            loop {
                let word = self.expect(Kind::Word)?;
                let name = self.tokens.names.text(word.name);
                if !HINTS.split(' ').any(|hint| hint == name) {
                    refuse!(word.span, "the attribute `{name}` is not supported");
                }
                if self.eat(Kind::LeftParen)? {
                    self.optional_expression(Kind::RightParen)?;
                }
                if !self.eat(Kind::Comma)? {
                    break;
                }
            }
            self.expect(Kind::RightBracket)?;
            self.expect(Kind::RightBracket)?;
        }
        Ok(())
    }

    /// A declaration, an expression or nothing, with its semicolon.
    fn simple_statement(&mut self) -> Result<StmtId> {
        let start = self.token.span;
        if self.eat(Kind::Semicolon)? {
            return Ok(self.syntax.add_stmt(StmtKind::Empty, start));
        }
        let statement = self.declaration_or_expression()?;
        self.expect(Kind::Semicolon)?;
        Ok(statement)
    }

    fn optional_expression(&mut self, end: Kind) -> Result<Option<ExprId>> {
        let expression = if self.token.kind == end { None } else { Some(self.expression()?) };
        self.expect(end)?;
        Ok(expression)
    }

    /// A keyword, and an expression in brackets.
    fn head(&mut self) -> Result<ExprId> {
        self.advance()?;
        self.expect(Kind::LeftParen)?;
        let inside = self.expression()?;
        self.expect(Kind::RightParen)?;
        Ok(inside)
    }

    fn if_else(&mut self) -> Result<StmtKind> {
        let condition = self.head()?;
        let if_true = self.body()?;
        let has_else = self.eat(Kind::Keyword(Keyword::Else))?;
        let if_false = if has_else { Some(self.body()?) } else { None };
        Ok(StmtKind::If(condition, if_true, if_false))
    }

    fn for_loop(&mut self) -> Result<StmtKind> {
        self.advance()?;
        self.expect(Kind::LeftParen)?;
        let start = Some(self.simple_statement()?);
        let is_endless = self.token.kind == Kind::Semicolon;
        let condition = if is_endless { None } else { Some(self.declaration_or_expression()?) };
        self.expect(Kind::Semicolon)?;
        let step = self.optional_expression(Kind::RightParen)?;
        Ok(StmtKind::Loop { start, condition, step, body: self.body()? })
    }

    fn while_loop(&mut self) -> Result<StmtKind> {
        self.advance()?;
        self.expect(Kind::LeftParen)?;
        let condition = Some(self.declaration_or_expression()?);
        self.expect(Kind::RightParen)?;
        Ok(StmtKind::Loop { start: None, condition, step: None, body: self.body()? })
    }

    fn do_while(&mut self) -> Result<StmtKind> {
        self.advance()?;
        let body = self.body()?;
        if self.token.kind != Kind::Keyword(Keyword::While) {
            return Err(self.unexpected("`while`"));
        }
        let condition = self.head()?;
        self.expect(Kind::Semicolon)?;
        Ok(StmtKind::DoWhile(body, condition))
    }
}
