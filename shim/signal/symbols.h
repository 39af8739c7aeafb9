/* A loaded module's dynamic symbols, read from its own tables and so without the loader's lock. */
#pragma once

#include "shim/signal/modules.h"

/* The value of an entry of its dynamic section, or 0. */
uintptr_t module_dynamic_value(const Module *module, int64_t tag);
/* The same for an entry that is an address, or NULL. */
const void *module_dynamic_table(const Module *module, int64_t tag);

/* Its definition of this name under the default version, or NULL. */
const ElfW(Sym) * module_definition(const Module *module, const char *name);
/* The address of that, when it is a plain function; otherwise NULL. */
void *module_function(const Module *module, const char *name);
