//! Pairs that aim at false proofs and false findings.

use laneproof_oracle::{Judgement, Oracle};

use crate::{corpus_path, module};

/// A wrong pair is caught unless its header has `; at best:`, with a part of the note or the reason.
#[test]
fn no_pair_is_proved_or_blamed_falsely() {
    let (mut wrong, mut count) = (String::new(), 0);
    for entry in std::fs::read_dir(corpus_path("verdicts")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let header = |key: &str| text.lines().find_map(|line| line.strip_prefix(key));
        let pair = module(&text);
        let judgement = match ["src", "tgt"].map(|it| pair.definition(it).unwrap().body()) {
            [Ok(before), Ok(after)] => Oracle::default().check_refinement(before, after),
            [Err(reason), _] | [_, Err(reason)] => Judgement::Unsupported(reason.to_string()),
        };
        let is_right = match (header("; verdict: ").unwrap(), header("; at best: "), &judgement) {
            (_, Some(part), _) => {
                judgement.note().or(judgement.reason().cloned()).is_some_and(|it| it.contains(part))
            }
            ("differs", None, Judgement::Refuted(_)) => true,
            ("refines", None, Judgement::Proved | Judgement::Tested(_)) => true,
            _ => false,
        };
        if !is_right {
            let said =
                judgement.failure().map_or_else(|| format!("{judgement:?}"), ToString::to_string);
            wrong += &format!("{}: {said}\n", path.file_name().unwrap().display());
        }
        count += 1;
    }
    assert!(count >= 209 && wrong.is_empty(), "{wrong}");
}
