/* What gpuguard takes from the environment. */
#pragma once

#include "core/text.h"

typedef enum { MODE_GUARD, MODE_OBSERVE, MODE_OFF, MODE_COUNT } Mode;
extern const char *const mode_names[MODE_COUNT];

typedef enum { LOG_QUIET, LOG_NOTICE, LOG_INFO, LOG_COUNT } LogLevel;
extern const char *const log_names[LOG_COUNT];

/* A value that names no mode means "observe": whoever mistypes it does not want the default. */
Mode settings_mode(void);
LogLevel settings_log(void);
/* Adds a sentence about each setting that has no valid value. */
void settings_complain(Text *into);
/* Adds the absolute path of the folder that holds the runs; false when there is none. */
bool settings_trace_root(Text *into);

/* Steps through the paths of GPUGUARD_CODE. `cursor` starts as NULL, and `path` is freed at the
 * end.
 */
bool settings_next_code(const char **cursor, Text *path);
