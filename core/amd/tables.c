#include "core/amd/tables.h"

#include <stdlib.h>
#include <string.h>

#define GFX9 "gfx9-generic"
#define GFX9_4 "gfx9-4-generic"
#define GFX10_1 "gfx10-1-generic"
#define GFX10_3 "gfx10-3-generic"
#define GFX11 "gfx11-generic"
#define GFX12 "gfx12-generic"

/* clang-format off */
const GfxProcessor gfx_processors[] = {
    /* name     code  generic  twin       integrated xnack  sramecc */
    {"gfx803",  0x2a, NULL,    NULL,      false,     false, false},
    {"gfx900",  0x2c, GFX9,    NULL,      false,     true,  false},
    {"gfx902",  0x2d, GFX9,    NULL,      true,      true,  false},
    {"gfx904",  0x2e, GFX9,    NULL,      false,     true,  false},
    {"gfx906",  0x2f, GFX9,    NULL,      false,     true,  true},
    {"gfx908",  0x30, NULL,    NULL,      false,     true,  true},
    {"gfx909",  0x31, GFX9,    NULL,      true,      true,  false},
    {"gfx90a",  0x3f, NULL,    NULL,      false,     true,  true},
    {"gfx90c",  0x32, GFX9,    NULL,      true,      true,  false},
    {"gfx940",  0x40, NULL,    NULL,      false,     true,  true},
    {"gfx941",  0x4b, NULL,    NULL,      false,     true,  true},
    {"gfx942",  0x4c, GFX9_4,  NULL,      false,     true,  true},
    {"gfx950",  0x4f, GFX9_4,  NULL,      false,     true,  true},
    {"gfx1010", 0x33, GFX10_1, NULL,      false,     true,  false},
    {"gfx1011", 0x34, GFX10_1, NULL,      false,     true,  false},
    {"gfx1012", 0x35, GFX10_1, NULL,      false,     true,  false},
    {"gfx1013", 0x42, GFX10_1, NULL,      true,      true,  false},
    {"gfx1030", 0x36, GFX10_3, NULL,      false,     false, false},
    {"gfx1031", 0x37, GFX10_3, "gfx1030", false,     false, false},
    {"gfx1032", 0x38, GFX10_3, "gfx1030", false,     false, false},
    {"gfx1033", 0x39, GFX10_3, "gfx1030", true,      false, false},
    {"gfx1034", 0x3e, GFX10_3, "gfx1030", false,     false, false},
    {"gfx1035", 0x3d, GFX10_3, "gfx1030", true,      false, false},
    {"gfx1036", 0x45, GFX10_3, "gfx1030", true,      false, false},
    {"gfx1100", 0x41, GFX11,   NULL,      false,     false, false},
    {"gfx1101", 0x46, GFX11,   NULL,      false,     false, false},
    {"gfx1102", 0x47, GFX11,   NULL,      false,     false, false},
    {"gfx1103", 0x44, GFX11,   NULL,      true,      false, false},
    {"gfx1150", 0x43, GFX11,   NULL,      true,      false, false},
    {"gfx1151", 0x4a, GFX11,   NULL,      true,      false, false},
    {"gfx1152", 0x55, GFX11,   NULL,      true,      false, false},
    {"gfx1153", 0x58, GFX11,   NULL,      true,      false, false},
    {"gfx1200", 0x48, GFX12,   NULL,      false,     false, false},
    {"gfx1201", 0x4e, GFX12,   NULL,      false,     false, false},
    {GFX9,      0x51, NULL,    NULL,      false,     true,  false},
    {GFX9_4,    0x5f, NULL,    NULL,      false,     true,  true},
    {GFX10_1,   0x52, NULL,    NULL,      false,     true,  false},
    {GFX10_3,   0x53, NULL,    NULL,      false,     false, false},
    {GFX11,     0x54, NULL,    NULL,      false,     false, false},
    {GFX12,     0x59, NULL,    NULL,      false,     false, false},
};
/* clang-format on */
const size_t gfx_processor_count = COUNT(gfx_processors);

static bool read_feature(const char **cursor, const char *name, Feature *feature)
{
    if (!string_starts(*cursor, name))
        return false;
    const char sign = (*cursor)[strlen(name)];
    if (sign != '+' && sign != '-')
        return false;
    *feature = sign == '+' ? FEATURE_ON : FEATURE_OFF;
    *cursor += strlen(name) + 1;
    return true;
}

bool gfx_parse(const char *text, GfxTarget *target)
{
    *target = (GfxTarget){0};
    const size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-");
    if (!string_starts(text, "gfx") || length < strlen("gfx900") || length >= sizeof target->name)
        return false;
    string_copy(target->name, length + 1, text);
    EACH (processor, gfx_processors, gfx_processor_count)
        if (string_equal(processor->name, target->name))
            target->processor = processor;
    text += length;
    while (read_feature(&text, ":sramecc", &target->sramecc) ||
           read_feature(&text, ":xnack", &target->xnack))
        continue;
    return !*text;
}

void gfx_format(const GfxTarget *target, char text[static TARGET_MAX])
{
    static const char *const sramecc[] = {"", ":sramecc-", ":sramecc+"};
    static const char *const xnack[] = {"", ":xnack-", ":xnack+"};
    string_format(text, TARGET_MAX, "%s%s%s", target->name, sramecc[target->sramecc],
                  xnack[target->xnack]);
}

const GfxProcessor *gfx_processor_by_code(int code)
{
    EACH (processor, gfx_processors, gfx_processor_count)
        if (processor->code == code)
            return processor;
    return NULL;
}

bool gfx_is_generic(const char *name)
{
    return strstr(name, "-generic") != NULL;
}

bool gfx_same_family(const char *a, const char *b)
{
    const size_t length = strlen(a);
    return length && length == strlen(b) && strncmp(a, b, length - 1) == 0;
}

GfxTarget gfx_of_version(int major, int minor, int stepping)
{
    char name[TARGET_MAX];
    GfxTarget target;
    STRING_FORMAT(name, "gfx%d%x%x", major, (unsigned)minor, (unsigned)stepping);
    gfx_parse(name, &target);
    return target;
}

bool gfx_of_override(const char *value, GfxTarget *target)
{
    int parts[3];
    value += strspn(value, " ");
    for (size_t i = 0; i < COUNT(parts); i++)
        if ((i && *value++ != '.') || (parts[i] = string_number(&value)) < 0 || parts[i] > 255)
            return false;
    *target = gfx_of_version(parts[0], parts[1], parts[2]);
    return !*value && parts[0] <= 63;
}

void gfx_version_of(const char *name, int *major, int *minor, int *stepping)
{
    const unsigned long digits = string_starts(name, "gfx") ? strtoul(name + 3, NULL, 16) : 0;
    *major = (int)((digits >> 12 & 0xF) * 10 + (digits >> 8 & 0xF));
    *minor = (int)(digits >> 4 & 0xF);
    *stepping = (int)(digits & 0xF);
}
