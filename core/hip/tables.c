#include "core/hip/tables.h"

#include <stdlib.h>
#include <string.h>

#define GFX9 "gfx9-generic"
#define GFX9_4 "gfx9-4-generic"
#define GFX10_1 "gfx10-1-generic"
#define GFX10_3 "gfx10-3-generic"
#define GFX11 "gfx11-generic"
#define GFX11_7 "gfx11-7-generic"
#define GFX12 "gfx12-generic"
#define GFX12_5 "gfx12-5-generic"
#define GFX13 "gfx13-generic"

/* clang-format off */
const GfxProcessor gfx_processors[] = {
    /* name     generic  twin       code  integrated xnack  sramecc */
    {"gfx803",  NULL,    NULL,      0x2a, false,     false, false},
    {"gfx900",  GFX9,    NULL,      0x2c, false,     true,  false},
    {"gfx902",  GFX9,    NULL,      0x2d, true,      true,  false},
    {"gfx904",  GFX9,    NULL,      0x2e, false,     true,  false},
    {"gfx906",  GFX9,    NULL,      0x2f, false,     true,  true},
    {"gfx908",  NULL,    NULL,      0x30, false,     true,  true},
    {"gfx909",  GFX9,    NULL,      0x31, true,      true,  false},
    {"gfx90a",  NULL,    NULL,      0x3f, false,     true,  true},
    {"gfx90c",  GFX9,    NULL,      0x32, true,      true,  false},
    {"gfx940",  NULL,    NULL,      0x40, false,     true,  true},
    {"gfx941",  NULL,    NULL,      0x4b, false,     true,  true},
    {"gfx942",  GFX9_4,  NULL,      0x4c, false,     true,  true},
    {"gfx950",  GFX9_4,  NULL,      0x4f, false,     true,  true},
    {"gfx1010", GFX10_1, NULL,      0x33, false,     true,  false},
    {"gfx1011", GFX10_1, NULL,      0x34, false,     true,  false},
    {"gfx1012", GFX10_1, NULL,      0x35, false,     true,  false},
    {"gfx1013", GFX10_1, NULL,      0x42, true,      true,  false},
    {"gfx1030", GFX10_3, NULL,      0x36, false,     false, false},
    {"gfx1031", GFX10_3, "gfx1030", 0x37, false,     false, false},
    {"gfx1032", GFX10_3, "gfx1030", 0x38, false,     false, false},
    {"gfx1033", GFX10_3, "gfx1030", 0x39, true,      false, false},
    {"gfx1034", GFX10_3, "gfx1030", 0x3e, false,     false, false},
    {"gfx1035", GFX10_3, "gfx1030", 0x3d, true,      false, false},
    {"gfx1036", GFX10_3, "gfx1030", 0x45, true,      false, false},
    {"gfx1100", GFX11,   NULL,      0x41, false,     false, false},
    {"gfx1101", GFX11,   NULL,      0x46, false,     false, false},
    {"gfx1102", GFX11,   NULL,      0x47, false,     false, false},
    {"gfx1103", GFX11,   NULL,      0x44, true,      false, false},
    {"gfx1150", GFX11,   NULL,      0x43, true,      false, false},
    {"gfx1151", GFX11,   NULL,      0x4a, true,      false, false},
    {"gfx1152", GFX11,   NULL,      0x55, true,      false, false},
    {"gfx1153", GFX11,   NULL,      0x58, true,      false, false},
    {"gfx1154", GFX11,   NULL,      0x57, true,      false, false},
    {"gfx1170", GFX11_7, NULL,      0x5d, true,      false, false},
    {"gfx1171", GFX11_7, NULL,      0x5e, true,      false, false},
    {"gfx1172", GFX11_7, NULL,      0x5c, true,      false, false},
    {"gfx1200", GFX12,   NULL,      0x48, false,     false, false},
    {"gfx1201", GFX12,   NULL,      0x4e, false,     false, false},
    {"gfx1250", GFX12_5, NULL,      0x49, false,     false, false},
    {"gfx1251", GFX12_5, NULL,      0x5a, false,     false, false},
    {"gfx1310", GFX13,   NULL,      0x50, false,     false, false},
    {GFX9,      NULL,    NULL,      0x51, false,     true,  false},
    {GFX9_4,    NULL,    NULL,      0x5f, false,     true,  true},
    {GFX10_1,   NULL,    NULL,      0x52, false,     true,  false},
    {GFX10_3,   NULL,    NULL,      0x53, false,     false, false},
    {GFX11,     NULL,    NULL,      0x54, false,     false, false},
    {GFX11_7,   NULL,    NULL,      0x62, false,     false, false},
    {GFX12,     NULL,    NULL,      0x59, false,     false, false},
    {GFX12_5,   NULL,    NULL,      0x5b, false,     false, false},
    {GFX13,     NULL,    NULL,      0x63, false,     false, false},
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
