// pipeline: zero_workgroup_memory
struct Cells { count: atomic<u32>, rows: array<array<f32, 32>, 100> }
var<workgroup> cells: Cells;
var<workgroup> flag: bool;
fn touch() { flag = true; }
@compute @workgroup_size(4, 2) fn main() { touch(); atomicAdd(&cells.count, 1u); }

// ---- expected ----
struct Cells {
    count: atomic<u32>,
    rows: array<array<f32, 32>, 100>,
}

var<workgroup> cells: Cells;
var<workgroup> flag: bool;

fn touch() {
    flag = true;
}

@compute @workgroup_size(4, 2)
fn main(@builtin(local_invocation_index) local_invocation_index: u32) {
    if local_invocation_index == 0u {
        atomicStore(&cells.count, 0u);
    }
    var i = local_invocation_index;
    loop {
        let v = i;
        if !(v < 100u) {
            break;
        }
        var i_1 = 0u;
        loop {
            let v_1 = i_1;
            if !(v_1 < 32u) {
                break;
            }
            cells.rows[v][v_1] = 0.0;
            continuing {
                i_1++;
            }
        }
        continuing {
            i += 8u;
        }
    }
    if local_invocation_index == 0u {
        flag = false;
    }
    workgroupBarrier();
    touch();
    atomicAdd(&cells.count, 1u);
}
