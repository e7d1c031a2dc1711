//! `ct-mcp completions`

use crate::common::cli;

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = cli(&["completions", shell], "").stdout;
        assert!(script.contains("toolsets") && script.contains("calibration"), "{shell}");
    }
    assert_eq!(cli(&["completions", "csh"], "").code, 2);
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_after_a_subcommand() {
    let script = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&script, cli(&["completions", "bash"], "").stdout).unwrap();
    let complete = r#"source "$0"; COMP_WORDS=(ct-mcp "$@"); COMP_CWORD=$#
        _ct__mcp ct-mcp "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}""#;
    for (typed, offered) in [
        ("set", "setup"),
        ("setup cur", "cursor"),
        ("setup cursor --w", "--write"),
        ("setup cursor --toolsets th", "thinking"),
        ("call verify_", "verify_arithmetic"),
    ] {
        let mut bash = std::process::Command::new("bash");
        let output = bash.args(["-c", complete]).arg(script.path()).args(typed.split(' ')).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), offered, "{typed}: {output:?}");
    }
}
