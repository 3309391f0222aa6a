//! A web server on loopback that answers as a test tells it to, well or badly.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

pub struct Reply {
    pub status: u16,
    pub headers: Vec<String>,
    pub body: Vec<u8>,
    /// Closes the connection half way through the body.
    pub is_cut: bool,
    /// Before each half of the body.
    pub pause: Duration,
}

impl Reply {
    pub fn status(status: u16, headers: &[&str]) -> Self {
        let cors = ["Access-Control-Allow-Origin: *", "Access-Control-Expose-Headers: *"];
        let headers = cors.iter().chain(headers).map(|header| header.to_string()).collect();
        Self { status, headers, body: Vec::new(), is_cut: false, pause: Duration::ZERO }
    }

    pub fn found(body: Option<Vec<u8>>) -> Self {
        body.map_or(Self::status(404, &[]), |body| Self { body, ..Self::status(200, &[]) })
    }

    pub fn file(folder: &Path, path: &str) -> Self {
        Self::found(std::fs::read(folder.join(path.trim_start_matches('/'))).ok())
    }
}

/// What a host of one file makes of `Range`.
#[derive(Clone, Copy, PartialEq)]
pub enum Ranges {
    Served,
    /// With no `Content-Range` to be seen.
    Unlabelled,
    /// Unlabelled, and a HEAD without `Range` gives the compressed length, as on GitHub Pages.
    CompressedHead,
    /// Unlabelled, and every HEAD gives a wrong length: the size plus this many bytes.
    WrongHead(i64),
    Ignored,
    /// Every third answer is a 503.
    FailingAtTimes,
    /// The file has another ETag after the second answer.
    Changing,
}

/// It serves until the test's process ends.
pub struct Host {
    pub url: String,
    log: Arc<Mutex<Vec<(String, Instant)>>>,
    sent_bytes: Arc<AtomicUsize>,
}

impl Host {
    /// `answer` is given the path, and how often it has been asked for before.
    pub fn start(answer: impl Fn(&str, usize) -> Reply + Send + Sync + 'static) -> Self {
        Self::answering(move |path, _, earlier| answer(path, earlier))
    }

    /// Serves the file at any path.
    pub fn of_file(file: &Path, ranges: Ranges) -> Self {
        let file = file.to_owned();
        Self::answering(move |_, head, earlier| {
            let size = file.metadata().unwrap().len();
            let (first, last) =
                match range_in(head).as_deref().and_then(|range| range.split_once('-')) {
                    _ if head[0].starts_with("HEAD") => {
                        let length = match ranges {
                            Ranges::CompressedHead if range_in(head).is_none() => size / 3,
                            Ranges::WrongHead(excess) => size.strict_add_signed(excess),
                            _ => size,
                        };
                        return Reply::status(200, &[&format!("Content-Length: {length}")]);
                    }
                    _ if ranges == Ranges::FailingAtTimes && earlier % 3 == 1 => {
                        return Reply::status(503, &[]);
                    }
                    Some((first, last)) if ranges != Ranges::Ignored => (
                        first.parse::<u64>().unwrap(),
                        last.parse::<u64>().unwrap().min(size.max(1) - 1),
                    ),
                    _ => return Reply::found(std::fs::read(&file).ok()),
                };
            if first >= size {
                return Reply::status(416, &[]);
            }
            let (mut body, mut opened) =
                (vec![0; (last + 1 - first) as usize], File::open(&file).unwrap());
            opened.seek(SeekFrom::Start(first)).and_then(|_| opened.read_exact(&mut body)).unwrap();
            let headers = [
                format!("ETag: \"{}\"", ranges == Ranges::Changing && earlier > 1),
                format!("Content-Range: bytes {first}-{last}/{size}"),
            ];
            let shown = headers.each_ref().map(String::as_str);
            let is_unlabelled = matches!(
                ranges,
                Ranges::Unlabelled | Ranges::CompressedHead | Ranges::WrongHead(_)
            );
            Reply { body, ..Reply::status(206, if is_unlabelled { &[] } else { &shown }) }
        })
    }

    /// Drops the connection half way through the file, and serves any rest that is asked for.
    pub fn dropping(file: &Path) -> Self {
        let bytes = std::fs::read(file).unwrap();
        Self::answering(move |_, head, _| {
            let from_byte = range_in(head).map(|it| it.trim_end_matches('-').parse().unwrap());
            let headers = ["Last-Modified: Fri, 01 Jan 2027 00:00:00 GMT"];
            Reply {
                body: bytes[from_byte.unwrap_or(0)..].to_vec(),
                is_cut: from_byte.is_none(),
                pause: Duration::from_millis(500),
                ..Reply::status(if from_byte.is_some() { 206 } else { 200 }, &headers)
            }
        })
    }

    /// `answer` is also given the lines of the request's head.
    fn answering(answer: impl Fn(&str, &[String], usize) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = Self {
            url: format!("http://{}/", listener.local_addr().unwrap()),
            log: Arc::default(),
            sent_bytes: Arc::default(),
        };
        let (log, sent_bytes, answer) =
            (Arc::clone(&host.log), Arc::clone(&host.sent_bytes), Arc::new(answer));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (log, sent_bytes, answer) =
                    (Arc::clone(&log), Arc::clone(&sent_bytes), Arc::clone(&answer));
                thread::spawn(move || {
                    let head = BufReader::new(&stream)
                        .lines()
                        .map_while(Result::ok)
                        .take_while(|line| !line.is_empty());
                    let head: Vec<_> = head.collect();
                    let path = head.first()?.split(' ').nth(1)?.to_owned();
                    let mut log = log.lock().unwrap();
                    let earlier = log.iter().filter(|(other, _)| *other == path).count();
                    log.push((path.clone(), Instant::now()));
                    drop(log);
                    let reply = answer(&path, &head, earlier);
                    sent_bytes.fetch_add(reply.body.len(), Relaxed);
                    send(&stream, &reply).ok()
                });
            }
        });
        host
    }

    pub fn requests(&self) -> Vec<String> {
        self.log.lock().unwrap().iter().map(|(path, _)| path.clone()).collect()
    }

    pub fn sent_bytes(&self) -> usize {
        self.sent_bytes.load(Relaxed)
    }

    pub fn times_of(&self, wanted: &str) -> Vec<Instant> {
        self.log
            .lock()
            .unwrap()
            .iter()
            .filter(|(path, _)| path == wanted)
            .map(|(_, time)| *time)
            .collect()
    }
}

fn range_in(head: &[String]) -> Option<String> {
    head.iter()
        .find_map(|line| line.to_ascii_lowercase().strip_prefix("range: bytes=").map(String::from))
}

fn send(mut stream: &TcpStream, reply: &Reply) -> std::io::Result<()> {
    let headers: String = reply.headers.iter().map(|header| format!("{header}\r\n")).collect();
    let length = if headers.contains("Content-Length") {
        String::new()
    } else {
        format!("Content-Length: {}\r\n", reply.body.len())
    };
    let head = format!("HTTP/1.1 {} X\r\nConnection: close\r\n{length}{headers}\r\n", reply.status);
    stream.write_all(head.as_bytes())?;
    let (first, second) = reply.body.split_at(reply.body.len() / 2);
    for half in [first, if reply.is_cut { &[] } else { second }] {
        thread::sleep(reply.pause);
        stream.write_all(half)?;
    }
    Ok(())
}
