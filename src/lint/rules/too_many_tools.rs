use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "too-many-tools",
    grade: Grade::Note,
    when: "A page and its frames offer more than 40 tools.",
    why: "Agents choose less well from a long list, and pay for all of it on every turn. The limit is \
        Lighthouse's.",
    bad: concat!(
        "for (let row = 1; row <= 41; row++) {\n",
        "  document.modelContext.registerTool({ name: `pick_row_${row}`, description: `Takes a seat in row ${row}.`, execute });\n}"
    ),
    good: parameter!("row: { type: \"integer\", description: \"Seat row, from 1 to 41\" }"),
    checks: &[Check::Page(check)],
};

const LIMIT: usize = 40;

fn check(tools: &[Listed], report: &mut Report) {
    // By name, since a trace has a frame's tools once for each time that it loaded.
    let count = tools.iter().map(|listed| &listed.tool.name).collect::<HashSet<_>>().len();
    if count > LIMIT {
        let help =
            format!("Keep to {LIMIT}: merge similar tools, and register each only while it can be used.");
        report.add(format!("There are {count} tools."), help);
    }
}
