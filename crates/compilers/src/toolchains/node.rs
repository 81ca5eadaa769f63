//! V8's two compilers of WebAssembly, in Node.js.

use std::process::Command;
use std::sync::Arc;

use laneproof_oracle::Effort;
use laneproof_runtimes::{Dialect, Isa, Language};

use crate::CompilerError;
use crate::runtime::{
    Finder, Job, Launcher, Mode, Release, Runtime, Traits, instruction_sets_unless, leading_number,
    without_numbers,
};
use crate::toolchain::{Stage, Toolchain};

pub(super) static NODE: Toolchain = Toolchain {
    name: "node",
    installation: "micromamba install -c conda-forge nodejs, or apt-get install nodejs",
    has_alias: |name| name == "nodejs",
    stage: Stage::Runtime(&Finder {
        recognises: |about| about.strip_prefix('v').and_then(leading_number::<u32>).is_some(),
        identify,
        is_steering: |name| name == "NODE_OPTIONS",
    }),
    is_harmless: |_, flag| {
        matches!(flag, "--no-liftoff" | "--liftoff-only") || flag.starts_with("--no-enable-")
    },
    llvm_option: |_| None,
};

const TURBOFAN: &str = "TurboFan";
const LIFTOFF: &str = "Liftoff";

#[derive(Debug)]
struct Node {
    launcher: Launcher,
    release: Release,
}

fn identify(launcher: &Launcher) -> Result<Arc<dyn Runtime>, CompilerError> {
    let about =
        launcher.ask(&["-p", "`Node.js ${process.versions.node}, V8 ${process.versions.v8}`"])?;
    let version = about.lines().next().unwrap_or_default().to_owned();
    let number = version.strip_prefix("Node.js ").and_then(leading_number);
    let release = launcher.require(version, number, (18, "Node.js 18"))?;
    Ok(Arc::new(Node { launcher: launcher.clone(), release }))
}

impl Runtime for Node {
    fn traits(&self) -> &'static Traits {
        &Traits {
            language: Language::WebAssembly,
            batch: 10_000,
            effort: Effort::Quick,
            is_ahead_of_time: false,
        }
    }

    fn release(&self) -> &Release {
        &self.release
    }

    fn dialects(&self, _: u32) -> Vec<Dialect> {
        vec![Dialect::WebAssembly]
    }

    fn modes(&self) -> Vec<Mode> {
        let has = |flag: &str| self.launcher.has_flag(|it| it.replace('_', "-").starts_with(flag));
        let tiers = [
            (TURBOFAN, &["--no-liftoff"][..], has("--liftoff")),
            (
                LIFTOFF,
                &["--liftoff", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering"],
                has("--no-liftoff"),
            ),
        ];
        // V8 makes no use of AVX-512.
        let all = instruction_sets_unless(
            has("--no-enable-") || has("--enable-avx") || has("--enable-sse"),
        );
        let modes = all.into_iter().rev().filter(|&it| it != Some(Isa::Avx512)).flat_map(|isa| {
            let limits = if isa == Some(Isa::Sse4) { &["--no-enable-avx"][..] } else { &[] };
            let wanted = tiers.into_iter().filter(|&(.., is_ruled_out)| !is_ruled_out);
            wanted.map(move |(tier, own, _)| Mode {
                tier,
                isa,
                flags: [own, limits].concat(),
                ..Mode::default()
            })
        });
        modes.collect()
    }

    fn build(&self, _: &Job) -> Result<Vec<Command>, CompilerError> {
        Ok(Vec::new())
    }

    fn run(&self, job: &Job, mode: &Mode) -> Command {
        let mut node = self.launcher.command();
        node.args([
            "--allow-natives-syntax",
            "--no-wasm-lazy-compilation",
            "--wasm-num-compilation-tasks=0",
        ]);
        node.args(&mode.flags).args(&self.launcher.flags).arg(job.folder.join(job.sources[0]));
        node
    }

    fn last_argument(&self, mode: &Mode) -> Option<String> {
        Some(mode.tier.into())
    }

    fn last_words(&self, log: &str) -> Option<String> {
        let mut header = log.lines().filter_map(|it| Some(it.strip_prefix('#')?.trim()));
        header.find(|it| it.starts_with("Fatal error"))?;
        header.find(|it| !it.is_empty()).map(without_numbers)
    }

    fn commands(&self, mode: &Mode) -> String {
        self.launcher.shown(&mode.flags, &["repro.js"])
    }
}
