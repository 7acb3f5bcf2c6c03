// pipeline: select_entry_point(name=first)
var<private> shared_flag: bool;
var<private> only_second: u32;
fn helper() { shared_flag = true; }
fn unused() {}
@fragment fn first() { helper(); }
@fragment fn second() { helper(); only_second = 1u; }

// ---- expected ----
var<private> shared_flag: bool;

fn helper() {
    shared_flag = true;
}

@fragment
fn first() {
    helper();
}
