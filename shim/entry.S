/* The two entry points that C cannot express.
 *
 * dlsym must reach the next one by a jump: after a call the caller would be this library, which
 * changes what RTLD_NEXT and RTLD_DEFAULT find. Names that cannot be ours go straight there. For
 * the others, lookup_route returns either a value or where to jump.
 *
 * probe_start runs when the dynamic loader is given this library as a program. */
    .text
    .globl direct_dlsym, probe_start
    .hidden probe_start, lookup_next, lookup_route, probe_main
    .type direct_dlsym, %function
    .type probe_start, %function

/* Only under non-default versions, which musl's loader does not see: a musl program keeps its own. */
#define EXPORT_AS(tag, version) \
    .globl direct_dlsym_##tag; \
    .type direct_dlsym_##tag, %function; \
    .set direct_dlsym_##tag, direct_dlsym; \
    .symver direct_dlsym_##tag, dlsym@version

    EXPORT_AS(unversioned, GPUGUARD_1)
    EXPORT_AS(new, GLIBC_2.34)

#if defined(__x86_64__)
    EXPORT_AS(old, GLIBC_2.2.5)

direct_dlsym:
    .cfi_startproc
    endbr64
    mov lookup_next(%rip), %rax
    test %rax, %rax
    jz 1f
    cmpb $0, (%rsi)
    je 3f
    movzwl (%rsi), %edx
    cmp $0x7563, %edx /* "cu" */
    je 2f
    cmp $0x6968, %edx /* "hi" */
    je 1f
    cmp $0x7368, %edx /* "hs" */
    je 1f
    cmp $0x6c64, %edx /* "dl" */
    je 1f
    cmp $0x766e, %edx /* "nv" */
    je 1f
3:  jmp *%rax
2:  cmpb $'Z', 2(%rsi)
    ja 3b
1:  mov (%rsp), %rdx
    sub $24, %rsp
    .cfi_adjust_cfa_offset 24
    mov %rdi, (%rsp)
    mov %rsi, 8(%rsp)
    call lookup_route
    mov (%rsp), %rdi
    mov 8(%rsp), %rsi
    add $24, %rsp
    .cfi_adjust_cfa_offset -24
    test %rdx, %rdx
    jz 4f
    jmp *%rdx
4:  ret
    .cfi_endproc
    .size direct_dlsym, . - direct_dlsym

probe_start:
    .cfi_startproc
    .cfi_undefined rip
    endbr64
    xor %ebp, %ebp
    and $-16, %rsp
    call probe_main
    .cfi_endproc

#elif defined(__aarch64__)
    EXPORT_AS(old, GLIBC_2.17)

direct_dlsym:
    .cfi_startproc
    hint 34 /* bti c */
    adrp x16, lookup_next
    ldr x16, [x16, :lo12:lookup_next]
    cbz x16, 1f
    ldrb w2, [x1]
    cmp w2, 'c'
    b.eq 1f
    cmp w2, 'h'
    b.eq 1f
    cmp w2, 'd'
    b.eq 1f
    cmp w2, 'n'
    b.eq 1f
    br x16
1:  stp x29, x30, [sp, -32]!
    .cfi_adjust_cfa_offset 32
    .cfi_offset x29, -32
    .cfi_offset x30, -24
    mov x29, sp
    stp x0, x1, [sp, 16]
    mov x2, x30
    bl lookup_route
    mov x16, x1
    cbz x16, 2f
    ldp x0, x1, [sp, 16]
2:  ldp x29, x30, [sp], 32
    .cfi_adjust_cfa_offset -32
    .cfi_restore x29
    .cfi_restore x30
    cbz x16, 3f
    br x16
3:  ret
    .cfi_endproc
    .size direct_dlsym, . - direct_dlsym

probe_start:
    .cfi_startproc
    .cfi_undefined x30
    hint 38 /* bti jc */
    mov x29, 0
    mov x30, 0
    bl probe_main
    .cfi_endproc

#else
#error "the shim supports x86-64 and aarch64"
#endif

    .section .note.GNU-stack, "", %progbits
