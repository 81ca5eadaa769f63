//! Instructions that move lanes and bits.

use laneproof_ir::{ByteOrder, Element, Intrinsic, Lane, Op, Type, Value};

use crate::body::{At, Body, indexed, lane_number, variable};
use crate::syntax::{Form, Storage, Written, bare, unwritable};
use crate::terms::test;

impl Body<'_> {
    pub(crate) fn movement(&mut self, value: Value) -> Written<()> {
        let node = &self.function[value];
        let (name, operands) = (variable(value), &node.operands[..]);
        match &node.op {
            Op::Shuffle(mask) => {
                let any = mask.defined().next().map_or(0, |(_, pick)| pick);
                let picks = Vec::from_iter(mask.picks().iter().map(|it| it.index().unwrap_or(any)));
                self.permutation(value, operands, &picks)
            }
            Op::Extract => {
                let lane =
                    self.lane_at(operands[0], operands[1], |body, at| body.at(operands[0], at));
                self.define(value, &lane);
                Ok(())
            }
            Op::Insert => {
                self.define_copy(value, operands[0])?;
                let place = self.lane_at(value, operands[2], |_, at| indexed(&name, node.ty, at));
                let lane = self.at(operands[1], At::Lane(0));
                self.line(format!("{place} = {};", bare(&lane)));
                Ok(())
            }
            _ => self.bitcast(value, operands[0]),
        }
    }

    fn define_copy(&mut self, value: Value, from: Value) -> Written<()> {
        if !self.dialect.is_whole(self.ty(value)) {
            return self.define_lanes(value, |body, at| Ok(body.at(from, at)));
        }
        let whole = self.held(from);
        self.define(value, &whole);
        Ok(())
    }

    /// Gives `use_lane` the lane of `vector` that `index` names, or some other if there is none.
    fn lane_at(
        &mut self,
        vector: Value,
        index: Value,
        use_lane: impl FnOnce(&mut Self, At) -> String,
    ) -> String {
        let lanes = self.ty(vector).lanes();
        if let Some(constant) = self.function.constant(index) {
            return use_lane(self, At::Lane(constant.lane(0).bits().unwrap_or(0) as usize % lanes));
        }
        let index = self.dialect.addresses().cast(&self.at(index, At::Lane(0)), "usize");
        use_lane(self, At::Index(&format!("{index} % {lanes}")))
    }

    /// A vector whose lanes are these of some others, which are laid end to end.
    fn permutation(&mut self, value: Value, sources: &[Value], picks: &[usize]) -> Written<()> {
        let (ty, from) = (self.ty(value), self.ty(sources[0]));
        let are_alike = sources.len() <= 2 && sources.iter().all(|&it| self.ty(it) == from);
        let list = Vec::from_iter(picks.iter().map(usize::to_string)).join(", ");
        let has_shuffle = self.dialect.has_shuffle && ty == from;
        if are_alike
            && [ty, from].iter().all(|&it| self.dialect.is_whole(it))
            && (has_shuffle || self.dialect.has_shufflevector)
        {
            let [a, b] = [0, sources.len() - 1].map(|it| self.held(sources[it]));
            let indices = self.dialect.terms(ty, At::Whole).integer().name();
            let shuffle = match has_shuffle && from.lanes() <= 128 {
                true => format!("__builtin_shuffle({a}, {b}, ({indices}){{{list}}})"),
                false => format!("__builtin_shufflevector({a}, {b}, {list})"),
            };
            self.define(value, &shuffle);
            return Ok(());
        }
        // Each source that is picked from, with the numbers of its first lane and of the next one's.
        let spans = sources.iter().scan(0, |end, &source| {
            let start = std::mem::replace(end, *end + self.ty(source).lanes());
            Some((source, start..*end))
        });
        let spans = Vec::from_iter(spans.filter(|it| picks.iter().any(|pick| it.1.contains(pick))));
        let table = format!("picks{}", value.index());
        if self.dialect.form == Form::Loops && picks.len() > 1 {
            let table_ty = Type::vector(Element::Int(16), picks.len());
            let lanes = self.dialect.initialiser(table_ty, |it| Lane::Bits(picks[it] as u128));
            self.line_at_top(&self.dialect.definition(Storage::Table, &table, table_ty, &lanes));
        }
        let terms = self.dialect.lane_terms(ty);
        self.define_lanes(value, |body, at| {
            let lane = if let At::Lane(lane) = at {
                let span = spans.iter().find(|it| it.1.contains(&picks[lane]));
                span.map(|(source, span)| body.at(*source, At::Lane(picks[lane] - span.start)))
            } else {
                let pick = terms.cast(&format!("{table}[{}]", lane_number(at)), "usize");
                spans.iter().rfold(None, |later: Option<String>, (source, span)| {
                    let index = match span.start {
                        0 => pick.clone(),
                        start => format!("{pick} - {start}"),
                    };
                    let own = body.at(*source, At::Index(&index));
                    let is_own = test(&pick, "<", &span.end.to_string());
                    Some(later.map_or(own.clone(), |later| terms.choose(&is_own, &own, &later)))
                })
            };
            Ok(lane.unwrap_or_else(|| terms.literal(0)))
        })
    }

    fn bitcast(&mut self, value: Value, source: Value) -> Written<()> {
        let (ty, from) = (self.ty(value), self.ty(source));
        let [to_terms, from_terms] = [ty, from].map(|it| self.dialect.lane_terms(it));
        let are_packed = to_terms.fills_room() && from_terms.fills_room();
        if ty.holds_pointers() {
            return self.define_copy(value, source);
        } else if are_packed && self.dialect.is_whole(ty) && self.dialect.is_whole(from) {
            let whole = self.dialect.terms(ty, At::Whole);
            let cast = whole.cast(&self.held(source), &whole.name());
            self.define(value, &cast);
            return Ok(());
        } else if ty.lanes() == from.lanes() {
            return self.define_lanes(value, |body, at| {
                Ok(to_terms.with_bits(&from_terms.bits_of(&body.at(source, at))))
            });
        }
        let name = variable(value);
        self.declare(&name, ty);
        let may_pun = are_packed && self.dialect.form != Form::Lanes;
        if let Some(pun) = self.dialect.syntax.pun.filter(|_| may_pun) {
            let held = self.held(source);
            self.line(pun(&name, &held, self.dialect.is_array(from), ty.bytes()));
            return Ok(());
        }
        for lane in 0..ty.lanes() {
            let bits =
                self.recut((ty, lane), from, |body, part| Ok(body.at(source, At::Lane(part))))?;
            self.line(format!("{} = {};", indexed(&name, ty, At::Lane(lane)), bare(&bits)));
        }
        Ok(())
    }

    /// One lane of `ty`, from the lanes of `from` that it overlaps when each type is one integer.
    pub(crate) fn recut(
        &mut self,
        (ty, lane): (Type, usize),
        from: Type,
        mut read: impl FnMut(&mut Self, usize) -> Written,
    ) -> Written {
        let is_big = self.dialect.byte_order == ByteOrder::Big;
        // The place of a lane from the least significant, and the lane at a place.
        let turned = |ty: Type, lane: usize| if is_big { ty.lanes() - 1 - lane } else { lane };
        let [to_terms, from_terms] = [ty, from].map(|it| self.dialect.lane_terms(it));
        let [to_int, from_int] =
            [to_terms, from_terms].map(|it| it.of(Element::Int(it.bits() as u8)));
        let [width, part_width] = [ty, from].map(|it| it.lane_bits() as usize);
        let (start, mut pieces) = (turned(ty, lane) * width, Vec::new());
        for place in start / part_width..(start + width).div_ceil(part_width).min(from.lanes()) {
            let (piece, first) =
                (from_terms.bits_of(&read(self, turned(from, place))?), place * part_width);
            let piece = from_int.apply_to(&piece, ">>", start.saturating_sub(first) as u128);
            let piece = to_int.cast(&piece, &to_int.name());
            pieces.push(to_int.apply_to(&piece, "<<", first.saturating_sub(start) as u128));
        }
        Ok(to_terms.with_bits(&to_int.wrapped(&format!("({})", pieces.join(" | ")))))
    }

    /// An intrinsic that numbers, moves or counts lanes, or a later member of one.
    pub(crate) fn rearrangement(&mut self, value: Value, intrinsic: Intrinsic) -> Written<()> {
        use Intrinsic::*;
        let own = &self.function[value];
        let call = if own.op.is_member() { own.operands[0] } else { value };
        let (node, terms) = (&self.function[call], self.dialect.lane_terms(own.ty));
        let (operands, lanes, name) = (&node.operands[..], own.ty.lanes(), variable(value));
        let picks = |pick: &dyn Fn(usize) -> usize| Vec::from_iter((0..lanes).map(pick));
        let number = |at: At| terms.wrapped(&terms.cast(&lane_number(at), &terms.name()));
        if let Some(factor) = intrinsic.interleaves() {
            let picks = picks(&|lane| lane % factor * (lanes / factor) + lane / factor);
            return self.permutation(value, operands, &picks);
        } else if let Some(factor) = intrinsic.deinterleaves() {
            let picks = picks(&|lane| lane * factor + value.index() - call.index());
            return self.permutation(value, operands, &picks);
        }
        match intrinsic {
            StepVector => self.define_lanes(value, |_, at| Ok(number(at))),
            Reverse => self.permutation(value, operands, &picks(&|lane| lanes - 1 - lane)),
            Splice => {
                let start = (self.immediate(node, 2) as i32).rem_euclid(lanes as i32) as usize;
                self.permutation(value, &operands[..2], &picks(&|lane| start + lane))
            }
            VectorExtract => {
                let (start, all) = (self.immediate(node, 1) as usize, self.ty(operands[0]).lanes());
                self.permutation(value, &operands[..1], &picks(&|lane| (start % all + lane) % all))
            }
            VectorInsert => {
                let (start, part) =
                    (self.immediate(node, 2) as usize, self.ty(operands[1]).lanes());
                let inside = |lane: usize| lane.checked_sub(start).filter(|&it| it < part);
                let picks = picks(&|lane| inside(lane).map_or(lane, |it| lanes + it));
                self.permutation(value, &operands[..2], &picks)
            }
            ActiveLaneMask => {
                let counts = self.dialect.lane_terms(self.ty(operands[0]));
                let [base, limit] = [0, 1].map(|it| self.at(operands[it], At::Lane(0)));
                let left = counts.cast(&counts.apply(&limit, "-", &base), "u64");
                if counts.room() > 64 {
                    return unwritable(format_args!("{} on {}", intrinsic.name(), counts.ty));
                }
                self.define_lanes(value, |_, at| {
                    let is_before = test(&terms.cast(&lane_number(at), "u64"), "<", &left);
                    Ok(terms.one_if(&test(&test(&base, "<", &limit), "&", &is_before)))
                })
            }
            CttzElts => {
                let (vector, all) = (operands[0], self.ty(operands[0]).lanes());
                self.declare(&name, own.ty);
                self.line(format!("{name} = {};", terms.literal(all as u128)));
                self.each_lane(self.ty(vector), |body, at| {
                    let back = format!("({} - {})", all - 1, lane_number(at));
                    let at = if let At::Lane(lane) = at {
                        At::Lane(all - 1 - lane)
                    } else {
                        At::Index(&back)
                    };
                    let is_set = test(&body.at(vector, at), "!=", "0");
                    Ok(body.when(&is_set, &format!("{name} = {};", bare(&number(at)))))
                })
            }
            _ => {
                self.define_copy(value, operands[2])?;
                let count = self.counter(value);
                self.each_lane(own.ty, |body, at| {
                    let (is_set, lane) = (body.is_set(operands[1], at), body.at(operands[0], at));
                    Ok(body.when(&is_set, &format!("{name}[{count}] = {lane}; {count} += 1;")))
                })
            }
        }
    }

    /// A new variable that counts the lanes of `value` from zero.
    pub(crate) fn counter(&mut self, value: Value) -> String {
        let name = format!("count{}", value.index());
        let syntax = self.dialect.syntax;
        let declarator = (syntax.declarator)(&name, "usize", None);
        self.line(format!("{}{declarator} = 0;", (syntax.keyword)(Storage::Variable)));
        name
    }
}
