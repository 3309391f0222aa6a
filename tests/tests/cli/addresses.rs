//! Stores at an address, on loopback servers that behave well and badly.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use recount_tests::demos::BOWL;
use recount_tests::duels::Desk;
use recount_tests::host::{Host, Ranges, Reply};
use recount_tests::stores::{Draft, LEDGER, sample};
use recount_tests::{cases, check, project, python, write_lines};
use serde_json::json;

use crate::column;
use crate::stores::{places, set, unchecked};

/// The event of the ledger's record 3.
const EVENT: &str =
    "/events/icil_1demo/433d365989c532884adb48cc35ce0a2aeb580b09c5f498e6ea91df26ed7eeeb0.json";

type Spoil = fn(Reply, usize) -> Reply;

/// Serves the ledger, but lets `spoil` change the reply for one path.
fn ledger_host(spoiled: &'static str, spoil: Spoil) -> Host {
    let ledger = project(LEDGER);
    Host::start(move |path, earlier| {
        let reply = Reply::file(&ledger, path);
        if path.starts_with(spoiled) { spoil(reply, earlier) } else { reply }
    })
}

#[test]
fn a_store_behind_redirects_is_audited_as_its_folder_is() {
    let files = ledger_host("/", |reply, _| reply);
    let target = files.url.clone();
    let front = Host::start(move |path, _| {
        Reply::status(
            302,
            &[&format!("Location: {target}{}", path.trim_start_matches("/a/store/"))],
        )
    });
    let run = check(&[format!("{}a/store/manifest.json?download=true", front.url)], &["--json"]);
    let (report, local) = (run.json(), check(&[project(LEDGER)], &["--json"]).json());
    assert_eq!(
        (run.status, column(&report, "duels", "king_scores")),
        (0, column(&local, "duels", "king_scores"))
    );
    assert_eq!(
        unchecked(&report),
        set(["orphan_event", "pinned_key", "pool_draw", "success_flags"])
    );
    assert_eq!(files.requests().iter().filter(|path| path.ends_with(".mp4")).count(), 18);
}

#[test]
fn a_zip_or_an_episode_file_at_an_address_opens_too() {
    let root = project("");
    let host = Host::start(move |path, _| Reply::file(&root, path));
    let report =
        check(&[format!("{}public/examples/three-tasks.zarr.zip", host.url)], &["--json"]).json();
    assert_eq!(report["summary"]["count"], 7);
}

#[test]
fn a_404_is_a_fault_and_any_other_failure_is_not_checked() {
    let absent = check(&[ledger_host(EVENT, |_, _| Reply::status(404, &[])).url], &["--json"]);
    assert_eq!((absent.status, places(&absent.json()["findings"])), (1, set(["event_missing 3"])));

    let failures: [(Spoil, _, _); 5] = [
        (|_, _| Reply::status(403, &[]), 1, "the server refused it (403)"),
        (|_, _| Reply::status(503, &[]), 4, "the server answered 503"),
        (|_, _| Reply::status(429, &["Retry-After: 9999"]), 1, "wait a few minutes"),
        (|reply, _| Reply { is_cut: true, ..reply }, 4, "the connection failed"),
        (|_, _| Reply::found(Some(b"<!doctype html>".to_vec())), 1, "a web page"),
    ];
    for (spoil, tries, advice) in failures {
        let host = ledger_host(EVENT, spoil);
        let run = check(&[&host.url], &["--json"]);
        let report = run.json();
        assert_eq!(
            (run.status, &report["findings"], host.times_of(EVENT).len()),
            (2, &json!([]), tries),
            "{advice}"
        );
        assert!(
            report["errors"][0]["message"].as_str().unwrap().contains(advice),
            "{}",
            report["errors"]
        );
        assert_eq!(
            column(&report, "duels", "claim").as_array().unwrap()[..3],
            ["confirmed", "unchecked", "confirmed"]
        );
        assert!(unchecked(&report).contains("skill_rate"));
    }
}

#[test]
fn a_limit_is_waited_out_and_a_slow_or_cut_reply_is_survived() {
    let host = ledger_host(EVENT, |reply, earlier| match earlier {
        0 => Reply::status(429, &["RateLimit: \"resolvers\";r=0;t=2"]),
        1 => Reply { is_cut: true, ..reply },
        _ => Reply { pause: Duration::from_millis(700), ..reply },
    });
    assert_eq!(check(&[&host.url], &[]).status, 0);
    let times = host.times_of(EVENT);
    assert!(times[1] - times[0] >= Duration::from_secs(2));
}

#[test]
fn a_dropped_download_goes_on_where_it_stopped() {
    let host = Host::dropping(&project("public/examples/three-tasks.zarr.zip"));
    let report = check(&[format!("{}a.zip", host.url)], &["--json"]).json();
    assert_eq!((&report["summary"]["count"], host.requests().len()), (&json!(7), 2));
}

#[test]
fn an_index_that_cannot_be_fetched_accuses_nobody() {
    let spoilers: [Spoil; 2] = [
        |_, _| Reply::status(401, &[]),
        |reply, _| Reply::found(Some(reply.body[..3000].to_vec())),
    ];
    for spoil in spoilers {
        let run = check(&[ledger_host("/tracks/icil_1demo/index", spoil).url], &["--json"]);
        assert_eq!((run.status, &run.json()["findings"]), (2, &json!([])));
        assert!(!run.json()["coverage"].as_str().unwrap().contains("holds for all"));
    }
}

#[test]
fn a_server_that_keeps_failing_is_left_alone() {
    let host = ledger_host("/media/", |_, _| Reply::status(403, &[]));
    assert_eq!(check(&[&host.url], &["--jobs", "1"]).status, 2);
    assert_eq!(host.requests().iter().filter(|path| path.starts_with("/media/")).count(), 6);
}

#[test]
fn no_field_causes_a_request_outside_the_store() {
    let scratch = tempfile::tempdir().unwrap();
    let (root, store) = (scratch.path().to_owned(), scratch.path().join("a/store"));
    Draft::of(&sample("store-small", scratch.path())).made_hostile().write(&store);
    let manifest = std::fs::read_to_string(store.join("manifest.json")).unwrap();
    std::fs::write(
        store.join("manifest.json"),
        manifest.replace("\"icil_1demo\"", "\"icil_1demo\",\"../../secret\",\"..\""),
    )
    .unwrap();
    let host = Host::start(move |path, _| Reply::file(&root, path));
    let report = check(&[format!("{}a/store", host.url)], &["--json"]).json();
    assert!(
        places(&report["findings"])
            .is_superset(&set(["event_missing 4", "media_hash 2 =cmd|' /C calc'!A0"]))
    );
    assert!(host.requests().iter().all(|path| path.starts_with("/a/store/")
        && !path.contains("..")
        && !path.contains("secret")));
}

#[test]
fn retry_after_may_be_a_date() {
    let host = ledger_host(EVENT, |_, _| {
        Reply::status(429, &["Retry-After: Fri, 01 Jan 2100 00:00:00 GMT"])
    });
    assert_eq!((check(&[&host.url], &[]).status, host.times_of(EVENT).len()), (2, 1));
}

#[test]
fn a_wrong_length_from_head_does_not_truncate_a_file() {
    let expected = check(&[project(BOWL)], &["--json"]).stdout;
    for ranges in [Ranges::CompressedHead, Ranges::WrongHead(-1), Ranges::WrongHead(1)] {
        let host = Host::of_file(&project(BOWL), ranges);
        assert_eq!(
            check(&[format!("{}bowl-on-plate.hdf5", host.url)], &["--json"]).stdout,
            expected
        );
    }
}

#[test]
fn an_empty_file_is_empty_although_its_first_byte_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let host = Host::of_file(file.path(), Ranges::Served);
    let report = check(&[format!("{}a.hdf5", host.url)], &["--json"]).json();
    assert_eq!(column(&report, "errors", "message"), json!(["a.hdf5: it is empty."]));
}

#[test]
fn an_unrelated_manifest_does_not_hide_an_index() {
    let desk = Desk::default();
    fs::create_dir(desk.path("run")).unwrap();
    write_lines(desk.path("run/a.jsonl"), cases().into_iter().take(2));
    let root = desk.path("run");
    let host = Host::start(move |path, _| Reply::file(&root, path));
    for manifest in [r#"{"name": "A web app"}"#, r#"{"schema": 2, "seed": 7}"#, "[]"] {
        fs::write(desk.path("run/manifest.json"), manifest).unwrap();
        desk.run("index run", 0);
        let report = check(&[&host.url], &["--json"]).json();
        assert_eq!(column(&report, "episodes", "id"), json!(["d000", "d001"]), "{manifest}");
    }
}

/// The exit status and output of `recount check url`, with no network settings but `variables`.
fn check_with_environment(url: &str, variables: &[(&str, &str)]) -> (i32, String) {
    let desk = Desk::default();
    let mut command = desk.command(&format!("check {url} --json"));
    let output = command.env_clear().envs(variables.iter().copied()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

/// Starts a SOCKS5 proxy that answers one request with `body` itself, and returns its URL.
fn start_socks_proxy(body: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("socks5://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let (mut stream, mut greeting) = (listener.accept().unwrap().0, [0; 2]);
        stream.read_exact(&mut greeting).unwrap();
        stream.read_exact(&mut vec![0; greeting[1].into()]).unwrap();
        stream.write_all(&[5, 0]).unwrap();
        // CONNECT to an IPv4 address, and its success.
        stream.read_exact(&mut [0; 10]).unwrap();
        stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
        write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    });
    url
}

#[test]
fn a_configured_proxy_is_never_bypassed() {
    let episode = cases()[0].to_string();
    let socks_url = start_socks_proxy(episode.clone());
    let start_host = || {
        let episode = episode.clone();
        Host::start(move |_, _| Reply::found(Some(episode.clone().into())))
    };
    let (origin, http_proxy) = (start_host(), start_host());
    let url = format!("{}a.json", origin.url);
    assert_eq!(check_with_environment(&url, &[("all_proxy", &socks_url)]).0, 0);
    assert_eq!(
        check_with_environment(&url, &[("ALL_PROXY", ""), ("http_proxy", &http_proxy.url)]).0,
        0
    );
    assert_eq!(http_proxy.requests(), [&*url]);

    let invalid_url = http_proxy.url.replace("http://", "socks6://user:secret@");
    let (status, output) = check_with_environment(&url, &[("all_proxy", &invalid_url)]);
    assert!(
        status == 2 && output.contains("all_proxy is not") && !output.contains("secret"),
        "{output}"
    );
    assert_eq!(origin.requests().len(), 0);

    let variables = [("http_proxy", &*http_proxy.url), ("no_proxy", "127.0.0.1")];
    assert_eq!((check_with_environment(&url, &variables).0, origin.requests().len()), (0, 1));
}

#[test]
fn a_private_certificate_is_trusted_only_through_ssl_cert_file() {
    // It prints its port, and serves the current directory until its stdin is closed.
    const SERVER: &str = "import http.server, ssl, subprocess, sys, threading
subprocess.run('openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem \
-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
-config /dev/null'.split(), check=True)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain('cert.pem', 'key.pem')
server = http.server.HTTPServer(('127.0.0.1', 0), http.server.SimpleHTTPRequestHandler)
server.socket = context.wrap_socket(server.socket, server_side=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
sys.stdin.read()";
    let directory = tempfile::tempdir().unwrap();
    write_lines(directory.path().join("a.json"), [cases().swap_remove(0)]);
    let mut command = python();
    command.args(["-c", SERVER]).current_dir(&directory).stderr(Stdio::null());
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let port = BufReader::new(server.stdout.take().unwrap()).lines().next();
    let url = format!("https://127.0.0.1:{}/a.json", port.expect("it needs openssl").unwrap());

    let check_trusting = |name: &str| {
        check_with_environment(
            &url,
            &[("SSL_CERT_FILE", directory.path().join(name).to_str().unwrap())],
        )
    };
    assert_eq!(check_trusting("cert.pem").0, 0);
    for (status, output) in [check_with_environment(&url, &[]), check_trusting("absent.pem")] {
        assert!(status == 2 && output.contains("SSL_CERT_FILE"), "{output}");
    }
    server.wait().unwrap();
}
