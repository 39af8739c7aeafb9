/* What the host event says of the machine. A process may have none. */
#pragma once

#include "analyzer/engine/evidence/process.h"

/* Those on the PCI bus. */
int host_cards(const HostEvent *host, Vendor vendor);
bool host_has_hardware(const Process *process, ApiId api);
/* Whether it has GPUs of another vendor than this API's. */
bool host_has_other_hardware(const Process *process, ApiId api);
/* Whether the driver goes through the usual kernel module and nodes, unlike WSL's and a Jetson's.
 */
bool host_has_usual_driver(const Process *process);
/* The errno of the nodes whose names go on from `stem` with a number or not at all; 0 if any opens.
 */
int host_node_error(const Process *process, const char *stem);
bool host_render_node_refuses(const Process *process);
