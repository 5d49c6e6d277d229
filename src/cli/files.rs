//! Reading and writing the user's files.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// The longest file that is read, in bytes.
const SIZE_LIMIT: u64 = 1 << 30;

/// A file's text: UTF-8, or UTF-16 with a byte order mark. The path `-` is standard input.
pub fn read_text(path: &Path) -> Result<String> {
    let read = || {
        let source: Box<dyn Read> = if path == Path::new("-") {
            Box::new(std::io::stdin())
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

/// Writes a file, and the folders above it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, contents))
        .with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_chooses_the_encoding() {
        assert_eq!(decode(b"\xEF\xBB\xBF\xC3\xA4").unwrap(), "ä");
        assert_eq!(decode(b"\xFF\xFE\xE4\x00").unwrap(), "ä");
    }

    #[test]
    fn other_encodings_are_refused_instead_of_misread() {
        assert!(decode(b"caf\xE9").unwrap_err().to_string().contains("not valid UTF-8"));
    }
}
