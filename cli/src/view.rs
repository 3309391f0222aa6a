//! `recount view`: the page on loopback, with the given files and no others.

use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;

use formats::{BlockReader, ByteSource, Folder, Input, index};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tiny_http::{Header, Method, Request, Response, Server, StatusCode};

use crate::console::{print_diagnostic, print_line};
use crate::disk;
use crate::files::at;
use crate::viewer::Viewer;

struct Host {
    viewer: Viewer,
    files: Folder,
    /// Of the files. Other users of the machine cannot guess it.
    prefix: String,
    port: u16,
}

/// Serves until the process is stopped. Port 0 takes any.
pub fn serve(inputs: &[PathBuf], port: u16, viewer: Viewer) -> io::Result<()> {
    let (files, mut token) = (together(inputs)?, [0; 12]);
    getrandom::fill(&mut token).map_err(|error| io::Error::other(error.to_string()))?;
    let server = Server::http((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| io::Error::other(format!("cannot listen on port {port}: {error}")))?;
    let port = server.server_addr().to_ip().map_or(port, |address| address.port());
    let host =
        Arc::new(Host { viewer, files, prefix: format!("{}/files/", hex::encode(token)), port });
    let source = format!("http://127.0.0.1:{port}/{}", host.prefix);
    let url = format!(
        "http://127.0.0.1:{port}/#/episodes?source={}",
        utf8_percent_encode(&source, NON_ALPHANUMERIC)
    );
    print_line(&url)?;
    if io::stdout().is_terminal() {
        print_diagnostic("Open this address, if your browser has not. Ctrl+C stops the server.");
        _ = open::that_detached(&url);
    }
    for request in server.incoming_requests() {
        let host = Arc::clone(&host);
        // A visitor who has gone away is no error of ours.
        std::thread::spawn(move || _ = host.respond(request));
    }
    Ok(())
}

/// Each input under its name, without hidden files.
fn together(inputs: &[PathBuf]) -> io::Result<Folder> {
    let (mut paths, mut sources, mut names) = (Vec::new(), Vec::new(), Vec::new());
    for input in inputs {
        let (name, opened) = (disk::name_of(input), disk::open(input).map_err(at(input))?);
        let uses = names.iter().filter(|other| **other == name).count();
        let shown = if uses == 0 { name.clone() } else { format!("{}/{name}", uses + 1) };
        let inner = match &opened {
            Input::Folder(folder) => index::listed(folder).map(String::from).collect(),
            _ => vec![String::new()],
        };
        for path in inner {
            if let Input::Folder(directory) = &opened
                && let Some(cause) = directory.find_error(&path)
            {
                print_diagnostic(&format!("recount: {}: {cause}", input.join(&path).display()));
            }
            paths.push(
                format!("{shown}/{path}").trim_start_matches('.').trim_end_matches('/').to_owned(),
            );
            sources.push((opened.clone(), path));
        }
        names.push(name);
    }
    Ok(Folder::new(paths, move |at| match &sources[at] {
        (Input::Folder(folder), path) => folder.open(path),
        (Input::File(source), _) => Ok(Arc::clone(source)),
        (Input::Rules(_), _) => Err(io::ErrorKind::NotFound.into()),
    }))
}

impl Host {
    fn respond(&self, request: Request) -> io::Result<()> {
        let header = |name: &'static str| {
            request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.to_string())
        };
        // A page of another site could otherwise reach this by pointing its own name at loopback.
        let is_ours = |host: String| {
            ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port))
        };
        if !header("Host").is_some_and(is_ours)
            || !matches!(request.method(), Method::Get | Method::Head)
        {
            return request.respond(Response::from_string("Forbidden").with_status_code(403));
        }
        let path = percent_decode_str(request.url().split('?').next().unwrap_or_default())
            .decode_utf8_lossy()
            .into_owned();
        let Some((source, kind)) = self.find(path.trim_start_matches('/')) else {
            return request.respond(Response::from_string("Not found").with_status_code(404));
        };
        let size = source.size();
        let range = header("Range").and_then(|text| {
            let (first, last) = text.strip_prefix("bytes=")?.split_once('-')?;
            let (first, last) = (
                first.parse::<u64>().ok()?,
                last.parse().unwrap_or(u64::MAX).min(size.checked_sub(1)?),
            );
            (first <= last).then_some((first, last))
        });
        let mut fields = vec![
            ("Content-Type", kind),
            ("X-Content-Type-Options", "nosniff".into()),
            ("Cache-Control", "no-store".into()),
        ];
        fields.extend(
            range.map(|(first, last)| ("Content-Range", format!("bytes {first}-{last}/{size}"))),
        );
        let headers = fields
            .into_iter()
            .filter_map(|(name, value)| Header::from_bytes(name, value).ok())
            .collect();
        let (status, first, length) =
            range.map_or((200, 0, size), |(first, last)| (206, first, last - first + 1));
        let mut body = BlockReader::new(source);
        body.seek(SeekFrom::Start(first))?;
        let response = Response::new(
            StatusCode(status),
            headers,
            body.take(length),
            Some(length as usize),
            None,
        );
        request.respond(response.with_chunked_threshold(usize::MAX))
    }

    /// With its media type. The user's files are only ever data.
    fn find(&self, path: &str) -> Option<(Arc<dyn ByteSource>, String)> {
        let data = || "application/octet-stream".to_owned();
        match path.strip_prefix(&self.prefix) {
            Some(index::FILE_NAME) => {
                Some((Arc::new(index::write(&self.files).0.into_bytes()), data()))
            }
            Some(path) => Some((self.files.open(path).ok()?, data())),
            None => {
                let path = if path.is_empty() { "index.html" } else { path };
                Some((
                    Arc::new(self.viewer.file(path)?.to_vec()),
                    mime_guess::from_path(path).first_or_octet_stream().to_string(),
                ))
            }
        }
    }
}
