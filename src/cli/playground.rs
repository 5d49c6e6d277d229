//! Serves the playground on the loopback interface.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Request, Response, Server};
use url::Url;

use crate::embedded::PLAYGROUND;

/// Saved inputs belong to an origin, so the port stays the same whenever it is free.
const PORT: u16 = 7446;

/// Serves until the process ends. The pages use `localhost` and `127.0.0.1` as their two origins.
pub fn serve() -> Result<Url> {
    let addresses = [PORT, 0].map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    let server =
        Server::http(&addresses[..]).map_err(|error| anyhow!("cannot serve the playground: {error}"))?;
    let port = server.server_addr().to_ip().context("the playground has no port")?.port();
    std::thread::spawn(move || server.incoming_requests().for_each(answer));
    Ok(Url::parse(&format!("http://localhost:{port}/"))?)
}

fn answer(request: Request) {
    let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
    let name = if path.is_empty() { "index.html" } else { path };
    let mut response = match PLAYGROUND.iter().find(|(own, _)| *own == name) {
        Some((_, contents)) => Response::from_data(*contents),
        None => Response::from_data("Not found").with_status_code(404),
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    if let Ok(header) = Header::from_bytes("Content-Type", kind) {
        response.add_header(header);
    }
    // A browser that has left no longer wants the answer.
    _ = request.respond(response);
}
