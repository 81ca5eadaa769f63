//! Keeps code under test from changing anything outside its own process.
//!
//! Landlock guards the files, whatever the child's architecture. A seccomp filter refuses the system
//! calls that Landlock does not govern, and on a kernel without Landlock it guards the files too.

use std::collections::BTreeMap;
use std::error::Error;
use std::process::Command;
use std::{env, io, thread};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus,
    Scope, path_beneath_rules,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::Process;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// What is started, which decides how much it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Child {
    /// The stub itself. It opens no file.
    Native,
    /// The same for a 32-bit target, whose system calls no filter for this architecture can read.
    Compatible,
    /// An emulator, which reads its libraries and the stub.
    Emulator,
}

/// `fchmodat2`, `setxattrat` and `removexattrat`, which have one number everywhere.
const LATELY_ADDED: [i64; 3] = [452, 463, 466];

/// Calls that change files, reach other processes or machines, or administer the system.
const REFUSED: &[i64] = {
    use libc::*;
    &[
        SYS_mkdirat,
        SYS_mknodat,
        SYS_linkat,
        SYS_symlinkat,
        SYS_unlinkat,
        SYS_renameat2,
        SYS_truncate,
        SYS_fchmod,
        SYS_fchmodat,
        SYS_fchown,
        SYS_fchownat,
        SYS_utimensat,
        SYS_setxattr,
        SYS_lsetxattr,
        SYS_fsetxattr,
        SYS_removexattr,
        SYS_lremovexattr,
        SYS_fremovexattr,
        SYS_openat2,
        SYS_open_by_handle_at,
        SYS_io_uring_setup,
        SYS_socket,
        SYS_setsid,
        SYS_ptrace,
        SYS_process_vm_readv,
        SYS_process_vm_writev,
        SYS_pidfd_getfd,
        SYS_pidfd_send_signal,
        SYS_shmget,
        SYS_shmat,
        SYS_semget,
        SYS_msgget,
        SYS_mq_open,
        SYS_add_key,
        SYS_keyctl,
        SYS_mount,
        SYS_umount2,
        SYS_fsopen,
        SYS_open_tree,
        SYS_mount_setattr,
        SYS_unshare,
        SYS_setns,
        SYS_swapon,
        SYS_swapoff,
        SYS_acct,
        SYS_reboot,
        SYS_kexec_load,
        SYS_init_module,
        SYS_finit_module,
        SYS_delete_module,
        SYS_bpf,
        SYS_settimeofday,
        SYS_clock_settime,
        SYS_clock_adjtime,
        SYS_adjtimex,
        SYS_sethostname,
        SYS_setdomainname,
    ]
};

/// The older forms of those, which later architectures lack.
#[cfg(target_arch = "x86_64")]
const REFUSED_HERE: &[i64] = {
    use libc::*;
    &[
        SYS_creat,
        SYS_mkdir,
        SYS_mknod,
        SYS_link,
        SYS_symlink,
        SYS_unlink,
        SYS_rmdir,
        SYS_rename,
        SYS_renameat,
        SYS_chmod,
        SYS_chown,
        SYS_lchown,
        SYS_utime,
        SYS_utimes,
        SYS_futimesat,
        SYS_iopl,
        SYS_ioperm,
    ]
};
/// `renameat`
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_HERE: &[i64] = &[38];

/// Calls that send a signal. An emulator needs them to die of its guest's.
const SIGNALLING: [i64; 5] = {
    use libc::*;
    [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo]
};

/// The calls that open a file, each with the position of its flags.
const OPENING: &[(i64, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// Starts `command` confined, or not at all.
pub(crate) fn spawn(command: &mut Command, child: Child) -> io::Result<Process> {
    // Both mechanisms bind one thread and what it starts, so a thread is spent on them.
    let start = || {
        let confined = restrict_files(child).and_then(|has_landlock| match child {
            Child::Compatible if has_landlock => Ok(()),
            Child::Compatible => Err("this kernel has no Landlock".into()),
            _ => filter_calls(child, has_landlock),
        });
        confined.map_err(|cause| io::Error::other(format!("it cannot be confined: {cause}")))?;
        Process::spawn(command)
    };
    thread::scope(|scope| scope.spawn(start).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Says whether the kernel has Landlock.
fn restrict_files(child: Child) -> Result<bool> {
    let writing = AccessFs::from_write(ABI::V6);
    let reading = (child != Child::Emulator).then_some(AccessFs::ReadFile | AccessFs::ReadDir);
    let status = Ruleset::default()
        .handle_access(writing | reading.unwrap_or_default())?
        .handle_access(AccessNet::from_all(ABI::V6))?
        .scope(Scope::from_all(ABI::V6))?
        .create()?
        .add_rules(path_beneath_rules(["/dev/null"], writing))?
        .restrict_self()?;
    Ok(status.ruleset != RulesetStatus::NotEnforced)
}

fn filter_calls(child: Child, has_landlock: bool) -> Result<()> {
    let signalling = SIGNALLING.iter().filter(|_| child == Child::Native);
    let refused = REFUSED.iter().chain(REFUSED_HERE).chain(&LATELY_ADDED).chain(signalling);
    let mut rules = BTreeMap::from_iter(refused.map(|&call| (call, Vec::new())));
    for &(call, position) in OPENING.iter().filter(|_| !has_landlock) {
        let with_flag = |flag: i32| {
            let is_set = SeccompCmpOp::MaskedEq(flag as u64);
            let condition =
                SeccompCondition::new(position, SeccompCmpArgLen::Dword, is_set, flag as u64)?;
            SeccompRule::new(vec![condition])
        };
        let flags = [libc::O_WRONLY, libc::O_RDWR, libc::O_CREAT, libc::O_TRUNC];
        rules
            .insert(call, flags.into_iter().map(with_flag).collect::<std::result::Result<_, _>>()?);
    }
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    let filter =
        SeccompFilter::new(rules, SeccompAction::Allow, refusal, env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_landlock_the_filter_alone_guards_the_files() {
        let folder = tempfile::tempdir().unwrap();
        let (old, new) = (folder.path().join("old"), folder.path().join("new"));
        std::fs::write(&old, "kept").unwrap();
        let filtered = || {
            filter_calls(Child::Emulator, false).unwrap();
            assert!(std::fs::write(&new, "").is_err() && std::fs::write(&old, "").is_err());
            assert!(std::fs::remove_file(&old).is_err() && std::fs::create_dir(&new).is_err());
            assert_eq!(std::fs::read_to_string(&old).unwrap(), "kept");
        };
        thread::scope(|scope| scope.spawn(filtered).join()).unwrap();
    }
}
