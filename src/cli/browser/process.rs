//! The browser's process and scratch folder, which end with the command, however that ends.

use std::fs;
use std::io::{PipeReader, PipeWriter, Write};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::scratch::{self, LOG};

/// How long a browser gets to save its profile and go, before it is killed.
const CLOSING_TIME: Duration = Duration::from_secs(5);
/// What shells report for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static RUNNING: Mutex<Vec<Running>> = Mutex::new(Vec::new());

struct Running {
    child: Child,
    commands: Arc<PipeWriter>,
    scratch: TempDir,
    _log: fs::File,
}

/// A handle on a running browser. Dropping it closes the browser.
pub struct Process {
    id: u32,
}

/// The two ends of `--remote-debugging-pipe`.
pub struct Pipes {
    pub commands: Arc<PipeWriter>,
    pub replies: PipeReader,
}

impl Process {
    /// `prepare` gets a new scratch folder and gives the command to run.
    pub fn start(prepare: impl FnOnce(&Path) -> Result<Command>) -> Result<(Self, Pipes)> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            // This fails only where signals cannot be caught; the browser still ends when its pipe closes.
            _ = ctrlc::set_handler(|| {
                // Holding the lock to the end keeps the main thread from reporting a lost browser.
                let mut running = running();
                running.clear();
                std::process::exit(INTERRUPTED);
            });
        });

        // Locked from here, so that Ctrl-C finds either nothing or all that it has to clean up.
        let mut running = running();
        scratch::sweep(&std::env::temp_dir());
        let (scratch, log) = scratch::create().context("cannot make a temporary folder")?;
        let mut command = prepare(scratch.path())?;
        let (their_commands, commands) = std::io::pipe()?;
        let (replies, their_replies) = std::io::pipe()?;
        connect(&mut command, their_commands, their_replies)?;
        command.stdin(std::process::Stdio::null()).stdout(std::process::Stdio::null());
        command.stderr(log.try_clone()?);
        let program = command.get_program().to_owned();
        let child = command.spawn().with_context(|| format!("cannot start {}", program.display()))?;

        let (id, commands) = (child.id(), Arc::new(commands));
        running.push(Running { child, commands: Arc::clone(&commands), scratch, _log: log });
        Ok((Self { id }, Pipes { commands, replies }))
    }

    /// The last lines that the browser wrote to stderr.
    pub fn last_words(&self) -> String {
        let running = running();
        let own = running.iter().find(|running| running.child.id() == self.id);
        let log = own.and_then(|own| fs::read(own.scratch.path().join(LOG)).ok()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        lines[lines.len().saturating_sub(5)..].join("\n")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        running().retain(|running| running.child.id() != self.id);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // On a thread, because a browser that has stopped reading would block the write.
        let commands = Arc::clone(&self.commands);
        std::thread::spawn(move || (&*commands).write_all(b"{\"id\":0,\"method\":\"Browser.close\"}\0"));
        if !eventually(CLOSING_TIME, || !matches!(self.child.try_wait(), Ok(None))) {
            _ = self.child.kill();
            _ = self.child.wait();
        }
        // The browser's helper processes can still be writing there for a moment.
        eventually(Duration::from_secs(1), || fs::remove_dir_all(self.scratch.path()).is_ok());
        // The browser of a command that was killed just before this one may only now have gone.
        scratch::sweep(&std::env::temp_dir());
    }
}

fn running() -> MutexGuard<'static, Vec<Running>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn eventually(patience: Duration, mut holds: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + patience;
    while !holds() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}

#[cfg(unix)]
fn connect(command: &mut Command, commands: PipeReader, replies: PipeWriter) -> Result<()> {
    use std::os::unix::process::CommandExt;

    use command_fds::{CommandFdExt, FdMapping};

    command.fd_mappings(vec![
        FdMapping { parent_fd: commands.into(), child_fd: 3 },
        FdMapping { parent_fd: replies.into(), child_fd: 4 },
    ])?;
    // Outside our process group, Ctrl-C reaches only us, and we close the browser in good order.
    command.process_group(0);
    Ok(())
}

#[cfg(not(unix))]
fn connect(_: &mut Command, _: PipeReader, _: PipeWriter) -> Result<()> {
    anyhow::bail!(super::UNSUPPORTED)
}
