#define HAS_GENERIC_CALLS
#include "common.h"

#define CONTEXT_PC 440
#define INTEGER_BYTES 96
#define KEPT_BYTES 160
#define CONTROL_BITS 0xffffffff
#define HAS_SCALABLE_VECTORS
// q8 to q23; or z8 to z23, and p4 to p15 of an eighth of their size.
#define KEPT_VECTOR_BYTES(kind, bytes) ((kind) == KEPT_FIXED ? 256 : (bytes) * 35 / 2)
// PR_SVE_SET_VL
#define SET_VECTOR_BYTES(bytes) SYSTEM(SYS_PRCTL, 50, bytes)

#ifdef __ASSEMBLER__
.macro each_kept table, pair
        adrp x9, \table
        add x9, x9, :lo12:\table
        \pair x10, x30, [x9, AT_STACK]
        \pair x19, x20, [x9, AT_KEPT]
        \pair x21, x22, [x9, AT_KEPT + 16]
        \pair x23, x24, [x9, AT_KEPT + 32]
        \pair x25, x26, [x9, AT_KEPT + 48]
        \pair x27, x28, [x9, AT_KEPT + 64]
        \pair x29, x11, [x9, AT_KEPT + 80]
        \pair d8, d9, [x9, AT_KEPT + 96]
        \pair d10, d11, [x9, AT_KEPT + 112]
        \pair d12, d13, [x9, AT_KEPT + 128]
        \pair d14, d15, [x9, AT_KEPT + 144]
.endm
.macro keep table
        mov x10, sp
        mrs x11, tpidr_el0
        each_kept \table, stp
        mrs x10, fpcr
        str w10, [x9, AT_CONTROL]
.endm
.macro load table
        each_kept \table, ldp
        msr tpidr_el0, x11
        mov sp, x10
.endm

.macro each_vector table, move
        adrp x9, \table
        add x9, x9, :lo12:\table
        ldr x10, [x11, AT_KIND]
        cmp x10, KEPT_FIXED
        b.eq 1f
        .irp n, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23
        \move z\n, [x9, \n - 8, mul vl]
        .endr
        .irp n, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        \move p\n, [x9, 16 * 8 + \n - 4, mul vl]
        .endr
        b 2f
1:
        .irp n, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23
        \move q\n, [x9, 16 * (\n - 8)]
        .endr
2:
.endm

        .arch_extension sve
routine guard
        adrp x11, guarded
        add x11, x11, :lo12:guarded
        str x30, [x11, AT_LINK]
        each_vector callers_vectors, str
        each_vector vectors_before, ldr
        ldr x9, [x11, AT_CALLEE]
        blr x9
        adrp x11, guarded
        add x11, x11, :lo12:guarded
        each_vector vectors_after, str
        each_vector callers_vectors, ldr
        ldr x30, [x11, AT_LINK]
        ret
routine call_job
        keep own
        load before
        blr x2
        keep after
        load own
        ret
routine abandon_job
        load own
        ldr w10, [x9, AT_CONTROL]
        msr fpcr, x10
        ret
// The word has the modes of FPCR and the flags of FPSR, as 32-bit Arm's FPSCR does.
routine exchange_floats
        and x1, x0, 0xc00000
        and x2, x0, 0x1f
        mrs x0, fpcr
        mrs x3, fpsr
        orr x0, x0, x3
        msr fpcr, x1
        msr fpsr, x2
        ret
routine system
        mov x8, x0
        ldp x4, x5, [x1, 32]
        ldp x2, x3, [x1, 16]
        ldp x0, x1, [x1]
        svc 0
        ret
routine measure_vectors
        rdvl x1, 1
        str w1, [x0]
        ret
#endif
