//! A user's function on values, held against its specification. A case is one input.

use laneproof_cases::Case;
use laneproof_findings::{Evidence, Explanation, Failure, Rerun};
use laneproof_ir::{Element, Function, Lane, Observed};
use laneproof_oracle::{Effort, Oracle, Trial};
use laneproof_pipeline::{
    Coverage, Error, Judgement, Phase, Reason, Settings, Subject, catch_panic, judgement_on,
};
use xxhash_rust::xxh3::xxh3_64;

use super::Signature;

/// From the lanes of all parameters, in order, to those of each result.
pub(crate) type ValuesFn<'a> = dyn FnMut(&[u128]) -> Option<Vec<Vec<u128>>> + 'a;

/// How many inputs are drawn for one case, in search of one on which something can be compared.
const DRAWS: u64 = 8;

pub(crate) struct OnValues<'a> {
    name: String,
    pub(crate) specification: Function,
    run: Box<ValuesFn<'a>>,
    oracle: Oracle,
    /// The element of each lane of the parameters.
    elements: Vec<Element>,
    /// The case in hand.
    input: Vec<Lane>,
}

impl<'a> OnValues<'a> {
    pub(crate) fn new(
        name: &str,
        (specification, signature): (&str, &Signature),
        run: Box<ValuesFn<'a>>,
    ) -> Result<Self, Error> {
        let specification = signature.specified_by(specification).map_err(Error::Usage)?;
        let mut oracle = Settings::default().oracle(Effort::Thorough, None);
        let unusable = |reason| Error::Usage(format!("the specification is unsupported: {reason}"));
        if specification.nodes.iter().any(|node| node.ty.holds_pointers()) {
            return Err(unusable("it uses memory".into()));
        }
        oracle.trials(&specification, 1).map_err(unusable)?;
        let types = specification.params().iter().map(|param| param.ty);
        let elements = types.flat_map(|ty| std::iter::repeat_n(ty.element(), ty.lanes())).collect();
        Ok(Self { name: name.into(), specification, run, oracle, elements, input: Vec::new() })
    }

    /// Takes up the input that these bytes stand for. One time in four they are its lanes, which
    /// lets a fuzzer steer them. Otherwise they seed the oracle's edge values and amounts.
    pub(crate) fn choose_input(&mut self, bytes: &[u8]) {
        if let Some((_, lanes)) = bytes.split_first().filter(|(first, _)| *first % 4 == 3) {
            let mut bytes = lanes.iter().copied().chain(std::iter::repeat(0));
            let lane = |element: &Element| {
                let digits = (0..element.bits()).step_by(8).zip(&mut bytes);
                let bits = digits.fold(0, |bits, (shift, byte)| bits | u128::from(byte) << shift);
                Lane::Bits(bits & element.all_ones())
            };
            self.input = self.elements.iter().map(lane).collect();
            if self.trial().is_ok() {
                return;
            }
        }
        for seed in (0..DRAWS).map(|draw| xxh3_64(bytes).wrapping_add(draw)) {
            self.input = self.oracle.sample(&self.specification, seed).unwrap_or_default();
            if self.trial().is_ok() {
                return;
            }
        }
    }

    /// The input as a trial, and whether some lane of its result is poison.
    fn trial(&mut self) -> Result<(Trial, bool), &'static str> {
        const UNDEFINED: &str = "the specification has undefined behaviour on the input";
        let trial = self.oracle.trial_on(&self.specification, &self.input).ok_or(UNDEFINED)?;
        let expected =
            self.oracle.expected_results(&self.specification, &trial).ok_or(UNDEFINED)?;
        match expected.iter().filter(|&&lane| lane == Lane::Poison).count() {
            all if all == expected.len() => Err("the specification gives only poison on the input"),
            some => Ok((trial, some > 0)),
        }
    }

    fn judgement(&mut self) -> Judgement {
        let (trial, has_poison) = match self.trial() {
            Ok(trial) => trial,
            Err(reason) => return Reason::Outside(reason.into()).into(),
        };
        let lanes = Vec::from_iter(self.input.iter().map(|lane| lane.bits().unwrap_or(0)));
        match catch_panic(|| (self.run)(&lanes)) {
            // Rust checks what IR leaves open, such as an index or the count of a shift.
            Err(_) if has_poison => {
                Reason::Declined("the closure panics where the specification has poison".into())
                    .into()
            }
            Err(crash) => crash.annotated(|crash| {
                let input = trial.describe(&[]).replace('\n', "\n  ");
                crash.evidence = Evidence::Words(format!(
                    "{}\ninput:\n  {}",
                    crash.describe(),
                    input.trim_end()
                ));
            }),
            Ok(None) => Reason::Declined("the closure declined the input".into()).into(),
            Ok(Some(results)) => {
                let observed = Observed { results, buffers: Vec::new() };
                judgement_on(
                    Case::Built(&self.specification),
                    self.oracle.check_run(&self.specification, &trial, &observed),
                )
            }
        }
    }

    /// Makes each lane of the failing input as plain as it can be, and gives its failure then.
    pub(crate) fn shrink(&mut self, mut failure: Failure) -> Failure {
        let mut try_lane = |this: &mut Self, position: usize, bits: u128| {
            let old = std::mem::replace(&mut this.input[position], Lane::Bits(bits));
            match this.judgement().into_failure().filter(|again| failure.resembles(again)) {
                Some(again) => failure = again,
                None => this.input[position] = old,
            }
        };
        // Lanes without a part in the fault go first, so that no bit is kept for their sake.
        for position in 0..self.input.len() {
            try_lane(self, position, 0);
        }
        for position in 0..self.input.len() {
            for bit in (0..self.elements[position].bits()).rev().map(|bit| 1 << bit) {
                let bits = self.input[position].bits().unwrap_or(0);
                if bits & bit != 0 && self.elements[position].is_int() {
                    try_lane(self, position, bits & !bit);
                }
            }
        }
        failure
    }
}

impl Subject for OnValues<'_> {
    fn name(&self) -> &str {
        &self.name
    }

    /// All its bugs have one function, so the input tells them apart.
    fn scope(&self) -> String {
        format!(
            "{} on {:x?}",
            self.name,
            Vec::from_iter(self.input.iter().filter_map(|it| it.bits()))
        )
    }

    /// The closure computes one function, so the verdict is that on the input in hand.
    fn judge(
        &mut self,
        cases: &[Case],
        _: Phase,
        _: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        Ok(cases.iter().map(|_| self.judgement()).collect())
    }

    fn explain(&mut self, _: Case, _: &mut Failure) -> Explanation {
        Explanation { rerun: Rerun::Nothing, ..Explanation::default() }
    }
}
