//! Getting to a step's page, whatever the order and pace of the browser's events.

use super::*;
use crate::drive::waits;

const FOUND: &str = "https://shop.example/found";

#[test]
fn a_step_waits_for_its_page_to_load_but_not_for_ever() {
    let recorded = recorded(&[("a", json!({}), json!(1)), ("a", json!({}), json!(1))]);
    for loads in [true, false] {
        let (mut site, mut replay) = (Site::new(&[], |_, _| Ok(json!(1))), planned(&recorded));
        let tab = &mut site.tab;
        tab.link(json!({"gone": {"key": tab.current}}));
        tab.current = "loading".into();
        tab.link(json!({"document": {"key": "loading", "frame": 0, "url": SHOP, "how": "load"}}));
        tab.register(tool("a"));
        replay.options.start = Start::Present;
        replay.run();
        let (began, mut outbox) = (tab.now, Outbox::new(0.0));
        replay.advance(&mut tab.tick(began, &mut outbox));
        assert!(outbox.take().is_empty());
        if loads {
            tab.relay(json!({"loaded": {}}));
        }
        site.serve(&mut replay);
        assert_eq!(verdicts(&replay), ["Same"; 2]);
        assert_eq!(((site.tab.now - began) / waits::STEP).floor(), if loads { 0.0 } else { 1.0 });
    }
}

fn page_with_form() -> Tab {
    let mut tab = Tab::new(SHOP);
    tab.relay(json!({"forms": [{"toolName": "find", "toolDescription": "Does it.", "autosubmit": true}]}));
    tab.list(&[tool("find")], &[]);
    tab
}

fn submit(tab: &mut Tab) {
    let form = json!({"values": [], "filled": [], "highlight": {"form": true, "submit": true}});
    tab.relay(json!({"formSubmitted": {"name": "find", "form": form}}));
}

fn dispatch(tab: &mut Tab) {
    tab.relay(json!({"formDispatched": {"name": "find", "prevented": false, "target": ""}}));
}

#[test]
fn a_form_that_navigates_has_one_verdict_however_its_events_are_batched() {
    for (trace_saw_page, in_one_batch) in [(true, false), (true, true), (false, false), (false, true)] {
        let mut recorded = page_with_form();
        submit(&mut recorded);
        dispatch(&mut recorded);
        if trace_saw_page {
            recorded.navigate(FOUND);
        }
        let (mut tab, mut replay, mut outbox) = (page_with_form(), planned(&recorded), Outbox::new(0.0));
        replay.options.start = Start::Present;
        replay.run();
        replay.advance(&mut tab.tick(tab.now, &mut outbox));
        let [Command::Run(run)] = &outbox.take()[..] else { panic!("it makes one call") };
        tab.link(json!({"sent": run}));
        tab.relay(json!({"accepted": {"request": run.request, "input": {"text": "{}"}}}));
        submit(&mut tab);
        tab.relay(json!({"settled": {"request": run.request, "received": "null", "aborted": false}}));
        if !in_one_batch {
            replay.advance(&mut tab.tick(tab.now, &mut outbox));
        }
        dispatch(&mut tab);
        tab.navigate(FOUND);
        replay.advance(&mut tab.tick(tab.now, &mut outbox));
        assert_eq!(verdicts(&replay), ["Same"], "{trace_saw_page} {in_one_batch}");
    }
}

#[test]
fn the_page_that_a_declined_step_led_to_is_not_opened_unasked() {
    const LEFT: &str = "https://shop.example/unsubscribe?now";
    let mut leave = tool("leave");
    leave["annotations"] = json!({"consequentialHint": true});
    let mut tab = Tab::new(SHOP);
    tab.register(leave.clone());
    tab.call("leave", json!({}), Ok(json!(1)));
    tab.navigate(LEFT);
    tab.register(tool("a"));
    tab.call("a", json!({}), Ok(json!(1)));

    let mut site = Site { tools: vec![leave, tool("a")], ..Site::new(&[], |_, _| Ok(json!(1))) };
    let mut replay = site.replay(planned(&tab));
    replay.skip();
    site.serve(&mut replay);
    assert!(matches!(replay.status(), Status::Stuck(why) if why.ends_with(LEFT)));
    assert_eq!(site.log, [SHOP]);
    assert_eq!(verdicts(&site.replay(replay)), ["Not run", "Same"]);
    assert_eq!(site.log[1], LEFT);
}

#[test]
fn a_password_that_is_also_in_the_host_leaves_the_origin_known() {
    let mut replay = planned(&recorded(&[("a", json!({"password": "example"}), json!(1))]));
    replay.set_secret("PASSWORD", "example");
    assert_eq!(replay.recorded_origin(), Some("https://shop.example"));
    assert_eq!(verdicts(&Site::new(&["a"], |_, _| Ok(json!(1))).replay(replay)), ["Same"]);
}

const WIDGET: &str = "https://pay.example/start";

/// A shop whose `load` event never fires, with the tool `a` in it or in a frame.
fn never_loading(in_frame: bool) -> Tab {
    let mut tab = Tab::new("about:blank");
    tab.link(json!({"gone": {"key": tab.current}}));
    tab.current = "loading".into();
    tab.link(json!({"document": {"key": "loading", "frame": 0, "url": SHOP, "how": "load"}}));
    tab.list(&[], &[]);
    if in_frame {
        tab.current = "frame".into();
        tab.link(json!({"document": {"key": "frame", "parent": "loading", "frame": 1, "url": WIDGET, "how": "load"}}));
        tab.relay(json!({"loaded": {}}));
    }
    tab.register(tool("a"));
    tab
}

/// Replays on `tab` as it is. Gives the verdicts, and the time that they took.
fn replay_on(tab: Tab, mut replay: Replay) -> (Vec<String>, Millis) {
    let (began, mut site) = (tab.now, Site { tab, ..Site::new(&[], |_, _| Ok(json!(1))) });
    replay.options.start = Start::Present;
    (verdicts(&site.replay(replay)), site.tab.now - began)
}

#[test]
fn a_page_that_never_loads_is_still_replayed() {
    for (in_frame, patience) in [(false, waits::STEP / 5.0), (true, waits::STEP * 1.5)] {
        let mut recorded = never_loading(in_frame);
        (0..2).for_each(|_| _ = recorded.call("a", json!({}), Ok(json!(1))));
        let (verdicts, took) = replay_on(never_loading(in_frame), planned(&recorded));
        assert_eq!(verdicts, ["Same"; 2]);
        assert!(took < patience, "{took}");
    }
}

#[test]
fn a_frame_with_routes_of_its_own_is_found_unless_another_could_be_taken_for_it() {
    let shop_with = |frames: &[&str]| {
        let mut tab = Tab::new(SHOP);
        for url in frames {
            tab.add_frame(url);
            tab.register(tool("a"));
        }
        tab
    };
    for (frames, verdict) in [(&[WIDGET][..], "Same"), (&[WIDGET, "https://pay.example/other"], "Tool gone")]
    {
        let mut recorded = shop_with(frames);
        recorded.call("a", json!({}), Ok(json!(1)));
        recorded.link(json!({"moved": {"key": recorded.current, "url": "https://pay.example/done"}}));
        let calls: Vec<_> = recorded.recording.calls().map(|call| call.id).collect();
        let replay = reread(&Trace::of(&recorded.recording, Some(&calls)));
        assert_eq!(replay_on(shop_with(&[WIDGET]), replay).0, [verdict]);
    }
}
