use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// Only there to turn a hang into a failure, so it is far longer than any call.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// The binary with all three streams piped. It is killed when dropped, so a failed test leaves no server behind.
pub struct Process(pub Child);

impl Process {
    pub fn spawn(args: &[&str], env: &[(&str, &str)]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ct-mcp"));
        // The developer's own settings must not change a result.
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|name| name.starts_with("CT_MCP_") || name.contains("COLOR")) {
                command.env_remove(name);
            }
        }
        // Nor may a test reach the developer's own log.
        command.env("CT_MCP_DATA_DIR", ":memory:");
        command.args(args).envs(env.iter().copied());
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    #[cfg(unix)]
    pub fn terminate(&self) {
        assert!(Command::new("sh").arg("-c").arg(format!("kill -TERM {}", self.0.id())).status().unwrap().success());
    }

    pub fn exit_code(&mut self) -> i32 {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(status) = self.0.try_wait().unwrap() {
                return status.code().expect("ended by a signal");
            }
            assert!(Instant::now() < deadline, "the process did not exit");
            thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Reads on a thread, which gives time-outs and keeps the pipe from filling.
pub fn lines(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for line in BufReader::new(stream).lines().map_while(Result::ok) {
            let _ = sender.send(line);
        }
    });
    receiver
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn cli(args: &[&str], stdin: impl AsRef<[u8]>) -> Output {
    cli_with_env(args, &[], stdin)
}

pub fn cli_with_env(args: &[&str], env: &[(&str, &str)], stdin: impl AsRef<[u8]>) -> Output {
    let mut process = Process::spawn(args, env);
    let (mut input, bytes) = (process.0.stdin.take().unwrap(), stdin.as_ref().to_vec());
    // The command may exit without reading, so a failed write is no fault.
    thread::spawn(move || input.write_all(&bytes));
    let (stdout, stderr) = (process.0.stdout.take().unwrap(), process.0.stderr.take().unwrap());
    let stdout = thread::spawn(move || std::io::read_to_string(stdout).unwrap());
    let stderr = thread::spawn(move || std::io::read_to_string(stderr).unwrap());
    Output { code: process.exit_code(), stdout: stdout.join().unwrap(), stderr: stderr.join().unwrap() }
}
