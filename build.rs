//! Builds the extension and embeds it in the binary, so that one cargo command gives a whole product.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    // The panel depends on this package without `cli`, which ends the recursion.
    #[cfg(feature = "cli")]
    extension::build()?;
    Ok(())
}

#[cfg(feature = "cli")]
mod extension {
    use std::fmt::Write;
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::{env, fs};

    type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

    const TARGET: &str = "wasm32-unknown-unknown";
    /// Folders whose pages, scripts and images go into the extension under the same path.
    const SHIPPED: [&str; 3] = ["assets/icons", "extension/link", "extension/pages"];
    const OTHER_SOURCES: [&str; 9] = [
        "Cargo.lock",
        "Cargo.toml",
        "assets/playground",
        "assets/styles",
        "extension/Cargo.toml",
        "extension/capture",
        "extension/src",
        "manifest.json",
        "src",
    ];

    /// A source map that only asks DevTools to skip the script's frames, so that it names the page's own.
    const IGNORE_LIST: &str = concat!(
        "//# sourceMappingURL=data:application/json,",
        "%7B%22version%22:3,%22sources%22:[%22webmcp-inspector%22],%22names%22:[],",
        "%22mappings%22:%22AAAA%22,%22ignoreList%22:[0]%7D\n"
    );

    pub fn build() -> Result<()> {
        for source in SHIPPED.iter().chain(&OTHER_SOURCES) {
            println!("cargo::rerun-if-changed={source}");
        }
        let out = PathBuf::from(env::var("OUT_DIR")?);
        let generated = out.join("generated");
        fs::create_dir_all(&generated)?;

        let release = env::var("PROFILE")? == "release";
        bind(&compile_panel(&out, release)?, &generated, release)?;
        for script in ["hook", "relay"] {
            // A function keeps the script's names out of the page's globals, and can serve a frame too.
            let shared = concatenate("extension/capture/shared", "js")?;
            let own = concatenate(&format!("extension/capture/{script}"), "js")?;
            let text = format!(
                "(function install(window) {{\n'use strict';\n{shared}{own}start();\n}})(window);\n{IGNORE_LIST}"
            );
            fs::write(generated.join(format!("{script}.js")), text)?;
        }
        fs::write(generated.join("panel.css"), concatenate("assets/styles", "css")?)?;
        fs::write(out.join("embedded.rs"), embed(&generated)?)?;
        Ok(())
    }

    fn compile_panel(out: &Path, release: bool) -> Result<PathBuf> {
        let profile = if release { "panel-release" } else { "panel-dev" };
        // Beside the profile folders, so that clippy, tests and builds share one WASM build.
        let build_folder = out.ancestors().find(|folder| folder.ends_with("build"));
        let target_dir =
            build_folder.and_then(|folder| folder.ancestors().nth(2)).unwrap_or(out).join("panel");

        let mut cargo = Command::new(env::var("CARGO")?);
        cargo.args(["build", "--locked", "-p", "webmcp-inspector-panel", "--target", TARGET]);
        cargo.args(["--profile", profile, "--target-dir"]).arg(&target_dir);
        cargo.env("CARGO_BUILD_BUILD_DIR", &target_dir);
        // What the outer cargo set for itself would otherwise lint or misdirect the inner one.
        for name in [
            "RUSTC_WORKSPACE_WRAPPER",
            "CLIPPY_ARGS",
            "RUSTFLAGS",
            "CARGO_ENCODED_RUSTFLAGS",
            "CARGO_BUILD_TARGET",
            "CARGO_FEATURE_CLI",
            "CARGO_FEATURE_DEFAULT",
        ] {
            cargo.env_remove(name);
        }
        // Panic messages name source files; a release must not name the builder's home.
        if let (true, Ok(home)) = (release, env::var("CARGO_HOME")) {
            cargo.env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={home}=cargo"));
        }
        if !cargo.status()?.success() {
            return Err(format!(
                "the panel did not compile. If `core` was not found, run `rustup target add {TARGET}`"
            )
            .into());
        }
        Ok(target_dir.join(TARGET).join(profile).join("panel.wasm"))
    }

    fn bind(wasm: &Path, generated: &Path, release: bool) -> Result<()> {
        let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        if modified(&generated.join("panel_bg.wasm")) > modified(wasm) {
            return Ok(());
        }
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(wasm)
            .web(true)?
            .typescript(false)
            .omit_default_module_path(false)
            .remove_name_section(release)
            .generate(generated)?;
        Ok(())
    }

    /// The files under `folder`, sorted, so that a build does not depend on the file system's order.
    fn files(folder: &Path) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() {
                found.extend(files(&path)?);
            } else {
                found.push(path);
            }
        }
        found.sort();
        Ok(found)
    }

    fn has_extension(path: &Path, extensions: &[&str]) -> bool {
        extensions.iter().any(|wanted| path.extension().is_some_and(|own| own == *wanted))
    }

    fn concatenate(folder: &str, extension: &str) -> Result<String> {
        let parts = files(Path::new(folder))?.into_iter().filter(|path| has_extension(path, &[extension]));
        parts.map(|path| Ok(fs::read_to_string(path)? + "\n")).collect()
    }

    /// Rust source for two tables of `(path with forward slashes, contents)`.
    fn embed(generated: &Path) -> Result<String> {
        let root = env::current_dir()?;
        let mut source = String::from("pub static EXTENSION: &[(&str, &[u8])] = &[\n");
        add_row(&mut source, Path::new("manifest.json"), &root.join("manifest.json"))?;
        for folder in SHIPPED {
            for file in files(Path::new(folder))? {
                if has_extension(&file, &["html", "js", "png"]) {
                    add_row(&mut source, &file, &root.join(&file))?;
                }
            }
        }
        for file in files(generated)? {
            let name = Path::new("extension/generated").join(file.strip_prefix(generated)?);
            add_row(&mut source, &name, &file)?;
        }
        source += "];\npub static PLAYGROUND: &[(&str, &[u8])] = &[\n";
        let playground = root.join("assets/playground");
        for file in files(&playground)? {
            add_row(&mut source, file.strip_prefix(&playground)?, &file)?;
        }
        Ok(source + "];\n")
    }

    fn add_row(source: &mut String, name: &Path, file: &Path) -> Result<()> {
        let name = name.to_string_lossy().replace('\\', "/");
        Ok(writeln!(source, "({name:?}, include_bytes!({file:?})),")?)
    }
}
