use yew::prelude::*;

#[component]
pub fn Transfer() -> Html {
    Html::default()
}
