//! A list that draws only the rows in view.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use web_sys::Element;
use yew::prelude::*;

use crate::state::signal::use_shown;

/// Rows are drawn this far past each edge, so that scrolling shows no gap.
const MARGIN: u32 = 100;

/// Where each row starts, in pixels. The styles must give each row just that height.
#[derive(Clone, PartialEq)]
pub enum RowTops {
    Even {
        count: usize,
        height: u32,
    },
    /// One more than there are rows: the last is the list's height.
    Listed(Rc<[u32]>),
}

impl RowTops {
    pub fn from_heights(heights: impl Iterator<Item = u32>) -> Self {
        let bottoms = heights.scan(0, |bottom, height| {
            *bottom += height;
            Some(*bottom)
        });
        Self::Listed(std::iter::once(0).chain(bottoms).collect())
    }

    fn count(&self) -> usize {
        match self {
            Self::Even { count, .. } => *count,
            Self::Listed(tops) => tops.len().saturating_sub(1),
        }
    }

    fn top(&self, row: usize) -> u32 {
        match self {
            Self::Even { height, .. } => row as u32 * height,
            Self::Listed(tops) => tops.get(row).copied().unwrap_or_default(),
        }
    }

    fn row_at(&self, offset: u32) -> usize {
        let row = match self {
            Self::Even { height, .. } => (offset / height) as usize,
            Self::Listed(tops) => tops.partition_point(|top| *top <= offset).saturating_sub(1),
        };
        row.min(self.count())
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    /// `listbox` where the rows are options; the selected one then needs the id `active_id`.
    #[prop_or("listbox")]
    pub role: &'static str,
    pub tops: RowTops,
    /// Draws one row, with a key.
    pub row: Callback<usize, Html>,
    /// The row to bring into view, whenever `active_id` changes.
    #[prop_or_default]
    pub active: Option<usize>,
    #[prop_or_default]
    pub active_id: Option<AttrValue>,
    /// Asks for a row by the arrow, page, Home and End keys. True when moving down.
    #[prop_or_default]
    pub onmove: Option<Callback<(usize, bool, KeyboardEvent)>>,
    #[prop_or_default]
    pub onenter: Option<Callback<()>>,
    /// Keeps the last row in view, until the user scrolls away from it.
    #[prop_or_default]
    pub follow: bool,
}

#[component]
pub fn VirtualList(props: &Props) -> Html {
    let list = use_node_ref();
    let redraw = use_force_update();
    let scroll_top = use_mut_ref(|| 0u32);
    let at_end = use_mut_ref(|| true);
    let shown = use_shown();
    let count = props.tops.count();
    let height = props.tops.top(count);
    // The window's height is enough to go by, and asking for the list's own would force a layout.
    let viewport = use_state_eq(window_height);
    use_effect_with(viewport.setter(), |viewport| {
        let viewport = viewport.clone();
        let listener =
            EventListener::new(&gloo::utils::window(), "resize", move |_| viewport.set(window_height()));
        move || drop(listener)
    });

    {
        let (list, tops, active, at_end) = (list.clone(), props.tops.clone(), props.active, at_end.clone());
        let (scroll_top, redraw) = (scroll_top.clone(), redraw.clone());
        use_effect_with((props.active_id.clone(), shown), move |_| {
            if let (Some(row), Some(list), true) = (active, list.cast::<Element>(), shown) {
                let lowest = tops.top(row + 1) as i32 - list.client_height();
                list.set_scroll_top(list.scroll_top().max(lowest).min(tops.top(row) as i32));
                // The list may have stopped following without having moved, and then no scroll event comes.
                let now = (list.scroll_top() as u32, is_at_end(&list));
                if (scroll_top.replace(now.0), at_end.replace(now.1)) != now {
                    redraw.force_update();
                }
            }
        });
    }
    {
        let (list, at_end, follow) = (list.clone(), at_end.clone(), props.follow);
        let redraw = redraw.clone();
        use_effect_with((height, shown, *viewport), move |_| {
            let Some(list) = list.cast::<Element>().filter(|_| follow && shown) else { return };
            if *at_end.borrow() {
                list.set_scroll_top(height as i32);
            } else if list.scroll_height() <= list.client_height() {
                // A list that shrinks while it is at its top gets no scroll event.
                at_end.replace(true);
                redraw.force_update();
            }
        });
    }
    let following = props.follow && *at_end.borrow();
    let top = if following { u32::MAX } else { *scroll_top.borrow() }.min(height.saturating_sub(1));
    // Near the end, the rows in view start up to a viewport earlier.
    let first = props.tops.row_at(top.min(height.saturating_sub(*viewport)).saturating_sub(MARGIN));
    let end = (props.tops.row_at(top + *viewport + MARGIN) + 1).min(count);

    let onscroll = {
        let (follow, redraw) = (props.follow, redraw.clone());
        move |event: Event| {
            let list = event.target_unchecked_into::<Element>();
            let (before, now) = (scroll_top.replace(list.scroll_top() as u32), list.scroll_top() as u32);
            // Rows may have been added since we scrolled to the end, so only a move upwards stops the following.
            let was_at_end = *at_end.borrow();
            at_end.replace(is_at_end(&list) || (was_at_end && now >= before));
            if !(follow && was_at_end && *at_end.borrow()) {
                redraw.force_update();
            }
        }
    };
    let onkeydown = props.onmove.clone().map(|onmove| {
        // After a slow render Yew puts the next one off, so several keys can come before it.
        let (active, onenter) = (Cell::new(props.active), props.onenter.clone());
        Callback::from(move |event: KeyboardEvent| {
            let step = |by: isize| active.get().map_or(0, |row| row.saturating_add_signed(by));
            let (row, down) = match event.key().as_str() {
                "ArrowDown" => (step(1), true),
                "ArrowUp" => (step(-1), false),
                "PageDown" => (step(10), true),
                "PageUp" => (step(-10), false),
                "Home" => (0, true),
                "End" => (usize::MAX, false),
                "Enter" if !event.ctrl_key() && !event.meta_key() => {
                    if let Some(onenter) = &onenter {
                        event.prevent_default();
                        onenter.emit(());
                    }
                    return;
                }
                _ => return,
            };
            event.prevent_default();
            if count > 0 {
                let row = row.min(count - 1);
                active.set(Some(row));
                onmove.emit((row, down, event));
                // The owner may choose another row, or none, so the list is drawn again from its choice.
                redraw.force_update();
            }
        })
    });
    let active_id =
        props.active_id.clone().filter(|_| props.active.is_some_and(|row| (first..end).contains(&row)));
    html! {
        <div class="list" role={props.role} aria-label={props.label.clone()} aria-activedescendant={active_id} tabindex="0" ref={list} {onscroll} {onkeydown}>
            <div style={format!("height:{height}px;padding-top:{}px", props.tops.top(first))}>
                {for (first..end).map(|row| props.row.emit(row))}
            </div>
        </div>
    }
}

fn is_at_end(list: &Element) -> bool {
    list.scroll_top() + list.client_height() >= list.scroll_height() - 2
}

fn window_height() -> u32 {
    // A panel can be built before DevTools has given it a size.
    let height = gloo::utils::window().inner_height().ok().and_then(|height| height.as_f64());
    height.unwrap_or_default().max(300.0) as u32
}
