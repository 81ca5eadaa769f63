//! Runs a [`Check`] under cargo fuzz, proptest or quickcheck, or over listed cases. All end in the same report.

use std::ffi::OsString;
use std::fmt::Display;

use laneproof_cases::{every_mask, type_named};

use crate::ir::{Function, Op, Type};
use crate::{Check, Finding, Mask, Summary};

const NOT_DETERMINISTIC: &str =
    "a case failed once and then passed, so the code under test is not deterministic";

/// The seed of the property tests, unless `LANEPROOF_SEED` gives another.
#[cfg(any(feature = "proptest", feature = "quickcheck"))]
fn seed() -> u64 {
    std::env::var("LANEPROOF_SEED").ok().and_then(|seed| seed.parse().ok()).unwrap_or(0)
}

impl Check<'_> {
    /// The body of a fuzz target. Keep the check between calls, since starting one takes time.
    ///
    /// # Panics
    /// With the report, if the case fails. Where `LANEPROOF_OUT` names a folder, the finding is
    /// stored there first.
    pub fn fuzz(&mut self, bytes: &[u8]) {
        if let Some(finding) = or_panic(self.run(bytes)) {
            self.fail(&finding);
        }
    }

    /// Runs every mask of a vector type such as `<4 x i32>`, which has 9<sup>4</sup> of them, or
    /// 8<sup>4</sup> [without poison](Self::without_poison). [`Self::masks`] limits them too.
    ///
    /// # Panics
    /// As [`Self::given`] does.
    pub fn sweep(self, ty: &str) -> Summary {
        let (masks, mut aim) = (or_panic(every_mask(vector_type(ty))), or_panic(self.aim()));
        aim = or_panic(aim.types(ty));
        let has_poison = |function: &Function| {
            function.instructions().any(|node| {
                matches!(&node.op, Op::Shuffle(mask) if mask.defined().count() < mask.lanes())
            })
        };
        let functions = (0..masks.count()).filter_map(|index| masks.nth(index));
        self.given(functions.filter(|it| aim.covers(it) && (aim.poison || !has_poison(it))))
    }

    /// Runs a shuffle of two vectors of this type for each of these masks.
    ///
    /// # Panics
    /// As [`Self::given`] does.
    pub fn given_masks(self, ty: &str, masks: impl IntoIterator<Item = Mask>) -> Summary {
        let ty = vector_type(ty);
        self.given(masks.into_iter().map(|mask| {
            let mut function = Function::new("f");
            let [first, second] = [ty; 2].map(|ty| function.add_param(ty));
            let shuffle = function.add_shuffle(first, second, mask);
            function.results.push(shuffle);
            function
        }))
    }

    /// Runs these functions.
    ///
    /// # Panics
    /// As [`Self::fuzz`] does, and if no case or [too few](Self::min_judged) were judged.
    pub fn given(mut self, functions: impl IntoIterator<Item = Function>) -> Summary {
        for function in functions {
            if or_panic(self.judge(&function)).is_failure() {
                let finding =
                    self.property().and_then(|it| it.investigate(&function, "a given case"));
                self.fail(&or_panic(finding).expect(NOT_DETERMINISTIC));
            }
        }
        self.pass()
    }

    fn fail(&mut self, finding: &Finding) -> ! {
        let store = |out: OsString| self.property()?.store(finding, out.as_ref());
        let stored = match std::env::var_os("LANEPROOF_OUT").map(store) {
            Some(Ok(stored)) => format!("\nStored in {}", stored.folder.display()),
            Some(Err(error)) => format!("\nNot stored: {error}"),
            None => String::new(),
        };
        panic!("{}{stored}", finding.report);
    }

    /// Says what a run without a finding did, and fails if that is too little.
    fn pass(self) -> Summary {
        let (name, least, summary) = (&self.name, self.min_judged, self.summary());
        let (judged, cases) = (summary.judged(), summary.judged() + summary.declined);
        // 0.95 is meant as a fraction, and would let almost anything pass.
        let is_share = least == 0.0 || least > 1.0 && least <= 100.0;
        assert!(is_share, "min_judged takes a percentage, such as 95.0, and not {least}");
        assert!(
            judged > 0,
            "every case was declined or unsupported, so nothing was checked: {summary}"
        );
        assert!(
            judged as f64 * 100.0 >= least * cases as f64,
            "min_judged asks for {least}%, but {name} {summary}"
        );
        eprintln!("{name}: {summary}");
        summary
    }

    /// Runs this many seeded cases under proptest, which shrinks the bytes of one that fails.
    ///
    /// # Panics
    /// As [`Self::fuzz`] does, and if no case or [too few](Self::min_judged) were judged.
    #[cfg(feature = "proptest")]
    pub fn proptest(self, cases: u32) {
        use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};

        let rng_seed = RngSeed::Fixed(seed());
        let config = Config { cases, rng_seed, failure_persistence: None, ..Config::default() };
        let check = std::cell::RefCell::new(self);
        let result = TestRunner::new(config).run(&crate::any::bytes(), |bytes| {
            let passes = check.borrow_mut().passes(&bytes).unwrap_or(false);
            passes.then_some(()).ok_or_else(|| TestCaseError::fail("a lane changed"))
        });
        let failing = match result {
            Err(TestError::Fail(_, bytes)) => Some(bytes),
            _ => None,
        };
        check.into_inner().conclude(failing);
    }

    /// Runs this many seeded cases from quickcheck's generator, and shrinks one that fails with
    /// quickcheck's shrinker.
    ///
    /// # Panics
    /// As [`Self::fuzz`] does, and if no case or [too few](Self::min_judged) were judged.
    #[cfg(feature = "quickcheck")]
    pub fn quickcheck(mut self, cases: u32) {
        use quickcheck::{Arbitrary, Gen};

        // quickcheck's own runner takes only `fn` pointers, which cannot hold a closure.
        let mut random = Gen::from_size_and_seed(laneproof_cases::Generator::ENOUGH_BYTES, seed());
        let mut fails = |bytes: &Vec<u8>| !self.passes(bytes).unwrap_or(false);
        let mut failing = (0..cases).map(|_| Vec::arbitrary(&mut random)).find(&mut fails);
        while let Some(smaller) = failing.as_ref().and_then(|bytes| bytes.shrink().find(&mut fails))
        {
            failing = Some(smaller);
        }
        self.conclude(failing);
    }

    #[cfg(any(feature = "proptest", feature = "quickcheck"))]
    fn conclude(mut self, failing: Option<Vec<u8>>) {
        if let Some(bytes) = failing {
            self.fuzz(&bytes);
            panic!("{NOT_DETERMINISTIC}");
        }
        self.pass();
    }
}

fn or_panic<T>(result: Result<T, impl Display>) -> T {
    result.unwrap_or_else(|error| panic!("{error}"))
}

fn vector_type(word: &str) -> Type {
    let ty = type_named(word.trim()).filter(|ty| ty.is_vector());
    ty.unwrap_or_else(|| panic!("{word:?} is not a vector type such as <4 x i32> or v4i32"))
}
