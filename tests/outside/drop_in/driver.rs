//! Runs trials in child processes, so that a crash or a hang of the driver fails one shader alone.
//!
//! A child is this test program again. It keeps its device open for all the trials that it is sent.
//! A message in either direction is a list of byte strings.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use shaderpass::spirv::to_bytes;

use super::Host;
use super::declarations::Declarations;
use super::trial::Trial;
use crate::checkers::to_words;

const PATIENCE: Duration = Duration::from_secs(120);

/// Set in a child.
const SERVING: &str = "SHADERPASS_DRIVER";

/// Ends what the test harness prints before the first message.
const READY: u8 = 0;

static IDLE: Mutex<Vec<Driver>> = Mutex::new(Vec::new());

/// All that a child needs to make the same [`Trial`] as its parent.
pub struct Request<'a> {
    pub original: &'a [u32],
    /// Among the original's entry points.
    pub entry: usize,
    pub host: &'a Host,
    pub partner: &'a [u32],
}

impl Request<'_> {
    /// Runs `code` in the original's place. The error says what became of the driver.
    pub fn run(&self, code: &[u32]) -> Result<Vec<Vec<u8>>, String> {
        let mut settings = vec![self.entry as u32, self.host.has_zeroed_buffers.into()];
        settings.extend(self.host.constants.iter().flat_map(|&(id, bits)| [id, bits]));
        let idle = IDLE.lock().unwrap().pop();
        let mut driver = idle.unwrap_or_else(Driver::start);
        let moves = self.host.moves.as_flattened();
        let message = [self.original, self.partner, code, &settings, moves].map(to_bytes);
        let reply = driver.ask(&message, PATIENCE)?;
        IDLE.lock().unwrap().push(driver);
        Ok(reply)
    }
}

/// A child. It ends with its input, at the latest when this process does.
struct Driver {
    child: Child,
    replies: Receiver<Vec<Vec<u8>>>,
}

impl Driver {
    fn start() -> Self {
        let (_, module) = module_path!().split_once("::").unwrap();
        let test = format!("{module}::a_driver_that_dies_or_hangs_is_reported");
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", &test, "--ignored", "--nocapture", "--test-threads=1"])
            .env(SERVING, "1")
            // With one thread, invocations always run in the same order.
            .env("LP_NUM_THREADS", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let mut noise = Vec::new();
        output.read_until(READY, &mut noise).unwrap();
        assert_eq!(noise.last(), Some(&READY), "the driver did not start");
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(reply) = receive(&mut output)
                && sender.send(reply).is_ok()
            {}
        });
        Self { child, replies }
    }

    fn ask(&mut self, message: &[Vec<u8>], patience: Duration) -> Result<Vec<Vec<u8>>, String> {
        let reply = match send(self.child.stdin.as_mut().unwrap(), message) {
            Ok(()) => self.replies.recv_timeout(patience),
            Err(_) => Err(RecvTimeoutError::Disconnected),
        };
        reply.map_err(|error| {
            self.child.kill().unwrap();
            let status = self.child.wait().unwrap();
            match error {
                RecvTimeoutError::Timeout => format!("hangs the driver for {patience:?}"),
                RecvTimeoutError::Disconnected => format!("crashes the driver ({status})"),
            }
        })
    }
}

fn send(to: &mut impl Write, message: &[Vec<u8>]) -> io::Result<()> {
    to.write_all(&(message.len() as u32).to_le_bytes())?;
    for part in message {
        to.write_all(&(part.len() as u32).to_le_bytes())?;
        to.write_all(part)?;
    }
    to.flush()
}

fn receive(from: &mut impl Read) -> io::Result<Vec<Vec<u8>>> {
    let mut message = Vec::new();
    for _ in 0..receive_length(from)? {
        let mut part = vec![0; receive_length(from)?];
        from.read_exact(&mut part)?;
        message.push(part);
    }
    Ok(message)
}

fn receive_length(from: &mut impl Read) -> io::Result<usize> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    Ok(u32::from_le_bytes(length) as usize)
}

/// The whole life of a child. It never returns to the harness, whose report is not a message.
fn serve() -> ! {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(101);
    }));
    let mut output = io::stdout().lock();
    output.write_all(&[READY]).and_then(|()| output.flush()).unwrap();
    while let Ok(message) = receive(&mut io::stdin()) {
        let [original, partner, code, settings, moves] =
            [0, 1, 2, 3, 4].map(|at| to_words(&message[at]));
        let constants = settings[2..].as_chunks().0.iter().map(|&[id, bits]| (id, bits)).collect();
        let moves = moves.as_chunks().0.to_vec();
        let host = Host { constants, has_zeroed_buffers: settings[1] != 0, moves };
        let module = Declarations::read(&original, &host.constants);
        let trial = Trial::new(&module, &module.entry_points[settings[0] as usize], &host).unwrap();
        send(&mut output, &trial.run_with(&host.moves, &code, &partner)).unwrap();
    }
    std::process::exit(0)
}

/// The children enter through this test too.
#[test]
#[ignore = "needs glslang and lavapipe"]
fn a_driver_that_dies_or_hangs_is_reported() {
    if std::env::var_os(SERVING).is_some() {
        serve();
    }
    let text =
        "#version 450\nlayout(binding = 0) buffer B { uint word; }; void main() { word = 1; }";
    let code = crate::checkers::glslang_text("comp", text).unwrap();
    let message = [&code[..], &[], &code, &[0, 0], &[]].map(to_bytes);

    let mut driver = Driver::start();
    assert_eq!(to_words(&driver.ask(&message, PATIENCE).unwrap()[0])[0], 1);
    driver.child.kill().unwrap();
    assert!(driver.ask(&message, PATIENCE).unwrap_err().starts_with("crashes the driver"));

    // No child opens a device in no time.
    let error = Driver::start().ask(&message, Duration::ZERO).unwrap_err();
    assert!(error.starts_with("hangs the driver"), "{error}");
}
