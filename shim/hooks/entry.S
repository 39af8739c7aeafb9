/* dlsym must reach the next one by a jump: after a call the caller would be this library, which
 * changes what RTLD_NEXT and RTLD_DEFAULT find. Names that cannot be ours go straight there. For
 * the others, lookup_route returns either a value or where to jump. */
    .text
    .globl direct_dlsym
    .hidden lookup_next, lookup_filter, lookup_route
    .type direct_dlsym, %function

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
    movzbl (%rsi), %edx
    test %edx, %edx
    jz 3f
    movzbl 1(%rsi), %ecx
    lea (%rdx,%rdx,8), %edx
    add %ecx, %edx
    movzbl %dl, %edx
    lea lookup_filter(%rip), %rcx
    cmpb $0, (%rcx,%rdx)
    jne 1f
3:  jmp *%rax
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

#elif defined(__aarch64__)
    EXPORT_AS(old, GLIBC_2.17)

direct_dlsym:
    .cfi_startproc
    hint 34 /* bti c */
    adrp x16, lookup_next
    add x16, x16, :lo12:lookup_next
    ldar x16, [x16]
    cbz x16, 1f
    ldrb w2, [x1]
    cbz w2, 4f
    ldrb w3, [x1, 1]
    add w2, w2, w2, lsl 3
    add w2, w2, w3
    and w2, w2, 0xff
    adrp x3, lookup_filter
    add x3, x3, :lo12:lookup_filter
    ldrb w2, [x3, w2, uxtw]
    cbnz w2, 1f
4:  br x16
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

#else
#error "the shim supports x86-64 and aarch64"
#endif

    .section .note.GNU-stack, "", %progbits
