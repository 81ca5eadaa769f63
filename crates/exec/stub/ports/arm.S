#define HAS_I386_CALLS
#include "common.h"

#define SYS_RT_SIGACTION 174
#define SYS_RT_SIGPROCMASK 175
#define SYS_SIGALTSTACK 186
#define SYS_MMAP 192
#define SYS_EXIT_GROUP 248
#define SYS_MEMFD_CREATE 385
#define CONTEXT_PC 92
#define INTEGER_BYTES 32
#define KEPT_BYTES 96
#define CONTROL_BITS 0x07c89f00

#ifdef __ASSEMBLER__
        .syntax unified
.macro each_kept table, one, many
        movw r12, :lower16:\table
        movt r12, :upper16:\table
        \one sp, [r12, AT_STACK]
        \one lr, [r12, AT_LINK]
        add r3, r12, AT_KEPT
        \many r3!, {r4-r11}
        v\many r3, {d8-d15}
.endm
.macro keep table
        each_kept \table, str, stm
        vmrs r3, fpscr
        str r3, [r12, AT_CONTROL]
.endm
.macro load table
        each_kept \table, ldr, ldm
.endm

routine call_job
        keep own
        load before
        blx r2
        keep after
        load own
        bx lr
routine abandon_job
        load own
        ldr r3, [r12, AT_CONTROL]
        vmsr fpscr, r3
        bx lr
routine exchange_floats
        mov r1, r0
        vmrs r0, fpscr
        vmsr fpscr, r1
        bx lr
routine system
        push {r4, r5, r7, lr}
        mov r7, r0
        ldm r1, {r0-r5}
        svc 0
        pop {r4, r5, r7, pc}
#endif
