//! What a call made itself, and so may differ, and what must stay as it was.

use super::*;

/// The verdict on one call of `tool` that gave `before` and now gives `after`.
fn verdict(tool: &Value, input: Value, before: Value, after: Value) -> String {
    let mut tab = Tab::new(SHOP);
    tab.register(tool.clone());
    tab.call(tool["name"].as_str().unwrap(), input, Ok(before));
    let mut site = Site { tools: vec![tool.clone()], ..Site::new(&[], move |_, _| Ok(after.clone())) };
    verdicts(&site.replay(allowed(&tab))).concat()
}

fn read_only(name: &str) -> Value {
    json!({"name": name, "description": "Does it.", "annotations": {"readOnlyHint": true}})
}

#[test]
fn a_new_id_passes_by_its_shape_unless_the_tool_only_reads() {
    for (before, after) in [
        (json!({"reservation_id": "Q4T9ZK"}), json!({"reservation_id": "M2B7XA"})),
        (json!({"pnr": "TVBMCU"}), json!({"pnr": "XKQRED"})),
        (json!({"id": "ab_Zq7mNaNxKpQrStUvWx"}), json!({"id": "xk_Lo2pWeRtNaNuIoPaSd"})),
        (json!({"lastInsertRowid": 3, "pk": 30}), json!({"lastInsertRowid": 4, "pk": 31})),
        (
            json!("Order #1004 ships today. Reference: **48213**"),
            json!("Order #1005 ships today. Reference: **90211**"),
        ),
        (json!({"id": 9}), json!({"id": 10})),
        (json!({"data": {"ticket": {"id": "t-99"}}}), json!({"data": {"ticket": {"id": "t-100"}}})),
        (json!({"pnr": "KAREMO"}), json!({"pnr": "ABEKID"})),
        (json!({"invoice": 480113}), json!({"invoice": 480114})),
        (json!({"orderNumber": "2027-0042"}), json!({"orderNumber": "2027-0043"})),
        (json!({"id": "kumeza"}), json!({"id": "7f0q2m"})),
        (json!({"id": "a/b1c2=="}), json!({"id": "xy3+z4=="})),
        (json!(["3f2b8c1e-9a4d-4e6f-8b7a-0c5d2e1f3a9b"]), json!(["c0a80121-7ac0-4e1c-9f3e-5b6d7c8e9f00"])),
        (json!("Booked. Your reference is HXQWPL."), json!("Booked. Your reference is OMARIK.")),
        (json!("Ticket #41 is open, 2 in all"), json!("Ticket #42 is open, 2 in all")),
        (json!({"url": "/orders/17/receipt"}), json!({"url": "/orders/18/receipt"})),
        (json!({"id": "o_8k2j1h", "see": "/o/o_8k2j1h"}), json!({"id": "o_p0w9e4", "see": "/o/o_p0w9e4"})),
        (json!("{\"ref\":\"zx81cv\"}"), json!("{\"ref\":\"bn47mq\"}")),
    ] {
        let of = |tool| verdict(&tool, json!({}), before.clone(), after.clone());
        assert_eq!(of(tool("reserve")), "Same", "{before}");
        for tool in [read_only("reserve"), tool("get_latest")] {
            assert!(of(tool).starts_with("Different"), "{before}");
        }
    }
}

#[test]
fn what_a_call_did_not_make_stays_exact() {
    let rubbish = ["", "undefined", "o_undefined", "null", "[object Object]", "failed", "No stock", "x"];
    let rubbish = rubbish.map(|live| json!(live)).into_iter().chain([json!(null), json!(417093)]);
    let mut cases: Vec<_> = rubbish.map(|live| (json!({"id": "o_8k2j1h"}), json!({"id": live}))).collect();
    cases.extend([
        (json!({"id": 7}), json!({"id": -1})),
        (json!({"id": 7}), json!({"id": 0})),
        (json!({"refund": 1200}), json!({"refund": 900})),
        (json!("Done. Payment 120"), json!("Done. Payment 150")),
        (json!({"payment": "SUCCESSFUL"}), json!({"payment": "CHARGEBACK"})),
        (json!({"holds": "1000ml"}), json!({"holds": "1500ml"})),
        (json!({"id": "ord_8k2j1h"}), json!({"id": "err_p0w9e4"})),
        (json!({"id": "teapot"}), json!({"id": "kettle"})),
        (json!({"total": 104999}), json!({"total": 105999})),
        (json!({"cart": 3, "orders": 12}), json!({"cart": 4, "orders": 12})),
        (json!({"orders": 12}), json!({"orders": 13})),
        (json!({"price": "EUR1200"}), json!({"price": "EUR1300"})),
        (json!({"booking": "CONFIRMED"}), json!({"booking": "CANCELLED"})),
        (json!({"code": "SUCCESS"}), json!({"code": "FAILURE"})),
        (json!({"code": 200}), json!({"code": 500})),
        (json!({"statusCode": 200}), json!({"statusCode": 500})),
        (json!({"productId": 7}), json!({"productId": 8})),
        (json!({"user": {"id": "u_12ab34"}}), json!({"user": {"id": "u_56cd78"}})),
        (json!({"flightNumber": "LH1234"}), json!({"flightNumber": "LH1235"})),
        (json!({"id": "sent42x"}), json!({"id": "else77y"})),
        (json!("Order 3 items for 42 EUR"), json!("Order 4 items for 42 EUR")),
        (json!("Order total 42, payment 42.50"), json!("Order total 42, payment 43.50")),
        (json!("Order k9x2mq placed"), json!("Order p0a1zz refused")),
        (json!({"url": "https://a.example/v1/done"}), json!({"url": "https://a.example/v1/oops"})),
        (json!({"id": "o_8k2j1h", "see": "o_8k2j1h"}), json!({"id": "o_p0w9e4", "see": "o_m5n6b7"})),
        (json!([{"id": "k9x2mq"}, {"id": "p0a1zz"}]), json!([{"id": "p0a1zz"}, {"id": "k9x2mq"}])),
        (json!([{"id": 1}, {"id": 2}]), json!([{"id": 2}, {"id": 1}])),
        (json!([{"id": "k9x2mq"}, {"id": "p0a1zz"}]), json!([{"id": "h4j5k6"}, {"id": "h4j5k6"}])),
    ]);
    for (before, after) in cases {
        let found = verdict(&tool("reserve"), json!({"what": "sent42x"}), before.clone(), after.clone());
        assert!(found.starts_with("Different"), "{before} {after}");
    }
}

#[test]
fn a_new_id_is_expected_from_then_on_and_the_step_says_so() {
    let tab = recorded(&[
        ("add_note", json!({}), json!({"id": 1})),
        ("add_tag", json!({}), json!({"id": 1})),
        ("list_all", json!({}), json!({"notes": [{"id": 1, "tagId": 1}], "userId": 1})),
    ]);
    let run = |listed: Value| {
        let answer = move |name: &str, _| match name {
            "add_note" => Ok(json!({"id": 5})),
            "add_tag" => Ok(json!({"id": 8})),
            _ => Ok(listed.clone()),
        };
        Site::new(&["add_note", "add_tag", "list_all"], answer).replay(planned(&tab))
    };
    let replay = run(json!({"notes": [{"id": 5, "tagId": 8}], "userId": 1}));
    assert_eq!(verdicts(&replay), ["Same"; 3]);
    assert_eq!(replay.reports()[0].notes, ["Compared by shape only, as the call made a new id: /result/id."]);
    let wrong = run(json!({"notes": [{"id": 6, "tagId": 8}], "userId": 5}));
    assert_eq!(verdicts(&wrong)[2], "Different /result/notes/0/id /result/userId");
}

/// A tab's clock starts at 2027-01-15T08:00:00Z. The replay is 3 days, 2 hours and 7 seconds later.
fn verdict_on_times(before: Value, after: Value) -> Replay {
    let mut site = Site::new(&["get_it"], move |_, _| Ok(after.clone()));
    site.tab.now += 1000.0 * f64::from(3 * 86_400 + 2 * 3_600 + 7);
    site.replay(planned(&recorded(&[("get_it", json!({}), before)])))
}

#[test]
fn a_time_that_follows_the_clock_passes_in_any_common_spelling() {
    for (before, after) in [
        (json!("As of 2027-01-15T08:00:01.204Z, 3 left"), json!("As of 2027-01-18T10:00:08.9Z, 3 left")),
        (json!("2027-01-15T09:00:02+01:00"), json!("2027-01-18T05:00:07-05:00")),
        (json!("2027-01-15 13:30:01"), json!("2027-01-18 10:00:07")),
        (json!("Fri, 15 Jan 2027 08:00:01 GMT"), json!("Mon, 18 Jan 2027 10:00:07 GMT")),
        (
            json!("Fri Jan 15 2027 09:00:01 GMT+0100 (Central European Standard Time)"),
            json!("Mon Jan 18 2027 10:00:07 GMT+0000 (Coordinated Universal Time)"),
        ),
        (json!("1/15/2027, 8:00:01\u{202f}AM"), json!("1/18/2027, 2:00:07\u{202f}PM")),
        (json!("15.01.2027, 09:00"), json!("18.01.2027, 11:00")),
        (json!("Saved at 8:00 AM"), json!("Saved at 10:00 AM")),
        (json!("on January 15, 2027"), json!("on January 18, 2027")),
        (json!({"eta": "2027-01-20"}), json!({"eta": "2027-01-23"})),
        (json!("1/15/27, 8:00 AM"), json!("1/18/27, 10:00 AM")),
        (json!(1_800_000_000_012_345u64), json!(1_800_266_407_020_678u64)),
        (json!({"day": "2027-01-15"}), json!({"day": "2027-01-18"})),
        (json!([1_800_000_000_012u64, 1_800_000_001]), json!([1_800_266_407_020u64, 1_800_266_407])),
        (json!({"expires": "2027-01-15T08:15:00.02Z"}), json!({"expires": "2027-01-18T10:15:07.05Z"})),
    ] {
        let replay = verdict_on_times(before.clone(), after);
        assert_eq!(verdicts(&replay), ["Same"], "{before}");
        assert!(replay.reports()[0].notes[0].contains("the time is the call's own: /result"));
    }
}

#[test]
fn any_other_time_stays_exact() {
    for (before, after) in [
        ("2030-06-21T07:15:00Z", "2030-06-24T09:15:07Z"),
        ("2027-01-15T08:00:01Z", "1970-01-01T00:00:00Z"),
        ("2027-01-15T08:00:01Z", "2027-01-18T09:00:07Z"),
        ("2027-01-14T08:00:01Z", "2027-01-18T10:00:07Z"),
        ("2027-01-15T08:00:01Z", "1800266407000"),
        ("2027-01-15T08:00:01Z", "Invalid Date"),
        ("2027-01-15T08:00:01Z", "Mon, 18 Jan 2027 10:00:07 GMT"),
        ("2027-01-15", "2027-01-19"),
        ("Opens at 08:00", "Opens at 09:00"),
        ("42 EUR at 2027-01-15T08:00:01Z", "43 EUR at 2027-01-18T10:00:07Z"),
    ] {
        assert_eq!(
            verdicts(&verdict_on_times(json!(before), json!(after))),
            ["Different /result"],
            "{after}"
        );
    }
}
