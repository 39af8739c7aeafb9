#include "core/settings.h"

#include "core/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const mode_names[MODE_COUNT] = {"guard", "observe", "off"};
const char *const log_names[LOG_COUNT] = {"quiet", "notice", "info"};

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* The position of the variable's value among `names`, in any letter case; 0 is the default. */
static int choice(const char *variable, const char *const *names, int count, int unset, int invalid)
{
    const char *value = setting(variable);
    for (int i = 0; value && i < count; i++)
        if (strcasecmp(value, names[i]) == 0)
            return i;
    return value ? invalid : unset;
}

Mode settings_mode(void)
{
    return (Mode)choice("GPUGUARD_MODE", mode_names, MODE_COUNT, MODE_GUARD, MODE_OBSERVE);
}

LogLevel settings_log(void)
{
    return (LogLevel)choice("GPUGUARD_LOG", log_names, LOG_COUNT, LOG_NOTICE, LOG_NOTICE);
}

void settings_complain(Text *into)
{
    if (choice("GPUGUARD_MODE", mode_names, MODE_COUNT, 0, -1) < 0)
        text_add(into, "GPUGUARD_MODE must be guard, observe or off, so nothing will be hidden");
    if (choice("GPUGUARD_LOG", log_names, LOG_COUNT, 0, -1) < 0) {
        text_separate(into, "; ");
        text_add(into, "GPUGUARD_LOG must be quiet, notice or info");
    }
    Text path = {0};
    for (const char *cursor = NULL; settings_next_code(&cursor, &path);)
        if (!file_exists(text_string(&path))) {
            text_separate(into, "; ");
            text_add(into, "GPUGUARD_CODE names %s, which does not exist", text_string(&path));
        }
}

bool settings_trace_root(Text *into)
{
    const char *chosen = setting("GPUGUARD_DIR");
    const char *logs = setting("LOGS_DIRECTORY");
    const char *state = setting("XDG_STATE_HOME");
    const char *home = setting("HOME");
    if (chosen && chosen[0] != '/') {
        char *here = getcwd(NULL, 0);
        if (here)
            text_add(into, "%s/%s", here, chosen);
        free(here);
    } else if (chosen) {
        text_add(into, "%s", chosen);
    } else if (logs && logs[0] == '/') {
        text_append(into, logs, strcspn(logs, ":"));
    } else if (state && state[0] == '/') {
        text_add(into, "%s/gpuguard", state);
    } else if (home && home[0] == '/') {
        text_add(into, "%s/.local/state/gpuguard", home);
    }
    return into->length && !into->failed;
}

bool settings_next_code(const char **cursor, Text *path)
{
    const char *at = *cursor ? *cursor : getenv("GPUGUARD_CODE");
    text_free(path);
    if (!at || !*(at += strspn(at, ":")))
        return false;
    text_append(path, at, strcspn(at, ":"));
    *cursor = at + strcspn(at, ":");
    return true;
}
