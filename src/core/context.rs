//! Builds the response to one request, and hands over early whatever a listener will take.

use std::borrow::Borrow;
use std::path::PathBuf;

use super::response::{Message, OutputFile, Response, Status};
use crate::document::Scenario;
use crate::fault::{Fault, Result};
use crate::harness::Variant;
use crate::host::Host;
use crate::lint;
use crate::report::chart;
use crate::report::view::View;

/// For a host that would rather not wait for the response. What it takes is left out of that. `()` takes nothing.
pub trait Listener {
    /// Offers a message as soon as it is known, and gives whether it was taken.
    fn take_message(&mut self, _message: &Message) -> bool {
        false
    }

    /// The input is good, and the long work comes next. An error, such as having nowhere to write, ends the request.
    fn accepted(&mut self, _request: &Accepted) -> Result<()> {
        Ok(())
    }

    /// Offers the next part of a file that may be too large for memory, and gives whether it was taken.
    fn take_part(&mut self, _file: &str, _bytes: &[u8]) -> Result<bool> {
        Ok(false)
    }

    /// Whether to make views for `take_view`.
    fn wants_views(&self) -> bool {
        false
    }

    /// Hands over a result as data. A run may give several, each of more trials than the last.
    fn take_view(&mut self, _view: View) {}

    /// After how many trials a run gives its first view, if it should give any before its last.
    fn first_look(&self) -> Option<u64> {
        None
    }

    /// Whether the process ends with this request, so that its memory need not be freed piece by piece.
    fn ends_process(&self) -> bool {
        false
    }
}

impl Listener for () {}

/// What a request has read, and what it will give.
#[derive(Default)]
#[cfg_attr(not(feature = "terminal"), allow(dead_code, reason = "only the command line listens"))]
pub struct Accepted<'a> {
    /// The scenario's name.
    pub scenario: &'a str,
    /// Whose files they are: for `merge`, the command that played the shards.
    pub command: &'static str,
    /// The name of each file that the response may have.
    pub outputs: &'a [&'a str],
    /// The user's files that were read.
    pub inputs: Vec<PathBuf>,
}

pub struct Context<'a> {
    pub host: &'a Host,
    listener: &'a mut dyn Listener,
    response: Response,
}

impl<'a> Context<'a> {
    pub fn new(host: &'a Host, listener: &'a mut dyn Listener) -> Self {
        Self { host, listener, response: Response::default() }
    }

    /// Adds a message that may be shown at once.
    pub fn tell(&mut self, message: Message) {
        if !self.listener.take_message(&message) {
            self.response.messages.push(message);
        }
    }

    /// Adds a message that is shown only once the files are in place.
    pub fn conclude(&mut self, message: Message) {
        self.response.messages.push(message);
    }

    pub fn show(&mut self, view: impl FnOnce() -> View) {
        if self.listener.wants_views() {
            self.listener.take_view(view());
        }
    }

    pub fn first_look(&self) -> Option<u64> {
        self.listener.first_look()
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = impl Borrow<Fault>>) {
        warnings.into_iter().for_each(|warning| self.tell(Message::warning(warning.borrow())));
    }

    /// Compiles a scenario's variants, and gives the warnings that `lint` would.
    pub fn compile_and_warn(&mut self, scenario: &Scenario) -> Result<Vec<Variant>> {
        let (programs, warnings) = lint::compile_with_warnings(scenario)?;
        self.warn(warnings);
        let named = scenario.variants.iter().zip(programs);
        Ok(named.map(|(variant, program)| Variant { name: variant.name.clone(), program }).collect())
    }

    /// Gives the warnings that `lint` would, of a scenario that has been compiled.
    pub fn warn_about(&mut self, scenario: &Scenario, variants: &[Variant]) {
        self.warn(lint::warnings(scenario, variants.iter().map(|variant| &*variant.program.outline)));
    }

    /// Drops something large that the request has done with.
    pub fn release<T>(&self, value: T) {
        if self.listener.ends_process() {
            std::mem::forget(value);
        }
    }

    /// Call it after the input is checked and before the long work.
    pub fn accept(&mut self, scenario: &Scenario, command: &'static str, outputs: &[&str]) -> Result<()> {
        self.listener.accepted(&Accepted { scenario: &scenario.name, command, outputs, inputs: scenario.files_read() })
    }

    /// As `accept`, for a command with any number of scenarios, whose outputs the user names.
    pub fn accept_inputs(&mut self, inputs: Vec<PathBuf>) -> Result<()> {
        self.listener.accepted(&Accepted { inputs, ..Accepted::default() })
    }

    pub fn add_file(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.response.files.push(OutputFile { name: chart::file_name(name), bytes: bytes.into() });
    }

    /// Adds to a file that is made a part at a time.
    pub fn append(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        if !self.listener.take_part(name, bytes)? {
            match self.response.files.iter_mut().find(|file| file.name == name) {
                Some(file) => file.bytes.extend(bytes),
                None => self.add_file(name, bytes),
            }
        }
        Ok(())
    }

    pub fn finish(mut self, ending: Result<Status>) -> Response {
        match ending {
            // A study passes over a point that cannot be played, so it may end well although it was cancelled.
            _ if self.host.was_cancelled() => Response { status: Status::Cancelled, ..Response::default() },
            Ok(status) => Response { status, ..self.response },
            Err(fault) => {
                self.conclude(Message::error(&fault));
                Response { status: Status::BadInput, messages: self.response.messages, files: Vec::new() }
            }
        }
    }
}
