//! Hands a request to the core, prints what it says, and saves its files.

use std::sync::Arc;

use super::destination::Destination;
use super::print;
use super::progress::Bar;
use crate::core::{self, Accepted, Listener, Message, Request, Status};
use crate::disk::Disk;
use crate::fault::Result;
use crate::host::{Files, Host};

pub fn call(request: &Request, destination: &mut dyn Destination) -> Result<Status> {
    call_with(Arc::new(Disk), request, destination)
}

/// As `call`, for a request after which the process ends.
pub fn call_last(request: &Request, destination: &mut dyn Destination) -> Result<Status> {
    answer(Arc::new(Disk), request, Terminal { destination, printed: Ok(()), is_last: true })
}

pub fn call_with(files: Arc<dyn Files>, request: &Request, destination: &mut dyn Destination) -> Result<Status> {
    answer(files, request, Terminal { destination, printed: Ok(()), is_last: false })
}

fn answer(files: Arc<dyn Files>, request: &Request, mut terminal: Terminal) -> Result<Status> {
    let response = core::execute(request, &Host::new(files, Arc::new(Bar::default())), &mut terminal);
    let closing = if response.files.is_empty() { None } else { terminal.destination.save(response.files)? };
    terminal.printed?;
    response.messages.iter().try_for_each(print::message)?;
    closing.map_or(Ok(()), print::out)?;
    Ok(response.status)
}

struct Terminal<'a> {
    destination: &'a mut dyn Destination,
    /// The first failure to print. It is reported once the files are safe.
    printed: Result<()>,
    is_last: bool,
}

impl Listener for Terminal<'_> {
    fn take_message(&mut self, message: &Message) -> bool {
        self.printed = self.printed.clone().and(print::message(message));
        true
    }

    fn accepted(&mut self, request: &Accepted) -> Result<()> {
        self.destination.open(request)
    }

    fn take_part(&mut self, file: &str, bytes: &[u8]) -> Result<bool> {
        self.destination.append(file, bytes)
    }

    fn ends_process(&self) -> bool {
        self.is_last
    }
}
