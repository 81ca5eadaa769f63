//! `send`, against the mock.

use serde_json::json;

use crate::github::{Mock, TOKEN};
use crate::support::{Desk, Said, WRONG};

struct Sender {
    desk: Desk,
    mock: Mock,
    folder: String,
}

impl Sender {
    fn new() -> Self {
        let desk = Desk::new();
        Self { folder: desk.find(WRONG, "out"), desk, mock: Mock::start() }
    }

    #[track_caller]
    fn send(&self, status: i32, options: &str) -> Said {
        let mut command =
            self.desk.command(&format!("send {} --github us/ours {options}", self.folder));
        command
            .env("GITHUB_TOKEN", TOKEN)
            .env("GITHUB_API_URL", &self.mock.url)
            .env("NO_PROXY", "*");
        let said = Said::by(&mut command, status);
        assert!(!said.out.contains(TOKEN) && !said.err.contains(TOKEN));
        said
    }

    fn state(&self) -> std::sync::MutexGuard<'_, crate::github::State> {
        self.mock.state.lock().unwrap()
    }
}

#[test]
fn nothing_is_sent_without_yes() {
    let sender = Sender::new();
    sender.send(0, "").says("Title: opt: wrong lane").says("--yes");
    assert_eq!(sender.state().requests, 0);
}

#[test]
fn a_finding_is_filed_once_even_when_its_issue_is_pages_back() {
    let sender = Sender::new();
    sender.send(0, "--yes").says("filed: http");
    assert!(sender.state().issues[0]["body"].as_str().unwrap().contains("= sub i8"));
    sender.desk.run(0, "report out").says("1 filed");

    let other = json!({ "html_url": "", "title": "other", "body": null });
    sender.state().issues.extend(vec![other; 250]);
    sender.send(0, "--yes").says("already filed");
    assert_eq!(sender.state().issues.len(), 251);
}

#[test]
fn a_finding_that_is_set_aside_is_not_filed_and_a_pull_request_is_no_issue() {
    let sender = Sender::new();
    let name = sender.folder.strip_prefix("out/").unwrap();
    sender.desk.run(0, &format!("report out --set-aside {name}"));
    sender.send(0, "--yes").says("set aside, so not filed");
    sender.desk.run(0, &format!("report out --reopen {name}"));
    sender.state().issues.push(json!({ "html_url": "", "body": name, "pull_request": {} }));
    sender.send(0, "--yes");
    assert_eq!(sender.state().issues.len(), 2);
}

#[test]
fn a_short_rate_limit_is_waited_out_and_a_long_one_is_reported() {
    let sender = Sender::new();
    sender.state().refusals.push((429, vec!["Retry-After: 3000".into()], json!({})));
    sender.send(2, "--yes").says("try again in 3000 s");
    sender.state().refusals.push((403, vec!["Retry-After: 0".into()], json!({})));
    sender.send(0, "--yes").says("rate limit").says("filed: http");
}

#[test]
fn a_failure_says_why_and_keeps_the_finding() {
    let sender = Sender::new();
    sender.state().refusals.push((401, vec![], json!({ "message": format!("Bad token {TOKEN}") })));
    sender.send(2, "--yes").says("401").says("Bad token [token]");
    sender.desk.run(0, "report out").says("1 open");
}

#[test]
fn a_long_report_is_cut_and_keeps_its_fingerprint() {
    let sender = Sender::new();
    let report = format!("# Long\n\n```llvm\n{}```\n", "; a line\n".repeat(20_000));
    sender.desk.write(format!("{}/report.md", sender.folder), report);
    sender.send(0, "--yes").says("filed: http");
    sender.send(0, "--yes").says("already filed");
    assert_eq!(sender.state().issues[0]["body"].as_str().unwrap().matches("```").count(), 2);
}
