//! Bytes as they arrive on standard input.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ct_mcp::fuzz_framing(bytes));
