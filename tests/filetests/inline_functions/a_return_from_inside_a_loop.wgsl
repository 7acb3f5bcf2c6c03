// pipeline: inline_functions
@group(0) @binding(0) var<storage, read_write> out: u32;
fn root(x: u32) -> u32 {
    for (var i = 0u; i < 4u; i++) {
        if i * i >= x { return i; }
    }
    return 4u;
}
@compute @workgroup_size(1)
fn main() {
    out = root(out);
}

// ---- expected ----
@group(0) @binding(0) var<storage, read_write> out: u32;

@compute @workgroup_size(1)
fn main() {
    let v = out;
    var result: u32;
    var returned = false;
    switch 0u {
        default: {
            for (var i = 0u; i < 4u; i++) {
                if i * i >= v {
                    result = i;
                    returned = true;
                    break;
                }
            }
            if returned {
                break;
            }
            result = 4u;
            break;
        }
    }
    out = result;
}
