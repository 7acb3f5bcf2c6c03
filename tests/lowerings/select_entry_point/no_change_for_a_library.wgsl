// pipeline: select_entry_point
fn helper() {}

// ---- expected ----
// unchanged
