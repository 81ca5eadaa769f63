//! What the metadata of an instruction promises.

use std::sync::Arc;

use super::body::BodyReader;
use super::cursor::Cursor;
use super::{Outline, Parsed, aliasing, unsupported};
use crate::{
    Aliasing, Attributes, FloatClasses, Intervals, PointerFlags, Position, Range, Treatment,
};

/// What names the hints with which LLVM regroups float arithmetic that has no flag.
pub(super) const FORCED_VECTORIZATION: &str = "llvm.loop.vectorize";

/// The kinds that make up an [`Aliasing`].
const ALIAS_KINDS: [&str; 5] = ["tbaa", "tbaa.struct", "alias.scope", "noalias", "invariant.load"];

/// A node as it is written where it is used: by its number, or spelled out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct MetadataNode<'a>(&'a str);

#[derive(Clone, Copy)]
pub(super) enum Operand<'a> {
    Node(MetadataNode<'a>),
    Text(&'a str),
    Integer(u128),
    Other,
}

impl<'a> MetadataNode<'a> {
    pub(super) fn name(self) -> &'a str {
        &self.0[1..]
    }

    fn definition<'b>(self, outline: &'b Outline) -> Option<Cursor<'b>>
    where
        'a: 'b,
    {
        match self.name().starts_with(|it: char| it.is_ascii_digit()) {
            true => outline.right_side(b'!', self.name()),
            false => Some(Cursor::new(self.0, 0)),
        }
    }

    /// `None` if it is no tuple, or the text lacks it.
    pub(super) fn operands<'b>(self, outline: &'b Outline) -> Option<Vec<Operand<'b>>>
    where
        'a: 'b,
    {
        let mut cursor = self.definition(outline)?;
        cursor.eat_word("distinct");
        (cursor.eat(b'!') && cursor.eat(b'{')).then_some(())?;
        let mut operands = Vec::new();
        while !cursor.eat(b'}') {
            let mut ahead = cursor;
            operands.push(match cursor.peek()? {
                b'!' if cursor.rest().get(1) == Some(&b'"') => {
                    Operand::Text(cursor.name(b'!').ok()?)
                }
                b'!' => Operand::Node(cursor.metadata_node().ok()?),
                _ => (ahead.element().ok().filter(|it| it.is_int()))
                    .and_then(|it| ahead.lane(it).ok()?.bits())
                    .map_or(Operand::Other, Operand::Integer),
            });
            while !cursor.eat(b',') && cursor.peek() != Some(b'}') {
                cursor.skip_group().ok()?;
            }
        }
        Some(operands)
    }

    fn integers(self, outline: &Outline) -> Option<Vec<u128>> {
        let integer = |it| if let Operand::Integer(value) = it { Some(value) } else { None };
        self.operands(outline)?.into_iter().map(integer).collect()
    }
}

impl<'a> Cursor<'a> {
    pub(super) fn metadata_node(&mut self) -> Parsed<MetadataNode<'a>> {
        let start = self.here();
        self.expect(b'!')?;
        if matches!(self.rest().first(), Some(it) if it.is_ascii_alphanumeric()) {
            self.word();
        }
        if matches!(self.rest().first(), Some(b'(' | b'{')) {
            self.skip_group()?;
        }
        Ok(MetadataNode(self.since(start)))
    }
}

/// What the attachments of one instruction say.
#[derive(Default)]
pub(super) struct Attached {
    /// Of its value.
    pub(super) promised: Option<Attributes>,
    pub(super) aliasing: Option<Arc<Aliasing>>,
    pub(super) must_progress: bool,
}

impl<'a> BodyReader<'a, '_> {
    /// Takes each `, !kind !node`.
    #[inline]
    pub(super) fn metadata(&mut self) -> Parsed<Attached> {
        if self.cursor.peek() == Some(b',') { self.attachments() } else { Ok(Attached::default()) }
    }

    fn attachments(&mut self) -> Parsed<Attached> {
        let (mut attached, mut alias_nodes) = (Attached::default(), [""; ALIAS_KINDS.len()]);
        let outline = self.context.outline;
        while self.cursor.eat(b',') {
            let (start, kind) = (self.cursor.here(), self.cursor.name(b'!')?);
            let (word, node) = (self.cursor.since(start), self.cursor.metadata_node()?);
            match Treatment::of(Position::Metadata, kind) {
                Treatment::Harmless(_) => {}
                // What was pasted without its node is left out, as it is for a compiler.
                _ if node.definition(outline).is_none() => {}
                Treatment::Refused => return unsupported(word),
                Treatment::Modelled if kind == "llvm.loop" => {
                    attached.must_progress = self.loop_properties(node)
                }
                Treatment::Modelled => match ALIAS_KINDS.iter().position(|&it| it == kind) {
                    Some(index) => alias_nodes[index] = node.0,
                    None => promise(
                        kind,
                        node.integers(outline),
                        attached.promised.get_or_insert_default(),
                    )?,
                },
                treatment => {
                    let text = node.definition(outline).map_or(&[][..], |it| it.rest());
                    self.note(word, &String::from_utf8_lossy(text), treatment);
                }
            }
        }
        if alias_nodes != [""; ALIAS_KINDS.len()] {
            attached.aliasing = self.aliasing(alias_nodes);
        }
        Ok(attached)
    }

    /// Says whether the loop must make progress. Its other properties only steer optimisation.
    fn loop_properties(&mut self, node: MetadataNode<'a>) -> bool {
        let (outline, mut must_progress) = (self.context.outline, false);
        for operand in node.operands(outline).unwrap_or_default() {
            let Operand::Node(property) = operand else { continue };
            match property.operands(outline).as_deref() {
                Some([Operand::Text("llvm.loop.mustprogress")]) => must_progress = true,
                Some(
                    [Operand::Text("llvm.loop.vectorize.enable"), Operand::Integer(1)]
                    | [Operand::Text("llvm.loop.vectorize.width"), Operand::Integer(2..)],
                ) => self.note(FORCED_VECTORIZATION, "", Treatment::Licence),
                _ => {}
            }
        }
        must_progress
    }

    /// What a declaration of a scope names.
    pub(super) fn declared_scope(&mut self, list: MetadataNode<'a>) -> Option<Arc<Aliasing>> {
        list.definition(self.context.outline)?;
        self.aliasing(["", "", list.0, "", ""])
    }

    fn aliasing(&mut self, nodes: [&'a str; ALIAS_KINDS.len()]) -> Option<Arc<Aliasing>> {
        let outline = self.context.outline;
        let read = || {
            let [tag, fields, scopes, apart_from, invariant] =
                nodes.map(|it| (!it.is_empty()).then_some(MetadataNode(it)));
            let list =
                |node: Option<_>| node.map_or(Some(Vec::new()), |it| aliasing::scopes(it, outline));
            Some(Arc::new(Aliasing {
                tag: tag.map_or(Some(None), |it| aliasing::type_tag(it, outline).map(Some))?,
                fields: fields.map_or(Some(Vec::new()), |it| aliasing::fields(it, outline))?,
                scopes: list(scopes)?,
                apart_from: list(apart_from)?,
                is_invariant: invariant.is_some(),
            }))
        };
        let found = self.aliasings.entry(nodes).or_insert_with(read).clone();
        if found.is_none() {
            self.note("alias metadata in another form", &nodes.concat(), Treatment::Licence);
        }
        found
    }
}

fn promise(kind: &str, integers: Option<Vec<u128>>, promised: &mut Attributes) -> Parsed<()> {
    let number = || match integers.as_deref() {
        Some(&[number]) => Ok(number.min(u32::MAX.into()) as u32),
        _ => unsupported(format!("!{kind} with other than one number")),
    };
    match kind {
        "noundef" => promised.noundef = true,
        "nonnull" => promised.pointer |= PointerFlags::NONNULL,
        "align" => promised.align = number()?,
        "nofpclass" => promised.nofpclass = FloatClasses::from_bits_truncate(number()? as u16),
        "dereferenceable" | "dereferenceable_or_null" => {
            promised.dereferenceable = number()?;
            promised.pointer.set(PointerFlags::DEREFERENCEABLE_OR_NULL, kind != "dereferenceable");
        }
        "range" => match integers.as_deref().map(<[u128]>::as_chunks) {
            Some((&[[start, end]], [])) => promised.range = Some(Range { start, end }.into()),
            Some((pairs @ [_, ..], [])) => {
                let ranges = pairs.iter().map(|&[start, end]| Range { start, end });
                promised.intervals = Some(Intervals(ranges.collect()).into());
            }
            _ => return unsupported("!range with other than pairs of numbers"),
        },
        _ => return unsupported(format!("!{kind}")),
    }
    Ok(())
}

impl Attributes {
    /// Adds what another spelling promises of the same value of `width` bits.
    pub(super) fn merge(&mut self, other: Self, width: u32) -> Parsed<()> {
        // Bytes that are promised only of a pointer that is not null add to no others.
        let may_be_null = |it: &Self| {
            it.dereferenceable == 0 || it.pointer.contains(PointerFlags::DEREFERENCEABLE_OR_NULL)
        };
        let may_be_null = may_be_null(self) && may_be_null(&other);
        self.noundef |= other.noundef;
        self.nofpclass |= other.nofpclass;
        self.align = self.align.max(other.align);
        self.dereferenceable = self.dereferenceable.max(other.dereferenceable);
        self.pointer |= other.pointer;
        self.pointer
            .set(PointerFlags::DEREFERENCEABLE_OR_NULL, may_be_null && self.dereferenceable > 0);
        self.returned |= other.returned;
        self.captures &= other.captures;
        self.initializes = self.initializes.take().or(other.initializes);
        self.intervals = self.intervals.take().or(other.intervals);
        let (Some(own), Some(other)) = (&mut self.range, &other.range) else {
            self.range = self.range.take().or(other.range);
            return Ok(());
        };
        // Count from the start of one range, so that only the other can wrap.
        let (origin, all) = (own.start, u128::MAX >> (128 - width.clamp(1, 128)));
        let [length, start, end] =
            [own.end, other.start, other.end].map(|it| it.wrapping_sub(origin) & all);
        let (start, end) = match (start <= end, end == 0, start >= length) {
            (true, ..) => (start.min(length), end.min(length)),
            (false, true, _) => (start.min(length), length),
            (false, false, true) => (0, end.min(length)),
            // What they share is no range.
            (false, false, false) if self.intervals.is_none() => {
                self.intervals = Some(Intervals(vec![**other]).into());
                return Ok(());
            }
            (false, false, false) => return unsupported("three ranges on one value"),
        };
        **own =
            Range { start: origin.wrapping_add(start) & all, end: origin.wrapping_add(end) & all };
        Ok(())
    }
}
