#include "guard/event.h"

#include "guard/process.h"

#include <sys/syscall.h>
#include <unistd.h>

void event_begin_in(Text *event, const char *name)
{
    text_add(event, "{\"event\":\"%s\",\"t\":%lld,\"tid\":%ld", name, (long long)clock_unix_us(),
             syscall(SYS_gettid));
}

Text event_begin(const char *name)
{
    Text event = {0};
    event_begin_in(&event, name);
    return event;
}

void event_string(Text *event, const char *key, const char *value)
{
    if (!value || !*value)
        return;
    text_add(event, ",\"%s\":", key);
    text_add_json(event, value);
}

void event_number(Text *event, const char *key, int64_t value)
{
    text_add(event, ",\"%s\":%lld", key, (long long)value);
}

void event_flag(Text *event, const char *key, bool value)
{
    if (value)
        text_add(event, ",\"%s\":true", key);
}

void event_end(Text *event, const Recorder *recorder)
{
    text_add(event, "}\n");
    if (!event->failed)
        recorder->write(recorder, event);
    text_free(event);
}
