//! Writes what `ci/ptx-run` needs to hold the models of `shfl.sync` and `shf` against a GPU.
//!
//! Each case is one warp. A thread reads `a`, `b`, `c` and a member mask, and if it is a member it
//! writes `d` and `p` for each mode of `shfl.sync`, then `d` for each form of `shf`.

use std::error::Error;
use std::path::PathBuf;

use laneproof_funnel::{Operands, Variant};
use laneproof_warp::{Mode, shfl_sync_source};

const FUNNELS: [&str; 4] = ["shf.l.wrap", "shf.r.wrap", "shf.l.clamp", "shf.r.clamp"];
const WORDS: usize = 2 * Mode::ALL.len() + FUNNELS.len();
/// Every `b`, clamp and segment mask, the same in all lanes.
const UNIFORM_CASES: u32 = 1 << 15;
/// Operands for each lane with all 32 bits in use, and member masks.
const RANDOM_CASES: u32 = 1 << 12;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: hardware_check FOLDER")?);
    let mut rng = fastrand::Rng::with_seed(0);
    let (mut inputs, mut expected, mut defined) = (Vec::new(), Vec::new(), Vec::new());
    for case in 0..UNIFORM_CASES + RANDOM_CASES {
        let members = if case < UNIFORM_CASES || rng.bool() { u32::MAX } else { rng.u32(..) };
        let threads: [[u32; 4]; 32] = std::array::from_fn(|_| match case {
            ..UNIFORM_CASES => {
                [rng.u32(..), case & 31, (case >> 10) << 8 | (case >> 5) & 31, members]
            }
            _ => [rng.u32(..), rng.u32(..), rng.u32(..) >> rng.u32(..32), members],
        });
        inputs.extend(threads.as_flattened().iter().flat_map(|word| word.to_le_bytes()));
        for word in (0..32).flat_map(|lane| outputs(&threads, lane)) {
            expected.extend(word.unwrap_or(0).to_le_bytes());
            defined.push(u8::from(word.is_some()));
        }
    }
    let columns = Mode::ALL
        .iter()
        .flat_map(|mode| ["d", "p"].map(|it| format!("shfl.sync.{} {it}", mode.ptx_name())));
    let columns: Vec<_> = columns.chain(FUNNELS.map(String::from)).collect();

    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("check.ptx"), ptx())?;
    std::fs::write(folder.join("columns.txt"), columns.join("\n"))?;
    std::fs::write(folder.join("inputs.bin"), inputs)?;
    std::fs::write(folder.join("expected.bin"), expected)?;
    std::fs::write(folder.join("defined.bin"), defined)?;
    Ok(())
}

/// What the models say that `lane` writes; `None` where they say nothing.
fn outputs(threads: &[[u32; 4]; 32], lane: usize) -> Vec<Option<u32>> {
    let [a, b, c, members] = threads[lane];
    let is_member = |lane: usize| members >> lane & 1 == 1;
    if !is_member(lane) {
        return vec![None; WORDS];
    }
    let shuffles = Mode::ALL.into_iter().flat_map(|mode| {
        let in_range = shfl_sync_source(mode, lane, b, c);
        let source = in_range.unwrap_or(lane);
        [is_member(source).then_some(threads[source][0]), Some(in_range.is_some().into())]
    });
    let funnels = FUNNELS.map(|name| {
        let variant = Variant::named(&format!("ptx.{name}.32")).expect("it is a row of the table");
        variant
            .run(Operands { first: a.into(), second: b.into(), count: c.into() })
            .map(|it| it as u32)
    });
    shuffles.chain(funnels).collect()
}

fn ptx() -> String {
    let mut instructions = Vec::new();
    for mode in Mode::ALL.map(Mode::ptx_name) {
        instructions.push(format!("shfl.sync.{mode}.b32 %d|%p, %a, %b, %c, %members"));
        instructions.push("selp.b32 %d, 1, 0, %p".into());
    }
    instructions.extend(FUNNELS.map(|name| format!("{name}.b32 %d, %a, %b, %c")));
    let store = |(word, instruction)| {
        format!("    {instruction};\n    st.global.b32 [%out+{}], %d;\n", 4 * word)
    };
    let body: String = instructions.iter().enumerate().map(store).collect();
    format!(
        ".version 6.0
.target sm_50
.address_size 64

.visible .entry check(.param .u64 inputs, .param .u64 outputs)
{{
    .reg .pred %p;
    .reg .b32 %a, %b, %c, %d, %members, %lane, %thread;
    .reg .b64 %in, %out;

    mov.u32 %lane, %laneid;
    mov.u32 %thread, %ctaid.x;
    mad.lo.u32 %thread, %thread, 32, %lane;
    ld.param.u64 %in, [inputs];
    ld.param.u64 %out, [outputs];
    cvta.to.global.u64 %in, %in;
    cvta.to.global.u64 %out, %out;
    mad.wide.u32 %in, %thread, 16, %in;
    mad.wide.u32 %out, %thread, {stride}, %out;
    ld.global.v4.b32 {{%a, %b, %c, %members}}, [%in];

    bfe.u32 %d, %members, %lane, 1;
    setp.eq.u32 %p, %d, 0;
    @%p ret;

{body}    ret;
}}
",
        stride = 4 * WORDS
    )
}
