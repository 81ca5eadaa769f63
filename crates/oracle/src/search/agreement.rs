//! Holds the plain domain against the definition, on generated functions and the tester's inputs.

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Generator, Profile};
use laneproof_ir::{ByteOrder, Function};

use super::{Contents, Tester};
use crate::environment::Environment;
use crate::interpret::{Choices, Interpreter, Pace, RunConfig};
use crate::options::Options;
use crate::program::{Interface, Layout, Program};

/// All that the tester reads of a run.
fn seen(run: &Interpreter) -> impl PartialEq + std::fmt::Debug {
    let listed = Vec::from_iter(run.outputs.cells.iter().map(|it| run.lanes.listed(it)));
    (&run.outputs, listed, &run.visits, run.steps, &run.lanes.frozen, run.lanes.extra_work)
}

/// Gives the number of inputs on which `function` came to its end.
fn check(function: &Function, rounds: usize) -> usize {
    let (mut layout, mut interface) = (Layout::default(), Interface::default());
    if layout.assign(function, Environment::default()).is_err() {
        return 0;
    }
    interface.describe(function, [Some(&layout), None]).unwrap();
    let program = Program { function, layout: &layout, interface: &interface };
    let mut testers =
        [Pace::Fast, Pace::Definition].map(|pace| Tester { pace, ..Tester::default() });
    testers.iter_mut().for_each(|it| it.prepare(program, None));
    let ends = |&round: &usize| {
        let outcomes = testers.each_mut().map(|tester| {
            tester.draw(program, round, u32::from(round % 5 == 4));
            if round % 3 == 2 {
                let options = Options { undef_inputs: true, ..Options::default() };
                tester.poison_lanes(program, round / 3, options);
                tester.sampler.poison_one_in = 8;
            } else if round % 6 == 1 {
                tester.steer_source(program, super::Aim::Anything);
            }
            let as_source = tester.close_and_run(program, Contents::Drawn);
            let config = RunConfig {
                input: &tester.input,
                source: function,
                script: None,
                choices: Choices::One(round as u64),
                limit: program.work() + tester.extra_steps,
                pace: tester.pace,
            };
            (as_source, as_source.and_then(|()| tester.replacement.run(program, config)))
        });
        let [fast, slow] = &testers;
        assert_eq!((outcomes[0], &fast.input), (outcomes[1], &slow.input), "{function}");
        let runs = [
            (outcomes[0].0, &fast.source, &slow.source),
            (outcomes[0].1, &fast.replacement, &slow.replacement),
        ];
        for (_, ours, theirs) in runs.into_iter().filter(|it| it.0.is_ok()) {
            assert_eq!(seen(ours), seen(theirs), "{function}\n{:?}", fast.input);
        }
        outcomes[0].1.is_ok()
    };
    (0..rounds).filter(ends).count()
}

/// Seeded functions of the whole IR, in both byte orders.
pub(crate) fn generated() -> Vec<Function> {
    let (mut random, mut bytes) = (fastrand::Rng::with_seed(1), [0; Generator::ENOUGH_BYTES]);
    let mut functions = Vec::new();
    for profile in [Profile::Optimizer, Profile::Backend] {
        for byte_order in [ByteOrder::Little, ByteOrder::Big] {
            let mut aim = Aim::default();
            (aim.general, aim.explicit_lengths, aim.byte_order) = (true, true, byte_order);
            (aim.loop_share, aim.slp_share, aim.features) = (10, 10, vec!["ssse3".into()]);
            let whole = Generator::new(profile, &aim).unwrap();
            for generator in (0..40).map(|batch| whole.varied(batch)) {
                functions.extend((0..25).map(|_| {
                    random.fill(&mut bytes);
                    generator.function(&mut Unstructured::new(&bytes))
                }));
            }
        }
    }
    functions
}

#[test]
fn both_domains_give_the_same_on_generated_functions() {
    let ended: usize = generated().iter().map(|it| check(it, 18)).sum();
    assert!(ended > 40_000, "{ended} runs came to their end");
}

/// What these give depends on where their objects lie, so an open run cannot stand for a closed one.
#[test]
fn both_domains_give_the_same_where_addresses_show() {
    for body in [
        "store ptr %p, ptr %p, align 1\n %r = load i64, ptr %p, align 1",
        "store i8 1, ptr %p\n %r = ptrtoint ptr %p to i64",
        "%q = getelementptr inbounds i64, ptr %p, i64 9\n %f = freeze ptr %q\n %r = load i64, ptr %p",
    ] {
        let text = format!("define i64 @f(ptr %p) {{\n {body}\n ret i64 %r\n}}");
        assert!(check(&Function::parse(&text).unwrap(), 6) > 0, "{text}");
    }
}

#[test]
fn both_domains_give_the_same_on_vectorized_loops() {
    let module =
        laneproof_ir::Module::parse(include_str!("../../../../corpus/loops/after.ll")).unwrap();
    for definition in module.definitions() {
        assert!(check(definition.body().unwrap(), 24) > 0, "{}", definition.name());
    }
}

/// Each iteration makes a new box, and one that is made before the loop is read after it.
#[test]
fn boxes_outlive_the_dropping_of_others() {
    let function = Function::parse(
        "define i128 @f(i128 noundef %x) {
         entry:
           %early = or i128 %x, 18446744073709551616
           br label %loop
         loop:
           %i = phi i32 [ 0, %entry ], [ %next, %loop ]
           %sum = phi i128 [ %early, %entry ], [ %more, %loop ]
           %more = add i128 %sum, %early
           %next = add i32 %i, 1
           %again = icmp ult i32 %next, 9000
           br i1 %again, label %loop, label %end
         end:
           %r = xor i128 %more, %early
           ret i128 %r
         }",
    );
    assert_eq!(check(&function.unwrap(), 4), 4);
}
