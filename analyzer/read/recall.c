#include "analyzer/read/recall.h"

#include "analyzer/support.h"

#include <stdlib.h>
#include <string.h>

enum { RECALLED_MAX = 4096, DIGITS_MAX = 18 };

/* A line as the shim writes it: {"event":"NAME","t":TIME,"tid":THREAD and the rest. */
typedef struct {
    size_t head; /* the length up to the end of NAME */
    json_int_t time, thread;
    const char *rest;
} Stamped;

static bool read_field(const char **at, const char *key, json_int_t *value)
{
    if (!string_starts(*at, key))
        return false;
    const char *start = *at += strlen(key);
    for (*value = 0; **at >= '0' && **at <= '9' && *at - start < DIGITS_MAX; ++*at)
        *value = *value * 10 + (**at - '0');
    return *value && *start != '0';
}

static bool split(const char *line, Stamped *parts)
{
    static const char start[] = "{\"event\":\"";
    if (!string_starts(line, start))
        return false;
    parts->head = strlen(start) + strcspn(line + strlen(start), "\"\\");
    parts->rest = line + parts->head;
    return read_field(&parts->rest, "\",\"t\":", &parts->time) &&
           read_field(&parts->rest, ",\"tid\":", &parts->thread) && *parts->rest == ',';
}

json_t *recall_parse(Recall *recall, const char *line)
{
    Stamped parts;
    Stamped known;
    const size_t length = split(line, &parts) ? strlen(parts.rest) : SIZE_MAX;
    if (length > RECALLED_MAX)
        return json_loads(line, 0, NULL);
    /* The length tells most events apart, and costs nothing to compute. */
    __typeof__(&recall->slots[0]) slot = &recall->slots[(length + parts.head) % RECALL_SLOTS];
    if (slot->line && split(slot->line, &known) && known.head == parts.head &&
        memcmp(slot->line, line, parts.head) == 0 && string_equal(known.rest, parts.rest)) {
        json_t *event = must(json_copy(slot->event));
        json_object_set_new_nocheck(event, "t", json_integer(parts.time));
        json_object_set_new_nocheck(event, "tid", json_integer(parts.thread));
        return event;
    }
    json_t *event = json_loads(line, 0, NULL);
    /* A duration never repeats, and frames get their names written into them. */
    if (event && !json_object_get(event, "us") && !json_object_get(event, "frames")) {
        string_replace(&slot->line, line);
        json_decref(slot->event);
        slot->event = json_incref(event);
    }
    return event;
}

void recall_free(Recall *recall)
{
    EACH (slot, recall->slots, RECALL_SLOTS) {
        free(slot->line);
        json_decref(slot->event);
    }
}
