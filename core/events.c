#include "core/events.h"

const Field event_fields[] = {
#define F(member, type, name) {EVENT_##member, FIELD_##type, offsetof(Event, member.name), #name},
#define X(member, Type, name, fields) fields
    EVENTS(X, F)
#undef X
#undef F
};
const size_t event_field_count = COUNT(event_fields);

const char event_names[EVENT_COUNT][12] = {
#define X(member, Type, name, fields) name,
    EVENTS(X, NO_FIELD)
#undef X
};

const char provenance_names[FROM_COUNT][8] = {"shim", "machine", "log"};
const char dropped_names[DROPPED_COUNT][16] = {"capabilities", "setuid", "static"};
