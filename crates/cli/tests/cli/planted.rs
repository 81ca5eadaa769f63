//! One wrong operation for each of the subset, planted in a script around llc and in one around opt.

use std::fmt::Write;

use laneproof_ir::{
    BinaryOp, CastOp, Direction, FloatOp, Function, Intrinsic, Op, Predicate, TargetIntrinsic,
};

use crate::support::{Desk, Said, on_path};

const INTS: &str = "<4 x i32>";
const FLOATS: &str = "<4 x float>";
const BOOLS: &str = "<4 x i1>";

/// A function, and what the faulty compiler makes of it.
struct Row {
    params: String,
    result: String,
    right: String,
    wrong: String,
    /// The target feature that it needs.
    feature: &'static str,
    /// Whether `unsupported` will do, since some machine cannot run it.
    may_be_unsupported: bool,
}

/// The table. A new operation gets its row here.
fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    let mut add = |pairs: &str, row: &dyn Fn(&str, &str) -> Row| {
        let pairs = pairs.split_whitespace().map(|pair| pair.split_once('>').unwrap());
        rows.extend(pairs.map(|(right, wrong)| row(right, wrong)));
    };
    add(
        "add>sub sub>add mul>add udiv>sdiv sdiv>udiv urem>srem srem>urem and>or or>xor xor>or \
         shl>lshr lshr>ashr ashr>lshr",
        &|right, wrong| spelled(INTS, INTS, [right, wrong], |op| format!("{op} {INTS} %a, %b")),
    );
    add(
        "umin>smin umax>smax smin>umin smax>umax uadd.sat>sadd.sat sadd.sat>uadd.sat \
         usub.sat>ssub.sat ssub.sat>usub.sat sshl.sat>ushl.sat ushl.sat>sshl.sat",
        &|right, wrong| intrinsic(INTS, 2, "", [right, wrong]),
    );
    add("fshl>fshr fshr>fshl", &|right, wrong| intrinsic(INTS, 3, "", [right, wrong]));
    add("bswap>bitreverse bitreverse>bswap ctpop>bswap", &|right, wrong| {
        intrinsic(INTS, 1, "", [right, wrong])
    });
    add("abs>ctlz ctlz>cttz cttz>ctlz", &|right, wrong| {
        intrinsic(INTS, 1, ", i1 false", [right, wrong])
    });
    add(
        "eq>ule ne>ugt ugt>uge uge>ugt ult>ule ule>ult sgt>ugt sge>uge slt>ult sle>ule",
        &|right, wrong| {
            spelled(INTS, BOOLS, [right, wrong], |it| format!("icmp {it} {INTS} %a, %b"))
        },
    );
    add("zext>sext sext>zext", &|right, wrong| cast(INTS, "<4 x i64>", [right, wrong]));
    add(
        "add>xor mul>add and>umin or>xor xor>or umin>smin umax>smax smin>umin smax>umax",
        &|right, wrong| {
            let call = |op: &str| format!("call i32 @llvm.vector.reduce.{op}.v4i32({INTS} %a)");
            spelled(INTS, "i32", [right, wrong], call)
        },
    );

    add("fadd>fsub fsub>fadd fmul>fdiv fdiv>fmul frem>fdiv", &|right, wrong| {
        spelled(FLOATS, FLOATS, [right, wrong], |op| format!("{op} {FLOATS} %a, %b"))
    });
    add("fneg>freeze", &|right, wrong| {
        spelled(FLOATS, FLOATS, [right, wrong], |op| format!("{op} {FLOATS} %a"))
    });
    add(
        "false>uno true>ord ord>true uno>false oeq>ueq one>une ogt>oge oge>ogt olt>ole ole>olt \
         olt>ult ueq>oeq une>one ugt>ogt uge>oge ult>olt ule>ole",
        &|right, wrong| {
            spelled(FLOATS, BOOLS, [right, wrong], |it| format!("fcmp {it} {FLOATS} %a, %b"))
        },
    );
    add("sitofp>uitofp uitofp>sitofp", &|right, wrong| cast(INTS, FLOATS, [right, wrong]));
    add(
        "fabs>floor sqrt>fabs floor>trunc ceil>trunc trunc>floor round>roundeven roundeven>round \
         rint>trunc nearbyint>ceil",
        &|right, wrong| intrinsic(FLOATS, 1, "", [right, wrong]),
    );
    add(
        "copysign>maxnum minnum>maxnum maxnum>minnum minimum>minnum maximum>maxnum minimumnum>minimum maximumnum>maximum",
        &|a, b| intrinsic(FLOATS, 2, "", [a, b]),
    );

    let negated = format!("%n = fneg {FLOATS} %a");
    let halved = format!("%n = lshr {INTS} %a, <i32 0, i32 0, i32 1, i32 0>");
    let fused =
        |op| format!("call {FLOATS} @llvm.{op}.v4f32({FLOATS} %a, {FLOATS} %b, {FLOATS} %c)");
    let mask = "<4 x i32> <i32 0, i32 5, i32 2, i32 7>";
    rows.extend([
        of_operand(FLOATS, FLOATS, &fused("fma"), &negated),
        of_operand(FLOATS, FLOATS, &fused("fmuladd"), &negated),
        of_operand(FLOATS, INTS, &format!("fptosi {FLOATS} %a to {INTS}"), &negated),
        of_operand(FLOATS, INTS, &format!("fptoui {FLOATS} %a to {INTS}"), &negated),
        of_operand(FLOATS, "<4 x double>", &format!("fpext {FLOATS} %a to <4 x double>"), &negated),
        of_operand("double", "float", "fptrunc double %a to float", "%n = fneg double %a"),
        of_operand(INTS, "<4 x i8>", &format!("trunc {INTS} %a to <4 x i8>"), &halved),
        of_operand(INTS, "<2 x i64>", &format!("bitcast {INTS} %a to <2 x i64>"), &halved),
        of_operand(INTS, INTS, &format!("freeze {INTS} %a"), &halved),
        of_operand(INTS, INTS, &format!("shufflevector {INTS} %a, {INTS} %b, {mask}"), &halved),
        spelled(INTS, "i32", ["1", "2"], |at| format!("extractelement {INTS} %a, i32 {at}")),
        spelled(INTS, INTS, ["1", "2"], |at| format!("insertelement {INTS} %a, i32 7, i32 {at}")),
    ]);
    let moved =
        format!("%q = getelementptr i8, ptr %p, i64 4\n  %r = load {INTS}, ptr %q, align 1");
    let choose = |first, second| format!("%r = select {BOOLS} %c, {INTS} {first}, {INTS} {second}");
    let store = |value| format!("store {INTS} {value}, ptr %p, align 1");
    let observe = |value| format!("call void @observe({INTS} {value})");
    let two = format!("{INTS} %a, {INTS} %b");
    rows.extend([
        row(&format!("{BOOLS} %c, {two}"), INTS, choose("%a", "%b"), choose("%b", "%a")),
        row(
            "ptr dereferenceable(32) %p",
            INTS,
            format!("%r = load {INTS}, ptr %p, align 1"),
            moved,
        ),
        row(&format!("ptr %p, {two}"), "void", store("%a"), store("%b")),
        Row { may_be_unsupported: true, ..row(&two, "void", observe("%a"), observe("%b")) },
    ]);
    rows.extend(TargetIntrinsic::ALL.iter().map(target_intrinsic));
    rows.extend(edited_rows());
    rows
}

/// A function a line: its result, its parameters, its body between `|`, and after `=>` the text that
/// is replaced and its replacement. `I`, `F` and `B` are the types of four integers, floats and bits.
const EDITED: &str = "
    F; F %a, F %b, F %c; %r = call F @llvm.fma(F %a, F %b, F %c) => %r = call F @llvm.fma(F %a, F %b, F %c) > %m = fmul F %a, %b | %r = fadd F %m, %c
    F; F %a; %r = fsub F zeroinitializer, %a => fsub F zeroinitializer, > fneg F
    I; I %a, I %b; %r = call I @llvm.scmp.v4i32.v4i32(I %a, I %b) => scmp > ucmp
    I; I %a, I %b; %r = call I @llvm.ucmp.v4i32.v4i32(I %a, I %b) => ucmp > scmp
    I; F %a; %r = call I @llvm.fptosi.sat(F %a) => fptosi > fptoui
    I; F %a; %r = call I @llvm.fptoui.sat(F %a) => fptoui > fptosi
    i64; float %a; %r = call i64 @llvm.lrint(float %a) => lrint > lround
    i64; float %a; %r = call i64 @llvm.llrint(float %a) => llrint > llround
    i64; float %a; %r = call i64 @llvm.lround(float %a) => lround > lrint
    i64; float %a; %r = call i64 @llvm.llround(float %a) => llround > llrint
    B; F %a; %r = call B @llvm.is.fpclass(F %a, i32 3) => i32 3 > i32 2
    F; F %a, I %b; %r = call F @llvm.ldexp(F %a, I %b) => I %b > I splat (i32 1)
    i32; float %a; %p = call {float, i32} @llvm.frexp(float %a) | %e = extractvalue {float, i32} %p, 1 | %r = add i32 %e, 0 => %e, 0 > %e, -1
    i8; ptr %p; call void @llvm.experimental.noalias.scope.decl(metadata !{!{!\"s\", !{!\"d\"}}}) | %r = load i8, ptr %p => load i8, ptr %p > freeze i8 0
    float; F %a; %r = call float @llvm.vector.reduce.fadd(float -0.0, F %a) => -0.0 > 0.0
    float; F %a; %r = call fast float @llvm.vector.reduce.fadd(float 0.0, F %a) => 0.0 > 1.0
    float; F %a; %r = call float @llvm.vector.reduce.fmul(float 1.0, F %a) => 1.0 > -1.0
    float; F %a; %r = call float @llvm.vector.reduce.fmin(F %a) => fmin > fminimum
    float; F %a; %r = call float @llvm.vector.reduce.fmax(F %a) => fmax > fmaximum
    float; F %a; %r = call float @llvm.vector.reduce.fminimum(F %a) => fminimum > fmin
    float; F %a; %r = call float @llvm.vector.reduce.fmaximum(F %a) => fmaximum > fmax
    I; ; %r = call I @llvm.stepvector() => call I @llvm.stepvector() > freeze I <i32 0, i32 1, i32 3, i32 2>
    I; I %a, <2 x i32> %b; %r = call I @llvm.vector.insert(I %a, <2 x i32> %b, i64 2) => i64 2 > i64 0
    <2 x i32>; I %a; %r = call <2 x i32> @llvm.vector.extract(I %a, i64 2) => i64 2 > i64 0
    I; I %a, I %b; %r = call I @llvm.vector.reverse(I %a) => %a > %b
    I; I %a, I %b; %r = call I @llvm.vector.splice(I %a, I %b, i32 1) => i32 1 > i32 -1
    B; i8 %a, i8 %b; %r = call B @llvm.get.active.lane.mask(i8 %a, i8 %b) => i8 %a, > i8 0,
    i32; B %a; %r = call i32 @llvm.experimental.cttz.elts(B %a, i1 false) => B %a > B zeroinitializer
    I; I %a, B %m, I %b; %r = call I @llvm.experimental.vector.compress(I %a, B %m, I %b) => I %b > I %a
    I; ptr %p, B %m, I %b; %r = call I @llvm.masked.load(ptr %p, B %m, I %b) => masked.load > masked.expandload
    I; ptr %p, B %m, I %b; %r = call I @llvm.masked.expandload(ptr %p, B %m, I %b) => masked.expandload > masked.load
    void; I %a, ptr %p, B %m; call void @llvm.masked.store(I %a, ptr %p, B %m) => masked.store > masked.compressstore
    void; I %a, ptr %p, B %m; call void @llvm.masked.compressstore(I %a, ptr %p, B %m) => masked.compressstore > masked.store
    I; ptr %p, I %i, B %m; %q = getelementptr i32, ptr %p, I %i | %r = call I @llvm.masked.gather(<4 x ptr> %q, B %m, I %i) => i32, > i16,
    void; ptr %p, I %i, B %m; %q = getelementptr i32, ptr %p, I %i | call void @llvm.masked.scatter(I %i, <4 x ptr> %q, B %m) => B %m > B splat (i1 true)
    I; ptr %p, B %m, i32 %n; %r = call I @llvm.vp.load(ptr %p, B %m, i32 %n) => i32 %n) > i32 4)
    void; I %a, ptr %p, B %m, i32 %n; call void @llvm.vp.store(I %a, ptr %p, B %m, i32 %n) => i32 %n) > i32 3)
    I; ptr %p, I %i, B %m, i32 %n; %q = getelementptr i32, ptr %p, I %i | %r = call I @llvm.vp.gather(<4 x ptr> %q, B %m, i32 %n) => i32, > i64,
    void; ptr %p, I %i, B %m, i32 %n; %q = getelementptr i32, ptr %p, I %i | call void @llvm.vp.scatter(I %i, <4 x ptr> %q, B %m, i32 %n) => B %m, i32 > B splat (i1 true), i32
    I; ptr %p, B %m, i32 %n; %r = call I @llvm.experimental.vp.strided.load(ptr %p, i64 -8, B %m, i32 %n) => -8 > -4
    void; I %a, ptr %p, B %m, i32 %n; call void @llvm.experimental.vp.strided.store(I %a, ptr %p, i64 8, B %m, i32 %n) => i64 8 > i64 4
    I; I %a, B %m, i32 %n; %r = call I @llvm.experimental.vp.reverse(I %a, B %m, i32 %n) => i32 %n) > i32 4)
    I; I %a, I %b, B %m, i32 %n; %r = call I @llvm.experimental.vp.splice(I %a, I %b, i32 -1, B %m, i32 %n, i32 4) => i32 %n, > i32 4,
    I; I %a, I %b, B %m, i32 %n; %r = call I @llvm.vp.select(B %m, I %a, I %b, i32 %n) => I %a, I %b > I %b, I %a
    I; I %a, I %b, B %m, i32 %n; %r = call I @llvm.vp.merge(B %m, I %a, I %b, i32 %n) => i32 %n) > i32 4)
    i32; B %a, B %m, i32 %n; %r = call i32 @llvm.vp.cttz.elts(B %a, i1 false, B %m, i32 %n) => B %m, i32 > B splat (i1 true), i32
    i32; i8 %n; %r = call i32 @llvm.experimental.get.vector.length(i8 %n, i32 2, i1 true) => true > false
    I; I %a, I %b, B %m, i32 %n; %r = call I @llvm.vp.udiv(I %a, I %b, B %m, i32 %n) => udiv > sdiv
    B; I %a, I %b, B %m, i32 %n; %r = call B @llvm.vp.icmp(I %a, I %b, metadata !\"slt\", B %m, i32 %n) => slt > sle
    i32; i32 %s, I %a, B %m, i32 %n; %r = call i32 @llvm.vp.reduce.add(i32 %s, I %a, B %m, i32 %n) => i32 %n) > i32 4)
    float; float %s, F %a, B %m, i32 %n; %r = call float @llvm.vp.reduce.fadd(float %s, F %a, B %m, i32 %n) => B %m, i32 > B splat (i1 true), i32
    I; <8 x i16> %a, <8 x i16> %b; %r = call I @llvm.x86.sse2.pmadd.wd(<8 x i16> %a, <8 x i16> %b) => i16> %b) > i16> %a)
    ptr; ptr %p, i64 %i; %r = getelementptr i32, ptr %p, i64 %i => i32 > i16
    i64; ptr %p, ptr %q; %r = ptrtoint ptr %p to i64 => %p > %q
    ptr; i64 %a, i64 %b; %r = inttoptr i64 %a to ptr => %a > %b
    i32; I %a; %s = alloca I | store I %a, ptr %s | %r = load i32, ptr %s => store I %a > store I zeroinitializer
    void; ptr %p, ptr %q, i64 %n; call void @llvm.memcpy(ptr %p, ptr %q, i64 %n, i1 false) => i64 %n > i64 1
    void; ptr %p, ptr %q, i64 %n; call void @llvm.memmove(ptr %p, ptr %q, i64 %n, i1 false) => ptr %q > ptr %p
    void; ptr %p, i8 %a, i64 %n; call void @llvm.memset(ptr %p, i8 %a, i64 %n, i1 false) => i8 %a > i8 0
    i8; i8 %a; %s = alloca i8 | call void @llvm.lifetime.start(ptr %s) | store i8 %a, ptr %s | %r = load i8, ptr %s | call void @llvm.lifetime.end(ptr %s) => store i8 %a, ptr %s > store i8 %a, ptr %s | call void @llvm.lifetime.end(ptr %s) | call void @llvm.lifetime.start(ptr %s) | store i8 1, ptr %s
    i8; i8 %a, i8 %b; %c = icmp ult i8 %a, 200 | call void @llvm.assume(i1 %c) | %r = call i8 @llvm.umin(i8 %a, i8 9) => i8 9) > i8 199)
    i8; i1 %c, i8 %a; br i1 %c, label %t, label %e | t: | br label %e | e: | %r = phi i8 [%a, %t], [1, %0] => label %t, label %e > label %e, label %t
    i8; i8 %a; switch i8 %a, label %e [i8 77, label %t] | t: | br label %e | e: | %r = phi i8 [2, %t], [1, %0] => 77 > 78
    i8; i8 %n; br label %l | l: | %i = phi i8 [0, %0], [%r, %l] | %r = add i8 %i, 3 | %c = icmp ult i8 %i, %n | br i1 %c, label %l, label %e | e: => ult > ule
";

fn edited_rows() -> Vec<Row> {
    let mut lines = Vec::from_iter(EDITED.trim().lines().map(String::from));
    for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
        let other = if name.starts_with('s') { "@llvm.u" } else { "@llvm.s" };
        let call = format!(
            "%p = call {{I, B}} @llvm.{name}.with.overflow(I %a, I %b) | %r = extractvalue {{I, B}} %p, 1"
        );
        lines.push(format!("B; I %a, I %b; {call} => @llvm.{} > {other}", &name[..1]));
    }
    for name in ["smul", "umul", "sdiv", "udiv"]
        .into_iter()
        .flat_map(|it| [format!("{it}.fix"), format!("{it}.fix.sat")])
    {
        lines.push(format!(
            "I; I %a, I %b; %r = call I @llvm.{name}(I %a, I %b, i32 3) => i32 3 > i32 2"
        ));
    }
    for factor in 2..=8 {
        let (whole, members) = (format!("<{} x i32>", 4 * factor), vec!["I"; factor].join(", "));
        let rest = vec!["I %b"; factor - 1].join(", ");
        lines.push(format!("{whole}; I %a, I %b; %r = call {whole} @llvm.vector.interleave{factor}(I %a, {rest}) => I %a, I %b > I %b, I %a"));
        let call = format!("%p = call {{{members}}} @llvm.vector.deinterleave{factor}({whole} %a)");
        lines.push(format!(
            "I; {whole} %a; {call} | %r = extractvalue {{{members}}} %p, 1 => %p, 1 > %p, 0"
        ));
    }
    let row_of = |line: &String| {
        let line =
            line.replace('I', INTS).replace('F', FLOATS).replace('B', BOOLS).replace(" | ", "\n  ");
        let (function, edit) = line.split_once(" => ").unwrap();
        let [result, params, body] = Vec::from_iter(function.split(';').map(str::trim))[..] else {
            panic!("{line}")
        };
        let (old, new) = edit.split_once(" > ").unwrap();
        assert!(body.contains(old), "{line}");
        row(params, result, body.into(), body.replace(old, new))
    };
    let mut rows = Vec::from_iter(lines.iter().map(row_of));
    // Only RISC-V selects every factor above two.
    let others = rows.iter_mut().filter(|row| row.right.contains("interleave"));
    others.filter(|row| !row.right.contains("interleave2")).for_each(|row| row.feature = "v");
    let has_length =
        |row: &&mut Row| row.right.contains("vp.") || row.right.contains("vector.length");
    rows.iter_mut().filter(has_length).for_each(|row| row.feature = "v");
    let vscale = row("", "i32", "%r = call i32 @llvm.vscale()".into(), "%r = freeze i32 1".into());
    rows.push(Row { feature: "neon", ..vscale });
    rows
}

fn row(params: &str, result: &str, right: String, wrong: String) -> Row {
    Row {
        params: params.into(),
        result: result.into(),
        right,
        wrong,
        feature: "",
        may_be_unsupported: false,
    }
}

/// One instruction in the place of another, on `%a`, `%b` and `%c`.
fn spelled(operand: &str, result: &str, words: [&str; 2], spell: impl Fn(&str) -> String) -> Row {
    let [right, wrong] = words.map(|word| format!("%r = {}", spell(word)));
    row(&format!("{operand} %a, {operand} %b, {operand} %c"), result, right, wrong)
}

fn cast(from: &str, to: &str, words: [&str; 2]) -> Row {
    spelled(from, to, words, |op| format!("{op} {from} %a to {to}"))
}

fn intrinsic(ty: &str, arity: usize, more: &str, names: [&str; 2]) -> Row {
    let arguments = ["%a", "%b", "%c"].map(|it| format!("{ty} {it}"))[..arity].join(", ");
    let suffix = if ty == INTS { "v4i32" } else { "v4f32" };
    spelled(ty, ty, names, |name| format!("call {ty} @llvm.{name}.{suffix}({arguments}{more})"))
}

/// For an operation that has no near twin: it works on `%n`, which `change` makes of `%a`.
fn of_operand(operand: &str, result: &str, instruction: &str, change: &str) -> Row {
    let row = spelled(operand, result, [instruction; 2], str::to_owned);
    Row { wrong: format!("{change}\n  {}", row.right.replace("%a", "%n")), ..row }
}

/// Its first operand is rotated by a lane.
fn target_intrinsic(it: &'static TargetIntrinsic) -> Row {
    let params = ('a'..).zip(it.operands).map(|(name, ty)| format!("{ty} %{name}"));
    let (params, first) = (Vec::from_iter(params).join(", "), it.operands[0]);
    let picks = (1..=first.lanes()).map(|lane| format!("i32 {}", lane % first.lanes()));
    let mask = format!("<{} x i32> <{}>", first.lanes(), Vec::from_iter(picks).join(", "));
    let right = format!("%r = call {} @{}({params})", it.result, it.name);
    let wrong = right.replace("%a", "%n");
    let wrong = format!("%n = shufflevector {first} %a, {first} poison, {mask}\n  {wrong}");
    Row {
        feature: it.feature,
        may_be_unsupported: it.feature.starts_with("avx512"),
        ..row(&params, &it.result.to_string(), right, wrong)
    }
}

impl Row {
    fn function(&self, number: usize, body: &str) -> String {
        let Self { params, result, feature, .. } = self;
        // The other rows must not get AVX-512, which the machine may lack.
        let attributes = format!("\"target-features\"=\"+{feature},+avx512vl\" ");
        let attributes = if feature.starts_with("avx512") { &attributes } else { "" };
        let value = if result == "void" { "" } else { " %r" };
        format!(
            "define {result} @row{number}({params}) {attributes}{{\n  {body}\n  ret {result}{value}\n}}\n"
        )
    }

    fn operations(&self) -> Vec<Op> {
        let text = self.function(0, &self.right) + OBSERVER;
        let function = Function::parse(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
        function.instructions().map(|node| node.op.clone()).collect()
    }
}

const OBSERVER: &str = "declare void @observe(<4 x i32>)\n";

#[test]
fn every_operation_has_a_row() {
    let planted = Vec::from_iter(rows().iter().flat_map(Row::operations));
    let mut listed = Vec::new();
    listed.extend(BinaryOp::ALL.iter().copied().map(Op::Binary));
    listed.extend(BinaryOp::ALL.iter().copied().filter(|it| it.reduces()).map(Op::Reduce));
    listed.extend(Predicate::ALL.iter().copied().map(Op::Compare));
    listed.extend(CastOp::ALL.iter().copied().map(Op::Cast));
    listed.extend(Direction::ALL.iter().copied().map(Op::Funnel));
    listed.extend(FloatOp::ALL.iter().copied().map(Op::Float));
    listed.extend(TargetIntrinsic::ALL.iter().map(Op::Target));
    listed.extend(Intrinsic::ALL.iter().copied().map(Op::from));
    listed.retain(|op| !planted.contains(op));
    assert_eq!(listed, []);
    let unlisted = "shufflevector insertelement extractelement bitcast freeze select load store call \
                    bswap bitreverse ctpop abs ctlz cttz getelementptr phi";
    for name in unlisted.split(' ') {
        assert!(planted.iter().any(|op| op.name() == name), "{name}");
    }
}

/// Checks the rows that `takes`, through the real tool and then with the faults planted.
fn check(tool: &str, flags: &str, takes: impl Fn(&Row) -> bool) {
    let (desk, rows) = (Desk::new(), Vec::from_iter(rows().into_iter().filter(takes)));
    let (mut module, mut edits) = (OBSERVER.to_owned(), String::new());
    for (number, row) in rows.iter().enumerate() {
        module += &row.function(number, &row.right);
        let wrong = row.function(number, &row.wrong).trim_end().replace('\n', "\\\n");
        writeln!(edits, "/^define .*@row{number}(/,/^}}/c\\\n{wrong}").unwrap();
    }
    desk.write("rows.ll", module);
    let least = 100 * rows.iter().filter(|it| !it.may_be_unsupported).count() / rows.len() - 4;
    desk.write("faults.sed", edits);
    // A report's search for the pass at fault would take most of the test's time.
    let (sed, real) = (on_path("sed"), on_path(tool));
    let refusal = "case \"$*\" in *opt-bisect*) echo 'error: no bisection' >&2; exit 1 ;; esac";
    desk.install("faulty", &format!("#!/bin/sh\n{refusal}\n{sed} -f faults.sed | {real} \"$@\""));
    desk.run(0, &format!("check rows.ll --min-judged {least}% -- {tool} {flags}"));

    // So would its tour of the other releases on `PATH`.
    desk.link_all_but_compilers("bin");
    // Intrinsics need some llc, and not every system has one without a number.
    desk.shell(&format!("ln -sf {} bin/llc", on_path("llc-22")));
    let mut command =
        desk.command(&format!("check rows.ll --json --no-reduce -- ./faulty {flags}"));
    let said = Said::by(command.env("PATH", desk.path("bin")), 1).rows();
    assert_eq!(said.len(), rows.len() + 1);
    let missed = rows.iter().zip(&said).filter(|(row, said)| match said["verdict"].as_str() {
        Some("wrong-value" | "more-poison" | "new-ub") => false,
        Some("unsupported") => !row.may_be_unsupported,
        _ => true,
    });
    let missed =
        String::from_iter(missed.map(|(row, said)| format!("{}\n    {said}\n", row.wrong)));
    assert!(missed.is_empty(), "{missed}");
}

#[test]
#[ignore = "needs llc-22 and AVX2"]
fn no_wrong_operation_passes_through_llc() {
    check("llc-22", "-O2 -mtriple=x86_64-linux-gnu -mcpu=haswell", |row| {
        !["neon", "v"].contains(&row.feature)
    });
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn no_wrong_operation_that_needs_riscv_passes_through_llc() {
    // On longer registers, llc 22 itself gets these wrong.
    let flags = "-O2 -mtriple=riscv64-linux-gnu -mattr=+v -riscv-v-vector-bits-max=128";
    check("llc-22", flags, |row| row.feature == "v");
}

#[test]
#[ignore = "needs llc-22 and qemu-user"]
fn no_wrong_neon_intrinsic_passes_through_llc() {
    check("llc-22", "-O2 -mtriple=aarch64-linux-gnu -mattr=+sve", |row| row.feature == "neon");
}

#[test]
#[ignore = "needs opt-22"]
fn no_wrong_operation_passes_through_opt() {
    check("opt-22", "-passes=dce", |_| true);
}
