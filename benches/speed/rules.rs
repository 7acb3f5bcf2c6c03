//! The row for many rules: `Module::apply` alone, with one rule and with that and 99 more.

use shaderpass::prelude::*;

use crate::shaders::Shader;
use crate::stopwatch::{Table, race, time};

fn one() -> Rules {
    rules! { once(a * b) + c => fma(a, b, c); }
}

/// The common run of an algebraic optimizer. Most are on the operators that shaders use most.
fn hundred() -> Rules {
    rules! {
        once(a * b) + c => fma(a, b, c);

        x + 0 => x;
        x + -y => x - y;
        (x - y) + y => x where x: int;
        (x + a) + b => x + (a + b) where a: const + int, b: const;
        a * b + a * c => a * (b + c) where a: int;
        ~x + 1 => -x;
        log2(a) + log2(b) => log2(a * b);
        min(a, b) + max(a, b) => a + b;
        (a & b) + (a | b) => a + b;
        x - 0 => x;
        0 - x => -x;
        x - x => 0 where x: int;
        x - -y => x + y;
        (x + y) - y => x where x: int;
        x - (x - y) => y where x: int;
        x - floor(x) => fract(x);
        x - x / y * y => x % y where x: int;
        -1 - x => ~x;

        x * 1 => x;
        x * 0 => 0 where x: int;
        x * -1 => -x;
        x * 2 => x << 1 where x: int;
        x * 4 => x << 2 where x: int;
        x * 8 => x << 3 where x: int;
        -x * -y => x * y;
        (x * a) * b => x * (a * b) where a: const + int, b: const;
        sqrt(x) * sqrt(x) => x;
        abs(x) * abs(x) => x * x;
        abs(x) * sign(x) => x;
        exp2(a) * exp2(b) => exp2(a + b);
        v * inverseSqrt(dot(v, v)) => normalize(v);
        x * 57.29578 => degrees(x);
        x * 0.017453292 => radians(x);
        x / 1 => x;
        x / -1 => -x;
        x / 2 => x >> 1 where x: uint;
        x / 4 => x >> 2 where x: uint;
        -x / -y => x / y where x: float;
        1.0 / sqrt(x) => inverseSqrt(x);
        sin(x) / cos(x) => tan(x);
        v / length(v) => normalize(v);
        x % 1 => 0 where x: int;
        x % 2 => x & 1 where x: uint;

        x & 0 => 0;
        x & x => x;
        x & ~x => 0;
        x & (x | y) => x;
        x & true => x;
        ~x & ~y => ~(x | y);
        x | 0 => x;
        x | x => x;
        x | (x & y) => x;
        x | false => x;
        ~x | ~y => ~(x & y);
        x ^ 0 => x;
        x ^ x => 0;
        (x ^ y) ^ y => x;
        x << 0 => x;
        x >> 0 => x;
        x << 16 >> 16 => x & 0xffff where x: u32;

        -(-x) => x;
        -(x - y) => y - x;
        ~(~x) => x;
        !(!x) => x;
        !(a == b) => a != b;
        !(a != b) => a == b;
        !(a < b) => a >= b;
        !(a >= b) => a < b;
        x == x => true where x: int;
        x == true => x;
        x - y == 0 => x == y where x: int;
        x != false => x;
        x < x => false;
        -x < -y => y < x where x: float;
        x >= 0 => true where x: uint;

        abs(abs(x)) => abs(x);
        abs(-x) => abs(x);
        abs(saturate(x)) => saturate(x);
        min(x, x) => x;
        min(max(x, 0.0), 1.0) => saturate(x);
        max(x, x) => x;
        max(x, -x) => abs(x);
        clamp(x, 0.0, 1.0) => saturate(x);
        saturate(saturate(x)) => saturate(x);
        floor(floor(x)) => floor(x);
        pow(x, 1.0) => x;
        pow(x, 2.0) => x * x;
        pow(x, 0.5) => sqrt(x);
        pow(2.0, x) => exp2(x);
        exp2(log2(x)) => x;
        sqrt(dot(v, v)) => length(v);
        length(once(a - b)) => distance(a, b);
        normalize(normalize(v)) => normalize(v);
        mix(x, _, 0.0) => x;
        mix(_, y, 1.0) => y;
        select(x, x, _) => x;
        select(x, y, !c) => select(y, x, c);
        transpose(transpose(m)) => m;
        bitcast<f32>(bitcast<u32>(x)) => x;
    }
}

pub fn measure(table: &Table, shaders: &[Shader]) {
    let (one, hundred) = (one(), hundred());
    let applying = |rules: &Rules, shader: &Shader| {
        let mut module = shader.ours.clone();
        time(|| module.apply(rules))
    };
    let pairs = shaders.iter().map(|it| race(|| applying(&hundred, it), || applying(&one, it)));
    table.row("a hundred rules, against one (ms)", 2.0, pairs);
}
