//! Going on with a file after a dropped connection.

use std::time::{Duration, UNIX_EPOCH};

use formats::download::Download;
use formats::retry::Failure;
use formats::store::Fetched;

const FIRST: &str = "content-length=6;etag=a;last-modified=Monday";

fn begin(download: &mut Download, status: u16, head: &str) -> Result<bool, Failure> {
    download.begin(status, |name| find_header(head, name), UNIX_EPOCH)
}

fn find_header(head: &str, name: &str) -> Option<String> {
    head.split(';').find_map(|it| Some(it.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
}

fn dropped() -> Failure {
    Failure::Connection("reset".into())
}

fn dropped_after_two_bytes(head: &str) -> Download {
    let mut download = Download::new(100);
    assert_eq!(begin(&mut download, 200, head), Ok(true));
    download.add(b"ab").expect("it is within the limit");
    assert!(download.wait_after(&dropped()).is_some());
    download
}

fn finish_with(mut download: Download, piece: &[u8]) -> Vec<u8> {
    download.add(piece).expect("it is within the limit");
    let Fetched::Found(bytes) = download.finish() else { panic!("it was not found") };
    bytes.into_vec()
}

#[test]
fn the_rest_of_the_same_file_is_joined_to_its_start_even_after_tries_that_fail() {
    let mut download = dropped_after_two_bytes(FIRST);
    let busy = begin(&mut download, 503, "").unwrap_err();
    download.wait_after(&busy).unwrap();
    download.wait_after(&dropped()).unwrap();
    assert_eq!(download.range().unwrap(), "bytes=2-");
    let rest = "content-length=4;etag=a;last-modified=Monday;content-range=bytes 2-5/6";
    assert_eq!(begin(&mut download, 206, rest), Ok(true));
    assert_eq!(finish_with(download, b"cdef"), b"abcdef");
}

#[test]
fn a_server_that_ignores_the_range_gives_the_whole_file() {
    let mut download = dropped_after_two_bytes(FIRST);
    assert_eq!(begin(&mut download, 200, FIRST), Ok(true));
    assert_eq!(finish_with(download, b"uvwxyz"), b"uvwxyz");
}

#[test]
fn a_rest_that_cannot_be_read_is_given_up_for_the_whole() {
    let mut download = dropped_after_two_bytes(FIRST);
    assert_eq!(begin(&mut download, 206, "content-length=4;etag=a;last-modified=Monday"), Ok(true));
    assert!(download.wait_after(&dropped()).is_some() && download.range().is_none());
}

#[test]
fn nothing_else_is_joined() {
    for head in ["content-length=6", "etag=a", "content-length=6;etag=a;content-encoding=gzip"] {
        assert_eq!(dropped_after_two_bytes(head).range(), None, "{head}");
    }
    for (status, head) in [
        (206, "content-length=4;etag=b;last-modified=Monday"),
        (206, "content-length=4;etag=a;last-modified=Tuesday"),
        (206, "content-length=5;etag=a;last-modified=Monday"),
        (206, "content-length=4;etag=a;last-modified=Monday;content-range=bytes 0-3/6"),
        (206, "content-length=4"),
        (416, ""),
    ] {
        let mut download = dropped_after_two_bytes(FIRST);
        let failure = begin(&mut download, status, head).unwrap_err();
        assert!(download.wait_after(&failure).is_some() && download.range().is_none(), "{head}");
    }
}

#[test]
fn only_real_headway_earns_more_tries() {
    let requests = |piece_bytes: usize, starts_over: bool| {
        let (mut download, piece) = (Download::new(usize::MAX), vec![0; piece_bytes]);
        (1..=10).find(|&request| {
            if request == 1 || starts_over {
                begin(&mut download, 200, FIRST).unwrap();
            }
            download.add(&piece).unwrap();
            download.wait_after(&dropped()).is_none()
        })
    };
    assert_eq!(
        [requests(1 << 20, false), requests(1000, false), requests(1 << 20, true)],
        [None, Some(4), Some(4)]
    );
}

#[test]
fn retry_after_is_seconds_or_a_date_on_the_servers_clock() {
    // `date -ud @784111777` prints 08:49:37 on 6 November 1994.
    let now = UNIX_EPOCH + Duration::from_secs(784_111_777);
    for (head, expected_ms) in [
        ("retry-after=20", Some(20_000)),
        ("retry-after=Sun, 06 Nov 1994 08:50:07 GMT", Some(30_000)),
        ("retry-after=Sunday, 06-Nov-94 08:50:07 GMT", Some(30_000)),
        ("retry-after=Sun Nov  6 08:50:07 1994", Some(30_000)),
        (
            "retry-after=Sun, 06 Nov 1994 07:00:09 GMT;date=Sun, 06 Nov 1994 07:00:00 GMT",
            Some(9000),
        ),
        ("retry-after=Sun, 06 Nov 1994 08:00:00 GMT", Some(400)),
        ("retry-after=Mon, 07 Nov 1994 08:00:00 GMT", None),
        ("retry-after=soon;ratelimit=t=7", Some(7000)),
    ] {
        let failure = Failure::of_status(429, |name| find_header(head, name), now);
        assert_eq!(failure.wait(0), expected_ms.map(Duration::from_millis), "{head}");
    }
}
