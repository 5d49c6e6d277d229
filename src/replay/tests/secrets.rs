//! What a live page must have where the trace has a placeholder.

use super::*;

const SESSION: &str = "u7Kq2XwPz9LmB4vTc8Rn";

fn replayed(trace: &Trace, password: &str, result: Value) -> Replay {
    let mut replay = reread(trace);
    replay.set_secret("PASSWORD", password);
    Site::new(&["sign_in"], move |_, _| Ok(result.clone())).replay(replay)
}

fn sign_in(password: &str, result: Value) -> Trace {
    Trace::of(&recorded(&[("sign_in", json!({"password": password}), result)]).recording, None)
}

#[test]
fn a_supplied_secret_is_compared_by_its_value() {
    let trace = sign_in("plum & 77", json!({"said": "Got plum & 77!", "html": "<b>plum &amp; 77</b>"}));
    let echo = |said: &str| json!({"said": format!("Got {said}!"), "html": "<b>pear &amp; 12!</b>"});
    let same = replayed(&trace, "pear & 12!", echo("pear & 12!"));
    assert_eq!((verdicts(&same), &same.reports()[0].notes), (vec!["Same".to_owned()], &Vec::new()));
    let changed = replayed(&trace, "pear & 12!", echo("nothing"));
    assert_eq!(verdicts(&changed), ["Different /result/said"]);
    assert_eq!(changed.reports()[0].differences[0].live.as_deref(), Some(r#""Got nothing!""#));
}

#[test]
fn a_placeholder_that_an_older_release_put_for_an_innocent_value_still_guards_it() {
    let text =
        sign_in("editor", json!({"role": "ROLE"})).to_json().unwrap().replace("ROLE", "{{secret:PASSWORD}}");
    let verdict = |role| verdicts(&replayed(&Trace::parse(&text).unwrap(), "editor", json!({"role": role})));
    assert_eq!([verdict("editor"), verdict("owner")], [["Same"], ["Different /result/role"]]);
}

#[test]
fn an_unknown_secret_is_compared_by_its_shape_and_the_report_says_so() {
    let trace = sign_in("plum & 77", json!({"sid": SESSION, "otp": 904417}));
    let live = |sid: &str, otp: Value| replayed(&trace, "x", json!({"sid": sid, "otp": otp}));
    let fresh = live("Hh3nV0cYt6Ae1ZsW5oGd", json!(31775));
    assert_eq!(verdicts(&fresh), ["Same"]);
    assert_eq!(
        fresh.reports()[0].notes,
        ["Compared by shape only, as the value was removed: /result/sid, /result/otp."]
    );
    for rubbish in ["null", "s_undefined", "[object Object]", "", "anonymous", "Please sign in first"] {
        let replay = live(rubbish, json!(31775));
        assert_eq!(verdicts(&replay), ["Different /result/sid"], "{rubbish}");
        assert_eq!(replay.reports()[0].differences[0].live, Some(json!(rubbish).to_string()));
    }
    assert_eq!(verdicts(&live(SESSION, json!("31775"))), ["Same"]);
}

#[test]
fn one_removed_secret_is_one_live_value_and_no_error_message() {
    let result = |key: &str, in_link: &str| json!({"apiKey": key, "next": format!("/go?k={in_link}")});
    let trace = sign_in("plum & 77", result("trial-key-7", "trial-key-7"));
    let verdict = |key, in_link| verdicts(&replayed(&trace, "x", result(key, in_link)));
    assert_eq!(verdict("trial+key-8", "trial%2Bkey-8"), ["Same"]);
    assert_eq!(verdict("trial-key-8", "trial-key-9"), ["Different /result/next"]);
    assert_eq!(verdict("Over your quota", "trial-key-8"), ["Different /result/apiKey"]);
}

#[test]
fn a_carried_secret_is_fresh_even_if_the_recorded_one_is_at_hand() {
    let calls = [
        ("sign_in", json!({}), json!({"sid": SESSION})),
        ("me", json!({"sid": SESSION}), json!({"as": SESSION})),
    ];
    let verdict = |echo: &'static str| {
        let mut replay = planned(&recorded(&calls));
        replay.set_secret("SID", SESSION);
        let answer = move |name: &str, _| {
            Ok(if name == "me" { json!({"as": echo}) } else { json!({"sid": "Hh3nV0cYt6Ae1ZsW5oGd"}) })
        };
        let replay = Site::new(&["sign_in", "me"], answer).replay(replay);
        assert!(!format!("{:?}", replay.reports()[1].differences).contains(echo));
        verdicts(&replay)
    };
    assert_eq!(verdict("Hh3nV0cYt6Ae1ZsW5oGd"), ["Same"; 2]);
    assert_eq!(verdict("Bb8rT2mXq4Ju7NkE0pFs"), ["Same", "Different /result/as"]);
}
