use proptest::prelude::*;

use super::*;
use crate::pace::at_once;
use crate::text::Lines;

/// "line kind name" for each use.
fn found(text: &str, syntax: Syntax) -> Vec<String> {
    let line = |it: Use| format!("{} {} {}", it.source.line, it.kind.label(), it.name.unwrap_or_default());
    at_once(scan(text, syntax, "file")).into_iter().map(|it| line(it).trim_end().to_owned()).collect()
}

#[test]
fn guarded_fallbacks_and_other_libraries_are_not_uses() {
    for source in [
        "const mc = document.modelContext || navigator.modelContext; mc.unregisterTool?.('a');",
        "const mc = (document as any).modelContext\n  ?? (navigator as any).modelContext;",
        "const a = (document as X & { b?: (c: C) => void }).modelContext;\nconst old = (navigator as { d(): E }).modelContext;",
        "const mc = navigator.modelContext ?? document.modelContext;",
        "const mc = 'modelContext' in document ? document.modelContext : navigator.modelContext;",
        "if (document.modelContext) { use(document.modelContext); } else if (navigator.modelContext) { use(navigator.modelContext); }",
        "let mc = document.modelContext; if (!document.modelContext) { mc = navigator.modelContext; }",
        "const mc = document.modelContext; if (typeof mc.unregisterTool === 'function') mc.unregisterTool('a');",
        "for (const target of [window, document.modelContext]) target.addEventListener('toolcancel', stop);",
        "window.addEventListener('toolcancel', stop); document.modelContext.addEventListener('toolcancel', stop);",
        "if (typeof navigator !== 'undefined' && navigator.modelContext) {\n return navigator.modelContext;\n}\nif (document.modelContext) return document.modelContext;",
        "if (document.modelContext?.registerTool) return document.modelContext;\nif (navigator.modelContext?.registerTool) return navigator.modelContext;",
        "const mc = (hasWindow && navigator.modelContext) || (hasWindow && document.modelContext);",
        "const places = [document.modelContext, navigator.modelContext].filter(Boolean);",
        "const doc = document as any, mc = doc.modelContext ?? navigator.modelContext;",
        "type Context = NonNullable<typeof navigator.modelContext>;",
        "const About = () => <p>It used navigator.modelContext, see <code>navigator.modelContext.provideContext()</code></p>;",
        "server.registerTool('add', {}, add); canvas.clearContext(); editor.unregisterTool('pen');",
        "// navigator.modelContext.provideContext()\n/* <form toolname=\"a\"> */ log('navigator.modelContext is gone');",
        "const help = `use ${a ? `b` : { c }.c} navigator.modelContext`, test = /navigator.modelContext'/;",
    ] {
        assert_eq!(found(source, Syntax::Script), [""; 0], "{source}");
    }
}

#[test]
fn attributes_may_be_spread_or_bound() {
    let spread = "<form {...{ toolname: 'book', tooldescription: 'Books.' }} />";
    assert_eq!(found(spread, Syntax::Script), ["1 form book"]);
    for other in ["type A = { toolname: string; tooldescription: string }", "log({ toolname: 'grep' })"] {
        assert_eq!(found(other, Syntax::Script), [""; 0]);
    }
    let bound = r#"<form [attr.toolname]="name"><input [attr.toolparamtitle]="title"></form>"#;
    assert_eq!(found(bound, Syntax::Markup), ["1 form", "1 toolparamtitle"]);
}

#[test]
fn finds_registrations_and_obsolete_calls() {
    let source = r#"if ("modelContext" in navigator) {
  navigator.modelContext.provideContext({ tools });
}
const tools: Tools = window.navigator?.modelContext;
tools.registerTool<Input>({ inputSchema: { name: "no" }, name: 'find_fares' });
tools.unregisterTool("find_fares"); const half = a / 2, it = b / "'".length;
tools.clearContext();
addEventListener("toolactivated", show);
const view = <p>Don't <a>https://a.example</a> <form toolname="book" onSubmit={() => go()}><input toolparamtitle={t} /></form></p>;
body.innerHTML = `<form id="${id}" toolname="pay">`;
if (navigator.modelContext) document.modelContext.registerTool(tool);"#;
    let expected = [
        "1 navigator.modelContext",
        "2 provideContext",
        "4 navigator.modelContext",
        "5 registerTool find_fares",
        "6 unregisterTool",
        "7 clearContext",
        "8 listener toolactivated",
        "9 form book",
        "9 toolparamtitle",
        "10 form pay",
        "11 navigator.modelContext",
        "11 registerTool",
    ];
    assert_eq!(found(source, Syntax::Script), expected);
    for line_break in ["\r\n", "\r"] {
        assert_eq!(found(&source.replace('\n', line_break), Syntax::Script), expected);
    }
}

#[test]
fn follows_the_ways_that_apps_reach_the_api() {
    for (source, expected) in [
        ("const { modelContext } = navigator;", "1 navigator.modelContext"),
        ("const nav = navigator as Agentic\nif (!nav.modelContext) return", "2 navigator.modelContext"),
        (
            "if (!navigator.modelContext) return; const mc = document.modelContext;",
            "1 navigator.modelContext",
        ),
        (
            "type A = Map<B>\nnavigator.modelContext.registerTool(a)",
            "2 navigator.modelContext, 2 registerTool",
        ),
        ("const get = () => navigator.modelContext", "1 navigator.modelContext"),
        (
            "if (document.modelContext?.registerTool) document.modelContext.registerTool(a);\nelse if (navigator.modelContext?.registerTool) navigator.modelContext.registerTool(a);",
            "1 registerTool, 2 registerTool",
        ),
        (
            "mc.registerTool({\n // name: 'old',\n description: 'By name: \"Ada\" or \\'{',\n name: 'find' })",
            "1 registerTool find",
        ),
        ("page = '<form toolname=search>'", "1 form search"),
    ] {
        assert_eq!(found(source, Syntax::Script).join(", "), expected, "{source}");
    }
}

#[test]
fn reads_tags_and_scripts_but_not_prose() {
    let source = r#"<p>Don't use navigator.modelContext or <code>toolname="x"</code></p>
<!-- <form toolname="old"> -->
<FORM title="a > b" on:submit={() => go()} TOOLNAME = 'search'><input toolparamtitle=City></FORM>
<form :toolname="name"></form>
<script type="application/json">{ "a": navigator.modelContext }</script>
<script lang="ts">document.modelContext.registerTool({ "name": "add" }) // ends here</script><form toolname="last">"#;
    let expected = ["3 form search", "3 toolparamtitle", "4 form", "6 registerTool add", "6 form last"];
    assert_eq!(found(source, Syntax::Markup), expected);
}

#[test]
fn columns_are_right_in_any_order() {
    let lines = Lines::new("a😀bc\nde");
    assert_eq!(
        [6, 1, 5, 9, 6].map(|offset| lines.position(offset)),
        [(1, 5), (1, 2), (1, 4), (2, 2), (1, 5)]
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn any_text_gives_the_same_uses_whole_or_in_slices(
        text in r#"(navigator|document|\.modelContext|\.registerTool\(|toolcancel| toolname=|<script>|</script>|<a|<!--|\$\{|[ \n"'`/\\*{}()<>=é😀]){0,40}"#,
        syntax in prop::sample::select(vec![Syntax::Script, Syntax::Markup]),
    ) {
        let (mut sliced, mut whole) = (Lexer::new(&text, syntax), Lexer::new(&text, syntax));
        while !sliced.advance(3) {}
        whole.advance(usize::MAX);
        prop_assert_eq!(matcher::uses(&text, &sliced.marks), matcher::uses(&text, &whole.marks));
        at_once(scan(&text, syntax, "file"));
    }
}
