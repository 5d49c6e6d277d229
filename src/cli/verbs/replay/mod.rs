//! `replay`: runs traces against the live page and compares.

mod plan;

use indicatif::{ProgressBar, ProgressStyle};
use webmcp_inspector::replay::{Replay, Status};
use webmcp_inspector::report::replay::{Replays, Run, text};
use webmcp_inspector::report::terminal::safe;
use webmcp_inspector::report::{Format, Report};

use self::plan::{Move, needs_consent, plan};
use crate::session;
use crate::verbs::prelude::*;

#[derive(clap::Args)]
#[command(after_help = "A secret that a trace lists as NAME is read from the variable WEBMCP_SECRET_NAME.")]
pub struct Args {
    /// Trace files, or evals.json files together with --url
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
    /// Replay on this origin instead of the recorded one. With a path, start on that page
    #[arg(long, value_parser = address::parse)]
    url: Option<Url>,
    /// Run the steps of another recorded origin on TO; can be repeated. With --url, every origin needs one
    #[arg(long = "origin", value_name = "FROM=TO", value_parser = Move::parse)]
    origins: Vec<Move>,
    /// Let this origin be sent the secrets of another; can be repeated
    #[arg(long, value_name = "ORIGIN", value_parser = plan::origin)]
    share_secrets_with: Vec<String>,
    /// How long to wait for each page, tool and answer [default: 10s, and more for a call that was slow]
    #[arg(long, value_name = "TIME", value_parser = session::duration)]
    timeout: Option<Millis>,
    /// Write the live results and definitions into the traces
    #[arg(long)]
    update: bool,
    /// Press the submit button of a form that waits for its user
    #[arg(long)]
    submit_forms: bool,
    /// Allow tools that are marked consequential or look it, and forms that are sent by POST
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
    for Move { from, .. } in &args.origins {
        let is_used = plans.iter().any(|(_, replay)| replay.recorded_origins().contains(&**from));
        ensure!(is_used, "--origin names {from}, and no step runs there");
    }
    let (mut session, mut replays) = (Session::start(&args.browser, terminal::note)?, Replays::default());
    args.url.iter().chain(args.origins.iter().map(|moved| &moved.to)).for_each(|url| session.log_in_to(url));
    for (path, (start, mut replay)) in args.traces.iter().zip(plans) {
        let file = path.display().to_string();
        print(&text::plan(&file, &replay))?;
        let played = session.open(&start).and_then(|()| play(&mut replay, &mut session, print));
        let reports = replay.reports().to_vec();
        let outcome = played.and_then(|()| if args.update { update(&mut replay, path) } else { Ok(0) });
        let error = outcome.as_ref().err().map(|error| replay.redact(&format!("{error:#}")));
        let run = Run { file, replay, reports, error, updated: outcome.unwrap_or_default() };
        print(&text::summary(&run, args.update))?;
        replays.runs.push(run);
    }
    if let Some(path) = &args.junit {
        replays.error =
            files::write(path, replays.render(Format::Junit).body).err().map(|error| format!("{error:#}"));
    }
    Ok(replays)
}

fn update(replay: &mut Replay, path: &Path) -> Result<usize> {
    let updated = replay.accept(0..replay.reports().len()).map_err(|link| {
        let (step, to) = (link.step, serde_json::json!([link.to]));
        anyhow!(
            "it was not updated: {link}. Choose its place in the panel's Replay view, or record again. To send the \
             recorded value instead, add \"unlinked\": {to} to /calls/{step}"
        )
    })?;
    if updated > 0 {
        files::write(path, replay.trace().to_json()?)?;
    }
    Ok(updated)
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
    match (replay.status(), replay.question()) {
        (Status::NeedsConsent, Some(tool)) => {
            bail!("on the live page, {}", needs_consent(replay, shown, tool))
        }
        (Status::Stuck(why), _) => bail!("{why}"),
        _ => Ok(()),
    }
}
