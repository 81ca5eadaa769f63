// A port is what Linux and the calling convention need to know of one instruction set: numbers for
// linux.h, and the routines that it declares.
//
// `keep` stores the stack pointer, the return address, the float control register and the
// callee-saved registers in a table, and `load` takes all but the control register from one.
// `call_job` is then always the same: keep own, load before, call, keep after, load own.

#define AT_STACK 0
#define AT_LINK 8
#define AT_SPARE 16
#define AT_CONTROL 24
#define AT_KEPT 32
// In `guarded`, whose return address is at AT_LINK too.
#define AT_CALLEE 0
#define AT_KIND 16

// The numbers that all of Linux's newer architectures share.
#ifdef HAS_GENERIC_CALLS
#define SYS_FTRUNCATE 46
#define SYS_READ 63
#define SYS_WRITE 64
#define SYS_EXIT_GROUP 94
#define SYS_SETITIMER 103
#define SYS_SIGALTSTACK 132
#define SYS_RT_SIGACTION 134
#define SYS_RT_SIGPROCMASK 135
#define SYS_PRCTL 167
#define SYS_MMAP 222
#define SYS_MPROTECT 226
#define SYS_MEMFD_CREATE 279
#endif

// Those that the older ones took from i386.
#ifdef HAS_I386_CALLS
#define SYS_READ 3
#define SYS_WRITE 4
#define SYS_FTRUNCATE 93
#define SYS_SETITIMER 104
#define SYS_MPROTECT 125
#endif

#ifdef __ASSEMBLER__
.macro routine name
        .globl \name
        .type \name, %function
        .p2align 2
\name:
.endm
#endif
