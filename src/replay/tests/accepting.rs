//! An accepted trace passes on the site that it was accepted from, and still guards it.

use std::cell::Cell;

use proptest::prelude::*;

use super::*;

const TOOLS: [&str; 4] = ["create_cart", "add_item", "place_it", "get_cart"];

/// A shop, as far as its results' layout goes.
#[derive(Clone, Copy, Debug)]
struct Design {
    ids: u8,
    layout: u8,
    /// Results are JSON in a text.
    is_wrapped: bool,
    price: u32,
    /// It says when, which an accepted result must not pin.
    is_dated: bool,
}

impl Design {
    fn id(self, number: u32) -> Value {
        let random = u64::from(number).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        match self.ids {
            0 => json!(number),
            1 => json!(100_200 + number),
            2 => json!(format!("c_{:07x}1", random >> 36)),
            3 => {
                json!((0..6).map(|at| char::from(b'A' + (random >> (8 * at)) as u8 % 26)).collect::<String>())
            }
            _ => json!(format!("{:08x}-1a2b-4c3d-8e4f-{:012x}", random >> 32, random >> 16)),
        }
    }

    /// It is visited for the `visit`th time, days after the last.
    fn site(self, visit: u32) -> Site {
        let (cart, order) = (self.id(visit * 3 + 1), self.id(visit * 3 + 2));
        let now = 1_800_000_000_000 + u64::from(visit) * 200_000_000;
        let (text, count) = (cart.to_string().replace('"', ""), Cell::new(0));
        let mut site = Site::new(&TOOLS, move |name, input| {
            let mut result = match (name, self.layout) {
                ("create_cart", 0) => json!({"cartId": cart}),
                ("create_cart", 1) => json!({"cart": {"id": cart}, "userId": 1}),
                ("create_cart", 2) => json!({"data": {"id": cart, "owner": {"id": "u_51xk7"}}}),
                ("create_cart", 3) => json!({"said": format!("Cart {text} is ready, with 0 items")}),
                ("create_cart", _) => {
                    json!({"links": {"self": format!("https://shop.example/carts/{text}")}})
                }
                _ if input["cartId"].to_string().replace('"', "") != text => {
                    return Err("No such cart".into());
                }
                ("add_item", _) => json!({"cartId": cart, "count": count.replace(count.get() + 1)}),
                ("place_it", 0 | 1) => json!({"orderId": order, "total": self.price}),
                ("place_it", _) => json!({"order": {"id": order}, "total": self.price}),
                _ => json!({"id": cart, "orderId": order, "total": self.price}),
            };
            result["at"] = if self.is_dated { json!(now) } else { json!(null) };
            Ok(if self.is_wrapped {
                json!({"content": [{"type": "text", "text": result.to_string()}]})
            } else {
                result
            })
        });
        site.tab.now = now as Millis;
        site
    }

    fn recorded(self) -> Replay {
        let mut site = self.site(0);
        site.open(SHOP);
        for name in ["create_cart", "add_item", "add_item", "place_it", "get_cart"] {
            let input = if name == "create_cart" { json!({}) } else { json!({"cartId": self.id(1)}) };
            site.tab.call(name, input.clone(), Ok((site.execute)(name, input).unwrap()));
        }
        planned(&site.tab)
    }
}

fn designs() -> impl Strategy<Value = Design> {
    let parts = (0..5u8, 0..5u8, any::<bool>(), 1..200_000u32, any::<bool>());
    parts.prop_map(|(ids, layout, is_wrapped, price, is_dated)| Design {
        ids,
        layout,
        is_wrapped,
        price,
        is_dated,
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn an_unchanged_site_passes_and_a_changed_stable_value_fails(design in designs()) {
        prop_assert_eq!(verdicts(&design.site(1).replay(design.recorded())), ["Same"; 5]);
        let dearer = Design { price: design.price + 1, ..design };
        prop_assert_eq!(dearer.site(1).replay(design.recorded()).failures(), 2);
    }

    #[test]
    fn after_accepting_the_next_replay_passes_and_still_guards(old in designs(), new in designs()) {
        let mut replay = new.site(1).replay(old.recorded());
        prop_assert!(replay.accept(0..5).is_ok(), "{:?}", verdicts(&replay));
        prop_assert_eq!(verdicts(&replay), ["Same"; 5]);
        prop_assert_eq!(verdicts(&new.site(2).replay(reread(replay.trace()))), ["Same"; 5]);
        let dearer = Design { price: new.price + 1, ..new };
        prop_assert_eq!(dearer.site(3).replay(reread(replay.trace())).failures(), 2);
    }
}

fn opened_as(result: Value) -> (Replay, Site) {
    let tab = recorded(&[
        ("open_it", json!({}), json!({"key": "k9x2mq"})),
        ("b", json!({"on": "k9x2mq"}), json!(1)),
    ]);
    let mut site =
        Site::new(&["open_it", "b"], move |name, _| Ok(if name == "b" { json!(1) } else { result.clone() }));
    (site.replay(planned(&tab)), site)
}

#[test]
fn where_the_id_could_be_either_of_two_the_user_is_asked() {
    let (mut replay, mut site) = opened_as(json!({"left": "p0a1zz", "right": "h4j5k6"}));
    let before = replay.trace().clone();
    assert_eq!(replay.accept([0]).unwrap_err().from, "/result/key");
    assert_eq!((replay.trace(), replay.reports()[1].verdict), (&before, Verdict::NotRun));
    let lost = replay.lost_links(0).next().unwrap();
    assert_eq!(lost.candidates, ["/result/left", "/result/right"]);
    replay.choose(lost.source, 1);
    assert_eq!((replay.lost_links(0).count(), replay.accept([0])), (0, Ok(1)));
    assert_eq!(verdicts(&site.replay(replay)), ["Same"; 2]);
    assert_eq!(site.log.last().unwrap(), r#"b {"on":"h4j5k6"}"#);
}

#[test]
fn a_result_without_the_id_is_accepted_only_once_its_link_is_off() {
    let (mut replay, _) = opened_as(json!({"key": null, "requestId": "p0a1zz"}));
    assert!(replay.accept([0]).is_err());
    replay.set_link(1, "/on", false);
    assert_eq!(replay.accept([0]), Ok(1));
}

#[test]
fn a_token_that_moved_is_followed_too() {
    const TOKENS: [&str; 2] = ["u7Kq2XwPz9LmB4vTc8Rn", "Hh3nV0cYt6Ae1ZsW5oGd"];
    let tab = recorded(&[
        ("a", json!({}), json!({"token": TOKENS[0]})),
        ("b", json!({"token": TOKENS[0]}), json!(1)),
    ]);
    let answer = |name: &str, input: Value| match name {
        "a" => Ok(json!({"auth": {"token": TOKENS[1]}})),
        _ => Ok(json!(u8::from(input["token"] == TOKENS[1]))),
    };
    let mut replay = Site::new(&["a", "b"], answer).replay(planned(&tab));
    assert_eq!(replay.accept(0..2), Ok(1));
    assert!(!replay.trace().to_json().unwrap().contains(TOKENS[1]));
    assert_eq!(verdicts(&Site::new(&["a", "b"], answer).replay(reread(replay.trace()))), ["Same"; 2]);
}
