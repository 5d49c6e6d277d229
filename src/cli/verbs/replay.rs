//! `replay`: runs traces against the live page and compares.

use indicatif::{ProgressBar, ProgressStyle};
use webmcp_inspector::replay::{Consent, Forms, Options, Replay, Start, Status, origin_of};
use webmcp_inspector::report::replay::{Replays, Run, text};
use webmcp_inspector::report::terminal::safe;
use webmcp_inspector::report::{Format, Report};
use webmcp_inspector::trace::Trace;

use super::allowed;
use crate::session;
use crate::verbs::prelude::*;

/// The only variables that a trace can make us read.
const SECRET_PREFIX: &str = "WEBMCP_SECRET_";

#[derive(clap::Args)]
#[command(after_help = "A secret that a trace lists as NAME is read from the variable WEBMCP_SECRET_NAME.")]
pub struct Args {
    /// Trace files, or evals.json files together with --url
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
    /// Replay on this origin instead of the recorded one. With a path, start on that page
    #[arg(long, value_parser = address::parse)]
    url: Option<Url>,
    /// How long to wait for each page, tool and answer [default: 10s, and more for a call that was slow]
    #[arg(long, value_name = "TIME", value_parser = session::duration)]
    timeout: Option<Millis>,
    /// Write the live results and definitions into the traces
    #[arg(long)]
    update: bool,
    /// Press the submit button of a form that waits for its user
    #[arg(long)]
    submit_forms: bool,
    /// Allow tools that are marked consequential, and forms that are sent by POST
    #[arg(long)]
    allow_consequential: bool,
    /// How to print the verdicts
    #[arg(long, default_value = "text", value_parser = formats(&[Format::Junit]))]
    pub format: Format,
    /// Also write the verdicts to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    browser: BrowserArgs,
}

/// As text, each plan, step and summary goes to `print` as it comes.
pub fn run(args: &Args, marks: &Marks, print: fn(&str) -> Result<()>) -> Result<Replays> {
    let print = if args.format == Format::Text { print } else { |_: &str| Ok(()) };
    // Nothing runs until every trace is known to be able to.
    let plan =
        |path: &PathBuf| plan(path, args, marks).with_context(|| format!("cannot replay {}", path.display()));
    let plans = args.traces.iter().map(plan).collect::<Result<Vec<_>>>()?;
    let (mut session, mut replays) = (Session::start(&args.browser, terminal::note)?, Replays::default());
    for (path, (start, mut replay)) in args.traces.iter().zip(plans) {
        let file = path.display().to_string();
        print(&text::plan(&file, &replay))?;
        let played = session.open(&start).and_then(|()| play(&mut replay, &mut session, print));
        let error = played.err().map(|error| replay.redact(&format!("{error:#}")));
        let reports = replay.reports().to_vec();
        let updated = if args.update && error.is_none() { replay.accept(0..reports.len()) } else { 0 };
        if updated > 0 {
            files::write(path, replay.trace().to_json()?)?;
        }
        let run = Run { file, replay, reports, error, updated };
        print(&text::summary(&run, args.update))?;
        replays.runs.push(run);
    }
    if let Some(path) = &args.junit {
        replays.error =
            files::write(path, replays.render(Format::Junit).body).err().map(|error| format!("{error:#}"));
    }
    Ok(replays)
}

/// The page to start on, and the replay.
fn plan(path: &Path, args: &Args, marks: &Marks) -> Result<(Url, Replay)> {
    let trace = Trace::parse_steps(&files::read_text(path)?)?;
    ensure!(trace.call_count() > 0, "it has no calls");
    let has_page =
        args.url.as_ref().is_some_and(|url| url.path() != "/" || url.query().or(url.fragment()).is_some());
    let mut replay = Replay::new(
        trace,
        Options {
            start: if has_page { Start::Present } else { Start::Recorded },
            origin: args.url.as_ref().and_then(|url| origin_of(url.as_str())),
            timeout: args.timeout,
            forms: if args.submit_forms { Forms::Submit } else { Forms::GiveUp },
            consent: if args.allow_consequential { Consent::All } else { Consent::None },
            marks: marks.clone(),
        },
    );
    let is_written = replay.recorded_origin().is_none();
    ensure!(!is_written || args.url.is_some(), "it names no page. Give one with --url");
    ensure!(!args.update || !is_written && path != Path::new("-"), "--update needs a trace file to write to");
    check_permissions(&replay, args)?;
    read_secrets(&mut replay)?;
    let start = match &args.url {
        Some(url) if has_page || is_written => url.clone(),
        _ => Url::parse(&replay.start_url().map_err(|why| anyhow!(why))?)?,
    };
    // The session loads the first page, since it can tell why one does not load.
    replay.options.start = Start::Present;
    Ok((start, replay))
}

fn check_permissions(replay: &Replay, args: &Args) -> Result<()> {
    let mut problems = Vec::new();
    let steps = || replay.steps().iter().enumerate().filter(|(_, step)| step.part_of.is_none());
    if let Some((index, _)) =
        steps().find(|(_, step)| replay.risk(&step.tool) > allowed(args.allow_consequential))
    {
        problems.push(needs_consent(replay, index));
    }
    if let Some((index, step)) = steps().find(|(_, step)| step.waits_for_person && !args.submit_forms) {
        let name = safe(&step.tool.name);
        problems.push(format!(
            "step {}, {name}, is a form that waits for a person. Pass --submit-forms to press its button",
            index + 1
        ));
    }
    ensure!(problems.is_empty(), "{}", problems.join("; "));
    Ok(())
}

fn needs_consent(replay: &Replay, step: usize) -> String {
    let tool = &replay.steps()[step].tool;
    let (name, why) = (safe(&tool.name), tool.consequence());
    format!("step {}, {name}, {why}. Pass --allow-consequential to run it", step + 1)
}

fn read_secrets(replay: &mut Replay) -> Result<()> {
    let names: Vec<_> = replay.secret_names().into_iter().map(str::to_owned).collect();
    for name in names {
        replay.set_secret(&name, &std::env::var(format!("{SECRET_PREFIX}{name}")).unwrap_or_default());
    }
    let missing: Vec<_> =
        replay.missing_secrets().iter().map(|name| format!("{SECRET_PREFIX}{name}")).collect();
    ensure!(missing.is_empty(), "its secrets were removed when it was saved. Set {}", missing.join(", "));
    Ok(())
}

fn play(replay: &mut Replay, session: &mut Session, print: fn(&str) -> Result<()>) -> Result<()> {
    let progress = ProgressBar::new(replay.steps().len() as u64);
    progress.set_style(ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?);
    replay.run();
    let (mut shown, mut goes_on) = (0, true);
    while goes_on {
        goes_on = session.step(replay).inspect_err(|_| progress.finish_and_clear())?;
        let over = replay.reports().len();
        let lines: Vec<_> = (shown..over).filter_map(|step| text::step(replay, step)).collect();
        if !lines.is_empty() {
            progress.suspend(|| print(&lines.join("\n")))?;
        }
        shown = over;
        progress.set_position(over as u64);
        progress.set_message(
            replay.steps().get(over).map(|step| safe(&step.tool.name).into_owned()).unwrap_or_default(),
        );
    }
    progress.finish_and_clear();
    match replay.status() {
        Status::NeedsConsent => bail!("on the live page, {}", needs_consent(replay, shown)),
        Status::Stuck(why) => bail!("{why}"),
        _ => Ok(()),
    }
}
