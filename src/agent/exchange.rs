//! One request to a model, from its sending to the end of the reply.

use super::builtin;
use super::failure::Failure;
use super::reader::{Head, Reader, Reply, Usage};

/// What the host reports of the request that it is carrying out.
#[derive(Debug)]
pub enum Heard<'a> {
    Head(Head),
    Body(&'a [u8]),
    /// A piece of the built-in model's reply.
    Text(&'a str),
    /// The built-in model's count of tokens.
    Usage(Usage),
    End,
    Failed(Failure),
}

#[derive(Debug, Default)]
pub(super) struct Exchange {
    /// Absent for the built-in model.
    reader: Option<Reader>,
    text: String,
}

impl Exchange {
    /// Whether the reply is now whole.
    pub fn hear(&mut self, heard: Heard, reply: &mut Reply) -> Result<bool, Failure> {
        match (heard, &mut self.reader) {
            (Heard::Head(head), _) => self.reader = Some(Reader::new(head)),
            (Heard::Body(bytes), Some(reader)) => {
                return reader.push(bytes, reply).map(|()| reader.is_done());
            }
            (Heard::Body(_), None) => {}
            (Heard::Text(text), _) => {
                self.text += text;
                builtin::read_partial(&self.text, reply);
            }
            (Heard::Usage(usage), _) => reply.usage = Some(usage),
            (Heard::End, Some(reader)) => return reader.finish(reply).map(|()| true),
            (Heard::End, None) => return builtin::read_whole(&self.text, reply).map(|()| true),
            (Heard::Failed(failure), _) => return Err(failure),
        }
        Ok(false)
    }
}
