# Judges compiled functions, to show false alarms. docs/rules.md has the method and the figures.
.PHONY: test-alarms

test-alarms:
	@sh ci/packages.sh install build $@
	@$(MAKE) $(PARALLEL) all
	@TRAMPCHECK=$(abspath $(BUILD))/trampcheck PYTHONPATH=tests/e2e $(PYTHON) -B -m unittest discover -s tests/alarms
