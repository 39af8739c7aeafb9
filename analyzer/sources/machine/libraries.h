/* Whether the loader would find the vendors' libraries that a backend needs, and the right copies.
 */
#pragma once

#include "analyzer/engine/causes/cause.h"
#include "analyzer/sources/survey/backends.h"
#include "core/events.h"

/* Records what is missing or shadowed. Returns the driver that comes with the backend, as the
 * loader resolves it, for the caller to free; or NULL. */
char *libraries_examine(const Backend *backend, const Recorder *recorder);

/* Records a sign, and frees `text`. */
void record_sign(const Recorder *recorder, ApiId api, CauseId cause, Confidence confidence,
                 char *text);
