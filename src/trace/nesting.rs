//! The calls that a tool may have made. A recording cannot tell those from others of the page's that overlap.

use super::Trace;
use super::format::{Call, Moment};
use super::mirrors::Caller;
use crate::Millis;

impl Trace {
    /// Each call, with the position of the one during which the page made it.
    pub(crate) fn calls_and_outers(&self) -> impl Iterator<Item = (&Call, Option<usize>)> {
        // Of the calls that are part of no other, the one that ends last.
        let mut open: Option<(usize, Millis, usize)> = None;
        self.calls.iter().zip(self.places()).enumerate().map(move |(index, (call, place))| {
            let is_around = |(outer, end, top): &(usize, Millis, usize)| {
                let is_other_tool = self.calls[*outer].tool != call.tool;
                // A script's next call can come in the very millisecond in which its last one ended.
                let is_during =
                    call.at < *end || call.at == *end && self.calls[*outer].caller != Caller::Page;
                call.caller == Caller::Page && is_during && *top == place.top && is_other_tool
            };
            let outer = open.filter(is_around).map(|(outer, ..)| outer);
            let end = answered(call).filter(|end| outer.is_none() && open.is_none_or(|open| open.1 < *end));
            open = end.map(|end| (index, end, place.top)).or(open);
            (call, outer)
        })
    }
}

fn answered(call: &Call) -> Option<Millis> {
    let mut moments = call.lifecycle.iter();
    moments
        .find(|(_, moment)| matches!(moment, Moment::Returned | Moment::Threw))
        .map(|(after, _)| call.at + after)
}
