// pipeline: split_buffer_accesses
struct S { a: array<u32, 2>, m: mat2x3f }
@group(0) @binding(0) var<storage, read_write> s: S;
fn f() { let old = s; s = old; }

// ---- expected ----
struct S {
    a: array<u32, 2>,
    m: mat2x3f,
}

@group(0) @binding(0) var<storage, read_write> s: S;

fn f() {
    let old = S(array<u32, 2>(s.a[0], s.a[1]), s.m);
    let v = old.a;
    s.a[0] = v[0];
    s.a[1] = v[1];
    let v_1 = old.m;
    s.m[0] = v_1[0];
    s.m[1] = v_1[1];
}
