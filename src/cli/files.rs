//! Reading and writing the user's files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// The longest file that is read, in bytes.
const SIZE_LIMIT: u64 = 1 << 30;

/// A file's text: UTF-8, or UTF-16 with a byte order mark. The path `-` is standard input.
pub fn read_text(path: &Path) -> Result<String> {
    let read = || {
        let source: Box<dyn Read> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            let file = File::open(path)?;
            ensure!(file.metadata()?.len() <= SIZE_LIMIT, "it is larger than 1 GiB");
            Box::new(file)
        };
        let mut bytes = Vec::new();
        source.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= SIZE_LIMIT, "it is larger than 1 GiB");
        decode(&bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!malformed, "it is not valid {} text. Save it as UTF-8", encoding.name());
    Ok(text.into_owned())
}

/// Replaces a file whole or not at all, and makes the folders above it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, contents.as_ref()).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A pipe or a device, such as /dev/stdout, has nothing to lose.
    if old.as_ref().is_some_and(|old| !old.is_file())
        || path.starts_with("/dev/fd")
        || path == Path::new("/dev/stdout")
    {
        return fs::write(path, contents);
    }
    // A link stays one, and a file that may not be written is not replaced either.
    let path = match old {
        Some(_) => File::options().append(true).open(path).and_then(|_| fs::canonicalize(path))?,
        None => std::path::absolute(path)?,
    };
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    old.map_or(Ok(()), |old| new.as_file().set_permissions(old.permissions()))?;
    new.as_file_mut().write_all(contents)?;
    new.as_file().sync_all()?;
    new.persist(path).map(drop).map_err(|failure| failure.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_chooses_the_encoding() {
        assert_eq!(decode(b"\xEF\xBB\xBF\xC3\xA4").unwrap(), "ä");
        assert_eq!(decode(b"\xFF\xFE\xE4\x00").unwrap(), "ä");
    }

    #[cfg(unix)]
    #[test]
    fn a_replaced_file_keeps_its_mode_and_its_link() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["deep/file", "link"].map(|name| folder.path().join(name));
        write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        write(&link, "new").unwrap();
        assert_eq!((read_text(&file).unwrap(), link.is_symlink()), ("new".to_owned(), true));
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(folder.path().join("deep")).unwrap().count(), 1);
    }

    #[test]
    fn other_encodings_are_refused_instead_of_misread() {
        assert!(decode(b"caf\xE9").unwrap_err().to_string().contains("not valid UTF-8"));
    }
}
