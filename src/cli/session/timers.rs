//! The page's timers, as timers.js reports them, and which are worth waiting for.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

/// The name under which timers.js reports.
pub const BINDING: &str = "webmcpInspectorTimer";
/// Timers that are due later than this after the document was parsed are not waited for.
const WINDOW: Duration = Duration::from_millis(3500);
/// A repeating timer that is due this soon after the tools changed may be adding them one by one.
const NEXT_STEP: Duration = Duration::from_millis(600);
/// A timer whose code has one of these may be polling for its moment to register.
const TOOL_WORDS: [&str; 4] = ["regist", "modelcontext", "tool", "mcp"];

#[derive(Default)]
pub struct Timers {
    /// By JavaScript context and id.
    set: HashMap<(u64, String), Timer>,
    /// The delay, call site and code of each, by which a clock or a poll is known when it comes round.
    seen: HashSet<String>,
}

struct Timer {
    /// For an interval, the first time.
    due: Instant,
    kind: Kind,
    speaks_of_tools: bool,
}

enum Kind {
    Once,
    Repeat,
    Interval,
}

impl Timers {
    /// A report that is only an id says that the timer was cleared.
    pub fn observe(&mut self, context: u64, report: &str, now: Instant) {
        let (id, report) = report.split_once('\0').unwrap_or((report, ""));
        let key = (context, id.to_owned());
        // A poll clears its timer as it acts, so what follows is still waited for.
        self.set.entry(key.clone()).and_modify(|timer| (timer.due, timer.kind) = (now, Kind::Once));
        let [kind, delay, stack, name, code] = report.splitn(5, '\0').collect::<Vec<_>>()[..] else { return };
        let length = delay.parse::<f64>().ok().and_then(|ms| Duration::try_from_secs_f64(ms / 1000.0).ok());
        // The stack starts with its heading and the two frames of timers.js.
        let callers: Vec<_> = stack.lines().skip(3).collect();
        let is_ours = callers.first().is_some_and(|caller| caller.contains("chrome-extension://"));
        let Some(length) = length.filter(|length| *length <= WINDOW && !is_ours) else { return };
        // Every `await sleep()` has the same handler and first callers.
        let site = callers[..callers.len().min(if code.contains("[native code]") { 4 } else { 1 })].concat();
        let kind = match kind {
            "setInterval" => Kind::Interval,
            _ if code.contains(&format!("setTimeout({name},")) => Kind::Repeat,
            _ if !self.seen.insert(format!("{delay}{site}{code}")) => Kind::Repeat,
            _ => Kind::Once,
        };
        let functions = site.split(" at ").filter_map(|caller| Some(caller.split_once(" (")?.0));
        let words = functions.chain([name, code]).collect::<String>().to_lowercase();
        let words = words.replace("toolbar", "").replace("tooltip", "");
        let speaks_of_tools = TOOL_WORDS.iter().any(|word| words.contains(word));
        self.set.insert(key, Timer { due: now + length, kind, speaks_of_tools });
    }

    /// When the last one that counts is due. All count on a page whose tools have not come, and so never `changed`.
    pub fn last_due(&self, parsed: Instant, changed: Option<Instant>) -> Option<Instant> {
        let end = parsed + WINDOW;
        let due = |timer: &Timer| match (&timer.kind, changed) {
            (Kind::Interval, None) => Some(end),
            (Kind::Interval, Some(_)) => timer.speaks_of_tools.then_some(end),
            (Kind::Repeat, Some(changed)) if !timer.speaks_of_tools && timer.due > changed + NEXT_STEP => {
                None
            }
            _ => Some(timer.due),
        };
        self.set.values().filter(|timer| timer.due <= end).filter_map(due).max()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How long a timer that is set again each time it fires is waited for, on a page whose tools came at once or never.
    fn waited(kind: &str, delay: u64, code: &str, has_tools: bool) -> u128 {
        let (start, mut timers) = (Instant::now(), Timers::default());
        for round in 0..10 {
            let report = format!(
                "{round}\0{kind}\0{delay}\0Error\nat describe\nat apply\n at run (app.js:1:1)\0tick\0{code}"
            );
            timers.observe(1, &report, start + Duration::from_millis(round * delay));
        }
        timers.last_due(start, has_tools.then_some(start)).map_or(0, |due| (due - start).as_millis())
    }

    #[test]
    fn a_cleared_timer_is_not_waited_for() {
        let (now, mut timers) = (Instant::now(), Timers::default());
        timers.observe(1, "7\0setTimeout\u{0}900\0\0\0", now);
        timers.observe(2, "7", now);
        assert!(timers.last_due(now, None) > Some(now));
        timers.observe(1, "7", now);
        assert_eq!(timers.last_due(now, None), Some(now));
    }

    #[test]
    fn a_clock_is_waited_for_once_at_most_unless_it_may_bring_tools() {
        assert_eq!(waited("setTimeout", 1000, "() => draw()", true), 1000);
        assert_eq!(waited("setTimeout", 1000, "() => draw()", false), 3000);
        assert_eq!(waited("setTimeout", 1000, "() => tryToRegister()", true), 3000);
        assert_eq!(waited("setTimeout", 1000, "() => { draw(); setTimeout(tick, 1000) }", true), 0);
        assert_eq!(waited("setTimeout", 60_000, "() => register()", false), 0);
        assert_eq!(waited("setInterval", 200, "() => draw()", true), 0);
        assert_eq!(waited("setInterval", 200, "() => app.ready && addTools()", true), 3500);
    }
}
