//! `list`: a page's tools, and those that failed to register.

use webmcp_inspector::report::{Format, Listing};

use crate::verbs::prelude::*;

#[derive(clap::Args)]
pub struct Args {
    /// A URL, a host such as localhost:3000, or an HTML file
    #[arg(value_parser = address::parse)]
    url: Url,
    /// How to print the tools; json has the whole definitions
    #[arg(long, default_value = "text", value_parser = formats(&[]))]
    pub format: Format,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: &Args, marks: Marks) -> Result<Listing> {
    let session = Session::visit(&args.browser, &args.url, marks, terminal::note)?;
    Ok(Listing { is_whole: session.unseen.is_none(), recording: session.recording })
}
