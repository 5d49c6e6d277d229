//! `eval`: how often a model chooses the right tools for each prompt of an evals.json.

mod client;

use std::time::SystemTime;

use indicatif::ProgressBar;
use webmcp_inspector::agent::{
    DEFAULT_STEP_LIMIT, Endpoint, Model, ModelError, Options, PRESETS, Remote, Scorecard, Trial,
};
use webmcp_inspector::drive::Risk;
use webmcp_inspector::evals::{self, Case};
use webmcp_inspector::report::{Format, Scores};
use webmcp_inspector::text::count;

use self::client::Client;
use super::allowed;
use crate::session::duration;
use crate::verbs::prelude::*;

const KEY_VARIABLE: &str = "WEBMCP_API_KEY";
/// After this many failures of the model in a row, the remaining runs would most likely fail too.
const FAILURE_LIMIT: u32 = 2;

#[derive(clap::Args)]
#[command(
    after_help = "The key is read from WEBMCP_API_KEY. Without that, OPENAI_API_KEY, GEMINI_API_KEY or \
                        ANTHROPIC_API_KEY is used for its own provider's endpoint, and for no other."
)]
pub struct Args {
    /// The page
    #[arg(value_parser = address::parse)]
    url: Url,
    /// The cases, as an evals.json
    evals: PathBuf,
    /// An OpenAI-compatible base URL, or ollama, llama.cpp, openai, gemini or anthropic
    #[arg(long, value_name = "URL")]
    endpoint: String,
    /// The model's name at that endpoint
    #[arg(long, value_name = "NAME")]
    model: String,
    /// How many times to run each case
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=1000))]
    runs: u32,
    /// The share of each case's runs that must pass
    #[arg(long, value_name = "PERCENT", default_value_t = 100, value_parser = clap::value_parser!(u32).range(0..=100))]
    min_pass: u32,
    /// The most replies that the model may give in one run
    #[arg(long, value_name = "N", default_value_t = DEFAULT_STEP_LIMIT, value_parser = clap::value_parser!(u32).range(1..=100))]
    max_steps: u32,
    /// Run tools that are not read-only, instead of only scoring the choice
    #[arg(long)]
    allow_writes: bool,
    /// Run consequential tools too
    #[arg(long, requires = "allow_writes")]
    allow_consequential: bool,
    /// Offer the tools that are marked as debugging
    #[arg(long)]
    debugging_tools: bool,
    /// How long one call of a tool may take
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "30s")]
    timeout: Millis,
    /// How long one reply of the model may take
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "5m")]
    model_timeout: Millis,
    /// How to print the report
    #[arg(long, default_value = "text", value_parser = formats(&[]))]
    pub format: Format,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: &Args, marks: Marks) -> Result<Scores> {
    let (remote, cases) = (remote(args)?, read_cases(args)?);
    let mut cards: Vec<Scorecard> = cases.iter().map(Scorecard::new).collect();
    let error = run_cases(args, marks, &remote, &cases, &mut cards).err().map(|error| format!("{error:#}"));
    Ok(Scores { model: remote.name().to_owned(), cards, min_pass: args.min_pass, error })
}

fn remote(args: &Args) -> Result<Remote> {
    let preset = PRESETS.iter().find(|preset| preset.id.eq_ignore_ascii_case(&args.endpoint));
    let endpoint = Endpoint::parse(preset.map_or(&args.endpoint, |preset| preset.endpoint))?;
    let variables: Vec<&str> =
        [KEY_VARIABLE].into_iter().chain(endpoint.preset().and_then(|preset| preset.key_variable)).collect();
    let key = variables.iter().filter_map(std::env::var_os).find(|key| !key.is_empty()).unwrap_or_default();
    match Remote::new(endpoint, &args.model, &key.to_string_lossy()) {
        Err(error @ ModelError::NoKey(_)) => bail!("{error} Set {}.", variables.join(" or ")),
        remote => Ok(remote?),
    }
}

fn read_cases(args: &Args) -> Result<Vec<Case>> {
    let path = args.evals.display();
    let cases =
        evals::parse(&files::read_text(&args.evals)?).with_context(|| format!("cannot use {path}"))?;
    ensure!(!cases.is_empty(), "{path} has no cases");
    for (number, case) in (1..).zip(&cases) {
        ensure!(case.prompt().is_some(), "case {number} of {path} has no message from the user");
    }
    Ok(cases)
}

/// Stops early, without an error of its own, when the model keeps failing: the cards hold the reason.
fn run_cases(
    args: &Args,
    marks: Marks,
    remote: &Remote,
    cases: &[Case],
    cards: &mut [Scorecard],
) -> Result<()> {
    let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let options = Options {
        model: Model::Remote(remote.clone()),
        step_limit: args.max_steps,
        with_debugging: args.debugging_tools,
        today: format!("{} (UTC)", time.split('T').next().unwrap_or_default()),
    };
    let allowed = if args.allow_writes { allowed(args.allow_consequential) } else { Risk::ReadOnly };
    let client = Client::new(remote, args.model_timeout);
    let mut session = Session::start(&args.browser, terminal::note)?;
    session.recording.marks = marks;
    let runs = count(args.runs as usize, "run");
    terminal::note(&format!("{}, {runs} each, with {}", count(cases.len(), "case"), options.model));
    let progress = ProgressBar::new(cases.len() as u64 * u64::from(args.runs));
    // One failure is enough until the model has worked once.
    let mut failures = FAILURE_LIMIT - 1;
    for (case, card) in cases.iter().zip(cards) {
        for _ in 0..args.runs {
            session.open(&args.url)?;
            ensure!(session.recording.tools().next().is_some(), "{}", session.recording.why_no_tools());
            let mut trial = Trial::new(case, options.clone(), allowed, args.timeout);
            session.drive(&mut trial)?;
            while let Some(request) = trial.conversation.request().cloned() {
                client.carry_out(&request, &mut trial.conversation, &mut session)?;
                session.drive(&mut trial)?;
            }
            failures = if card.add(case, &trial, &session.recording) { 0 } else { failures + 1 };
            if failures == FAILURE_LIMIT {
                return Ok(());
            }
            progress.inc(1);
        }
    }
    Ok(())
}
