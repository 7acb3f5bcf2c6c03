//! Editing a module in place, and `rewrite`.

use shaderpass::prelude::*;

use crate::{assert_has, ir};

const CHAIN: &str = "
    %g: ptr<private, f32> = var
    fn f(%x: f32) -> f32 {
        %a: f32 = neg %x
        %b: f32 = neg %a
        store %g, %b
        return %b
    }";

#[test]
fn a_replacement_may_use_the_old_result_and_takes_its_name() {
    let mut module = ir(CHAIN);
    module.rewrite(|b, op: Unary| Some(b.abs(op.result)));
    assert_has(
        &module,
        &[
            "%1: f32 = neg %x\n  %a: f32 = abs %1\n  %2: f32 = neg %a\n  %b: f32 = abs %2\n  store %g, %b",
        ],
    );
}

#[test]
fn a_view_shows_the_operands_at_the_time_of_the_visit() {
    let (mut module, mut operands) = (ir(CHAIN), Vec::new());
    module.rewrite(|b, op: Unary| {
        operands.push(b.name(op.operand).unwrap());
        Some(op.operand)
    });
    assert_eq!(operands, ["x", "x"]);
    assert_has(&module, &["-> f32 {\n  store %g, %x\n  return %x"]);
}

#[test]
fn new_and_removed_instructions_are_not_visited() {
    let (mut module, mut visits) = (ir(CHAIN), 0);
    module.rewrite(|b, op: Unary| {
        visits += 1;
        let second = b.view::<Unary>(b.next(op.inst)?)?;
        b.replace_uses(second.result, b.neg(op.operand));
        b.remove(second.inst);
        None
    });
    assert_eq!((visits, module.find_all::<Unary>().len()), (1, 1));
    assert_eq!(module.validate(), Ok(()));
}

#[test]
fn what_only_a_replaced_instruction_used_goes_with_it() {
    let mut module = ir(CHAIN);
    module.rewrite(|b, outer: Unary| b.def_as::<Unary>(outer.operand).map(|inner| inner.operand));
    assert_eq!(module.find_all::<Unary>(), []);
}

#[test]
fn an_instruction_with_effects_stays_unless_removed() {
    let text = "fn g() -> u32 { return 1u }\nfn f() -> u32 {\n%r: u32 = call g()\nreturn %r\n}";
    for remove in [false, true] {
        let mut module = ir(text);
        module.rewrite(|b, call: Call| {
            remove.then(|| b.remove(call.inst));
            Some(b.operand(7_u32))
        });
        assert_has(&module, &["return 7u"]);
        assert_eq!(module.calls_to(module.functions()[0]).is_empty(), remove);
    }
}

#[test]
fn an_authors_unused_value_is_rewritten_and_not_dropped() {
    let mut module = ir("fn f(%x: f32) {\n%spare: f32 = neg %x\nreturn\n}");
    module.rewrite(|b, op: Unary| Some(b.sub(0, op.operand)));
    assert_has(&module, &["{\n  %spare: f32 = sub 0.0f, %x\n  return"]);
}

#[test]
fn building_something_and_not_using_it_is_no_edit() {
    let mut module = ir(CHAIN);
    let (revision, text) = (module.revision(), module.to_string());
    module.rewrite(|b, op: Unary| {
        b.named("scratch", b.mul(b.sqrt(op.result), 3));
        b.set_operand(op.inst, 0, op.operand);
        Some(op.result)
    });
    assert_eq!((module.revision(), module.to_string()), (revision, text));
}

#[test]
fn a_value_built_in_one_visit_can_be_used_in_a_later_one() {
    let (mut module, mut kept) = (ir(CHAIN), None);
    module.rewrite(|b, op: Unary| kept.replace(b.abs(op.operand)));
    assert_eq!(module.validate(), Ok(()));
    assert_has(&module, &["%1: f32 = abs %x\n  store %g, %1"]);
}

#[test]
fn the_builder_goes_before_a_terminator() {
    let mut module = ir(CHAIN);
    module.rewrite(|b, exit: Return| {
        b.store(b.globals()[0], 1);
        b.wrap_operand(exit.inst, 0, |value| b.abs(value));
        None
    });
    assert_has(&module, &["store %g, 1.0f\n  %1: f32 = abs %b\n  return %1"]);
}

#[test]
fn a_replaced_root_value_is_replaced_in_array_lengths_and_workgroup_sizes() {
    let mut module = ir("%n: u32 = override
        %twice: u32 = mul %n, 2u
        %tile: ptr<workgroup, array<f32, %twice>> = var
        @compute @workgroup_size(%twice, 1u, 1u) fn main() { return }");
    module.rewrite(|b, op: Binary| Some(b.shl(op.lhs, 1)));
    assert_has(
        &module,
        &[
            "%n: u32 = override\n%twice: u32 = shl %n, 1u\n%tile",
            "array<f32, %twice>",
            "@workgroup_size(%twice,",
        ],
    );
    assert_eq!(module.validate(), Ok(()));
}

#[test]
fn revisions_differ_across_clones_and_roll_backs() {
    let mut module = ir(CHAIN);
    let snapshot = module.clone();
    assert_eq!(snapshot.revision(), module.revision());
    let mut seen = std::collections::HashSet::from([module.revision()]);
    for _ in 0..3 {
        module.add_global("g", AddressSpace::Private, Type::U32);
        assert!(seen.insert(module.revision()));
        module = snapshot.clone();
    }
}

#[test]
fn uses_follow_edits() {
    let mut module = ir(CHAIN);
    let (neg, store, exit) = (
        module.find_all::<Unary>()[1],
        module.find_all::<Store>()[0],
        module.find_all::<Return>()[0],
    );
    assert_eq!(
        module.uses(neg.result),
        [Use { inst: store.inst, index: 1 }, Use { inst: exit.inst, index: 0 }]
    );
    module.remove(store.inst);
    module.replace_uses(neg.result, neg.operand);
    assert_eq!(
        (
            module.use_count(neg.result),
            module.use_count(neg.operand),
            module.use_count(store.pointer)
        ),
        (0, 2, 0)
    );
}

#[test]
fn a_moved_branch_takes_its_blocks_to_the_other_function() {
    let mut module = ir("fn f() {\nif true { return }\nreturn\n}\nfn g() { return }");
    let (branch, g) = (module.find_all::<If>()[0], module.functions()[1]);
    module.move_to(branch.inst, Position::Start(module.body(g)));
    assert_eq!(module.function_of(module.insts(branch.then)[0]), Some(g));
    assert_eq!(module.returns(g).len(), 2);
}

#[test]
#[should_panic(expected = "cannot edit a `store` that was removed at tests/product/editing.rs")]
fn editing_a_removed_instruction_is_caught() {
    let mut module = ir(CHAIN);
    let store = module.find_all::<Store>()[0];
    module.remove(store.inst);
    module.set_operand(store.inst, 1, store.pointer);
}

#[test]
fn the_five_passes_take_a_deep_call_chain_on_a_small_stack() {
    let depth = 3000;
    let link = |i: usize| format!("fn f{i}(%m: mat2x2f) {{\ncall f{}(%m)\nreturn\n}}\n", i + 1);
    let text = format!(
        "%id: ptr<private, vec3u> = var\n{}fn f{depth}(%m: mat2x2f) {{\n%seen: vec3u = load %id\nreturn\n}}
        @compute @workgroup_size(1u, 1u, 1u) fn main(@builtin(workgroup_id) %group: vec3u) {{
            store %id, %group\ncall f0(mat2x2f())\nreturn\n}}",
        (0..depth).map(link).collect::<String>()
    );
    let steps = "pass_workgroup_id_as_argument, pass_matrix_by_pointer, truncate_interstage_variables(locations=[]), \
        promote_initializers, shader_io_spirv";
    let (mut module, pipeline) = (ir(&text), steps.parse::<Pipeline>().unwrap());
    // This also needs both to be `Send`.
    let thread = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(move || pipeline.run(&mut module).map(|_| module));
    assert_has(
        thread.unwrap().join().unwrap().unwrap(),
        &["fn f0(%m: ptr<function, mat2x2f>, %id: vec3u)"],
    );
}

#[test]
fn find_where_goes_by_age_and_rewrite_each_by_its_list() {
    let mut module = ir(CHAIN);
    let [a, b] = [0, 1].map(|index| module.find_all::<Unary>()[index]);
    let newest = module.before(a.inst).neg(a.operand);
    let is_neg = |module: &Module, inst| module.op(inst) == Op::Unary(UnaryOp::Neg);
    assert_eq!(module.find_where(is_neg), [a.inst, b.inst, module.def(newest).unwrap()]);
    assert_eq!(module.find_all::<Unary>()[0].result, newest);
    module.remove_if_unused(newest);
    assert_eq!(module.find_where(is_neg), [a.inst, b.inst]);

    let (store, mut visited) = (module.find_all::<Store>()[0].inst, Vec::new());
    module.rewrite_each(vec![b.inst, store, a.inst], |_, op: Unary| {
        visited.push(op.inst);
        None
    });
    assert_eq!(visited, [b.inst, a.inst]);
}

#[test]
fn loops_and_used_values_leave_out_what_was_removed() {
    let source = "fn f(x: f32) { loop { if x > 2.5 { loop { break; } } break; } loop { break; } }";
    let mut module = shaderpass::wgsl::read(source).unwrap();
    let (loops, limit) = (module.find_all::<Loop>(), module.constant(2.5_f32));
    assert_eq!((module.loops(), loops.len()), (loops.clone(), 3));
    assert!(module.used_values().any(|value| value == limit));
    module.remove(loops[0].inst);
    assert_eq!(module.loops(), loops[2..]);
    assert_eq!(module.used_values().count(), 0);
}
