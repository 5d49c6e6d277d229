//! The Form tab.

use by_address::ByAddress;
use gloo::render::request_animation_frame;
use web_sys::Element;
use webmcp_inspector::form::{Control, Edit, Sheet};

use super::field::FieldRow;
use crate::state::inputs::Handle;
use crate::views::prelude::*;

/// A long form is put on screen this many rows a frame, so that opening it does not stall the panel.
const ROWS_PER_FRAME: usize = 40;

#[autoprops]
#[component]
pub fn Fields(
    input: &Handle,
    sheet: &ByAddress<Rc<Sheet>>,
    /// The rows before this one are on earlier pages.
    first: usize,
) -> Html {
    let form = use_node_ref();
    // The same callback every time, so that a row which has not changed is not drawn again.
    let on_edit = use_memo((), |()| with(input, |input, (at, edit): (String, Edit)| input.edit(&at, edit)));
    let on_mark =
        use_memo((), |()| with(input, |input, (at, is_secret): (String, bool)| input.mark(&at, is_secret)));
    let drawn = use_mut_ref(|| 0);
    let rows = &sheet.rows[first..];
    let shown = rows.len().min(*drawn.borrow() + ROWS_PER_FRAME);
    drawn.replace(shown);
    let redraw = use_force_update();
    use_effect({
        let (form, input, is_whole) = (form.clone(), input.clone(), shown == rows.len());
        move || {
            if let Some((form, (pointer, wanted))) =
                form.cast::<Element>().zip(is_whole.then(|| input.focus.take()).flatten())
            {
                super::focus::apply(&form, &pointer, wanted);
            }
            let frame = (!is_whole).then(|| request_animation_frame(move |_| redraw.force_update()));
            move || drop(frame)
        }
    });
    let is_empty = matches!(&sheet.rows[..], [root] if root.picker.is_none() && matches!(root.control, Control::Group { .. }));
    html! {
        <div class="fields" ref={form}>
            <div>
                for row in &rows[..shown] {
                    <FieldRow key={row.id.as_str()} row={row.clone()} on_edit={(*on_edit).clone()} on_mark={(*on_mark).clone()} />
                }
            </div>
            if is_empty { <p class="muted">{ "This tool takes no input." }</p> }
        </div>
    }
}
