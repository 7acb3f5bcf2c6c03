fn shade(light: f32) -> f32 {
    return pow(light, 2.0);
}
