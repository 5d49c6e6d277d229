//! How long a page and a call are waited for. docs/cli.md and docs/replay.md state these.

use crate::Millis;

/// For a page with its scripts and frames, unless the user says otherwise.
pub const LOAD: Millis = 30_000.0;
/// The same in a conversation, where someone is watching.
pub(crate) const NAVIGATION: Millis = 15_000.0;
/// How long a page with nothing left to do must keep its tools unchanged.
pub(crate) const QUIET: Millis = 250.0;
/// The same for a new page that has no tools yet, or whose requests and timers cannot be seen.
pub(crate) const LONG_QUIET: Millis = 1_000.0;
/// How long after its arrival a page that is all there, but never comes to rest, is taken as it is.
pub(crate) const RESTLESS: Millis = 8_000.0;
/// A page that takes longer to answer a ping was in a long task.
pub(crate) const PING: Millis = 40.0;
/// The least time that a page gets to answer a ping, before it is taken to hang.
pub const HANG: Millis = 1_000.0;
/// A request for data that is open for longer is taken for a stream or a long poll.
pub(crate) const REQUEST: Millis = 5_000.0;
/// A body that the page never reads is never reported as ended, so this much silence ends it.
pub(crate) const BODY: Millis = 400.0;
/// Timers that are due later than this after the document was parsed are not waited for.
pub(crate) const TIMERS: Millis = 3_500.0;
/// A repeating timer that is due this soon after the tools changed may be adding them one by one.
pub(crate) const NEXT_TICK: Millis = 600.0;

/// For a probe's call, and for each page, tool and call of a replay, unless the user says otherwise.
pub const STEP: Millis = 10_000.0;
/// For the link to report that it has sent a call.
pub(crate) const DELIVERY: Millis = 10_000.0;
/// Some pages submit a waiting form themselves, from their `toolactivated` listener. Only `call` waits for that.
pub const OWN_SUBMIT: Millis = 1_000.0;
/// For the browser to report the crash that cut a call off.
pub const CRASH_REPORT: Millis = 300.0;
/// For a cancellation to take effect, or for the page that a form led to.
pub(crate) const AFTERMATH: Millis = 5_000.0;

/// For a page to redefine a tool after a call, or to bring one after another has failed to come.
pub(crate) const REDEFINITION: Millis = 1_000.0;
/// A recorded navigation this soon after a call may have been the call's doing.
pub(crate) const CAUSED_NAVIGATION: Millis = 3_000.0;
/// The same for a call that the page made.
pub(crate) const CAUSED_CALL: Millis = 3_000.0;
/// How much later than in the recording such a navigation may come.
pub(crate) const NAVIGATION_SLACK: Millis = 1_500.0;
