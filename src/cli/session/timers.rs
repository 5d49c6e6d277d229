//! The page's timers, as timers.js reports them.

use std::collections::HashSet;

use webmcp_inspector::Millis;
use webmcp_inspector::drive::{Activity, Repeats, Timer};

/// The name under which timers.js reports.
pub const BINDING: &str = "webmcpInspectorTimer";
/// A timer whose code has one of these may be polling for its moment to register.
const TOOL_WORDS: [&str; 4] = ["regist", "modelcontext", "tool", "mcp"];

#[derive(Default)]
pub struct Timers {
    /// The delay, call site and code of each, by which a clock or a poll is known when it comes round.
    seen: HashSet<String>,
}

impl Timers {
    /// A report that is only an id says that the timer was cleared.
    pub fn observe(&mut self, context: u64, report: &str, activity: &mut Activity, now: Millis) {
        let (id, report) = report.split_once('\0').unwrap_or((report, ""));
        let id = format!("{context} {id}");
        activity.clear_timer(&id, now);
        let [kind, delay, stack, name, code] = report.splitn(5, '\0').collect::<Vec<_>>()[..] else { return };
        // The stack starts with its heading and the two frames of timers.js.
        let callers: Vec<_> = stack.lines().skip(3).collect();
        let is_ours = callers.first().is_some_and(|caller| caller.contains("chrome-extension://"));
        let Some(length) = delay.parse::<Millis>().ok().filter(|_| !is_ours) else { return };
        // Every `await sleep()` has the same handler and first callers.
        let site = callers[..callers.len().min(if code.contains("[native code]") { 4 } else { 1 })].concat();
        let repeats = match kind {
            "setInterval" => Repeats::Interval,
            _ if code.contains(&format!("setTimeout({name},")) => Repeats::Rearmed,
            _ if !self.seen.insert(format!("{delay}{site}{code}")) => Repeats::Rearmed,
            _ => Repeats::Never,
        };
        let functions = site.split(" at ").filter_map(|caller| Some(caller.split_once(" (")?.0));
        let words = functions.chain([name, code]).collect::<String>().to_lowercase();
        let words = words.replace("toolbar", "").replace("tooltip", "");
        let mentions_tools = TOOL_WORDS.iter().any(|word| words.contains(word));
        activity.set_timer(id, Timer { due: now + length, repeats, mentions_tools }, now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed() -> (Timers, Activity) {
        let mut activity = Activity::default();
        activity.parsed = Some(0.0);
        (Timers::default(), activity)
    }

    /// How long a timer that is set again each time it fires is waited for, on a page whose tools came at once or never.
    fn waited(kind: &str, delay: u64, code: &str, has_tools: bool) -> u64 {
        let (mut timers, mut activity) = parsed();
        for round in 0..10 {
            let report = format!(
                "{round}\0{kind}\0{delay}\0Error\nat describe\nat apply\n at run (app.js:1:1)\0tick\0{code}"
            );
            timers.observe(1, &report, &mut activity, (round * delay) as f64);
        }
        activity.busy_until(has_tools.then_some(0.0)).unwrap() as u64
    }

    #[test]
    fn a_cleared_timer_is_not_waited_for() {
        let (mut timers, mut activity) = parsed();
        timers.observe(1, "7\0setTimeout\u{0}900\0\0\0", &mut activity, 0.0);
        timers.observe(2, "7", &mut activity, 0.0);
        assert_eq!(activity.busy_until(None), Some(900.0));
        timers.observe(1, "7", &mut activity, 0.0);
        assert_eq!(activity.busy_until(None), Some(0.0));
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
