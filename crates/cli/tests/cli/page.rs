//! `report --html`, in a real browser. Starting one is dear, so one test goes through the page.

use serde_json::json;

use crate::browser::Browser;
use crate::support::{CRASHES, Desk, WRONG, corpus};

const MARKUP: &str = "</script><img src=x onerror=document.title='owned'><!--<script>";

/// The first release's three findings, a new miscompile, and a crash with markup in all its text.
fn desk_with_page() -> (Desk, String) {
    let desk = Desk::new();
    desk.shell(&format!("cp -r '{}' old", corpus("formats/1")));
    desk.find(WRONG, "odd");
    desk.shell("sed -i 's/i8/i63/g' odd/*/repro.ll");
    desk.install(
        "faulty-opt",
        &desk.read("faulty-opt").replace("@everyone", &MARKUP.replace('\'', "")),
    );
    let folder = desk.find(CRASHES, "crash");
    let mut record = desk.record(&folder);
    for field in ["title", "pass", "origin"] {
        record[field] = MARKUP.into();
    }
    record["issue"] = "javascript:document.title='owned'".into();
    record["compiler"]["command"] = json!(["opt", format!("-mtriple={MARKUP}")]);
    desk.write(format!("{folder}/finding.json"), record.to_string());
    desk.run(0, "report odd crash old --html page.html").says("5 findings");
    let report = desk.read(format!("{folder}/report.md"));
    (desk, report)
}

#[test]
#[ignore = "needs chromium"]
fn the_page_works_wide_and_narrow_and_text_stays_text() {
    let (desk, crash_report) = desk_with_page();
    let (browser, page) = (Browser::start(), desk.path("page.html"));
    let subjects = || {
        let titles = browser.texts(".row .title");
        Vec::from_iter(titles.iter().map(|it| it[..4].to_owned())).join(" ")
    };

    // Open findings by rank, then the filed one and the one that is set aside.
    browser.open(&page, "", 1280, "light");
    assert_eq!(subjects(), "warp comb opt: </sc opt:");
    assert!(browser.texts("#list > h2")[1].starts_with("Faults that need undef or an odd width"));
    assert_eq!(browser.texts("#plot path"), ["wrong-value", "crash"]);
    let light = browser.value("getComputedStyle(document.body).backgroundColor");

    // The first release stored no drawing.
    browser.press("body", "j");
    let route = |side| format!("document.querySelector('.wrong .{side} path').dataset.from");
    assert_eq!(["expected", "actual"].map(|side| browser.value(&route(side))), ["0,1", "0,0"]);
    assert!(browser.texts("#detail pre")[0].contains("= shufflevector <3 x i8> %a"));

    for (filter, value, left) in [
        ("target", "x86_64", "opt:"),
        ("pass", "combine: shuffle-of-shuffles", "comb"),
        ("state", "open", "warp comb opt:"),
        ("kind", "crash", "</sc"),
    ] {
        browser.click(&format!("#{filter} [value='{value}']"));
        assert_eq!(subjects(), left, "{filter}");
        browser.click(&format!("#{filter} [value='']"));
    }
    browser.press("#search", "ONERROR");
    assert_eq!(browser.texts("#count"), ["1 of 5 findings"]);
    assert_eq!(browser.texts("#plot path"), ["crash"]);

    assert_eq!(browser.texts("#detail > h2"), [MARKUP]);
    assert!(browser.texts("#detail pre").concat().contains("```\n</script><img"));
    assert_eq!(browser.value("document.querySelectorAll('img, a').length"), 0);
    assert_eq!(browser.value("document.title"), "Laneproof findings");
    browser.post(
        "/permissions",
        json!({ "descriptor": { "name": "clipboard-read" }, "state": "granted" }),
    );
    browser.click("#copy");
    assert_eq!(browser.value("navigator.clipboard.readText()"), crash_report);

    // On a phone a finding opens under its row, here the one that the address names.
    browser.open(&page, "#finding=a419da85d9956ca3", 360, "dark");
    assert!(browser.texts("[aria-current] + #detail figcaption")[0].contains("should be 2"));
    assert_eq!(browser.value("document.documentElement.scrollWidth <= innerWidth"), true);
    assert_ne!(browser.value("getComputedStyle(document.body).backgroundColor"), light);
    browser.click("[aria-current]");
    assert_eq!(browser.texts("#detail"), [""]);

    desk.shell("mkdir none many");
    desk.run(0, "report none --html page.html");
    browser.open(&page, "", 1280, "light");
    assert_eq!(browser.texts("#list"), ["There are no findings."]);
    desk.shell("for n in $(seq 150); do ln -s ../$(echo old/combine-*) many/$n; done");
    desk.run(0, "report many --html page.html");
    browser.open(&page, "", 1280, "light");
    assert_eq!(browser.texts("#count"), ["150 findings, in 1 group"]);
    assert_eq!(
        (browser.texts(".row").len(), browser.texts(".fold")),
        (1, vec!["149 like it".into()])
    );
    browser.click(".fold");
    assert_eq!(
        (browser.texts(".row").len(), browser.texts("#more")),
        (100, vec!["50 more".into()])
    );
    browser.value("document.querySelector('#more').click()");
    assert_eq!(browser.texts(".row").len(), 150);
    assert_eq!(browser.log(), json!([]));
}

#[test]
fn a_page_that_cannot_be_written_is_an_error() {
    let old = corpus("formats/1");
    Desk::new().run(2, &format!("report '{old}' --html none/page.html")).says("none/page.html");
}
