//! The reducer on blocks, loops, callees, attributes and scalable vectors.

use laneproof_cases::{Aim, Profile, reduce};
use laneproof_ir::{BinaryOp, Function, Op};

use crate::{general, sample};

fn reduce_by(function: &Function, fails: impl Fn(&Function) -> bool) -> Function {
    assert!(fails(function));
    reduce(function, &Aim::default(), &mut |candidates| {
        candidates.iter().for_each(|it| assert_eq!(it.verify(), Ok(())));
        candidates.iter().position(&fails)
    })
}

fn parse(text: &str) -> Function {
    Function::parse(text).unwrap()
}

fn multiplies(function: &Function) -> bool {
    let mut bodies = function.reachable().functions.into_values().chain([function]);
    bodies.any(|it| it.instructions().any(|node| node.op == Op::Binary(BinaryOp::Mul)))
}

#[test]
fn all_that_is_around_a_fault_goes() {
    let functions = sample(Profile::Optimizer, &general(), 2500);
    let failing =
        functions.iter().filter(|it| it.verify_straight_line().is_err() && multiplies(it));
    let failing: Vec<_> = failing.take(150).collect();
    assert_eq!(failing.len(), 150);
    for function in failing {
        let reduced = reduce_by(function, multiplies);
        let is_bare = reduced.verify_straight_line().is_ok() && reduced.header.is_none();
        assert!(is_bare && reduced.instructions().count() == 1, "{reduced}from\n{function}");
    }
}

#[test]
fn reduction_ends_whatever_the_answers() {
    let mut random = fastrand::Rng::with_seed(1);
    for function in sample(Profile::Backend, &general(), 100) {
        reduce(&function, &Aim::default(), &mut |candidates| {
            candidates.iter().for_each(|it| assert_eq!(it.verify(), Ok(())));
            random.bool().then(|| random.usize(candidates.len() * 3 / 4..candidates.len()))
        });
    }
}

const LOOP: &str = r#"
define void @f(ptr noalias readonly nonnull %p, ptr noalias %q, i64 %n) nounwind "a"="b" "target-cpu"="haswell" {
entry:
  %runs = icmp sgt i64 %n, 0
  br i1 %runs, label %head, label %end
head:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %from
  switch i32 %x, label %latch [ i32 1, label %one i32 2, label %two ]
one:
  %a = call i32 @magnitude(i32 %x)
  br label %latch
two:
  br label %latch
latch:
  %y = phi i32 [ %x, %head ], [ %a, %one ], [ 7, %two ]
  %to = getelementptr inbounds i32, ptr %q, i64 %i
  store i32 %y, ptr %to
  %next = add nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %head
end:
  ret void
}
define i32 @magnitude(i32 %x) {
entry:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %flip, label %end
flip:
  %flipped = mul i32 %x, -1
  br label %end
end:
  %r = phi i32 [ %x, %entry ], [ %flipped, %flip ]
  ret i32 %r
}"#;

#[test]
fn a_loop_that_is_needed_gets_short_and_keeps_what_it_needs() {
    // A fault in loops of four iterations or more that store an element each, without overlap.
    let fails = |function: &Function| {
        let is = |value, name: &str| function[value].op.name() == name;
        let is_long = |node: &laneproof_ir::Node| {
            let bound = function.constant(node.operands[1]).and_then(|it| it.lane(0).bits());
            let is_bound = |value| is(value, "parameter") || bound >= Some(4);
            let next = node.operands[0];
            let counts = |phi| is(phi, "phi") && function[phi].operands.contains(&next);
            is(next, "add") && counts(function[next].operands[0]) && is_bound(node.operands[1])
        };
        let mut tests = function.blocks.iter().filter_map(|block| block.exit.condition());
        let text = function.to_string();
        function.has_loop()
            && tests.any(|it| is(it, "icmp") && is_long(&function[it]))
            && ["noalias", "store"].iter().all(|word| text.contains(word))
    };
    let reduced = reduce_by(&parse(LOOP), fails);
    let text = reduced.to_string();
    assert!(reduced.blocks.len() == 3 && reduced.instructions().count() == 4, "{text}");
    assert!(text.contains(", 4\n") && text.contains(r#") "target-cpu"="haswell" {"#), "{text}");
    assert!(
        !["magnitude", "nonnull", "readonly", "nsw"].iter().any(|it| text.contains(it)),
        "{text}"
    );
}

#[test]
fn a_callee_with_blocks_is_inlined_into_a_loop() {
    let reduced = reduce_by(&parse(LOOP), |it| it.has_loop() && multiplies(it));
    assert!(reduced.symbols.is_none() && reduced.instructions().count() <= 4, "{reduced}");
}

#[test]
fn a_kernel_keeps_its_convention_its_immediates_and_its_aggregates() {
    let kernel = parse(
        "declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
        declare {i32, i1} @llvm.nvvm.shfl.sync.down.i32p(i32, i32, i32, i32)
        define ptx_kernel void @k(ptr %out) convergent nounwind {
        entry:
          %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
          %low = icmp ult i32 %id, 16
          br i1 %low, label %then, label %end
        then:
          %both = call {i32, i1} @llvm.nvvm.shfl.sync.down.i32p(i32 65535, i32 %id, i32 4, i32 31)
          %value = extractvalue {i32, i1} %both, 0
          %valid = extractvalue {i32, i1} %both, 1
          %r = select i1 %valid, i32 %value, i32 9
          %at = getelementptr i32, ptr %out, i32 %id
          store i32 %r, ptr %at
          br label %end
        end:
          ret void
        }",
    );
    let reduced = reduce_by(&kernel, |candidate| {
        let text = candidate.to_string();
        assert!(
            text.starts_with("define ptx_kernel void") && text.contains("convergent {")
                || text.contains("nounwind")
        );
        let call = text.lines().find(|line| line.contains("call") && line.contains("shfl"));
        let is_intact = |line: &str| {
            ["{ i32, i1 }", "(i32 65535, i32 ", "i32 4, i32 31)"].iter().all(|it| line.contains(it))
        };
        assert!(call.is_none_or(is_intact), "{text}");
        call.is_some() && text.contains("tid.x")
    });
    assert!(reduced.blocks.is_empty() && reduced.instructions().count() == 3, "{reduced}");
}

#[test]
fn a_scalable_vector_that_is_needed_gets_short() {
    let function = parse(
        "define <vscale x 16 x i8> @f(<vscale x 16 x i8> %x, <vscale x 16 x i8> %y) vscale_range(1,16) {
          %s = call <vscale x 16 x i8> @llvm.vector.splice.nxv16i8(<vscale x 16 x i8> %x, <vscale x 16 x i8> %y, i32 -9)
          %r = add <vscale x 16 x i8> %s, %x
          ret <vscale x 16 x i8> %r
        }",
    );
    let splices = |it: &Function| it.instructions().any(|node| node.op.name() == "vector.splice");
    let scalable = reduce_by(&function, |it| splices(it) && it.is_scalable());
    assert_eq!(scalable.result_types().next().unwrap().to_string(), "<vscale x 2 x i8>");
    assert!(!reduce_by(&function, splices).is_scalable());
}

#[test]
fn any_function_has_valid_neighbours() {
    let functions = crate::sample(laneproof_cases::Profile::Optimizer, &crate::general(), 300);
    let around = Vec::from_iter(functions.iter().flat_map(laneproof_cases::neighbours));
    assert!(around.len() > functions.len() && around.iter().all(|it| it.verify().is_ok()));
}
