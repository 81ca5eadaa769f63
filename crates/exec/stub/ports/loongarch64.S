#define HAS_GENERIC_CALLS
#include "common.h"

#define CONTEXT_PC 176
#define INTEGER_BYTES 96
#define KEPT_BYTES 160
#define CONTROL_BITS 0x31f

#ifdef __ASSEMBLER__
.macro each_kept table, move
        la.pcrel $t0, \table
        \move $sp, $t0, AT_STACK
        \move $ra, $t0, AT_LINK
        \move $tp, $t0, AT_KEPT + 88
        .irp n, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
        \move $r\n, $t0, AT_KEPT + 8 * (\n - 21)
        .endr
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        f\move $fs\n, $t0, AT_KEPT + INTEGER_BYTES + 8 * \n
        .endr
.endm
.macro keep table
        each_kept \table, st.d
        movfcsr2gr $t1, $fcsr0
        st.w $t1, $t0, AT_CONTROL
.endm
.macro load table
        each_kept \table, ld.d
.endm

routine call_job
        keep own
        load before
        jirl $ra, $a2, 0
        keep after
        load own
        ret
routine abandon_job
        load own
        ld.w $t1, $t0, AT_CONTROL
        movgr2fcsr $fcsr0, $t1
        ret
routine exchange_floats
        move $t0, $a0
        movfcsr2gr $a0, $fcsr0
        movgr2fcsr $fcsr0, $t0
        ret
routine system
        move $a7, $a0
        .irp n, 0, 2, 3, 4, 5, 1
        ld.d $a\n, $a1, 8 * \n
        .endr
        syscall 0
        ret
#endif
