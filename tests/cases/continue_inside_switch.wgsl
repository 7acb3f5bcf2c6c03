// `continue` leaves two switches, beside a `break` that leaves only one and another that leaves the
// loop. The continuing block reads a value of the body.
// expect: 1110 4 5
@group(0) @binding(0) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    var i = 0u;
    var sum = 0u;
    var rounds = 0u;
    loop {
        let before = i;
        switch i {
            case 0u { sum += 10u; continue; }
            case 1u, 2u {
                switch i {
                    case 1u { continue; }
                    default { break; }
                }
                sum += 100u;
            }
            default {}
        }
        if i == 4u { break; }
        sum += 500u;
        continuing {
            i = before + 1u;
            rounds++;
        }
    }
    var odd = 0u;
    for (var k = 0; k < 10; k++) {
        switch k % 2 {
            case 0 { continue; }
            default {}
        }
        odd++;
    }
    out[0] = sum;
    out[1] = rounds;
    out[2] = odd;
}
