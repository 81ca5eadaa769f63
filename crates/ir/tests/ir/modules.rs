//! Definitions as written.

use laneproof_ir::{BlockId, Exit, Module, Op};

const FILE: &str = r#"target triple = "x86_64-linux-gnu"
define i8 @first(i8 %x) #0 {
  %r = call i8 @helper(i8 %x) ; not @second
  ret i8 %r
}
define internal fastcc i8 @helper(i8 %x) {
  ret i8 %x
}
define i8 @second(i8 %value) {
  %r = call i8 @llvm.ctpop.i8(i8 %value)
  ret i8 %r
}
attributes #0 = { nounwind "target-cpu"="haswell" }
"#;

#[test]
fn an_extract_holds_what_its_functions_need_and_no_other() {
    let module = Module::parse(FILE).unwrap();
    let first = Module::parse(module.extract(&[0])).unwrap();
    let names: Vec<_> = first.definitions().iter().map(|definition| definition.name()).collect();
    assert_eq!((names, first.triple()), (vec!["first", "helper"], Some("x86_64-linux-gnu")));
    assert!(module.extract(&[2]).contains("declare i8 @llvm.ctpop.i8(i8)"));
}

#[test]
fn headers_are_kept() {
    let module = Module::parse(FILE).unwrap();
    let [first, helper, second] = module.definitions() else { panic!("three definitions") };
    assert_eq!(first.string_attributes(), r#""target-cpu"="haswell""#);
    assert!(helper.is_internal() && helper.has_special_convention());
    assert!(!second.is_internal() && !second.has_special_convention());
    assert_eq!((second.line(), second.param_names()), (9, vec!["value"]));
}

#[test]
fn blocks_come_after_their_predecessors_whatever_the_text_says() {
    let module = Module::parse(
        "define i8 @f(i8 %x) {
           switch i8 %x, label %join [ i8 7, label %arm ]
         join:
           %r = phi i8 [ %y, %arm ], [ 1, %0 ], [ %never, %dead ]
           ret i8 %r
         dead:
           %never = add i8 1, 1
           br label %join
         arm:
           %y = add i8 %x, 1
           br label %join
         }",
    )
    .unwrap();
    let body = module.definitions()[0].body().unwrap();
    let labels: Vec<_> = body.blocks.iter().map(|block| block.label.as_str()).collect();
    assert_eq!(labels, ["0", "arm", "join"]);
    assert_eq!(body.blocks[2].exit, Exit::Return);
    assert_eq!(body[body.results[0]].op, Op::Phi([BlockId(1), BlockId(0)].into()));
}

#[test]
fn the_aggregates_of_calls_and_phis_are_taken_apart() {
    let module = Module::parse(
        "declare { i32, i1 } @pair()
         define i1 @f(ptr %p, ptr %q, i1 %c) {
         entry:
           %either = select i1 %c, ptr %p, ptr %q
           %made = call { i32, i1 } @pair()
           br label %join
         join:
           %same = phi { i32, i1 } [ %made, %entry ]
           %flag = extractvalue { i32, i1 } %same, 1
           ret i1 %flag
         }",
    )
    .unwrap();
    let body = module.definitions()[0].body().unwrap();
    let member = body[body.results[0]].operands[0];
    assert_eq!(body[member].op, Op::Member);
    assert_eq!(body.nodes[member.index() - 1].op, Op::Call("pair".into()));
}

#[test]
fn padding_is_what_no_member_holds() {
    let module = Module::parse("%pair = type { i32, i8 }\n%tight = type <{ i8, i32 }>\n").unwrap();
    assert_eq!(module.padding_of("{ i8, [2 x %pair] }"), Some(vec![1..4, 9..12, 17..20]));
    assert_eq!(module.padding_of("%tight"), Some(vec![]));
    assert_eq!(module.padding_of("%missing"), None);
}
