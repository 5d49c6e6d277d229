mod sets;

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::json::{self, Payload};
use crate::tool::{Control, Form, Tool};

/// Each JSON text after a redactor has seen them all.
fn redacted<const N: usize>(texts: [&str; N]) -> [String; N] {
    let (mut redactor, fields) = (Redactor::default(), Fields::default());
    for text in texts {
        redactor.json(text, &fields);
    }
    texts.map(|text| redactor.json(text, &fields).into_owned())
}

fn stored(tool: &Tool, input: &Value) -> Value {
    without_secrets(input, &Fields::of(tool, "", &Marks::default()))
}

fn with_schema(schema: &Value) -> Tool {
    Tool { input_schema: Some(Payload::of(schema)), ..Tool::default() }
}

/// The pointers of the values that change.
fn changes(before: &Value, after: &Value) -> Vec<String> {
    let mut pointers = Vec::new();
    json::rewrite(&before.to_string(), |path, scalar| {
        let at = json::pointer::of(path);
        pointers.extend(
            (!matches!(scalar, json::Scalar::Key(_)) && before.pointer(&at) != after.pointer(&at))
                .then_some(at),
        );
        None
    });
    pointers
}

fn removed(tool: &Tool, input: Value) -> Vec<String> {
    changes(&input, &stored(tool, &input))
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
        "token": "ETH", "deep": [{"pin": 4711, "seat": 3}], "code": "1234", "emailCode": "7781", "key": "price", "card": 1234567812345678u64});
    assert_eq!(
        removed(&tool, input),
        ["/note", "/p", "/c", "/word", "/deep/0/pin", "/code", "/emailCode", "/card"]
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
        "pin": {"lat": 52.52, "label": "Home"}, "stack": "at a (http://a.test/ResetPassword.tsx:1204:15)\nat b (http://a.test/login/page-8f3a9c2b1d4e5f60.js?t=1767225600000:1:2)",
        "ratio": "0.4242424242424242", "time": 1767225600000u64,
    })
    .to_string();
    assert_eq!(redacted([&text]), [text]);
}

#[test]
fn a_secret_is_found_whatever_stands_around_it() {
    const R: &str = "u7Kq2XwPz9LmB4vTc8Rn5EaY";
    let digits = "90817263549081726354";
    for (value, secret) in [
        (json!({"Authorization": format!("Negotiate {R}")}), R),
        (json!({"authorization": format!("OAuth a=\"1\", b=\"{R}\"")}), R),
        (json!(format!("Authorization: SSWS {R}")), R),
        (json!({"token": format!(" {R}\n")}), R),
        (json!({"jar": format!("app={R}; lang=de"), "echo": format!("/x/{R}")}), R),
        (json!({"passphrase": "Rosebud is my passphrase"}), "Rosebud"),
        (json!({"messages": [{"password": "rosebud"}], "n": 1}), "rosebud"),
        (json!({"looking_for": {"password": "rosebud"}}), "rosebud"),
        (json!({"reset": {"password": "rosebud"}}), "rosebud"),
        (json!({"state": "locked", "pin": "904417"}), "904417"),
        (json!({"password": "RedKiteHill", "said": "Got RedKiteHill"}), "RedKiteHill"),
        (json!({"sid": digits}), digits),
        (json!(format!("Open www.a.test/invite/{R}")), R),
        (json!(format!("shop://reset/{R}")), R),
        (json!(format!("https://a.test/users/reset/users/7/{R}")), R),
    ] {
        let after = stored(&Tool::default(), &value).to_string();
        assert!(!after.contains(secret), "{after}");
    }
    assert_eq!(redacted_text(&format!("app={R}; lang=de")), "app={{secret:APP}}; lang=de");
}

#[test]
fn what_only_stands_near_a_secret_stays() {
    let input = json!({
        "card": {"number": "5555555555554444", "month": 11, "year": 2031}, "stay": {"month": 11, "year": 2031},
        "calendar": "/free?month=11&year=2031", "passwordSetOn": "1767225600000",
        "stack": "at renewToken (https://a.test/deps/chunk-K7Q2ZXT9.js?v=3f9a1c8d:4:2)",
        "said": "Token swap hash: 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "page": "/products/password-journal/B07K2XW9PZ", "greeting": "Zoë is here",
    });
    assert_eq!(removed(&Tool::default(), input), ["/card/number", "/card/month", "/card/year"]);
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
fn a_weak_secret_goes_only_from_its_own_places_and_after_a_name() {
    let input = json!({"user": "demo2027", "password": "demo2027", "cvv": "907", "pin": 4711, "pw": "marmalade",
        "otp": "904417", "passcode": "111111", "sku": "907", "price": 4711, "jam": "marmalade", "zip": "111111",
        "said": ["Hello demo2027", "Room 907 has marmalade", "/a?n=907", "error code 907", "19044170",
            "Wrong password marmalade.", "/a?cvv=907", "Got 904417"]});
    let own = ["/password", "/cvv", "/pin", "/pw", "/otp", "/passcode", "/said/5", "/said/6", "/said/7"];
    assert_eq!(removed(&Tool::default(), input), own);
}

#[test]
fn reads_containers_pairs_and_broken_json() {
    let [all, cut, deep] = redacted([
        r#"{"credentials":{"user":"ada","k":"v1-plum9"},"card":{"number":"123412341234"},"h":[{"value":"c","name":"X-Api-Key"},{"name":"Accept","value":"d"}]}"#,
        r#"{"a":"\ud800","b":"{\"secret\":\"t\\\"1\"}","password":"hunt"#,
        &format!("{}{{\"otp\":\"1593\"}}", "[".repeat(10_000)),
    ]);
    assert_eq!(
        all,
        r#"{"credentials":{"user":"ada","k":"{{secret:CREDENTIALS_K}}"},"card":{"number":"{{secret:CARD_NUMBER}}"},"h":[{"value":"{{secret:X_API_KEY}}","name":"X-Api-Key"},{"name":"Accept","value":"d"}]}"#
    );
    assert_eq!(
        cut,
        r#"{"a":"\ud800","b":"{\"secret\":\"{{secret:SECRET}}\"}","password":"{{secret:PASSWORD}}""#
    );
    assert!(deep.ends_with(r#"{"otp":"{{secret:OTP}}"}"#));
}

#[test]
fn a_header_in_a_list_of_pairs_is_known_by_its_name() {
    let pairs = r#"[["accept","a"],["x-api-key","k1"],["Cookie","c=d; sid=abc123"],["password","email"]]"#;
    let expected = pairs.replace("k1", "{{secret:X_API_KEY}}").replace("abc123", "{{secret:SID}}");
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
        let input = json!({"word": "y", "a": {"word": "x", "b": 1}});
        assert!(removed(&with_schema(&schema), input).iter().any(|at| at.ends_with("/word")), "{schema}");
    }
}

#[test]
fn a_schema_loses_only_its_secret_defaults_and_examples() {
    let schema = json!({"properties": {"password": {"type": "string", "minLength": 128, "default": "plum",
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
    #![proptest_config(crate::testing::seeded(400))]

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
        " is ", " est ", " for ", "東京", "是", "…", "<input ", " name=", " value=", ">", "</", "(", "\n", "Cookie: ", "code",
        "/reset/", "u7Kq2XwPz9LmB4vT", "4242 ", "DE89", " is your ", " -u a:", ". ", "é",
    ]), 0..40)) {
        let (text, fields, mut redactor) = (parts.concat(), Fields::default(), Redactor::default());
        redactor.know("A", "hunter22");
        let quoted = json::quote(&text);
        prop_assert!(serde_json::from_str::<String>(&redactor.json(&quoted, &fields)).is_ok());
        redactor.json(&text, &fields);
        redactor.schema(&text, &fields);
        redactor.cut_end(&text);
        redactor.know("B", "1234");
        redactor.prompt(&text);
        without_url_secrets(&text);
        placeholder::restore_json(&text, &|_| Some("\""));
        placeholder::capture(&text, &quoted);
    }
}

#[test]
fn a_password_is_known_through_every_kind_of_branch() {
    let (password, linked) = (json!({"format": "password"}), json!({"$ref": "#/$defs/alias"}));
    let input = json!({"word": "plum", "n": 1, "list": ["pear"], "a": {"word": "fig"}});
    for mut schema in [
        json!({"properties": {"word": {"anyOf": [linked, {"type": "null"}]}}}),
        json!({"properties": {"list": {"type": "array", "items": linked}}}),
        json!({"properties": {"word": {}}, "if": {}, "then": {"properties": {"word": password}}}),
        json!({"dependentSchemas": {"user": {"properties": {"word": linked}}}}),
        json!({"patternProperties": {"^a": {"properties": {"word": linked}}}}),
    ] {
        schema["$defs"] = json!({"alias": {"$ref": "#/$defs/password"}, "password": password});
        assert_eq!(removed(&with_schema(&schema), input.clone()).len(), 1, "{schema}");
    }
}

#[test]
fn a_schema_speaks_of_a_path_and_not_of_a_name() {
    let object = |name: &str, schema: Value| json!({"properties": {name: schema}});
    let tool = with_schema(&json!({"properties": {
        "coin": object("secret", json!({"enum": ["XMR"]})),
        "door": object("code", json!({"format": "password"})),
        "next": {"$ref": "#"},
    }}));
    let input = json!({"coin": {"secret": "XMR"}, "app": {"secret": "plum"}, "door": {"code": "a"}, "lang": {"code": "de"}});
    assert_eq!(removed(&tool, input.clone()), ["/app/secret", "/door/code"]);
    let deep = (0..60).fold(input, |inner, _| json!({"next": inner}));
    assert_eq!(removed(&tool, deep).len(), 2);
}

#[test]
fn a_title_or_description_counts_for_what_it_is_about() {
    let is_secret = |text: &str| {
        let tool = with_schema(&json!({"properties": {"f": {"description": text}}}));
        !removed(&tool, json!({"f": "marmalade"})).is_empty()
    };
    let secret = "Password|The member's password, as they chose it|Enter your password here|Votre mot de passe actuel|\
                  Contraseña de la cuenta|Пароль пользователя|用户的登录密码|Confirmation of the new password|Your API key";
    let public = "Email to send the password to|Length of the password|Password hint|Do not include a password|\
                  A name (not the password)|Longitud de la contraseña|Password reset reason";
    assert_eq!(secret.split('|').filter(|text| !is_secret(text)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(public.split('|').filter(|text| is_secret(text)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_users_marks_outrank_all_else_on_their_own_tool_and_origin() {
    let mut marks = Marks::default();
    for (path, secret) in [("/rows/*/motto", false), ("/rows/*/motto", true), ("/secret", false)] {
        marks.set(Mark {
            origin: Some("https://a.test".into()),
            tool: "t".into(),
            path: path.into(),
            secret,
        });
    }
    let input = json!({"rows": [{"motto": "plum"}], "motto": "pear", "secret": "santa"});
    let removed = |name: &str, origin| {
        let fields = Fields::of(&Tool { name: name.into(), ..Tool::default() }, origin, &marks);
        changes(&input, &without_secrets(&input, &fields))
    };
    assert_eq!((removed("t", "https://a.test"), marks.fields.len()), (vec!["/rows/0/motto".to_owned()], 2));
    assert_eq!([removed("t", "https://b.test"), removed("u", "https://a.test")], [["/secret"]; 2]);
}

#[test]
fn a_mask_hides_what_calls_were_sent_and_nothing_else() {
    let mut mask = Mask::default();
    mask.learn(r#"{"user":"guest","senha":"guest","api_key":"k9-Tq27x"}"#, &Fields::default());
    assert_eq!(
        mask.text(r#"{"user":"guest","senha":"guest","api_key":"k9-T…"#),
        r#"{"user":"guest","senha":"••••••","api_key":"••••••…""#
    );
    assert_eq!(mask.text("Bad k9%2DTq27x, access_token=abc123"), "Bad ••••••, access_token=abc123");
    assert_eq!(
        [mask.member("senha", r#""guest""#), mask.member("role", r#""guest""#)],
        [r#""••••••""#, r#""guest""#]
    );
}

#[test]
fn a_message_loses_the_secrets_of_its_urls_and_keeps_our_words() {
    assert_eq!(
        without_url_secrets(
            "cannot load http://ada:pw@a.test/?id_token=abc: refused. Removed 1 secret: OTP_2."
        ),
        "cannot load http://ada:{{secret:URL_PASSWORD:url}}@a.test/?id_token={{secret:ID_TOKEN:url}}: refused. \
         Removed 1 secret: OTP_2."
    );
}

/// A search that went back over the text would not finish: this is no race against the clock.
#[test]
fn a_repetitive_secret_is_found_in_one_pass() {
    for (unit, end) in [("a", ""), ("ab", "!"), ("1", "2"), ("ä", "ö")] {
        let secret = unit.repeat(100_000) + end;
        let text = redacted_echo(&secret, &format!("<{}>", unit.repeat(300_000)));
        assert_eq!(text, format!("<{}>", "{{secret:PASSWORD}}".repeat(3)));
    }
}
