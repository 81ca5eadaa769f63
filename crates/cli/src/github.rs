//! The two things that `send` asks of GitHub's REST API: is a text there, and file an issue.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use ureq::http::Response;
use ureq::{Agent, Body};

/// The list is read back this many pages. Search covers older issues, but lags behind new ones.
const LISTED_PAGES: usize = 30;
/// A rate limit that ends sooner than this is waited out.
const LONGEST_WAIT: Duration = Duration::from_secs(90);
const TRIES: usize = 3;

#[derive(Deserialize)]
struct Issue {
    html_url: String,
    title: Option<String>,
    body: Option<String>,
    /// The list of issues has pull requests too, and only they have this.
    pull_request: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Matches {
    items: Vec<Issue>,
}

/// One repository's issues.
pub(crate) struct Tracker {
    agent: Agent,
    api: String,
    repository: String,
    token: String,
}

/// Checks the form `OWNER/REPO`, since it becomes part of a URL.
pub(crate) fn repository(text: &str) -> Result<String, String> {
    let is_name = |name: &str| {
        !matches!(name, "" | "." | "..")
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    match text.split_once('/') {
        Some((owner, name)) if is_name(owner) && is_name(name) => Ok(text.into()),
        _ => Err("expected OWNER/REPO".into()),
    }
}

impl Tracker {
    pub(crate) fn from_environment(repository: &str) -> Result<Self> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let token = variable("GITHUB_TOKEN").context("GITHUB_TOKEN is not set")?;
        let api = variable("GITHUB_API_URL").unwrap_or_else(|| "https://api.github.com".into());
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(Duration::from_secs(60)))
            .user_agent(concat!("laneproof/", env!("CARGO_PKG_VERSION")))
            .accept("application/vnd.github+json");
        Ok(Self {
            agent: config.build().into(),
            api: api.trim().trim_end_matches('/').into(),
            repository: repository.into(),
            token: token.trim().into(),
        })
    }

    /// The address of an issue, open or closed, that holds this fingerprint.
    pub(crate) fn find(&self, fingerprint: &str) -> Result<Option<String>> {
        let holder = |issues: Vec<Issue>| {
            let holds = |issue: &Issue| {
                [&issue.title, &issue.body].into_iter().flatten().any(|it| it.contains(fingerprint))
            };
            issues
                .into_iter()
                .filter(|it| it.pull_request.is_none())
                .find(holds)
                .map(|issue| self.redacted(&issue.html_url))
        };
        let mut url = format!("{}?state=all&per_page=100", self.issues_url());
        for _ in 0..LISTED_PAGES {
            let mut response = self.request(&url, None)?;
            let next = next_page(&response);
            match (holder(self.json(&mut response)?), next) {
                (None, Some(next)) => url = next,
                (found, _) => return Ok(found),
            }
            ensure!(
                url.starts_with(&format!("{}/", self.api)),
                "the next page of issues is on another server, which must not get the token"
            );
        }
        let (api, repository) = (&self.api, &self.repository);
        let url = format!("{api}/search/issues?q={fingerprint}+repo:{repository}+is:issue");
        Ok(holder(self.json::<Matches>(&mut self.request(&url, None)?)?.items))
    }

    /// Files an issue and returns its address.
    pub(crate) fn file(&self, title: &str, body: &str) -> Result<String> {
        let issue = serde_json::json!({ "title": title, "body": body }).to_string();
        let filed: Issue = self.json(&mut self.request(&self.issues_url(), Some(&issue))?)?;
        Ok(self.redacted(&filed.html_url))
    }

    fn issues_url(&self) -> String {
        format!("{}/repos/{}/issues", self.api, self.repository)
    }

    /// Only a rate limit is tried again: after any other failure the issue may have been filed.
    fn request(&self, url: &str, post: Option<&str>) -> Result<Response<Body>> {
        let authorization = format!("Bearer {}", self.token);
        let mut tries = 1..;
        loop {
            let sent = match post {
                None => self.agent.get(url).header("Authorization", &authorization).call(),
                Some(json) => (self.agent.post(url).header("Authorization", &authorization))
                    .content_type("application/json")
                    .send(json),
            };
            let mut response = match sent {
                Ok(response) if response.status().is_success() => return Ok(response),
                Ok(response) => response,
                Err(error) => bail!(self.redacted(&format!("cannot reach {}: {error}", self.api))),
            };
            match rate_limit(&response) {
                Some(wait) if wait <= LONGEST_WAIT && tries.next() < Some(TRIES) => {
                    crate::output::warn(format_args!(
                        "GitHub's rate limit: waiting {} s",
                        wait.as_secs()
                    ));
                    std::thread::sleep(wait);
                }
                Some(wait) => bail!("GitHub's rate limit: try again in {} s", wait.as_secs()),
                None => {
                    let answer: serde_json::Value = self.json(&mut response).unwrap_or_default();
                    let message = answer["message"].as_str().unwrap_or("no message");
                    bail!(
                        self.redacted(&format!("GitHub answered {}: {message}", response.status()))
                    );
                }
            }
        }
    }

    fn json<T: for<'a> Deserialize<'a>>(&self, response: &mut Response<Body>) -> Result<T> {
        // A page of a hundred issues can pass the reader's default limit of 10 MB.
        let reader = response.body_mut().with_config().limit(64 << 20).reader();
        serde_json::from_reader(std::io::BufReader::new(reader)).or_else(|error| {
            bail!(self.redacted(&format!("GitHub's answer is not what its API describes: {error}")))
        })
    }

    /// A server may echo the token.
    fn redacted(&self, text: &str) -> String {
        text.replace(&self.token, "[token]")
    }
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn next_page(response: &Response<Body>) -> Option<String> {
    let link = header(response, "link")?.split('<').find(|link| link.contains("rel=\"next\""))?;
    Some(link.split_once('>')?.0.into())
}

/// How long GitHub asks us to wait, if this answer is a rate limit.
fn rate_limit(response: &Response<Body>) -> Option<Duration> {
    let status = response.status().as_u16();
    let seconds = |name| header(response, name)?.parse().ok().map(Duration::from_secs);
    let until_reset = || {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).ok()?;
        let spent = header(response, "x-ratelimit-remaining") == Some("0");
        Some(
            seconds("x-ratelimit-reset").filter(|_| spent)?.saturating_sub(now)
                + Duration::from_secs(1),
        )
    };
    let stated = seconds("retry-after").or_else(until_reset);
    match status {
        403 => stated,
        429 => stated.or(Some(Duration::from_secs(60))),
        _ => None,
    }
}
