# Format and lint. A C file is tidied again only when it, or a header, has changed.
.PHONY: format lint lint-all
CODE_FOLDERS := base include emit corpus emulate oracles reports api cli tests examples
C_FILES := $(call sources,$(CODE_FOLDERS),*.c)
CXX_FILES := $(call sources,examples,*.cpp)
HEADERS := $(call sources,$(CODE_FOLDERS),*.h)

format:
	@clang-format -i $(C_FILES) $(CXX_FILES) $(HEADERS)

lint:
	@sh ci/packages.sh install build test lint
	@$(MAKE) $(PARALLEL) --keep-going lint-all

lint-all: $(patsubst %.c,$(BUILD)/tidy/%.done,$(C_FILES))
	@clang-format --dry-run -Werror $(C_FILES) $(CXX_FILES) $(HEADERS)
	@shellcheck $(wildcard .ci/run) $(call sources,ci $(CODE_FOLDERS),*.sh)
	@$(PYTHON) -m flake8 tests

$(BUILD)/tidy/%.done: %.c $(HEADERS) .clang-tidy
	@mkdir -p $(@D)
	@echo "tidy $<"
	@clang-tidy --quiet $< -- $(LANGUAGE) 2> $@.log || { cat $@.log; exit 1; }
	@touch $@
