//! Carries a conversation's requests over HTTP.

use std::io::Read;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};
use webmcp_inspector::agent::{Conversation, Failure, FailureKind, Head, Heard, Remote, Request};

use crate::session::now;

pub struct Client<'a> {
    remote: &'a Remote,
    agent: ureq::Agent,
}

impl<'a> Client<'a> {
    pub fn new(remote: &'a Remote, timeout: Duration) -> Self {
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        // The system's roots include those of a company's proxy and of mkcert.
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let mut config = ureq::Agent::config_builder()
            .tls_config(tls.unversioned_rustls_crypto_provider(provider).build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(timeout));
        // A local endpoint may be plain HTTP, which would show the key to a proxy.
        if remote.endpoint().is_local() {
            config = config.proxy(None);
        }
        Self { remote, agent: config.build().into() }
    }

    /// Returns once the conversation has heard the whole reply, or why there is none.
    pub fn carry_out(&self, request: &Rc<Request>, conversation: &mut Conversation) {
        let ending = self.stream(request, conversation).map_or_else(Heard::Failed, |()| Heard::End);
        conversation.hear(request, ending, now());
    }

    fn stream(&self, request: &Rc<Request>, conversation: &mut Conversation) -> Result<(), Failure> {
        let headers = self.remote.headers().into_iter();
        let post =
            headers.fold(self.agent.post(self.remote.url()), |post, (name, value)| post.header(name, value));
        let response = post.send(&*request.body).map_err(|error| failure(FailureKind::Unreachable, error))?;
        let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        let head = Head {
            status: response.status().as_u16(),
            content_type: header("content-type").unwrap_or_default(),
            retry_after: header("retry-after"),
        };
        conversation.hear(request, Heard::Head(head), now());
        let (mut body, mut buffer) = (response.into_body().into_reader(), [0; 16 << 10]);
        while conversation.request().is_some() {
            match body.read(&mut buffer).map_err(|error| failure(FailureKind::BrokenStream, error.into()))? {
                0 => break,
                length => conversation.hear(request, Heard::Body(&buffer[..length]), now()),
            }
        }
        Ok(())
    }
}

fn failure(kind: FailureKind, error: ureq::Error) -> Failure {
    match error {
        ureq::Error::Timeout(_) => Failure::new(FailureKind::TimedOut, "--model-timeout gives it longer."),
        ureq::Error::Io(error) if is_about_certificate(&error) => {
            Failure::new(FailureKind::Untrusted, error.to_string())
        }
        error => Failure::new(kind, error.to_string()),
    }
}

fn is_about_certificate(error: &std::io::Error) -> bool {
    matches!(
        error.get_ref().and_then(|cause| cause.downcast_ref()),
        Some(rustls::Error::InvalidCertificate(_))
    )
}
