//! A page's address, as people type it.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use url::{Host, Url};

/// Endings of hosts that are no top-level domains.
const PRIVATE_ENDINGS: [&str; 7] = ["corp", "example", "home", "internal", "lan", "local", "test"];

/// Takes a URL, a host without its scheme (`localhost:3000`, `example.com/shop`) or a file's path.
pub fn parse(typed: &str) -> Result<Url> {
    let typed = typed.trim();
    let invalid = |error| anyhow!("\"{typed}\" is not a URL or a file: {error}");
    if typed.contains("://") {
        let url = Url::parse(typed).map_err(invalid)?;
        let is_page = matches!(url.scheme(), "http" | "https" | "file");
        ensure!(is_page, "only http, https and file pages can be inspected, not {}", url.scheme());
        return Ok(url);
    }
    let path = Path::new(typed);
    // A folder named after a site, with no page in it, does not hide the site.
    if let Some(page) = [path.to_owned(), path.join("index.html")].iter().find(|page| page.is_file()) {
        let page = std::path::absolute(page).with_context(|| format!("cannot find {typed}"))?;
        return Url::from_file_path(page).map_err(|()| anyhow!("{typed} has no file URL"));
    }
    let mut url = match Url::parse(&format!("http://{typed}")) {
        Ok(url) if !path.is_absolute() && !typed.starts_with('.') && is_host(&url, typed) => url,
        Err(error) if !path.is_absolute() => return Err(invalid(error)),
        _ if path.is_dir() => bail!("the folder {typed} has no index.html"),
        _ => bail!("there is no file {typed}. If it is a site, start it with https:// or http://"),
    };
    if !is_local(&url) && matches!(url.port(), None | Some(443)) && !has_port_80(typed) {
        _ = url.set_scheme("https");
    }
    Ok(url)
}

/// Whether the first part names a machine, so that a mistyped `pages/shop.html` or `tools.jsn` is not looked up in DNS.
fn is_host(url: &Url, typed: &str) -> bool {
    let ending = url.domain().and_then(|domain| Some(domain.rsplit_once('.')?.1));
    let is_domain = ending.is_some_and(|ending| tld::exist(ending) || PRIVATE_ENDINGS.contains(&ending));
    is_domain || is_local(url) || url.port().is_some() || has_port_80(typed)
}

/// `Url` forgets a scheme's default port.
fn has_port_80(typed: &str) -> bool {
    typed.split('/').next().is_some_and(|host| host.ends_with(":80"))
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(domain)) => domain == "localhost" || domain.ends_with(".localhost"),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_scheme_is_what_the_host_would_have() {
        for (typed, url) in [
            ("localhost:3000", "http://localhost:3000/"),
            ("app.localhost/a?b", "http://app.localhost/a?b"),
            ("127.0.0.1:8080/a.html", "http://127.0.0.1:8080/a.html"),
            ("[::1]:81", "http://[::1]:81/"),
            ("web:8080", "http://web:8080/"),
            (" example.com/shop ", "https://example.com/shop"),
            ("shop.test", "https://shop.test/"),
            ("example.com:443", "https://example.com/"),
            ("example.com:80", "http://example.com/"),
            ("http://example.com", "http://example.com/"),
        ] {
            assert_eq!(parse(typed).unwrap().as_str(), url);
        }
    }

    #[test]
    fn a_file_or_its_folder_becomes_a_file_url() {
        let folder = tempfile::tempdir().unwrap();
        let site = folder.path().join("my site #1");
        crate::files::write(&site.join("index.html"), "").unwrap();
        for path in [site.join("index.html"), site] {
            let url = parse(path.to_str().unwrap()).unwrap();
            assert!(url.scheme() == "file" && url.path().ends_with("/my%20site%20%231/index.html"));
        }
    }

    #[test]
    fn a_mistyped_path_is_not_taken_for_a_site() {
        for typed in
            ["shop.html", "tools.txt", "tools.jsn", "a.trace", "./shop", "pages/shop.html", "/no/such/page"]
        {
            assert!(parse(typed).unwrap_err().to_string().starts_with("there is no file"), "{typed}");
        }
        assert!(parse("chrome://version").unwrap_err().to_string().starts_with("only http"));
        assert!(parse("javascript:alert(1)").is_err() && parse("").is_err());
    }
}
