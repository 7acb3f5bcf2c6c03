#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    shaderpass_fuzz::wgsl::read(bytes);
});
