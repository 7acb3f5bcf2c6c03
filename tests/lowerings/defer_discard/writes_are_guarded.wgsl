// pipeline: defer_discard
@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(1) var image: texture_storage_1d<r32uint, write>;
fn cut(x: f32) { if x < 0.0 { discard; } }
@fragment fn main(@location(0) x: f32) -> @location(0) f32 {
    cut(x);
    textureStore(image, atomicAdd(&count, 1u), vec4u());
    while !atomicCompareExchangeWeak(&count, 0u, 1u).exchanged {}
    return dpdx(x);
}

// ---- expected ----
struct CompareExchangeResult {
    old_value: u32,
    exchanged: bool,
}

@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(1) var image: texture_storage_1d<r32uint, write>;
var<private> discarded: bool;

fn cut(x: f32) {
    if x < 0.0 {
        discarded = true;
    }
}

@fragment
fn main(@location(0) x: f32) -> @location(0) f32 {
    cut(x);
    var v: u32;
    if !discarded {
        v = atomicAdd(&count, 1u);
    }
    let v_1 = v;
    if !discarded {
        textureStore(image, v_1, vec4u());
    }
    loop {
        var v_2 = CompareExchangeResult(0u, true);
        if !discarded {
            let result = atomicCompareExchangeWeak(&count, 0u, 1u);
            let v_3 = CompareExchangeResult(result.old_value, result.exchanged);
            v_2 = v_3;
        }
        if v_2.exchanged {
            break;
        }
    }
    let v_4 = dpdx(x);
    if discarded {
        discard;
    }
    return v_4;
}
