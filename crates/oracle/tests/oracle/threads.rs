//! Threads that are stepped one node at a time, over shared buffers.

use laneproof_ir::{Lane, Type, Value};
use laneproof_oracle::Flaw;
use laneproof_oracle::threads::{Behaviour, Code, Halt, Origin, Progress, Room, Threads, Word};

use crate::{function, lanes};

/// Starts a thread for each list of arguments. A buffer's bytes count up from 16 times its parameter.
fn with_threads<T>(
    behaviour: Behaviour,
    [signature, body]: [&str; 2],
    arguments: &[Vec<Lane>],
    then: impl FnOnce(&mut Threads<'_>) -> T,
) -> T {
    let (function, mut room) = (function(signature, body), Room::default());
    let code = Code::new(&function).unwrap();
    let contents = |param: usize, offset: i64| (16 * param as i64 + offset) as u8;
    then(&mut Threads::start(&code, &mut room, behaviour, arguments, contents).unwrap())
}

/// Steps a thread to a call or to its end, and gives the lanes that it passes there.
fn run(threads: &mut Threads<'_>, thread: usize) -> Result<Vec<Word>, Halt> {
    loop {
        if let Progress::Call(_, words) | Progress::Returned(words) = threads.step(thread)? {
            return Ok(words);
        }
    }
}

fn bits(words: &[Word]) -> Vec<Option<u128>> {
    words.iter().map(|it| it.bits()).collect()
}

#[test]
fn threads_share_buffers_and_keep_their_own_allocas() {
    let body = "%s = alloca i8 | store i8 %x, ptr %s | %at = getelementptr i8, ptr %q, i8 %x | %old = load i8, ptr %at
        %new = call i8 @llvm.exchange(i8 %old) | store i8 %new, ptr %at | %r = load i8, ptr %s";
    let arguments = [lanes([1, 0, 0]), lanes([0xfe, 0, 0])];
    for signature in ["i8 (i8 %x, ptr %p, ptr %q)", "ilp32 i8 (i8 %x, ptr %p, ptr %q)"] {
        with_threads(Behaviour::Plain, [signature, body], &arguments, |threads| {
            threads.write(2, 1, Word::exactly(99)).unwrap();
            let passed = [0, 1].map(|thread| run(threads, thread).unwrap()[0]);
            assert_eq!(bits(&passed), [Some(99), Some(30)]);
            for (thread, own) in [(0, 1), (1, 0xfe)] {
                threads.resume(thread, &[passed[1 - thread]]).unwrap();
                assert_eq!(bits(&run(threads, thread).unwrap()), [Some(own)]);
            }
            let accesses =
                threads.take_accesses().into_iter().map(|it| (it.param, it.bytes, it.is_store));
            assert_eq!(
                Vec::from_iter(accesses),
                [(2, 1..2, false), (2, -2..-1, false), (2, 1..2, true), (2, -2..-1, true)]
            );
            assert_eq!(bits(&threads.read(2, -2, Type::int(32)).unwrap()), [Some(0x1e20_1f63)]);
            assert_eq!(bits(&threads.read(1, 3, Type::int(8)).unwrap()), [Some(19)]);
            assert!(threads.read(0, 0, Type::int(8)).is_err());
        });
    }
}

#[test]
fn a_buffer_reaches_far_to_both_sides() {
    let body = "%at = getelementptr i8, ptr %q, i64 %i | %r = load i8, ptr %at";
    for (offset, is_within) in [(-1_i64 << 40, true), ((1 << 40) - 1, true), (1 << 40, false)] {
        let arguments = [lanes([0, 0, offset as u64 as u128])];
        let text = ["i8 (ptr %p, ptr %q, i64 %i)", body];
        assert_eq!(
            with_threads(Behaviour::Plain, text, &arguments, |it| run(it, 0).is_ok()),
            is_within
        );
    }
}

#[test]
fn no_buffer_lies_at_null_and_a_broken_range_is_named() {
    let text = ["i1 (ptr %p)", "%r = icmp eq ptr %p, null"];
    let is_null = with_threads(Behaviour::Plain, text, &[lanes([0])], |it| run(it, 0).unwrap());
    assert_eq!(bits(&is_null), [Some(0)]);
    with_threads(
        Behaviour::Every,
        ["i8 (i8 range(i8 0, 2) %x)", "ret i8 %x"],
        &[lanes([3])],
        |threads| {
            let word = run(threads, 0).unwrap()[0];
            assert!(threads.origin(word).unwrap().to_string().starts_with("a broken range"));
        },
    );
}

#[test]
fn a_thread_says_where_it_is() {
    let body =
        "e: | %y = add i8 %x, %x | br label %next | next: | %r = call i8 @twice(i8 %y) | ret i8 %r";
    with_threads(Behaviour::Plain, ["i8 (i8 %x)", body], &[lanes([3])], |threads| {
        assert_eq!(threads.upcoming(0).unwrap().1, Value::at(1));
        let mut log = Vec::new();
        for _ in 0..5 {
            let progress = threads.step(0).unwrap();
            log.push(format!(
                "{progress:?} {}, {} deep",
                threads.place(0),
                threads.positions(0).count()
            ));
        }
        let expected = [
            "Stepped at %e in @f, 1 deep",
            "Jumped at %next in @f, 1 deep",
            "Stepped in @twice, 2 deep",
            "Stepped in @twice, 2 deep",
            "Stepped at %next in @f, 1 deep",
        ];
        assert_eq!(log, expected);
        assert!(threads.upcoming(0).is_none());
        assert_eq!(bits(&threads.words(0, Value::at(2))), [Some(12)]);
    });
}

#[test]
fn an_undefined_word_names_its_cause() {
    let flag = "a broken flag, or an amount or index out of range in @f";
    for (body, expected) in [
        ("ret i8 %x", Some("an argument")),
        ("%r = add i8 %x, 1", None),
        ("%r = add i8 %x, undef", Some("an undef or poison constant in @f")),
        (
            "br label %b | b: | %r = add i8 %x, poison",
            Some("an undef or poison constant at %b in @f"),
        ),
        ("%s = shl i8 %x, 9 | %r = add i8 undef, %s", Some(flag)),
        ("%r = shl i8 undef, 9", Some(flag)),
        ("%r = freeze i8 poison", Some("a freeze of undef or poison in @f")),
        ("%s = alloca i8 | %r = load i8, ptr %s", Some("memory that holds no value in @f")),
        (
            "%f = fdiv nnan half 0.0, 0.0 | %v = bitcast half %f to <2 x i8> | %r = extractelement <2 x i8> %v, i32 0",
            Some("a NaN, a subnormal or fast-math flags in @f"),
        ),
    ] {
        with_threads(Behaviour::Every, ["i8 (i8 %x)", body], &[lanes([3])], |threads| {
            let word = run(threads, 0).unwrap()[0];
            assert_eq!(
                threads.origin(word).map(|it| it.to_string()).as_deref(),
                expected,
                "{body}"
            );
        });
    }
}

#[test]
fn a_broken_noundef_is_named_and_the_thread_goes_on() {
    for (signature, body, expected) in [
        ("i8 (i8 noundef %x, i8 noundef %u)", "ret i8 %x", "argument 2 of @f"),
        ("i8 (i8 noundef range(i8 0, 2) %x, i8 %u)", "ret i8 %x", "argument 1 of @f"),
        ("noundef i8 (i8 %x, i8 %u)", "ret i8 %u", "the result of @f"),
        (
            "i8 (i8 %x, i8 %u)",
            "%r = call i8 @llvm.own(i8 %u, i8 noundef %x, i8 noundef %u)",
            "argument 3 of @llvm.own",
        ),
        ("i8 (i8 %x, i8 %u)", "%r = call noundef i8 @llvm.own(i8 %x)", "the result of @llvm.own"),
    ] {
        with_threads(
            Behaviour::Plain,
            [signature, body],
            &[vec![Lane::Bits(3), Lane::Undef]],
            |threads| {
                let mut breaches = Vec::from_iter(threads.take_breach(0));
                loop {
                    let progress = threads.step(0).unwrap();
                    breaches.extend(threads.take_breach(0));
                    match progress {
                        Progress::Call(..) => threads.resume(0, &[Word::POISON]).unwrap(),
                        Progress::Returned(_) => break,
                        _ => {}
                    }
                    breaches.extend(threads.take_breach(0));
                }
                assert_eq!(Vec::from_iter(breaches.iter().map(|it| &*it.subject)), [expected]);
            },
        );
    }
}

#[test]
fn a_halt_says_why() {
    let halt = |body| {
        with_threads(Behaviour::Every, ["void ()", body], &[Vec::new()], |it| {
            run(it, 0).unwrap_err()
        })
    };
    assert!(
        matches!(halt("%d = udiv i8 1, 0"), Halt::Undefined(why, None) if why.contains("division"))
    );
    assert!(
        matches!(halt("br i1 poison, label %a, label %a | a: | ret void"), Halt::Undefined(_, Some(it)) if it.is_poison())
    );
    assert!(matches!(halt("call void @read(ptr noundef poison)"), Halt::UndefinedPointer));
    assert!(
        matches!(halt("br label %l | l: | br label %l | x: | ret void"), Halt::Undecided(why) if why.contains("steps"))
    );
    let hidden = "%s = alloca i8 | %a = ptrtoint ptr %s to i8 | %d = udiv i8 1, %a";
    assert!(matches!(halt(hidden), Halt::Undecided(why) if why.contains("not determined")));
}

#[test]
fn what_threads_cannot_run_is_refused() {
    for (signature, body, reason) in [
        ("i32 ()", "%r = load i32, ptr @variable", Some("the global variable @variable")),
        ("void (<vscale x 2 x i8> %v)", "", Some("a scalable vector")),
        ("void (<2 x ptr> %v)", "", Some("a parameter that is a vector of pointers")),
        ("i16 (<2 x i8> %v)", "%r = load i16, ptr @table", None),
    ] {
        assert_eq!(Code::new(&function(signature, body)).err().as_deref(), reason);
    }
}

#[test]
fn a_plain_run_shows_one_value_where_a_source_allows_several() {
    for (body, plain) in [
        ("%r = fdiv float 0.0, 0.0", 0x7fc0_0000),
        ("%r = fmul nsz float -1.0, 0.0", 0x8000_0000),
        ("%r = fdiv fast float 1.0, 3.0", (1.0_f32 / 3.0).to_bits()),
        ("%r = freeze float poison", 0),
    ] {
        let result = |behaviour| {
            with_threads(behaviour, ["float ()", body], &[Vec::new()], |it| run(it, 0).unwrap()[0])
        };
        assert_eq!(
            bits(&[result(Behaviour::Plain), result(Behaviour::Every)]),
            [Some(plain.into()), None],
            "{body}"
        );
    }
}

#[test]
fn a_derived_word_is_as_undefined_as_its_operands() {
    let (one, undef) = (Word::exactly(1), Word::of(Lane::Undef, 8));
    let open = Word::derived(0x35, 0x0f, [one, undef]);
    assert!(
        open.is_undef() && open.is_determined() && !open.is_poison() && open.least_bits() == 0x30
    );
    assert!(!Word::derived(0x35, 0x0f, [one]).is_undef() && !Word::UNDETERMINED.is_determined());
    assert_eq!(Word::derived(0x35, 0, [undef]).bits(), Some(0x35));
    assert!(
        Word::worst([undef, Word::POISON, one]).unwrap().is_poison()
            && Word::worst([one]).is_none()
    );
    assert!(Word::worst([Word::derived(0, 1, []), undef]).unwrap().is_undef());
    with_threads(Behaviour::Every, ["void ()", ""], &[], |threads| {
        let cause = Origin::Cause("an inactive lane", None);
        let poison = threads.with_origin(undef, cause).into_poison();
        let derived = Word::derived(0, 0, [undef, poison]);
        assert!(derived.is_poison() && threads.origin(derived) == Some(cause));
        let flaws = [Word::exactly(0x3a), one, undef, poison].map(|it| threads.flaw(open, it));
        assert_eq!(
            flaws,
            [None, Some(Flaw::WrongValue), Some(Flaw::MorePoison), Some(Flaw::MorePoison)]
        );
    });
}
