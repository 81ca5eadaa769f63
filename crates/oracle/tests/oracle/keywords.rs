//! Each keyword that the reader knows is modelled, or harmless for a reason, or named in the verdict.

use std::collections::BTreeSet;

use laneproof_ir::{Keyword, Position, Treatment};
use laneproof_oracle::{Judgement, Oracle};

use crate::function;

/// For each modelled keyword, a pair whose verdict it changes. It stands between `«` and `»`.
///
/// A line is a signature and a body, as [`function`] takes them. Alone, it is a replacement that adds the keyword
/// to its source. Before `=>` and a replacement's body, it is a source that the keyword lets become that.
const PAIRS: &[(Position, &str)] = &[
    (
        Position::OnValue,
        r#"
    i8 (ptr «align 16» %p); %r = load i8, ptr %p
    i8 (ptr «byval(i8)» %p); store i8 1, ptr %p | ret i8 0 => ret i8 0
    ptr (ptr «captures(address)» %p); ret ptr %p
    void (ptr «dead_on_return» %p); store i8 1, ptr %p => ret void
    void (ptr noalias «dead_on_unwind» %p); store i8 1, ptr %p | call void @use(i8 0) => call void @use(i8 0) | store i8 1, ptr %p
    i8 (ptr «dereferenceable(2)» %p); %r = load i8, ptr %p
    i8 (ptr «dereferenceable_or_null(2)» %p); %r = load i8, ptr %p
    void (ptr «initializes((0, 2))» %p); store i8 1, ptr %p
    i8 (i8 «inreg» %r); ret i8 %r
    i8 (ptr «noalias» %p, ptr %q); store i8 1, ptr %q | %r = load i8, ptr %p
    void (ptr «nocapture» %p); call void @write(ptr %p) | store ptr %p, ptr %p
    float (float «nofpclass(nan)» %r); ret float %r
    void (ptr «nofree» %p); call void @write(ptr %p)
    ptr (ptr «nonnull» %p); ret ptr %p
    i8 (i8 «noundef» %r); ret i8 %r
    i8 (i8 «range(i8 0, 9)» %r); ret i8 %r
    i8 (ptr «readnone» %p); %r = load i8, ptr %p
    void (ptr «readonly» %p); store i8 1, ptr %p
    i8 (i8 «returned» %a); %r = add i8 %a, 1
    i8 (i8 «signext» %r); ret i8 %r
    void (ptr «sret(i8)» %p); %a = load i8, ptr %p => %a = load i8, ptr %p | store i8 %a, ptr %p
    void (ptr «writable» dereferenceable(1) %p); ret void => %a = load i8, ptr %p | store i8 %a, ptr %p
    i8 (ptr «writeonly» %p); %r = load i8, ptr %p
    i8 (i8 «zeroext» %r); ret i8 %r
"#,
    ),
    (
        Position::OnFunction,
        r#"
    void () «argmemonly»; store i32 1, ptr @variable
    void () «inaccessiblemem_or_argmemonly»; store i32 1, ptr @variable
    void (ptr %p) «inaccessiblememonly»; store i8 1, ptr %p
    void (ptr %p); call void @write(ptr %p) «memory(read)»
    void (i1 %c) «mustprogress»; br label %l | l: | br i1 %c, label %l, label %e | e:
    void (); call void @use(i8 0) «nocallback»
    void () «nofree»; call void @use(i8 0)
    void () «norecurse»; call void @use(i8 0)
    i8 (i8 %a); %r = call i8 @twice(i8 %a) «noreturn»
    void (ptr %p) «nosync»; store atomic i8 1, ptr %p seq_cst, align 1
    void () «nounwind»; call void @use(i8 0)
    i8 (ptr %p) «readnone»; %r = load i8, ptr %p
    void (ptr %p) «readonly»; store i8 1, ptr %p
    i8 (i8 %a, i8 %b) «speculatable»; %r = udiv i8 %a, %b
    i8 () «vscale_range(2,2)»; %r = call i8 @llvm.vscale.i8() => ret i8 2
    void (i1 %c) «willreturn»; br label %l | l: | br i1 %c, label %l, label %e | e:
    i8 (ptr %p) «writeonly»; %r = load i8, ptr %p
    i1 (ptr %p) «null_pointer_is_valid»; %a = load i8, ptr %p | %r = icmp eq ptr %p, null => ret i1 false
"#,
    ),
    (
        Position::Quoted,
        r#"
    float (float %a) «"approx-func-fp-math"="true"»; %r = fdiv float %a, 3.0 => %r = fmul float %a, 0x3FD5555560000000
    float (float %a) «"denormal-fp-math"="preserve-sign,ieee"»; %r = fmul float %a, 0.5
    float (float %a) «"denormal-fp-math-f32"="ieee,positive-zero"»; %r = fmul float %a, 0x4630000000000000
    float (float %a) «"no-infs-fp-math"="true"»; %r = fadd float %a, 1.0
    float (float %a) «"no-nans-fp-math"="true"»; %r = fadd float %a, 1.0
    float (float %a) «"no-signed-zeros-fp-math"="true"»; %r = fadd float %a, 0.0
    float (float %a) «"unsafe-fp-math"="true"»; %r = fdiv float %a, 3.0 => %r = fmul float %a, 0x3FD5555560000000
"#,
    ),
    (
        Position::Metadata,
        r#"
    i8 (ptr %p, ptr %q); store i8 1, ptr %q, !noalias SCOPES | %r = load i8, ptr %p«, !alias.scope SCOPES»
    ptr (ptr %p); %r = load ptr, ptr %p«, !align !{i64 64}» | %q = getelementptr i8, ptr %r, i64 0 | store i8 1, ptr %r
    ptr (ptr %p); %r = load ptr, ptr %p«, !dereferenceable !{i64 8}»
    ptr (ptr %p); %r = load ptr, ptr %p«, !dereferenceable_or_null !{i64 8}»
    i8 (ptr %p, ptr %q); %r = load i8, ptr %p«, !invariant.load !{}» | store i8 1, ptr %q
    void (i1 %c); br label %l | l: | br i1 %c, label %l, label %e«, !llvm.loop !{!{!"llvm.loop.mustprogress"}}» | e:
    void (ptr %p, ptr %q); store i8 1, ptr %q«, !noalias SCOPES» | store i8 2, ptr %p, !alias.scope SCOPES
    float (ptr %p); %r = load float, ptr %p«, !nofpclass !{i32 3}»
    ptr (ptr %p); %r = load ptr, ptr %p«, !nonnull !{}»
    i8 (ptr %p); %r = load i8, ptr %p«, !noundef !{}»
    i8 (ptr %p); %r = load i8, ptr %p«, !range !{i8 0, i8 1, i8 2, i8 -1}»
    i8 (ptr %p, ptr %q); store i8 1, ptr %q, !tbaa INT | %r = load i8, ptr %p«, !tbaa FLOAT»
    void (ptr %p, ptr %q, ptr noalias %s); store i8 1, ptr %q, !tbaa INT | call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %s, i64 8, i1 false)«, !tbaa.struct !{i64 0, i64 8, FLOAT}»
"#,
    ),
    (
        Position::Marker,
        r#"
    void (ptr %p); store i8 1, ptr %p, !noalias SCOPES | «call void @llvm.experimental.noalias.scope.decl(metadata SCOPES)» | store i8 2, ptr %p, !alias.scope SCOPES => store i8 2, ptr %p
    void (); %p = alloca i8 | «tail» call void @write(ptr %p)
"#,
    ),
];

fn judged(before: (&str, &str), after: (&str, &str)) -> Judgement {
    let [before, after] = [before, after].map(|(signature, body)| {
        let tag = |name| {
            format!(
                "!{{!{{!\"{name}\", !{{!\"root\"}}}}, !{{!\"{name}\", !{{!\"root\"}}}}, i64 0}}"
            )
        };
        let body = body.replace("SCOPES", "!{!{!\"scope\", !{!\"domain\"}}}");
        function(signature, &body.replace("INT", &tag("int")).replace("FLOAT", &tag("float")))
    });
    Oracle::default().check_refinement(&before, &after)
}

/// The verdicts on a line with its keyword and without.
fn verdicts(line: &str) -> [Judgement; 2] {
    let (start, end) = (line.find('«').unwrap(), line.find('»').unwrap() + '»'.len_utf8());
    let (with, without) = (line.replace(['«', '»'], ""), [&line[..start], &line[end..]].concat());
    let bare = without.split_once("; ").unwrap();
    [&with, &without].map(|line| {
        let (signature, bodies) = line.split_once("; ").unwrap();
        match bodies.split_once(" => ") {
            Some((before, after)) => judged((signature, before), (signature, after)),
            None => judged(bare, (signature, bodies)),
        }
    })
}

#[test]
fn each_modelled_keyword_changes_a_verdict() {
    let (mut shown, mut idle) = (BTreeSet::new(), String::new());
    for (position, lines) in PAIRS {
        for line in lines.trim().lines().map(str::trim) {
            let marked = line.split(['«', '»']).nth(1).unwrap();
            let words = marked.split(|it: char| !it.is_alphanumeric() && !"._-".contains(it));
            let is_listed =
                |word: &&str| Keyword::all().any(|it| (it.position, it.word) == (*position, word));
            shown
                .insert(format!("{position:?} {}", words.into_iter().find(is_listed).expect(line)));
            let [with, without] = verdicts(line).map(|it| (it.is_judged(), it.failure().is_some()));
            idle.extend((with == without).then(|| format!("{line}: {with:?}\n")));
        }
    }
    assert!(idle.is_empty(), "{idle}");
    let modelled = Keyword::all().filter(|it| it.treatment == Treatment::Modelled);
    assert_eq!(
        BTreeSet::from_iter(modelled.map(|it| format!("{:?} {}", it.position, it.word))),
        shown
    );
}

/// A source, and a replacement that adds a keyword to it.
fn with_keyword(position: Position, word: &str) -> Option<String> {
    let (mut signature, mut body) = ("i8 (ptr %p)".to_owned(), "%r = load i8, ptr %p".to_owned());
    match position {
        Position::OnValue => signature = format!("i8 (ptr {word} %p)"),
        Position::OnFunction if ["align", "gc", "partition", "section"].contains(&word) => {
            signature += &format!(" {word} 4")
        }
        Position::OnFunction => signature += &format!(" {word}"),
        Position::Quoted => signature += &format!(" \"{word}\"=\"x\""),
        Position::Metadata => body += &format!(", !{word} !{{}}"),
        Position::Marker => return None,
    }
    let text = format!("define {} {{\n{body}\nret i8 %r\n}}", signature.replacen(' ', " @f", 1));
    let after = crate::module(&text);
    let before = function("i8 (ptr %p)", "%r = load i8, ptr %p");
    Some(match after.definitions()[0].body() {
        Ok(after) => format!("{:?}", Oracle::default().refines(&before, after)),
        Err(reason) => format!("Refused({reason})"),
    })
}

#[test]
fn each_other_keyword_is_harmless_for_a_reason_or_is_named() {
    let positions = [Position::OnValue, Position::OnFunction, Position::Quoted, Position::Metadata];
    let unknown = positions.map(|position| Keyword {
        position,
        word: "later_word",
        treatment: Treatment::Noted,
    });
    let mut seen = BTreeSet::new();
    for Keyword { position, word, treatment } in Keyword::all().chain(unknown) {
        assert!(seen.insert(format!("{position:?} {word}")), "{word} is listed twice");
        let start = match treatment {
            Treatment::Modelled => continue,
            Treatment::Harmless(reason) => {
                assert!(!reason.is_empty());
                "Proved"
            }
            Treatment::Noted | Treatment::Licence => "Tested",
            Treatment::Refused => "Refused",
        };
        let Some(said) = with_keyword(position, word) else { continue };
        assert!(
            said.starts_with(start) && (start == "Proved" || said.contains(word)),
            "{word}: {said}"
        );
    }
}

#[test]
fn a_difference_that_an_unmodelled_promise_may_allow_is_no_finding() {
    let twice = "%a = load i8, ptr %p, !invariant.group !{} | call void @write(ptr %p) | %r = load i8, ptr %p, !invariant.group !{}";
    let said =
        judged(("i8 (ptr %p)", twice), ("i8 (ptr %p)", "call void @write(ptr %p) | ret i8 7"));
    assert!(said.reason().is_some_and(|it| it.contains("`!invariant.group`")), "{said:?}");
}
