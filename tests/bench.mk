# make bench. docs/speed.md has the method and the figures.
.PHONY: bench
BENCH_OBJECTS := $(call objects,$(call sources,tests/bench,*.c)) $(BUILD)/objects/tests/bench/asmjit.o

bench:
	@sh ci/packages.sh install build bench
	@$(MAKE) $(PARALLEL) all $(BUILD)/bench
	@$(BUILD)/bench rounds
	@echo
	@$(BUILD)/bench encoders
	@echo
	@$(BUILD)/bench api
	@echo
	@$(PYTHON) -B tests/bench/commands.py $(BUILD)/trampcheck

$(BUILD)/objects/tests/bench/asmjit.o: tests/bench/asmjit.cpp tests/bench/bench.h
	@mkdir -p $(@D)
	$(CXX) -I. -DASMJIT_STATIC $(CFLAGS) -c -o $@ $<

$(BUILD)/bench: $(BENCH_OBJECTS) $(ARCHIVES)
	@$(CXX) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lasmjit
