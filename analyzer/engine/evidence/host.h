/* What the "host" event says of the machine. `host` may be NULL. */
#pragma once

#include "analyzer/base/support.h"
#include "core/machine.h"

bool host_has_hardware(const json_t *host, ApiId api);
bool host_has_other_hardware(const json_t *host, ApiId api);
/* Whether the driver goes through the usual kernel module and nodes, unlike WSL's and a Jetson's.
 */
bool host_has_usual_driver(const json_t *host);
/* The errno of the nodes whose names go on from `stem` with a number or not at all; 0 if any opens.
 */
int host_node_error(const json_t *host, const char *stem);
bool host_render_node_refuses(const json_t *host);
