//! Carries a conversation's requests over HTTP.

use std::io::Read;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};
use webmcp_inspector::agent::{Conversation, Failure, FailureKind, Head, Heard, Remote, Request};

use crate::session::now;
use crate::verbs::prelude::*;

pub struct Client<'a> {
    remote: &'a Remote,
    agent: ureq::Agent,
}

impl<'a> Client<'a> {
    pub fn new(remote: &'a Remote, timeout: Millis) -> Self {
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
            .timeout_global(Some(Duration::from_secs_f64(timeout / 1000.0)));
        // A local endpoint may be plain HTTP, which would show the key to a proxy.
        if remote.endpoint().is_local() {
            config = config.proxy(None);
        }
        Self { remote, agent: config.build().into() }
    }

    /// Returns once the conversation has heard the whole reply, or why there is none. The page goes on meanwhile.
    pub fn carry_out(
        &self,
        request: &Rc<Request>,
        conversation: &mut Conversation,
        session: &mut Session,
    ) -> Result<()> {
        let headers = self.remote.headers().into_iter();
        let post =
            headers.fold(self.agent.post(self.remote.url()), |post, (name, value)| post.header(name, value));
        let text = &*request.body;
        let response = match session.wait_for(|| post.send(text))? {
            Ok(response) => response,
            Err(error) => {
                conversation.hear(request, Heard::Failed(failure(FailureKind::Unreachable, error)), now());
                return Ok(());
            }
        };
        let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        let head = Head {
            status: response.status().as_u16(),
            content_type: header("content-type").unwrap_or_default(),
            retry_after: header("retry-after"),
        };
        conversation.hear(request, Heard::Head(head), now());
        let (mut body, mut buffer) = (response.into_body().into_reader(), [0; 16 << 10]);
        while conversation.request().is_some() {
            let heard = match session.wait_for(|| body.read(&mut buffer))? {
                Ok(0) => Heard::End,
                Ok(length) => Heard::Body(&buffer[..length]),
                Err(error) => Heard::Failed(failure(FailureKind::BrokenStream, error.into())),
            };
            conversation.hear(request, heard, now());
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
