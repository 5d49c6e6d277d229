use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::json::{self, Payload};
use crate::tool::{Control, Form};

/// Each JSON text after a redactor has seen them all.
fn redacted<const N: usize>(texts: [&str; N]) -> [String; N] {
    let (mut redactor, fields) = (Redactor::default(), Fields::default());
    for text in texts {
        redactor.json(text, &fields);
    }
    texts.map(|text| redactor.json(text, &fields).into_owned())
}

fn redacted_text(text: &str) -> String {
    let [json] = redacted([&json::quote(text)]);
    serde_json::from_str(&json).unwrap()
}

#[test]
fn names_are_judged_by_their_last_word() {
    let secret = "password newPassword password_confirmation password2 user[password] X-API-Key APIKey apikey cvv \
                  cardNumber cc-number oneTimeCode 2fa_code otp access_token clientSecret Authorization pin \
                  password_verify passwordCurrent neuesPasswort mot_de_passe code_verifier";
    let public = "passengers boarding_pass max_tokens token_count nextPageToken key sort_key zipCode code pinned \
                  acceptCookies author password_hint session_id cart_id shipping map_pin flight_number card_type";
    assert_eq!(secret.split(' ').filter(|name| !is_secret_name(name)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(public.split(' ').filter(|name| is_secret_name(name)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn storage_drops_what_the_definition_or_the_name_makes_secret() {
    let control = |name: &str, kind: &str, autocomplete: &str| Control {
        name: name.into(),
        kind: kind.into(),
        autocomplete: autocomplete.into(),
        ..Control::default()
    };
    let controls = vec![
        control("p", "password", ""),
        control("c", "text", "billing cc-number"),
        control("u", "text", ""),
    ];
    let schema = json!({"properties": {"word": {"format": "password"}, "token": {"enum": ["ETH"]},
        "code": {"description": "The one-time code"}, "emailCode": {"description": "The verification code that we sent"},
        "key": {"description": "What to sort by"}}});
    let tool = Tool {
        input_schema: Some(Payload::of(&schema)),
        form: Some(Form { controls, ..Form::default() }.into()),
        ..Tool::default()
    };
    let input = json!({"note": "it is open sesame", "p": "open sesame", "c": "1", "u": "ada", "word": "x",
        "token": "ETH", "deep": [{"pin": 4711, "seat": 3}], "code": "1234", "emailCode": "77", "key": "price", "card": 1234567812345678u64});
    assert_eq!(
        without_secrets(&tool, &input),
        json!({"u": "ada", "token": "ETH", "deep": [{"seat": 3}], "key": "price"})
    );
}

#[test]
fn finds_secrets_in_plain_text() {
    let jwt = ["eyJhbGciOiJIUzI1NiJ9", "eyJzdWIiOiIxIn0", "c2lnbmF0dXJl"].join(".");
    let cases = [
        ("https://ada:p%40ss@example.com/", "https://ada:{{secret:URL_PASSWORD:url}}@example.com/"),
        ("/cb?state=1&access_token=abc#x", "/cb?state=1&access_token={{secret:ACCESS_TOKEN:url}}#x"),
        ("/in?next=%2Fa%3Ftoken%3Dabc123%26b", "/in?next=%2Fa%3Ftoken%3D{{secret:TOKEN:url}}%26b"),
        ("/f?X-Amz-Signature=0123456789abcdef0", "/f?X-Amz-Signature={{secret:X_AMZ_SIGNATURE:url}}"),
        ("at f (http://a/b.js?api_key=k1:12:5)", "at f (http://a/b.js?api_key={{secret:API_KEY:url}}:12:5)"),
        ("Authorization: Token abcdefgh", "Authorization: Token {{secret:AUTHORIZATION}}"),
        (
            "<user>ada</user><password>a b</password>",
            "<user>ada</user><password>{{secret:PASSWORD}}</password>",
        ),
        ("Sent Bearer abc123def456.", "Sent Bearer {{secret:AUTHORIZATION}}."),
        (&format!("Use {jwt} now"), "Use {{secret:JWT}} now"),
        (&format!("ghp_{}", "a1B2".repeat(9)), "{{secret:GITHUB_TOKEN}}"),
        ("Paid with 4242 4242 4242 4242.", "Paid with {{secret:CARD_NUMBER}}."),
        ("Bad body: {\"pin\":4711,\"n\":1}", "Bad body: {\"pin\":\"{{secret:PIN:number}}\",\"n\":1}"),
        ("{ password: 'a b' }", "{ password: '{{secret:PASSWORD}}' }"),
        ("-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----!", "{{secret:PRIVATE_KEY}}!"),
    ];
    for (text, expected) in cases {
        assert_eq!(redacted_text(text), expected);
        assert_eq!(redacted_text(expected), expected, "a second pass changes nothing");
    }
}

#[test]
fn leaves_ordinary_values_alone() {
    let text = json!({
        "id": "3f2b8c1e-4242-4242-4242-9d0e7a6b5c4d", "commit": "9fceb02d0ae598e95dc970b74767f19372d61af8",
        "order_id": "4242424242424242", "cart": "cart_V1StGXR8Z5jdHi6BmyT", "cursor": "eyJpZCI6MTIzNDU2Nzg5MDEyMzQ1Njc4OX0",
        "error": "Invalid token: expired. Basic information is missing; the bearer received none.",
        "url": "https://example.com/a?code=DE&key=price&auth=true", "git": "ssh://git@example.com/a",
        "slug": "sk-ii-facial-treatment-essence-230-ml", "password": "", "secret": false, "cvv": "***", "mfa": "enabled",
        "pin": {"lat": 52.52, "label": "Home"}, "ratio": "0.4242424242424242", "time": 1767225600000u64,
    })
    .to_string();
    assert_eq!(redacted([&text]), [text]);
}

#[test]
fn a_long_number_is_no_card_for_its_checksum_alone() {
    let text = r#"{"orderNumber":"4242424242424242","note":"IMEI 490154203237518, sent 2027010412000004"}"#;
    assert_eq!(redacted([text]), [text]);
    assert_eq!(redacted_text("378282246310005"), "{{secret:CARD_NUMBER}}");
    // Diners Club and Maestro.
    for card in ["3056930009020004", "6900000000000008"] {
        assert_eq!(redacted_text(card), "{{secret:CARD_NUMBER}}");
    }
}

fn redacted_echo(secret: &str, echo: &str) -> String {
    let [echo, _] = redacted([&json::quote(echo), &json!({"password": secret}).to_string()]);
    serde_json::from_str(&echo).unwrap()
}

#[test]
fn an_echo_is_found_however_a_template_or_a_serialiser_escaped_it() {
    let echoes = [
        "it&#x27;s &lt;ä&#x2F;😀&gt;",
        "it&#039;s &lt;&#228;/&#x1F600;&gt;",
        "it&apos;s &#60;ä/😀&#62;",
        r"it\u0027s \u003C\u00e4\/\ud83d\ude00\u003E",
        r"it\'s <\xe4/😀>",
        r"it&#39;s &lt;\u00e4\/😀&gt;",
        "it%27s%20%3C%E4/%uD83D%uDE00%3E",
        "it&#39;s%20%3C%C3%A4%2F%F0%9F%98%80%3E",
    ];
    for echo in echoes {
        let redacted = redacted_echo("it's <ä/😀>", &format!("ä &amp; {echo}!"));
        assert_eq!(redacted.replace(":url", ""), "ä &amp; {{secret:PASSWORD}}!");
    }
    assert_eq!(
        redacted_text(
            "<a href=/f?a=1&amp;sig=0123456789abcdef0 data-x={&quot;pwd&quot;:&quot;abcdefg&quot;}>"
        ),
        "<a href=/f?a=1&amp;sig={{secret:SIG:url}} data-x={&quot;pwd&quot;:&quot;{{secret:PWD}}&quot;}>"
    );
}

#[test]
fn base64_with_a_secret_in_it_is_a_secret_of_its_own() {
    use data_encoding::{BASE64, BASE64URL_NOPAD};
    const GONE: &str = "{{secret:PASSWORD_ENCODED}}";
    for (secret, before) in [("hunter22", ""), ("hunter22", "a:"), ("hü>>?\"22??", "ada:"), ("4711", "ada:")]
    {
        let plain = format!("{before}{secret}");
        let latin1: Vec<_> = plain.chars().map(|letter| letter as u8).collect();
        let url_safe = BASE64URL_NOPAD.encode(plain.as_bytes());
        for encoded in [BASE64.encode(plain.as_bytes()), BASE64.encode(&latin1), url_safe.clone()] {
            assert_eq!(redacted_echo(secret, &format!("Sent {encoded}.")), format!("Sent {GONE}."));
            let url = format!("/a?s={}&b", placeholder::url_encoded(&encoded));
            assert_eq!(redacted_echo(secret, &url).replace(":url", ""), format!("/a?s={GONE}&b"));
        }
        assert_eq!(redacted_echo(secret, &format!("tok_{url_safe}")), format!("tok_{GONE}"));
    }
    assert_eq!(
        redacted_echo("hunter22", "https://a.org/YTpodW50ZXIyMg/b"),
        format!("https://a.org/{GONE}/b")
    );
    assert_eq!(redacted_text(&BASE64.encode(br#"{"user":"ada","password":"x"}"#)), GONE);
    let innocent = BASE64.encode(b"room 4711 is free");
    assert_eq!(redacted_echo("4711", &innocent), innocent);
}

#[test]
fn the_password_in_basic_credentials_is_known_in_the_clear() {
    assert_eq!(
        redacted([r#""No user has hunter22""#, r#""Sent Basic YWRhOmh1bnRlcjIy", "Basic YWRhOnBhc3Nz""#]),
        [
            r#""No user has {{secret:PASSWORD}}""#,
            r#""Sent Basic {{secret:AUTHORIZATION}}", "Basic {{secret:AUTHORIZATION_2}}""#
        ]
    );
}

#[test]
fn a_short_secret_matches_whole_values_only() {
    let [_, echo] = redacted([
        r#"{"cvv":"123","pin":4711,"otp":"654321"}"#,
        r#"["123","room 123",123,4711,47110,"/a?c=123&d=1234","code 654321","17654321000"]"#,
    ]);
    let expected = r#"["{{secret:CVV}}","room 123",123,"{{secret:PIN:number}}",47110,"/a?c={{secret:CVV:url}}&d=1234","code {{secret:OTP}}","17654321000"]"#;
    assert_eq!(echo, expected);
}

#[test]
fn reads_containers_pairs_and_broken_json() {
    let [all, cut, deep] = redacted([
        r#"{"credentials":{"user":"ada","k":"v1"},"card":{"number":"12"},"h":[{"name":"Cookie","value":"c"},{"name":"Accept","value":"d"}]}"#,
        r#"{"a":"\ud800","b":"{\"token\":\"t\\\"1\"}","password":"hunt"#,
        &format!("{}{{\"otp\":\"1\"}}", "[".repeat(10_000)),
    ]);
    assert_eq!(
        all,
        r#"{"credentials":{"user":"ada","k":"{{secret:CREDENTIALS_K}}"},"card":{"number":"{{secret:CARD_NUMBER}}"},"h":[{"name":"Cookie","value":"{{secret:COOKIE}}"},{"name":"Accept","value":"d"}]}"#
    );
    assert_eq!(
        cut,
        r#"{"a":"\ud800","b":"{\"token\":\"{{secret:TOKEN}}\"}","password":"{{secret:PASSWORD}}""#
    );
    assert!(deep.ends_with(r#"{"otp":"{{secret:OTP}}"}"#));
}

#[test]
fn a_header_in_a_list_of_pairs_is_known_by_its_name() {
    let pairs = r#"[["accept","a"],["x-api-key","k1"],["Cookie","c=d"],["password","email"]]"#;
    let expected = pairs.replace("k1", "{{secret:X_API_KEY}}").replace("c=d", "{{secret:COOKIE}}");
    assert_eq!(redacted([pairs]), [expected]);
}

#[test]
fn a_mark_counts_wherever_the_schema_has_it() {
    let login = json!({"properties": {"word": {"writeOnly": true}}});
    let late: Value = (0..100).map(|n| json!({"const": n})).chain([json!({"format": "password"})]).collect();
    for schema in [
        json!({"properties": {"a": {"$id": "urn:a", "$ref": "#/$defs/login", "$defs": {"login": login}}}}),
        json!({"properties": {"a": {"$ref": "#/components/login"}}, "$defs": {"login": login}}),
        json!({"properties": {"a": {"contentSchema": login}}}),
        json!({"arguments": login}),
        json!({"properties": {"word": {"$dynamicRef": "#w"}}, "$defs": {"w": {"$dynamicAnchor": "w", "writeOnly": true}}}),
        json!({"properties": {"word": {"oneOf": late}}}),
    ] {
        let tool = Tool { input_schema: Some(Payload::of(&schema)), ..Tool::default() };
        assert_eq!(
            without_secrets(&tool, &json!({"a": {"word": "x", "b": 1}})),
            json!({"a": {"b": 1}}),
            "{schema}"
        );
    }
}

#[test]
fn a_schema_loses_only_its_secret_defaults_and_examples() {
    let schema = json!({"properties": {"password": {"type": "string", "minLength": 128, "default": "string",
        "examples": ["abc"], "description": "Yours"}, "default": {"type": "string", "default": "x"}}});
    let mut expected = schema.clone();
    expected["properties"]["password"]["default"] = "{{secret:PASSWORD}}".into();
    expected["properties"]["password"]["examples"][0] = "{{secret:PASSWORD_2}}".into();
    assert_eq!(Redactor::default().schema(&schema.to_string(), &Fields::default()), expected.to_string());
}

#[test]
fn a_cut_leaves_no_start_of_a_secret() {
    let mut redactor = Redactor::default();
    redactor.know("PASSWORD", "correct horse");
    assert_eq!(redactor.cut_end("\"You sent correct ho"), "\"You sent {{secret:PASSWORD}}");
}

proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn no_spelling_of_a_secret_survives_and_inputs_are_restored(head in "[ -~äß€😀]{0,6}", tail in "[ -~äß€😀]{0,6}") {
        let secret = format!("{head}Zq9Xw7{tail}");
        let encoded = placeholder::url_encoded(&secret);
        let form: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        let input = json!({"password": secret, "body": json!({"again": secret}).to_string()}).to_string();
        let echoes = json!([format!("No: {secret}!"), format!("/a/{encoded}?q={form}"), placeholder::url_encoded(&encoded),
            {&secret: 1}, json!([json!({"a": secret}).to_string()]).to_string()]).to_string();
        let [echoes, hidden] = redacted([&echoes, &input]);
        prop_assert!(!echoes.contains("Zq9Xw7") && !hidden.contains("Zq9Xw7"), "{echoes} {hidden}");
        prop_assert_eq!(placeholder::restore_json(&hidden, &|_| Some(&secret)), input);
    }

    #[test]
    fn any_text_can_be_redacted(parts in prop::collection::vec(prop::sample::select(vec![
        "{", "}", "[", "\"", "\\", "\\u", "d800", ":", ",", "=", "?", "&", "%", "%C3", "%A4", "%25", "ä", "😀", " ", "'",
        "password", "token", "hunter22", "://", "@", "{{secret:A}}", "{{secret:", "Bearer ", "1234",
        "&#x", "&amp;", ";", "aHVudGVyMjI", "Basic ", "_", "/",
    ]), 0..40)) {
        let (text, fields, mut redactor) = (parts.concat(), Fields::default(), Redactor::default());
        redactor.know("A", "hunter22");
        let quoted = json::quote(&text);
        prop_assert!(serde_json::from_str::<String>(&redactor.json(&quoted, &fields)).is_ok());
        redactor.json(&text, &fields);
        redactor.schema(&text, &fields);
        redactor.cut_end(&text);
        placeholder::restore_json(&text, &|_| Some("\""));
        placeholder::capture(&text, &quoted);
    }
}

#[test]
fn a_password_is_known_through_every_kind_of_branch() {
    let (password, linked) = (json!({"format": "password"}), json!({"$ref": "#/$defs/alias"}));
    for mut schema in [
        json!({"properties": {"word": {"anyOf": [linked, {"type": "null"}]}}}),
        json!({"properties": {"word": {"type": "array", "items": linked}}}),
        json!({"properties": {"word": {}}, "if": {}, "then": {"properties": {"word": password}}}),
        json!({"dependentSchemas": {"user": {"properties": {"word": linked}}}}),
        json!({"patternProperties": {"^a": {"properties": {"word": linked}}}}),
    ] {
        schema["$defs"] = json!({"alias": {"$ref": "#/$defs/password"}, "password": password});
        let tool = Tool { input_schema: Some(Payload::of(&schema)), ..Tool::default() };
        assert_eq!(without_secrets(&tool, &json!({"word": "plum", "n": 1})), json!({"n": 1}), "{schema}");
    }
}
