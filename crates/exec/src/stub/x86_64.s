# The stub for x86-64. protocol.rs describes the messages; mod.rs defines BASE, STATE, CODE, END
# and CLOBBERED. Outside a call, rbx holds BASE and rbp the current record.
        .intel_syntax noprefix

# Regions, from BASE, with inaccessible memory between them.
        .set MIB, 0x100000
        .set DATA, 3 * MIB
        .set STACK, 9 * MIB
        .set STACK_TOP, 17 * MIB - 4096
        .set SCRATCH, 20 * MIB
        .set SCRATCH_END, 24 * MIB
# Variables. The rest of STATE is the stack of the signal handler.
        .set CODE_BYTES, STATE
        .set DATA_BYTES, STATE + 8
        .set RECORD, STATE + 32         # null between batches
        .set FRAME, STATE + 40          # the current frame, in its record
        .set TICKED, STATE + 48         # whether the timer has fired during this call
# The fields of a record.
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
        .set CANARY, 0x5ca1ab1e0ddba115

        .macro system number
        mov eax, \number
        syscall
        .endm
        .macro protect start, bytes, access
        lea rdi, [rbx + \start]
        mov rsi, \bytes
        mov edx, \access
        system 10                       # mprotect
        test rax, rax
        jnz quit
        .endm
        .macro move direction, start, bytes
        mov edi, \direction
        lea rsi, [rbx + \start]
        mov rdx, \bytes
        call transfer
        .endm

        movabs rbx, offset BASE
        protect STATE, END-STATE, 0
        protect STATE, MIB, 3
        protect DATA, 5*MIB, 3
        protect STACK, 8*MIB, 3
        protect SCRATCH, 4*MIB, 3
        lea rax, [rbx + STATE + 4096]
        push MIB - 4096
        push 0
        push rax
        mov rdi, rsp
        xor esi, esi
        system 131                      # sigaltstack
        push 0
        lea rax, [rip + resume]
        push rax
        push 0x5c000004                 # SA_NODEFER, RESTART, ONSTACK, RESTORER, SIGINFO
        lea rax, [rip + on_signal]
        push rax
        mov rsi, rsp
        xor edx, edx
        mov r10d, 8
        .irp signal, SIGILL, 5, 7, 8, 11, 31, SIGPROF   # and TRAP, BUS, FPE, SEGV, SYS
        mov edi, \signal
        system 13                       # rt_sigaction
        .endr
        mov edi, 2                      # SIG_SETMASK
        lea rsi, [rsp + 24]
        system 14                       # rt_sigprocmask
        move READ, STATE, 32
        mov edi, 2                      # ITIMER_PROF
        lea rsi, [rbx + STATE]
        system 38                       # setitimer; transfer has left rdx zero
        move WRITE, STATE, 32

next_batch:
        move READ, STATE, 16
        mov r12, [rbx + CODE_BYTES]
        test r12, r12
        jz read_data
        protect CODE, r12, 3
        move READ, CODE, r12
        protect CODE, r12, 5
read_data:
        mov r12, [rbx + DATA_BYTES]
        move READ, DATA, r12
        lea rbp, [rbx + DATA]

next_record:
        lea rax, [rbx + DATA]
        add rax, [rbx + DATA_BYTES]
        cmp rbp, rax
        jae reply
        lea rsp, [rbx + STACK_TOP]
        emms
        ldmxcsr [rip + default_mxcsr]
        mov byte ptr [rbx + TICKED], 0
        mov [rbx + RECORD], rbp
        lea rsi, [rbp + FRAMES]
next_frame:
        mov rax, [rbp + DONE]
        cmp rax, [rbp + COUNT]
        jae skip_record
        mov [rbx + FRAME], rsi
        lea rdi, [rbx + SCRATCH_END]
        sub rdi, [rbp + STRIDE]
        call copy_frame
        mov byte ptr [rbx + TICKED], 0
        mov rax, [rbp + ENTRY]
        movabs rcx, CANARY
        mov [rsp], rcx
        .irp saved, rbx, rbp, r12, r13, r14, r15
        inc rcx
        mov \saved, rcx
        .endr
        call rax
        cld
        movabs rcx, BASE + STACK_TOP
        cmp rsp, rcx
        jne clobbered
        movabs rcx, CANARY
        cmp [rsp], rcx
        jne clobbered
        .irp saved, rbx, rbp, r12, r13, r14, r15
        inc rcx
        cmp \saved, rcx
        jne clobbered
        .endr
        movabs rbx, offset BASE
        mov rbp, [rbx + RECORD]
        lea rsi, [rbx + SCRATCH_END]
        sub rsi, [rbp + STRIDE]
        mov rdi, [rbx + FRAME]
        call copy_frame
        inc qword ptr [rbp + DONE]
        lea rsi, [rdi + rcx]
        jmp next_frame
skip_record:
        mov rax, [rbp + STRIDE]
        imul rax, [rbp + COUNT]
        lea rbp, [rbp + rax + FRAMES]
        jmp next_record

clobbered:
        movabs rbx, offset BASE
        mov rbp, [rbx + RECORD]
        mov qword ptr [rbp + STATUS], offset CLOBBERED
reply:
        mov qword ptr [rbx + RECORD], 0
        lea rsp, [rbx + STACK_TOP]
        mov r12, [rbx + DATA_BYTES]
        move WRITE, DATA, r12
        jmp next_batch

# Takes the signal in edi and the context in rdx. The second tick within one call is a hang.
on_signal:
        movabs rbx, offset BASE
        mov rbp, [rbx + RECORD]
        cmp edi, SIGPROF
        jne stop_job
        test rbp, rbp
        jz return
        xor byte ptr [rbx + TICKED], 1
        jnz return
stop_job:
        test rbp, rbp
        jz quit
        mov [rbp + STATUS], edi
        mov rax, [rdx + 168]            # uc_mcontext.gregs[REG_RIP]
        mov [rbp + PC], rax
        cmp edi, SIGILL
        je skip_record
        jmp reply
resume:
        system 15                       # rt_sigreturn

# Copies one frame from rsi to rdi, and leaves its size in rcx.
copy_frame:
        xor ecx, ecx
copy_more:
        movups xmm0, [rsi + rcx]
        movups [rdi + rcx], xmm0
        add rcx, 16
        cmp rcx, [rbp + STRIDE]
        jb copy_more
return:
        ret

# Reads or writes rdx bytes at rsi. The descriptor in edi is also the system call's number.
transfer:
        test rdx, rdx
        jz return
        system edi
        test rax, rax
        jle quit
        add rsi, rax
        sub rdx, rax
        jmp transfer
quit:
        mov edi, 1
        system 231                      # exit_group

default_mxcsr:
        .long 0x1f80
