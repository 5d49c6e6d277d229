//! JSON text as a tree that opens on demand.

use std::ops::Range;
use std::rc::Rc;

use by_address::ByAddress;
use webmcp_inspector::json::Payload;
use webmcp_inspector::json::tree::{self, Member};
use webmcp_inspector::text::count;
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{LongText, clipped, with};
use crate::state::secrets::secrets;
use crate::state::signal::use_signal;

/// Members are drawn this many at a time.
const PAGE: usize = 100;
/// A container below the root starts open if its text is no longer than this, and so all below it is small too.
const SMALL: usize = 1500;
const OPEN_DEPTH: usize = 6;

/// Compares by address, so that a redraw does not read a megabyte.
type Source = ByAddress<Rc<str>>;

#[autoprops]
#[component]
pub fn JsonTree(
    json: &Payload,
    /// Shows the text as it is. So does a payload that is cut or is not JSON.
    #[prop_or_default]
    raw: bool,
) -> Html {
    use_signal(&secrets().changed);
    let source = ByAddress(json.text.clone());
    let as_text = raw || json.is_cut();
    let root = use_memo(
        (source.clone(), as_text),
        |(source, as_text)| if *as_text { None } else { tree::root(&source.0) },
    );
    html! {
        <div class="json">
            if let Some(length) = json.full_length {
                <p class="note warn" data-testid="cut">{format!("Only the start of {length} characters was captured.")}</p>
            }
            if let Some(value) = (*root).clone() {
                <Node {source} member={Member { key: None, value }} depth=0 last=true under={0..0} mask={secrets().revision()} />
            } else {
                <div class="raw"><LongText text={source.0} fold=4000 /></div>
            }
        </div>
    }
}

fn slice<'a>(source: &'a Source, range: &Range<usize>) -> &'a str {
    source.0.get(range.clone()).unwrap_or_default()
}

#[autoprops]
#[component]
fn Node(
    source: &Source,
    member: &Member,
    depth: usize,
    last: bool,
    /// For an item, the key of its list.
    under: &Range<usize>,
    /// The revision of what is masked, so that it is drawn again.
    mask: usize,
) -> Html {
    let under = member.key.clone().unwrap_or(under.clone());
    let text = slice(source, &member.value);
    let toggled = use_state(|| None);
    let limit = use_state(|| PAGE);
    let brackets = [("{", "}", "key"), ("[", "]", "item")]
        .into_iter()
        .find(|(open, ..)| text.starts_with(open) && text.len() > 2);
    let members = use_memo((source.clone(), member.value.clone()), |(source, value)| match brackets {
        Some(_) => tree::members(&source.0, value.clone()),
        None => Vec::new(),
    });

    let key = member.key.as_ref().map(|key| {
        let quoted = slice(source, key);
        let plain = quoted.len() > 2 && quoted.chars().filter(|c| !c.is_alphanumeric() && !"_$-@".contains(*c)).count() == 2;
        html! { <><span class="key">{clipped(if plain { quoted.trim_matches('"') } else { quoted }, 200)}</span>{": "}</> }
    });
    let comma = if last { "" } else { "," };
    let Some((opening, closing, noun)) = brackets else {
        let class = if text.starts_with('"') {
            "string"
        } else if text.starts_with(['{', '[']) {
            ""
        } else {
            "atom"
        };
        let value = if text.len() > 500 {
            html! { <LongText text={Rc::from(text)} fold=500 /> }
        } else {
            secrets().masked_member(slice(source, &under).trim_matches('"'), text).into_owned().into()
        };
        return html! { <div class="line">{key}<span {class}>{value}</span>{comma}</div> };
    };

    let open = toggled.unwrap_or(
        depth == 0
            || (depth < OPEN_DEPTH && text.len() <= SMALL && (depth > 1 || source.0.len() <= 8 * SMALL)),
    );
    let hidden = members.len().saturating_sub(*limit);
    let more = with(&limit, move |limit, _| limit.set(**limit + 5 * PAGE));
    html! {
        <div>
            <button type="button" class="line toggle" aria-expanded={open.to_string()} onclick={move |_| toggled.set(Some(!open))}>
                {key}{opening}
                if !open {
                    <span class="muted">{count(members.len(), noun)}</span>{closing}{comma}
                }
            </button>
            if open {
                <div class="members">
                    for (index, member) in members.iter().take(*limit).enumerate() {
                        <Node source={source.clone()} member={member.clone()} depth={depth + 1} last={index + 1 == members.len()}
                            under={under.clone()} {mask} />
                    }
                    if hidden > 0 {
                        <button type="button" class="line link" onclick={more}>{format!("Show more ({hidden} left)")}</button>
                    }
                </div>
                <div class="line">{closing}{comma}</div>
            }
        </div>
    }
}
