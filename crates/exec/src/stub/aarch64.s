// The stub for AArch64 of either byte order. protocol.rs describes the messages; mod.rs defines
// BASE, STATE, CODE, END and CLOBBERED. Outside a call, x19 holds the address of STATE and x20 the
// current record.

// Regions, from BASE, with inaccessible memory between them.
        .set MIB, 0x100000
        .set DATA, 3 * MIB
        .set STACK, 9 * MIB
        .set STACK_TOP, 17 * MIB - 0x10000
        .set SCRATCH, 20 * MIB
        .set SCRATCH_END, 24 * MIB
// Variables, from STATE. The rest of it is the stack of the signal handler.
        .set CODE_BYTES, 0
        .set DATA_BYTES, 8
        .set RECORD, 32                 // null between batches
        .set FRAME, 40                  // the current frame, in its record
        .set TICKED, 48                 // whether the timer has fired during this call
// The fields of a record.
        .set ENTRY, 0
        .set STRIDE, 8
        .set COUNT, 16
        .set DONE, 24
        .set STATUS, 32
        .set PC, 40
        .set FRAMES, 48

        .set READ, 0
        .set WRITE, 1
        .set SIGILL, 4
        .set SIGPROF, 27
        .set CANARY, 0x5ca1000000000000

        .macro address to, offset
        mov \to, #BASE
        movk \to, #(\offset) >> 16, lsl #16
        .endm
        .macro system number
        mov x8, #\number
        svc #0
        .endm
        .macro protect start, bytes, access
        address x0, \start
        mov x1, \bytes
        mov x2, #\access
        system 226                      // mprotect
        cbnz x0, quit
        .endm
        .macro move direction, start, bytes
        mov x3, #\direction
        address x1, \start
        mov x2, \bytes
        bl transfer
        .endm
// Applies a cache operation to each line of the x21 bytes of code. ctr_el0 has the line's size.
        .macro each_line instruction, operation, field
        mrs x2, ctr_el0
        ubfx x2, x2, #\field, #4
        mov x3, #4
        lsl x2, x3, x2
        address x0, CODE
        add x1, x0, x21
1:      \instruction \operation, x0
        add x0, x0, x2
        cmp x0, x1
        b.lo 1b
        dsb ish
        .endm

        address x19, STATE
        protect STATE, END-STATE, 0
        protect STATE, MIB, 3
        protect DATA, 5*MIB, 3
        protect STACK, 8*MIB, 3
        protect SCRATCH, 4*MIB, 3
        add x0, x19, #4096
        mov x1, #MIB - 4096
        stp x0, xzr, [sp, #-32]!
        str x1, [sp, #16]
        mov x0, sp
        mov x1, #0
        system 132                      // sigaltstack
        adr x0, on_signal
        mov x1, #0x5c000000             // SA_NODEFER, RESTART, ONSTACK, RESTORER
        movk x1, #4                     // SA_SIGINFO
        adr x2, resume
        stp x0, x1, [sp]
        stp x2, xzr, [sp, #16]
        mov x1, sp
        mov x2, #0
        mov x3, #8
        .irp signal, SIGILL, 5, 7, 8, 11, 31, SIGPROF   // and TRAP, BUS, FPE, SEGV, SYS
        mov x0, #\signal
        system 134                      // rt_sigaction
        .endr
        mov x0, #2                      // SIG_SETMASK
        add x1, sp, #24
        system 135                      // rt_sigprocmask
        move READ, STATE, 32
        mov x0, #2                      // ITIMER_PROF
        mov x1, x19
        system 103                      // setitimer; transfer has left x2 zero
        move WRITE, STATE, 32

next_batch:
        move READ, STATE, 16
        ldr x21, [x19, #CODE_BYTES]
        cbz x21, read_data
        protect CODE, x21, 3
        move READ, CODE, x21
        protect CODE, x21, 5
        each_line dc, cvau, 16
        each_line ic, ivau, 0
        isb
read_data:
        ldr x21, [x19, #DATA_BYTES]
        move READ, DATA, x21
        address x20, DATA

next_record:
        address x0, DATA
        ldr x1, [x19, #DATA_BYTES]
        add x0, x0, x1
        cmp x20, x0
        b.hs reply
        address x0, STACK_TOP
        mov sp, x0
        msr fpcr, xzr
        str xzr, [x19, #TICKED]
        str x20, [x19, #RECORD]
        add x1, x20, #FRAMES
next_frame:
        ldp x2, x3, [x20, #COUNT]       // and DONE
        cmp x3, x2
        b.hs skip_record
        str x1, [x19, #FRAME]
        ldr x2, [x20, #STRIDE]
        address x0, SCRATCH_END
        sub x0, x0, x2
        mov x3, x0
        bl copy_frame
        str xzr, [x19, #TICKED]
        ldr x16, [x20, #ENTRY]
        mov x9, #CANARY
        str x9, [sp]
        .irp saved, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
        add x\saved, x9, #\saved
        .endr
        .irp saved, 8, 9, 10, 11, 12, 13, 14, 15
        add x10, x9, #\saved
        fmov d\saved, x10
        .endr
        blr x16
        // x11 gathers the differences; without branches, an emulator runs this as one block.
        address x11, STACK_TOP
        ldr x10, [x11]
        sub x11, sp, x11
        mov x9, #CANARY
        sub x10, x10, x9
        orr x11, x11, x10
        .irp saved, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
        sub x10, x\saved, x9
        sub x10, x10, #\saved
        orr x11, x11, x10
        .endr
        .irp saved, 8, 9, 10, 11, 12, 13, 14, 15
        fmov x10, d\saved
        sub x10, x10, x9
        sub x10, x10, #\saved
        orr x11, x11, x10
        .endr
        address x19, STATE
        ldr x20, [x19, #RECORD]
        cbnz x11, clobbered
        ldr x2, [x20, #STRIDE]
        address x1, SCRATCH_END
        sub x1, x1, x2
        ldr x3, [x19, #FRAME]
        bl copy_frame
        ldr x0, [x20, #DONE]
        add x0, x0, #1
        str x0, [x20, #DONE]
        mov x1, x3
        b next_frame
skip_record:
        ldp x0, x1, [x20, #STRIDE]      // and COUNT
        madd x20, x0, x1, x20
        add x20, x20, #FRAMES
        b next_record

clobbered:
        mov x0, #CLOBBERED
        str x0, [x20, #STATUS]
reply:
        str xzr, [x19, #RECORD]
        ldr x21, [x19, #DATA_BYTES]
        move WRITE, DATA, x21
        b next_batch

// Takes the signal in w0 and the context in x2. The second tick within one call is a hang.
on_signal:
        address x19, STATE
        ldr x20, [x19, #RECORD]
        cmp w0, #SIGPROF
        b.ne stop_job
        cbz x20, return
        ldr x1, [x19, #TICKED]
        str x19, [x19, #TICKED]
        cbz x1, return
stop_job:
        cbz x20, quit
        mov w0, w0
        ldr x1, [x2, #440]              // uc_mcontext.pc
        stp x0, x1, [x20, #STATUS]      // and PC
        cmp w0, #SIGILL
        b.eq skip_record
        b reply
resume:
        system 139                      // rt_sigreturn

// Copies x2 bytes from x1 to x3, and advances both.
copy_frame:
        ldp x4, x5, [x1], #16
        stp x4, x5, [x3], #16
        subs x2, x2, #16
        b.hi copy_frame
return:
        ret

// Reads or writes x2 bytes at x1, on the descriptor in x3.
transfer:
        cbz x2, return
        mov x0, x3
        add x8, x3, #63                 // read or write
        svc #0
        cmp x0, #0
        b.le quit
        add x1, x1, x0
        sub x2, x2, x0
        b transfer
quit:
        mov x0, #1
        system 94                       // exit_group
