#include "shim/hooks/inventory.h"

#include "core/hash.h"
#include "core/scan.h"
#include "core/unpack.h"
#include "shim/hooks/plain.h"
#include "shim/hooks/start.h"
#include "shim/hooks/vendor_code.h"
#include "shim/host/host.h"
#include "shim/host/paths.h"
#include "shim/signal/symbols.h"
#include "shim/trace/announce.h"

#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

/* A module as the walk found it. Another thread may have unloaded it since. */
typedef struct {
    Known *known;
    bool current; /* the file at its path is the one that is mapped */
} Sighting;

typedef struct {
    bool only_new;
    pid_t self;
    Text maps;
    Text sightings; /* an array */
    Program *program;
    bool embeds_interpreter, incomplete;
} Census;

static _Atomic uint64_t loads_seen;

static Sighting sight(const Module *module, Text *maps)
{
    Text path = {0};
    const uint64_t key = known_key(module);
    Sighting sighting = {known_find(key), module_locate(module, maps, &path)};
    if (!sighting.known || !string_equal(sighting.known->path, text_string(&path))) {
        sighting.known = calloc(1, sizeof(Known) + path.length + 1);
        if (sighting.known) {
            sighting.known->key = key;
            memcpy(sighting.known->path, text_string(&path), path.length);
            known_add(sighting.known);
        }
    }
    text_free(&path);
    return sighting;
}

/* One that is linked in statically, or renamed, still exports its entry points. */
static bool embeds_interpreter(const Module *module)
{
    static const char signs[][24] = {"Py_IsInitialized", "jl_init", "JNI_CreateJavaVM",
                                     "napi_module_register"};
    EACH (sign, signs, COUNT(signs))
        if (module_definition(module, *sign))
            return true;
    return false;
}

static void note_interpreter(Census *census, const Module *module)
{
    const char *name = path_name(module->name);
    if (!census->program->interpreter[0] && library_is_interpreter(name))
        STRING_SET(census->program->interpreter, name);
    census->embeds_interpreter = census->embeds_interpreter || embeds_interpreter(module);
}

/* The path is read during the walk, when no thread can unload the module. Afterwards it could be
 * gone from the maps, and be taken for a library that was replaced. */
static bool take_census(void *context, const Module *module, Generation generation)
{
    Census *census = context;
    const uintptr_t start = module_start(module);
    loads_seen = generation.loads;
    if (start == getauxval(AT_SYSINFO_EHDR) || module_is_shim((const void *)start))
        return false;
    if (!census->only_new)
        note_interpreter(census, module);
    const Known *known = known_find(known_key(module));
    if (known && (!known->path[0] || (census->only_new && known->traced_by == census->self)))
        return false;
    const Sighting sighting = sight(module, &census->maps);
    if (sighting.known)
        text_append(&census->sightings, &sighting, sizeof sighting);
    census->incomplete |= !sighting.known || census->sightings.failed;
    return false;
}

/* With no `codecs`, none is loaded. */
static void scan_library(const Sighting *sighting, Codecs *codecs, Code *code)
{
    Source source;
    *code = (Code){.shallow = !codecs, .codecs = codecs};
    if (!sighting->current) {
        code_damaged(code, 0, "the file was replaced or removed after it was loaded");
    } else if (source_open(sighting->known->path, &source)) {
        /* One read is quicker than the dozen that a scan makes. */
        void *whole = source.size <= KIB(32) ? source_copy(&source, 0, source.size) : NULL;
        const Source copy = source_of_memory(whole, source.size);
        scan_file(whole ? &copy : &source, code);
        free(whole);
        source_close(&source);
    } else {
        code_damaged(code, 0, "the file cannot be read");
    }
    code->codecs = NULL;
}

static bool claim_trace(Known *known, pid_t self)
{
    return atomic_exchange(&known->traced_by, self) != self;
}

static Library library_of(Known *known)
{
    return (Library){.path = known->path, .own = !library_is_vendors(path_name(known->path))};
}

static bool is_gpu_library(const Library *library)
{
    return !library->own || library->code.count || library->code.damage[0];
}

static void add_sighting(Program *program, const Sighting *sighting, pid_t self, Codecs *codecs)
{
    Library found = library_of(sighting->known);
    const bool is_new = claim_trace(sighting->known, self);
    if (!program->interpreter[0] && library_is_interpreter(path_name(found.path)))
        STRING_SET(program->interpreter, path_name(found.path));
    /* The vendors' libraries never decide, so they are read once, for the trace. */
    if (!is_new && !found.own)
        return;
    if (sighting->current && vendor_code_defer(sighting->known))
        return;
    scan_library(sighting, codecs, &found.code);
    sighting->known->has_code = found.code.count > 0;
    if (!is_gpu_library(&found))
        return;
    if (is_new)
        announce_library(&found);
    Library *library = program_add(program, found.path);
    if (library) {
        library->code = found.code;
        library->identity = hash_file(HASH_START, found.path);
    } else {
        STRING_SET(program->interpreter, "an unlisted library");
        code_free(&found.code);
    }
}

static void take(Program *program, bool only_new, bool may_load)
{
    Census census = {.only_new = only_new, .self = getpid(), .program = program};
    plain_libraries_note();
    modules_walk(take_census, &census);
    text_free(&census.maps);
    Codecs codecs = {0};
    const Sighting *sightings = (const void *)census.sightings.data;
    EACH (sighting, sightings, census.sightings.length / sizeof *sightings)
        add_sighting(program, sighting, census.self, may_load ? &codecs : NULL);
    codecs_close(&codecs);
    text_free(&census.sightings);
    if (!program->interpreter[0] && (census.embeds_interpreter || census.incomplete))
        STRING_SET(program->interpreter,
                   census.incomplete ? "an unlisted library" : "an embedded interpreter");
}

void inventory_take(Program *program, bool may_load)
{
    take(program, false, may_load);
}

void inventory_refresh(void)
{
    if (loads_seen == modules_generation().loads)
        return;
    Program program = {0};
    take(&program, true, host_on_main_thread());
    program_free(&program);
    vendor_code_review();
}

/* Unpacking can only show that a container which does not fit is empty, or what it holds. */
static bool runs_everywhere(const Code *code)
{
    for (ApiId api = 0; api < API_COUNT; api++) {
        const Machine *machine = visible_machine(api);
        for (size_t i = 0; machine && i < machine->count; i++)
            if (judge(code, &machine->gpus[i], &machine->driver).verdict > VERDICT_JIT)
                return false;
    }
    return true;
}

const Known *inventory_note(const void *address)
{
    Module module;
    if (!module_at(address, &module))
        return NULL;
    const pid_t self = getpid();
    const Known *known = known_find(known_key(&module));
    if (known && known->traced_by == self)
        return known;
    Text maps = {0};
    const Sighting sighting = sight(&module, &maps);
    text_free(&maps);
    if (!sighting.known || !claim_trace(sighting.known, self))
        return sighting.known;
    if (sighting.current && vendor_code_defer(sighting.known)) {
        vendor_code_review();
        return sighting.known;
    }

    Library library = library_of(sighting.known);
    scan_library(&sighting, NULL, &library.code);
    if (!runs_everywhere(&library.code) && host_on_main_thread()) {
        code_free(&library.code);
        Codecs codecs = {0};
        scan_library(&sighting, &codecs, &library.code);
        codecs_close(&codecs);
    }
    sighting.known->has_code = library.code.count > 0;
    if (is_gpu_library(&library))
        announce_library(&library);
    code_free(&library.code);
    return sighting.known;
}
