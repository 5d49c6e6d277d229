mod accepting;
mod checks;
mod consent;
mod definitions;
mod links;
mod made;
mod origins;
mod own_calls;
mod pages;
mod secrets;

use serde_json::{Value, json};

use super::*;
use crate::drive::{Machine, Outbox, Wait};
use crate::recording::Command;
use crate::recording::testing::Tab;
use crate::trace::testing::{PASSWORD, journey, nested_call, tool};
use crate::trace::{Check, Rule};

const SHOP: &str = "https://shop.example/";
type Answer = Result<Value, String>;
type Execute = dyn FnMut(&str, Value) -> Answer;

/// A site for a replay to run against: every page has the same tools.
struct Site {
    tab: Tab,
    tools: Vec<Value>,
    execute: Box<Execute>,
    /// What the replay did, one line a command.
    log: Vec<String>,
    /// The first tool has the page call the second, this long after it was called.
    own_call: Option<(&'static str, &'static str, Millis)>,
    own_call_due: Option<Millis>,
}

impl Site {
    fn new(tools: &[&str], execute: impl FnMut(&str, Value) -> Answer + 'static) -> Self {
        let tools = tools.iter().map(|name| tool(name)).collect();
        Self {
            tab: Tab::new("about:blank"),
            tools,
            execute: Box::new(execute),
            log: Vec::new(),
            own_call: None,
            own_call_due: None,
        }
    }

    fn open(&mut self, url: &str) {
        self.tab.navigate(url);
        self.tools.iter().for_each(|tool| self.tab.register(tool.clone()));
    }

    /// Until the replay needs its owner. Time passes only when the replay waits for it.
    fn serve(&mut self, replay: &mut Replay) {
        let mut outbox = Outbox::new(self.tab.now);
        loop {
            let wait = replay.advance(&mut self.tab.tick(self.tab.now, &mut outbox));
            let commands = outbox.take();
            commands.iter().for_each(|command| self.obey(command));
            let now = if let (Wait::Until(time), []) = (wait, &commands[..]) { time } else { self.tab.now };
            if let Some(((_, name, _), due)) = self.own_call.zip(self.own_call_due.take_if(|due| *due <= now))
            {
                self.tab.now = self.tab.now.max(due);
                self.tab.call_by_page(name);
                continue;
            }
            match wait {
                Wait::Until(time) if commands.is_empty() => self.tab.now = time,
                Wait::Until(_) => {}
                Wait::Event | Wait::Owner => return,
            }
        }
    }

    fn obey(&mut self, command: &Command) {
        match command {
            Command::Navigate { url } => {
                self.log.push(url.clone());
                self.open(url);
            }
            Command::Run(run) => {
                self.log.push(format!("{} {}", run.name, run.input));
                self.own_call_due =
                    self.own_call.filter(|own| own.0 == run.name).map(|own| self.tab.now + own.2);
                match (self.execute)(&run.name, serde_json::from_str(&run.input).unwrap()) {
                    Err(message) if message == "hang" => drop(self.tab.accept(run)),
                    answer => self.tab.obey(command, |_, _| answer.as_ref().cloned().map_err(String::as_str)),
                }
            }
            _ => {
                self.log.push("cancel".into());
                self.tab.obey(command, |_, _| Err(""));
            }
        }
    }

    fn replay(&mut self, mut replay: Replay) -> Replay {
        replay.run();
        self.serve(&mut replay);
        replay
    }
}

/// The shop of [`journey`], with another cart id and this price.
fn shop(price: u64) -> Site {
    Site::new(&["sign_in", "create_cart", "add_item"], move |name, input| match name {
        "sign_in" if input["user"] == "bob" => {
            Err(format!("No bob with {}", input["password"].as_str().unwrap()))
        }
        "sign_in" => Ok(json!("Welcome")),
        "create_cart" => Ok(json!({"id": "c_00be42", "items": []})),
        _ if input["cart"] == "c_00be42" => Ok(json!({"cart": input["cart"], "total": 2 * price})),
        _ => Err("No such cart".into()),
    })
}

/// By way of the file, as a trace comes to a replay.
fn planned(tab: &Tab) -> Replay {
    reread(&Trace::of(&tab.recording, None))
}

fn allowed(tab: &Tab) -> Replay {
    let mut replay = planned(tab);
    replay.options.consent = Consent::All;
    replay
}

fn reread(trace: &Trace) -> Replay {
    let mut replay = Replay::new(Trace::parse(&trace.to_json().unwrap()).unwrap(), Options::default());
    replay.set_secret("PASSWORD", PASSWORD);
    replay
}

fn recorded(calls: &[(&str, Value, Value)]) -> Tab {
    let mut tab = Tab::new(SHOP);
    for (name, input, result) in calls {
        tab.register(tool(name));
        tab.call(name, input.clone(), Ok(result.clone()));
    }
    tab
}

/// Each verdict, with the paths that differ.
fn verdicts(replay: &Replay) -> Vec<String> {
    let line = |report: &Report| {
        let paths = report.differences.iter().map(|difference| format!(" {}", difference.path));
        report.verdict.label().to_owned() + &paths.collect::<String>()
    };
    replay.reports().iter().map(line).collect()
}

#[test]
fn a_journey_replays_with_its_secret_and_a_fresh_id() {
    let mut site = shop(20);
    let mut replay = planned(&journey());
    assert_eq!(replay.needed_secrets(), ["PASSWORD"].into());
    let links: Vec<_> =
        replay.steps()[3].links.iter().map(|link| (link.from_step, &*link.from, &*link.to)).collect();
    assert_eq!(links, [(2, "/result/id", "/cart"), (2, "/result/id", "url")]);
    site.serve(&mut replay);
    assert!(site.log.is_empty(), "a plan runs nothing");

    let replay = site.replay(replay);
    assert_eq!(verdicts(&replay), ["Same"; 4]);
    assert_eq!(site.log[2], format!("sign_in {}", json!({"user": "ada", "password": PASSWORD})));
    assert_eq!(
        site.log[4..],
        ["https://shop.example/cart/c_00be42", r#"add_item {"cart":"c_00be42","count":2}"#]
    );
    assert_eq!(replay.input_to_show(3).unwrap(), r#"{"cart":"c_00be42","count":2}"#);
    assert!(replay.input_to_show(1).unwrap().contains("{{secret:PASSWORD}}"));
    assert!(replay.reports()[2].notes[0].starts_with("/result/id is now c_00be42"));
}

#[test]
fn a_link_that_is_off_sends_the_recorded_value_and_excuses_nothing() {
    let mut replay = planned(&journey());
    ["/cart", "url"].iter().for_each(|to| replay.set_link(3, to, false));
    let replay = shop(20).replay(reread(replay.trace()));
    assert_eq!(verdicts(&replay)[2..], ["Different /result/id", "Different /outcome /result /error"]);
}

#[test]
fn a_change_is_red_until_it_is_checked_or_accepted() {
    let changed = || shop(21).replay(planned(&journey()));
    let mut replay = changed();
    let difference =
        Difference { path: "/result/total".into(), recorded: Some("40".into()), live: Some("42".into()) };
    assert_eq!((replay.failures(), &replay.reports()[3].differences[..]), (1, &[difference][..]));
    replay.add_check(Check::new("add_item", "/result/total", Rule::Type));
    assert_eq!((replay.failures(), shop(99).replay(reread(replay.trace())).failures()), (0, 0));
    replay.remove_check(&replay.trace().checks[0].clone());
    assert_eq!(replay.failures(), 1);

    let mut replay = changed();
    assert_eq!((replay.accept(0..4), replay.failures()), (Ok(1), 0));
    assert_eq!(replay.trace().calls[3].result.as_ref().unwrap().text(), r#"{"cart":"c_7f3a91","total":42}"#);
    assert_eq!([21, 20].map(|price| shop(price).replay(reread(replay.trace())).failures()), [0, 1]);
}

#[test]
fn the_diff_is_structural() {
    let differences = |before: Value, after: Value, check: Option<(&str, Rule)>| {
        let replay = planned(&recorded(&[("a", json!({}), before)]));
        let mut replay = Site::new(&["a"], move |_, _| Ok(after.clone())).replay(replay);
        check.into_iter().for_each(|(path, rule)| replay.add_check(Check::new("a", path, rule)));
        verdicts(&replay).remove(0)
    };
    assert_eq!(differences(json!({"a": 1, "b": 2}), json!({"b": 2.0, "a": 1}), None), "Same");
    assert_eq!(
        differences(json!({"a/b": null}), json!({"c": null}), None),
        "Different /result/a~1b /result/c"
    );
    assert_eq!(differences(json!([1, 2, 3]), json!([0, 1, 2, 3]), None), "Different /result/0");
    assert_eq!(differences(json!("{\"n\":1}"), json!("{\"n\":2}"), None), "Different /result/n");
    assert_eq!(differences(json!("{\"n\":1}"), json!({"n": 1}), None), "Different /result");
    assert_eq!(
        differences(json!({"n": 1}), json!({"n": "1"}), Some(("/result/n", Rule::Type))),
        "Different /result/n"
    );
    assert_eq!(differences(json!({"n": 1}), json!({}), Some(("/result/n", Rule::Ignore))), "Same");
    let rows = |at: u8, n: u8| json!([{"at": at, "n": 1}, {"at": at, "n": n}]);
    assert_eq!(
        differences(rows(1, 1), rows(2, 2), Some(("/result/*/at", Rule::Ignore))),
        "Different /result/1/n"
    );
}

#[test]
fn a_missing_secret_is_not_sent_as_its_placeholder() {
    let (mut site, mut replay) = (shop(20), planned(&journey()));
    replay.set_secret("PASSWORD", "");
    assert_eq!(replay.missing_secrets(), ["PASSWORD"]);
    assert_eq!(verdicts(&site.replay(replay)), ["Not run", "Not run", "Same", "Same"]);
    assert!(!site.log.concat().contains("sign_in"));
}

#[test]
fn a_selection_starts_on_the_open_page_only_if_that_is_its_own() {
    let start = |is_selection, url: &str| {
        let mut redactor = Redactor::default();
        let trace =
            crate::pace::at_once(crate::trace::Draft::of(&journey().recording, None).finish(&mut redactor));
        let mut replay = Replay::new(trace, Options::default());
        replay.take_over(&redactor, is_selection, &Tab::new(url).recording);
        assert_eq!(replay.secret("PASSWORD"), Some(PASSWORD));
        replay.options.start
    };
    let starts = [start(true, SHOP), start(true, "https://shop.example/help"), start(false, SHOP)];
    assert_eq!(starts, [Start::Present, Start::Recorded, Start::Recorded]);
}

#[test]
fn another_origin_is_used_only_when_chosen() {
    let tab = recorded(&[("a", json!({}), json!("See https://shop.example/help"))]);
    let run = |start, origin: Option<&str>| {
        let mut site = Site::new(&["a"], |_, _| Ok(json!("See http://localhost:3000/help")));
        site.open("http://localhost:3000/here");
        let mut replay = planned(&tab);
        replay.options.start = start;
        replay.options.origins.extend(origin.map(|origin| ("https://shop.example".into(), origin.into())));
        (verdicts(&site.replay(replay)).concat(), site.log.join(" "))
    };
    assert_eq!(run(Start::Present, None), ("Tool gone".into(), String::new()));
    assert_eq!(run(Start::Present, Some("http://localhost:3000")), ("Same".into(), "a {}".into()));
    assert_eq!(
        run(Start::Recorded, Some("http://localhost:3000")),
        ("Same".into(), "http://localhost:3000/ a {}".into())
    );
}

#[test]
fn a_trace_cannot_open_what_is_not_a_page() {
    let mut tab = Tab::new("javascript:alert(1)");
    tab.call("a", json!({}), Ok(json!(1)));
    let mut site = shop(1);
    assert!(matches!(site.replay(planned(&tab)).status(), Status::Stuck(why) if why.contains("only http")));
    assert!(site.log.is_empty());
}

#[test]
fn a_call_goes_to_the_recorded_frame_or_to_none() {
    let with_frames = |frames: &[&str]| {
        let mut tab = Tab::new(SHOP);
        tab.register(tool("a"));
        for url in frames {
            tab.add_frame(url);
            tab.register(tool("a"));
        }
        tab
    };
    let mut tab = with_frames(&["https://pay.example/w?n=1"]);
    tab.call("a", json!({}), Ok(json!(1)));
    let run = |frames: &[&str]| {
        let mut site = Site { tab: with_frames(frames), ..Site::new(&[], |_, _| Ok(json!(1))) };
        let mut replay = planned(&tab);
        replay.options.start = Start::Present;
        let verdict = verdicts(&site.replay(replay)).concat();
        let recording = &site.tab.recording;
        recording
            .calls()
            .map(|call| recording.document(call.document).unwrap().url.clone())
            .next()
            .unwrap_or(verdict)
    };
    assert_eq!(run(&["https://pay.example/w?n=2", "https://pay.example/w?n=1"]), "https://pay.example/w?n=1");
    assert_eq!(run(&["https://pay.example/x", "https://pay.example/w?n=2"]), "https://pay.example/w?n=2");
    assert_eq!(run(&["https://ads.example/w?n=1"]), "Tool gone");
    assert_eq!(run(&["https://pay.example/w?n=2", "https://pay.example/w?n=3"]), "Not run");
}

#[test]
fn cancellations_replay_and_a_hang_times_out() {
    let mut tab = recorded(&[("a", json!({}), json!(1))]);
    let id = tab.start("a", &json!({}));
    tab.hook(json!({"aborted": {"id": id}}));
    let mut site = Site::new(&["a"], |_, _| Err("hang".into()));
    assert_eq!(verdicts(&site.replay(planned(&tab))), ["Timed out", "Same"]);
    assert_eq!(site.log[1..], ["a {}", "cancel", "a {}", "cancel"]);
}

#[test]
fn it_steps_stops_and_continues_without_calling_twice() {
    let (mut site, mut replay) = (shop(20), planned(&journey()));
    replay.run_one();
    site.serve(&mut replay);
    assert_eq!((replay.status(), replay.reports().len()), (&Status::Paused, 1));
    replay.run();
    let mut outbox = Outbox::new(0.0);
    replay.advance(&mut site.tab.tick(site.tab.now, &mut outbox));
    replay.stop(&mut outbox);
    assert!(matches!(outbox.take()[..], [Command::Run(_), Command::Cancel { .. }]));
    assert_eq!(verdicts(&site.replay(replay)), ["Same", "Not run", "Same", "Same"]);
}

#[test]
fn a_cut_payload_is_neither_sent_nor_found_equal() {
    let mut tab = recorded(&[]);
    tab.register(tool("a"));
    let cut = json!({"text": "12", "fullLength": 9});
    tab.hook(json!({"started": {"id": 90, "name": "a", "input": cut}}));
    tab.end(90, &Ok(json!(12)));
    let id = tab.start("a", &json!({}));
    tab.hook(json!({"ended": {"id": id, "ms": 1, "returned": {"json": cut}}}));
    let mut site = Site::new(&["a"], |_, _| Ok(json!(12)));
    let mut replay = site.replay(planned(&tab));
    assert_eq!((verdicts(&replay), site.log.len()), (vec!["Not run".into(), "Not compared".into()], 2));
    replay.add_check(Check::new("a", "/result", Rule::Ignore));
    assert_eq!(replay.reports()[1].verdict, Verdict::Same);
}

#[test]
fn a_failure_as_recorded_passes_and_says_so() {
    let replay = shop(20).replay(planned(&journey()));
    let remarks: Vec<_> = replay.reports().iter().map(|report| report.remark).collect();
    assert_eq!(remarks, [Some("failed as recorded"), None, None, None]);
}

#[test]
fn a_crash_is_no_result_to_accept() {
    let mut site = Site::new(&["a"], |_, _| Err("hang".into()));
    site.open(SHOP);
    let (mut replay, mut outbox) = (planned(&recorded(&[("a", json!({}), json!(1))])), Outbox::new(0.0));
    replay.options.start = Start::Present;
    replay.run();
    let key = site.tab.current.clone();
    for event in [json!({"gone": {"key": key}}), json!({"unreachable": {"key": key, "why": "crashed"}})] {
        replay.advance(&mut site.tab.tick(site.tab.now, &mut outbox));
        outbox.take().iter().for_each(|command| site.obey(command));
        site.tab.link(event);
    }
    site.serve(&mut replay);
    assert_eq!((verdicts(&replay), replay.accept([0])), (vec!["Crashed".into()], Ok(0)));
    assert!(matches!(replay.status(), Status::Stuck(why) if why.contains("crashed")));
}

#[test]
fn the_time_that_we_take_is_not_the_tools() {
    let mut site = Site::new(&["a"], |_, _| Err("hang".into()));
    site.open(SHOP);
    let (mut replay, mut outbox) = (planned(&recorded(&[("a", json!({}), json!(1))])), Outbox::new(0.0));
    (replay.options.start, replay.options.timeout) = (Start::Present, Some(100.0));
    replay.run();
    replay.advance(&mut site.tab.tick(site.tab.now, &mut outbox));
    site.tab.now += 500.0;
    outbox.take().iter().for_each(|command| site.obey(command));
    let wait = replay.advance(&mut site.tab.tick(site.tab.now, &mut outbox));
    assert_eq!((wait, outbox.take()), (Wait::Until(site.tab.now + 100.0), vec![]));
}

#[test]
fn evals_replay_with_their_matchers_on_a_fresh_page_each() {
    let case = |call: Value| json!({"messages": [], "expectedCall": [call]});
    let file = json!([
        case(
            json!({"functionName": "a", "arguments": {"q": {"$contains": "rome"}}, "result": {"n": {"$gt": 1}}})
        ),
        case(json!({"functionName": "a", "result": {"n": {"$gt": 5}, "more": true}})),
        case(json!({"functionName": "a", "arguments": {"q": {"$any": true}}})),
    ]);
    let mut site = Site::new(&["a"], |_, _| Ok(json!({"n": 2, "other": 0})));
    site.open(SHOP);
    let replay = site.replay(reread(&Trace::parse_steps(&file.to_string()).unwrap()));
    assert_eq!(verdicts(&replay), ["Same", "Different /result/n /result/more", "Not run"]);
    assert_eq!(site.log, [SHOP, r#"a {"q":"rome"}"#, SHOP, "a {}", SHOP]);
}

#[test]
fn layers_of_json_in_strings_do_not_use_up_the_stack() {
    let layered = |core: &str| {
        json!((0..100).fold(core.to_owned(), |inner, _| {
            let escaped = inner.replace('\\', "\\u005c").replace('"', "\\u0022");
            format!("{}\"{escaped}\"{}", "[".repeat(100), "]".repeat(100))
        }))
    };
    let (tab, live) = (recorded(&[("a", json!({"id": "k9x2mq"}), layered("a"))]), layered("a!"));
    let replay = Site::new(&["a"], move |_, _| Ok(live.clone())).replay(planned(&tab));
    assert_eq!(replay.reports()[0].verdict, Verdict::Different);
}
