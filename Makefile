# make builds build/trampcheck. README.md lists the other targets.
VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
PKG_CONFIG ?= pkg-config
MAKEFLAGS += --no-builtin-rules --no-print-directory

PACKAGES := unicorn capstone libcjson libelf libdw
package_flags := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null))
LIBRARIES := $(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null)
LANGUAGE := -std=c11 -D_GNU_SOURCE -DTRAMP_VERSION='"$(VERSION)"' -I. -Iinclude $(package_flags)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef -Wvla \
	$(WERROR)
SANITIZE := -O1 -g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all

# A target that installs packages does its work in a second make, since this one has already asked pkg-config.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

sources = $(sort $(shell find $(1) -name '$(2)' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
EMIT_OBJECTS := $(call objects,$(call sources,emit,*.c))
CHECK_OBJECTS := $(call objects,$(call sources,api base corpus emulate oracles reports,*.c) \
	$(BUILD)/embedded/oracle.c $(BUILD)/embedded/report.c)
CLI_OBJECTS := $(call objects,$(call sources,cli,*.c))
UNIT_OBJECTS := $(call objects,$(call sources,tests/unit,*.c))
ARCHIVES := $(BUILD)/libtrampcheck.a $(BUILD)/libtrampemit.a

.PHONY: all clean report libraries-found
.DELETE_ON_ERROR:
.SECONDARY:
all: $(BUILD)/trampcheck

$(BUILD)/trampcheck: $(CLI_OBJECTS) $(ARCHIVES)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/libtrampemit.a: $(EMIT_OBJECTS)
$(BUILD)/libtrampcheck.a: $(CHECK_OBJECTS)
$(ARCHIVES):
	@rm -f $@
	@$(AR) rcs $@ $^

libraries-found:
ifeq ($(and $(LIBRARIES),$(shell command -v $(firstword $(CC)))),)
	@echo "The build needs a C compiler, pkg-config and these libraries: $(PACKAGES)." >&2
	@echo "Debian packages that are missing: $$(sh ci/packages.sh missing build)" >&2
	@echo "'make report' or 'sh ci/packages.sh install build' installs them." >&2
	@false
endif

$(BUILD)/objects/%.o: %.c | libraries-found
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -MMD -MP -c -o $@ $<

$(BUILD)/embedded/oracle.c: $(call sources,oracles/data,*.json)
$(BUILD)/embedded/report.c: $(call sources,reports/data,*.*)
$(BUILD)/embedded/%.c: ci/embed.sh
	@mkdir -p $(@D)
	@sh ci/embed.sh tramp_$*_files $(filter-out ci/embed.sh,$^) > $@

report:
	@sh ci/packages.sh install build run
	@$(MAKE) $(PARALLEL) all
	$(BUILD)/trampcheck run --json $(BUILD)/report.json --html $(BUILD)/report.html

clean:
	rm -rf $(BUILD)

include $(wildcard ci/*.mk tests/*.mk)
-include $(call sources,$(BUILD)/objects,*.d)
