//! Functions and their statements.

use naga::{Expression, Span, Statement, SwitchCase, SwitchValue};
use shaderpass_runtime::prelude::*;

use super::{Exported, Exporter, Expr, span};

impl Exporter<'_> {
    pub(super) fn function(&mut self, function: Function) -> Exported<naga::Function> {
        let module = self.module;
        let mut theirs = naga::Function {
            name: Some(module.function_name(function).to_owned()),
            ..naga::Function::default()
        };
        theirs.diagnostic_filter_leaf =
            self.filters(Some(function), self.naga.diagnostic_filter_leaf)?;
        for (index, param) in (0..).zip(module.params(function)) {
            let (ty, io) = (module.ty(param), module.attributes(param).io);
            theirs.arguments.push(naga::FunctionArgument {
                name: self.name(param),
                ty: self.ty(ty)?,
                binding: self.binding(io, ty, false)?,
            });
            self.values[param] = Some(
                theirs.expressions.append(Expression::FunctionArgument(index), Span::UNDEFINED),
            );
        }
        if let Some(ty) = module.result_type(function) {
            theirs.result = Some(naga::FunctionResult {
                ty: self.ty(ty)?,
                binding: self.binding(module.result_io(function), ty, false)?,
            });
        }
        self.body = Some((theirs, naga::Block::new()));
        let (body, _) = self.block(module.body(function), false)?;
        Ok(naga::Function { body, ..self.body.take().unwrap_or_default().0 })
    }

    fn current(&mut self) -> &mut (naga::Function, naga::Block) {
        self.body.get_or_insert_default()
    }

    fn push(&mut self, statement: Statement, span: Span) {
        self.current().1.push(statement, span);
    }

    /// Returns the statements, and the condition of a `break_if` at their end.
    fn block(&mut self, block: Block, in_loop: bool) -> Exported<(naga::Block, Option<Expr>)> {
        let module = self.module;
        let outer = std::mem::take(&mut self.current().1);
        let mut break_if = None;
        for inst in module.insts(block) {
            let span = span(module.origin(inst));
            if module.op(inst) == Op::BreakIf {
                // naga's text writers evaluate the condition again later, which a load survives.
                let condition = self.value(module.operands(inst)[0])?;
                break_if = Some(self.through_memory(condition, Type::BOOL, span)?);
            } else if let Some((value, handle)) =
                module.result(inst).zip(self.instruction(inst, in_loop, span)?)
            {
                self.values[value] = Some(handle);
                // Without a name, naga takes an unused value for dead, and its resource for unused.
                let is_kept = module.op(inst).is_expression() && module.use_count(value) == 0;
                let name = self.name(value).or(is_kept.then(|| "phony".to_owned()));
                let function = &mut self.current().0;
                if let Some(name) = name
                    && (is_kept || !function.expressions[handle].needs_pre_emit())
                {
                    function.named_expressions.entry(handle).or_insert(name);
                }
            }
        }
        Ok((std::mem::replace(&mut self.current().1, outer), break_if))
    }

    fn local(&mut self, name: Option<String>, ty: Type, span: Span) -> Exported<Expr> {
        let local = naga::LocalVariable { name, ty: self.ty(ty)?, init: None };
        let local = self.current().0.local_variables.append(local, span);
        Ok(self.append(Expression::LocalVariable(local), span))
    }

    /// The same value, stored to a new variable and loaded again.
    pub(super) fn through_memory(&mut self, value: Expr, ty: Type, span: Span) -> Exported<Expr> {
        let pointer = self.local(None, ty, span)?;
        self.push(Statement::Store { pointer, value }, span);
        Ok(self.append(Expression::Load { pointer }, span))
    }

    /// naga zeroes a variable once for each call, so one in a loop is zeroed by hand.
    fn variable(&mut self, var: Var, in_loop: bool, span: Span) -> Exported<Expr> {
        let ty = self.module.target(var.result).map_or(Type::INVALID, |to| to.pointee);
        let pointer = self.local(self.name(var.result), ty, span)?;
        let statement = match var.initializer {
            Some(value) => Statement::Store { pointer, value: self.value(value)? },
            None if !in_loop => return Ok(pointer),
            None if self.module.is_constructible(ty) => {
                let zero = Expression::ZeroValue(self.ty(ty)?);
                Statement::Store { pointer, value: self.append(zero, span) }
            }
            None => Statement::RayQuery { query: pointer, fun: naga::RayQueryFunction::Begin },
        };
        self.push(statement, span);
        Ok(pointer)
    }

    /// Builds an instruction, and returns the expression of its result.
    fn instruction(&mut self, inst: Inst, in_loop: bool, span: Span) -> Exported<Option<Expr>> {
        let module = self.module;
        let op = module.op(inst);
        if let Some(var) = module.view(inst) {
            return self.variable(var, in_loop, span).map(Some);
        }
        if let Some(result) = module.result(inst)
            && (op.is_expression() || op == Op::Builtin(BuiltinFn::AtomicLoad))
        {
            return self.compute(inst, result).map(Some);
        }
        let (statement, result) = match (module.view(inst), op) {
            (Some(call), _) => self.builtin_statement(&call, span)?,
            (_, Op::Exit) => return Ok(None),
            (_, Op::Call(callee)) => {
                let (function, arguments) =
                    (self.known(self.functions[callee], op)?, self.values(module.operands(inst))?);
                let result = module
                    .result(inst)
                    .map(|_| self.append(Expression::CallResult(function), span));
                (Statement::Call { function, arguments, result }, result)
            }
            // naga cannot say so. Only the end of a function needs anything in its place.
            (_, Op::Unreachable) if module.owner(module.block_of(inst)).is_some() => {
                return Ok(None);
            }
            _ => (self.statement(inst, in_loop, span)?, None),
        };
        self.push(statement, span);
        Ok(result)
    }

    fn statement(&mut self, inst: Inst, in_loop: bool, span: Span) -> Exported<Statement> {
        let module = self.module;
        let (args, blocks) = (self.values(module.operands(inst))?, module.blocks(inst));
        Ok(match module.op(inst) {
            Op::Store => Statement::Store { pointer: args[0], value: args[1] },
            Op::Discard => Statement::Kill,
            Op::Break => Statement::Break,
            Op::Continue => Statement::Continue,
            Op::Return => Statement::Return { value: args.first().copied() },
            Op::Unreachable => {
                let result =
                    module.function_of(inst).and_then(|function| module.result_type(function));
                let zero = result.map(|ty| self.ty(ty).map(Expression::ZeroValue)).transpose()?;
                Statement::Return { value: zero.map(|zero| self.append(zero, span)) }
            }
            Op::If => Statement::If {
                condition: args[0],
                accept: self.block(blocks[0], in_loop)?.0,
                reject: self.block(blocks[1], in_loop)?.0,
            },
            Op::Loop => {
                let ((body, _), (continuing, break_if)) =
                    (self.block(blocks[0], true)?, self.block(blocks[1], true)?);
                Statement::Loop { body, continuing, break_if }
            }
            Op::Switch => {
                let mut cases = Vec::new();
                for case in blocks {
                    self.case(case, in_loop, &mut cases)?;
                }
                Statement::Switch { selector: args[0], cases }
            }
            op => return self.known(None, op),
        })
    }

    /// naga has one case for each selector. All but the last are empty, and fall through.
    fn case(&mut self, case: Block, in_loop: bool, cases: &mut Vec<SwitchCase>) -> Exported<()> {
        let module = self.module;
        let literals =
            module.case_selectors(case).iter().filter_map(|&selector| module.as_literal(selector));
        let values =
            literals.map(|literal| match (literal.scalar(), literal.as_int().unwrap_or(0)) {
                (Scalar::I32, value) => SwitchValue::I32(value as i32),
                (_, value) => SwitchValue::U32(value as u32),
            });
        let values = values.chain(module.is_default_case(case).then_some(SwitchValue::Default));
        cases.extend(values.map(|value| SwitchCase {
            value,
            body: naga::Block::new(),
            fall_through: true,
        }));
        if let Some(last) = cases.last_mut() {
            (last.body, last.fall_through) = (self.block(case, in_loop)?.0, false);
        }
        Ok(())
    }
}
