// pipeline: expand_spirv_builtins
var<workgroup> x: u32;
fn f() -> u32 { return workgroupUniformLoad(&x); }

// ---- expected ----
var<workgroup> x: u32;

fn f() -> u32 {
    workgroupBarrier();
    let v = x;
    workgroupBarrier();
    return v;
}
