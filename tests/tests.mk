# The test targets. ONLY=word narrows a run to the files whose names hold that word.
.PHONY: test test-total test-unit test-e2e

test:
	@sh ci/packages.sh install build test
	@$(MAKE) $(PARALLEL) test-total

test-total:
	@MAKE='$(MAKE)' sh ci/total.sh test-unit test-e2e

$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(ARCHIVES)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lcunit -lm -pthread

test-unit:
	@$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' $(BUILD)/sanitized/unit-tests
	@$(BUILD)/sanitized/unit-tests $(ONLY)

test-e2e: all
	@TRAMPCHECK=$(BUILD)/trampcheck $(PYTHON) tests/run.py tests/e2e $(ONLY)
