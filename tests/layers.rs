//! The core's modules are layers, and the panel's views keep no state of the application's.

use std::path::{Path, PathBuf};

/// A module may use only those before it.
const CORE: &str = "text pace json schema tool secrets recording drive form source evals trace probe replay agent lint report";
const PANEL: &str = "host state widgets views app";

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.expect("a readable folder").path())).collect(),
        Err(_) => Vec::from_iter(Some(path.to_owned()).filter(|it| it.extension() == Some("rs".as_ref()))),
    }
}

/// The modules that a file names from the crate's root, which `up` times `super::` also leads to.
fn used_modules(code: &str, up: usize) -> Vec<String> {
    let path = format!(r"\b(?:crate::|(?:super::){{{up}}})(\{{[^;]*|\w+)");
    let [path, name] = [&*path, r"\w+"].map(|it| regex::Regex::new(it).expect("a valid pattern"));
    let code: Vec<_> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.join("\n");
    let names =
        |found: regex::Captures| Vec::from_iter(name.find_iter(&found[1]).map(|it| it.as_str().into()));
    path.captures_iter(&code).flat_map(names).collect()
}

fn upward_imports(root: &str, layers: &str, others: &[&str]) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(root);
    let rank = |module: &str| layers.split(' ').position(|layer| layer == module);
    let mut faults = Vec::new();
    for file in sources(&root) {
        let name = file.strip_prefix(&root).expect("it is below the root").with_extension("");
        let parts: Vec<_> = name.iter().filter_map(|part| part.to_str()).filter(|it| *it != "mod").collect();
        // A test may use a higher layer to look at its own.
        if others.contains(&parts[0]) || parts.iter().any(|part| part.starts_with("test")) {
            continue;
        }
        let own = rank(parts[0]).unwrap_or_else(|| panic!("{} has no place among the layers", parts[0]));
        let code = std::fs::read_to_string(&file).expect("a readable file");
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
        let above = used_modules(code, parts.len()).into_iter().filter(|used| rank(used) > Some(own));
        faults.extend(above.map(|used| format!("{} uses {used}", name.display())));
    }
    faults
}

#[test]
fn no_module_of_the_core_uses_a_higher_one() {
    assert_eq!(upward_imports("src", CORE, &["lib", "cli"]), [""; 0]);
}

#[test]
fn the_panel_is_in_layers_and_its_views_hold_no_state() {
    assert_eq!(upward_imports("extension/src", PANEL, &["lib"]), [""; 0]);
    let state = regex::Regex::new(r"thread_local!|\sstatic [A-Z]|\bstorage::|\bDriver::new")
        .expect("a valid pattern");
    let views = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("extension/src/views"));
    let stateful =
        views.iter().filter(|file| state.is_match(&std::fs::read_to_string(file).expect("a readable file")));
    assert_eq!(stateful.collect::<Vec<_>>(), Vec::<&PathBuf>::new());
}

#[test]
fn every_spelling_of_an_import_is_seen() {
    let code = "use crate::{a, b::C};\n// crate::no\nfn f() { super::super::d::e(); super::own(); }";
    assert_eq!(used_modules(code, 2), ["a", "b", "C", "d"]);
    assert!(
        upward_imports(
            "src",
            &CORE.replacen("text ", "", 1).replace("report", "report text"),
            &["lib", "cli"]
        )
        .len()
            > 10
    );
}
