//! What testing reaches where no proof does: in loops and callees, and on long or hard inputs.

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Generator, Profile};
use laneproof_oracle::{Effort, Judgement, Options, Oracle};

use crate::module;

/// The judgement of the tester alone on `@src` and `@tgt`.
fn tested(text: &str) -> Judgement {
    let (pair, mut options) = (module(text), Options::default());
    options.only_tests = true;
    let [before, after] = ["src", "tgt"].map(|it| pair.definition(it).unwrap().body().unwrap());
    Oracle::new(options).check_refinement(before, after)
}

/// A function that sums, in `ty`, what `body` makes of each element `%v` as `%e`.
fn sum(name: &str, (element, ty): (&str, &str), body: &str) -> String {
    let result = if ty == "i64" { "bitcast" } else { "zext" };
    format!(
        "define i64 @{name}(ptr %p, i64 noundef %n) {{
         entry:
           br label %loop
         loop:
           %i = phi i64 [ 0, %entry ], [ %j, %loop ]
           %s = phi {ty} [ 0, %entry ], [ %t, %loop ]
           %a = getelementptr {element}, ptr %p, i64 %i
           %v = load {element}, ptr %a
           {body}
           %t = add {ty} %s, %e
           %j = add i64 %i, 1
           %c = icmp ult i64 %j, %n
           br i1 %c, label %loop, label %out
         out:
           %r = {result} {ty} %t to i64
           ret i64 %r
         }}\n"
    )
}

#[test]
fn a_narrow_sum_overflows() {
    let count =
        |name, ty| sum(name, ("i8", ty), &format!("%b = lshr i8 %v, 7\n%e = zext i8 %b to {ty}"));
    assert!(tested(&(count("src", "i64") + &count("tgt", "i16"))).failure().is_some());
    assert!(tested(&(count("src", "i64") + &count("tgt", "i32"))).failure().is_none());
}

#[test]
fn a_comparison_in_a_callee_in_a_loop_is_steered_to_its_other_side() {
    let callee = "define i64 @g(i64 %x) {
                    %m = mul i64 %x, 6364136223846793005
                    %k = xor i64 %m, 1442695040888963407
                    %c = icmp eq i64 %k, 81985529216486895
                    %r = select i1 %c, i64 0, i64 %x
                    ret i64 %r
                  }\n";
    let wide = ("i64", "i64");
    let pair =
        sum("src", wide, "%e = add i64 %v, 0") + &sum("tgt", wide, "%e = call i64 @g(i64 %v)");
    assert!(tested(&(pair + callee)).failure().is_some());
}

#[test]
fn a_note_names_what_was_never_reached_in_a_callee() {
    let pair = "define i64 @src(i64 noundef %x) {
                  ret i64 %x
                }
                define i64 @tgt(i64 noundef %x) {
                  %r = call i64 @g(i64 %x)
                  ret i64 %r
                }
                define i64 @g(i64 %x) {
                entry:
                  %m = mul i64 %x, %x
                  %c = icmp eq i64 %m, 2
                  %s = select i1 %c, i64 0, i64 %x
                  br i1 %c, label %never, label %out
                never:
                  br label %out
                out:
                  ret i64 %s
                }";
    assert_eq!(
        tested(pair).note().unwrap(),
        "no input reached %never in @g of the replacement; \
         no input was seen to take the true side of `select` 1 in @g of the replacement"
    );
}

#[test]
fn a_quotient_in_a_loop_gets_its_hardest_dividend() {
    let product = "%w = zext i64 %v to i128\n%m = mul i128 %w, 9903520205344319941
                   %h = lshr i128 %m, 93\n%e = trunc i128 %h to i64";
    let wide = ("i64", "i64");
    let pair = sum("src", wide, "%e = udiv i64 %v, 1000000011") + &sum("tgt", wide, product);
    assert!(tested(&pair).failure().is_some());
}

#[test]
fn a_thorough_search_confirms_what_a_brisk_one_finds() {
    let mut aim = Aim::default();
    (aim.general, aim.loop_share) = (true, 0);
    let (generator, mut rng) =
        (Generator::new(Profile::Optimizer, &aim).unwrap(), fastrand::Rng::with_seed(1));
    let [mut brisk, mut thorough] = [Effort::Brisk, Effort::Thorough].map(|effort| {
        let mut oracle = Oracle::default();
        oracle.options_mut().effort = effort;
        oracle
    });
    let mut found = 0;
    for _ in 0..3000 {
        let bytes = [(); 600].map(|()| rng.u8(..));
        let function = generator.function(&mut Unstructured::new(&bytes[32..]));
        let mutant = generator.mutate(&function, &mut Unstructured::new(&bytes[..32]));
        if brisk.refines(&function, &mutant).failure().is_some() {
            assert!(
                thorough.refines(&function, &mutant).failure().is_some(),
                "{function}\n{mutant}"
            );
            found += 1;
        }
    }
    assert!(found > 300, "{found}");
}
