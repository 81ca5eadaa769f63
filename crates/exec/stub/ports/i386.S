#define HAS_I386_CALLS
#include "common.h"

#define SYS_RT_SIGACTION 174
#define SYS_RT_SIGPROCMASK 175
#define SYS_SIGALTSTACK 186
#define SYS_MMAP 192
#define SYS_EXIT_GROUP 252
#define SYS_MEMFD_CREATE 356
#define ENTRY_ATTRIBUTES __attribute__((force_align_arg_pointer))
#define CONTEXT_PC 76
#define HOME_BYTES 8
#define INTEGER_BYTES 16
#define KEPT_BYTES 16
#define CONTROL_BITS 0xffc0
#define DIRECTION_FLAG 0x400
#define CONTEXT_FLAGS 84
#define TRAP_FLAG 0x100

#ifdef __ASSEMBLER__
.macro keep table
        mov %esp, \table + AT_STACK
        stmxcsr \table + AT_CONTROL
        fnstcw \table + AT_CONTROL + 4
        fnstsw \table + AT_CONTROL + 6
        .set at, AT_KEPT
        .irp kept, ebx, ebp, esi, edi
        mov %\kept, \table + at
        .set at, at + 4
        .endr
.endm
.macro load table
        mov \table + AT_STACK, %esp
        .set at, AT_KEPT
        .irp kept, ebx, ebp, esi, edi
        mov \table + at, %\kept
        .set at, at + 4
        .endr
.endm

routine call_job
        mov 4(%esp), %eax
        mov 8(%esp), %ecx
        mov 12(%esp), %edx
        keep own
        load before
        mov %eax, (%esp)
        mov %ecx, 4(%esp)
        call *%edx
        keep after
1:      load own
        pushf
        popl after + AT_SPARE
        cld
        emms
        ret
routine abandon_job
        ldmxcsr own + AT_CONTROL
        fldcw own + AT_CONTROL + 4
        jmp 1b
// The word is MXCSR. x87 has the same flags, and the same mode three bits lower.
routine exchange_floats
        mov 4(%esp), %edx
        push %eax
        stmxcsr (%esp)
        fnstsw %ax
        and $0x3f, %eax
        or (%esp), %eax
        mov %edx, (%esp)
        ldmxcsr (%esp)
        fnclex
        shr $3, %edx
        and $0xc00, %edx
        fnstcw (%esp)
        andw $~0xc00, (%esp)
        or %dx, (%esp)
        fldcw (%esp)
        pop %edx
        ret
routine system
        .irp saved, ebx, esi, edi, ebp
        push %\saved
        .endr
        mov 20(%esp), %eax
        mov 24(%esp), %ebp
        .set at, 0
        .irp argument, ebx, ecx, edx, esi, edi, ebp
        mov at(%ebp), %\argument
        .set at, at + 4
        .endr
        int $0x80
        .irp saved, ebp, edi, esi, ebx
        pop %\saved
        .endr
        ret
#endif
