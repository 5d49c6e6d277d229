use yew::prelude::*;

#[component]
pub fn ReplayView() -> Html {
    Html::default()
}
