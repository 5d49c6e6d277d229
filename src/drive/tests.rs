//! Permits, calls and readiness, on a scripted tab with a fake clock.

use serde_json::json;

use super::waits::*;
use super::*;
use crate::recording::testing::Tab;
use crate::recording::{Caller, Command, DocumentId, Outcome, Run};

const SHOP: &str = "https://shop.example/";

fn tab_with(hint: &str, description: &str) -> Tab {
    let mut tab = Tab::new(SHOP);
    tab.register(json!({"name": "a", "description": description, "annotations": {hint: true}}));
    tab
}

fn form_action(tab: &Tab, submits: bool) -> Action {
    let (document, tool) = tab.recording.tools().next().unwrap();
    Action::new(document, tool, submits)
}

fn with_form(method: &str) -> Tab {
    let mut tab = Tab::new(SHOP);
    tab.add_form("send", method);
    tab
}

#[test]
fn a_risk_above_what_may_run_unasked_is_a_question() {
    let risks = [Risk::ReadOnly, Risk::Writes, Risk::Consequential];
    for (hint, risk) in ["readOnlyHint", "none", "consequentialHint"].into_iter().zip(risks) {
        for unasked in risks {
            assert_eq!(tab_with(hint, "").action("a").permit(unasked, []).is_ok(), risk <= unasked);
        }
    }
    let forms = [("get", true), ("post", false), ("post", true)];
    let risks = forms.map(|(method, submits)| form_action(&with_form(method), submits).risk());
    assert_eq!(risks, [Risk::Writes, Risk::Writes, Risk::Consequential]);
}

#[test]
fn a_permit_holds_for_its_origin_and_definition_alone() {
    let mut tab = tab_with("consequentialHint", "Pays.");
    let permit = tab.action("a").approve();
    let pay = |description: &str| json!({"name": "a", "description": description, "annotations": {"consequentialHint": true}});
    let runs =
        |tab: &Tab| tab.tick(0.0, &mut Outbox::new(0.0)).run(&permit, "{}".into(), Caller::You).is_ok();
    let carries_over = |tab: &Tab| tab.action("a").permit(Risk::Writes, [&permit]).is_ok();
    tab.register(pay("Pays twice."));
    assert!(!runs(&tab) && !carries_over(&tab));
    tab.register(pay("Pays."));
    assert!(runs(&tab));
    for (url, is_own_origin) in [("https://shop.example/cart", true), ("https://other.example/", false)] {
        tab.navigate(url);
        tab.register(pay("Pays."));
        assert_eq!((runs(&tab), carries_over(&tab)), (false, is_own_origin));
    }
}

#[test]
fn leave_to_fill_a_form_is_not_leave_to_submit_it() {
    let tab = with_form("get");
    let submits = |may| tab.tick(0.0, &mut Outbox::new(0.0)).submit(&form_action(&tab, may).approve());
    assert_eq!([submits(false), submits(true)], [Err(Lapsed), Ok(())]);
}

#[test]
fn a_call_is_repeated_where_its_tool_is_now_and_asks_if_it_was_consequential() {
    let mut tab = tab_with("consequentialHint", "Pays.");
    let call = tab.call("a", json!({}), Ok(json!(1)));
    let repeat = |tab: &Tab| Action::repeat(&tab.recording, tab.recording.call(call).unwrap());
    tab.navigate(SHOP);
    assert_eq!(repeat(&tab), Err("The page does not have this tool now."));
    tab.register(json!({"name": "a", "annotations": {"readOnlyHint": true}}));
    assert_eq!(repeat(&tab).map(|it| (it.document, it.risk())), Ok((DocumentId(1), Risk::Consequential)));
    tab.hook(json!({"started": {"id": 90, "name": "a", "input": {"text": "{", "fullLength": 9}}}));
    let cut = Action::repeat(&tab.recording, tab.recording.calls().next_back().unwrap());
    assert_eq!(cut, Err("Only the start of its input was captured."));
    tab.navigate("https://other.example/");
    tab.register(json!({"name": "a"}));
    assert!(repeat(&tab).is_err());
}

/// A call that has been sent, with a timeout of two seconds.
struct Scene {
    tab: Tab,
    invocation: Invocation,
    outbox: Outbox,
    run: Run,
}

impl Scene {
    fn new(tab: Tab, submits: bool, attended: bool) -> Self {
        let (permit, mut outbox) = (form_action(&tab, submits).approve(), Outbox::new(0.0));
        let terms = Terms { attended, ..Terms::unattended(Caller::You, 2_000.0) };
        let invocation =
            Invocation::start(permit, "{}".into(), terms, &mut tab.tick(0.0, &mut outbox)).unwrap();
        let Some(Command::Run(run)) = outbox.take().pop() else { panic!("it sends the call") };
        Self { tab, invocation, outbox, run }
    }

    fn waiting(submits: bool, attended: bool) -> Self {
        let mut scene = Self::new(with_form("get"), submits, attended);
        scene.tab.fill_form("send", Some(&scene.run));
        scene
    }

    fn at(&mut self, now: Millis) -> (Wait, Option<Ending>) {
        (self.invocation.advance(&mut self.tab.tick(now, &mut self.outbox)), self.invocation.ending())
    }
}

#[test]
fn a_call_that_takes_too_long_is_cancelled_once_and_seen_to_its_end() {
    let mut scene = Scene::new(tab_with("none", ""), false, false);
    scene.tab.accept(&scene.run);
    assert_eq!([scene.at(0.0), scene.at(1_999.0)], [(Wait::Until(2_000.0), None); 2]);
    assert_eq!([scene.at(2_000.0), scene.at(2_001.0)], [(Wait::Until(2_000.0 + AFTERMATH), None); 2]);
    let [cancel @ Command::Cancel { .. }] = &scene.outbox.take()[..] else { panic!("it cancels once") };
    scene.tab.obey(cancel, |_, _| Err(""));
    assert_eq!(scene.at(2_002.0), (Wait::Owner, Some(Ending::TimedOut)));
}

#[test]
fn an_answer_outlasts_the_log() {
    let mut scene = Scene::new(tab_with("none", ""), false, false);
    scene.tab.obey(&Command::Run(scene.run.clone()), |_, _| Ok(json!(1)));
    assert_eq!(scene.at(9_000.0), (Wait::Owner, Some(Ending::Answered)));
    scene.tab.recording.clear();
    scene.invocation.cancel(&mut scene.outbox);
    assert_eq!(scene.invocation.call(&scene.tab.recording).unwrap().outcome, Outcome::Completed);
    assert_eq!(scene.outbox.take(), []);
}

#[test]
fn a_waiting_form_is_left_to_a_person_to_the_page_or_to_the_permit() {
    let mut attended = Scene::waiting(false, true);
    assert_eq!([attended.at(1.0), attended.at(1e9)], [(Wait::Event, None); 2]);

    // A page that submits a waiting form itself is given no time for that, unless the terms say so.
    assert_eq!(Scene::waiting(false, false).at(1.0), (Wait::Owner, Some(Ending::Unsubmitted)));
    for submits_itself in [false, true] {
        let mut alone = Scene::waiting(false, false);
        alone.invocation.terms.own_submit = OWN_SUBMIT;
        assert_eq!(alone.at(1.0), (Wait::Until(1.0 + OWN_SUBMIT), None));
        if submits_itself {
            alone.tab.submit_form("send", Some(&alone.run));
        }
        let ending = if submits_itself { Ending::Answered } else { Ending::Unsubmitted };
        assert_eq!((alone.at(1.0 + OWN_SUBMIT).1, alone.outbox.take()), (Some(ending), vec![]));
    }

    let mut permitted = Scene::waiting(true, false);
    assert_eq!([permitted.at(0.0), permitted.at(2.0)], [(Wait::Until(2_000.0), None); 2]);
    assert!(matches!(permitted.outbox.take()[..], [Command::Submit { .. }]));
}

#[test]
fn our_call_is_cancelled_by_its_signal_and_anothers_by_its_form() {
    let last = |tab: &Tab| Cancellation::of(&tab.recording, tab.recording.calls().next_back().unwrap());
    assert!(matches!(last(&Scene::waiting(false, true).tab), Some(Cancellation(Command::Cancel { .. }))));
    let (mut form, mut script) = (with_form("get"), tab_with("none", ""));
    form.fill_form("send", None);
    assert!(matches!(last(&form), Some(Cancellation(Command::Reset { .. }))));
    form.submit_form("send", None);
    script.start("a", &json!({}));
    assert_eq!([last(&form), last(&script)], [None, None]);
}

#[test]
fn a_new_page_is_waited_for_until_its_form_is_listed() {
    let (mut tab, mut readiness) = (Tab::new(SHOP), Readiness::after_call(DocumentId(0)));
    assert_eq!(readiness.check(&tab.recording, None, 0.0), Rest::NotYet(QUIET));
    tab.link(json!({"navigating": true}));
    assert_eq!(readiness.check(&tab.recording, None, 5_000.0), Rest::NotYet(NAVIGATION));

    tab.navigate("https://shop.example/next");
    tab.link(json!({"navigating": false}));
    tab.relay(json!({"forms": [{"toolName": "send", "toolDescription": "Send."}]}));
    assert_eq!(readiness.check(&tab.recording, None, 5_100.0), Rest::NotYet(5_100.0 + RESTLESS));
    tab.list(&[json!({"name": "send", "description": "Send."})], &[]);
    assert_eq!(readiness.check(&tab.recording, None, 6_500.0), Rest::NotYet(6_500.0 + LONG_QUIET));
    assert_eq!(readiness.check(&tab.recording, None, 7_500.0), Rest::Ready);
    assert_eq!(Readiness::of_present_page().check(&tab.recording, None, 7_500.0), Rest::Ready);
}

#[test]
fn tools_that_never_rest_are_taken_as_they_are_by_every_host() {
    let activity = parsed();
    for (mut readiness, activity, verdict) in [
        (Readiness::after_call(DocumentId(0)), None, Rest::Ready),
        (Readiness::of_load(LOAD, 0.0), Some(&activity), Rest::Busy),
    ] {
        let mut tab = Tab::new(SHOP);
        let ended = (0..200).map(|tick| f64::from(tick) * 100.0).find_map(|now| {
            tab.register(json!({"name": format!("tool_{now}"), "description": "A tool."}));
            Some((now, readiness.check(&tab.recording, activity, now)))
                .filter(|(_, it)| !matches!(it, Rest::NotYet(_)))
        });
        assert_eq!(ended, Some((RESTLESS, verdict)));
    }
}

fn parsed() -> Activity {
    let mut activity = Activity::default();
    activity.parsed = Some(0.0);
    activity
}

/// When and how a wait ends on a page where nothing more happens, and the first ping takes `first_ping`.
fn waited(tab: &Tab, mut activity: Activity, least: Millis, mut first_ping: Millis) -> (Millis, Rest) {
    let (mut readiness, mut now) = (Readiness::of_load(LOAD, least), 0.0);
    loop {
        match readiness.check(&tab.recording, Some(&activity), now) {
            Rest::NotYet(time) => now = time,
            Rest::Ping(_) => {
                activity.ping = Some((now, now + first_ping));
                now += std::mem::take(&mut first_ping);
            }
            verdict => return (now, verdict),
        }
    }
}

#[test]
fn a_load_waits_for_what_the_host_knows_of() {
    let tab = tab_with("none", "");
    let request = |part: Option<&str>| {
        let (mut activity, part) = (parsed(), part.map(str::to_owned));
        activity.requests.insert("1".into(), Request { start: 0.0, heard: None, is_repeat: false, part });
        activity
    };
    let mut timer = parsed();
    timer.set_timer(
        "1".into(),
        Timer { due: 0.0 + 900.0, repeats: Repeats::Never, mentions_tools: false },
        0.0,
    );
    assert_eq!(waited(&tab, parsed(), 0.0, 0.0), (QUIET, Rest::Ready));
    assert_eq!(waited(&Tab::new(SHOP), parsed(), 0.0, 0.0), (LONG_QUIET, Rest::Ready));
    assert_eq!(waited(&tab, parsed(), 20_000.0, 0.0), (20_000.0, Rest::Ready));
    assert_eq!(waited(&tab, parsed(), 0.0, 600.0), (QUIET + 600.0 + QUIET, Rest::Ready));
    assert_eq!(waited(&tab, timer, 0.0, 0.0), (900.0 + QUIET, Rest::Ready));
    assert_eq!(waited(&tab, request(None), 0.0, 0.0), (REQUEST + QUIET, Rest::Ready));
    assert_eq!(
        waited(&tab, request(Some("app.js")), 0.0, 0.0),
        (LOAD, Rest::Incomplete(vec!["app.js".into()]))
    );
    assert_eq!(waited(&tab, Activity::default(), 0.0, 0.0), (LOAD, Rest::Absent));
}

#[test]
fn a_stalled_image_holds_up_only_a_page_that_listens_for_its_load() {
    let mut tab = Tab::new("about:blank");
    tab.current = "stalled".into();
    tab.link(json!({"document": {"key": "stalled", "frame": 0, "url": SHOP, "how": "load"}}));
    tab.register(json!({"name": "a"}));
    for (listens, expected) in [(false, (QUIET, Rest::Ready)), (true, (RESTLESS, Rest::Busy))] {
        let mut activity = parsed();
        activity.listens_for_load = listens;
        assert_eq!(waited(&tab, activity, 0.0, 0.0), expected);
    }
}
