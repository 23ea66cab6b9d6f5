# The test targets. ONLY=word narrows a run to the files whose names hold that word.
.PHONY: test test-total test-unit test-e2e

test:
	@sh ci/packages.sh install build test
	@$(MAKE) $(PARALLEL) test-total

test-total:
	@MAKE='$(MAKE)' sh ci/total.sh test-unit test-e2e

$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(call objects,cli/pool.c cli/worker.c) $(ARCHIVES)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lcunit -lm -pthread

test-unit:
	@$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' $(BUILD)/sanitized/unit-tests
	@$(BUILD)/sanitized/unit-tests $(ONLY)

test-e2e: all
	@TRAMPCHECK=$(BUILD)/trampcheck $(PYTHON) tests/run.py tests/e2e $(ONLY)

# Checks that need more than `make test` installs, or take too long for it.
.PHONY: test-mutants test-noise test-real test-browser test-hotspot test-install test-threads test-workflows
ACTIONLINT ?= $(or $(shell command -v actionlint),$(BUILD)/actionlint/bin/actionlint)

test-mutants test-noise test-real test-browser test-hotspot test-install: test-%:
	@sh ci/packages.sh install build $@
	@$(MAKE) $(PARALLEL) all
	@TRAMPCHECK=$(BUILD)/trampcheck $(PYTHON) tests/run.py tests/$* $(ONLY)

$(BUILD)/thread-tests: $(call objects,tests/unit/unit.c tests/unit/threads_test.c) $(ARCHIVES)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lcunit -pthread

# Helgrind, unlike ThreadSanitizer, also sees into Unicorn and Capstone.
test-threads:
	@sh ci/packages.sh install build $@
	@$(MAKE) $(PARALLEL) $(BUILD)/thread-tests
	valgrind -q --tool=helgrind --error-exitcode=1 --suppressions=tests/threads.supp $(BUILD)/thread-tests

# Debian has no actionlint. conda-forge does.
$(BUILD)/actionlint/bin/actionlint:
	micromamba create -q -y -p $(abspath $(BUILD))/actionlint -c conda-forge actionlint

test-workflows: | $(filter $(BUILD)/%,$(ACTIONLINT))
	$(ACTIONLINT) .github/workflows/*.yml ci/github.yml
