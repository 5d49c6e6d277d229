//! What the tests of traces, secrets, replay and exports share.

use serde_json::{Value, json};

use crate::recording::testing::Tab;

pub const PASSWORD: &str = "Zq9 &\"Xw7/ä";

pub fn tool(name: &str) -> Value {
    json!({"name": name, "description": "Does it.", "inputSchema": {"type": "object"}})
}

/// Two pages of a shop: a sign-in that throws and one that works, a generated id, and its reuse.
pub fn journey() -> Tab {
    let mut tab = Tab::new("https://shop.example/");
    tab.register(tool("sign_in"));
    tab.register(tool("create_cart"));
    tab.call(
        "sign_in",
        json!({"user": "bob", "password": PASSWORD}),
        Err(&format!("No bob with {PASSWORD}")),
    );
    tab.call("sign_in", json!({"user": "ada", "password": PASSWORD}), Ok(json!("Welcome")));
    tab.call("create_cart", json!({}), Ok(json!({"id": "c_7f3a91", "items": []})));
    tab.now += 5000.0;
    tab.navigate("https://shop.example/cart/c_7f3a91");
    tab.register(tool("add_item"));
    tab.call(
        "add_item",
        json!({"cart": "c_7f3a91", "count": 2}),
        Ok(json!({"cart": "c_7f3a91", "total": 40})),
    );
    tab
}

/// `outer` calls `inner` from its `execute`.
pub fn nested_call() -> Tab {
    let mut tab = Tab::new("https://shop.example/");
    ["outer", "inner"].iter().for_each(|name| tab.register(tool(name)));
    let outer = tab.start("outer", &json!({}));
    tab.call_by_page("inner");
    tab.end(outer, &Ok(json!(1)));
    tab
}
