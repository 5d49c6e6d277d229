//! The calls that a page makes itself.

use super::*;

/// Replays on a page whose `outer` calls `inner` this long after it starts, if at all.
fn run(tab: &Tab, tools: &[&str], delay: Option<Millis>) -> (Vec<String>, Vec<String>) {
    let mut site = Site::new(tools, |_, _| Ok(json!(1)));
    site.own_call = delay.map(|delay| ("outer", "inner", delay));
    let replay = site.replay(planned(tab));
    (verdicts(&replay), site.log[1..].to_vec())
}

/// The page calls `outer`, which calls `inner`.
fn all_by_the_page() -> Tab {
    let mut tab = Tab::new(SHOP);
    ["outer", "inner"].iter().for_each(|name| tab.register(tool(name)));
    tab.hook(json!({"requested": {"id": 80, "name": "outer", "input": {"text": "{}"}, "own": true}}));
    let outer = tab.start("outer", &json!({}));
    tab.call_by_page("inner");
    tab.end(outer, &Ok(json!(1)));
    tab
}

#[test]
fn a_call_is_skipped_only_if_the_page_makes_it_again() {
    for tab in [nested_call(), all_by_the_page()] {
        let both = ["outer", "inner"];
        assert_eq!(
            run(&tab, &both, Some(0.0)),
            (vec!["Same".into(), "Skipped".into()], vec!["outer {}".into()])
        );
        assert_eq!(run(&tab, &both, None).1, ["outer {}", "inner {}"]);
        assert_eq!(run(&tab, &["outer"], None).0, ["Same", "Tool gone"]);
        assert_eq!(run(&tab, &["inner"], None), (vec!["Tool gone".into(), "Not run".into()], vec![]));
    }
}

#[test]
fn the_page_gets_as_long_as_it_took_in_the_recording() {
    let mut tab = recorded(&[("outer", json!({}), json!(1))]);
    tab.register(tool("inner"));
    tab.now += 800.0;
    tab.call_by_page("inner");
    assert_eq!(run(&tab, &["outer", "inner"], Some(900.0)).1, ["outer {}"]);
    assert_eq!(run(&tab, &["outer", "inner"], None).1, ["outer {}", "inner {}"]);
}
