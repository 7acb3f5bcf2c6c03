// pipeline: select_entry_point(name=third)
var<private> shared_flag: bool;
var<private> only_second: u32;
fn helper() { shared_flag = true; }
fn unused() {}
@fragment fn first() { helper(); }
@fragment fn second() { helper(); only_second = 1u; }

// ---- expected ----
// error: pass `select_entry_point` failed: there is no entry point `third`; the module has `first`, `second`
