//! The queries against LLVM's own answers.

use laneproof_mask::Mask;
use serde_json::{Map, Value};

use crate::mask;

#[test]
fn every_row_agrees() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../corpus/mask-facts.jsonl");
    let rows = std::fs::read_to_string(path).unwrap();
    assert!(rows.lines().count() > 14_000);
    for line in rows.lines() {
        let row: Value = serde_json::from_str(line).unwrap();
        let n = row["source_lanes"].as_u64().unwrap() as usize;
        let given = mask(n, &row["mask"].to_string());
        let facts: Map<String, Value> = (given.facts().iter())
            .map(|fact| (fact.name.into(), fact.value.to_string().parse().unwrap()))
            .collect();
        assert_eq!(Value::from(facts), row["facts"], "{line}");
        assert_eq!(given.commuted(), mask(n, &row["commuted"].to_string()), "{line}");
    }
}

fn names(mask: &Mask) -> String {
    mask.facts().iter().map(|fact| fact.name).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_the_list_of_facts_overlooks_stray_picks() {
    let stray = mask(4, "-1,0,3");
    assert!(names(&stray).contains("extract_subvector"));
    assert_eq!(stray.as_extract_subvector(), None);
    let stray = mask(1, "0,1,1");
    assert!(names(&stray).contains("insert_subvector"));
    assert_eq!(stray.as_insert_subvector(), None);
}

#[test]
fn a_mask_of_poison_reads_no_operand() {
    assert_eq!(
        names(&mask(4, "u,u,u,u")),
        "replication one_use_single_source interleave_2 deinterleave_2 deinterleave_3 \
         interleave_4 deinterleave_4"
    );
    for (n, lanes) in [(1, 1), (1, 2), (2, 1), (3, 6), (Mask::MAX_LANES, Mask::MAX_LANES)] {
        let poison = Mask::poison(n, lanes).unwrap();
        assert!(poison.is_all_poison());
        assert_eq!(poison.used_operands(), [false; 2]);
        assert!(!names(&poison).contains("identity"));
    }
}

#[test]
fn absurd_parameters_are_answered_with_no() {
    let zip = mask(4, "0,4,1,5");
    for factor in [0, usize::MAX] {
        assert_eq!(zip.as_interleave(factor), None);
        assert_eq!(zip.as_deinterleave(factor), None);
        assert_eq!(zip.as_bit_rotate(factor), None);
        assert_eq!(zip.widened(factor), None);
        assert!(zip.narrowed(factor).is_err());
        assert!(!zip.is_one_use_single_source(factor));
    }
}
