// pipeline: bound_loops
fn f(n: u32) {
    for (var i = 0u; i <= n; i++) {}
    for (var i = 9u; i >= 0u; i--) {}
    for (var i = 0u; i < 9u; i++) { i = n; }
}

// ---- expected ----
fn f(n: u32) {
    var i = 0u;
    var loop_budget = vec2u(4294967295u);
    loop {
        let v = loop_budget;
        if all(v == vec2u()) {
            break;
        }
        loop_budget = v - vec2u(1u, u32(v.x == 0u));
        if !(i <= n) {
            break;
        }
        continuing {
            i++;
        }
    }
    var i_1 = 9u;
    var loop_budget_1 = vec2u(4294967295u);
    loop {
        let v_1 = loop_budget_1;
        if all(v_1 == vec2u()) {
            break;
        }
        loop_budget_1 = v_1 - vec2u(1u, u32(v_1.x == 0u));
        if !(i_1 >= 0u) {
            break;
        }
        continuing {
            i_1--;
        }
    }
    var i_2 = 0u;
    var loop_budget_2 = vec2u(4294967295u);
    loop {
        let v_2 = loop_budget_2;
        if all(v_2 == vec2u()) {
            break;
        }
        loop_budget_2 = v_2 - vec2u(1u, u32(v_2.x == 0u));
        if !(i_2 < 9u) {
            break;
        }
        i_2 = n;
        continuing {
            i_2++;
        }
    }
}
