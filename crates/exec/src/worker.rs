//! One running stub.

use std::env;
use std::ffi::OsString;
use std::fs::{File, Permissions};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::Duration;

use crate::confinement::{self, Child};
use crate::process::{memory_file, send};
use crate::protocol::Batch;
use crate::{ExecError, Process, Runner, Signal, Target, stub};

/// Where this program is itself emulated, the kernel may be unable to start a "native" child. This
/// variable then names the command that does, such as `qemu-aarch64`.
const HOST_RUNNER: &str = "LANEPROOF_HOST_RUNNER";
/// How often a silent child is looked at.
const PATIENCE: Duration = Duration::from_millis(500);
/// A child that is found asleep this often in one transfer is blocked for good.
const NAPS: u32 = 20;

/// A child and the socket that is its standard input and output.
#[derive(Debug)]
pub(crate) struct Worker {
    target: &'static Target,
    process: Process,
    socket: UnixStream,
    time_limit: Duration,
    /// The code that it holds, and the image that this is of.
    loaded: Vec<u8>,
    image: Option<u64>,
    /// The length of its scalable vectors, or zero.
    pub(crate) vector_bits: u32,
    pub(crate) has_far_slots: bool,
    /// All the code that it has been sent.
    pub(crate) code_bytes: usize,
    pub(crate) is_confined: bool,
}

/// How a child is started.
struct Launch<'a> {
    /// The runner's command, if there is one.
    words: &'a [OsString],
    switches: &'a [&'a str],
    confined: Option<Child>,
    log: &'a File,
}

impl Worker {
    /// A runner that cannot start confined, such as one that copies the stub to another machine, is
    /// started as it is. No code under test has a part in that.
    pub(crate) fn start(
        target: &'static Target,
        runner: &Runner,
        time_limit: Duration,
        vector_bits: u32,
    ) -> Result<Self, ExecError> {
        let host_runner = env::var(HOST_RUNNER).unwrap_or_default();
        let words = match runner.command() {
            [] => host_runner.split_whitespace().map(OsString::from).collect(),
            words => words.to_vec(),
        };
        let failure = |cause: String| {
            let line = words.join(" ".as_ref()).to_string_lossy().into_owned();
            let command = if words.is_empty() { "laneproof-stub".into() } else { line };
            ExecError::Start { target, command, cause }
        };
        // Before release 8, qemu keeps a record for each page that is mapped.
        let tries_far_slots = target.pointer_bits == 64 && !runner.is_older_than(8);
        let attempt = |confined| {
            let mut log = memory_file().map_err(|error| failure(error.to_string()))?;
            let launch = Launch { words: &words, switches: runner.switches, confined, log: &log };
            Self::launch(target, launch, time_limit, (vector_bits, tries_far_slots)).map_err(
                |error| {
                    let mut said = Vec::new();
                    // Without the runner's own message, the error still says what happened.
                    let _ = log.rewind().and_then(|()| log.take(4096).read_to_end(&mut said));
                    failure(match String::from_utf8_lossy(&said).trim() {
                        "" => error.to_string(),
                        said => said.to_owned(),
                    })
                },
            )
        };
        match words.is_empty() {
            true if Target::host() == Some(target) => attempt(Some(Child::Native)),
            true => attempt(Some(Child::Compatible)),
            false => attempt(Some(Child::Emulator)).or_else(|_| attempt(None)),
        }
    }

    fn launch(
        target: &'static Target,
        Launch { words, switches, confined, log }: Launch,
        time_limit: Duration,
        (vector_bits, tries_far_slots): (u32, bool),
    ) -> io::Result<Self> {
        // Either file is gone once the stub has answered, so a killed harness leaves none behind.
        let (mut unnamed, mut named);
        let mut command;
        let (stub, suffix) = stub::program(target);
        if let Some((program, arguments)) = words.split_first() {
            let mut builder = tempfile::Builder::new();
            named = builder.prefix("laneproof-stub-").suffix(suffix).tempfile()?;
            named.write_all(&stub)?;
            named.as_file().set_permissions(Permissions::from_mode(0o700))?;
            // A runner may execute the file, which Linux refuses while it is open for writing.
            *named.as_file_mut() = File::open(named.path())?;
            command = Command::new(program);
            command.args(arguments).arg(named.path()).envs(switches.iter().map(|it| (it, "1")));
            command.env_remove("GITHUB_TOKEN");
        } else {
            unnamed = memory_file()?;
            unnamed.write_all(&stub)?;
            command = Command::new(format!("/proc/self/fd/{}", unnamed.as_raw_fd()));
            command.env_clear();
        }
        let (socket, far_end) = UnixStream::pair()?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        let far_end = OwnedFd::from(far_end);
        command.stdin(far_end.try_clone()?).stdout(far_end).stderr(log.try_clone()?);
        let process = match confined {
            Some(child) => confinement::spawn(&mut command, child)?,
            None => Process::spawn(&mut command)?,
        };
        drop(command);

        let (loaded, image) = Default::default();
        let (is_confined, code_bytes) = (confined.is_some(), 0);
        let mut worker = Self {
            target,
            process,
            socket,
            time_limit,
            loaded,
            image,
            vector_bits,
            has_far_slots: false,
            code_bytes,
            is_confined,
        };
        let (mut greeting, mut answer) = (Vec::new(), [0; 20]);
        let micros = time_limit.subsec_micros().into();
        let words = [time_limit.as_secs(), micros, vector_bits.into(), 0, tries_far_slots.into()];
        target.push(&words, &mut greeting);
        match worker.write(&greeting).and_then(|()| worker.read(&mut answer)) {
            Ok(()) if answer[..8] == greeting[..8] && answer[12..16] == [0xff; 4] => {
                worker.vector_bits = target.read(&answer, 2);
                worker.has_far_slots = target.read(&answer, 4) != 0;
                Ok(worker)
            }
            _ => Err(io::Error::other("it did not run the program that it was given")),
        }
    }

    /// Sends a request, and overwrites its data with the reply.
    pub(crate) fn exchange(&mut self, batch: &mut Batch) -> io::Result<()> {
        let mut parts = [&[][..], &[], &batch.data];
        if batch.image != self.image || batch.image.is_none() && batch.code != self.loaded {
            parts = [&batch.code, &batch.globals, &batch.data];
            self.code_bytes += batch.code.len();
            self.loaded.clone_from(&batch.code);
            self.image = batch.image;
        }
        let [code, globals, data] = parts.map(|part| part.len() as u64);
        let mut request = Vec::with_capacity((16 + code + globals + data) as usize);
        self.target.push(&[code, globals, data, 0], &mut request);
        parts.iter().for_each(|part| request.extend_from_slice(part));
        self.write(&request)?;
        self.read(&mut batch.data)
    }

    /// The signal that ended a child that has stopped answering.
    pub(crate) fn cause_of_death(mut self) -> Option<Signal> {
        self.process.wait(PATIENCE).ok()??.status.signal().map(Signal)
    }

    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        self.transfer(bytes.len(), |done| send(&self.socket, &bytes[done..]))
    }

    fn read(&self, bytes: &mut [u8]) -> io::Result<()> {
        self.transfer(bytes.len(), |done| (&self.socket).read(&mut bytes[done..]))
    }

    /// The stub times its calls itself. This gives up on one that has blocked in a system call or
    /// lost its timer, and never on one that is only waiting for a CPU.
    fn transfer(
        &self,
        length: usize,
        mut step: impl FnMut(usize) -> io::Result<usize>,
    ) -> io::Result<()> {
        let (mut done, mut naps, mut first_look) = (0, 0, None);
        let allowance = self.time_limit.saturating_mul(4).saturating_add(PATIENCE * NAPS);
        while done < length {
            match step(done) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(bytes) => done += bytes,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    naps += u32::from(self.process.is_asleep());
                    let now = self.process.cpu_time();
                    if naps >= NAPS
                        || now.saturating_sub(*first_look.get_or_insert(now)) > allowance
                    {
                        return Err(ErrorKind::TimedOut.into());
                    }
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
