//! A mock of GitHub's issues API on loopback.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response, Server};

pub(crate) const TOKEN: &str = "ghp_secret0123";
const PAGE: usize = 100;

/// A status, headers and a body.
pub(crate) type Answer = (u16, Vec<String>, Value);

#[derive(Default)]
pub(crate) struct State {
    pub(crate) issues: Vec<Value>,
    /// What the next requests get in place of the usual answer, the last first.
    pub(crate) refusals: Vec<Answer>,
    pub(crate) requests: usize,
}

pub(crate) struct Mock {
    pub(crate) url: String,
    pub(crate) state: Arc<Mutex<State>>,
}

impl Mock {
    pub(crate) fn start() -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let url = format!("http://{}", server.server_addr());
        let mock = Self { url: url.clone(), state: Arc::default() };
        let state = mock.state.clone();
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let (status, headers, body) = state.lock().unwrap().answer(&url, &mut request);
                let mut response = Response::from_string(body.to_string()).with_status_code(status);
                headers.iter().for_each(|it| response.add_header(it.parse::<Header>().unwrap()));
                request.respond(response).unwrap();
            }
        });
        mock
    }
}

impl State {
    fn answer(&mut self, url: &str, request: &mut Request) -> Answer {
        self.requests += 1;
        let is_token =
            |it: &Header| it.field.equiv("authorization") && it.value.as_str().ends_with(TOKEN);
        if !request.headers().iter().any(is_token)
            || !request.url().starts_with("/repos/us/ours/issues")
        {
            return (404, vec![], json!({ "message": "Not Found" }));
        }
        if let Some(refusal) = self.refusals.pop() {
            return refusal;
        }
        if *request.method() == Method::Post {
            let mut issue: Value = serde_json::from_reader(request.as_reader()).unwrap();
            if issue["body"].as_str().unwrap().chars().count() > 65_536 {
                return (422, vec![], json!({ "message": "body is too long" }));
            }
            issue["html_url"] = format!("{url}/issues/{}", self.issues.len() + 1).into();
            self.issues.push(issue.clone());
            return (201, vec![], issue);
        }
        let page = request.url().split_once("&page=").map_or(1, |it| it.1.parse().unwrap());
        let next =
            format!("Link: <{url}/repos/us/ours/issues?state=all&page={}>; rel=\"next\"", page + 1);
        let newest_first = self.issues.iter().rev().skip((page - 1) * PAGE).take(PAGE);
        let links = Vec::from_iter((page * PAGE < self.issues.len()).then_some(next));
        (200, links, newest_first.cloned().collect())
    }
}
