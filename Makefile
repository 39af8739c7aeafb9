# `make` leaves build/libgpuguard.so, build/gpuguard and the simulated drivers in build/sim.

BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wundef -Wvla $(if $(WERROR),-Werror)
BASE := -std=gnu11 -D_GNU_SOURCE -iquote . -fPIC -fvisibility=hidden -ffunction-sections \
	-fdata-sections
COMPILE = $(CC) $(BASE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections,--as-needed,-z,relro,-z,noexecstack
LINK_SHARED = $(LINK) -shared -Wl,-z,defs,-Bsymbolic,-soname,$(@F)

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))
folder = $(call objects,$(sort $(shell find $(1) -name '*.[cS]')))
CORE := $(call folder,core)
GUARD := $(call folder,guard)
SHIM := $(call folder,shim)
ANALYZER := $(call folder,analyzer) $(call objects,sim/description.c)
ANALYZER_LIBS := -ljansson -lpcre2-8
SYSTEM_LIBS := -ldl -pthread

.PHONY: all sim clean
.DELETE_ON_ERROR:
.SECONDARY:
all: $(BUILD)/libgpuguard.so $(BUILD)/gpuguard sim

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/obj/%.o: %.S
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# The signal handler may have too little stack for the loader, so its few calls are bound at load.
$(filter %/crash_handler.o $(BUILD)/obj/shim/signal/%,$(SHIM)): BASE += -fno-plt

# Every process pays for what the loader does here: binding all calls at load would nearly double
# it, and the start files serve only constructors, of which the shim has none.
$(BUILD)/libgpuguard.so: $(SHIM) $(GUARD) $(CORE) shim/exports.map
	$(LINK_SHARED) -nostartfiles -Wl,-O1,-z,lazy,-z,nodelete,-e,probe_start,--version-script=shim/exports.map \
		$(filter %.o,$^) $(SYSTEM_LIBS) -o $@

$(BUILD)/gpuguard: $(ANALYZER) $(GUARD) $(CORE)
	$(LINK) $^ $(ANALYZER_LIBS) $(SYSTEM_LIBS) -o $@

clean:
	rm -rf $(BUILD)

include sim/sim.mk
include packaging/packaging.mk
include tests/tests.mk
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
