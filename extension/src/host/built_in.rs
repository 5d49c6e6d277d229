//! Chrome's `LanguageModel`.

use js_sys::{JSON, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, ReadableStream};
use webmcp_inspector::agent::{Failure, FailureKind, Heard, Usage};

use super::http::{failure, for_each_chunk};

#[wasm_bindgen]
extern "C" {
    type Session;
    #[wasm_bindgen(catch, js_namespace = LanguageModel, js_name = availability)]
    async fn ask_availability(options: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_namespace = LanguageModel)]
    async fn create(options: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, method, js_name = promptStreaming)]
    fn prompt_streaming(
        this: &Session,
        input: &JsValue,
        options: &JsValue,
    ) -> Result<ReadableStream, JsValue>;
    #[wasm_bindgen(method, getter, js_name = contextUsage)]
    fn context_usage(this: &Session) -> Option<f64>;
    /// The name of `contextUsage` in earlier versions of Chrome.
    #[wasm_bindgen(method, getter, js_name = inputUsage)]
    fn input_usage(this: &Session) -> Option<f64>;
    #[wasm_bindgen(method)]
    fn destroy(this: &Session);
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Availability {
    #[default]
    Unavailable,
    Downloadable,
    Downloading,
    Available,
}

/// Asking and creating must use the same options, or an "available" could still lead to a download.
fn core_options() -> Result<JsValue, JsValue> {
    JSON::parse(r#"{"expectedOutputs": [{"type": "text", "languages": ["en"]}]}"#)
}

pub async fn availability() -> Availability {
    let answer = async { ask_availability(&core_options()?).await }.await;
    match answer.ok().and_then(|answer| answer.as_string()).as_deref() {
        Some("available") => Availability::Available,
        Some("downloading") => Availability::Downloading,
        Some("downloadable") => Availability::Downloadable,
        _ => Availability::Unavailable,
    }
}

/// Creating a session is what starts the download, so only the user's click on Download leads here.
pub async fn download() -> Result<(), Failure> {
    let session = async { create(&core_options()?).await }.await.map_err(failure(FailureKind::BuiltIn))?;
    session.unchecked_into::<Session>().destroy();
    Ok(())
}

pub async fn prompt(body: &str, signal: &AbortSignal, hear: &dyn Fn(Heard)) -> Result<(), Failure> {
    if availability().await != Availability::Available {
        return Err(Failure::new(FailureKind::BuiltIn, "It is not on this device."));
    }
    stream(body, signal, hear).await.map_err(failure(FailureKind::BuiltIn))
}

/// The end of every request aborts `signal`, and that destroys the session.
async fn stream(body: &str, signal: &AbortSignal, hear: &dyn Fn(Heard)) -> Result<(), JsValue> {
    let body = JSON::parse(body)?;
    let with = |options: JsValue, member: &str| {
        Reflect::set(&options, &member.into(), &Reflect::get(&body, &member.into())?)?;
        Reflect::set(&options, &"signal".into(), signal).map(|_| options)
    };
    let session: Session = create(&with(core_options()?, "initialPrompts")?).await?.unchecked_into();
    let options = with(Object::new().into(), "responseConstraint")?;
    let stream = session.prompt_streaming(&Reflect::get(&body, &"prompt".into())?, &options)?;
    for_each_chunk(stream, |chunk| hear(Heard::Text(&chunk.as_string().unwrap_or_default()))).await?;
    if let Some(used) = session.context_usage().or(session.input_usage()) {
        hear(Heard::Usage(Usage { input: used as u64, output: 0 }));
    }
    Ok(())
}
