//! A throwaway PostgreSQL on a private socket, and connections to it through `psql`.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::Result;

/// Only there to turn a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const POLL: Duration = Duration::from_millis(1);
const END: &str = "sqlstate=";

/// Stopped and deleted when dropped.
pub struct Server {
    programs: PathBuf,
    folder: PathBuf,
    /// The user and group to run as, since PostgreSQL refuses to run as root.
    owner: Option<(u32, u32)>,
    process: Option<Child>,
}

fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.output().map_err(|error| format!("{name}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{name}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

/// Debian keeps the server's programs off `PATH`, in a folder for each version.
fn programs() -> Result<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let versions = Path::new("/usr/lib/postgresql").read_dir().into_iter().flatten().flatten();
    let mut folders = std::env::split_paths(&path).chain(versions.map(|version| version.path().join("bin")));
    let found =
        folders.find(|folder| ["initdb", "postgres", "pg_ctl", "psql"].iter().all(|name| folder.join(name).exists()));
    Ok(found.ok_or("PostgreSQL was not found. Install Debian's `postgresql`, or put `initdb` on PATH.")?)
}

impl Server {
    pub fn start() -> Result<Self> {
        let id = |args: &[&str]| -> Result<u32> { Ok(output(Command::new("id").args(args))?.parse()?) };
        let owner = if id(&["-u"])? == 0 { Some((id(&["-u", "nobody"])?, id(&["-g", "nobody"])?)) } else { None };
        let programs = programs()?;
        // Only its owner can enter this folder, so the socket in it needs no password.
        let folder = output(Command::new("mktemp").arg("-d"))?.into();
        let mut server = Self { programs, folder, owner, process: None };
        if let Some((user, group)) = owner {
            output(Command::new("chown").arg(format!("{user}:{group}")).arg(&server.folder))?;
        }
        output(server.command("initdb").args(["--pgdata=data", "--auth=trust", "--username=postgres", "--no-sync"]))?;
        let mut postgres = server.command("postgres");
        postgres.args(["-D", "data", "--listen_addresses=", "--fsync=off", "--deadlock_timeout=20ms"]);
        let log = server.folder.join("log");
        server.process = Some(postgres.arg("-k").arg(&server.folder).stderr(std::fs::File::create(&log)?).spawn()?);
        let deadline = Instant::now() + PATIENCE;
        while output(server.psql().arg("--command=SELECT 1")).is_err() {
            if Instant::now() > deadline {
                return Err(format!("PostgreSQL did not start: {}", std::fs::read_to_string(log)?).into());
            }
            std::thread::sleep(50 * POLL);
        }
        Ok(server)
    }

    /// With no environment, so that no `PG*` variable can point it at another database.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.env_clear().current_dir(&self.folder);
        #[cfg(unix)]
        if let Some((user, group)) = self.owner {
            use std::os::unix::process::CommandExt;
            command.uid(user).gid(group);
        }
        command
    }

    fn psql(&self) -> Command {
        let mut command = self.command("psql");
        command.args(["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--username=postgres", "--host"]);
        command.arg(&self.folder);
        command
    }

    pub fn connect(&self) -> Result<Connection> {
        let mut process = self.psql().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let stdout = process.stdout.take().ok_or("psql has no output")?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            let mut value = String::new();
            for line in BufReader::new(stdout).lines().map_while(|line| line.ok()) {
                match line.strip_prefix(END) {
                    Some(code) => drop(sender.send(Reply { value: std::mem::take(&mut value), code: code.into() })),
                    None => value += &line,
                }
            }
        });
        let mut connection = Connection { process, replies, pid: String::new() };
        connection.pid = connection.query("SELECT pg_backend_pid()")?;
        Ok(connection)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take() {
            if output(self.command("pg_ctl").args(["stop", "--pgdata=data", "--mode=fast"])).is_err() {
                let _ = process.kill();
            }
            let _ = process.wait();
        }
        let _ = std::fs::remove_dir_all(&self.folder);
    }
}

pub struct Reply {
    pub value: String,
    /// The SQLSTATE.
    pub code: String,
}

pub const SUCCESS: &str = "00000";

pub struct Connection {
    process: Child,
    replies: Receiver<Reply>,
    pub pid: String,
}

impl Connection {
    /// Does not wait for the reply, as the statement may block.
    pub fn send(&mut self, statement: &str) -> Result<()> {
        let input = self.process.stdin.as_mut().ok_or("psql has no input")?;
        Ok(input.write_all(format!("{statement};\n\\echo {END}:SQLSTATE\n").as_bytes())?)
    }

    pub fn receive(&self, within: Duration) -> Result<Option<Reply>> {
        match self.replies.recv_timeout(within) {
            Err(RecvTimeoutError::Disconnected) => Err("psql ended early".into()),
            reply => Ok(reply.ok()),
        }
    }

    pub fn query(&mut self, statement: &str) -> Result<String> {
        self.send(statement)?;
        let reply = self.receive(PATIENCE)?.ok_or_else(|| format!("no reply to {statement}"))?;
        if reply.code == SUCCESS { Ok(reply.value) } else { Err(format!("{statement}: error {}", reply.code).into()) }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
