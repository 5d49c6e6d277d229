//! The built extension and the playground, which build.rs puts inside the binary.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// Writes the extension into a new folder of our own, where there is nothing to lose and no time to spare.
pub fn write(folder: &Path) -> Result<()> {
    for (name, contents) in EXTENSION {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, contents))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn manifest() -> Value {
        serde_json::from_str(include_str!("../../manifest.json")).unwrap()
    }

    #[test]
    fn the_manifest_has_the_packages_version() {
        assert_eq!(manifest()["version"], env!("CARGO_PKG_VERSION"));
    }

    #[test]
    fn every_file_that_the_manifest_names_is_shipped() {
        let text = manifest().to_string();
        let is_path = |word: &&str| word.starts_with("extension/") || word.starts_with("assets/");
        let named: Vec<_> = text.split('"').filter(is_path).collect();
        assert!(named.len() >= 3);
        for path in named {
            assert!(EXTENSION.iter().any(|(name, _)| *name == path), "{path} is missing");
        }
    }
}
