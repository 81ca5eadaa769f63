//! The size of the warp and the arguments of a kernel.

use std::str::FromStr;

use fastrand::Rng;
use laneproof_ir::{Element, Lane, Node, Op};
use laneproof_oracle::threads::{Behaviour, Room};

use super::input::Input;
use super::ones;
use super::program::Program;
use super::warp::Warp;
use crate::{WarpError, WarpSize, unsupported};

/// How a kernel is run.
///
/// Unless it is given, the first argument is 100, the second 200, and so on. Each lane adds its own
/// number, unless the function is a `ptx_kernel` or an `amdgpu_kernel`, whose arguments are uniform.
/// An argument that serves as a member mask is all ones. Each pointer has a buffer of its own, whose
/// 32-bit words count up from 1000 for the first parameter, from 2000 for the second, and so on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    /// Without it, the size follows from the kernel's `target-cpu` and `target-features`. Failing
    /// those, it is 64 for an `amdgcn` triple and otherwise 32.
    pub size: Option<WarpSize>,
    /// Values for parameters. One that names no parameter of a kernel does not apply to it.
    pub arguments: Vec<Argument>,
}

/// The value of a parameter, parsed from `NAME=VALUE`, or `NAME=VALUE,VALUE,...` with one for each
/// lane. A value is a decimal or `0x` integer, a decimal float, `undef` or `poison`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    name: String,
    values: Vec<String>,
}

impl FromStr for Argument {
    type Err = WarpError;

    fn from_str(text: &str) -> Result<Self, WarpError> {
        let Some((name, values)) = text.split_once('=') else {
            return Err(WarpError::Argument(format!("an argument is NAME=VALUE, not {text:?}")));
        };
        let values = values.split(',').map(|value| value.trim().to_owned()).collect();
        Ok(Self { name: name.trim().trim_start_matches('%').to_owned(), values })
    }
}

impl Argument {
    /// The parameter's name, without `%`.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn lanes(&self, element: Element, lanes: usize) -> Result<Vec<Lane>, WarpError> {
        let bad = |what: String| WarpError::Argument(format!("%{} takes {what}", self.name));
        if ![1, lanes].contains(&self.values.len()) {
            return Err(bad(format!("1 or {lanes} values, not {}", self.values.len())));
        }
        let parse = |text: &String| {
            literal(text, element).ok_or_else(|| bad(format!("a value of {element}, not {text:?}")))
        };
        self.values.iter().cycle().take(lanes).map(parse).collect()
    }
}

fn literal(text: &str, element: Element) -> Option<Lane> {
    let bits = match (text, text.strip_prefix("0x"), element) {
        (_, _, Element::Pointer) => return None,
        ("undef", ..) => return Some(Lane::Undef),
        ("poison", ..) => return Some(Lane::Poison),
        (_, Some(digits), _) => u128::from_str_radix(digits, 16).ok()?,
        (_, _, Element::Float) => text.parse::<f32>().ok()?.to_bits().into(),
        (_, _, Element::Double) => text.parse::<f64>().ok()?.to_bits().into(),
        (_, _, Element::Int(width)) => match text.parse::<i128>().ok()? {
            negative if (-1 << (width - 1)..0).contains(&negative) => {
                negative as u128 & element.all_ones()
            }
            other => other as u128,
        },
        _ => return None,
    };
    (bits <= element.all_ones()).then_some(Lane::Bits(bits))
}

impl Launch {
    /// The size at which all these programs are run.
    pub(super) fn size_for(&self, programs: &[&Program<'_>]) -> Result<WarpSize, WarpError> {
        let mut required = programs.iter().filter_map(|program| program.required_size());
        let is_amdgcn = programs.iter().any(|program| program.is_amdgcn());
        let usual = if is_amdgcn { WarpSize::Lanes64 } else { WarpSize::Lanes32 };
        let size = self.size.or_else(|| required.next()).unwrap_or(usual);
        match required.find(|&other| other != size) {
            Some(other) => unsupported(format!("its target has warps of {} lanes", other.lanes())),
            None => Ok(size),
        }
    }

    /// Input `number` for `program`, where 0 is the documented one and the others are drawn from
    /// that seed.
    pub(super) fn input(
        &self,
        program: &Program<'_>,
        size: WarpSize,
        number: u64,
    ) -> Result<Input, WarpError> {
        let names = program.definition.param_names();
        let given = |index: usize| self.arguments.iter().rfind(|it| it.name == names[index]);
        let (params, is_uniform) = (program.kernel.params(), program.has_uniform_arguments());
        let mut rng = Rng::with_seed(number);
        let mut input = Input { size, number, arguments: Vec::new() };
        for (index, param) in params.iter().enumerate() {
            let lanes = match given(index) {
                Some(argument) => argument.lanes(param.ty.element(), size.lanes())?,
                None => made_up(param, index, size, is_uniform, (number > 0).then_some(&mut rng)),
            };
            input.arguments.push(with_elements(param, &lanes));
        }

        // Nothing but all ones is a safe guess at a member mask.
        if program.may_take_masks {
            let room = &mut Room::default();
            let masks = Warp::run(program, room, &input, Behaviour::Plain)?.mask_arguments;
            for index in masks.into_iter().filter(|&index| given(index).is_none()) {
                let all = Lane::Bits(params[index].ty.element().all_ones());
                input.arguments[index] = with_elements(&params[index], &vec![all; size.lanes()]);
            }
        }
        Ok(input)
    }
}

/// An argument from one lane for each thread. All elements of a vector are alike but for their low
/// bits, which tell them apart.
fn with_elements(param: &Node, lanes: &[Lane]) -> Vec<Lane> {
    let element = |lane: Lane, position: u128| match lane {
        Lane::Bits(bits) if position > 0 => {
            Lane::Bits((bits ^ position) & param.ty.element().all_ones())
        }
        _ => lane,
    };
    let elements = |&lane| (0..param.ty.lanes() as u128).map(move |it| element(lane, it));
    lanes.iter().flat_map(elements).collect()
}

fn made_up(
    param: &Node,
    index: usize,
    size: WarpSize,
    is_uniform: bool,
    rng: Option<&mut Rng>,
) -> Vec<Lane> {
    let (element, lanes) = (param.ty.element(), 0..size.lanes() as u64);
    let numbers: Vec<u64> = match rng {
        // The threads give each pointer its buffer.
        _ if element == Element::Pointer => return vec![Lane::Poison; size.lanes()],
        None => {
            lanes.map(|lane| 100 * (index as u64 + 1) + if is_uniform { 0 } else { lane }).collect()
        }
        Some(rng) => {
            let (style, is_uniform) = (rng.u8(..4), is_uniform || rng.bool());
            let shared = draw(rng, style, element.bits().min(64));
            lanes
                .map(|_| if is_uniform { shared } else { draw(rng, style, element.bits().min(64)) })
                .collect()
        }
    };
    let range = if let Op::Param(promises) = &param.op { promises.range.as_deref() } else { None };
    let bits = |number: u64| match (element, range) {
        (Element::Float, _) => (number as i32 as f32).to_bits().into(),
        (Element::Double, _) => (number as i64 as f64).to_bits().into(),
        (_, Some(range)) => {
            let past_start = |value: u128| value.wrapping_sub(range.start) & element.all_ones();
            range.start.wrapping_add(past_start(number.into()) % past_start(range.end).max(1))
        }
        _ => number.into(),
    };
    numbers.into_iter().map(|number| Lane::Bits(bits(number) & element.all_ones())).collect()
}

/// A number that could be a flag, a lane, an edge of its type, or anything.
fn draw(rng: &mut Rng, style: u8, width: u32) -> u64 {
    match style {
        0 => rng.u64(..3),
        1 => rng.u64(..64),
        2 => [0, u64::MAX, ones(width - 1), 1 << (width - 1)][rng.usize(..4)],
        _ => rng.u64(..),
    }
}
