# Judges the interp-call stubs, and the checker's model of argument passing, by callees that GCC compiled.
# ONLY=word keeps the targets whose names hold that word. The sources stay in $(BUILD)/callees.
.PHONY: test-compilers test-compilers-all
MODELLED := $(shell sed -n 's/^CONVENTION(\(.*$(ONLY).*\))$$/\1/p' oracles/passing/conventions.def)

test-compilers:
	$(if $(MODELLED),,$(error no target has '$(ONLY)' in its name))
	@sh ci/packages.sh install build $@
	@$(MAKE) $(PARALLEL) --keep-going test-compilers-all

test-compilers-all: $(MODELLED:%=test-compilers-on-%)

$(BUILD)/compiler-tests: $(call objects,$(call sources,tests/compilers,*.c)) $(ARCHIVES)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

test-compilers-on-%: $(BUILD)/compiler-tests
	@mkdir -p $(BUILD)/callees
	@$< $* $(BUILD)/callees
