//! Which keys and form controls hold secrets.

use std::collections::HashMap;

use serde_json::Value;

use crate::schema::outline::{Keywords, text};
use crate::schema::{Parameter, References, parameters};
use crate::text::words::{among, split_key};
use crate::tool::{Control, Form, Tool};

/// Last words that change nothing about what a key holds: `password_confirmation` is a password.
const QUALIFIERS: &str = "again base64 check confirm confirmation current digits field hash header hex input new \
                          old plain plaintext raw repeat retype str string text value verify";
const SECRET_WORDS: &str = "accesskey accesstoken apikey apisecret apitoken auth authorization authtoken bearer \
    cardnumber ccnum ccnumber clientsecret credential credentials creditcard csc csrf cvc cvv jsessionid jwt mfa \
    mnemonic otp passcode passphrase passwd passwords phpsessid pin pincode privatekey pw pwd refreshtoken secret \
    secretkey secrets ssn totp xsrf";
/// Sites name their fields in their own language.
const PASSWORD_WORDS: &str =
    "contrasena haslo kennwort losenord motdepasse passwort password senha wachtwoord";
const BEFORE_KEY: &str = "access account admin api app auth client encryption license master private recovery \
                          role secret service session signing ssh subscription";
const BEFORE_CODE: &str = "access auth authentication authenticator authorization backup card cvc cvv fa factor \
                           login mfa otp pass pin recovery reset secret security sms time totp verification verify";
const BEFORE_NUMBER: &str = "card cc creditcard pin security";
/// A cursor, a design token or a currency is a token that opens nothing.
const BEFORE_PUBLIC_TOKEN: &str = "base buy color continuation continue cursor design from max next page \
                                   pagination paging prev previous quote sell stop sync to";
const SECRET_AUTOCOMPLETE: &str = "cc-csc cc-exp cc-exp-month cc-exp-year cc-number current-password new-password \
                                   one-time-code";

/// Whether a key sounds as if it held a secret. Its last word decides: `api_key` does, `token_count` does not.
pub(crate) fn is_secret_name(name: &str) -> bool {
    let words = split_key(name);
    let mut words = words.iter().map(String::as_str).rev().skip_while(|word| {
        among(word, QUALIFIERS) || word.starts_with(|letter: char| letter.is_ascii_digit()) || *word == "base"
    });
    let (Some(last), before) = (words.next(), words.next()) else { return false };
    let after = |list| before.is_some_and(|before| among(before, list));
    match last {
        "token" => !after(BEFORE_PUBLIC_TOKEN),
        "tokens" => after("access api auth refresh session"),
        "key" | "keys" => after(BEFORE_KEY),
        "code" | "codes" => after(BEFORE_CODE),
        "number" | "num" | "no" => after(BEFORE_NUMBER),
        "card" => after("credit debit"),
        "exp" | "expiration" | "expiry" => after("card cc"),
        "phrase" => after("pass recovery secret seed"),
        "answer" => after("secret security"),
        "word" => after("pass"),
        "passe" => after("de"),
        "verifier" => after("code pkce"),
        "pass" => before.is_none() || after("admin confirm current db login new old smtp user"),
        "cookie" | "cookies" => before.is_none() || after("auth session set"),
        "pin" if after("map") => false,
        _ => PASSWORD_WORDS.split(' ').any(|word| last.ends_with(word)) || among(last, SECRET_WORDS),
    }
}

/// Whether a control takes a password, card details or a one-time code.
pub(crate) fn is_secret_control(control: &Control) -> bool {
    let hints = control.autocomplete.to_ascii_lowercase();
    let takes_text =
        !matches!(control.kind.as_str(), "checkbox" | "radio" | "select-one" | "select-multiple");
    control.kind == "password"
        || hints.split_whitespace().any(|hint| among(hint, SECRET_AUTOCOMPLETE))
        || takes_text && is_secret_name(&control.name)
}

/// What a tool's definition says about its parameters, which outranks how their names sound.
#[derive(Debug, Default)]
pub struct Fields(HashMap<String, bool>);

impl Fields {
    pub fn of(tool: &Tool) -> Self {
        let mut fields = Self::default();
        if let Some(Ok(schema)) = tool.input_schema.as_ref().map(|schema| schema.parse()) {
            fields.add_schema(&schema);
        }
        if let Some(form) = &tool.form {
            fields.add_form(form);
        }
        fields
    }

    pub(crate) fn add_form(&mut self, form: &Form) {
        let secret = form.controls.iter().filter(|control| is_secret_control(control));
        self.0.extend(secret.map(|control| (control.name.clone(), true)));
    }

    /// Whether the definition makes `name` secret or public, if it does either.
    pub(super) fn says(&self, name: &str) -> Option<bool> {
        self.0.get(name).copied()
    }

    fn add_schema(&mut self, root: &Value) {
        let references = References::of(root);
        let is_marked = |part: &&Keywords| {
            text(part, "format") == Some("password") || part.get("writeOnly") == Some(&true.into())
        };
        for parameter in parameters(root, "") {
            let Parameter { name, schema, .. } = parameter;
            if parameter.contents(&references).iter().any(is_marked) || is_described_as_secret(name, schema) {
                self.0.insert(name.to_owned(), true);
            } else if schema["enum"].is_array() && !parameter.is_repeat {
                // The page lists every value that it can have.
                self.0.entry(name.to_owned()).or_insert(false);
            }
        }
    }
}

/// For a name that could hold anything, such as `code`, the description decides.
fn is_described_as_secret(name: &str, property: &Value) -> bool {
    let says = |text: &str| {
        let text = split_key(text).join(" ");
        let phrases = [
            "2 fa",
            "api key",
            "authenticator",
            "card number",
            "one time",
            "otp",
            "security code",
            "sms code",
            "two factor",
            "verification code",
        ];
        phrases.iter().any(|phrase| format!(" {text} ").contains(&format!(" {phrase} ")))
    };
    split_key(name).last().is_some_and(|last| among(last, "code key number"))
        && ["title", "description"].iter().filter_map(|key| property[key].as_str()).any(says)
}
