BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES = libelf libpng jansson libxxhash sdl2 check
ALL_CFLAGS = -std=c17 -D_DEFAULT_SOURCE -Wall -Wextra -Wconversion -I. -MMD -MP $(shell pkg-config --cflags $(PACKAGES)) $(CFLAGS)
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm

objects = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(1)))
ISA = $(call objects,isa/*.c isa/*/*.c)
FIRMWARE = $(patsubst firmware/%/main.s,$(BUILD)/firmware/%.o,$(wildcard firmware/*/main.s))
LIBRARY = $(ISA) $(FIRMWARE) $(call objects,dma/*.c video/*.c emu/*.c emu/chip/*.c emu/mpe/*.c emu/host/*.c)
APP = $(call objects,emu/app/*.c)
SUPPORT = $(call objects,tests/support/*.c)
TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/*_test.c))

$(BUILD)/aries: $(APP) $(BUILD)/libaries.a
	$(CC) $(CFLAGS) -o $@ $^ $(LIBS)
$(BUILD)/libaries.a: $(LIBRARY)
	rm -f $@ && $(AR) rcs $@ $^
$(BUILD)/libsupport.a: $(SUPPORT)
	rm -f $@ && $(AR) rcs $@ $^
$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -c -o $@ $<
$(BUILD)/embed: $(BUILD)/firmware/embed.o $(ISA)
	$(CC) $(CFLAGS) -o $@ $^ $(LIBS)
$(BUILD)/firmware/%.c: firmware/%/main.s $(wildcard firmware/*.i firmware/*/*.[si]) $(BUILD)/embed
	$(BUILD)/embed firmware_$* $< $@
$(FIRMWARE): %.o: %.c
	$(CC) $(ALL_CFLAGS) -c -o $@ $<
$(BUILD)/tests/%_test: $(BUILD)/tests/%_test.o $(BUILD)/libsupport.a $(BUILD)/libaries.a
	$(CC) $(CFLAGS) -o $@ $^ $(LIBS)
test: $(TESTS)
	@for t in $^; do $$t || exit 1; done
.PHONY: test
.SECONDARY:
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
