#include "analyzer/base/gpu_names.h"

#include "analyzer/base/support.h"
#include "core/cuda/tables.h"
#include "core/hip/tables.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Names are separated by commas. Variants such as Ti, SUPER and XT are listed only where they have
 * another architecture than the plain name. */
static const struct {
    const char *target, *names;
} products[] = {
    {"sm_30",
     "GTX 660,GTX 670,GTX 680,GTX 760,GTX 770,Tesla K10,Quadro K2000,Quadro K4000,Quadro K4200"},
    {"sm_35", "GT 710,GT 730,GTX 780,GTX TITAN Black,Tesla K20,Tesla K20m,Tesla K40,Tesla "
              "K40m,Tesla K40c,Quadro K6000"},
    {"sm_37", "Tesla K80"},
    {"sm_50", "GTX 745,GTX 750,GTX 850M,GTX 950M,GTX 960M,840M,940M,940MX,MX110,MX130,Tesla "
              "M10,Quadro K620,Quadro K1200,Quadro K2200,Quadro M1000M,Quadro M1200,Quadro M2000M"},
    {"sm_52", "GTX 950,GTX 960,GTX 970,GTX 980,GTX 970M,GTX 980M,GTX TITAN X,Tesla M4,Tesla "
              "M40,Tesla M60,Quadro M2000,Quadro M4000,Quadro M5000,Quadro M6000"},
    {"sm_53", "Jetson Nano,Jetson TX1,Tegra X1"},
    {"sm_60", "Tesla P100,Quadro GP100"},
    {"sm_61", "GT 1030,GTX 1050,GTX 1060,GTX 1070,GTX 1080,GTX 1080 Ti,TITAN X Pascal,TITAN "
              "Xp,MX150,MX250,MX330,MX350,Tesla P4,Tesla P40,P102,P104,P106,Quadro P400,Quadro "
              "P520,Quadro P600,Quadro P620,Quadro P1000,Quadro P2000,Quadro P2200,Quadro "
              "P4000,Quadro P5000,Quadro P6000"},
    {"sm_62", "Jetson TX2"},
    {"sm_70", "Tesla V100,Tesla V100S,TITAN V,Quadro GV100"},
    {"sm_72", "Jetson Xavier,AGX Xavier,Xavier NX,Xavier"},
    {"sm_75", "GTX 1630,GTX 1650,GTX 1660,RTX 2060,RTX 2070,RTX 2080,TITAN RTX,MX450,MX550,Tesla "
              "T4,T4G,T400,T500,T550,T600,T1000,T1200,T2000,Quadro RTX 3000,Quadro RTX 4000,Quadro "
              "RTX 5000,Quadro RTX 6000,Quadro RTX 8000"},
    {"sm_80", "A100,A800,A30"},
    {"sm_86",
     "RTX 2050,RTX 3050,RTX 3060,RTX 3070,RTX 3080,RTX 3090,A2,A10,A10G,A16,A40,RTX A400,RTX "
     "A500,RTX A1000,RTX A2000,RTX A3000,RTX A4000,RTX A4500,RTX A5000,RTX A5500,RTX A6000"},
    {"sm_87", "Jetson Orin,AGX Orin,Orin NX,Orin Nano,Jetson Orin Nano,Orin"},
    {"sm_89", "RTX 4050,RTX 4060,RTX 4070,RTX 4080,RTX 4090,L4,L20,L40,L40S,RTX 500 Ada,RTX 1000 "
              "Ada,RTX 2000 Ada,RTX 3000 Ada,RTX 3500 Ada,RTX 4000 Ada,RTX 4000 SFF Ada,RTX 4500 "
              "Ada,RTX 5000 Ada,RTX 5880 Ada,RTX 6000 Ada"},
    {"sm_90", "H100,H200,H800,H20,GH200"},
    {"sm_100", "B100,B200,GB200"},
    {"sm_103", "B300,GB300"},
    {"sm_110", "Jetson Thor,AGX Thor,Thor"},
    {"sm_120", "RTX 5050,RTX 5060,RTX 5070,RTX 5080,RTX 5090,RTX PRO 1000,RTX PRO 2000,RTX PRO "
               "4000,RTX PRO 4500,RTX PRO 5000,RTX PRO 6000"},
    {"sm_121", "GB10,DGX Spark"},
    {"gfx803", "RX 470,RX 480,RX 570,RX 580,RX 590"},
    {"gfx900", "RX Vega 56,RX Vega 64,MI25"},
    {"gfx906", "Radeon VII,MI50,MI60"},
    {"gfx908", "MI100"},
    {"gfx90a", "MI210,MI250,MI250X"},
    {"gfx942", "MI300A,MI300X,MI308X,MI325X"},
    {"gfx950", "MI350X,MI355X"},
    {"gfx1010", "RX 5600,RX 5700"},
    {"gfx1012", "RX 5500"},
    {"gfx1030", "RX 6800,RX 6900,RX 6950,PRO W6800,PRO V620"},
    {"gfx1031", "RX 6700,RX 6750,RX 6700M,RX 6800M"},
    {"gfx1032", "RX 6600,RX 6650,RX 6600M,RX 6700S,RX 6800S,PRO W6600"},
    {"gfx1033", "Steam Deck"},
    {"gfx1034", "RX 6400,RX 6500,PRO W6400"},
    {"gfx1035", "Radeon 660M,Radeon 680M"},
    {"gfx1100", "RX 7900,RX 7900 XTX,PRO W7800,PRO W7900"},
    {"gfx1101", "RX 7700,RX 7800,PRO W7700,PRO V710"},
    {"gfx1102", "RX 7600,RX 7600M,RX 7600S,RX 7700S,PRO W7500,PRO W7600"},
    {"gfx1103", "Radeon 740M,Radeon 760M,Radeon 780M"},
    {"gfx1150", "Radeon 880M,Radeon 890M"},
    {"gfx1151", "Radeon 8050S,Radeon 8060S,Strix Halo"},
    {"gfx1152", "Radeon 840M,Radeon 860M"},
    {"gfx1200", "RX 9060"},
    {"gfx1201", "RX 9070,AI PRO R9700"},
};

enum { KEY_SIZE = 128, NEAREST = 4 };

typedef struct {
    const char *target;
    char name[32], key[KEY_SIZE];
    uint64_t characters; /* of the key */
} Product;

typedef struct {
    Product *items;
    size_t count;
} Catalogue;

static bool is_listed(const char *list, const char *word)
{
    char padded[KEY_SIZE + 2];
    STRING_FORMAT(padded, " %s ", word);
    return strstr(list, padded) != NULL;
}

/* A bit for each character, which rules out most names faster than a search. */
static uint64_t characters_of(const char *key)
{
    uint64_t bits = 0;
    for (; *key; key++)
        bits |= 1ULL << (unsigned char)*key % 64U;
    return bits;
}

/* "NVIDIA GeForce RTX3090Ti" gives " rtx 3090 ti ": lower case, without brands, each word between
 * spaces. Quadro stays, since it tells the RTX 5000 of 2018 from the later ones. */
static void make_key(const char *name, char key[static KEY_SIZE])
{
    static const char brands[] = " nvidia geforce tesla amd ati radeon instinct tm r gpu graphics ";
    static const char series[] = " rtx gtx gt rx ";
    char word[KEY_SIZE] = "";
    size_t length = 0;
    string_copy(key, KEY_SIZE, " ");
    for (const char *at = name;; at++) {
        const int letter = tolower((unsigned char)*at);
        const bool suffix = length && isdigit((unsigned char)word[length - 1]) &&
                            (!strncasecmp(at, "ti", 2) || !strncasecmp(at, "xt", 2) ||
                             !strncasecmp(at, "super", 5));
        if (length &&
            (!isalnum(letter) || suffix || (isdigit(letter) && is_listed(series, word)))) {
            if (!is_listed(brands, word))
                string_format(key + strlen(key), KEY_SIZE - strlen(key), "%s ", word);
            word[length = 0] = '\0';
        }
        if (!letter)
            return;
        if (isalnum(letter) && length + 1 < sizeof word) {
            word[length++] = (char)letter;
            word[length] = '\0';
        }
    }
}

static const Catalogue *catalogue(void)
{
    static Catalogue all;
    if (all.count)
        return &all;
    EACH (row, products, COUNT(products))
        for (const char *at = row->names; *at; at += strcspn(at, ","), at += *at == ',') {
            Product *product = LIST_ADD(all.items, all.count);
            product->target = row->target;
            string_copy(product->name, smaller(sizeof product->name, strcspn(at, ",") + 1), at);
            make_key(product->name, product->key);
            product->characters = characters_of(product->key);
        }
    return &all;
}

static void set_target(Gpu *gpu, const char *target)
{
    gpu->api = string_starts(target, "gfx") ? API_HIP : API_CUDA;
    STRING_SET(gpu->target, target);
}

bool gpu_from_product(const char *name, Gpu *gpu)
{
    char key[KEY_SIZE];
    make_key(name, key);
    const Product *best = NULL;
    const Product *known = catalogue()->items;
    const size_t count = catalogue()->count;
    const uint64_t absent = ~characters_of(key);
    EACH (product, known, count)
        if (!(product->characters & absent) && strstr(key, product->key) &&
            (!best || strlen(product->key) > strlen(best->key)))
            best = product;
    if (best)
        set_target(gpu, best->target);
    return best != NULL;
}

static size_t distance(const char *a, const char *b)
{
    size_t row[KEY_SIZE];
    const size_t length = strnlen(b, KEY_SIZE - 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replaced = diagonal + (*a != b[j - 1]);
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static void add_nearest(const char *key, Text *into)
{
    size_t listed = 0;
    for (size_t wanted = 0; wanted < KEY_SIZE && listed < NEAREST; wanted++)
        EACH (product, catalogue()->items, catalogue()->count)
            if (listed < NEAREST &&
                (strstr(product->key, key) ? 0 : distance(key, product->key)) == wanted)
                text_add(into, "%s%s (%s)", listed++ ? ", " : "", product->name, product->target);
}

bool gpu_from_target(const char *words, Gpu *gpu)
{
    char target[TARGET_MAX] = "";
    for (size_t i = 0; words[i] && i + 1 < sizeof target; i++)
        target[i] = (char)tolower((unsigned char)words[i]);
    SmTarget sm = {0};
    GfxTarget gfx;
    const char *cursor = target + (string_starts(target, "sm") ? 2 : 0);
    const int number = string_number(&cursor);
    if (number > 0 && number < 100 && cursor[0] == '.' && isdigit((unsigned char)cursor[1]) &&
        !cursor[2])
        sm.number = number * 10 + cursor[1] - '0';
    else if (number > 0 && !*cursor && sm_architecture(number))
        sm.number = number;
    if (sm.number || sm_parse(target, &sm))
        sm_format((SmTarget){sm.number, SM_PLAIN}, target);
    else if (gfx_parse(target, &gfx) && !gfx_is_generic(gfx.name))
        gfx_format(&gfx, target);
    else
        return false;
    set_target(gpu, target);
    return true;
}

bool gpu_from_words(const char *words, Gpu *gpu, Text *problem)
{
    *gpu = (Gpu){0};
    if (gpu_from_target(words, gpu))
        return true;
    STRING_SET(gpu->name, words);
    if (gpu_from_product(words, gpu))
        return true;

    /* Part of a name will do, such as "4090", when all that it fits have one architecture. */
    char key[KEY_SIZE];
    make_key(words, key);
    const char *target = NULL;
    bool ambiguous = false;
    EACH (product, catalogue()->items, catalogue()->count)
        if (strpbrk(key, "0123456789") && strstr(product->key, key)) {
            ambiguous |= target && target != product->target;
            target = product->target;
        }
    if (target && !ambiguous) {
        set_target(gpu, target);
        return true;
    }
    text_add(problem, "the GPU \"%s\" is %s; the nearest names are ", words,
             ambiguous ? "ambiguous" : "unknown");
    add_nearest(key, problem);
    text_add(problem, ". An architecture such as sm_86 or gfx1100 works too");
    return false;
}
