//! What a user asks the generator for.

use laneproof_ir::{ByteOrder, Element, Function, Node, Op, Traits, Type};

use crate::MaskFamily;
use crate::ops::Ops;

/// Limits on what is generated. The default gives straight-line code without target intrinsics.
///
/// ```
/// # use laneproof_cases::Aim;
/// let mut aim = Aim::default().types("<4 x i32>, i8")?.ops("shufflevector, add")?.masks("zip")?;
/// aim.poison = false;
/// # Ok::<(), laneproof_cases::AimError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aim {
    /// Whether poison may appear: in masks and constants, and by flags, amounts and indices.
    pub poison: bool,
    /// Whether undef may appear.
    pub undef: bool,
    /// Whether integers may have widths that no language has, such as `i63`.
    pub odd_widths: bool,
    /// The major release of LLVM, 13 or later, that must read the functions. `None` is the newest.
    pub llvm_version: Option<u32>,
    /// The target features whose intrinsics may be called, as `-mattr` spells them but without the
    /// plus. Each counts alone: `avx2` does not bring `ssse3`. [`Profile::Backend`](crate::Profile)
    /// favours the widest vectors that they have.
    pub features: Vec<String>,
    /// The bits of the widest vector register, where no feature tells of it.
    pub register_bits: Option<usize>,
    /// The byte order of the functions.
    pub byte_order: ByteOrder,
    /// Whether functions may be more than [straight-line code](Function::verify_straight_line): with blocks,
    /// computed addresses, symbols and any [`Intrinsic`](laneproof_ir::Intrinsic).
    pub general: bool,
    /// The least `vscale` of the target, if [general](Self::general) functions may have scalable
    /// vectors.
    pub least_vscale: Option<u32>,
    /// Whether a vector of `i1` may be a parameter where a comparison would do.
    pub mask_parameters: bool,
    /// Whether [general](Self::general) functions may have `vp` operations without being aimed at them.
    pub explicit_lengths: bool,
    /// Whether [general](Self::general) functions may have constrained float operations.
    pub strict_floats: bool,
    /// Whether their addresses may lie megabytes and gigabytes from a pointer.
    pub far_offsets: bool,
    /// [General](Self::general) functions in a hundred that are scalar code for the SLP vectorizer.
    pub slp_share: u8,
    /// [General](Self::general) functions in a hundred that are loops for the loop vectorizer.
    pub loop_share: u8,
    /// A scalar here stands for its vectors too.
    pub(crate) types: Vec<Type>,
    pub(crate) ops: Vec<(&'static str, Ops)>,
    pub(crate) families: Vec<MaskFamily>,
}

/// Why an [`Aim`] cannot be met.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AimError {
    /// A word names nothing.
    #[error("{word:?} is not {expected}")]
    UnknownWord {
        /// The word as it was given.
        word: String,
        /// What it should have been, with the valid words.
        expected: String,
    },
    /// The limits exclude each other.
    #[error("nothing to generate: {0}")]
    Conflict(String),
}

impl Default for Aim {
    fn default() -> Self {
        Self {
            poison: true,
            undef: true,
            odd_widths: true,
            llvm_version: None,
            features: Vec::new(),
            register_bits: None,
            byte_order: ByteOrder::Little,
            general: false,
            least_vscale: None,
            mask_parameters: true,
            explicit_lengths: false,
            strict_floats: true,
            far_offsets: true,
            slp_share: 0,
            loop_share: 0,
            types: Vec::new(),
            ops: Vec::new(),
            families: Vec::new(),
        }
    }
}

impl Aim {
    /// Adds comma-separated types: a vector as `<4 x i32>`, `v4i32`, `<vscale x 4 x i32>` or
    /// `nxv4i32`, or an element such as `i8` or `float`, which
    /// stands for the scalar and for vectors of any length.
    pub fn types(mut self, words: &str) -> Result<Self, AimError> {
        let expected = || {
            format!(
                "a type; write a vector of up to {} lanes as <4 x i32>, v4i32 or \
                 <vscale x 4 x i32>, or an element: i1 to i128, half, bfloat, float, double",
                Type::MAX_LANES
            )
        };
        self.types.extend(read(
            words,
            |word| type_named(word).or_else(|| scalable_named(word)),
            expected,
        )?);
        Ok(self)
    }

    /// Adds comma-separated operations, by LLVM's names for them.
    pub fn ops(mut self, words: &str) -> Result<Self, AimError> {
        let known = Ops::words();
        let named = |word: &str| {
            let word = word.trim_start_matches("llvm.");
            known.iter().copied().find(|row| row.0 == word)
        };
        let expected =
            || format!("an operation; choose from {}", list(known.iter().map(|it| it.0)));
        self.ops.extend(read(words, named, expected)?);
        Ok(self)
    }

    /// Adds comma-separated names of [`MaskFamily`]s.
    pub fn masks(mut self, words: &str) -> Result<Self, AimError> {
        let expected = || format!("a mask family; choose from {}", list(MaskFamily::ALL));
        self.families.extend(read(words, MaskFamily::named, expected)?);
        Ok(self)
    }

    /// The aimed operations, if any are.
    pub(crate) fn op_set(&self) -> Option<Ops> {
        self.ops.iter().map(|row| row.1).reduce(Ops::with)
    }

    /// Whether the release is `version` or later.
    pub(crate) fn reads(&self, version: u32) -> bool {
        self.llvm_version.is_none_or(|release| release >= version)
    }

    /// Whether a mask may have lanes that pick nothing. Before LLVM 17 those are undef.
    pub(crate) fn mask_holes(&self) -> bool {
        self.poison && (self.undef || self.reads(17))
    }

    /// Whether `ty` is one of the aimed types.
    pub(crate) fn names(&self, ty: Type) -> bool {
        self.types.iter().any(|&aimed| aimed == ty || aimed == ty.lane_type())
    }

    /// Whether the types and the mask of an instruction of `function` are aimed at.
    pub(crate) fn admits(&self, function: &Function, node: &Node) -> bool {
        if let Op::Shuffle(mask) = &node.op
            && !self.families.is_empty()
            && !self.families.iter().any(|family| family.contains(mask))
        {
            return false;
        }
        if self.types.is_empty() {
            return true;
        }
        let operand = |index: usize| function[node.operands[index]].ty;
        let all_named = || {
            let types = (0..node.operands.len()).map(operand).chain([node.ty]);
            types.filter(|ty| ty.bits() > 0).all(|ty| self.names(ty))
        };
        // Lanes, indices and conditions come with the vector that they belong to.
        match node.op {
            Op::Insert | Op::Select => self.names(node.ty),
            Op::Extract | Op::Reduce(_) | Op::Compare(_) => self.names(operand(0)),
            Op::Float(op) if op.is_comparison() => self.names(operand(0)),
            // So do the integers that floats are converted from and to.
            Op::Float(op) if op.is_cast() => {
                [node.ty, operand(0)].iter().all(|&ty| ty.element().is_int() || self.names(ty))
            }
            Op::Intrinsic(it) if it.is(Traits::LANES) => {
                self.names(node.ty) || self.names(operand(0))
            }
            Op::Intrinsic(_) | Op::Predicated(_) | Op::TargetCall(_) => {
                let mut vectors = (0..node.operands.len()).map(operand).chain([node.ty]);
                let is_data =
                    |ty: Type| ty.is_vector() && ty.lane_bits() > 1 || ty.element().is_float();
                self.names(node.ty)
                    || !vectors.clone().any(is_data)
                    || vectors.any(|ty| self.names(ty))
            }
            _ => all_named(),
        }
    }

    /// Whether every instruction of `function` is aimed at.
    pub fn covers(&self, function: &Function) -> bool {
        let ops = self.op_set().unwrap_or(Ops::ALL);
        function.instructions().all(|node| ops.has(&node.op) && self.admits(function, node))
    }

    /// The types that it names. A scalar stands for its vectors too.
    pub fn named_types(&self) -> &[Type] {
        &self.types
    }

    /// Whether it names a scalable type.
    pub fn names_scalable(&self) -> bool {
        self.types.iter().any(|ty| ty.is_scalable())
    }

    /// Whether it names types, and only floats.
    pub(crate) fn names_only_floats(&self) -> bool {
        !self.types.is_empty() && self.types.iter().all(|ty| ty.element().is_float())
    }

    /// Whether it names types, operations or masks.
    pub fn has_limits(&self) -> bool {
        !(self.types.is_empty() && self.ops.is_empty() && self.families.is_empty())
    }

    /// The limits in words, for an error.
    pub(crate) fn describe(&self) -> String {
        let ops = self.ops.iter().map(|row| row.0);
        let parts = [
            ("operations", list(ops)),
            ("types", list(&self.types)),
            ("masks", list(&self.families)),
        ];
        let given = parts.iter().filter(|part| !part.1.is_empty());
        given.map(|(what, words)| format!("{what} {words}")).collect::<Vec<_>>().join(" with ")
    }
}

fn list(words: impl IntoIterator<Item = impl ToString>) -> String {
    words.into_iter().map(|word| word.to_string()).collect::<Vec<_>>().join(", ")
}

fn read<T>(
    words: &str,
    named: impl Fn(&str) -> Option<T>,
    expected: impl Fn() -> String,
) -> Result<Vec<T>, AimError> {
    let unknown = |word: &str| AimError::UnknownWord { word: word.into(), expected: expected() };
    words.split(',').map(str::trim).map(|word| named(word).ok_or_else(|| unknown(word))).collect()
}

/// The type that a word such as `<4 x i32>`, `v4i32` or `i8` names.
pub fn type_named(word: &str) -> Option<Type> {
    let (lanes, element) = if let Some(inside) = word.strip_prefix('<') {
        inside.strip_suffix('>')?.split_once('x')?
    } else if let Some(short) = word.strip_prefix('v') {
        short.split_at(short.find(|letter: char| !letter.is_ascii_digit())?)
    } else {
        return element_named(word).map(Type::scalar);
    };
    let lanes = lanes.trim().parse().ok().filter(|lanes| (1..=Type::MAX_LANES).contains(lanes))?;
    Some(Type::vector(element_named(element.trim())?, lanes))
}

fn scalable_named(word: &str) -> Option<Type> {
    let fixed = match word.strip_prefix('<') {
        Some(inside) => {
            let rest =
                inside.trim_start().strip_prefix("vscale")?.trim_start().strip_prefix('x')?;
            type_named(&format!("<{rest}"))?
        }
        None => type_named(word.strip_prefix("nx")?).filter(|ty| ty.is_vector())?,
    };
    Some(Type::scalable(fixed.element(), fixed.lanes()))
}

fn element_named(word: &str) -> Option<Element> {
    match word {
        "half" | "f16" => Some(Element::Half),
        "bfloat" | "bf16" => Some(Element::BFloat),
        "float" | "f32" => Some(Element::Float),
        "double" | "f64" => Some(Element::Double),
        _ => {
            let bits = word.strip_prefix('i')?.parse().ok()?;
            (1..=128).contains(&bits).then_some(Element::Int(bits))
        }
    }
}
