//! Posts a request to the user's endpoint. The extension's host permission exempts it from CORS.

use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, Headers, ReadableStream, ReadableStreamDefaultReader, ReferrerPolicy, RequestCredentials,
    RequestInit, RequestRedirect, Response,
};
use webmcp_inspector::agent::{Failure, FailureKind, Head, Heard, Remote};

pub async fn post(
    remote: &Remote,
    body: &str,
    signal: &AbortSignal,
    hear: &dyn Fn(Heard),
) -> Result<(), Failure> {
    let response = fetch(remote, body, signal).await.map_err(failure(FailureKind::Unreachable))?;
    let header = |name| response.headers().get(name).ok().flatten();
    hear(Heard::Head(Head {
        status: response.status(),
        content_type: header("content-type").unwrap_or_default(),
        retry_after: header("retry-after"),
    }));
    let Some(stream) = response.body() else { return Ok(()) };
    let take = |chunk: JsValue| hear(Heard::Body(&chunk.unchecked_into::<Uint8Array>().to_vec()));
    for_each_chunk(stream, take).await.map_err(failure(FailureKind::BrokenStream))
}

async fn fetch(remote: &Remote, body: &str, signal: &AbortSignal) -> Result<Response, JsValue> {
    let headers = Headers::new()?;
    for (name, value) in remote.headers() {
        headers.set(name, &value)?;
    }
    let init = RequestInit::new();
    init.set_method("POST");
    init.set_headers(&headers);
    init.set_body(&body.into());
    init.set_signal(Some(signal));
    init.set_redirect(RequestRedirect::Manual);
    init.set_credentials(RequestCredentials::Omit);
    init.set_referrer_policy(ReferrerPolicy::NoReferrer);
    let response =
        JsFuture::from(gloo::utils::window().fetch_with_str_and_init(&remote.url(), &init)).await?;
    Ok(response.unchecked_into())
}

pub async fn for_each_chunk(stream: ReadableStream, take: impl Fn(JsValue)) -> Result<(), JsValue> {
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    loop {
        let read = JsFuture::from(reader.read()).await?;
        if Reflect::get(&read, &"done".into())?.is_truthy() {
            return Ok(());
        }
        take(Reflect::get(&read, &"value".into())?);
    }
}

/// Makes a failure of this kind from what the browser threw.
pub fn failure(kind: FailureKind) -> impl Fn(JsValue) -> Failure {
    move |error| {
        let message = Reflect::get(&error, &"message".into()).unwrap_or(error);
        Failure::new(kind, message.as_string().unwrap_or_default())
    }
}
