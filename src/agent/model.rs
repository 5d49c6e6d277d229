//! Which model a conversation talks to, and how it is reached.

use std::fmt;

use url::{Host, Url};

#[derive(Clone, Debug, PartialEq)]
pub enum Model {
    /// Chrome's `LanguageModel`.
    BuiltIn,
    Remote(Remote),
}

/// A model behind an OpenAI-compatible chat-completions endpoint.
#[derive(Clone, Debug, PartialEq)]
pub struct Remote {
    endpoint: Endpoint,
    name: String,
    key: Key,
}

/// The address that `/chat/completions` is added to.
#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint(Url);

/// Its `Debug` form hides it, and it has no other way of being printed.
#[derive(Clone, PartialEq)]
struct Key(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preset {
    pub id: &'static str,
    pub label: &'static str,
    pub endpoint: &'static str,
    pub example_model: &'static str,
    /// Where the provider's own tools look for its key. Absent when it needs none.
    pub key_variable: Option<&'static str>,
}

pub(crate) const OLLAMA: Preset = Preset {
    id: "ollama",
    label: "Ollama",
    endpoint: "http://localhost:11434/v1",
    example_model: "qwen3",
    key_variable: None,
};
const LLAMA_CPP: Preset = Preset {
    id: "llama.cpp",
    label: "llama.cpp",
    endpoint: "http://localhost:8080/v1",
    example_model: "default",
    key_variable: None,
};
const OPENAI: Preset = Preset {
    id: "openai",
    label: "OpenAI",
    endpoint: "https://api.openai.com/v1",
    example_model: "gpt-5.6-luna",
    key_variable: Some("OPENAI_API_KEY"),
};
pub(crate) const GEMINI: Preset = Preset {
    id: "gemini",
    label: "Gemini",
    endpoint: "https://generativelanguage.googleapis.com/v1beta/openai",
    example_model: "gemini-3.8-flash",
    key_variable: Some("GEMINI_API_KEY"),
};
const ANTHROPIC: Preset = Preset {
    id: "anthropic",
    label: "Anthropic",
    endpoint: "https://api.anthropic.com/v1",
    example_model: "claude-haiku-4-5",
    key_variable: Some("ANTHROPIC_API_KEY"),
};
pub const PRESETS: [Preset; 5] = [OLLAMA, LLAMA_CPP, OPENAI, GEMINI, ANTHROPIC];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("Choose a model first.")]
    NotChosen,
    #[error("The endpoint must be an http or https address, such as http://localhost:11434/v1.")]
    NotHttp,
    #[error("The endpoint must not contain a user name or password. Give the key separately.")]
    Credentials,
    #[error("The model needs a name.")]
    NoName,
    #[error("{0} needs an API key.")]
    NoKey(&'static str),
    #[error("The key contains a space or a character that no API key has. Copy it again.")]
    KeyCharacters,
    #[error("The key would cross the internet unencrypted. Use an https endpoint.")]
    KeyInTheClear,
}

impl Endpoint {
    /// Takes a base address, or the whole address of `/chat/completions`.
    pub fn parse(text: &str) -> Result<Self, ModelError> {
        let mut url = Url::parse(text.trim()).map_err(|_| ModelError::NotHttp)?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(ModelError::NotHttp);
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(ModelError::Credentials);
        }
        let path = url.path().trim_end_matches('/');
        let base = path.strip_suffix("/chat/completions").unwrap_or(path).to_owned();
        url.set_path(&base);
        url.set_fragment(None);
        Ok(Self(url))
    }

    /// The same for every spelling of one endpoint, so a key can be filed under it.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// The provider that owns this origin.
    pub fn preset(&self) -> Option<Preset> {
        let origin = format!("{}/", self.origin());
        PRESETS.into_iter().find(|preset| preset.endpoint.starts_with(&origin))
    }

    /// Whether it is this machine or a private network.
    pub fn is_local(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(address)) => address.is_loopback() || address.is_private(),
            Some(Host::Ipv6(address)) => address.is_loopback() || address.is_unique_local(),
            Some(Host::Domain(name)) => {
                !name.contains('.')
                    || [".localhost", ".local", ".internal"].iter().any(|end| name.ends_with(end))
            }
            None => false,
        }
    }
}

impl Remote {
    /// An empty `key` sends none.
    pub fn new(endpoint: Endpoint, name: &str, key: &str) -> Result<Self, ModelError> {
        let (name, key) = (name.trim(), key.trim());
        if name.is_empty() {
            return Err(ModelError::NoName);
        }
        if key.is_empty() {
            if let Some(preset) = endpoint.preset().filter(|preset| preset.key_variable.is_some()) {
                return Err(ModelError::NoKey(preset.label));
            }
        } else if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(ModelError::KeyCharacters);
        } else if endpoint.0.scheme() == "http" && !endpoint.is_local() {
            return Err(ModelError::KeyInTheClear);
        }
        Ok(Self { endpoint, name: name.to_owned(), key: Key(key.to_owned()) })
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where requests are posted. The host must not follow a redirect from it.
    pub fn url(&self) -> String {
        let mut url = self.endpoint.0.clone();
        url.set_path(&format!("{}/chat/completions", self.endpoint.0.path().trim_end_matches('/')));
        url.into()
    }

    pub fn headers(&self) -> Vec<(&'static str, String)> {
        let mut headers = vec![("content-type", "application/json".to_owned())];
        if !self.key.0.is_empty() {
            headers.push(("authorization", format!("Bearer {}", self.key.0)));
        }
        // Anthropic refuses a request that has an Origin header unless it also has this one.
        if self.endpoint.preset() == Some(ANTHROPIC) {
            headers.push(("anthropic-dangerous-direct-browser-access", "true".to_owned()));
        }
        headers
    }

    pub(super) fn has_key(&self) -> bool {
        !self.key.0.is_empty()
    }

    /// Servers quote a rejected key in their error. A stand-in such as `x` would match ordinary words.
    pub(super) fn hide_key(&self, text: &str) -> String {
        if self.key.0.len() < 6 { text.to_owned() } else { text.replace(&self.key.0, "[key]") }
    }
}

impl Model {
    /// How many characters of a tool's result it is given. The built-in model's context is small.
    pub(crate) fn result_limit(&self) -> usize {
        match self {
            Self::BuiltIn => 2_000,
            Self::Remote(_) => 20_000,
        }
    }

    pub fn remote(&self) -> Option<&Remote> {
        match self {
            Self::BuiltIn => None,
            Self::Remote(remote) => Some(remote),
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BuiltIn => f.write_str("Chrome's built-in model"),
            Self::Remote(remote) => {
                write!(f, "{} at {}", remote.name, crate::text::short_url(&remote.endpoint.origin()))
            }
        }
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Key(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn remote(endpoint: &str, key: &str) -> Result<Remote, ModelError> {
        Remote::new(Endpoint::parse(endpoint)?, "m", key)
    }

    #[test]
    fn spellings_of_an_endpoint_agree() {
        for text in ["http://h:1/v1", " HTTP://H:1/v1/ ", "http://h:1/v1/chat/completions/#top"] {
            assert_eq!(Endpoint::parse(text).unwrap().as_str(), "http://h:1/v1");
        }
        assert_eq!(remote("http://h", "").unwrap().url(), "http://h/chat/completions");
        assert_eq!(
            remote("http://h/v1?version=2", "").unwrap().url(),
            "http://h/v1/chat/completions?version=2"
        );
    }

    #[test]
    fn unsafe_or_incomplete_settings_are_refused() {
        for (endpoint, key, error) in [
            ("localhost:11434", "", ModelError::NotHttp),
            ("https://me:pw@example.com", "", ModelError::Credentials),
            ("http://example.com/v1", "secret", ModelError::KeyInTheClear),
            ("https://example.com/v1", "sec\nret", ModelError::KeyCharacters),
            (OPENAI.endpoint, " ", ModelError::NoKey("OpenAI")),
        ] {
            assert_eq!(remote(endpoint, key), Err(error));
        }
        assert!(remote("http://192.168.1.4:8080/v1", " secret\n").is_ok());
    }

    #[test]
    fn a_preset_is_known_by_its_whole_origin() {
        let preset = |text| Endpoint::parse(text).unwrap().preset();
        for known in PRESETS {
            assert_eq!(preset(known.endpoint), Some(known));
        }
        for other in
            ["https://api.openai.co/v1", "https://api.openai.com.example/v1", "http://api.openai.com"]
        {
            assert_eq!(preset(other), None);
        }
        assert_eq!(remote(ANTHROPIC.endpoint, "k").unwrap().headers().len(), 3);
        assert_eq!(remote(OPENAI.endpoint, "k").unwrap().headers().len(), 2);
    }

    #[test]
    fn the_key_is_never_printed() {
        let model = Model::Remote(remote(OPENAI.endpoint, "sk-123456").unwrap());
        assert!(!format!("{model} {model:?}").contains("123456"));
    }
}
