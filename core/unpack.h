/* Unpacks the start of a compressed payload. The codecs are loaded only when one is needed, since
 * the shim links nothing but glibc. */
#pragma once

#include "core/code.h"
#include "core/source.h"

/* Fills `to` from the start of `packed`, and returns how many bytes came out. That is 0 when the
 * data is damaged or the codec's library is not installed. */
size_t unpack_start(Compression compression, const Source *packed, void *to, size_t size);
