//! An input as a person reads it: arguments, memory as lanes, overlaps and trip counts.

use std::ops::Range;

use laneproof_ir::{ByteOrder, Element, Lane, Type};

use super::spelling::{WINDOW, lane_text};
use crate::input::{Input, Owner, Reference};
use crate::interpret::{Call, End, initial_byte};
use crate::origin::name;
use crate::program::Program;
use laneproof_float::Rounding;

/// The most lanes of an argument or an object that are listed.
const MAX_LANES: usize = 128;
/// The most bytes that stand for a pointer among the arguments.
const MAX_BYTES: i64 = 1 << 16;

/// The bytes of one object before a call, or a part of one that reaches far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Region {
    /// Whose they are.
    pub owner: Owner,
    /// The position of its object among those of the input.
    pub object: usize,
    /// The address of the first. That of a global variable is the linker's to choose.
    pub address: u64,
    /// The bytes from the first to where the owner points.
    pub origin: i64,
    /// The contents.
    pub bytes: Vec<u8>,
    /// Whether the function writes any of them.
    pub is_written: bool,
}

impl Region {
    /// The most that one object has.
    pub(crate) const MOST_PARTS: usize = 128;

    /// The offsets of its bytes from where the owner points.
    pub fn offsets(&self) -> Range<i64> {
        -self.origin..self.bytes.len() as i64 - self.origin
    }

    /// Which of `all` holds these offsets of an object, and the positions in it.
    pub(crate) fn locate(
        all: &[Self],
        object: usize,
        offsets: Range<i64>,
    ) -> Option<(usize, Range<usize>)> {
        let holds = |it: &Self| {
            it.object == object
                && it.offsets().start <= offsets.start
                && offsets.end <= it.offsets().end
        };
        let index = all.iter().position(holds)?;
        let [start, end] = [offsets.start, offsets.end].map(|it| (it + all[index].origin) as usize);
        Some((index, start..end))
    }
}

/// An input, with what is needed to describe it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct InputView {
    pub(crate) input: Input,
    pub(crate) types: Vec<Type>,
    order: ByteOrder,
    pointer_bits: u32,
    /// The label of each loop's header that the source entered, and how often.
    loops: Vec<(String, u32)>,
    /// What unknown functions have done.
    pub(super) calls: Vec<Call>,
}

impl InputView {
    /// `visits` says how often the source entered each block.
    pub(crate) fn new(source: Program<'_>, input: Input, visits: &[u32]) -> Self {
        let function = source.function;
        let mut headers: Vec<usize> = (function.blocks.iter().enumerate())
            .flat_map(|(index, block)| {
                block.exit.successors().map(|it| it.0).filter(move |&it| it <= index)
            })
            .collect();
        headers.sort_unstable();
        headers.dedup();
        let trips = |header: usize| {
            Some((
                function.blocks[header].label.clone(),
                *visits.get(header).filter(|&&it| it > 0)?,
            ))
        };
        Self {
            input,
            types: function.params().iter().map(|it| it.ty).collect(),
            order: function.byte_order,
            pointer_bits: source.interface.pointer_bits,
            loops: headers.into_iter().filter_map(trips).collect(),
            calls: Vec::new(),
        }
    }

    /// The same without the lanes of the parameters that are no pointers.
    pub(crate) fn without_numbers(source: Program<'_>, input: &Input, visits: &[u32]) -> Self {
        let pointers = source.interface.params.iter().filter(|it| it.ty.holds_pointers());
        let kept = pointers
            .flat_map(|it| &input.lanes[it.span()])
            .chain(&input.lanes[input.param_lanes()..]);
        let (data, objects) = (input.data.clone(), input.objects.clone());
        Self::new(
            source,
            Input {
                lanes: kept.copied().collect(),
                data,
                objects,
                seed: input.seed,
                setting: input.setting,
            },
            visits,
        )
    }

    /// The whole of one that is [without its numbers](Self::without_numbers).
    pub(crate) fn with_numbers(&self, arguments: &[Vec<Lane>]) -> Self {
        let (mut kept, mut whole) = (&self.input.lanes[..], self.clone());
        whole.input.lanes.clear();
        for (ty, lanes) in self.types.iter().zip(arguments) {
            let pointers = ty.holds_pointers().then(|| kept.split_off(..lanes.len())).flatten();
            whole.input.lanes.extend_from_slice(pointers.unwrap_or(lanes));
        }
        whole.input.lanes.extend_from_slice(kept);
        whole
    }

    pub(super) fn params(&self) -> impl Iterator<Item = (Type, &[Lane])> {
        let mut lanes = &self.input.lanes[..];
        self.types.iter().map(move |&ty| (ty, lanes.split_off(..ty.lanes()).unwrap_or_default()))
    }

    pub(super) fn size(&self, element: Element) -> i64 {
        i64::from(if element == Element::Pointer { self.pointer_bits } else { element.bits() } / 8)
    }

    /// The lanes of each argument, with addresses for pointers.
    pub(crate) fn values(&self) -> Vec<Vec<Lane>> {
        let value = |ty: Type, lane: Lane| {
            if ty.holds_pointers() { self.input.address(lane) } else { lane }
        };
        self.params()
            .map(|(ty, lanes)| lanes.iter().map(|&lane| value(ty, lane)).collect())
            .collect()
    }

    /// The lanes of each argument. For a pointer, the bytes from there to the end of its object.
    pub(crate) fn arguments(&self) -> Vec<Vec<Lane>> {
        let argument =
            |((ty, lanes), value): ((Type, &[Lane]), Vec<Lane>)| match Reference::of(lanes[0])
                .filter(|_| ty == Type::POINTER)
            {
                Some(it) => self.bytes(
                    it.object,
                    it.offset
                        ..self.input.objects[it.object]
                            .extent
                            .end
                            .clamp(it.offset, it.offset + MAX_BYTES),
                ),
                None => value,
            };
        self.params().zip(self.values()).map(argument).collect()
    }

    /// Some bytes of an object that is no variable with an initializer.
    fn bytes(&self, object: usize, offsets: Range<i64>) -> Vec<Lane> {
        let mut bytes: Vec<_> = offsets
            .clone()
            .map(|offset| Lane::Bits(crate::input::unread_byte(object, offset).into()))
            .collect();
        for (datum, lane) in self.input.contents().filter(|(it, _)| it.object == object) {
            let (size, lane) = (
                self.size(datum.element),
                if datum.element == Element::Pointer { self.input.address(lane) } else { lane },
            );
            for byte in (0..size).filter(|byte| offsets.contains(&(datum.offset + byte))) {
                let rank = if self.order == ByteOrder::Big { size - 1 - byte } else { byte };
                bytes[(datum.offset + byte - offsets.start) as usize] =
                    lane.bits().map_or(lane, |bits| Lane::Bits(bits >> (8 * rank) & 0xff));
            }
        }
        bytes
    }

    /// The contents of each object. Undef and poison are zero.
    pub(crate) fn regions(&self, source: Program<'_>) -> Vec<Region> {
        let region = |index: usize, extent: Range<i64>| {
            let object = &self.input.objects[index];
            let global = if let Owner::Global(name) = &object.owner {
                source.function.global(name)
            } else {
                None
            };
            let bytes = match global.filter(|it| it.is_internal && it.content.is_some()) {
                Some(global) => extent
                    .clone()
                    .map(|offset| initial_byte(global, offset as u64, self.order))
                    .collect(),
                None => self.bytes(index, extent.clone()),
            };
            Region {
                owner: object.owner.clone(),
                object: index,
                address: object.base.wrapping_add_signed(extent.start),
                origin: -extent.start,
                bytes: bytes.into_iter().map(|it| it.bits().unwrap_or(0) as u8).collect(),
                is_written: object.is_dead || !object.writable.is_empty(),
            }
        };
        let mut regions = Vec::with_capacity(self.input.objects.len());
        for (index, object) in self.input.objects.iter().enumerate() {
            if object.is_sparse() {
                let parts = self.input.parts(index).into_iter().take(Region::MOST_PARTS);
                regions.extend(parts.map(|it| region(index, it)));
            } else {
                regions.push(region(index, object.extent.clone()));
            }
        }
        regions
    }

    /// One line for each argument, each other object, and each loop.
    pub(crate) fn describe(&self, names: &[&str]) -> String {
        let mut lines = Vec::new();
        let mut is_shown = vec![false; self.input.objects.len()];
        for (param, (ty, lanes)) in self.params().enumerate() {
            let owned = Reference::of(lanes[0]).filter(|it| {
                ty == Type::POINTER && self.input.objects[it.object].owner == Owner::Param(param)
            });
            let content = match owned {
                Some(it) => {
                    is_shown[it.object] = true;
                    format!("points to {}", self.contents(it.object, names))
                }
                None if ty == Type::POINTER => {
                    format!("= {}", self.lane(lanes[0], ty.element(), names))
                }
                None if ty.is_vector() => format!(
                    "= {ty} {}",
                    list(lanes.iter().map(|&it| self.lane(it, ty.element(), names)).collect())
                ),
                None => format!("= {ty} {}", lane_text(lanes[0], ty.element())),
            };
            lines.push(format!("{} {content}", name(names, param)));
        }
        for (index, object) in self.input.objects.iter().enumerate() {
            if !is_shown[index]
                && self
                    .input
                    .data
                    .iter()
                    .any(|it| it.object == index && it.lies_in(object, self.size(it.element)))
            {
                lines.push(format!(
                    "{} holds {}",
                    object.owner.describe(names),
                    self.contents(index, names)
                ));
            }
        }
        lines.extend(self.loops.iter().map(|(label, trips)| {
            format!("the source's loop at %{label} has a trip count of {trips}")
        }));
        lines.extend(self.setting(names));
        if self.input.contents().any(|(it, lane)| {
            lane == Lane::Poison && self.input.objects[it.object].extent.contains(&it.offset)
        }) {
            lines.push("no input without poison in memory showed this".into());
        }
        if lines.is_empty() { "no arguments".into() } else { lines.join("\n") }
    }

    /// One line for each thing that the arguments and the memory do not show.
    fn setting(&self, names: &[&str]) -> Vec<String> {
        let setting = &self.input.setting;
        let mut lines = Vec::from_iter(setting.stranded.map(|it| {
            format!("{} has that address, but is based on another object", name(names, it))
        }));
        let at_null = self.input.objects.iter().filter(|it| it.is_at_null);
        lines.extend(at_null.map(|it| format!("{} lies at null", it.owner.describe(names))));
        let mode = match setting.rounding {
            Rounding::NearestEven => None,
            Rounding::NearestAway => Some("to nearest, with ties away from zero"),
            Rounding::Down => Some("downward"),
            Rounding::Up => Some("upward"),
            Rounding::TowardZero => Some("toward zero"),
        };
        lines.extend(mode.map(|it| format!("the rounding is {it}")));

        let answer = |call: &Call| {
            let mut lanes = Vec::from_iter(
                call.results.iter().map(|&(lane, element)| lane_text(lane, element)),
            );
            let answer = match call.end {
                End::Unwinds => "unwinds".into(),
                End::Halts | End::Spins => "does not return".into(),
                End::Returns if lanes.len() > 1 => format!("returns {}", list(lanes)),
                End::Returns => format!("returns {}", lanes.pop()?),
            };
            Some(format!("a call of @{} {answer}", call.callee))
        };
        let answers = Vec::from_iter(self.calls.iter().filter_map(answer));
        lines.extend_from_slice(&answers[answers.len().saturating_sub(WINDOW)..]);
        lines
    }

    pub(super) fn lane(&self, lane: Lane, element: Element, names: &[&str]) -> String {
        match (element, lane, Reference::of(lane)) {
            (Element::Pointer, _, Some(Reference { object, offset })) => {
                let start = match &self.input.objects[object].owner {
                    Owner::Param(param) => name(names, *param),
                    other => other.describe(names),
                };
                let sign = if offset < 0 { '-' } else { '+' };
                if offset == 0 {
                    start
                } else {
                    format!("{start} {sign} {} bytes", offset.unsigned_abs())
                }
            }
            (Element::Pointer, Lane::Bits(0), _) => "null".into(),
            (Element::Pointer, Lane::Bits(address), _) => format!("the bare address {address:#x}"),
            _ => lane_text(lane, element),
        }
    }

    /// An object as lanes of the type that the source reads, with `_` for those that it does not.
    fn contents(&self, index: usize, names: &[&str]) -> String {
        let object = &self.input.objects[index];
        let Range { start, end } = object.extent.clone();
        let data: Vec<_> = self
            .input
            .contents()
            .filter(|(it, _)| it.object == index && it.lies_in(object, self.size(it.element)))
            .collect();
        let from = if start == 0 { String::new() } else { format!(", from byte {start} on") };
        let place =
            format!("{from} (aligned to {})", 1_u64 << object.base.trailing_zeros().min(12));
        let Some(element) = data.first().map(|(it, _)| it.element) else {
            return format!("{} bytes that it does not read{place}", end - start);
        };
        let size = self.size(element);
        if data.iter().all(|(it, _)| it.element == element && (it.offset - start) % size == 0)
            && end - start <= MAX_BYTES
        {
            let mut lanes = vec!["_".to_owned(); ((end - start + size - 1) / size) as usize];
            data.iter().for_each(|&(it, lane)| {
                lanes[((it.offset - start) / size) as usize] = self.lane(lane, element, names)
            });
            return format!("{element} {}{place}", list(lanes));
        }
        let each = data.iter().take(MAX_LANES / 4).map(|&(it, lane)| {
            format!("{} {} at byte {}", it.element, self.lane(lane, it.element, names), it.offset)
        });
        let more = if data.len() > MAX_LANES / 4 { ", ..." } else { "" };
        format!("{} bytes{place}: {}{more}", end - start, Vec::from_iter(each).join(", "))
    }
}

/// A vector. A long one that is mostly zero lists only its other lanes.
fn list(mut lanes: Vec<String>) -> String {
    let set =
        || lanes.iter().enumerate().filter(|(_, lane)| !matches!(lane.as_str(), "0" | "0.0" | "_"));
    if lanes.len() > WINDOW && set().count() <= WINDOW / 2 {
        let listed: Vec<String> =
            set().map(|(index, lane)| format!("[{index}] = {lane}")).collect();
        return if listed.is_empty() {
            "all 0".into()
        } else {
            format!("all 0 but {}", listed.join(", "))
        };
    }
    if lanes.len() > MAX_LANES {
        lanes.splice(MAX_LANES.., ["...".to_owned()]);
    }
    format!("<{}>", lanes.join(", "))
}
