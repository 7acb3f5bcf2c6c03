pub mod peephole;
pub mod reciprocal;
pub mod tone_map;
