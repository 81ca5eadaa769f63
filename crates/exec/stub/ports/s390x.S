#define HAS_I386_CALLS
#include "common.h"

#define SYS_MMAP 90
#define SYS_RT_SIGACTION 174
#define SYS_RT_SIGPROCMASK 175
#define SYS_SIGALTSTACK 186
#define SYS_EXIT_GROUP 248
#define SYS_MEMFD_CREATE 350
#define CONTEXT_PC 48
#define HOME_BYTES 160
#define INTEGER_BYTES 72
#define KEPT_BYTES 136
#define CONTROL_BITS 0xfc000077

#ifdef __ASSEMBLER__
.macro each_kept table, one, many, float, access
        larl %r1, \table
        \one %r15, AT_STACK(%r1)
        \one %r14, AT_LINK(%r1)
        \many %r6, %r13, AT_KEPT(%r1)
        \access %a0, %a1, AT_KEPT + 64(%r1)     // The thread pointer
        .irp n, 8, 9, 10, 11, 12, 13, 14, 15
        \float %f\n, AT_KEPT + INTEGER_BYTES + 8 * (\n - 8)(%r1)
        .endr
.endm
.macro keep table
        each_kept \table, stg, stmg, std, stam
        stfpc AT_CONTROL(%r1)
.endm
.macro load table
        each_kept \table, lg, lmg, ld, lam
.endm

routine call_job
        keep own
        load before
        basr %r14, %r4
        keep after
        load own
        br %r14
routine abandon_job
        load own
        lfpc AT_CONTROL(%r1)
        br %r14
routine exchange_floats
        efpc %r0
        sfpc %r2
        llgfr %r2, %r0
        br %r14
routine system
        lgr %r1, %r2
        lgr %r2, %r3
        cghi %r1, SYS_MMAP              // It takes the address of its arguments.
        je 1f
        lmg %r2, %r5, 0(%r3)
1:      svc 0
        br %r14
#endif
