// A little of each kind of instruction, to be spoiled.
struct Data { count: atomic<u32>, turn: mat2x2f, points: array<vec2f> }

@group(0) @binding(0) var<storage, read_write> data: Data;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;

fn sum(limit: ptr<function, u32>) -> vec2f {
    var total = vec2f();
    for (var i = 0u; i < *limit; i++) {
        switch i % 3u {
            case 0u: { continue; }
            default: { total += data.turn * data.points[i]; }
        }
    }
    return total;
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    var limit = min(atomicAdd(&data.count, 1u), arrayLength(&data.points));
    let color = textureSample(image, linear, uv + sum(&limit));
    if color.a < 0.5 {
        discard;
    }
    return color.bgra;
}
