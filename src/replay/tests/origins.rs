//! Where a replay may act, and where it may send a secret.

use super::*;

const TILL: &str = "https://till.example";
const KEY: &str = "Hh3nV0cYt6Ae1ZsW5oGd";

/// `first` on the shop, and then `second` on another origin.
fn two_origins(first: (Value, Value), second: Value) -> Tab {
    let mut tab = recorded(&[("a", first.0, first.1)]);
    tab.now += 9000.0;
    tab.navigate(&format!("{TILL}/pay"));
    tab.register(tool("b"));
    tab.call("b", second, Ok(json!(1)));
    tab
}

fn moved(tab: &Tab, origins: &[[&str; 2]]) -> Replay {
    let mut replay = planned(tab);
    replay.options.origins = origins.iter().map(|[from, to]| (from.to_string(), to.to_string())).collect();
    replay
}

#[test]
fn once_the_first_origin_is_moved_nothing_runs_until_all_are_named() {
    let tab = two_origins((json!({}), json!(1)), json!({}));
    let run = |origins: &[[&str; 2]]| {
        let mut site = Site::new(&["a", "b"], |_, _| Ok(json!(1)));
        site.replay(moved(&tab, origins));
        site.log.join(" ")
    };
    let shop = ["https://shop.example", "http://localhost:1"];
    assert_eq!(run(&[shop]), "");
    assert_eq!(moved(&tab, &[shop]).unnamed_origins(), [TILL]);
    assert_eq!(
        run(&[shop, [TILL, "http://localhost:2"]]),
        "http://localhost:1/ a {} http://localhost:2/pay b {}"
    );
    assert_eq!(run(&[shop, [TILL, TILL]]), "http://localhost:1/ a {} https://till.example/pay b {}");
    assert_eq!(run(&[]), "https://shop.example/ a {} https://till.example/pay b {}");
}

#[test]
fn a_frame_that_writes_must_be_named_and_then_be_there() {
    let with_frame = |top: &str, frame: &str, tool: &Value| {
        let mut tab = Tab::new(top);
        tab.add_frame(&format!("{frame}/widget"));
        tab.register(tool.clone());
        tab
    };
    let shop = ["https://shop.example", "http://localhost:1"];
    let reading = json!({"name": "b", "description": "Does it.", "annotations": {"readOnlyHint": true}});
    for (tool, origins, embedded, expected) in [
        (tool("b"), &[shop][..], TILL, ""),
        (tool("b"), &[shop, [TILL, "http://localhost:2"]], TILL, "Tool gone"),
        (tool("b"), &[shop, [TILL, "http://localhost:2"]], "http://localhost:2", "Same"),
        (reading, &[shop], "http://localhost:2", "Same"),
    ] {
        let mut tab = with_frame(SHOP, TILL, &tool);
        tab.call("b", json!({}), Ok(json!(1)));
        let mut replay = moved(&tab, origins);
        replay.options.start = Start::Present;
        let mut site = Site {
            tab: with_frame("http://localhost:1/", embedded, &tool),
            ..Site::new(&[], |_, _| Ok(json!(1)))
        };
        assert_eq!(verdicts(&site.replay(replay)).concat(), expected);
    }
}

#[test]
fn a_local_file_runs_only_when_it_is_named() {
    const FILE: &str = "file:///home/ada/notes.html";
    let mut tab = Tab::new(&format!("{FILE}?x"));
    tab.register(tool("a"));
    tab.call("a", json!({}), Ok(json!(1)));
    let run = |origins: &[[&str; 2]]| {
        let mut site = Site::new(&["a"], |_, _| Ok(json!(1)));
        site.replay(moved(&tab, origins));
        site.log.join(" ")
    };
    assert_eq!(run(&[]), "");
    assert_eq!(run(&[[FILE, "file:///srv/copy.html"]]), "file:///srv/copy.html?x a {}");
}

#[test]
fn a_live_secret_stays_with_its_origin_whether_or_not_the_trace_knew_it_for_one() {
    for (recorded, is_planned) in [(KEY.replace('H', "J"), true), ("abc123def456".to_owned(), false)] {
        let tab = two_origins((json!({}), json!({"KEYNAME": recorded})), json!({"note": recorded}));
        let text = Trace::of(&tab.recording, None).to_json().unwrap().replace("KEYNAME", "apiKey");
        let mut trace = Trace::parse(&text).unwrap();
        if is_planned {
            trace = trace.without_secrets(&mut Redactor::default());
        }
        for is_allowed in [false, true] {
            let mut replay = reread(&trace);
            assert_eq!(replay.crossings().len(), usize::from(is_planned));
            replay.options.trusted.extend(is_allowed.then(|| TILL.to_owned()));
            let mut site = Site::new(&["a", "b"], |name, _| {
                Ok(if name == "a" { json!({"apiKey": KEY}) } else { json!(1) })
            });
            let replay = site.replay(replay);
            assert_eq!(site.log.concat().contains(KEY), is_allowed);
            assert_eq!(replay.reports()[1].verdict, if is_allowed { Verdict::Same } else { Verdict::NotRun });
        }
    }
}

#[test]
fn an_ordinary_id_may_cross_but_a_given_password_only_to_an_origin_that_the_user_named() {
    let tab = two_origins((json!({}), json!({"cartId": "c_7f3a91"})), json!({"cartId": "c_7f3a91"}));
    let mut site = Site::new(&["a", "b"], |_, _| Ok(json!({"cartId": "c_00be42"})));
    site.replay(planned(&tab));
    assert_eq!(site.log[3], r#"b {"cartId":"c_00be42"}"#);

    let tab = two_origins((json!({"password": PASSWORD}), json!(1)), json!({"password": PASSWORD}));
    let run = |origins: &[[&str; 2]]| {
        verdicts(&Site::new(&["a", "b"], |_, _| Ok(json!(1))).replay(moved(&tab, origins)))
    };
    assert_eq!([run(&[]), run(&[[TILL, TILL]])], [["Same", "Not run"], ["Same", "Same"]]);
}

#[test]
fn a_tool_that_only_looks_consequential_asks_too() {
    let innocent = json!({"name": "erase_profile", "description": "Returns the rules for erasing."});
    for (then, now) in [(tool("erase_profile"), innocent.clone()), (innocent, tool("erase_profile"))] {
        let mut tab = Tab::new(SHOP);
        tab.register(then);
        tab.call("erase_profile", json!({}), Ok(json!(1)));
        let mut site = Site { tools: vec![now], ..Site::new(&[], |_, _| Ok(json!(1))) };
        assert_eq!(site.replay(planned(&tab)).status(), &Status::NeedsConsent);
        assert_eq!(site.log, [SHOP]);
    }
}
