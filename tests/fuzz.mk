# Runs each libFuzzer target, tests/fuzz/NAME_fuzz.c, for SECONDS. ONLY=word keeps those whose names hold that word.
# A target's corpus, its log and any input that failed stay in $(BUILD)/fuzz/NAME.run.
.PHONY: fuzz fuzz-all
SECONDS ?= 600
FUZZ_CC ?= clang-14
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_TARGETS := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*$(ONLY)*_fuzz.c))

fuzz:
	$(if $(FUZZ_TARGETS),,$(error no fuzz target has '$(ONLY)' in its name))
	@sh ci/packages.sh install build fuzz
	@$(MAKE) $(PARALLEL) --keep-going BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) CFLAGS='$(FUZZ_FLAGS)' fuzz-all

fuzz-all: $(FUZZ_TARGETS:%=fuzz-run-%)

$(BUILD)/%-fuzzer: $(BUILD)/objects/tests/fuzz/%_fuzz.o $(call objects,tests/fuzz/fuzz.c) $(ARCHIVES)
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBRARIES)

fuzz-run-%: $(BUILD)/%-fuzzer
	@mkdir -p $(BUILD)/$*.run/corpus
	@cd $(BUILD)/$*.run && if ../$(<F) -max_total_time=$(SECONDS) -timeout=10 -max_len=8192 corpus > log 2>&1; \
	then echo "fuzz $*: $$(tail -n 1 log)"; \
	else tail -n 60 log; echo "fuzz $*: FAILED; see $(BUILD)/$*.run"; exit 1; fi
