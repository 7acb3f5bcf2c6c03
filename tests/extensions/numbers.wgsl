enable f16;
enable wgpu_f64;
enable wgpu_int16;

struct Numbers { half: vec3h, double: f64, short: i16, word: vec2<u16>, long: i64, wide: vec2<u64> }
@group(0) @binding(0) var<storage, read_write> n: Numbers;
var<immediate> scale: f32;

@compute @workgroup_size(1)
fn main() {
    n.half = n.half * 0.1h + vec3h(65504.0h) * f16(scale);
    n.double = sqrt(n.double) * 1.0e300lf - 0.1lf;
    n.short = (n.short + i16(-32768)) >> 1u;
    n.word += vec2<u16>(u16(65535), u16(1));
    n.long = max(n.long, i64(-9223372036854775807 - 1)) + 9223372036854775807li;
    n.wide = (n.wide << vec2u(40u)) | vec2(18446744073709551615lu);
    n.wide.x = bitcast<u64>(n.double);
}
