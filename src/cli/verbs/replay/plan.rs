//! Makes a replay of a trace, and refuses it before anything runs if it lacks a permission or a secret.

use webmcp_inspector::replay::{Consent, Forms, Options, Replay, Start, origin_of};
use webmcp_inspector::report::terminal::safe;
use webmcp_inspector::tool::Tool;
use webmcp_inspector::trace::Trace;

use super::Args;
use crate::verbs::allowed;
use crate::verbs::prelude::*;

/// The only variables that a trace can make us read.
const SECRET_PREFIX: &str = "WEBMCP_SECRET_";

/// `--origin FROM=TO`.
#[derive(Clone)]
pub struct Move {
    pub from: String,
    pub to: Url,
}

impl Move {
    pub fn parse(typed: &str) -> Result<Self> {
        let example = "write FROM=TO, such as https://pay.example.com=http://localhost:4000";
        let (from, to) = typed.split_once('=').context(example)?;
        Ok(Self { from: origin(from)?, to: site(to)? })
    }
}

pub fn origin(typed: &str) -> Result<String> {
    Ok(origin_of(site(typed)?.as_str()).unwrap_or_default())
}

fn site(typed: &str) -> Result<Url> {
    let url = address::parse(typed)?;
    ensure!(url.scheme() == "file" || !has_page(&url), "an origin has no path, and {typed} has one");
    Ok(url)
}

fn has_page(url: &Url) -> bool {
    url.path() != "/" || url.query().or(url.fragment()).is_some()
}

/// The page to start on, and the replay.
pub fn plan(path: &Path, args: &Args, marks: &Marks) -> Result<(Url, Replay)> {
    let mut trace = Trace::parse_steps(&files::read_text(path)?)?;
    terminal::doubts(path, &mut trace);
    ensure!(trace.call_count() > 0, "it has no calls");
    let page = args.url.as_ref().filter(|url| has_page(url));
    let name = |url: &Url| origin_of(url.as_str()).unwrap_or_default();
    let options = Options {
        start: if page.is_some() { Start::Loaded } else { Start::Recorded },
        origins: args.origins.iter().map(|moved| (moved.from.clone(), name(&moved.to))).collect(),
        trusted: args.share_secrets_with.iter().cloned().collect(),
        timeout: args.timeout,
        forms: if args.submit_forms { Forms::Submit } else { Forms::GiveUp },
        consent: if args.allow_consequential { Consent::All } else { Consent::None },
        marks: marks.clone(),
    };
    let mut replay = Replay::new(trace, options);
    let first = replay.recorded_origin().map(str::to_owned);
    if let Some((first, url)) = first.clone().zip(args.url.as_ref()) {
        let named = replay.options.origins.entry(first.clone()).or_insert(name(url));
        ensure!(*named == name(url), "--url and --origin move {first} to different places");
    }
    ensure!(first.is_some() || args.url.is_some(), "it names no page. Give one with --url");
    ensure!(
        !args.update || first.is_some() && path != Path::new("-"),
        "--update needs a trace file to write to"
    );
    check_origins(&replay)?;
    check_permissions(&replay, args)?;
    read_secrets(&mut replay)?;
    let start = match page.or(args.url.as_ref().filter(|_| first.is_none())) {
        Some(url) => url.clone(),
        None => Url::parse(&replay.start_url().map_err(|why| anyhow!(why))?)?,
    };
    // The session loads the first page, since it can tell why one does not load.
    replay.options.start = Start::Loaded;
    Ok((start, replay))
}

fn check_origins(replay: &Replay) -> Result<()> {
    let advice = |origin: &str| match origin.starts_with("file:") {
        true if replay.recorded_origin() == Some(origin) => {
            format!("it runs on a local file, {origin}. To allow that, name the file with --url")
        }
        true => {
            format!("it runs on a local file, {origin}. To allow that, name it with --origin {origin}=FILE")
        }
        false => format!(
            "it also runs on {origin}, which was not moved. Move it with --origin {origin}=URL, or keep it with \
             --origin {origin}={origin}"
        ),
    };
    let unnamed: Vec<_> = replay.unnamed_origins().into_iter().map(advice).collect();
    ensure!(unnamed.is_empty(), "{}", unnamed.join("; "));
    Ok(())
}

fn check_permissions(replay: &Replay, args: &Args) -> Result<()> {
    let mut problems = Vec::new();
    let steps = || replay.steps().iter().enumerate().filter(|(_, step)| step.part_of.is_none());
    if let Some((index, step)) =
        steps().find(|(_, step)| replay.risk_of(step) > allowed(args.allow_consequential))
    {
        problems.push(needs_consent(replay, index, &step.tool));
    }
    if let Some((index, step)) = steps().find(|(_, step)| step.waits_for_person && !args.submit_forms) {
        let name = safe(&step.tool.name);
        problems.push(format!(
            "step {}, {name}, is a form that waits for a person. Pass --submit-forms to press its button",
            index + 1
        ));
    }
    let crossings = replay.crossings().into_iter().filter(|crossing| !replay.is_allowed(crossing));
    problems.extend(crossings.map(|it| format!("{it}. Pass --share-secrets-with {} to allow that", it.to)));
    ensure!(problems.is_empty(), "{}", problems.join("; "));
    Ok(())
}

pub fn needs_consent(replay: &Replay, step: usize, tool: &Tool) -> String {
    let (name, why) = (safe(&tool.name), replay.consequence(tool));
    format!("step {}, {name}, {why}. Pass --allow-consequential to run it", step + 1)
}

fn read_secrets(replay: &mut Replay) -> Result<()> {
    let names: Vec<_> = replay.secret_names().into_iter().map(str::to_owned).collect();
    for name in names {
        replay.set_secret(&name, &std::env::var(format!("{SECRET_PREFIX}{name}")).unwrap_or_default());
    }
    let missing = replay.missing_secrets();
    let missing: Vec<_> = missing.iter().map(|name| format!("{SECRET_PREFIX}{name}")).collect();
    let origins = replay.origins().join(", ");
    ensure!(
        missing.is_empty(),
        "its secrets were removed when it was saved. Set {} for {origins}",
        missing.join(", ")
    );
    Ok(())
}
