/* Finds the GPU code in a file or a buffer, from headers alone. */
#pragma once

#include "core/code.h"
#include "core/elf.h"

/* The loadable code of a host executable, library or object, or of a bare code file.
 * Returns false when the file is none of these. */
bool scan_file(const Source *source, Code *code);

/* Whether scan_file could find anything in this host file, going by its sections' names. */
bool scan_may_find_code(const ElfFile *elf);

/* The one image at the start of `source`, as a program hands it to a driver. What follows it is
 * not read. Returns false when its format is unknown. */
bool scan_image(const Source *source, Code *code);

/* Containers in a host file that its runtime does not register: `prelink` ones, and those that sit
 * `elsewhere` among its data. Unlike scan_file, this reads the data sections whole. */
void scan_unregistered(const Source *source, Code *prelink, Code *elsewhere);
