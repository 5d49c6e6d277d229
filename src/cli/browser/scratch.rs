//! The temporary folder of one browser, and the removal of those that a killed command left.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::TempDir;

const PREFIX: &str = "webmcp-inspector-";
/// The browser's stderr. Its lock lasts as long as the command or any process of the browser does.
pub const LOG: &str = "stderr.log";

/// A new folder, and its log.
pub fn create() -> io::Result<(TempDir, File)> {
    let folder = tempfile::Builder::new().prefix(PREFIX).tempdir()?;
    // Under its name only once it is locked, or another command could take it for abandoned.
    let log = tempfile::NamedTempFile::new_in(&folder)?;
    // Where there are no locks, `sweep` gets none either.
    _ = log.as_file().try_lock();
    let log = log.persist(folder.path().join(LOG))?;
    Ok((folder, log))
}

pub fn sweep(temporary: &Path) {
    let entries = fs::read_dir(temporary).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        let log = entry.path().join(LOG);
        let is_ours = entry.file_type().is_ok_and(|it| it.is_dir()) && log.is_file();
        if is_ours && File::open(log).is_ok_and(|log| log.try_lock().is_ok()) {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_nobody_holds_is_swept() {
        let temporary = tempfile::tempdir().unwrap();
        let names = ["webmcp-inspector-held", "webmcp-inspector-left", "webmcp-inspector-checkout", "other"];
        let folders = names.map(|name| temporary.path().join(name));
        for (folder, file) in folders.iter().zip([LOG, LOG, "README.md", LOG]) {
            crate::files::write(&folder.join(file), "").unwrap();
        }
        let held = File::open(folders[0].join(LOG)).unwrap();
        held.lock().unwrap();
        sweep(temporary.path());
        assert_eq!(folders.map(|folder| folder.exists()), [true, false, true, true]);
    }
}
