//! Declarations: of variables, structs, blocks and functions.

use shaderpass_runtime::limits::TYPE_DEPTH;
use smallvec::SmallVec;

use super::Parser;
use crate::glsl::read::fault::{Result, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::syntax::{
    Declaration, Declarator, ExprId, ExprKind, Function, List, Qualifier, QualifierKind, StmtId,
    StmtKind,
};
use crate::glsl::read::token::{Keyword, Kind, Token};

impl Parser<'_, '_> {
    /// What stands outside all functions.
    pub(super) fn item(&mut self) -> Result<StmtId> {
        self.skip_hints()?;
        let start = self.token.span;
        if self.eat(Kind::Semicolon)? {
            return Ok(self.syntax.add_stmt(StmtKind::Empty, start));
        }
        let first_declarator = self.syntax.declarators.len();
        let kind = self.declaration()?;
        match kind {
            StmtKind::Function(index) if self.token.kind == Kind::LeftBrace => {
                self.function += 1;
                let statements = self.braces()?;
                self.syntax.functions[index as usize].body = Some((statements, self.previous));
                for local in &mut self.syntax.declarators[first_declarator..] {
                    local.may_change = self.changed_in[local.name] == self.function;
                }
            }
            _ => _ = self.expect(Kind::Semicolon)?,
        }
        Ok(self.syntax.add_stmt(kind, start))
    }

    /// One or the other, without a semicolon.
    pub(super) fn declaration_or_expression(&mut self) -> Result<StmtId> {
        let start = self.token.span;
        let is_declaration =
            matches!(self.token.kind, Kind::Keyword(Keyword::Struct | Keyword::Precision));
        let kind = if is_declaration || self.qualifier()?.is_some() {
            self.declaration()?
        } else {
            let expression = self.expression()?;
            if self.token.kind == Kind::Word && self.could_be_type(expression) {
                let qualifiers = List::append(&mut self.syntax.qualifiers, []);
                self.after_type(qualifiers, expression)?
            } else {
                StmtKind::Expr(expression)
            }
        };
        Ok(self.syntax.add_stmt(kind, start.to(self.previous)))
    }

    fn could_be_type(&self, mut expression: ExprId) -> bool {
        while let ExprKind::Index(element, _) = self.syntax[expression].kind {
            expression = element;
        }
        matches!(self.syntax[expression].kind, ExprKind::Name(_))
    }

    fn declaration(&mut self) -> Result<StmtKind> {
        if self.eat(Kind::Keyword(Keyword::Precision))? {
            let Kind::Keyword(level @ (Keyword::Lowp | Keyword::Mediump | Keyword::Highp)) =
                self.token.kind
            else {
                return Err(self.unexpected("`lowp`, `mediump` or `highp`"));
            };
            self.advance()?;
            return Ok(StmtKind::Precision(level, self.type_specifier()?));
        }
        let qualifiers = self.qualifiers()?;
        let after_word = if self.token.kind == Kind::Word { Some(self.peek()?) } else { None };
        let lacks_type = self.token.kind == Kind::Semicolon
            || matches!(after_word, Some(Kind::Semicolon | Kind::Comma));
        if lacks_type && !qualifiers.is_empty() {
            let declarators = self.declarators(None)?;
            return Ok(StmtKind::Declaration(Declaration { qualifiers, ty: None, declarators }));
        }
        let ty = if after_word == Some(Kind::LeftBrace) {
            let name = self.advance()?;
            let members = self.members()?;
            self.syntax.add_expr(ExprKind::Block(name.name, members), name.span)
        } else {
            self.type_specifier()?
        };
        self.after_type(qualifiers, ty)
    }

    fn after_type(&mut self, qualifiers: List<Qualifier>, ty: ExprId) -> Result<StmtKind> {
        let mut first = None;
        if self.token.kind != Kind::Semicolon {
            let name = self.expect(Kind::Word)?;
            if self.token.kind == Kind::LeftParen {
                return self.prototype(qualifiers, ty, name);
            }
            first = Some(name);
        }
        let declarators = self.declarators(first)?;
        Ok(StmtKind::Declaration(Declaration { qualifiers, ty: Some(ty), declarators }))
    }

    /// The qualifier that the token is. A soft keyword is one only before another word.
    fn qualifier(&mut self) -> Result<Option<Keyword>> {
        let keyword = match self.token.kind {
            Kind::Keyword(keyword) => keyword,
            Kind::Word => {
                let Some(keyword) = self.tokens.names.keyword(self.token.name) else {
                    return Ok(None);
                };
                match self.peek()? {
                    Kind::Word | Kind::Keyword(_) => keyword,
                    // As in `layout(std430) buffer;`.
                    Kind::Semicolon if keyword == Keyword::Buffer => keyword,
                    _ => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        Ok(keyword.is_qualifier().then_some(keyword))
    }

    fn qualifiers(&mut self) -> Result<List<Qualifier>> {
        let start = self.syntax.qualifiers.len();
        while let Some(keyword) = self.qualifier()? {
            let span = self.advance()?.span;
            if keyword == Keyword::Layout {
                self.layout()?;
            } else {
                self.syntax.qualifiers.push(Qualifier { kind: QualifierKind::Word(keyword), span });
            }
        }
        Ok(List::since(start, &self.syntax.qualifiers))
    }

    fn layout(&mut self) -> Result<()> {
        self.expect(Kind::LeftParen)?;
        loop {
            let word = self.expect(Kind::Word)?;
            let value = if self.eat(Kind::Assign)? { Some(self.operand()?) } else { None };
            let kind = QualifierKind::Layout(word.name, value);
            self.syntax.qualifiers.push(Qualifier { kind, span: word.span });
            if !self.eat(Kind::Comma)? {
                return self.expect(Kind::RightParen).map(drop);
            }
        }
    }

    fn type_specifier(&mut self) -> Result<ExprId> {
        let start = self.token.span;
        let mut ty = match self.token.kind {
            Kind::Word => {
                let name = self.advance()?.name;
                self.syntax.add_expr(ExprKind::Name(name), start)
            }
            Kind::Keyword(Keyword::Struct) => {
                self.advance()?;
                let is_named = self.token.kind == Kind::Word;
                let name = if is_named { self.advance()?.name } else { Name::default() };
                let span = self.previous;
                let members = self.members()?;
                self.syntax.add_expr(ExprKind::Struct(name, members), span)
            }
            _ => return Err(self.unexpected("a type")),
        };
        while self.eat(Kind::LeftBracket)? {
            let length = self.in_square_brackets()?;
            ty = self.finish(ExprKind::Index(ty, length), start);
        }
        Ok(ty)
    }

    fn members(&mut self) -> Result<List<Declaration>> {
        let open = self.expect(Kind::LeftBrace)?.span;
        let mut members = SmallVec::<[Declaration; 8]>::new();
        while !self.eat(Kind::RightBrace)? {
            let qualifiers = self.qualifiers()?;
            let ty = Some(self.nest(Self::type_specifier)?);
            let first = self.expect(Kind::Word)?;
            members.push(Declaration {
                qualifiers,
                ty,
                declarators: self.declarators(Some(first))?,
            });
            self.expect(Kind::Semicolon)?;
        }
        if members.is_empty() {
            refuse!(open.to(self.previous), "a struct or a block needs at least one member");
        }
        Ok(List::append(&mut self.syntax.declarations, members))
    }

    /// Names with their brackets and initializers. The first may have been passed.
    fn declarators(&mut self, mut first: Option<Token>) -> Result<List<Declarator>> {
        let start = self.syntax.declarators.len();
        let mut is_more = first.is_some() || self.token.kind != Kind::Semicolon;
        while is_more {
            let name = match first.take() {
                Some(name) => name,
                None => self.expect(Kind::Word)?,
            };
            let mut declarator = self.declarator(name)?;
            if self.eat(Kind::Assign)? {
                declarator.initializer = Some(self.initializer()?);
            }
            self.syntax.declarators.push(declarator);
            is_more = self.eat(Kind::Comma)?;
        }
        Ok(List::since(start, &self.syntax.declarators))
    }

    fn declarator(&mut self, Token { name, span, .. }: Token) -> Result<Declarator> {
        let mut lengths = SmallVec::<[ExprId; 4]>::new();
        while self.eat(Kind::LeftBracket)? {
            if lengths.len() >= TYPE_DEPTH as usize {
                refuse!(span, "arrays and structs nest deeper than the limit of {TYPE_DEPTH}");
            }
            lengths.push(self.in_square_brackets()?);
        }
        let lengths = List::append(&mut self.syntax.expr_lists, lengths);
        Ok(Declarator { name, span, lengths, initializer: None, may_change: true })
    }

    fn prototype(
        &mut self,
        qualifiers: List<Qualifier>,
        result: ExprId,
        Token { name, span, .. }: Token,
    ) -> Result<StmtKind> {
        self.is_function[name] = true;
        self.advance()?;
        self.skip_void()?;
        let mut parameters = SmallVec::<[Declaration; 8]>::new();
        while !self.eat(Kind::RightParen)? {
            if !parameters.is_empty() && !self.eat(Kind::Comma)? {
                return Err(self.unexpected("`,` or `)`"));
            }
            let parameter = self.parameter()?;
            let is_out = |qualifier: &Qualifier| {
                matches!(qualifier.kind, QualifierKind::Word(Keyword::Out | Keyword::Inout))
            };
            if self.syntax[parameter.qualifiers].iter().any(is_out) {
                self.writes_arguments[name] = true;
            }
            parameters.push(parameter);
        }
        self.skip_hints()?;
        let parameters = List::append(&mut self.syntax.declarations, parameters);
        let function = Function { qualifiers, result, name, span, parameters, body: None };
        self.syntax.functions.push(function);
        Ok(StmtKind::Function(self.syntax.functions.len() as u32 - 1))
    }

    /// It has one declarator, whose name may be empty.
    fn parameter(&mut self) -> Result<Declaration> {
        let qualifiers = self.qualifiers()?;
        let ty = self.type_specifier()?;
        let name = if self.token.kind == Kind::Word {
            self.advance()?
        } else {
            Token::new(Kind::Word, Name::default(), self.syntax[ty].span)
        };
        let declarator = self.declarator(name)?;
        let declarators = List::append(&mut self.syntax.declarators, [declarator]);
        Ok(Declaration { qualifiers, ty: Some(ty), declarators })
    }
}
