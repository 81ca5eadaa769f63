//! What a function on values must compute: an operation's name or a piece of IR, as a function.

use std::fmt;

use laneproof_ir::{
    BinaryOp, CastOp, Constant, Direction, Element, FloatOp, Function, Intrinsic, Lane, Mask,
    Module, Op, Predicate, Shape, TargetIntrinsic, Traits, Type, UnaryOp, Value, param_name,
};

/// The types that a closure takes and returns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Its parameters.
    pub params: Vec<Type>,
    /// Its result, or the members of that.
    pub results: Vec<Type>,
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |types: &[Type]| Vec::from_iter(types.iter().map(Type::to_string)).join(", ");
        write!(f, "({}) -> {}", list(&self.params), list(&self.results))
    }
}

impl Signature {
    /// The function that `text` stands for, with these types.
    pub(super) fn specified_by(&self, text: &str) -> Result<Function, String> {
        let is_name = !text.contains(['%', '@']);
        let function = if is_name { self.operation(text.trim())? } else { self.parsed(text)? };
        let params = function.params().iter().map(|param| param.ty).collect();
        let own = Self { params, results: function.result_types().collect() };
        // Rust has no `half`, so an integer of the same width may carry any lane.
        let carries = |(&rust, &ir): (&Type, &Type)| {
            (rust.lanes(), rust.lane_bits()) == (ir.lanes(), ir.lane_bits())
                && (rust.element().is_int() || rust.element() == ir.element())
                && !ir.is_scalable()
        };
        let all_carry =
            |rust: &[Type], ir: &[Type]| rust.len() == ir.len() && rust.iter().zip(ir).all(carries);
        match all_carry(&self.params, &own.params) && all_carry(&self.results, &own.results) {
            true => Ok(function),
            false => Err(format!("the specification is {own}, but the closure is {self}")),
        }
    }

    fn parsed(&self, text: &str) -> Result<Function, String> {
        let module = match text.lines().any(|line| line.trim_start().starts_with("define")) {
            true => Module::parse(text),
            // The header shares the first line, so that an error has the user's line number.
            false => Module::parse(format!("{} {{ {text}\n}}", self.header())),
        };
        let module = module.map_err(|error| format!("the specification: {error}"))?;
        let first = module.definitions().first().ok_or("the specification has no function")?;
        first
            .body()
            .cloned()
            .map_err(|reason| format!("the specification is unsupported: {reason}"))
    }

    fn header(&self) -> String {
        let param = |(index, ty)| format!("{ty} %{}", param_name(index));
        let params = Vec::from_iter(self.params.iter().enumerate().map(param)).join(", ");
        let result = match self.results[..] {
            [only] => Shape::Leaf(only),
            _ => Shape::Struct(self.results.iter().copied().map(Shape::Leaf).collect()),
        };
        format!("define {result} @f({params})")
    }

    fn operation(&self, name: &str) -> Result<Function, String> {
        let bare = name.trim_start_matches("llvm.");
        let ops = ops_named(bare);
        if ops.is_empty() {
            return Err(format!(
                "{name:?} is not an operation; write LLVM's name for one, such as sadd.sat, fshl, \
                 minnum, `icmp slt` or x86.ssse3.pshuf.b.128, or rotl or rotr, or a piece of IR"
            ));
        }
        let forms = ops.iter().flat_map(|op| [false, true].map(|splats| (op, splats)));
        let mut functions = forms.filter_map(|(op, splats)| self.applying(op, bare, splats));
        functions.find(|function| function.verify().is_ok()).ok_or_else(|| {
            format!("{name} cannot be {self}, as the closure is; write what it means as IR")
        })
    }

    /// With `splats`, a scalar among vectors serves every lane, as the count of a shift often does.
    fn applying(&self, op: &Op, name: &str, splats: bool) -> Option<Function> {
        let mut function = Function::new("f");
        let mut operands = Vec::from_iter(self.params.iter().map(|&ty| function.add_param(ty)));
        let (&result, members) = self.results.split_first()?;
        if splats {
            op.is(Traits::LANES).then_some(())?;
            for operand in &mut operands {
                *operand = splat(&mut function, *operand, result.lanes())?;
            }
        }
        if matches!(name, "rotl" | "rotr") {
            operands.insert(0, *operands.first()?);
        }
        // SIMD libraries give the outcome of a comparison as a lane of ones or of zeros.
        let compares =
            matches!(op, Op::Compare(_)) || matches!(op, Op::Float(float) if float.is_comparison());
        let made = if compares { result.with_element(Element::Int(1)) } else { result };
        let mut value = function.add(op.clone(), made, &operands);
        if made != result {
            value = function.add(Op::Cast(CastOp::SExt), result, &[value]);
        }
        function.results.push(value);
        for &member in members {
            let member = function.add(Op::Member, member, &[value]);
            function.results.push(member);
        }
        Some(function)
    }
}

fn splat(function: &mut Function, value: Value, lanes: usize) -> Option<Value> {
    if function[value].ty.is_vector() {
        return Some(value);
    }
    let ty = function[value].ty.with_lanes(lanes);
    let poison = function.add_const(ty, Constant::POISON);
    let zero = function.add_const(Type::int(32), Constant::splat(Lane::Bits(0)));
    let first = function.add(Op::Insert, ty, &[poison, value, zero]);
    Some(function.add_shuffle(first, poison, Mask::splat(lanes, 0, lanes).ok()?))
}

/// The types decide between operations of one name, as for `trunc`.
fn ops_named(name: &str) -> Vec<Op> {
    let plain = [Op::Insert, Op::Extract, Op::Bitcast, Op::Select];
    let funnel = match name {
        "rotl" => Some(Direction::Left),
        "rotr" => Some(Direction::Right),
        _ => Direction::named(name),
    };
    let named = [
        plain.into_iter().chain(UnaryOp::ALL.map(Op::Unary)).find(|op| op.name() == name),
        funnel.map(Op::Funnel),
        BinaryOp::named(name).map(Op::Binary),
        CastOp::named(name).map(Op::Cast),
        FloatOp::named(name).map(Op::Float),
        name.strip_prefix("icmp ").and_then(Predicate::named).map(Op::Compare),
        name.strip_prefix("vector.reduce.").and_then(BinaryOp::named).map(Op::Reduce),
        Intrinsic::named(name).map(Op::from),
        TargetIntrinsic::named(&format!("llvm.{name}")).map(Op::Target),
    ];
    named.into_iter().flatten().collect()
}
