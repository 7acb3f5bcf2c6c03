// `sum` and `previous` are used only inside the loop, but are declared outside it.
// expect: 1 3 6 0 1 2

@group(0) @binding(0) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    var sum: u32;
    var previous: u32;
    for (var i = 0u; i < 3u; i++) {
        sum += i + 1u;
        out[i] = sum;
        if i > 0u { out[3u + i] = previous; }
        previous = i + 1u;
    }
}
