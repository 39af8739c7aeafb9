#include "analyzer/engine/events/copy.h"
#include "analyzer/report/report.h"

#include <ctype.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Words homes, users, hosts;
    Words uuids; /* those of GPUs come first, then any other that is met */
    size_t gpu_uuids;
} Secrets;

static const char uuid_letters[] = "0123456789abcdefABCDEF-";

typedef void EventVisit(Secrets *secrets, Event *event);

static void each_event(Report *report, Secrets *secrets, EventVisit *visit)
{
    EACH (library, report->libraries, report->library_count)
        visit(secrets, library->event);
    EACH (process, report->processes, report->process_count)
        EACH (entry, process->entries, process->count)
            if (entry->event)
                visit(secrets, entry->event);
}

static void each_string(Secrets *secrets, Event *event, StringVisit *visit)
{
    event_visit_strings(event, visit, secrets);
    Code *code = (Code *)event_code(event);
    if (!code || !code->damage[0])
        return;
    char *damage = must(strdup(code->damage));
    visit(secrets, &damage, false);
    STRING_SET(code->damage, damage);
    free(damage);
}

/* An account or host that is named after software gives nobody away, and its name is in paths
 * that the findings depend on. */
static void add_name(Words *names, const char *name)
{
    static const char *const common[] = {"root",  "user",   "host", "home",   "ollama", "cuda",
                                         "rocm",  "nvidia", "amd",  "gpu",    "ggml",   "llama",
                                         "torch", "python", "lib",  "usr",    "local",  "opt",
                                         "dev",   "wsl",    "sbsa", "compat", "stubs"};
    if (name && *name && string_index(name, common, COUNT(common), -1) < 0)
        words_add(names, name);
}

static void collect_users(void *context, char **string, bool is_word)
{
    static const char *const parents[] = {"/home/",    "/Users/",   "/users/",
                                          "\\Users\\", "\\users\\", "/media/"};
    Secrets *secrets = context;
    const char *text = is_word ? "" : *string;
    EACH (parent, parents, COUNT(parents))
        for (const char *at = text; (at = strstr(at, *parent));) {
            at += strlen(*parent);
            at += strspn(at, "\\");
            char *name =
                string_new("%.*s", (int)strcspn(at, **parent == '/' ? "/:\"' " : "\\\""), at);
            add_name(&secrets->users, name);
            free(name);
        }
}

static void collect(Secrets *secrets, Event *event)
{
    if (event->kind == EVENT_process && *event->process.host)
        words_add(&secrets->hosts, event->process.host);
    if (event->kind == EVENT_gpu && *event->gpu.uuid)
        words_add(&secrets->uuids, event->gpu.uuid);
    each_string(secrets, event, collect_users);
}

static bool is_word_at(const char *text, const char *at, size_t length)
{
    /* A short name could be part of any file's, so it must be a whole part of the path. */
    const bool whole = length < 3 ? at > text && strchr("/\\", at[-1]) && strchr("/\\", at[length])
                                  : (at == text || !isalnum((unsigned char)at[-1])) &&
                                        !isalpha((unsigned char)at[length]);
    return length && whole;
}

/* Adds the stand-in for a name that starts at `at`, and returns the name's length; or 0. */
static size_t replace_name(const Secrets *secrets, const char *text, const char *at, Text *into)
{
    EACH (home, secrets->homes.items, secrets->homes.count)
        if (string_starts(at, *home) && (at == text || !isalnum((unsigned char)at[-1])) &&
            strchr("/:", at[strlen(*home)])) {
            text_add(into, "/home/user");
            return strlen(*home);
        }
    EACH (host, secrets->hosts.items, secrets->hosts.count) {
        Words one = {0};
        char *first_label = string_new("%.*s", (int)strcspn(*host, "."), *host);
        add_name(&one, *host);
        add_name(&one, first_label);
        size_t length = 0;
        EACH (name, one.items, one.count)
            if (!length && strncasecmp(at, *name, strlen(*name)) == 0 &&
                is_word_at(text, at, strlen(*name)))
                length = strlen(*name);
        free(first_label);
        words_free(&one);
        if (length) {
            text_add(into, "host-%zu", (size_t)(host - secrets->hosts.items) + 1);
            return length;
        }
    }
    EACH (user, secrets->users.items, secrets->users.count)
        if (strncasecmp(at, *user, strlen(*user)) == 0 && is_word_at(text, at, strlen(*user))) {
            text_add(into, "user");
            return strlen(*user);
        }
    return 0;
}

/* A list may name a GPU by the start of its UUID. That becomes the whole stand-in. */
static size_t replace_uuid(Secrets *secrets, const char *at, Text *into)
{
    const size_t digits = strncasecmp(at, "GPU-", 4) == 0 || string_starts(at, "MIG-")
                              ? strspn(at + 4, uuid_letters)
                              : 0;
    if (!digits || isalpha((unsigned char)at[4 + digits]))
        return 0;
    char *token = string_new("%.*s", (int)digits + 4, at);
    size_t found = 0;
    size_t matches = 0;
    for (size_t i = 0; i < secrets->gpu_uuids; i++)
        if (strncasecmp(secrets->uuids.items[i], token, digits + 4) == 0) {
            found = i;
            matches++;
        }
    if (matches != 1) {
        words_add(&secrets->uuids, token);
        found = (size_t)string_index(token, (const char *const *)secrets->uuids.items,
                                     secrets->uuids.count, 0);
    }
    const bool is_amd = strlen(secrets->uuids.items[found]) == strlen("GPU-0123456789abcdef");
    text_add(into, is_amd ? "%.4s%016zx" : "%.4s%08zx-0000-0000-0000-000000000000", at, found + 1);
    free(token);
    return digits + 4;
}

static void replace_within(void *context, char **string, bool is_word)
{
    Secrets *secrets = context;
    const char *text = *string;
    Text result = {0};
    if (is_word)
        return;
    for (const char *at = text; *at;) {
        const bool starts_word = at == text || !isalnum((unsigned char)at[-1]);
        size_t length = starts_word ? replace_uuid(secrets, at, &result) : 0;
        if (!length && starts_word)
            length = replace_name(secrets, text, at, &result);
        if (!length)
            text_append(&result, at, length = 1);
        at += length;
    }
    string_replace(string, text_string(&result));
    text_free(&result);
}

/* The host's own field gets its stand-in even when the name is a common one. */
static void replace(Secrets *secrets, Event *event)
{
    const int host =
        event->kind == EVENT_process
            ? string_index(event->process.host, (const char *const *)secrets->hosts.items,
                           secrets->hosts.count, -1)
            : -1;
    each_string(secrets, event, replace_within);
    if (host < 0)
        return;
    free((char *)event->process.host);
    event->process.host = string_new("host-%d", host + 1);
}

static void add_account(Secrets *secrets, const struct passwd *account)
{
    if (!account)
        return;
    add_name(&secrets->users, account->pw_name);
    if (strlen(account->pw_dir) > 1)
        words_add(&secrets->homes, account->pw_dir);
}

void report_redact(Report *report)
{
    Secrets secrets = {0};
    const char *home = getenv("HOME");
    const char *invoker = getenv("SUDO_USER");
    if (home && strlen(home) > 1) {
        char *trimmed = string_new("%.*s", (int)strlen(home) - string_ends(home, "/"), home);
        words_add(&secrets.homes, trimmed);
        free(trimmed);
    }
    add_name(&secrets.users, getenv("USER"));
    add_account(&secrets, getpwuid(getuid()));
    add_account(&secrets, invoker ? getpwnam(invoker) : NULL);
    each_event(report, &secrets, collect);
    secrets.gpu_uuids = secrets.uuids.count;
    char host[256] = "";
    if (gethostname(host, sizeof host - 1) == 0 && *host)
        words_add(&secrets.hosts, host);

    each_event(report, &secrets, replace);
    words_free(&secrets.homes);
    words_free(&secrets.users);
    words_free(&secrets.hosts);
    words_free(&secrets.uuids);
}
