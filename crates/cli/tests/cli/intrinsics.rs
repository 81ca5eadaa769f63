//! A target's intrinsic is evaluated by running it alone.

use crate::support::Desk;

/// The verdict and the reason for `source` against `target`, which compute `%r` of this type.
fn verify(params: &str, ty: &str, [source, target]: [&str; 2]) -> (String, String) {
    let function = |name, body: &str| {
        format!(
            "define {ty} @{name}({params}) {{\n  {}\n  ret {ty} %r\n}}\n",
            body.replace(" | ", "\n  ")
        )
    };
    let desk = Desk::new();
    desk.write("pair.ll", function("src", source) + &function("tgt", target));
    let output = desk.command("verify pair.ll --json").output().unwrap();
    let row: serde_json::Value =
        serde_json::from_slice(output.stdout.split(|&it| it == b'\n').next().unwrap()).unwrap();
    let text = |key: &str| row[key].as_str().unwrap_or("").to_owned();
    (text("verdict"), text("reason"))
}

#[test]
#[ignore = "needs llc-22 and AVX2"]
fn a_fold_of_an_x86_intrinsic_is_judged() {
    let (params, ty) = ("<4 x i32> %a", "<4 x i32>");
    let shift = |by| format!("%r = call {ty} @llvm.x86.sse2.psrai.d({ty} %a, i32 {by})");
    let plain = |op, by| format!("%r = {op} {ty} %a, splat (i32 {by})");
    for (by, target, verdict) in [
        (3, plain("ashr", 3), "tested"),
        (3, plain("lshr", 3), "wrong-value"),
        (40, plain("ashr", 31), "tested"),
        (40, plain("ashr", 8), "wrong-value"),
        (40, plain("ashr", 40), "more-poison"),
    ] {
        assert_eq!(verify(params, ty, [&shift(by), &target]).0, verdict, "{by}: {target}");
    }
    let blend = |lanes| {
        format!(
            "%r = call <4 x float> @llvm.x86.sse41.insertps(<4 x float> %a, <4 x float> %b, i8 {lanes})"
        )
    };
    let shuffle =
        "%r = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 2, i32 3>";
    for (immediate, verdict) in [(16, "tested"), (32, "wrong-value")] {
        assert_eq!(
            verify("<4 x float> %a, <4 x float> %b", "<4 x float>", [shuffle, &blend(immediate)]).0,
            verdict
        );
    }
}

#[test]
#[ignore = "needs llc-22 and AVX2"]
fn poison_in_an_operand_hides_no_fault_and_makes_none() {
    let (params, ty) = ("<8 x i16> %a", "<8 x i16>");
    let shift = |count| {
        format!(
            "%r = call {ty} @llvm.x86.sse2.psll.w({ty} %a, {ty} <{count}, i16 poison, i16 poison, i16 poison, i16 poison>)"
        )
    };
    let source = shift("i16 1, i16 0, i16 0, i16 0").replace("poison", "9");
    assert_eq!(verify(params, ty, [&source, &shift("i16 1, i16 0, i16 0, i16 0")]).0, "tested");
    assert_eq!(
        verify(params, ty, [&source, &shift("i16 1, i16 poison, i16 0, i16 0")]).0,
        "wrong-value"
    );
    let (verdict, reason) = verify(params, ty, [&shift("i16 1, i16 0, i16 0, i16 0"), &source]);
    assert!(verdict == "unsupported" && reason.contains("undefined operand"), "{reason}");
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn the_intrinsics_of_other_targets_run_under_their_emulators() {
    let ty = "<vscale x 4 x i32>";
    let params = format!("<vscale x 4 x i1> %m, {ty} %a, {ty} %b");
    let merged = |kept| {
        format!("%s = sub {ty} %a, %b | %r = select <vscale x 4 x i1> %m, {ty} %s, {ty} {kept}")
    };
    let call = format!("%r = call {ty} @llvm.aarch64.sve.sub.nxv4i32({params})");
    assert_eq!(verify(&params, ty, [&call, &merged("%a")]).0, "tested");
    assert_eq!(verify(&params, ty, [&call, &merged("%b")]).0, "wrong-value");

    let count = |by| format!("%v = call i64 @llvm.vscale.i64() | %r = mul i64 %v, {by}");
    let call = "%r = call i64 @llvm.aarch64.sve.cntw(i32 31)";
    assert_eq!(verify("", "i64", [call, &count(4)]).0, "tested");
    assert_eq!(verify("", "i64", [call, "%r = freeze i64 4"]).0, "wrong-value");

    let (params, ty) = ("<16 x i8> %a, <16 x i8> %b", "<16 x i8>");
    let call = |name| format!("%r = call {ty} @llvm.{name}({params})");
    assert_eq!(
        verify(params, ty, [&call("ppc.altivec.vaddubs"), &call("uadd.sat.v16i8")]).0,
        "tested"
    );
    assert_eq!(
        verify(params, ty, [&call("ppc.altivec.vaddubs"), &call("sadd.sat.v16i8")]).0,
        "wrong-value"
    );
}

#[test]
#[ignore = "needs llc-22"]
fn what_cannot_be_evaluated_is_named() {
    for (ty, call, reason) in [
        ("i64", "x86.rdtsc()", "has side effects"),
        (
            "<2 x i64>",
            "x86.sse4a.extrqi(<2 x i64> zeroinitializer, i8 1, i8 2)",
            "leaves some lanes undefined",
        ),
        ("i32", "x86.unheard.of(i32 1)", "no llc on PATH knows"),
        ("i32", "hexagon.A2.abs(i32 1)", "is for a target that cannot be run"),
    ] {
        let source = format!("%r = call {ty} @llvm.{call}");
        let said = verify("", ty, [&source, &format!("%r = freeze {ty} zeroinitializer")]);
        let name = call.split('(').next().unwrap();
        assert_eq!(said, ("unsupported".into(), format!("a call of @llvm.{name}, which {reason}")));
    }
}
