//! Compares what machine code left behind with what its source allows.

use laneproof_ir::{FloatClasses, Function, Lane, Observed};

use super::{SEARCHED_TRIALS, Trial};
use crate::input::Input;
use crate::interpret::{Cell, Choices, MAX_STEPS, Outputs, Pace, RunConfig, Site, regroup};
use crate::program::Program;
use crate::search::{skip_reason, unexplained};
use crate::unchecked::licence;
use crate::{Counterexample, Flaw, Judgement, Oracle, Origin, Region, float};

/// The steps that a search of frozen values may take.
const FREEZE_BUDGET: usize = 1 << 12;

impl Oracle {
    /// Compares what machine code left behind after `trial` with what `function` allows. The buffers
    /// that were observed are the trial's regions, in order.
    pub fn check_run(
        &mut self,
        function: &Function,
        trial: &Trial,
        observed: &Observed,
    ) -> Judgement {
        self.check_run_beyond(function, trial, observed, None)
    }

    /// The same, but what a baseline's code left behind too, as `earlier`, is no fault.
    pub fn check_run_beyond(
        &mut self,
        function: &Function,
        trial: &Trial,
        observed: &Observed,
        earlier: Option<&Observed>,
    ) -> Judgement {
        let compared = match self.compare_run(function, trial, observed, earlier, Pace::Fast) {
            Ok(Some(_)) => self.compare_run(function, trial, observed, earlier, Pace::Definition),
            other => other,
        };
        match compared {
            Ok(None) => Judgement::tested(1),
            Ok(Some(example)) => {
                let source =
                    Program { function, layout: &self.source_layout, interface: &self.interface };
                licence(source)
                    .map_or_else(|| Judgement::Refuted(example.into()), Judgement::Unsupported)
            }
            Err(reason) => Judgement::Unsupported(reason),
        }
    }

    fn compare_run(
        &mut self,
        function: &Function,
        trial: &Trial,
        observed: &Observed,
        earlier: Option<&Observed>,
        pace: Pace,
    ) -> Result<Option<Counterexample>, String> {
        let sizes = trial.regions.iter().map(|it| it.bytes.len());
        if trial.expected.as_ref().is_some_and(|it| it.allows(observed))
            && sizes.eq(observed.buffers.iter().map(Vec::len))
            && stray_store(trial, observed, earlier).is_none()
        {
            return Ok(None);
        }
        self.lay_out(function, None, true)?;
        let (input, tester) = (&trial.view().input, &mut self.tester);
        let source = Program { function, layout: &self.source_layout, interface: &self.interface };
        let misfit = || "what the run left behind does not fit the function".to_owned();
        (input.param_lanes() == source.interface.param_lanes).then_some(()).ok_or_else(misfit)?;

        let config = RunConfig {
            input,
            source: function,
            script: None,
            choices: Choices::Every,
            limit: source.work() + MAX_STEPS,
            pace,
        };
        tester.source.run(source, config).map_err(skip_reason)?;

        let actual = &mut tester.replacement.outputs.cells;
        read_outputs(source, &trial.regions, observed, &tester.source.outputs, actual)
            .ok_or_else(misfit)?;
        if self.options.calls_quiet_nans {
            allow_quieting(source, &tester.source.outputs.cells, actual);
        }
        if let Some(earlier) = earlier {
            let mut cells = Vec::new();
            read_outputs(source, &trial.regions, earlier, &tester.source.outputs, &mut cells)
                .ok_or_else(misfit)?;
            crate::baseline::leave_out_shared(actual, &cells);
        }
        let mut budget = if trial.ordinal < SEARCHED_TRIALS { FREEZE_BUDGET } else { 0 };
        let Some(found) = unexplained(&mut tester.source, source, config, actual, &mut budget)
        else {
            let stray = stray_store(trial, observed, earlier);
            return Ok(stray.map(|remark| {
                Counterexample::new(Flaw::WrongValue, source, input, &tester.source, Some(remark))
            }));
        };
        let origins = match found.lane < tester.source.outputs.result_lanes {
            true => {
                let [expected, _] = self.prover.origins(source, None, found.lane);
                [expected, only_lane_with(source, input, found.lane, actual[found.lane].known.bits)]
            }
            false => [None, None],
        };
        Ok(Some(Counterexample::wrong_lane(source, input, &tester.source, actual, found, origins)))
    }

    /// The lanes of the results that `function` gives on a trial. One with several values is undef.
    pub fn expected_results(&mut self, function: &Function, trial: &Trial) -> Option<Vec<Lane>> {
        self.lay_out(function, None, true).ok()?;
        let source = Program { function, layout: &self.source_layout, interface: &self.interface };
        let config = RunConfig {
            input: &trial.view().input,
            source: function,
            script: None,
            choices: Choices::Every,
            limit: source.work() + MAX_STEPS,
            pace: Pace::Definition,
        };
        self.tester.source.run(source, config).ok()?;
        let outputs = &self.tester.source.outputs;
        Some(outputs.cells[..outputs.result_lanes].iter().map(Cell::lane).collect())
    }
}

/// Passes over each result that is a signalling NaN which the call has quieted on its way out.
fn allow_quieting(source: Program<'_>, expected: &[Cell], actual: &mut [Cell]) {
    let elements =
        source.function.result_types().flat_map(|ty| std::iter::repeat_n(ty.element(), ty.lanes()));
    for ((element, expected), cell) in
        elements.zip(expected).zip(actual).filter(|((element, _), _)| element.is_float())
    {
        let signalling = cell.known.bits & !float::quiet_bit(element);
        cell.opaque =
            float::class(element, signalling) == FloatClasses::SNAN && expected.may_be(signalling);
    }
}

/// Lays the observed values out as the source's outputs are; `None` if they do not fit.
fn read_outputs(
    source: Program<'_>,
    regions: &[Region],
    observed: &Observed,
    expected: &Outputs,
    actual: &mut Vec<Cell>,
) -> Option<()> {
    actual.clear();
    for (ty, lanes) in source.function.result_types().zip(&observed.results) {
        (ty.lanes() == lanes.len()).then_some(())?;
        actual.extend(
            lanes
                .iter()
                .map(|&bits| Cell::of(Lane::Bits(bits), source.interface.width(ty.element()))),
        );
    }
    let sizes = regions.iter().map(|it| it.bytes.len());
    sizes.eq(observed.buffers.iter().map(Vec::len)).then_some(())?;
    for section in &expected.sections {
        let Site::Memory { object, offset, .. } = section.site else { return None };
        let end = offset + (section.span.len() / source.interface.grains_per_byte()) as i64;
        let ((region, span), start) = (Region::locate(regions, object, offset..end)?, actual.len());
        let bytes = observed.buffers[region][span].iter().map(|&byte| Cell::defined(byte.into()));
        if source.interface.grain == 8 {
            actual.extend(bytes);
            continue;
        }
        let bytes = Vec::from_iter(bytes);
        actual.resize(start + section.span.len(), Cell::POISON);
        regroup(
            &bytes,
            8,
            &mut actual[start..],
            source.interface.grain,
            source.function.byte_order,
        );
    }
    (actual.len() == expected.cells.len()).then_some(())
}

/// Says which byte the code has changed that the source does not write, if there is one that a
/// baseline's code did not leave so too.
fn stray_store(trial: &Trial, observed: &Observed, earlier: Option<&Observed>) -> Option<String> {
    let objects = trial
        .regions
        .iter()
        .map(|it| (&trial.setting.input.objects[it.object], it))
        .zip(&observed.buffers);
    let mut live = objects.enumerate().filter(|(_, ((object, _), _))| !object.is_dead);
    live.find_map(|(index, ((object, region), after))| {
        let is_written = |offset: i64| {
            let next = object.writable.partition_point(|it| it.end <= offset);
            object.writable.get(next).is_some_and(|it| it.contains(&offset))
        };
        let is_shared = |at| earlier.and_then(|it| it.buffers.get(index)?.get(at)) == after.get(at);
        let mut bytes = region.offsets().zip(region.bytes.iter().zip(after)).enumerate();
        let (_, (offset, (old, new))) = bytes
            .find(|&(at, (offset, (old, new)))| old != new && !is_written(offset) && !is_shared(at))?;
        let owner = match &object.owner {
            crate::Owner::Param(param) => format!("the memory at argument {param}"),
            other => other.describe(&[]),
        };
        Some(format!("the code changes byte {offset} of {owner} from {old} to {new}, which the source does not write"))
    })
}

/// The input lane that a wrong lane of a result has the value of, if there is just one and the value
/// is too rare to be a coincidence.
fn only_lane_with(
    source: Program<'_>,
    input: &Input,
    result_lane: usize,
    value: u128,
) -> Option<Origin> {
    let mut widths = source
        .function
        .result_types()
        .flat_map(|ty| std::iter::repeat_n(ty.lane_bits(), ty.lanes()));
    let width = widths.nth(result_lane).filter(|&width| value != 0 && width >= 8)?;
    let alike =
        source.interface.params.iter().enumerate().filter(|(_, it)| it.ty.lane_bits() == width);
    let lanes = alike.flat_map(|(index, it)| it.span().map(move |position| (index, it, position)));
    let mut equal = lanes.filter(|&(_, _, position)| input.lanes[position] == Lane::Bits(value));
    let (index, found, position) = equal.next()?;
    let mut origin = Origin::default();
    origin.push_input(index, found.ty.is_vector().then_some(position - found.start));
    equal.next().is_none().then_some(origin)
}
