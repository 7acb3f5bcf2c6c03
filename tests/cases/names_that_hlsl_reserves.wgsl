// Keywords, types and intrinsics of HLSL as names, a member named like a struct, and signed
// arithmetic that a compiler may assume not to wrap.
// expect: 7 3 1 2147483648
struct float4 { row_major: u32 }
struct Pair { float4: float4, other: float4 }
@group(0) @binding(0) var<storage, read_write> cbuffer: array<u32>;

fn mul(Texture2D: u32, größe: u32) -> u32 { return Texture2D + größe; }

@compute @workgroup_size(1)
fn main() {
    let lerp = mix(2.0, 4.0, f32(cbuffer[9]) + 0.5);
    var in = Pair(float4(3u), float4(4u));
    cbuffer[0] = mul(in.float4.row_major, in.other.row_major);
    cbuffer[1] = u32(lerp);
    let int = 2147483647 + i32(cbuffer[9]);
    cbuffer[2] = u32(int + 1 < int);
    cbuffer[3] = u32(abs(int + 1));
}
