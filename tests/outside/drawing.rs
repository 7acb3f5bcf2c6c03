//! The pixels that our SPIR-V draws. Each test runs in both IO layouts.

use ash::vk::DescriptorType as Kind;
use shaderpass::spirv::{self, WriteOptions};
use shaderpass::{Pipeline, wgsl};

use crate::checkers::spirv_val;
use crate::lavapipe::{Frame, Resource, SIZE, draw};

/// One triangle that covers the frame.
const COVER: &str = "
    fn corner(index: u32) -> vec4f { return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.25, 1.0); }
    @vertex fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f { return corner(index); }";

const UNTOUCHED: [f32; 4] = [-1.0; 4];

#[derive(Default)]
struct Scene {
    source: String,
    /// Passes to run before the IO is lowered, each followed by a comma.
    passes: &'static str,
    options: WriteOptions,
    resources: Vec<Resource>,
}

impl Scene {
    fn covered_by(fragment: &str) -> Self {
        Self { source: format!("{COVER}{fragment}"), ..Self::default() }
    }

    fn check(&self, check: impl Fn(Frame, &[Resource])) {
        for layout in ["variables", "blocks"] {
            let mut module = wgsl::read(&self.source).unwrap();
            format!("{} shader_io_spirv(layout={layout})", self.passes)
                .parse::<Pipeline>()
                .unwrap()
                .run(&mut module)
                .unwrap();
            let (code, mut resources) =
                (spirv::write_with(&module, &self.options).unwrap(), self.resources.clone());
            spirv_val(&code).unwrap();
            check(draw(&code, &mut resources), &resources);
        }
    }

    fn check_colors(&self, expected: impl Fn(f32, f32) -> [f32; 4]) {
        self.check(|frame, _| assert_eq!(frame.colors, each_pixel(&expected)));
    }
}

fn each_pixel<T>(value: impl Fn(f32, f32) -> T) -> Vec<T> {
    (0..SIZE * SIZE).map(|index| value((index % SIZE) as f32, (index / SIZE) as f32)).collect()
}

fn image(binding: u32, kind: Kind, texel: impl Fn(f32, f32) -> [f32; 4]) -> Resource {
    Resource::new(binding, kind, each_pixel(texel).into_iter().flatten().map(f32::to_bits))
}

const VARYING: &str = "
    struct Varyings {
        @location(3) @interpolate(flat) id: vec2i,
        @builtin(position) position: vec4f,
        @location(1) at: vec2f,
    }
    @vertex fn place(@builtin(vertex_index) index: u32) -> Varyings {
        let at = vec2f(vec2u(index & 1u, index >> 1u)) * 8.0;
        return Varyings(vec2i(7, -9) + i32(index), vec4f(at / 2.0 - 1.0, 0.0, 1.0), at);
    }
    @fragment fn paint(in: Varyings) -> @location(0) vec4f { return vec4f(floor(in.at), vec2f(in.id)); }";

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn floats_are_interpolated_and_integers_are_flat() {
    Scene { source: VARYING.into(), ..Scene::default() }.check_colors(|x, y| [x, y, 7.0, -9.0]);
}

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn flipping_y_turns_the_picture_over() {
    let mut scene = Scene { source: VARYING.into(), ..Scene::default() };
    (scene.options.flip_y, scene.options.point_size) = (true, true);
    scene.check_colors(|x, y| [x, 3.0 - y, 7.0, -9.0]);
}

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn a_truncated_vertex_stage_feeds_its_fragment_stage() {
    let source = include_str!("../cases/fragment_reads_some_locations.wgsl").into();
    Scene { source, passes: "truncate_interstage_variables(fragment=paint),", ..Scene::default() }
        .check_colors(|_, _| [0.25, 3.0, 0.0, 1.0]);
}

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn the_sample_mask_is_read_and_written() {
    let scene = Scene::covered_by(
        "struct Out { @location(0) color: vec4f, @builtin(sample_mask) mask: u32 }
        @fragment fn paint(@builtin(position) at: vec4f, @builtin(sample_mask) mask: u32) -> Out {
            return Out(vec4f(f32(mask)), u32(at.x) & 1u);
        }",
    );
    scene.check_colors(|x, _| if x % 2.0 == 1.0 { [1.0; 4] } else { UNTOUCHED });
}

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn the_fragment_depth_is_written() {
    let mut scene = Scene::covered_by(
        "@fragment fn paint(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 { return floor(at.x) / 4.0 + at.z; }",
    );
    scene.check(|frame, _| assert_eq!(frame.depths, each_pixel(|x, _| x / 4.0 + 0.25)));
    scene.source = scene.source.replace("/ 4.0 + at.z", "- 1.25");
    scene.options.clamp_frag_depth = true;
    scene.check(|frame, _| assert_eq!(frame.depths, each_pixel(|x, _| (x - 1.25).clamp(0.0, 1.0))));
}

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn a_discarded_fragment_writes_nothing_and_keeps_its_neighbours_derivatives() {
    let mut scene = Scene::covered_by(
        "@group(0) @binding(0) var<storage, read_write> counts: array<atomic<u32>, 2>;
        @group(0) @binding(1) var<storage, read_write> columns: array<u32, 4>;
        fn cut(x: u32) { atomicAdd(&counts[0], 1u); if x % 2u == 0u { discard; } }
        @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
            cut(u32(at.x));
            atomicAdd(&counts[1], 1u);
            columns[u32(at.x)] = 1u;
            return vec4f(dpdx(3.0 * at.x + f32(columns[0])));
        }",
    );
    scene.resources = vec![
        Resource::new(0, Kind::STORAGE_BUFFER, [0; 2]),
        Resource::new(1, Kind::STORAGE_BUFFER, [0; 4]),
    ];
    scene.check(|frame, resources| {
        assert_eq!(
            frame.colors,
            each_pixel(|x, _| if x % 2.0 == 1.0 { [3.0; 4] } else { UNTOUCHED })
        );
        assert_eq!((resources[0].words(), resources[1].words()), (vec![16, 8], vec![0, 1, 0, 1]));
    });
}

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn textures_are_sampled_loaded_and_stored() {
    let mut scene = Scene::covered_by(
        "@group(0) @binding(0) var source: texture_2d<f32>;
        @group(0) @binding(1) var nearest: sampler;
        @group(0) @binding(2) var copy: texture_storage_2d<rgba32float, write>;
        fn look(t: texture_2d<f32>, s: sampler, at: vec2f) -> vec4f {
            return textureSample(t, s, at / vec2f(textureDimensions(t)), vec2i(1, 0));
        }
        @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
            // Two columns are out of range, and take the last texel.
            let loaded = textureLoad(source, vec2i(at.xy) + vec2i(2, 0), 0);
            textureStore(copy, vec2u(at.yx), loaded);
            let gathered = textureGather(1, source, nearest, vec2f(0.5));
            return vec4f(look(source, nearest, at.xy).xy, loaded.x, gathered.x);
        }",
    );
    let texel = |x: f32, y: f32| [x, 10.0 * y, 0.0, 1.0];
    scene.resources = vec![
        image(0, Kind::SAMPLED_IMAGE, texel),
        Resource::new(1, Kind::SAMPLER, []),
        image(2, Kind::STORAGE_IMAGE, |_, _| UNTOUCHED),
    ];
    scene.check(|frame, resources| {
        assert_eq!(
            frame.colors,
            each_pixel(|x, y| [(x + 1.0) % 4.0, 10.0 * y, (x + 2.0).min(3.0), 20.0])
        );
        assert_eq!(
            resources[2].bytes,
            image(2, Kind::STORAGE_IMAGE, |x, y| texel((y + 2.0).min(3.0), x)).bytes
        );
    });
}
