#include "shim/signal/stack.h"

#include "shim/signal/symbols.h"
#include "shim/signal/thread.h"

#include <setjmp.h>
#include <signal.h>
#include <unwind.h>

typedef struct {
    __typeof__(_Unwind_GetIP) *get_address;
    const void **addresses;
    volatile size_t count;
} Unwinding;

static THREAD_LOCAL sigjmp_buf *escape;

static _Unwind_Reason_Code add_address(struct _Unwind_Context *context, void *data)
{
    Unwinding *unwinding = data;
    const void *address = (const void *)unwinding->get_address(context);
    if (address)
        unwinding->addresses[unwinding->count++] = address;
    return address && unwinding->count < FRAME_MAX ? _URC_NO_REASON : _URC_END_OF_STACK;
}

size_t stack_unwind(const void *addresses[static FRAME_MAX])
{
    Module library;
    if (!module_named(UNWINDER_LIBRARY, &library))
        return 0;
    __typeof__(_Unwind_Backtrace) *unwind = module_function(&library, "_Unwind_Backtrace");
    Unwinding unwinding = {module_function(&library, "_Unwind_GetIP"), addresses, 0};
    if (!unwind || !unwinding.get_address)
        return 0;

    sigset_t faults;
    sigset_t before;
    sigjmp_buf landing;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigaddset(&faults, SIGBUS);
    sigprocmask(SIG_UNBLOCK, &faults, &before);
    walk_begin();
    escape = &landing;
    if (!sigsetjmp(landing, 0))
        unwind(add_address, &unwinding);
    escape = NULL;
    walk_end();
    sigprocmask(SIG_SETMASK, &before, NULL);
    return unwinding.count;
}

void stack_escape(void)
{
    if (escape)
        siglongjmp(*escape, 1);
}

static void write_hex(const uint8_t *bytes, size_t size, char *to)
{
    EACH (byte, bytes, size) {
        *to++ = "0123456789abcdef"[*byte >> 4];
        *to++ = "0123456789abcdef"[*byte & 0xF];
    }
    *to = '\0';
}

static void read_build_id(const Module *module, Frame *frame)
{
    EACH (segment, module->segments, module->segment_count) {
        const uintptr_t start = module->bias + segment->p_vaddr;
        const size_t mask = segment->p_align == 8 ? 7 : 3;
        if (segment->p_type != PT_NOTE || !module_holds(module, start))
            continue;
        for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
            const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(start + at);
            const size_t body = (at + sizeof *note + note->n_namesz + mask) & ~mask;
            if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
                body + note->n_descsz <= segment->p_memsz)
                write_hex((const uint8_t *)(start + body),
                          smaller(note->n_descsz, sizeof frame->build_id / 2), frame->build_id);
            at = (body + note->n_descsz + mask) & ~mask;
        }
    }
}

Frames stack_frames(const void *const *addresses, size_t count, Frame frames[static FRAME_MAX])
{
    size_t kept = 0;
    EACH (address, addresses, count) {
        Module module;
        if (module_is_shim(*address))
            continue;
        Frame *frame = &frames[kept++];
        *frame = (Frame){0};
        if (module_at(*address, &module)) {
            frame->module = module.name;
            frame->offset = (uintptr_t)*address - module.bias;
            read_build_id(&module, frame);
        }
    }
    return (Frames){frames, kept};
}
