#include "analyzer/engine/apis/gpu_names.h"

#include "analyzer/engine/apis/lore.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_SIZE = 128, NEAREST = 4 };

typedef struct {
    ApiId api;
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

static void add_row(Catalogue *all, ApiId api, const ProductRow *row)
{
    for (const char *at = row->names; *at; at += strcspn(at, ","), at += *at == ',') {
        Product *product = LIST_ADD(all->items, all->count);
        product->api = api;
        product->target = row->target;
        string_copy(product->name, smaller(sizeof product->name, strcspn(at, ",") + 1), at);
        make_key(product->name, product->key);
        product->characters = characters_of(product->key);
    }
}

static const Catalogue *catalogue(void)
{
    static Catalogue all;
    if (all.count)
        return &all;
    for (ApiId api = 0; api < API_COUNT; api++)
        EACH (row, lore_of(api)->gpus->products.items, lore_of(api)->gpus->products.count)
            add_row(&all, api, row);
    return &all;
}

static void set_target(Gpu *gpu, ApiId api, const char *target)
{
    gpu->api = api;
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
        set_target(gpu, best->api, best->target);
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
    char lower[TARGET_MAX] = "";
    char target[TARGET_MAX];
    for (size_t i = 0; words[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)words[i]);
    for (ApiId api = 0; api < API_COUNT; api++)
        if (lore_of(api)->gpus->parse_target(lower, target)) {
            set_target(gpu, api, target);
            return true;
        }
    return false;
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
    const Product *fit = NULL;
    bool ambiguous = false;
    EACH (product, catalogue()->items, catalogue()->count)
        if (strpbrk(key, "0123456789") && strstr(product->key, key)) {
            ambiguous |= fit && fit->target != product->target;
            fit = product;
        }
    if (fit && !ambiguous) {
        set_target(gpu, fit->api, fit->target);
        return true;
    }
    text_add(problem, "the GPU \"%s\" is %s; the nearest names are ", words,
             ambiguous ? "ambiguous" : "unknown");
    add_nearest(key, problem);
    text_add(problem, ". An architecture such as sm_86 or gfx1100 works too");
    return false;
}
