//! Answers a server's request for HTTP authentication, with what the user put in its URL.
//!
//! Left in the URL, a password would be in the page's base URL too, where `fetch` refuses it.

use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use url::Url;

use super::Message;

#[derive(Default)]
pub struct Logins {
    by_origin: HashMap<String, [String; 2]>,
    /// The requests that have had their one try.
    answered: HashSet<String>,
}

impl Logins {
    /// Gives the URL without its user name and password.
    pub fn take_from(&mut self, url: &Url) -> Url {
        let login = [url.username(), url.password().unwrap_or_default()];
        if login != ["", ""] {
            let login = login.map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned());
            self.by_origin.insert(url.origin().ascii_serialization(), login);
        }
        let mut bare = url.clone();
        _ = (bare.set_username(""), bare.set_password(None));
        bare
    }

    /// The parameters of `Fetch.enable`, if there is a login to give.
    pub fn interception(&self) -> Option<Value> {
        let patterns: Vec<_> =
            self.by_origin.keys().map(|it| json!({ "urlPattern": format!("{it}/*") })).collect();
        (!patterns.is_empty()).then(|| json!({ "patterns": patterns, "handleAuthRequests": true }))
    }

    /// The command that lets a request go on, if this event holds one up.
    pub(super) fn answer(&mut self, event: &Message) -> Option<(&'static str, Value)> {
        let params = event.method.starts_with("Fetch.").then(|| event.params())?;
        let request = &params["requestId"];
        if event.method == "Fetch.requestPaused" {
            return Some(("Fetch.continueRequest", json!({ "requestId": request })));
        }
        let challenge = &params["authChallenge"];
        let login = self.by_origin.get(challenge["origin"].as_str().unwrap_or_default());
        let response = match login
            .filter(|_| challenge["source"] != "Proxy" && self.answered.insert(request.to_string()))
        {
            Some([name, password]) => {
                json!({ "response": "ProvideCredentials", "username": name, "password": password })
            }
            None => json!({ "response": "CancelAuth" }),
        };
        Some(("Fetch.continueWithAuth", json!({ "requestId": request, "authChallengeResponse": response })))
    }
}
