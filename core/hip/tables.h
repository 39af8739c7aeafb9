/* AMD's processors, and target ids such as "gfx90a:xnack-". */
#pragma once

#include "core/machine.h"

typedef struct {
    char name[16];
    const char *generic; /* the generic target that covers it, or NULL */
    const char *twin;    /* a commonly built target with the same instruction set, or NULL */
    int code;            /* in an ELF header's flags */
    bool integrated;
    bool xnack, sramecc; /* it can have these on or off */
} GfxProcessor;

/* The generic targets are rows too, after the real processors. */
extern const GfxProcessor gfx_processors[];
extern const size_t gfx_processor_count;

typedef enum { FEATURE_ANY, FEATURE_OFF, FEATURE_ON } Feature;

typedef struct {
    char name[24];
    Feature sramecc, xnack;
    const GfxProcessor *processor; /* NULL when the table does not have it */
} GfxTarget;

bool gfx_parse(const char *text, GfxTarget *target);
void gfx_format(const GfxTarget *target, char text[static TARGET_MAX]);
const GfxProcessor *gfx_processor_by_code(int code);
bool gfx_is_generic(const char *name);
/* Whether two names differ in their stepping at most, as gfx1030 and gfx1035 do. */
bool gfx_same_family(const char *a, const char *b);

/* From major, minor and stepping: 9, 0, 10 is gfx90a. */
GfxTarget gfx_of_version(int major, int minor, int stepping);
/* From a value of HSA_OVERRIDE_GFX_VERSION; false when it is not of the form 10.3.0. */
bool gfx_of_override(const char *value, GfxTarget *target);
/* The reverse, for a real processor's name. */
void gfx_version_of(const char *name, int *major, int *minor, int *stepping);

/* The first HIP that reads each of these. */
enum {
    HIP_LEVEL_BUNDLE_V2 = LEVEL(6, 2),
    HIP_LEVEL_OBJECT_V6 = LEVEL(6, 3),
    HIP_LEVEL_NODE_OVERRIDE = LEVEL(6, 3),
    HIP_LEVEL_GENERIC = LEVEL(6, 4),
    HIP_LEVEL_BUNDLE_V3 = LEVEL(6, 4),
};
