enable f16, subgroups;
requires pointer_composite_access;
diagnostic(off, subgroup_uniformity);

/* A /* nested */ comment. */
const COUNT = 2 * HALF; // Declared below.
const HALF = 2;
const TABLE = array(0.5, 1, 0x1.8p1);
const TURN: mat2x2f = mat2x2(0, 1, -1, 0);
const_assert COUNT << 1 == 8 && modf(1.5).fract == .5;
@id(7) override gain: f32 = 1.5;
override width = 8u;
alias Cells = array<Cell, COUNT>;

struct Cell { @align(16) position: vec3f, @size(8) weight: f16, }
struct Grid { hits: atomic<u32>, cells: Cells, rest: array<vec2<u32>>, };
struct Varyings { @builtin(position) @invariant at: vec4f, @location(0) @interpolate(flat) id: u32 }

@group(0) @binding(0) var<storage, read_write> grid: Grid;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var nearest: sampler;
var<workgroup> tile: array<f32, width * 2>;
var<private> seed = 1u;

@must_use fn next(state: ptr<private, u32>) -> u32 {
    *state = (*state ^ 0x9e37u) * 3 + (*state >> 2);
    return *state;
}

@vertex fn place(@builtin(vertex_index) id: u32) -> Varyings {
    return Varyings(vec4(TURN * vec2(f32(id), TABLE[id % 3]), 0, 1), id);
}

@fragment fn shade(in: Varyings) -> @location(0) vec4f {
    var colour = textureSample(image, nearest, in.at.xy, vec2(1, -1));
    @diagnostic(off, derivative_uniformity) if in.id > 2 || colour.a < gain {
        colour.gr = dpdx(colour.rg);
    } else if in.id == 0 {
        discard;
    }
    return saturate(colour);
}

@compute @workgroup_size(width, 1)
fn main(@builtin(local_invocation_index) lane: u32) {
    let cell = &grid.cells[lane % COUNT];
    for (var i = 0; i < COUNT; i++) {
        switch i {
            case 0, HALF: { continue; }
            default { cell.position[i % 3] += f32(cell.weight * 2h); }
        }
    }
    var left = arrayLength(&grid.rest) & 7;
    while left > 4 { left--; }
    loop {
        let bits = subgroupAdd(next(&seed));
        continuing {
            left /= 2;
            break if left == 0 || bits == ~0u;
        }
    }
    tile[lane] = bitcast<f32>(select(0u, left, lane < 2));
    workgroupBarrier();
    _ = atomicAdd(&grid.hits, u32(-tile[0]));
}
