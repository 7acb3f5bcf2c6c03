//! The syntax tree, in flat arenas.
//!
//! A type is parsed as an expression: `vec2[3]` is an index into a name. So the parser needs no
//! table of types to tell a declaration from a statement, or a constructor from a call.

use std::marker::PhantomData;
use std::ops::Index;

use shaderpass_runtime::ir::BinaryOp;

use super::fault::Span;
use super::names::Name;
use super::token::Keyword;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ExprId(u32);

#[derive(Clone, Copy)]
pub struct StmtId(u32);

/// Neighbours in the arena of `T`.
pub struct List<T> {
    start: u32,
    end: u32,
    of: PhantomData<T>,
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> List<T> {
    /// What was pushed on an arena since it had this length.
    pub fn since(start: usize, arena: &[T]) -> Self {
        Self { start: start as u32, end: arena.len() as u32, of: PhantomData }
    }

    pub fn append(arena: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = arena.len();
        arena.extend(items);
        Self::since(start, arena)
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

#[derive(Clone, Copy)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum ExprKind {
    Name(Name),
    Number(Name),
    Bool(bool),
    /// With its quotes.
    String(Name),
    Unary(Prefix, ExprId),
    /// `++` or `--`, as an addition or a subtraction.
    Step {
        target: ExprId,
        by: BinaryOp,
        gives_old: bool,
    },
    Binary(BinaryOp, ExprId, ExprId),
    Logical(Logical, ExprId, ExprId),
    Assign(Option<BinaryOp>, ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    Sequence(List<ExprId>),
    Index(ExprId, ExprId),
    /// What stands between the brackets of `[]`.
    Unsized,
    Field(ExprId, Name),
    /// `writes_late` is whether an argument after the first may change a variable.
    Call {
        callee: ExprId,
        arguments: List<ExprId>,
        writes_late: bool,
    },
    /// An initializer list.
    Braces(List<ExprId>),
    /// The definition of a struct, whose name may be empty.
    Struct(Name, List<Declaration>),
    /// The definition of an interface block.
    Block(Name, List<Declaration>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prefix {
    Plus,
    Minus,
    Not,
    Complement,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Logical {
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum StmtKind {
    Empty,
    Expr(ExprId),
    Declaration(Declaration),
    /// `precision mediump float;`.
    Precision(Keyword, ExprId),
    /// In [`Syntax::functions`].
    Function(u32),
    Block(List<StmtId>),
    If(ExprId, StmtId, Option<StmtId>),
    Switch(ExprId, List<StmtId>),
    /// `case x:`, or `default:`.
    Label(Option<ExprId>),
    /// `for` and `while`. The condition is an expression or a declaration.
    Loop {
        start: Option<StmtId>,
        condition: Option<StmtId>,
        step: Option<ExprId>,
        body: StmtId,
    },
    DoWhile(StmtId, ExprId),
    Break,
    Continue,
    Return(Option<ExprId>),
    Discard,
    Demote,
}

/// Of variables, members, a parameter, a struct or a block.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub qualifiers: List<Qualifier>,
    /// There is none in `invariant gl_Position;` and `layout(local_size_x = 1) in;`.
    pub ty: Option<ExprId>,
    pub declarators: List<Declarator>,
}

#[derive(Clone, Copy)]
pub struct Declarator {
    pub name: Name,
    pub span: Span,
    /// The lengths in the brackets after the name.
    pub lengths: List<ExprId>,
    pub initializer: Option<ExprId>,
    /// False for a local or a parameter that certainly keeps its first value.
    pub may_change: bool,
}

#[derive(Clone, Copy)]
pub struct Qualifier {
    pub kind: QualifierKind,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum QualifierKind {
    Word(Keyword),
    /// One item of a `layout(...)`.
    Layout(Name, Option<ExprId>),
}

#[derive(Clone, Copy)]
pub struct Function {
    pub qualifiers: List<Qualifier>,
    pub result: ExprId,
    pub name: Name,
    pub span: Span,
    pub parameters: List<Declaration>,
    /// The statements, and the closing brace.
    pub body: Option<(List<StmtId>, Span)>,
}

#[derive(Default)]
pub struct Syntax {
    /// What stands outside all functions, in order.
    pub items: Vec<StmtId>,
    pub exprs: Vec<Expr>,
    pub stmts: Vec<Stmt>,
    pub functions: Vec<Function>,
    pub expr_lists: Vec<ExprId>,
    pub stmt_lists: Vec<StmtId>,
    pub declarations: Vec<Declaration>,
    pub declarators: Vec<Declarator>,
    pub qualifiers: Vec<Qualifier>,
}

impl Syntax {
    #[inline]
    pub fn add_expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.exprs.push(Expr { kind, span });
        ExprId(self.exprs.len() as u32 - 1)
    }

    #[inline]
    pub fn add_stmt(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.stmts.push(Stmt { kind, span });
        StmtId(self.stmts.len() as u32 - 1)
    }
}

impl Index<ExprId> for Syntax {
    type Output = Expr;

    #[inline]
    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0 as usize]
    }
}

impl Index<StmtId> for Syntax {
    type Output = Stmt;

    #[inline]
    fn index(&self, id: StmtId) -> &Stmt {
        &self.stmts[id.0 as usize]
    }
}

macro_rules! lists {
    ($($arena:ident: $item:ty,)*) => {$(
        impl Index<List<$item>> for Syntax {
            type Output = [$item];

            #[inline]
            fn index(&self, list: List<$item>) -> &[$item] {
                &self.$arena[list.start as usize..list.end as usize]
            }
        }
    )*};
}

lists! {
    expr_lists: ExprId,
    stmt_lists: StmtId,
    declarations: Declaration,
    declarators: Declarator,
    qualifiers: Qualifier,
}
