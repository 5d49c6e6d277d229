//! Tells the calls that a tool made from those that a person or an agent chose.

use super::Trace;
use super::format::{Call, Moment};
use super::mirrors::Caller;

impl Trace {
    /// Each call, with the position of the one in whose `execute` the page made it.
    pub(crate) fn calls_and_outers(&self) -> impl Iterator<Item = (&Call, Option<usize>)> {
        let mut chosen: Option<usize> = None;
        self.calls.iter().enumerate().map(move |(index, call)| {
            let outer = chosen.filter(|chosen| is_part_of(call, &self.calls[*chosen]));
            chosen = outer.or(Some(index));
            (call, outer)
        })
    }
}

fn is_part_of(call: &Call, outer: &Call) -> bool {
    call.caller == Caller::Page
        && outer.caller != Caller::Page
        && outer.lifecycle.iter().any(|(after, moment)| {
            let began = outer.lifecycle.iter().any(|(_, moment)| *moment == Moment::Execute);
            began && matches!(moment, Moment::Returned | Moment::Threw) && call.at <= outer.at + after
        })
}
