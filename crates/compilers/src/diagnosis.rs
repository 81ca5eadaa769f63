//! Reads what a compiler prints on standard error.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use laneproof_exec::Signal;

use crate::run::End;
use crate::stop::Identified;
use crate::{Hangs, Outcome, Stop};

/// Makes opt print a line before each pass on each function.
pub(crate) const OPT_PROGRESS: &str = "-debug-pass-manager=quiet";
/// Makes llc print a line for each function, once its registers are allocated.
pub(crate) const LLC_PROGRESS: &str = "-pass-remarks-analysis=prologepilog";

/// Frames of the crash's reporting, not of its cause.
const REPORTERS: &[&str] = &[
    "libc.so",
    "libpthread",
    "libstdc++",
    "PrintStackTrace",
    "SignalHandler",
    "report_fatal_error",
    "report_bad_alloc",
    "reportFatal",
    "llvm_unreachable",
];
/// What GlobalISel says of what it does not implement yet. A build that falls back says nothing.
const DECLARED_GAPS: &[&str] = &[
    "LLVM ERROR: unable to legalize",
    "LLVM ERROR: unable to translate",
    "LLVM ERROR: unable to lower",
];
/// Joins the file and the address of a frame that has no name.
const NAMELESS: &str = "+..";
/// LLVM prints at most 256 frames; this many mean that the stack overflowed.
const OVERFLOW_FRAMES: usize = 250;

fn is_llc_progress(line: &str) -> bool {
    line.starts_with("remark: ") && line.contains(" stack bytes in function")
}

/// The pass and what it runs on, from a line of opt's progress.
fn opt_progress(line: &str) -> Option<(&str, &str)> {
    let (pass, unit) = line.trim_start().strip_prefix("Running pass: ")?.split_once(" on ")?;
    let is_counted = unit.ends_with(" instruction)") || unit.ends_with(" instructions)");
    Some((pass, unit.rsplit_once(" (").filter(|_| is_counted).map_or(unit, |(name, _)| name)))
}

/// The last pass that opt's progress names, but for the verifier.
pub(crate) fn last_pass(log: &str) -> Option<&str> {
    let passes = log.lines().rev().filter_map(opt_progress);
    passes.map(|(pass, _)| pass).find(|pass| *pass != "VerifierPass")
}

/// Whether the compiler has started on the functions one by one, and not yet finished them.
pub(crate) fn is_amid_functions(log: &str, functions: usize) -> bool {
    match log.lines().rev().find_map(opt_progress) {
        Some((_, unit)) => unit != "[module]",
        None => (1..functions).contains(&log.lines().filter(|it| is_llc_progress(it)).count()),
    }
}

pub(crate) fn without_progress(log: &str) -> String {
    let is_message = |line: &&str| !is_llc_progress(line) && opt_progress(line).is_none();
    log.split_inclusive('\n').filter(is_message).collect()
}

/// The pass that was running, and the name of its function.
pub(crate) fn whereabouts(log: &str) -> (Option<&str>, Option<&str>) {
    let in_dump = log.lines().rev().find_map(|line| {
        let (pass, unit) = line.split_once(".\tRunning pass ")?.1.rsplit_once(" on function ")?;
        let pass = pass.trim_matches(['\'', '"']).split('<').next()?;
        Some((pass, unit.trim_matches(['\'', '"', '@'])))
    });
    match in_dump.or_else(|| log.lines().rev().find_map(opt_progress)) {
        Some((pass, "[module]")) => (Some(pass), None),
        // A pass over the call graph puts its functions in parentheses.
        Some((pass, unit)) => (Some(pass), unit.trim_start_matches('(').split(')').next()),
        None => (None, None),
    }
}

/// The compiler's complaint, if it refused its input in good order.
pub(crate) fn rejection(status: ExitStatus, log: &str) -> Option<String> {
    if DECLARED_GAPS.iter().any(|gap| log.contains(gap)) {
        return message(log).map(|it| normalise(&it).replace("LLVM ERROR: ", "GlobalISel is "));
    }
    let is_orderly = status.code() == Some(1)
        && !["LLVM ERROR", "Stack dump", "Sanitizer", "Assertion"]
            .iter()
            .any(|it| log.contains(it));
    let log = without_progress(log);
    let line = log.lines().find(|line| line.contains("error: ")).filter(|_| is_orderly)?;
    let message = line.rsplit("error: ").next()?.trim_start_matches("'<stdin>': ");
    Some(match log.lines().next() {
        Some(reason) if message.starts_with("input module") && reason != line => {
            format!("{message}: {reason}")
        }
        _ => message.to_owned(),
    })
}

/// The line of the input, from 1, that an error is about.
pub(crate) fn error_line(log: &str) -> Option<usize> {
    let line = log.lines().find(|line| line.contains("error: "))?;
    line.split_once("<stdin>:")?.1.split(':').next()?.parse().ok()
}

pub(crate) fn crash(status: ExitStatus, log: &str) -> Stop {
    let stderr = without_progress(log);
    let frames = frames(&stderr);
    let pass = whereabouts(log).0.map(str::to_owned);
    if let Some(signature) = message(&stderr).map(|it| normalise(&it)) {
        let (identified, essence) = match assertion_site(&stderr, &frames) {
            _ if signature.contains("Broken ") => (Identified::Nothing, signature.clone()),
            Some(site) => (Identified::CauseAt(site.clone()), format!("{signature} in {site}")),
            None => (Identified::Cause, signature.clone()),
        };
        let gist = Some(signature.trim_start_matches("LLVM ERROR: ").into());
        return Stop { signature, identified, essence, gist, pass, frames, stderr };
    }
    // A shell reports its child's signal as 128 plus the number.
    let signal = status.signal().or(status.code().filter(|&it| it > 128).map(|it| it - 128));
    let cause = signal.map_or_else(|| status.to_string(), |it| Signal(it).to_string());
    let has_overflowed = frames.len() >= OVERFLOW_FRAMES;
    let describe = |frames: &[String]| match frames {
        [] => cause.clone(),
        _ if has_overflowed => format!("stack overflow in {}", commonest(frames)),
        _ => format!("{cause} in {}", frames[..frames.len().min(3)].join(" < ")),
    };
    let named = Vec::from_iter(frames.iter().filter(|it| !it.contains(NAMELESS)).cloned());
    let essence = format!("{} during {}", describe(&named), pass.as_deref().unwrap_or("no pass"));
    let identified = if frames.is_empty() { Identified::Signal } else { Identified::Cause };
    let gist = if has_overflowed { Some("stack overflow".into()) } else { named.first().cloned() };
    Stop { signature: describe(&frames), identified, essence, gist, pass, frames, stderr }
}

/// The file and the function of a failed assertion. One in a header, such as that of `cast`, serves
/// many callers, so the first named frame is added.
fn assertion_site(log: &str, frames: &[String]) -> Option<String> {
    let (before, _) = log.lines().find_map(|line| line.split_once(": Assertion "))?;
    let (place, function) = before.split_once(": ")?.1.split_once(": ").unwrap_or((before, ""));
    let file = place.rsplit_once(':')?.0.rsplit([' ', '/']).next()?;
    let caller = frames.iter().find(|it| !it.contains(NAMELESS)).filter(|_| file.ends_with(".h"));
    let parts = [file, function].into_iter().chain(caller.map(String::as_str));
    Some(Vec::from_iter(parts.filter(|it| !it.is_empty())).join(" < "))
}

pub(crate) fn hang(log: &str) -> Stop {
    let stderr = without_progress(log);
    let frames = frames(&stderr);
    let pass = whereabouts(log).0.map(str::to_owned);
    let mut signature = pass.as_ref().map_or("hang".into(), |pass| format!("hang in {pass}"));
    // The top frames are wherever the loop happened to be, but the phase of selection is not.
    let phase = frames.windows(2).find(|pair| pair[1].ends_with("CodeGenAndEmitDAG"));
    let gist = phase.map(|pair| pair[0].clone()).filter(|it| !it.contains(NAMELESS));
    if let Some([phase, _]) = phase {
        signature = format!("{signature}: {phase}");
    }
    Stop {
        signature,
        identified: Identified::Nothing,
        essence: "hang".into(),
        gist,
        pass,
        frames,
        stderr,
    }
}

/// What became of a run that we stopped, which `hang` describes.
pub(crate) fn stopped(mut hang: Stop, end: End, hangs: Hangs) -> Outcome {
    if let End::Swollen = end {
        hang.signature = hang.signature.replacen("hang", "out of memory", 1);
    }
    match hangs {
        Hangs::Confirm => Outcome::Hang(hang),
        Hangs::Suspect => Outcome::SuspectedHang(hang),
    }
}

/// What the compiler said of its own failure.
fn message(log: &str) -> Option<String> {
    let lines = Vec::from_iter(log.lines());
    let find = |marker: &str| lines.iter().position(|line| line.contains(marker));
    let from =
        |marker: &str| find(marker).and_then(|at| Some(&lines[at][lines[at].find(marker)?..]));
    if let Some(at) = find("UNREACHABLE executed") {
        let reason = at.checked_sub(1).map_or("", |before| lines[before]);
        let file = lines[at].rsplit('/').next()?.split(':').next()?;
        return Some(format!("UNREACHABLE in {file}: {reason}"));
    }
    let said = from("Assertion ").or_else(|| from("Bad machine code: "));
    let said = said.or_else(|| from("LLVM ERROR: ")).or_else(|| from("Sanitizer: "))?;
    let said = said.split(" (in function").next()?.split(" in function").next()?;
    Some(if said.contains("Broken module") || said.contains("Broken function") {
        format!("{said} {}", lines.iter().find(|line| !line.starts_with("Running "))?)
    } else if let Some(node) = said.strip_prefix("LLVM ERROR: Cannot select: ")
        && let Some((_, operation)) = node.split_once(" = ")
    {
        // Which extension is left over depends on the value's user, not on the bug.
        let opcode = operation.split([' ', '<']).next()?;
        let opcode =
            if opcode.ends_with("_extend") && !opcode.contains("fp") { "extend" } else { opcode };
        format!("LLVM ERROR: Cannot select: {opcode}")
    } else if let Some((what, instruction)) = said.split_once(": %").or(said.split_once(": G_")) {
        // GlobalISel prints the whole instruction; its opcode is what cases have in common.
        let opcode = instruction.split_once(" = ").map_or(instruction, |(_, rest)| rest);
        let opcode = opcode.split(' ').find(|word| word.starts_with(char::is_uppercase));
        format!("{what}: {}", opcode.unwrap_or(""))
    } else {
        said.trim_end_matches([' ', '*']).to_owned()
    })
}

/// Blanks out numbers and values' names, which differ between cases of one bug.
fn normalise(message: &str) -> String {
    if message.starts_with("Assertion ") {
        return message.chars().take(300).collect();
    }
    let mut text = String::new();
    let is_word = |it: char| it.is_alphanumeric() || "_%@.".contains(it);
    for piece in message.split_inclusive(|it| !is_word(it)).take(100) {
        let (word, gap) = piece.split_at(piece.trim_end_matches(|it| !is_word(it)).len());
        let is_type_or_number = word
            .trim_start_matches(['v', 'i', 'f', 's', 't'])
            .starts_with(|it: char| it.is_ascii_digit());
        text.extend([
            if is_type_or_number || word.starts_with(['%', '@']) { "_" } else { word },
            gap,
        ]);
    }
    text
}

fn commonest(frames: &[String]) -> &str {
    let mut counts = BTreeMap::<&str, usize>::new();
    frames.iter().for_each(|frame| *counts.entry(frame).or_default() += 1);
    // Where the cycle is cut decides which of its members has one frame more.
    let most = counts.values().copied().max().unwrap_or(0);
    counts.into_iter().rfind(|(_, count)| count + 2 >= most).map_or("", |(frame, _)| frame)
}

/// The backtrace from the top, without the frames that print it.
fn frames(log: &str) -> Vec<String> {
    let lines = log.lines().skip_while(|line| !line.starts_with("Stack dump without symbol"));
    let lines = Vec::from_iter(lines.skip(1).filter(|line| line.contains("0x")));
    let is_reporter = |line: &&str| REPORTERS.iter().any(|name| line.contains(name));
    // The signal handler has no name, but the C library's frame below it gives it away.
    let top = lines.iter().take(10).rposition(|it| is_reporter(it) && !it.contains("start_main"));
    let is_start_up = |top: &usize| lines[..*top].iter().any(|line| line.contains("main"));
    let top = top.filter(|top| !is_start_up(top)).map_or(lines.len().min(4), |top| top + 1);
    lines[top..].iter().filter_map(|line| frame(line)).collect()
}

/// A function's name, or else its file and its place in a page, which every run shares.
fn frame(line: &str) -> Option<String> {
    let (file, address, name) = if let Some((place, address)) = line.split_once(")[0x") {
        // Up to release 14: `/lib/libLLVM.so(_ZN4llvm3foo+0x31)[0x7f89c18a5291]`
        let (file, symbol) = place.rsplit_once('(')?;
        (
            file.rsplit('/').next()?,
            address.trim_end_matches(']'),
            demangle(symbol.split('+').next()?),
        )
    } else {
        // Later: `5  libLLVM.so 0x00007fd84f7233c5 llvm::foo(int) + 197`
        let (start, rest) = line.split_once(" 0x")?;
        let (address, name) = rest.split_once(' ').unwrap_or((rest, ""));
        let name = name.replace("(anonymous namespace)::", "");
        let name = name.split(['(', '<', '+']).next()?.split_whitespace().last().unwrap_or("");
        (start.split_whitespace().last()?, address, name.to_owned())
    };
    Some(match name.trim_start_matches("llvm::") {
        "" => format!("{file}{NAMELESS}{}", address.get(address.len().checked_sub(3)?..)?),
        name => name.to_owned(),
    })
}

/// The leading `length, name` pairs of a mangled name.
fn demangle(symbol: &str) -> String {
    let Some(rest) = symbol.strip_prefix("_Z") else { return symbol.to_owned() };
    let (mut rest, mut names) = (rest.trim_start_matches(['N', 'K']), Vec::new());
    loop {
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        match digits.parse().ok().and_then(|length| after.split_at_checked(length)) {
            Some((name, after)) => {
                names.push(name);
                rest = after;
            }
            None => return names.join("::"),
        }
    }
}
