//! The rules between funnel shifts and shuffles, proved at every width and amount in both byte orders.

use laneproof_ir::{
    ByteOrder, Constant, Direction, Element, Function, Lane, Mask, Op, Type, Value,
};
use laneproof_mask::BitRotate;
use laneproof_oracle::{Effort, Judgement};
use laneproof_rewrite::Rule;

use crate::{assert_refines, strict_oracle};

/// Proves the rule on a function of two `ty`, and says whether it fired.
fn prove(name: &str, ty: Type, body: impl Fn(&mut Function, [Value; 2]) -> Value) -> bool {
    let (rule, mut oracle) = (Rule::named(name).unwrap(), strict_oracle(Effort::Quick));
    [ByteOrder::Little, ByteOrder::Big].into_iter().all(|byte_order| {
        let mut before = Function::new("f");
        before.byte_order = byte_order;
        let params = [before.add_param(ty), before.add_param(ty)];
        let result = body(&mut before, params);
        before.results.push(result);
        let after = rule.run(&before);
        assert_refines(&mut oracle, &before, &after.function);

        // The oracle only tests what it cannot trace through a freeze, so prove it without one.
        for param in params {
            let Op::Param(attributes) = &mut before[param].op else { unreachable!() };
            attributes.noundef = true;
        }
        let after = rule.run(&before);
        let judgement = oracle.refines(&before, &after.function);
        assert_eq!(judgement, Judgement::Proved, "{before}\n{}", after.function);
        !after.fired.is_empty()
    })
}

#[test]
fn whole_byte_amounts_become_shuffles() {
    for bits in (8..=128).step_by(8) {
        let ty = Type::vector(Element::Int(bits), 2);
        for amount in 0..=(2 * u128::from(bits)).max(255) {
            for (&direction, second) in Direction::ALL.iter().flat_map(|it| [(it, 0), (it, 1)]) {
                let fired = prove("whole-bytes-to-shuffle", ty, |f, params| {
                    let amounts = f.add_const(ty, Constant::from_iter([amount, 8].map(Lane::Bits)));
                    f.add(Op::Funnel(direction), ty, &[params[0], params[second], amounts])
                });
                assert_eq!(fired, amount % 8 == 0);
            }
        }
    }
}

#[test]
fn bit_rotate_masks_become_rotates() {
    for bits in 1..=64 {
        for group in [2, 4, 8, 16, 32, 64, 128].into_iter().filter(|group| group * bits <= 128) {
            for places in 0..group {
                let ty = Type::vector(Element::Int(bits as u8), 2 * group);
                let mask = Mask::bit_rotate(2 * group, BitRotate { group, places }).unwrap();
                let fired =
                    prove("shuffle-to-rotate", ty, |f, [a, b]| f.add_shuffle(a, b, mask.clone()));
                assert_eq!(fired, places != 0);
            }
        }
    }
}
