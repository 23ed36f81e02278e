# Fuzzing, which docs/limits.md describes. `make fuzz` runs each of FUZZ_TARGETS, or all, for FUZZ_SECONDS.

FUZZ_SECONDS ?= 60

# clang's check of pointers also refuses NULL + 0, which ends every loop over an empty list. gcc's is on in the replay.
FUZZ_FLAGS = -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize=pointer-overflow \
             -fno-sanitize-recover=all
FUZZ_SUPPORT = $(call objects,tests/fuzz/*_target.c $(addprefix tests/fuzz/,targets.c fence.c guest_source.c))
FUZZ_REPLAY = $(BUILD)/tests/fuzz/replay_test

.PHONY: fuzz fuzzer fuzz-packages

fuzz-packages: test-packages
	@$(INSTALL_PACKAGES) clang libFuzzer

fuzzer: | fuzz-packages
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)' GUIDED=1 $(BUILD)/fuzz/fuzzer

fuzz: fuzzer
	@sh tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# Tracing comparisons finds a parser's keywords, but would slow the chip tenfold.
ifdef GUIDED
CODE_FLAGS += -fsanitize=fuzzer-no-link
$(foreach folder,dma video emu/chip emu/mpe emu/step emu/fast emu/state emu/tools,$(BUILD)/$(folder)/%.o): \
    private CODE_FLAGS += -fno-sanitize-coverage=trace-cmp
$(BUILD)/tests/%.o: private CODE_FLAGS += -fno-sanitize=fuzzer-no-link
endif

# A copy of the product, in which each call that takes a path goes to its namesake in fence.c.
$(BUILD)/libfenced_%.a: $(BUILD)/lib%.a $(BUILD)/tests/fuzz/fence.o
	$(call SHOW,fence) objcopy $$(nm $(lastword $^) | sed -n 's/.* T fenced_\(.*\)/--redefine-sym \1=fenced_\1/p') $< $@

FUZZ_LIBRARIES = $(BUILD)/libsupport.a $(BUILD)/libfenced_app.a $(BUILD)/libfenced_aries.a
$(FUZZ_SUPPORT) $(BUILD)/tests/fuzz/fuzzer.o: | test-packages

$(FUZZ_REPLAY): %: %.o $(FUZZ_SUPPORT) $(FUZZ_LIBRARIES)
	$(LINK)

# Calls that take a path, and that fence.c does not have because the product does not make them.
FUZZ_UNFENCED = chdir|chown|creat|freopen|mkfifo|mkostemp|nftw|truncate|utimes|(open|mkdir|rename|unlink|link|fstat)at

$(BUILD)/fuzzer: private LDFLAGS += -fsanitize=fuzzer
$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/fuzzer.o $(FUZZ_SUPPORT) $(FUZZ_LIBRARIES)
	@! nm -u $(filter $(BUILD)/libfenced_%,$^) | grep -E ' U ($(FUZZ_UNFENCED))$$' || ! echo 'Add that to fence.c.' >&2
	$(LINK)

-include $(FUZZ_SUPPORT:.o=.d) $(BUILD)/tests/fuzz/fuzzer.d
