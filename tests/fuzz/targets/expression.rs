//! A formula, on its own and as one side of an equation.
#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|formula: &str| {
    for arguments in [
        json!({"claim_type": "expression", "expression": formula, "claimed_result": 42}),
        json!({"claim_type": "text", "text": format!("{formula} = 42")}),
    ] {
        ct_mcp::call("verify_arithmetic", arguments).unwrap();
    }
});
