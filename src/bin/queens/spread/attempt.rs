//! One machine's try at one shard.

use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use queens::checkpoint::Shard;
use queens::{Counter, Error};

use super::engine::{Connection, Offer};
use super::trial::last_words;

/// How long a machine that is told to stop has for its last records.
const GRACE: Duration = Duration::from_millis(1500);

pub struct Attempt {
    offer: Offer,
    /// The machine's script runs while this is held.
    lifeline: Option<Sender<()>>,
    stopped_at: Option<Instant>,
    last_heard: Arc<Mutex<Instant>>,
    /// It saves the records, and ends with the machine's last words.
    receiver: JoinHandle<Result<Option<String>, Error>>,
}

impl Attempt {
    /// Has the offer run `login`, a command that takes `script` on its input. The records go to the
    /// checkpoint of `counter`.
    pub fn start(
        offer: Offer,
        login: String,
        script: String,
        counter: Counter<'static>,
    ) -> io::Result<Self> {
        let (lifeline, released) = mpsc::channel::<()>();
        let last_heard = Arc::new(Mutex::new(Instant::now()));
        let receiver = thread::Builder::new().spawn({
            let (offer, last_heard) = (offer.clone(), Arc::clone(&last_heard));
            move || {
                let connected =
                    offer.answer(&login).and_then(|Connection { mut input, output, messages }| {
                        // A machine that hangs does not read, so the writing needs a thread of its own.
                        let feed =
                            move || input.write_all(script.as_bytes()).map(|()| released.recv());
                        thread::Builder::new().spawn(feed).map(|_| (output, messages))
                    });
                match connected {
                    Ok((output, messages)) => {
                        counter.receive_records(Heeded { output, last_heard })?;
                        Ok(last_words(&messages))
                    }
                    Err(error) => Ok(Some(format!("cannot start ssh: {error}"))),
                }
            }
        })?;
        Ok(Self { offer, lifeline: Some(lifeline), stopped_at: None, last_heard, receiver })
    }

    pub fn shard(&self) -> Shard {
        self.offer.shard
    }

    pub fn silence(&self) -> Duration {
        self.last_heard.lock().unwrap_or_else(PoisonError::into_inner).elapsed()
    }

    /// Tells the machine to print what it has, and to end.
    pub fn stop(&mut self) {
        self.lifeline = None;
        self.stopped_at.get_or_insert_with(Instant::now);
    }

    pub fn is_stopping(&self) -> bool {
        self.stopped_at.is_some()
    }

    /// Whether the machine has ended, or was told to and has had its time.
    pub fn is_over(&self) -> bool {
        self.receiver.is_finished() || self.stopped_at.is_some_and(|time| time.elapsed() > GRACE)
    }

    /// Returns the machine's last words. It fails only if records could not be saved.
    pub fn end(self) -> Result<Option<String>, Error> {
        if !self.receiver.is_finished() {
            self.offer.kill();
            return Ok(None);
        }
        self.receiver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// A machine's output, which notes when it last brought anything.
struct Heeded<R> {
    output: R,
    last_heard: Arc<Mutex<Instant>>,
}

impl<R: Read> Read for Heeded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.output.read(buffer);
        *self.last_heard.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
        read
    }
}
