use yew::prelude::*;

#[component]
pub fn AgentView() -> Html {
    Html::default()
}
