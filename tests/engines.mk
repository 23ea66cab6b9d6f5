# Checks that verdicts do not depend on the emulator. docs/engines.md describes both.
.PHONY: test-engines test-newer
NEWER ?= $(abspath $(BUILD))/newer-libraries
SHARD ?= 1/1
ON_NEWER = PKG_CONFIG_PATH=$(NEWER)/lib/pkgconfig $(MAKE) $(PARALLEL) BUILD=$(BUILD)/newer LDFLAGS=-Wl,-rpath,$(NEWER)/lib
SAME_VERDICTS = $(PYTHON) tests/same_verdicts.py

test-engines:
	@sh ci/packages.sh install build $@
	@$(MAKE) $(PARALLEL) all
	$(SAME_VERDICTS) '$(BUILD)/trampcheck' '$(BUILD)/trampcheck --engine qemu' --rounds 1 --timeout 900 --shard $(SHARD)
	@TRAMPCHECK_ENGINE=qemu $(MAKE) test-e2e ONLY='test_plants test_defects'

# Debian 12 has Unicorn 2.0 and Capstone 4. conda-forge has the next releases.
$(NEWER):
	micromamba create -q -y -p $@ -c conda-forge unicorn=2.1.2 libcapstone=5

test-newer: | $(NEWER)
	@sh ci/packages.sh install build $@
	@$(MAKE) $(PARALLEL) all
	@$(ON_NEWER) all $(BUILD)/newer/unit-tests
	$(BUILD)/newer/trampcheck --version | tr '\n' ' ' | grep 'unicorn 2\.1.*capstone 5'
	$(BUILD)/newer/unit-tests engine decode
	$(SAME_VERDICTS) '$(BUILD)/trampcheck' '$(BUILD)/newer/trampcheck' --shard $(SHARD)
