// pipeline: split_buffer_accesses
@group(0) @binding(0) var<storage, read_write> a: array<u32, 100>;
fn f() { let old = a; a = old; }

// ---- expected ----
@group(0) @binding(0) var<storage, read_write> a: array<u32, 100>;

fn f() {
    var copy: array<u32, 100>;
    var i = 0u;
    loop {
        let v = i;
        if !(v < 100u) {
            break;
        }
        copy[v] = a[v];
        continuing {
            i++;
        }
    }
    let old = copy;
    var i_1 = 0u;
    loop {
        let v_1 = i_1;
        if !(v_1 < 100u) {
            break;
        }
        a[v_1] = old[v_1];
        continuing {
            i_1++;
        }
    }
}
