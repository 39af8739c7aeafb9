#include "analyzer/render/format.h"

#define FORMAT_ADDRESS(format) &format,
const Format *const formats[] = {FORMATS(FORMAT_ADDRESS)};
const size_t format_count = COUNT(formats);
