//! A static host that sends Brotli, down one line of a chosen speed that all requests share.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

use recount_tests::compressed;
use tiny_http::{Header, Response, Server};

const PACKET_BYTES: usize = 16 * 1024;
/// Rerun's viewer would otherwise be free to call home.
const POLICY: &str = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:";

/// Compressed, by path.
pub type Files = Arc<BTreeMap<String, Vec<u8>>>;

pub fn files_under(
    folder: &Path,
    prefix: &str,
    keep: &dyn Fn(&str) -> bool,
) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().flatten() {
        let path = format!("{prefix}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            files.extend(files_under(&entry.path(), &path, keep));
        } else if keep(&path) {
            files.insert(path, compressed(&fs::read(entry.path()).unwrap()));
        }
    }
    files
}

/// Gives its address. It serves until the process ends.
pub fn start(files: Files, bits_per_sec: f64) -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let (url, free_at) =
        (format!("http://{}/", server.server_addr()), Arc::new(Mutex::new(Instant::now())));
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let (files, free_at) = (Arc::clone(&files), Arc::clone(&free_at));
            thread::spawn(move || {
                let Some(bytes) = files.get(request.url()) else {
                    return request.respond(Response::empty(404));
                };
                let kind = mime_guess::from_path(request.url())
                    .first_or(mime_guess::mime::TEXT_JAVASCRIPT);
                let headers = [
                    ("Content-Type", kind.as_ref()),
                    ("Content-Encoding", "br"),
                    ("Cache-Control", "max-age=600"),
                    ("Content-Security-Policy", POLICY),
                ];
                let headers = headers.map(|(name, value)| Header::from_bytes(name, value).unwrap());
                let body = Line { bytes: Cursor::new(bytes), free_at, bits_per_sec };
                request.respond(Response::new(
                    200.into(),
                    headers.into(),
                    body,
                    Some(bytes.len()),
                    None,
                ))
            });
        }
    });
    url
}

struct Line<'a> {
    bytes: Cursor<&'a Vec<u8>>,
    free_at: Arc<Mutex<Instant>>,
    bits_per_sec: f64,
}

impl Read for Line<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&mut self.bytes).take(PACKET_BYTES as u64).read(buffer)?;
        let mut free_at = self.free_at.lock().unwrap();
        // A sleep that overran must not count as idle time.
        let start = (*free_at).max(Instant::now() - Duration::from_millis(2));
        *free_at = start + Duration::from_secs_f64(8.0 * count as f64 / self.bits_per_sec);
        let wait = free_at.saturating_duration_since(Instant::now());
        drop(free_at);
        thread::sleep(wait);
        Ok(count)
    }
}
