//! What becomes of a value when its field, branch or key goes away.

use super::*;

fn delivery() -> Value {
    let text = json!({ "type": "string" });
    json!({
        "properties": { "by": { "enum": ["post", "mail"] } },
        "if": { "properties": { "by": { "const": "post" } }, "required": ["by"] },
        "then": { "properties": { "street": text, "password": text } },
        "else": { "properties": { "address": text } },
        "dependentSchemas": { "street": { "properties": { "floor": { "type": "integer" } } } }
    })
}

#[test]
fn the_fields_of_a_branch_that_was_left_are_not_sent_and_come_back_with_it() {
    let mut form = editor(delivery());
    form.load(r#"{"by":"post","street":"Elm","own":1}"#);
    form.edit("/floor", Edit::TypeNumber("3".into()));
    let by_post = form.value().clone();
    form.set("/by", "mail");
    form.set("/address", "a@b.test");
    assert_eq!(form.value(), &json!({ "by": "mail", "address": "a@b.test", "own": 1 }));
    form.set("/by", "post");
    assert_eq!(form.value(), &by_post);
}

#[test]
fn a_key_that_never_had_a_field_is_still_sent() {
    let mut form = editor(delivery());
    form.load(r#"{"street":"Elm"}"#);
    form.set("/by", "mail");
    assert_eq!(form.value(), &json!({ "by": "mail", "street": "Elm" }));
}

#[test]
fn moving_and_removing_items_is_no_change_of_branch() {
    let mut form = optional(json!({ "items": delivery() }));
    form.load(r#"{"p":[{"by":"post","street":"Elm"},{"by":"mail","street":"Oak"}]}"#);
    form.edit("/p/0", Edit::MoveTo(1));
    form.set("/p/1/by", "mail");
    assert_eq!(form.sent(), r#"{"p":[{"by":"mail","street":"Oak"},{"by":"mail"}]}"#);
    form.edit("/p/0", Edit::Remove);
    form.set("/p/0/by", "post");
    assert_eq!(form.sent(), r#"{"p":[{"by":"post","street":"Elm"}]}"#);
}

#[test]
fn a_secret_in_a_branch_that_was_left_is_forgotten_like_any_other() {
    let mut form = editor(delivery());
    form.load(r#"{"by":"post","street":"Elm","password":"plum-jam-77"}"#);
    form.set("/by", "mail");
    form.forget_secrets();
    form.set("/by", "post");
    assert_eq!(form.sent(), r#"{"by":"post","street":"Elm"}"#);
}

#[test]
fn a_union_keeps_its_branch_in_storage_across_a_reload_and_under_a_new_schema() {
    let branch = |title| json!({ "title": title, "properties": { "id": { "type": "string" } } });
    let schema = |titles: &[&'static str]| {
        let branches: Vec<_> = titles.iter().copied().map(branch).collect();
        json!({ "properties": { "p": { "anyOf": branches }, "password": { "type": "string" } } })
    };
    let mut form = editor(schema(&["Cat", "Dog"]));
    form.edit("/p", Edit::Pick(1));
    form.set("/password", "plum-jam-77");
    let mut reopened = editor(schema(&["Cat", "Dog"]));
    reopened.restore(&serde_json::from_str(&crate::json::compact(&form.stored())).unwrap());
    form.forget_secrets();
    assert_eq!([&form, &reopened].map(|it| it.row("/p").variants().1), [Some(1); 2]);
    form.follow(&tool(&schema(&["Ant", "Cat", "Dog"])));
    assert_eq!(form.row("/p").variants().1, Some(2));
}

#[test]
fn a_key_is_taken_only_while_another_row_shows_it() {
    let rename = |key: &str| Edit::Rename(key.into());
    for (edit, sent) in [
        (Edit::Remove, r#"{"p":{"a":2}}"#),
        (rename("c"), r#"{"p":{"c":1,"a":2}}"#),
        (rename("b"), r#"{"p":{"b":1,"a":2}}"#),
    ] {
        let mut form = optional(json!({ "type": "object" }));
        form.load(r#"{"p":{"a":1,"b":2}}"#);
        form.edit("/p/b", rename("a"));
        assert!(form.input().is_err());
        form.edit("/p/a", edit);
        assert_eq!(form.sent(), sent);
    }
}
