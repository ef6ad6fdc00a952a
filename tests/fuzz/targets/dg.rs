#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| mudhost_fuzz::run(mudhost_fuzz::dg::check, input));
