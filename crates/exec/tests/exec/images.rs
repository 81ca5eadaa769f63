//! Objects of each architecture, loaded and run.

use std::io::Write;
use std::process::{Command, Stdio};

use laneproof_exec::{Arch, ExecError, Executor, Image, Job, Outcome};

const TIMES: &str = "
define void @times(ptr %p) {
  %x = load <4 x i32>, ptr %p
  %y = mul <4 x i32> %x, <i32 3, i32 5, i32 7, i32 11>
  store <4 x i32> %y, ptr %p
  ret void
}";

const OTHERS: &str = "
@counter = internal global i32 0
declare void @helper()
define void @needs_helper(ptr %p) {
  call void @helper()
  store <4 x i32> <i32 9, i32 8, i32 7, i32 1>, ptr %p
  ret void
}
define void @needs_it_too(ptr %p) {
  call void @needs_helper(ptr %p)
  ret void
}
define void @counts() {
  store volatile i32 1, ptr @counter
  ret void
}
define void @add_then_call(ptr %p, ptr %callee) {
  %x = load <4 x i32>, ptr %p
  %y = add <4 x i32> %x, <i32 1, i32 2, i32 3, i32 4>
  store <4 x i32> %y, ptr %p
  call void %callee(ptr %p)
  ret void
}";

fn object(arch: Arch, module: &str) -> Vec<u8> {
    let mut llc = Command::new("llc-22")
        .args([&format!("-mtriple={arch}-linux-gnu"), "-relocation-model=pic", "-filetype=obj"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    llc.stdin.take().unwrap().write_all(module.as_bytes()).unwrap();
    llc.wait_with_output().unwrap().stdout
}

#[test]
#[ignore = "needs llc-22 and qemu-user"]
fn functions_find_their_constants_and_callers() {
    for &arch in Arch::ALL {
        let load = |module: &str| Image::load(&object(arch, module)).unwrap();
        let (mut image, all) = (load(TIMES), load(&[OTHERS, TIMES].concat()));
        let missing = |name| all.symbol(name).unwrap().missing();
        assert_eq!([missing("needs_helper"), missing("needs_it_too")], [Some("helper"); 2]);
        assert!(missing("counts").is_some() && missing("times").is_none());

        let digest = |image: &Image| image.symbol("times").unwrap().digest();
        assert_eq!(digest(&image), digest(&all));
        assert_ne!(digest(&image), digest(&load(&TIMES.replace("i32 11", "i32 13"))));

        let times = image.symbol("times").unwrap().range().start;
        let caller = image.import(&all, all.symbol("add_then_call").unwrap()).unwrap();
        let both = image.bind(caller, times).unwrap();
        let bytes = |lanes: [u32; 4]| {
            lanes
                .map(if arch.is_big_endian() { u32::to_be_bytes } else { u32::to_le_bytes })
                .concat()
        };
        let frames = bytes([1, 1, 1, 1]);
        let jobs = [times, both].map(|entry| Job {
            code: image.code(),
            entry,
            frames: &frames,
            frame_bytes: 16,
        });
        let expected =
            [[3, 5, 7, 11], [6, 15, 28, 55]].map(|lanes| Outcome::Returned(bytes(lanes)));
        assert_eq!(Executor::new(arch).unwrap().run(&jobs).unwrap(), expected, "{arch}");
    }
}

#[test]
#[ignore = "needs llc-22"]
fn damage_to_an_object_never_panics() {
    for arch in [Arch::X86_64, Arch::Aarch64] {
        let whole = object(arch, &[OTHERS, TIMES].concat());
        let mut refused = 0;
        for (at, byte) in (0..whole.len()).flat_map(|at| [(at, 0x7f), (at, 0x80), (at, 0xff)]) {
            let mut damaged = whole.clone();
            damaged[at] = byte;
            refused += usize::from(Image::load(&damaged).is_err());
        }
        assert!(refused > 0);
    }
}

#[test]
fn only_objects_load() {
    let executable = std::fs::read("/bin/sh").unwrap();
    for bytes in [&b""[..], b"\x7fELF", &executable] {
        assert!(matches!(Image::load(bytes), Err(ExecError::BadObject(_))));
    }
}
