//! Values lie in a frame as LLVM's `store` writes them.

use laneproof_ir::{ByteOrder, Frame, Lane};

use crate::function;

#[test]
fn lanes_are_packed_in_the_module_s_byte_order() {
    for (ty, order, lanes, bytes) in [
        ("<4 x i4>", ByteOrder::Little, &[1, 2, 3, 5][..], &[0x21, 0x53][..]),
        ("<4 x i4>", ByteOrder::Big, &[1, 2, 3, 5], &[0x12, 0x35]),
        ("<2 x i16>", ByteOrder::Little, &[0x0102, 0x0304], &[2, 1, 4, 3]),
        ("<2 x i16>", ByteOrder::Big, &[0x0102, 0x0304], &[1, 2, 3, 4]),
        ("<3 x i3>", ByteOrder::Little, &[7, 0, 4], &[0x07, 0x01]),
    ] {
        let mut identity = function(&format!("define {ty} @f({ty} %x) {{ ret {ty} %x }}"));
        identity.byte_order = order;
        let (frame, mut memory) = (Frame::of(&identity), Vec::new());
        frame.append(&[lanes.iter().copied().map(Lane::Bits).collect()], &mut memory);
        assert_eq!(&memory[..bytes.len()], bytes, "{ty}");

        memory.copy_within(..bytes.len(), frame.results()[0].offset);
        assert_eq!(frame.observe(&memory).unwrap().results, [lanes]);
    }
}

#[test]
fn a_buffer_is_aligned_and_padded() {
    let frame = Frame::of(&function(
        "define void @f(i8 %x, ptr %p) {
           store <5 x i32> undef, ptr %p, align 64
           ret void
         }",
    ));
    let buffer = frame.params()[1];
    assert_eq!((buffer.offset, buffer.bytes, frame.bytes(), frame.align()), (64, 20, 128, 64));
}
