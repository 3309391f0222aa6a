//! `recount view` serves what it was given, and only to this machine's own page.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use recount_tests::duels::Desk;
use recount_tests::viewing::Viewing;

#[test]
fn only_the_inputs_are_served_and_only_under_our_own_host_name() {
    let desk = Desk::default();
    fs::create_dir(desk.path("given")).unwrap();
    for name in ["given/episode.json", "given/.secret", "beside.json"] {
        fs::write(desk.path(name), format!("the text of {name}")).unwrap();
    }
    let viewing = Viewing::start(&[desk.path("given")]);
    let page = url::Url::parse(&viewing.url).unwrap();
    let query = page.fragment().unwrap().split_once('?').unwrap().1;
    let (_, source) = url::form_urlencoded::parse(query.as_bytes()).next().unwrap();
    let (files, host) = (url::Url::parse(&source).unwrap().path().to_owned(), page.authority());
    assert_eq!(page.host_str(), Some("127.0.0.1"));

    let get = |path: &str, name: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {name}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse::<u16>().unwrap(), answer.contains("the text of"))
    };
    let given = format!("{files}given/episode.json");
    assert_eq!((get("/", host), get(&given, host)), ((200, false), (200, true)));
    assert_eq!(get(&given, &format!("other.invalid:{}", page.port().unwrap())), (403, false));
    for path in ["given/.secret", "given/../beside.json", "given/%2e%2e/key", "beside.json"] {
        assert_eq!(get(&format!("{files}{path}"), host), (404, false), "{path}");
    }
    assert_eq!(get("/files/given/episode.json", host), (404, false));
}
