#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    wargame_umpire::fuzz::units(data);
});
