//! An operator's rulesets behind an HTTP address.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::rulesets::{fail_by_two, result};
use crate::support::redis::{Redis, free_port};
use crate::support::site::{Site, answer};
use crate::support::{Folder, Server, certificate, eventually, extending, file, notices};

fn club(margin: i32) -> String {
    extending("club", "clash-of-armor", &format!("rout_margin = {margin}"))
}

fn serve(site: &Site, ttl: &str, redis: Option<&Redis>) -> Server {
    let url = redis.map(Redis::url).unwrap_or_default();
    let server =
        Server::with(&[("UMPIRE_RULESETS", &site.base()), ("UMPIRE_RULESET_TTL", ttl), ("UMPIRE_REDIS_URL", &url)]);
    eventually("the service connects", || redis.is_none() || server.metric("umpire_redis_up", &[]) == 1.0);
    server
}

#[test]
#[ignore = "needs redis-server"]
fn with_redis_two_instances_share_a_fetch() {
    let (site, redis) = (Site::start(), Redis::start());
    site.put("drill.toml", &file("tests/stored/rulesets/drill.toml"));
    let servers = [(); 2].map(|()| serve(&site, "60", Some(&redis)));
    let records = servers.each_ref().map(|server| server.roll("drill/shoot", &json!({}), &[6, 6, 6]));
    assert_eq!((site.asked("drill.toml").len(), &records[0]), (1, &records[1]));
    assert_eq!(servers[1].lookups("redis", "hit"), 1.0);
}

#[test]
#[ignore = "needs redis-server"]
fn with_redis_an_edit_goes_live_and_a_faulty_source_leaves_the_last_good_copy() {
    let (site, redis) = (Site::start(), Redis::start());
    site.put("club.toml", &club(3));
    let servers = [(); 2].map(|()| serve(&site, "1", Some(&redis)));
    assert!(servers.iter().all(|server| result(server, "club") == "broken"));
    site.put("club.toml", &club(2));
    eventually("the edit is live on both", || servers.iter().all(|server| result(server, "club") == "routed"));

    let faults = [
        (answer("500 Oops", "", b""), "answered 500"),
        (answer("403 Forbidden", "", b""), "answered 403"),
        (Vec::new(), "did not answer in time"),
        (answer("200 OK", "", b"<html>Sign in</html>"), "club.toml:1: This is not TOML"),
        (answer("200 OK", "", b"\x80\x81"), "not UTF-8"),
        (answer("200 OK", "", &vec![b'#'; 300_000]), "256 KiB"),
        (answer("302 Found", "location: /moved\r\n", b""), "redirects are not followed"),
        (b"SSH-2.0\r\n\r\n".to_vec(), "not HTTP"),
        // Cut short where it would still be a good ruleset, with other rules.
        (format!("HTTP/1.1 200 OK\r\ncontent-length: 999\r\n\r\n{}", club(3)).into_bytes(), "cannot be reached"),
    ];
    for (fault, why) in faults {
        site.fail(Some(fault));
        for server in &servers {
            eventually(why, || {
                let record = fail_by_two(server, "club").ok();
                assert_eq!(record["outcome"]["result"], "routed");
                notices(&record, "stale_ruleset").concat().contains(why)
            });
        }
    }
    assert!(site.asked("/moved").is_empty());
    fail_by_two(&servers[0], "never-seen").problem(503, "unavailable");
    assert_eq!(result(&servers[0], "clash-of-armor"), "broken");

    site.fail(None);
    eventually("the source is used again", || {
        notices(&fail_by_two(&servers[0], "club").ok(), "stale_ruleset").is_empty()
    });
    site.remove("club.toml");
    eventually("the deletion is noticed", || fail_by_two(&servers[1], "club").status == 404);
}

#[test]
fn a_cycle_is_a_clear_error_and_the_index_lists_the_rest() {
    let site = Site::start();
    site.put("hen.toml", &extending("hen", "egg", ""));
    site.put("egg.toml", &extending("egg", "hen", ""));
    site.put("club.toml", &club(2));
    site.put("little-wars.toml", &club(2));
    site.put("index.txt", "\u{feff}# Our games\r\nclub.toml\r\n\r\n hen \r\n../secret\r\nlittle-wars\r\n");
    let server = serve(&site, "60", None);
    let problem = fail_by_two(&server, "hen").problem(503, "unavailable");
    let cycle = "egg.toml:4: At /extends: hen extends egg extends hen, which is a cycle";
    assert!(problem["detail"].as_str().unwrap().contains(cycle), "{problem}");
    let listed = server.get("/v1/rulesets").text;
    assert!(listed.contains("\"club\"") && !listed.contains("\"hen\""));
    for id in ["..%2Fsecret", "club%3Fx", "nope", "nope"] {
        fail_by_two(&server, id).problem(404, "unknown_ruleset");
    }
    let fetches = ["secret", "?", "little-wars", "nope", "club.toml"].map(|part| site.asked(part).len());
    assert_eq!(fetches, [0, 0, 0, 1, 1]);
}

#[test]
fn a_password_in_the_address_is_sent_and_never_shown() {
    let site = Site::start();
    site.fail(Some(answer("401 Unauthorized", "", b"")));
    let server =
        Server::with(&[("UMPIRE_RULESETS", &site.base().replace("//", "//club:hunter2@")), ("UMPIRE_LOG", "debug")]);
    let shown = fail_by_two(&server, "club").text + &server.get("/v1/rulesets").text;
    assert!(site.asked("club.toml")[0].contains("Basic Y2x1YjpodW50ZXIy") && shown.contains("answered 401"));
    eventually("the fault is logged", || serde_json::to_string(&server.log()).unwrap().contains("cannot list"));
    let log = serde_json::to_string(&server.log()).unwrap();
    assert!(
        !shown.contains(&site.address) && !(shown + &log).contains("hunter2") && !log.contains("Y2x1YjpodW50ZXIy"),
        "{log}"
    );
}

#[test]
#[ignore = "needs openssl"]
fn https_needs_a_trusted_certificate() {
    let (folder, port) = (Folder::new(), free_port());
    folder.write("club", &club(2));
    let [key, certificate] = certificate(folder.path());
    let address = format!("127.0.0.1:{port}");
    let mut command = Command::new("openssl");
    command.args(["s_server", "-quiet", "-WWW", "-accept", &address, "-key", &key, "-cert", &certificate]);
    let mut site = command.current_dir(folder.path()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the site starts", || std::net::TcpStream::connect(&address).is_ok());
    let base = format!("https://{address}");
    let trusting = fail_by_two(&Server::with(&[("UMPIRE_RULESETS", &base), ("SSL_CERT_FILE", &certificate)]), "club");
    let wary = fail_by_two(&Server::with(&[("UMPIRE_RULESETS", &base)]), "club");
    site.kill().and_then(|()| site.wait()).unwrap();
    assert_eq!(trusting.ok()["outcome"]["result"], "routed");
    assert!(wary.problem(503, "unavailable")["detail"].as_str().unwrap().contains("not trusted"));
}

#[test]
fn a_403_is_a_missing_file_unless_the_file_has_been_there() {
    let site = Site::start();
    site.put("club.toml", &club(2));
    let server = serve(&site, "1", None);
    assert_eq!(result(&server, "club"), "routed");
    site.fail(Some(answer("403 Forbidden", "", b"<Error><Code>AccessDenied</Code></Error>")));
    fail_by_two(&server, "conqest-1").problem(404, "unknown_ruleset");
    eventually("the last good copy is used", || {
        notices(&fail_by_two(&server, "club").ok(), "stale_ruleset").len() == 1
    });
}

#[test]
fn a_percent_encoded_password_is_sent_decoded_and_the_proxy_variables_apply() {
    let (site, proxy) = (Site::start(), Site::start());
    let address = site.base().replace("//", "//club:p%40ss%2Fw%3Ard@");
    fail_by_two(&Server::with(&[("UMPIRE_RULESETS", &address)]), "club").problem(404, "unknown_ruleset");
    // This is "club:p@ss/w:rd".
    assert!(site.asked("club.toml")[0].contains("Basic Y2x1YjpwQHNzL3c6cmQ="));
    for (exempt, goes_by_proxy) in [("127.0.0.1", false), ("example.org", true)] {
        let by = format!("http://{}", proxy.address);
        let settings =
            [("UMPIRE_RULESETS", address.as_str()), ("ALL_PROXY", &by), ("NO_PROXY", exempt), ("no_proxy", exempt)];
        fail_by_two(&Server::with(&settings), "club");
        assert_eq!(!proxy.asked(&site.address).is_empty(), goes_by_proxy);
    }
}
