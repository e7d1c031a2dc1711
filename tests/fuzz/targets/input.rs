//! A tool's name, a line break, and any bytes as its arguments.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Arguments sent as text go through the same parser as a whole message.
    if let Some((tool, arguments)) = String::from_utf8_lossy(bytes).split_once('\n')
        && let Ok(report) = ct_mcp::call(tool, arguments.into())
    {
        serde_json::from_str::<serde_json::Value>(report.json()).unwrap();
    }
});
