//! .NET, with the C# compiler of its SDK. Neither MSBuild nor NuGet is started.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use laneproof_oracle::Effort;
use laneproof_runtimes::{Dialect, Isa, Language};

use crate::CompilerError;
use crate::runtime::{
    Code, Complaint, Finder, Job, Launcher, Mode, Release, Runtime, Traits,
    instruction_sets_unless, leading_number, without_numbers,
};
use crate::toolchain::{Stage, Toolchain};

pub(super) static DOTNET: Toolchain = Toolchain {
    name: "dotnet",
    installation: "micromamba install -c conda-forge dotnet-sdk",
    has_alias: |_| false,
    stage: Stage::Runtime(&Finder {
        recognises: |about| {
            let mut numbers = about.trim().splitn(3, '.').map(leading_number::<u32>);
            // The third number of an SDK's version has three digits.
            matches!([(); 3].map(|()| numbers.next().flatten()), [Some(_), Some(_), Some(100..)])
                || about.contains(".NET SDK")
        },
        identify,
        // The knobs of the JIT have names in mixed case, unlike the settings of the host and the SDK.
        is_steering: |name| {
            let knob = name.strip_prefix("DOTNET_").or_else(|| name.strip_prefix("COMPlus_"));
            knob.is_some_and(|it| it.contains(|it: char| it.is_ascii_lowercase()))
        },
    }),
    is_harmless: |_, _| false,
    llvm_option: |_| None,
};

const TIER_0: &str = "tier 0";
const COMPILER: &str = "Roslyn/bincore/csc.dll";
const COMPILER_FLAGS: [&str; 5] = ["-nologo", "-noconfig", "-optimize+", "-unsafe", "-warn:0"];
const LIBRARIES: [&str; 3] =
    ["System.Private.CoreLib.dll", "System.Runtime.dll", "System.Console.dll"];

#[derive(Debug)]
struct DotNet {
    launcher: Launcher,
    release: Release,
    /// The folders of the newest SDK and of the runtime, each named for its version.
    sdk: PathBuf,
    framework: PathBuf,
}

fn identify(launcher: &Launcher) -> Result<Arc<dyn Runtime>, CompilerError> {
    // Each line is a version and its parent folder in brackets, from the oldest.
    let folder = |line: &str| {
        let (version, parent) = line.split_once(" [")?;
        Some(Path::new(parent.trim_end().strip_suffix(']')?).join(version))
    };
    let chosen = launcher.flags.iter().skip_while(|it| *it != "--fx-version").nth(1);
    let runtimes = launcher.ask(&["--list-runtimes"])?;
    let frameworks =
        runtimes.lines().filter_map(|it| folder(it.strip_prefix("Microsoft.NETCore.App ")?));
    let framework = frameworks.rev().find(|it| chosen.is_none_or(|version| it.ends_with(version)));
    let framework = framework.ok_or_else(|| launcher.lacking("it has no such runtime"))?;
    let version = format!(".NET {}", name_of(&framework));
    let release = launcher.require(version, leading_number(&name_of(&framework)), (8, ".NET 8"))?;
    let sdk = launcher.ask(&["--list-sdks"])?.lines().rev().find_map(folder);
    let sdk = sdk.ok_or_else(|| launcher.lacking("it has no SDK, and so no C# compiler"))?;
    Ok(Arc::new(DotNet { launcher: launcher.clone(), release, sdk, framework }))
}

fn name_of(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into()
}

impl DotNet {
    /// Whether the user's variables take away a part of an instruction set, whose intrinsics then throw.
    fn is_turned_off(&self, isa: Isa) -> bool {
        let parts: &[&str] = match isa {
            Isa::Sse4 => &["HWIntrinsic", "SSE", "SSE2", "SSE3", "SSSE3", "SSE41", "SSE42"],
            Isa::Avx2 => &["AVX", "AVX2", "FMA"],
            Isa::Avx512 => &["AVX512", "AVX512F", "AVX512BW", "AVX512CD", "AVX512DQ"],
        };
        self.launcher.variables.iter().any(|(name, value)| {
            value == "0" && name.split_once("_Enable").is_some_and(|it| parts.contains(&it.1))
        })
    }

    fn configuration(&self) -> String {
        let framework = format!(
            r#"{{"name":"Microsoft.NETCore.App","version":"{}"}}"#,
            name_of(&self.framework)
        );
        format!(r#"{{"runtimeOptions":{{"framework":{framework}}}}}"#)
    }
}

fn joined(flag: &str, path: &Path) -> OsString {
    [flag.as_ref(), path.as_os_str()].join("".as_ref())
}

impl Runtime for DotNet {
    fn traits(&self) -> &'static Traits {
        &Traits {
            language: Language::CSharp,
            batch: 2000,
            effort: Effort::Brisk,
            is_ahead_of_time: false,
        }
    }

    fn release(&self) -> &Release {
        &self.release
    }

    fn dialects(&self, release: u32) -> Vec<Dialect> {
        let usable = Isa::ALL.into_iter().take_while(|&it| !self.is_turned_off(it));
        let all = [None].into_iter().chain(usable.map(Some));
        all.map(|intrinsics| Dialect::CSharp { release, intrinsics }).collect()
    }

    fn modes(&self) -> Vec<Mode> {
        let tiers = [
            ("optimised code", &[("DOTNET_TieredCompilation", "0")][..]),
            (
                TIER_0,
                &[
                    ("DOTNET_TieredCompilation", "1"),
                    ("DOTNET_TC_CallCounting", "0"),
                    ("DOTNET_TieredPGO", "0"),
                ],
            ),
        ];
        let limits = |isa| match isa {
            Some(Isa::Sse4) => &[("DOTNET_EnableAVX", "0")][..],
            // The switch has had two names.
            Some(Isa::Avx2) => &[("DOTNET_EnableAVX512", "0"), ("DOTNET_EnableAVX512F", "0")],
            Some(Isa::Avx512) => &[("DOTNET_PreferredVectorBitWidth", "512")],
            None => &[],
        };
        let is_chosen = self
            .launcher
            .has_variable(|name| name.contains("_Enable") && !name.contains("_EnableWrite"));
        let modes = instruction_sets_unless(is_chosen).into_iter().rev().flat_map(|isa| {
            tiers.map(|(tier, own)| Mode {
                tier,
                isa,
                environment: [own, limits(isa)].concat(),
                ..Mode::default()
            })
        });
        modes.collect()
    }

    fn build(&self, job: &Job) -> Result<Vec<Command>, CompilerError> {
        let configuration = job.folder.join("main.runtimeconfig.json");
        fs::write(configuration, self.configuration())
            .map_err(|cause| self.launcher.no_place(cause))?;
        let mut csc = self.launcher.bare().command();
        csc.arg(self.sdk.join(COMPILER)).args(COMPILER_FLAGS).arg("-parallel-");
        csc.args(LIBRARIES.map(|it| joined("-r:", &self.framework.join(it))));
        csc.arg(joined("-out:", &job.folder.join("main.dll")))
            .args(job.sources.iter().map(|it| job.folder.join(it)));
        // The compiler ends before any of these would pay.
        csc.envs([
            ("DOTNET_TieredPGO", "0"),
            ("DOTNET_gcServer", "0"),
            ("DOTNET_gcConcurrent", "0"),
        ]);
        csc.envs([
            ("DOTNET_TC_CallCounting", "0"),
            ("DOTNET_GCgen0size", "4000000"),
            ("DOTNET_EnableWriteXorExecute", "0"),
        ]);
        Ok(vec![csc])
    }

    fn run(&self, job: &Job, mode: &Mode) -> Command {
        let mut dotnet = self.launcher.command();
        dotnet
            .args(&self.launcher.flags)
            .arg(job.folder.join("main.dll"))
            .envs(mode.environment.iter().copied());
        dotnet.envs([
            ("DOTNET_JitDisasm", "P:f*"),
            ("DOTNET_JitDisasmDiffable", "1"),
            ("DOTNET_EnableWriteXorExecute", "0"),
        ]);
        dotnet.envs(self.launcher.variables.iter().cloned());
        dotnet
    }

    fn complaints(&self, log: &str, source: &str) -> Vec<(usize, Complaint)> {
        let lines = Vec::from_iter(source.lines());
        let complaint = |line: &str| {
            let (place, message) = line.split_once("functions.cs(")?.1.split_once("): error ")?;
            let before = lines.get(..leading_number(place)?)?.iter().rev();
            let name =
                before.filter_map(|it| it.trim_start().strip_prefix("static void f")).next()?;
            Some((leading_number(name)?, Complaint::Invalid(message.into())))
        };
        log.lines().filter_map(complaint).collect()
    }

    fn code_made(&self, output: &str, mode: &Mode) -> Option<HashMap<usize, Code>> {
        let tier = if mode.tier == TIER_0 { "(Tier0)" } else { "(FullOpts)" };
        let code = |listing: &str| {
            let (title, text) = listing.split_once('\n')?;
            let is_instruction = |line: &&str| !line.starts_with(';') && !line.trim().is_empty();
            let listing = String::from_iter(text.split_inclusive('\n').filter(is_instruction));
            // An operation that the JIT does not know as an intrinsic is a call.
            let is_scalar = listing
                .lines()
                .any(|it| matches!(it.split_whitespace().next(), Some("call" | "bl" | "blr")));
            let code = Code { is_scalar, listing: Some(listing) };
            Some((leading_number(title)?, code)).filter(|_| title.trim_end().ends_with(tier))
        };
        Some(output.split("; Assembly listing for method P:f").skip(1).filter_map(code).collect())
    }

    fn last_words(&self, log: &str) -> Option<String> {
        // A checked build says which of its assertions failed.
        let assertion = log.lines().find_map(|it| it.split_once("Assertion failed '"))?.1;
        Some(format!("Assertion failed: {}", without_numbers(assertion.split("' in '").next()?)))
    }

    fn commands(&self, mode: &Mode) -> String {
        let (sdk, framework) = (name_of(&self.sdk), name_of(&self.framework));
        let libraries = LIBRARIES.map(|it| format!("-r:\"$lib/{it}\"")).join(" ");
        let environment = String::from_iter(
            mode.environment.iter().map(|(name, value)| format!("{name}={value} ")),
        );
        let dotnet = self.launcher.bare().shown(&[], &[]);
        format!(
            "root=$({dotnet} --list-sdks | sed -n '$s/.*\\[\\(.*\\)\\/sdk\\]/\\1/p')\n\
             lib=$root/shared/Microsoft.NETCore.App/{framework}\n\
             {dotnet} \"$root/sdk/{sdk}/{COMPILER}\" {} {libraries} repro.cs -out:repro.dll\n\
             echo '{}' >repro.runtimeconfig.json\n{environment}{}",
            COMPILER_FLAGS.join(" "),
            self.configuration(),
            self.launcher.shown(&[], &["repro.dll"]),
        )
    }
}
