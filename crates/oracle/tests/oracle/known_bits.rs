//! Sets of undef values that are too large to list, which the interpreter keeps by their known bits.

use fastrand::Rng;
use laneproof_ir::{Function, Lane};
use laneproof_oracle::evaluate;

use crate::function;

/// Applies `operation` to `%x` and `%y`, each of which is some fixed bits and some free ones.
fn on_sets(operation: &str) -> Function {
    let widened = match operation.starts_with("icmp") {
        true => format!("%c = {operation} | %v = zext i1 %c to i16"),
        false => format!("%v = {operation}"),
    };
    function(
        "<16 x i1> (i16 %u, i16 %m, i16 %k, i16 %w, i16 %n, i16 %l)",
        &format!(
            "%f = and i16 %u, %m | %x = or i16 %f, %k | %g = and i16 %w, %n | %y = or i16 %g, %l
             {widened} | %r = bitcast i16 %v to <16 x i1>"
        ),
    )
}

/// The bits of the result, highest first, with `?` for an open one; `None` if it is undefined.
fn bits(function: &Function, sets: [(u16, u16); 2], choices: [Lane; 2]) -> Option<String> {
    let operand = |((free, fixed), choice): ((u16, u16), Lane)| {
        [choice, Lane::Bits(free.into()), Lane::Bits(fixed.into())].map(|it| vec![it])
    };
    let arguments = Vec::from_iter(sets.into_iter().zip(choices).flat_map(operand));
    let digit = |lane: &Lane| match lane {
        Lane::Bits(bit) => char::from(b'0' + *bit as u8),
        Lane::Undef => '?',
        Lane::Poison => 'p',
    };
    Some(evaluate(function, &arguments).ok()?.results[0].iter().rev().map(digit).collect())
}

#[test]
fn every_member_of_a_set_gives_a_member_of_the_result() {
    let plain = "add,add nuw,add nsw,sub,sub nuw,sub nsw,mul,mul nuw,mul nsw,udiv,udiv exact,sdiv,urem,srem,\
        and,or,or disjoint,xor,shl,shl nuw,shl nsw,lshr,lshr exact,ashr,icmp eq,icmp ne,icmp ult,icmp uge,\
        icmp sgt,icmp sle,icmp samesign ult";
    let binary = "umin umax smin smax usub.sat sadd.sat ushl.sat";
    let others = [
        "fshl.i16(i16 %x, i16 %x, i16 %y)",
        "abs.i16(i16 %x, i1 true)",
        "ctlz.i16(i16 %x, i1 true)",
        "cttz.i16(i16 %x, i1 false)",
        "ctpop.i16(i16 %x)",
        "bswap.i16(i16 %x)",
    ];
    let operations = (plain.split(',').map(|it| format!("{it} i16 %x, %y")))
        .chain(binary.split(' ').map(|it| format!("call i16 @llvm.{it}.i16(i16 %x, i16 %y)")))
        .chain(others.map(|it| format!("call i16 @llvm.{it}")));
    let mut rng = Rng::with_seed(2);
    for operation in operations {
        let function = on_sets(&operation);
        for _ in 0..80 {
            let sets = [(); 2].map(|()| {
                let within = rng.choice([0xffff, 0xffff, 0x7fff, 0xfff0, 0x3ff, 0xf]).unwrap();
                let free =
                    rng.choice([0, 0xffff, 0xffff, 0xffff]).unwrap() & (rng.u16(..) | rng.u16(..));
                (free & within, rng.u16(..) & within & !free)
            });
            let Some(all) = bits(&function, sets, [Lane::Undef; 2]) else { continue };
            for _ in 0..8 {
                let choices = [(); 2].map(|()| {
                    let any = rng.u128(..0x10000);
                    Lane::Bits(rng.choice([0, 0xffff, 0x8000, 0x7fff, any, any]).unwrap())
                });
                let one = bits(&function, sets, choices);
                let admits = |(all, one)| all == one || all == 'p' || all == '?' && one != 'p';
                assert!(
                    one.as_ref().is_some_and(|one| all.chars().zip(one.chars()).all(admits)),
                    "{operation} on {sets:x?} is {all}, but {one:?} for {choices:x?}"
                );
            }
        }
    }
}

#[test]
fn what_all_members_agree_on_is_known() {
    let (high, low, odd) = ((0xfff0, 0), (0x03ff, 0), (0x3ff0, 1));
    let only = |value| (0, value);
    for (operation, sets, expected) in [
        ("add i16 %x, %y", [high, odd], "????????????0001"),
        ("mul i16 %x, %y", [high, high], "????????00000000"),
        ("mul i16 %x, %y", [odd, only(3)], "????????????0011"),
        ("and i16 %x, %y", [high, low], "000000??????0000"),
        ("or i16 %x, %y", [odd, low], "00?????????????1"),
        ("xor i16 %x, %y", [odd, high], "????????????0001"),
        ("shl nuw i16 %x, %y", [low, only(6)], "??????????000000"),
        ("shl nuw i16 %x, %y", [low, only(7)], "pppppppppppppppp"),
        ("ashr i16 %x, %y", [(0x0fff, 0x8000), only(2)], "111000??????????"),
        ("lshr i16 %x, %y", [low, (3, 0)], "000000??????????"),
        ("lshr exact i16 %x, %y", [high, only(4)], "0000????????????"),
        ("udiv i16 %x, %y", [low, odd], "000000??????????"),
        ("urem i16 %x, %y", [high, only(8)], "0000000000000???"),
        ("sub nuw i16 %x, %y", [(0x03fe, 0x400), (0x03fe, 0)], "???????????????0"),
        ("add nsw i16 %x, %y", [odd, odd], "????????????0010"),
        ("call i16 @llvm.umin.i16(i16 %x, i16 %y)", [high, low], "000000??????????"),
        ("call i16 @llvm.smax.i16(i16 %x, i16 %y)", [odd, low], "00??????????????"),
        ("call i16 @llvm.ctpop.i16(i16 %x)", [high, low], "00000000000?????"),
        ("call i16 @llvm.ctlz.i16(i16 %x, i1 true)", [odd, low], "00000000000?????"),
        ("icmp ne i16 %x, %y", [high, odd], "0000000000000001"),
        ("icmp ult i16 %x, %y", [low, only(0x400)], "0000000000000001"),
        ("icmp slt i16 %x, %y", [(0x7fff, 0x8000), low], "0000000000000001"),
        ("icmp sgt i16 %x, %y", [(0x83ff, 0), only(0x3ff)], "0000000000000000"),
        ("icmp samesign ult i16 %x, %y", [low, odd], "000000000000000?"),
    ] {
        let found = bits(&on_sets(operation), sets, [Lane::Undef; 2]);
        assert_eq!(found.as_deref(), Some(expected), "{operation} on {sets:x?}");
    }
}
