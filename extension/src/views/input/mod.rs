//! A tool's input: its form, the same value as JSON, its schema, and the bar that runs it.

mod choice;
mod controls;
mod dropdown;
mod field;
mod fields;
mod focus;
mod json;
mod menus;
mod notes;
mod text;

use by_address::ByAddress;
use gloo::render::request_animation_frame;
use gloo::timers::callback::Timeout;
use webmcp_inspector::form::{Blocked, Sheet, Undo, Workspace};
use webmcp_inspector::recording::ToolKey;
use webmcp_inspector::tool::Tool;

use self::fields::Fields;
use self::json::JsonEditor;
use self::menus::{CopyMenu, SavedMenu};
use crate::state::Notice;
use crate::state::inputs::{Handle, Input, PAGE_OF_ROWS, Pane};
use crate::views::prelude::*;

const NO_SAMPLE: &str = "No sample that fits this schema was found. The input is as it was.";
const PANES: [(Pane, &str, &str); 3] = [
    (Pane::Form, "Form", "tab-form"),
    (Pane::Json, "JSON", "tab-json"),
    (Pane::Schema, "Schema", "tab-schema"),
];

#[autoprops]
#[component]
pub fn InputEditor(
    tool: &Rc<Tool>,
    origin: &AttrValue,
    frame: &AttrValue,
    /// Absent while the tool cannot be run: it is not registered now, or a trace is shown.
    target: &Option<ToolKey>,
) -> Html {
    let opened = Rc::clone(&*use_memo((origin.clone(), frame.clone(), tool.name.clone()), |_| {
        Input::open(origin, frame, tool)
    }));
    use_signal(&store().chosen);
    use_signal(&opened.changed);
    let input = opened.follow(tool, target.as_ref().map(|target| target.document));
    use_effect(move || opened.take_prefill());
    // Compiling the schema is the slow part of opening a form, so it waits until the form is on screen.
    let checks = use_painted();
    let sheet = use_memo((input.clone(), checks), |(input, checks)| {
        let editor = input.editor();
        let mut sheet = editor.sheet((input.page.get() + 1) * PAGE_OF_ROWS);
        if *checks {
            editor.check(&mut sheet);
        }
        sheet
    });

    // That notice is about this input, and must not be read as one about the next.
    use_effect_with(input.clone(), |_| {
        || {
            if store().choices().notice == Some(Notice::Failed(NO_SAMPLE.into())) {
                store().choose(|choices| choices.notice = None);
            }
        }
    });

    let (pane, blocked) = (input.pane.get(), input.editor().blocked());
    let body = match pane {
        Pane::Form if input.editor().has_form() => {
            // The input may have shrunk since the page was chosen.
            let page = sheet.rows.len().saturating_sub(1) / PAGE_OF_ROWS;
            html! { <>
                <Fields key={page} input={input.clone()} sheet={ByAddress(sheet.clone())} first={page * PAGE_OF_ROWS} />
                <key="pager">{ pager(&input, page, sheet.has_more) }</>
            </> }
        }
        Pane::Form => no_form(&input, blocked.as_ref()),
        Pane::Json => html! { <JsonEditor input={input.clone()} sheet={ByAddress(sheet.clone())} /> },
        Pane::Schema => schemas(tool),
    };
    let text = with(&input, |input, ()| Some(input.editor().input().ok()?.text.to_string()));
    let label = match blocked {
        None if input.editor().withheld().is_some() => "Run without the secret",
        None if sheet.is_invalid() => "Run anyway",
        _ => "Run",
    };
    html! { <>
        { toolbar(&input) }
        <div class="input-body" role="tabpanel" aria-label="Input" data-checked={checks.to_string()}>
            { body }
            { unchecked(&sheet) }
        </div>
        <RunBar target={target.clone()} input={text} {label}
            disabled={blocked.is_some()} onpress={with(&input, |input, ()| input.finish())}>
            { verdict(&input, &sheet, blocked) }
            { undo(&input) }
        </RunBar>
    </> }
}

/// False until the component's first drawing has reached the screen.
#[hook]
fn use_painted() -> bool {
    let painted = use_state_eq(|| false);
    use_effect_with(painted.setter(), |painted| {
        let painted = painted.clone();
        let frame = request_animation_frame(move |_| {
            Timeout::new(0, move || painted.set(true)).forget();
        });
        move || drop(frame)
    });
    *painted
}

fn toolbar(input: &Handle) -> Html {
    let tabs: Rc<[Tab]> =
        PANES.iter().map(|&(_, label, testid)| Tab { label: label.into(), testid }).collect();
    let selected = PANES.iter().position(|(pane, ..)| *pane == input.pane.get()).unwrap_or(0);
    let fill_sample = with(input, |input, _| {
        if !input.fill_sample() {
            store().fail(NO_SAMPLE);
        }
    });
    let clear = with(input, |input, _| input.change(Workspace::clear));
    html! {
        <div class="toolbar input-toolbar">
            <Tabs label="Input" {tabs} {selected}
                onselect={with(input, |input, index: usize| input.show(PANES[index].0))} />
            <button type="button" class="link" data-testid="fill-sample" onclick={fill_sample}>{ "Fill sample" }</button>
            <button type="button" class="link" data-testid="clear-input" onclick={clear}>{ "Clear" }</button>
            <SavedMenu input={input.clone()} />
            <CopyMenu input={input.clone()} />
        </div>
    }
}

fn undo(input: &Handle) -> Html {
    let (label, title) = match input.workspace().next_undo() {
        None => return Html::default(),
        Some(Undo::Input(_)) => ("Undo", "Bring back the input that was replaced".into()),
        Some(Undo::Saved { name, was_deleted, .. }) => (
            if *was_deleted { "Undo delete" } else { "Undo save" },
            format!("Bring back what was saved as {name}"),
        ),
    };
    html! {
        <button type="button" class="link end" data-testid="undo" {title} onclick={with(input, |input, _| input.undo())}>{ label }</button>
    }
}

fn pager(input: &Handle, page: usize, has_more: bool) -> Html {
    let turn = |text: &'static str, to: Option<usize>| {
        let onclick = with(input, move |input, _| input.turn_to(to.unwrap_or(page)));
        html! { <button type="button" class="link" disabled={to.is_none()} {onclick}>{ text }</button> }
    };
    html! {
        if page > 0 || has_more {
            <div class="toolbar input-pager" data-testid="pager">
                <span class="muted clip">{ format!("Page {} of the form. All pages are sent.", page + 1) }</span>
                <span class="end">{ turn("Previous", page.checked_sub(1)) }{ turn("Next", has_more.then_some(page + 1)) }</span>
            </div>
        }
    }
}

fn no_form(input: &Handle, blocked: Option<&Blocked>) -> Html {
    let reason = match blocked {
        Some(Blocked::Syntax(error)) => format!("The JSON cannot be read. {error}."),
        _ => "A form would change this input. It is sent as written.".into(),
    };
    html! {
        <div class="empty">
            <p>{ reason }</p>
            <button type="button" onclick={with(input, |input, _| input.show(Pane::Json))}>{ "Edit the JSON" }</button>
        </div>
    }
}

fn schemas(tool: &Tool) -> Html {
    html! {
        <div class="details" data-testid="schema" tabindex="0">
            if let Some(json) = tool.input_schema.clone() {
                <JsonTree {json} />
            } else {
                <p class="muted">{ "This tool has no input schema." }</p>
            }
            if let Some(json) = tool.declared_output_schema().cloned() {
                <h3>{ "Output schema" }</h3>
                <JsonTree {json} />
            }
        </div>
    }
}

fn unchecked(sheet: &Sheet) -> Html {
    html! {
        if !sheet.unchecked.is_empty() {
            <div class="input-messages unchecked" data-testid="unchecked" tabindex="0">
                for reason in &sheet.unchecked { <div>{ "Not checked: " }{ reason }</div> }
            </div>
        }
    }
}

/// Says what is wrong. In the form, a click goes to the first field at fault.
fn verdict(input: &Handle, sheet: &Sheet, blocked: Option<Blocked>) -> Html {
    let faulty = sheet.faulty_values();
    let withheld = input.editor().withheld();
    let tone = match blocked {
        None | Some(Blocked::Withheld { .. }) if withheld.is_some() => "warn",
        None if faulty == 0 => "muted",
        _ => "bad",
    };
    let (text, pointer) = match blocked {
        Some(Blocked::Syntax(_)) => ("The JSON cannot be read".into(), None),
        Some(Blocked::Field { pointer, .. }) => (format!("Fix {pointer} to run"), Some(pointer)),
        Some(Blocked::Withheld { pointer }) => (format!("Enter the secret {pointer} again"), Some(pointer)),
        None if withheld.is_some() => {
            (format!("Enter {} again", withheld.as_deref().unwrap_or_default()), withheld)
        }
        None if !sheet.is_invalid() => (String::new(), None),
        None if faulty == 0 => {
            (format!("{} to fill in", count(sheet.unfilled_values(), "field")), sheet.first_to_fix().cloned())
        }
        None => (
            format!("{} {} the schema", count(faulty, "value"), if faulty == 1 { "breaks" } else { "break" }),
            sheet.first_to_fix().cloned(),
        ),
    };
    html! {
        <span class={classes!("clip", tone)} role="status" data-testid="verdict">
            if let Some(pointer) = pointer.filter(|_| input.pane.get() == Pane::Form) {
                <button type="button" class={classes!("link", tone)} title="Go to the first"
                    onclick={with(input, move |input, _| input.go_to(&pointer))}>{ text }</button>
            } else {
                { text }
            }
        </span>
    }
}

/// A handler that calls `then` only for the events from which `pick` gets something.
fn when<E: 'static, T: 'static>(then: &Callback<T>, pick: impl Fn(E) -> Option<T> + 'static) -> Callback<E> {
    let then = then.clone();
    Callback::from(move |event| pick(event).into_iter().for_each(|picked| then.emit(picked)))
}
