//! Which pages a trace holds.

use super::*;

#[test]
fn a_selection_from_a_page_that_has_gone_still_lists_its_tools() {
    let recording = Trace::of(&journey().recording, Some(&[CallId(2)])).to_recording();
    assert_eq!(
        recording.tools().map(|(_, tool)| &*tool.name).collect::<Vec<_>>(),
        ["create_cart", "sign_in"]
    );
}

/// A tab that has been to other sites and pages, before, between and after its two calls.
fn wanderer() -> Tab {
    let mut tab = Tab::new("https://bank.example/private");
    for (url, has_call) in [
        ("https://shop.example/private", false),
        ("https://shop.example/a", true),
        ("https://clinic.example/private", false),
        ("https://shop.example/b", true),
        ("https://news.example/private", false),
    ] {
        tab.navigate(url);
        tab.register(tool(if has_call { "buy" } else { "private_tool" }));
        has_call.then(|| tab.call("buy", json!({}), Ok(json!(1))));
        let label = if has_call { "Buy" } else { "private label" };
        tab.relay(json!({"forms": [{"element": 1, "submitLabel": label, "controls": []}]}));
    }
    tab
}

#[test]
fn an_export_has_only_the_pages_that_its_calls_need() {
    let mut tab = wanderer();
    let text = text_of(&tab.recording, None);
    assert!(!text.contains("private") && text.contains("Buy"), "{text}");
    let trace = Trace::parse(&text).unwrap();
    let navigations: Vec<_> = trace.places().map(|place| (place.url, place.navigations.len())).collect();
    assert_eq!(navigations, [("https://shop.example/a", 1), ("https://shop.example/b", 2)]);
    assert_eq!(Trace::of(&tab.recording, Some(&[])).pages[0].origin, "https://news.example");
    tab.navigate("https://shop.example/thanks");
    assert_eq!(Trace::of(&tab.recording, None).pages.len(), 3);
}

#[test]
fn clearing_forgets_the_pages_that_have_gone() {
    let mut tab = wanderer();
    tab.navigate("https://shop.example/now");
    tab.recording.clear();
    let remembered = format!("{:?}", tab.recording);
    assert!(remembered.contains("/now"));
    assert_eq!(["private", "bank", "clinic", "Buy"].map(|word| remembered.contains(word)), [false; 4]);
}

#[test]
fn after_clearing_a_call_keeps_the_route_that_it_was_made_on() {
    let mut tab = Tab::new("https://shop.example/");
    tab.register(tool("a"));
    let go = |tab: &mut Tab, route| {
        tab.link(json!({"moved": {"key": tab.current, "url": format!("https://shop.example/{route}")}}))
    };
    go(&mut tab, "inbox");
    tab.recording.clear();
    for route in ["sent", "drafts"] {
        tab.call("a", json!({}), Ok(json!(1)));
        go(&mut tab, route);
    }
    let trace = Trace::of(&tab.recording, None);
    let urls: Vec<_> = trace.places().map(|place| place.url).collect();
    assert_eq!(urls, ["https://shop.example/inbox", "https://shop.example/sent"]);

    tab.recording.clear();
    go(&mut tab, "spam");
    tab.call("a", json!({}), Ok(json!(1)));
    assert!(!text_of(&tab.recording, None).contains("drafts"));
}
