//! Which fresh values are carried forward, and where to.

use super::*;

#[test]
fn only_distinctive_values_are_carried() {
    let sent = |before: Value, after: Value, input: Value| {
        let replay =
            planned(&recorded(&[("new_cart", json!({"q": "typed1"}), before), ("b", input, json!(1))]));
        let mut site = Site::new(&["new_cart", "b"], move |name, _| {
            Ok(if name == "b" { json!(1) } else { after.clone() })
        });
        let replay = site.replay(replay);
        format!("{} {}", verdicts(&replay)[0], site.log.get(2).unwrap_or(&verdicts(&replay)[1]))
    };
    assert_eq!(
        sent(json!("Made cart k9x2mq."), json!("Made cart p0a1zz."), json!({"c": "k9x2mq"})),
        r#"Same b {"c":"p0a1zz"}"#
    );
    assert_eq!(
        sent(json!({"id": 1}), json!({"id": 2}), json!({"cartId": 1, "n": 1, "userId": 1})),
        r#"Same b {"cartId":2,"n":1,"userId":1}"#
    );
    assert_eq!(
        sent(json!({"id": "a/b1c2=="}), json!({"id": "x/y3z4=="}), json!({"c": ["a/b1c2=="]})),
        r#"Same b {"c":["x/y3z4=="]}"#
    );
    assert_eq!(
        sent(json!({"total": 1999}), json!({"total": 2999}), json!({"pay": 1999})),
        r#"Different /result/total b {"pay":1999}"#
    );
    assert_eq!(
        sent(json!(["2027-01-02"]), json!(["2027-01-03"]), json!({"d": "2027-01-02"})),
        r#"Different /result/0 b {"d":"2027-01-02"}"#
    );
    assert_eq!(
        sent(json!(["typed1"]), json!(["other1"]), json!({"q": "typed1"})),
        r#"Different /result/0 b {"q":"typed1"}"#
    );
    let reordered = sent(json!(["fare01", "fare02"]), json!(["fare02", "fare01"]), json!({"f": "fare01"}));
    assert_eq!(reordered, r#"Different /result/0 /result/1 b {"f":"fare01"}"#);
    assert_eq!(
        sent(json!({"id": "k9x2mq"}), json!({"id": "undefined"}), json!({"c": "k9x2mq"})),
        "Different /result/id Not run"
    );
}

#[test]
fn a_token_from_a_result_is_carried_and_never_shown() {
    let tab = recorded(&[
        ("a", json!({}), json!({"token": "first-token"})),
        ("b", json!({"as": "Bearer first-token"}), json!("ok")),
    ]);
    let replay = planned(&tab);
    assert!(replay.needed_secrets().is_empty());
    let mut site = Site::new(&["a", "b"], |name, input| {
        Ok(if name == "a" {
            json!({"token": "fresh-token"})
        } else {
            json!({"got": input["as"], "cvv": 321})
        })
    });
    let mut replay = site.replay(replay);
    assert_eq!(site.log[2], r#"b {"as":"Bearer fresh-token"}"#);
    let live = replay.reports()[1].differences[0].live.as_deref();
    assert_eq!(live, Some(r#"{"got":"Bearer {{secret:TOKEN}}","cvv":"{{secret:CVV:number}}"}"#));
    replay.accept([1]).unwrap();
    assert!(!replay.trace().to_json().unwrap().contains("fresh-token"));
}

#[test]
fn accepting_puts_back_the_linked_id_and_no_other() {
    let plain = |id: u8, total: u8| json!({"id": id, "items": [{"id": 2}], "total": total});
    for as_text in [false, true] {
        let cart = move |id, total| {
            if as_text {
                json!({"content": [{"text": plain(id, total).to_string()}]})
            } else {
                plain(id, total)
            }
        };
        let tab = recorded(&[("new_cart", json!({}), cart(1, 5)), ("b", json!({"cartId": 1}), json!("ok"))]);
        let site = |id| {
            Site::new(&["new_cart", "b"], move |name, _| {
                Ok(if name == "b" { json!("ok") } else { cart(id, 6) })
            })
        };
        let mut replay = site(2).replay(planned(&tab));
        replay.accept([0]).unwrap();
        assert_eq!(replay.trace().calls[0].result.as_ref().unwrap().text(), cart(1, 6).to_string());
        assert_eq!(verdicts(&site(3).replay(reread(replay.trace()))), ["Same"; 2]);
    }
}

#[test]
fn a_short_id_is_carried_to_the_tools_and_pages_of_its_own_kind() {
    let mut tab = recorded(&[
        ("create_todo", json!({}), json!({"id": 7})),
        ("delete_todo", json!({"id": 7}), json!(1)),
        ("create_user", json!({"id": 7, "todo": {"id": "7"}}), json!(1)),
    ]);
    tab.now += 5000.0;
    tab.navigate("https://shop.example/users/7/todos/7?page=7");
    tab.register(tool("a"));
    tab.call("a", json!({}), Ok(json!(1)));
    let mut site = Site::new(&["create_todo", "delete_todo", "create_user", "a"], |name, _| {
        Ok(if name == "create_todo" { json!({"id": 8}) } else { json!(1) })
    });
    assert_eq!(verdicts(&site.replay(allowed(&tab))), ["Same"; 4]);
    let sent = [
        r#"delete_todo {"id":8}"#,
        r#"create_user {"id":7,"todo":{"id":"8"}}"#,
        "https://shop.example/users/7/todos/8?page=7",
    ];
    assert_eq!(site.log[2..5], sent);
}

#[test]
fn a_list_in_another_order_does_not_send_a_step_to_another_record() {
    let tab = recorded(&[
        ("list_todos", json!({}), json!([{"id": 1}, {"id": 2}])),
        ("delete_todo", json!({"todoId": 1}), json!(1)),
    ]);
    let mut site = Site::new(&["list_todos", "delete_todo"], |_, _| Ok(json!([{"id": 2}, {"id": 1}])));
    site.replay(allowed(&tab));
    assert_eq!(site.log[2], r#"delete_todo {"todoId":1}"#);
}

#[test]
fn codes_numbers_and_ids_in_sentences_are_carried() {
    for (results, inputs, echoes) in [
        (
            [json!({"locator": "QWERTO"}), json!({"locator": "ASDFGU"})],
            [json!({"locator": "QWERTO"}), json!({"locator": "ASDFGU"})],
            None,
        ),
        (
            [json!({"note": 550021}), json!({"note": 550022})],
            [json!({"note": 550021}), json!({"note": 550022})],
            None,
        ),
        (
            [json!({"invoice": 410001}), json!({"invoice": 410002})],
            [json!({"which": "410001"}), json!({"which": "410002"})],
            None,
        ),
        (
            [json!("Note 3 saved, 3 in all"), json!("Note 12 saved, 3 in all")],
            [json!({"id": 3, "count": 3}), json!({"id": 12, "count": 3})],
            Some(["Note 3 pinned", "Note 12 pinned"]),
        ),
        (
            [json!("Saved as #3."), json!("Saved as #4.")],
            [json!({"noteId": "3"}), json!({"noteId": "4"})],
            Some(["Pinned 3", "Pinned 4"]),
        ),
        (
            [json!({"id": 3}), json!({"id": 4})],
            [json!({"text": "See note 3 in 3 days"}), json!({"text": "See note 4 in 3 days"})],
            None,
        ),
    ] {
        let ([before, after], [then, now]) = (results, echoes.unwrap_or_default());
        let tab = recorded(&[("save_note", json!({}), before), ("pin_note", inputs[0].clone(), json!(then))]);
        let mut site = Site::new(&["save_note", "pin_note"], move |name, _| {
            Ok(if name == "pin_note" { json!(now) } else { after.clone() })
        });
        assert_eq!(verdicts(&site.replay(planned(&tab))), ["Same"; 2], "{inputs:?}");
        assert_eq!(site.log[2], format!("pin_note {}", inputs[1]));
    }
}

/// The verdicts, and what the second step was sent. It answers with its input.
fn carried(names: [&'static str; 2], [before, after]: [Value; 2], input: Value) -> (Replay, Site) {
    let tab = recorded(&[(names[0], json!({}), before), (names[1], input.clone(), input)]);
    let mut site =
        Site::new(&names, move |name, input| Ok(if name == names[0] { after.clone() } else { input }));
    (site.replay(allowed(&tab)), site)
}

#[test]
fn a_link_carries_a_changed_stable_value_but_does_not_excuse_it_until_it_is_accepted() {
    for (tool, key, before, after) in [
        ("get_member", "id", json!("m_41ab77"), json!("m_000002")),
        ("search_all", "sku", json!("CUP-310"), json!("PAN-742")),
        ("estimate", "excess", json!(25000), json!(30000)),
        ("open_case", "id", json!("3f2b8c1e-9a4d-4e6f-8b7a-0c5d2e1f3a9b"), json!(77120)),
    ] {
        let (mut replay, mut site) =
            carried([tool, "use_it"], [json!({key: before}), json!({key: after})], json!({key: before}));
        assert_eq!(verdicts(&replay)[0], format!("Different /result/{key}"));
        assert!(site.log[2].contains(&after.to_string()));
        assert_eq!(replay.accept(0..2), Ok(2));
        assert_eq!(verdicts(&site.replay(reread(replay.trace()))), ["Same"; 2], "{tool}");
    }
}

#[test]
fn a_number_is_carried_only_to_what_it_is_the_id_of() {
    let sent = |tool, results, input| carried(["open_case", tool], results, input).1.log.remove(2);
    let plain = || [json!({"id": 3000}), json!({"id": 3001})];
    assert_eq!(
        sent("plan_it", plain(), json!({"budget": 3000, "text": "by 3000"})),
        r#"plan_it {"budget":3000,"text":"by 3000"}"#
    );
    assert_eq!(sent("close", [json!({"id": 3}), json!({"id": 4})], json!({"id": 3})), r#"close {"id":4}"#);
    for results in [
        [json!({"id": 3000, "previousId": 2999}), json!({"id": 3001, "previousId": 3000})],
        [json!({"ids": [2999, 3000]}), json!({"ids": [3000, 3001]})],
    ] {
        assert_eq!(sent("close_case", results, json!({"id": 3000})), r#"close_case {"id":3001}"#);
    }
}

#[test]
fn the_recorded_id_fails_where_the_fresh_one_is_due() {
    for (old, new) in [(json!("k9x2mq"), json!("p0a1zz")), (json!(4), json!(5))] {
        let verdict = |key: &'static str, answer: &Value| {
            let tab = recorded(&[
                ("open_case", json!({}), json!({"id": old})),
                ("close_case", json!({"id": old}), json!({key: old})),
            ]);
            let answers = [json!({"id": new}), json!({key: answer})];
            let mut site = Site::new(&["open_case", "close_case"], move |name, _| {
                Ok(answers[usize::from(name == "close_case")].clone())
            });
            site.replay(planned(&tab)).reports()[1].verdict
        };
        assert_eq!(
            [verdict("id", &old), verdict("id", &new), verdict("closed", &new)],
            [Verdict::Different, Verdict::Same, Verdict::Same]
        );
    }
}
