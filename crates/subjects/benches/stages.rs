//! Each stage of the pipeline, in cases a second on one thread. `ci/figures` times whole commands.
#![expect(missing_docs, reason = "criterion's macros define a public function")]

use std::hint::black_box;
use std::num::NonZeroUsize;

use arbitrary::Unstructured;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use laneproof_cases::{Aim, Generator, Profile};
use laneproof_ir::{Function, Module, Pointers, Printer};
use laneproof_lower::{Budget, Target, lower};
use laneproof_oracle::{Effort, Options, Oracle};
use laneproof_pipeline::{Campaign, Harness, Settings, Spec, TriageOptions};
use laneproof_rewrite::Pass;
use laneproof_subjects::Builtin;

const CASES: usize = 1000;

fn generate(generator: &Generator) -> Vec<Function> {
    let (mut random, mut bytes) = (fastrand::Rng::with_seed(1), [0; Generator::ENOUGH_BYTES]);
    let function = |_| {
        random.fill(&mut bytes);
        generator.function(&mut Unstructured::new(&bytes))
    };
    (0..CASES).map(function).collect()
}

fn print(functions: &[Function]) -> String {
    let mut printer = Printer::new(Pointers::Opaque);
    (0..)
        .zip(functions)
        .for_each(|(n, function)| _ = printer.add_named(function, &format!("f{n}")));
    printer.to_string()
}

fn stages(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("stage");
    group.throughput(Throughput::Elements(CASES as u64));
    let mut bench = |name: &str, run: &mut dyn FnMut()| {
        group.bench_function(name, |bencher| bencher.iter(&mut *run));
    };
    let generator = |profile| Generator::new(profile, &Aim::default()).unwrap();

    let optimizer = generator(Profile::Optimizer);
    let functions = generate(&optimizer);
    let text = print(&functions);
    bench("generate", &mut || _ = black_box(generate(&optimizer)));
    bench("print", &mut || _ = black_box(print(&functions)));
    bench("read", &mut || _ = black_box(Module::parse(text.as_str())));

    for (pass, profile) in [
        (Pass::Combine, Profile::Combine),
        (Pass::Commute, Profile::Commute),
        (Pass::Fold, Profile::Fold),
        (Pass::Funnel, Profile::Funnel),
    ] {
        let (generator, mut options) = (generator(profile), Options::default());
        options.effort = Effort::Quick;
        let (before, mut oracle) = (generate(&generator), Oracle::new(options));
        bench(&format!("generate, {}, judge", pass.name()), &mut || {
            let judge = |old: &Function| oracle.refines(old, &pass.run(old).function);
            generate(&generator).iter().map(judge).for_each(|it| _ = black_box(it));
        });
        let rewrite = || Vec::from_iter(before.iter().map(|function| pass.run(function).function));
        let after = rewrite();
        bench(pass.name(), &mut || _ = black_box(rewrite()));
        bench(&format!("judge {}", pass.name()), &mut || {
            before
                .iter()
                .zip(&after)
                .for_each(|(old, new)| _ = black_box(oracle.refines(old, new)));
        });
    }

    let functions = generate(&generator(Profile::Lower));
    for target in Target::ALL {
        for budget in [Budget::Quick, Budget::Full] {
            bench(&format!("lower {} {budget:?}", target.name()), &mut || {
                functions
                    .iter()
                    .for_each(|function| _ = black_box(lower(function, target, budget)));
            });
        }
    }
}

/// Generated, put through the subject, executed where it is machine code, and judged.
fn campaigns(criterion: &mut Criterion) {
    let (out, mut campaign) = (tempfile::tempdir().unwrap(), Campaign::default());
    campaign.cases = Some(20_000);
    let mut group = criterion.benchmark_group("campaign");
    group.throughput(Throughput::Elements(20_000)).sample_size(10);
    let spec = |subject| std::sync::Arc::new(subject) as std::sync::Arc<dyn Spec>;
    let alone = Builtin::defaults().map(|subject| (subject.name(), vec![spec(subject)]));
    for (name, specs) in alone.chain([("default", Builtin::defaults().map(spec).collect())]) {
        let (settings, triage) = (Settings::default(), Some(TriageOptions::new(out.path())));
        let harness = Harness::new(specs, settings, triage, NonZeroUsize::MIN, &|_| {}).unwrap();
        group.bench_function(name, |bencher| bencher.iter(|| harness.fuzz(&campaign).unwrap()));
    }
}

criterion_group!(benches, stages, campaigns);
criterion_main!(benches);
