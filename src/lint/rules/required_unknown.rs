use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "required-unknown",
    grade: Grade::Warning,
    when: "`required` names a property that is not declared.",
    why: "An agent is made to send a value that nothing describes, usually after a rename.",
    bad: parameter!(
        "bags: { type: \"integer\", description: \"Checked bags per traveller\" }",
        "required: [\"bag\"]"
    ),
    good: parameter!(
        "bags: { type: \"integer\", description: \"Checked bags per traveller\" }",
        "required: [\"bags\"]"
    ),
    checks: &[Check::Script(check)],
};

/// How many names of one tool are compared with the declared ones, to find what was meant.
const MAX_GUESSES: usize = 20;

fn check(subject: &Subject, report: &mut Report) {
    let mut guesses = 0..MAX_GUESSES;
    for (root, nodes) in &subject.schemas {
        let references = References::of(root);
        for node in nodes.iter().filter(|node| !outline::list(node.keywords, "required").is_empty()) {
            // A branch may require what the schema around it, or another branch, declares.
            let outwards =
                std::iter::successors(Some(node), |node| nodes.get(node.parent.filter(|_| node.in_place)?));
            let facets: Vec<_> =
                outwards.flat_map(|node| outline::facets(&references, node.schema, "")).collect();
            let is_declared = |name: &str| {
                facets.iter().any(|it| it.get("properties").and_then(|all| all.get(name)).is_some())
            };
            let declared =
                facets.iter().flat_map(|facet| outline::properties(facet)).map(|(name, _)| name.as_str());
            let misspelt = |key: &String| super::schema_keyword_unknown::meant(key) == Some("properties");
            if facets
                .iter()
                .any(|facet| facet.contains_key("patternProperties") || facet.keys().any(misspelt))
            {
                continue;
            }
            for (index, name) in outline::list(node.keywords, "required").iter().enumerate() {
                let Some(name) = name.as_str().filter(|name| !is_declared(name)) else { continue };
                let help = match guesses.next().and_then(|_| nearest(name, declared.clone().take(100))) {
                    Some(meant) => format!("Write {}.", quote(meant)),
                    None => "Declare it under `properties`, or take it out of `required`.".to_owned(),
                };
                let message = format!("{} is required, but not declared.", quote(name));
                report.add(message, help).at(format!("{}/required/{index}", node.pointer));
            }
        }
    }
}
