#define HAS_I386_CALLS
#include "common.h"

#define SYS_MMAP 90
#define SYS_RT_SIGACTION 173
#define SYS_RT_SIGPROCMASK 174
#define SYS_SIGALTSTACK 185
#define SYS_EXIT_GROUP 234
#define SYS_MEMFD_CREATE 360
#define MAP_NORESERVE 0x40
#define CONTEXT_PC 488
#define HOME_BYTES 96
#define INTEGER_BYTES 160
#define KEPT_BYTES 496
#define CONTROL_BITS 0xff

#ifdef __ASSEMBLER__
        .abiversion 2
#define AT_CONDITIONS AT_KEPT + 144

.macro address table
        lis %r11, \table@ha
        addi %r11, %r11, \table@l
.endm
.macro each_kept move, float, vector
        \move %r1, AT_STACK(%r11)
        \move %r2, AT_SPARE(%r11)
        \move %r13, AT_KEPT + 152(%r11)
        .irp n, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
        \move \n, AT_KEPT + 8 * (\n - 14)(%r11)
        \float \n, AT_KEPT + INTEGER_BYTES + 8 * (\n - 14)(%r11)
        .endr
        .irp n, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
        li %r0, AT_KEPT + INTEGER_BYTES + 144 + 16 * (\n - 20)
        \vector \n, %r11, %r0
        .endr
.endm
.macro keep table
        address \table
        each_kept std, stfd, stvx
        mflr %r0
        std %r0, AT_LINK(%r11)
        mfcr %r0
        rlwinm %r0, %r0, 0, 8, 19       // Only cr2 to cr4 are callee-saved.
        stw %r0, AT_CONDITIONS(%r11)
        mffs %f0
        li %r0, AT_CONTROL
        stfiwx %f0, %r11, %r0
.endm
.macro load table
        address \table
        each_kept ld, lfd, lvx
        ld %r0, AT_LINK(%r11)
        mtlr %r0
        lwz %r0, AT_CONDITIONS(%r11)
        mtcrf 0x38, %r0
.endm

routine call_job
        keep own
        load before
        mr %r12, %r5
        mtctr %r12
        bctrl
        keep after
        load own
        blr
routine abandon_job
        load own
        li %r0, AT_CONTROL
        lfiwzx %f0, %r11, %r0
        mtfsf 0xff, %f0
        blr
routine exchange_floats
        std %r3, -8(%r1)
        lfd %f1, -8(%r1)
        mffs %f0
        mtfsf 0xff, %f1
        stfd %f0, -8(%r1)
        ld %r3, -8(%r1)
        clrldi %r3, %r3, 32
        blr
routine system
        mr %r0, %r3
        .irp n, 3, 5, 6, 7, 8, 4
        ld \n, 8 * (\n - 3)(%r4)
        .endr
        sc
        bnslr
        neg %r3, %r3
        blr
#endif
