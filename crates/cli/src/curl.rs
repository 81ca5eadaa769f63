//! HTTP through the `curl` program. A TLS library would take longer to build than the rest.

use std::fs;
use std::io::{Read, Seek, Write};
use std::process::Command;

use anyhow::{Context, Result, ensure};

const TIMEOUT_SECONDS: &str = "60";
/// A page of a hundred issues can pass 10 MB.
const MAX_BODY_BYTES: u64 = 64 << 20;

/// A server's answer, whatever its status. A redirect is not followed.
pub(crate) struct Response {
    pub(crate) status: u16,
    /// Its header lines.
    pub(crate) head: String,
    pub(crate) body: Vec<u8>,
}

impl Response {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let mut fields = self.head.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(field, _)| field.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }
}

/// Makes a GET, or a POST of `body`. The headers go by standard input, since every user of a
/// machine can read a command line.
pub(crate) fn request(url: &str, headers: &[&str], body: Option<&str>) -> Result<Response> {
    ensure!(!headers.concat().contains(char::is_control), "a header has a control character");
    let (folder, mut input) = (tempfile::tempdir()?, tempfile::tempfile()?);
    headers.iter().try_for_each(|header| writeln!(input, "{header}"))?;
    input.rewind()?;

    let mut curl = Command::new("curl");
    // `--disable` must be first. It skips `.curlrc`, which could log the headers or follow redirects.
    curl.args(["--disable", "--silent", "--show-error", "--globoff", "--proto", "=http,https"]);
    curl.args(["--max-time", TIMEOUT_SECONDS, "--max-filesize", &MAX_BODY_BYTES.to_string()]);
    curl.args(["--header", "@-", "--header", "Expect:", "--suppress-connect-headers"]);
    curl.args(["--write-out", "%{http_code}", "--url", url]);
    let [head, answer, question] = ["head", "answer", "question"].map(|it| folder.path().join(it));
    curl.arg("--dump-header").arg(&head).arg("--output").arg(&answer);
    if let Some(body) = body {
        fs::write(&question, body)?;
        curl.arg("--data-binary").arg(format!("@{}", question.display()));
    }
    // Some releases of curl make no file for an empty answer.
    let answer = fs::File::create_new(answer)?;
    let output = curl.stdin(input).output().context("cannot run curl (apt-get install curl)")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());

    let status = String::from_utf8_lossy(&output.stdout).parse().context("curl gave no status")?;
    let mut body = Vec::new();
    answer.take(MAX_BODY_BYTES).read_to_end(&mut body)?;
    Ok(Response { status, head: String::from_utf8_lossy(&fs::read(head)?).into(), body })
}
