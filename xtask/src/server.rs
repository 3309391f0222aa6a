//! A plain static file server on loopback. It sends no special headers, as any host might.

use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Request, Response};

pub struct Server {
    /// Where the folder is served, ending with a slash.
    pub url: String,
    http: Arc<tiny_http::Server>,
    requested: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Serves `folder` under `prefix`, which starts and ends with a slash. Port 0 takes any.
    pub fn start(folder: &Path, prefix: &str, port: u16) -> Result<Self> {
        let http = tiny_http::Server::http(SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
        let http =
            Arc::new(http.map_err(|error| anyhow!("cannot listen on port {port}: {error}"))?);
        let address = http.server_addr().to_ip().context("the server has no address")?;
        let server =
            Self { url: format!("http://{address}{prefix}"), http, requested: Arc::default() };

        let (http, requested) = (Arc::clone(&server.http), Arc::clone(&server.requested));
        let (folder, prefix) = (folder.to_owned(), prefix.to_owned());
        thread::spawn(move || {
            for request in http.incoming_requests() {
                if let Ok(mut requested) = requested.lock() {
                    requested.push(format!("{} {}", request.method(), request.url()));
                }
                let path = file_for(&folder, &prefix, request.url());
                // A visitor who has gone away is no error of ours.
                thread::spawn(move || _ = respond(request, path));
            }
        });
        Ok(server)
    }

    /// The method and path of every request so far.
    pub fn requests(&self) -> Vec<String> {
        self.requested.lock().map(|requests| requests.clone()).unwrap_or_default()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

fn file_for(folder: &Path, prefix: &str, url: &str) -> Option<PathBuf> {
    let relative = url.split('?').next()?.strip_prefix(prefix)?;
    let relative = Path::new(if relative.is_empty() { "index.html" } else { relative });
    let stays_inside = relative.components().all(|part| matches!(part, Component::Normal(_)));
    Some(folder.join(relative)).filter(|path| stays_inside && path.is_file())
}

fn respond(request: Request, path: Option<PathBuf>) -> Result<()> {
    let Some(path) = path else {
        return Ok(request.respond(Response::from_string("Not found").with_status_code(404))?);
    };
    let kind = mime_guess::from_path(&path).first_or_octet_stream();
    let header =
        Header::from_bytes("Content-Type", kind.as_ref()).map_err(|()| anyhow!("a bad header"))?;
    Ok(request.respond(Response::from_file(File::open(path)?).with_header(header))?)
}
