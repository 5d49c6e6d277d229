//! Tools that have gone or changed since the recording.

use super::*;

#[test]
fn a_tool_that_is_gone_or_changed_is_named_as_such() {
    let mut site = shop(20);
    site.tools.remove(0);
    site.tools[0]["inputSchema"]["required"] = json!(["size"]);
    site.tools[1]["annotations"] = json!({"readOnlyHint": true});
    let mut replay = site.replay(planned(&journey()));
    assert_eq!(
        verdicts(&replay),
        ["Tool gone", "Tool gone", "Tool changed /tool/inputSchema/required", "Same"]
    );
    assert_eq!(
        replay.reports()[3].notes.last().unwrap(),
        "Its definition changed, which breaks no caller: /tool/annotations/readOnlyHint."
    );
    assert_eq!(replay.reports()[0].notes, ["https://shop.example/ has no tool named sign_in."]);
    assert_eq!((replay.accept(0..4), replay.failures()), (Ok(2), 2));
}

#[test]
fn a_definition_is_compared_by_meaning_and_stored_checks_still_excuse_it() {
    let with_size = |size: Value| {
        let mut tool = tool("a");
        tool["inputSchema"] =
            json!({"properties": {"size": {"$ref": "#/$defs/size"}}, "$defs": {"size": size}});
        tool
    };
    let verdict = |live: Value, ignored: Option<&str>| {
        let mut tab = Tab::new(SHOP);
        tab.register(with_size(json!({"enum": ["s", "m"]})));
        tab.call("a", json!({}), Ok(json!(1)));
        let mut replay =
            Site { tools: vec![live], ..Site::new(&[], |_, _| Ok(json!(1))) }.replay(planned(&tab));
        ignored.inspect(|path| replay.add_check(Check::new("a", path, Rule::Ignore)));
        verdicts(&replay).concat()
    };
    let mut inlined = tool("a");
    inlined["inputSchema"] = json!({"properties": {"size": {"enum": ["m", "s"], "description": "New."}}});
    assert_eq!(verdict(inlined, None), "Same");
    let changed = with_size(json!({"enum": ["s", "l"]}));
    assert_eq!(verdict(changed.clone(), None), "Tool changed /tool/inputSchema/$defs/size/enum/1");
    for path in ["/tool", "/tool/inputSchema", "/tool/inputSchema/$defs/size/enum/*"] {
        assert_eq!(verdict(changed.clone(), Some(path)), "Same", "{path}");
    }
}
