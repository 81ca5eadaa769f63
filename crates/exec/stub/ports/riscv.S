#define HAS_GENERIC_CALLS
#include "common.h"

#if __riscv_xlen == 64
#define CONTEXT_PC 176
#define STORE sd
#define LOAD ld
#else
#define CONTEXT_PC 160
#define STORE sw
#define LOAD lw
#endif
#define INTEGER_BYTES 112
#define KEPT_BYTES 208
#define CONTROL_BITS 7
#define HAS_SCALABLE_VECTORS
// v1 to v7, and v24 to v31.
#define KEPT_VECTOR_BYTES(kind, bytes) (15 * (bytes))

#ifdef __ASSEMBLER__
.macro each_kept table, move, move_float
        lla t0, \table
        \move sp, AT_STACK(t0)
        \move ra, AT_LINK(t0)
        \move gp, AT_KEPT + 96(t0)
        \move tp, AT_KEPT + 104(t0)
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
        \move s\n, AT_KEPT + 8 * \n(t0)
        \move_float fs\n, AT_KEPT + INTEGER_BYTES + 8 * \n(t0)
        .endr
.endm
.macro keep table
        each_kept \table, STORE, fsd
        frrm t1
        sw t1, AT_CONTROL(t0)
.endm
.macro load table
        each_kept \table, LOAD, fld
.endm

.macro each_vector table, move
        lla t0, \table
        csrr t1, 0xc22                  // vlenb
        .irp n, 1, 2, 3, 4, 5, 6, 7, 24, 25, 26, 27, 28, 29, 30, 31
        \move v\n, (t0)
        add t0, t0, t1
        .endr
.endm

        .option push
        .option arch, +v
routine guard
        lla t3, guarded
        STORE ra, AT_LINK(t3)
        each_vector callers_vectors, vs1r.v
        each_vector vectors_before, vl1r.v
        LOAD t1, AT_CALLEE(t3)
        jalr t1
        each_vector vectors_after, vs1r.v
        each_vector callers_vectors, vl1r.v
        lla t3, guarded
        LOAD ra, AT_LINK(t3)
        ret
        .option pop
routine call_job
        keep own
        load before
        jalr a2
        keep after
        load own
        ret
routine abandon_job
        load own
        lw t1, AT_CONTROL(t0)
        fsrm t1
        ret
routine exchange_floats
        fscsr a0, a0
        ret
routine system
        mv a7, a0
        .irp n, 0, 2, 3, 4, 5, 1
        LOAD a\n, __riscv_xlen / 8 * \n(a1)
        .endr
        ecall
        ret
routine measure_vectors
        csrr t0, 0xc22                  // vlenb
        sw t0, (a0)
        ret
#endif
