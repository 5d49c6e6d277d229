//! The checks for order and for patterns.

use super::*;

fn replayed(before: Value, after: Value) -> Replay {
    Site::new(&["get_it"], move |_, _| Ok(after.clone())).replay(planned(&recorded(&[(
        "get_it",
        json!({}),
        before,
    )])))
}

fn in_any_order(before: Value, after: Value, lists: &[&str]) -> String {
    let mut replay = replayed(before, after);
    replay.add_check(Check::new("get_it", "/result/*/rank", Rule::Ignore));
    lists.iter().for_each(|path| replay.add_check(Check::new("get_it", path, Rule::AnyOrder)));
    verdicts(&replay).concat()
}

#[test]
fn any_order_lets_the_same_items_pass_and_nothing_else() {
    let of = |before, after| in_any_order(before, after, &["/result"]);
    let row = |name: &str, price: u8, rank: u8| json!({"name": name, "price": price, "rank": rank});
    let rows = json!([row("fig", 3, 1), row("yam", 4, 2), row("nut", 4, 3)]);
    assert_eq!(of(rows.clone(), json!([row("nut", 4, 1), row("fig", 3, 2), row("yam", 4, 3)])), "Same");
    assert_eq!(
        of(rows.clone(), json!([row("nut", 4, 1), row("fig", 9, 2), row("yam", 4, 3)])),
        "Different /result/0/price"
    );
    assert_eq!(of(rows, json!([row("nut", 4, 1), row("fig", 3, 2)])), "Different /result/1");
    assert_eq!(of(json!([1, 1, 2]), json!([2, 1, 2])).split(' ').next(), Some("Different"));
    assert_eq!(of(json!([[1, 2], [2, 1], true, null]), json!([null, [2, 1], true, [1, 2]])), "Same");
    assert_eq!(of(json!("[1,2]"), json!("[2,1]")), "Same");
    let nested = |lists| in_any_order(json!([[1, 2], [3, 4]]), json!([[4, 3], [2, 1]]), lists);
    assert_eq!(nested(&["/result", "/result/*"]), "Same");
    assert_ne!(nested(&["/result"]), "Same");
}

#[test]
fn any_order_is_offered_only_for_a_mere_reordering() {
    let offers = |after| {
        let replay = replayed(json!({"n": 1, "tags": ["a", "b"]}), after);
        let report = &replay.reports()[0];
        report.differences.iter().map(|it| report.reordered_list(it).unwrap_or_default()).collect::<Vec<_>>()
    };
    assert_eq!(offers(json!({"n": 2, "tags": ["b", "a"]})), ["", "/result/tags", "/result/tags"]);
    assert_eq!(offers(json!({"n": 1, "tags": ["b", "c"]})), ["", ""]);
}

#[test]
fn a_link_from_an_unordered_list_follows_its_item() {
    let offers = |ids: [&str; 2]| [json!({"id": ids[0], "to": "Oslo"}), json!({"id": ids[1], "to": "Rome"})];
    let tab = recorded(&[
        ("get_it", json!({}), json!(offers(["k9x2mq", "p0a1zz"]))),
        ("b", json!({"id": "k9x2mq"}), json!(1)),
    ]);
    let mut replay = planned(&tab);
    replay.add_check(Check::new("get_it", "/result", Rule::AnyOrder));
    let [oslo, rome] = offers(["h4j5k6", "w7e8r9"]);
    let mut site = Site::new(&["get_it", "b"], move |_, _| Ok(json!([rome, oslo])));
    site.replay(replay);
    assert_eq!(site.log[2], r#"b {"id":"h4j5k6"}"#);
}

#[test]
fn a_pattern_holds_the_live_value_to_its_form() {
    let verdict = |after| {
        let mut replay = replayed(json!({"eta": "in 12 min (est.)"}), json!({"eta": "in 7 min (est.)"}));
        let pattern = replay.reports()[0].differences[0].pattern().unwrap();
        assert_eq!(pattern, r"^in \d+ min \(est\.\)$");
        replay.add_check(Check::new("get_it", "/result/eta", Rule::Pattern).with_pattern(pattern));
        let after = json!({"eta": after});
        verdicts(&Site::new(&["get_it"], move |_, _| Ok(after.clone())).replay(reread(replay.trace())))
            .concat()
    };
    assert_eq!(verdict(json!("in 140 min (est.)")), "Same");
    for after in [json!("in NaN min (est.)"), json!(null), json!(7)] {
        assert_eq!(verdict(after), "Different /result/eta");
    }
}
