//! Prints generated functions as one module: `generate Backend 5000 [SEED [KIND [RELEASE [FEATURES]]]]`.
//!
//! The kind is `straight`, `general`, `scalable`, `slp` or `loops`. Commas separate the features.

use std::error::Error;

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Generator, Profile};
use laneproof_ir::{Pointers, Printer};

/// As in a campaign, each batch has a variant of the generator.
const BATCH: u64 = 500;

fn main() -> Result<(), Box<dyn Error>> {
    let word = |index| std::env::args().nth(index).unwrap_or_default();
    let profile = Profile::ALL.iter().find(|profile| format!("{profile:?}") == word(1));
    let profile = profile.ok_or_else(|| format!("the profiles are {:?}", Profile::ALL))?;
    let (mut aim, kind) = (Aim::default(), word(4));
    aim.general = !matches!(&*kind, "" | "straight");
    aim.least_vscale = (kind == "scalable").then_some(2);
    [aim.slp_share, aim.loop_share] = ["slp", "loops"].map(|it| 100 * u8::from(kind == it));
    aim.llvm_version = word(5).parse().ok();
    aim.features = word(6).split_terminator(',').map(String::from).collect();
    let whole = Generator::new(*profile, &aim)?;
    let mut random = fastrand::Rng::with_seed(word(3).parse().unwrap_or(1));

    let (mut generator, mut printer) = (whole.clone(), Printer::new(Pointers::Opaque));
    let mut bytes = [0; Generator::ENOUGH_BYTES];
    for index in 0..word(2).parse()? {
        if u64::is_multiple_of(index, BATCH) {
            generator = whole.varied(random.u64(..));
        }
        random.fill(&mut bytes);
        printer
            .add_named(&generator.function(&mut Unstructured::new(&bytes)), &format!("f{index}"));
    }
    print!("{printer}");
    Ok(())
}
