//! The repository's own workflows, which no test can run.

fn settings(workflow: &str, key: &str) -> Vec<String> {
    let path = format!("{}/../../.github/workflows/{workflow}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let value = |line: &str| Some(line.trim().strip_prefix(key)?.strip_prefix(": ")?.into());
    text.lines().filter_map(value).collect()
}

#[test]
fn shards_are_downloaded_into_folders_of_their_own() {
    for workflow in ["fuzz.yml", "compilers.yml"] {
        assert_eq!(settings(workflow, "pattern"), ["findings-*"]);
        assert_eq!(settings(workflow, "merge-multiple"), [""; 0]);
    }
}

#[test]
fn every_target_has_a_shard() {
    let shards = settings("compilers.yml", "- { name").join("\n");
    for target in laneproof_exec::Target::ALL {
        assert!(shards.contains(&format!("-mtriple={}", target.triple)), "{target}");
    }
}

#[test]
fn the_gate_has_one_release_of_rust() {
    let [image] = &settings("gate.yml", "container")[..] else { panic!("one job has lints") };
    let minor = image.strip_prefix("rust:1.");
    assert!(minor.is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit())), "{image}");
}
