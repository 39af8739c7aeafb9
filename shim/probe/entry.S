/* Runs when the dynamic loader is given this library as a program. */
    .text
    .globl probe_start
    .hidden probe_start, probe_main
    .type probe_start, %function

probe_start:
    .cfi_startproc
#if defined(__x86_64__)
    .cfi_undefined rip
    endbr64
    xor %ebp, %ebp
    and $-16, %rsp
    call probe_main
#else
    .cfi_undefined x30
    hint 38 /* bti jc */
    mov x29, 0
    mov x30, 0
    bl probe_main
#endif
    .cfi_endproc

    .section .note.GNU-stack, "", %progbits
