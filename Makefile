# make         builds build/aries, the libraries and man page in build/public, and build/calibrate.cof
# make release  builds the same in build/release, faster to run and slower to build
# make run     runs the built-in program; ARGS='...' passes a program and options
# make libretro  builds build/aries_libretro.so, the core for RetroArch, which needs no SDL
# make libretro-aarch64  cross-compiles it, as build/aarch64/aries_libretro.so
# make vscode  packs the extension for VS Code, as build/aries-nuon.vsix
# make test    runs every test; `make build/tests/DIR/NAME_test` builds one, to be run from this folder
# make test-aarch64  cross-compiles the engines' tests, and runs them under qemu-user
# make bench   runs every benchmark; ARGS='...' is passed to each
# make bench-aarch64  compares native code with the interpreter, under qemu-user
# make fuzz    runs every fuzz target for a minute; FUZZ_TARGETS='...' and FUZZ_SECONDS=N change that
# make sprite-figures  measures the sprite renderers, into build/sprite-figures.json
# make coverage  prints how many lines of the chip, isa/, dma/ and video/ the tests reach
# make lint    checks the format and which folder includes which, and runs clang-tidy and ESLint
# make format  rewrites the C files in the project's format
# make install, install-release, uninstall, dist, deb  see docs/install.md
#
# Each installs the packages that it lacks. Give another CFLAGS its own BUILD folder.

BUILD ?= build
CFLAGS ?= -O2 -g

LIBRARY_MODULES = libelf libdw libpng jansson libxxhash libzstd libarchive zlib icu-i18n icu-uc
CORE_MODULES = $(LIBRARY_MODULES) samplerate
APP_MODULES = $(CORE_MODULES) glib-2.0 sdl2 SDL2_gfx libedit libjpeg
TEST_MODULES = $(APP_MODULES) check

# The fast engine's code generator: x86, which encodes with Zydis, aarch64 or none. Each is a folder of emu/fast/backend.
PROCESSOR := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null || uname -m)))
GENERATOR := $(if $(filter x86_64,$(PROCESSOR)),x86,$(if $(filter aarch64,$(PROCESSOR)),aarch64,none))
GENERATOR_FOLDERS = $(GENERATOR) $(if $(filter none,$(GENERATOR)),,native)
x86_HEADERS = Zydis/Zydis.h
x86_LIBRARIES = -lZydis

# Only recipes expand these, so pkg-config is asked after the packages are there.
MODULES = $(APP_MODULES)
MODULE_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(MODULES)))
SOLVER_LIBRARIES = $(if $(filter glib-2.0,$(MODULES)),-lcadical -l:libstdc++.so.6) # for the program alone
LIBRARIES = $(strip $(shell pkg-config --libs $(MODULES)) $($(GENERATOR)_LIBRARIES) $(SOLVER_LIBRARIES) -lm)
SOURCE_FLAGS = -std=c17 -D_DEFAULT_SOURCE -Wall -Wextra -Wconversion -I. $(MODULE_FLAGS) $(DEFINES) $(CPPFLAGS)

# The same objects make the program and the shared libraries. Hidden symbols keep that from slowing the program.
CODE_FLAGS = -fPIC -fvisibility=hidden

# A line for each step; V=1 shows the whole command.
SHOW = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '$(1) $@' &&))
COMPILE = $(call SHOW,compile) $(CC) $(SOURCE_FLAGS) $(CODE_FLAGS) $(CFLAGS) $(if $(filter $@,$(LIBRARY)),$(RELEASE_FLAGS)) -MMD -MP -c -o $@ $<
LINK = $(call SHOW,link) $(CC) $(CFLAGS) $(RELEASE_FLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

objects = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(1)))
ISA = $(call objects,isa/*.c isa/*/*.c)
FIRMWARE = $(patsubst firmware/%/main.s,$(BUILD)/firmware/%.o,$(wildcard firmware/*/main.s))
LIBRARY_FOLDERS = dma video $(addprefix emu/,chip mpe step fast/* $(GENERATOR_FOLDERS:%=fast/backend/%) disc program bios machine state)
LIBRARY = $(ISA) $(FIRMWARE) $(call objects,$(LIBRARY_FOLDERS:=/*.c))
MAIN = $(BUILD)/emu/app/cli/main.o
RESAMPLER = $(BUILD)/emu/io/resampler.o
LIBRETRO = $(call objects,emu/app/libretro/*.c)
CORE = $(BUILD)/aries_libretro.so
PAGE_FILES = $(wildcard emu/tools/*/*.js emu/tools/*/*.css)
APP = $(filter-out $(MAIN) $(LIBRETRO),$(call objects,emu/io/*.c emu/session/*.c emu/tools/*/*.c emu/app/*/*.c))
SUPPORT_FOLDERS = support fast sprite tools disc
SUPPORT = $(filter-out %_test.o,$(call objects,$(SUPPORT_FOLDERS:%=tests/%/*.c)))
TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/*_test.c))
CROSS_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fast/aarch64/*_test.c))
BENCHES = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*_bench.c))
FIGURES = $(BUILD)/tests/bench/sprite_figures
C_FILES := $(sort $(shell find isa dma video emu firmware tests docs -name '*.[ch]' -not -path 'tests/data/*' -not -path '*/templates/*'))
TIDY = $(addprefix tidy/,$(filter-out $(if $($(GENERATOR)_HEADERS),,emu/fast/backend/x86/%),$(filter %.c,$(C_FILES))))

.PHONY: all run libretro test bench sprite-figures lint format check-includes check-format check-scripts clean $(TIDY)
.PHONY: library-packages packages libretro-packages test-packages lint-packages
.DELETE_ON_ERROR:
.SUFFIXES:

all: $(BUILD)/aries $(BUILD)/calibrate.cof

run: $(BUILD)/aries
	$(BUILD)/aries run $(ARGS)

clean:
	rm -rf $(BUILD)

# Packages. One set waits for the other, since two package managers cannot run at once.

INSTALL_PACKAGES = sh emu/packaging/install-packages

library-packages:
	@$(INSTALL_PACKAGES) '$(firstword $(CC))' pkg-config $(CORE_MODULES:%=%.pc) $($(GENERATOR)_HEADERS)
packages: library-packages
	@$(INSTALL_PACKAGES) $(APP_MODULES:%=%.pc) ccadical.h
libretro-packages: library-packages $(if $(filter-out libretro,$(MAKECMDGOALS)),packages)
	@$(INSTALL_PACKAGES) libretro-common/libretro.h
test-packages: packages libretro-packages
	@$(INSTALL_PACKAGES) check.pc zip 7zr genisoimage parallel npm tsc chromium
lint-packages: test-packages
	@$(INSTALL_PACKAGES) clang-format clang-tidy eslint

# The library and the program

$(BUILD)/aries: $(MAIN) $(BUILD)/libapp.a $(BUILD)/libaries.a
	$(LINK)

$(BUILD)/libaries.a: $(LIBRARY)
$(BUILD)/libapp.a: $(APP) $(PAGE_FILES:%=$(BUILD)/%.o)
$(BUILD)/libsupport.a: $(SUPPORT)
$(BUILD)/%.a:
	@rm -f $@
	$(call SHOW,archive) $(AR) qcs $@ $^

$(BUILD)/%.o: %.c | library-packages
	@mkdir -p $(@D)
	$(COMPILE)

$(LIBRARY) $(BUILD)/firmware/embed.o: private MODULES = $(LIBRARY_MODULES)
$(MAIN) $(filter-out $(RESAMPLER),$(APP)): | packages

# The scripts and styles of the HTML pages: NAME.js becomes the C string NAME_js.
$(PAGE_FILES:%=$(BUILD)/%.o): $(BUILD)/%.o: % | library-packages
	@mkdir -p $(@D)
	$(call SHOW,embed) { echo 'const char $(subst .,_,$(<F))[] = {'; od -An -v -td1 $< | sed 's/[0-9] /&,/g; s/$$/,/'; echo '0};'; } | \
	    $(CC) $(CODE_FLAGS) $(CFLAGS) -x c -c -o $@ -

# The engines store fields one at a time and read them soon after, which a vector load of several has to wait for.
$(BUILD)/dma/%.o $(BUILD)/emu/chip/%.o $(BUILD)/emu/mpe/%.o $(BUILD)/emu/fast/%.o $(BUILD)/emu/tools/%.o: private DEFINES = -fno-tree-slp-vectorize

# Scan-out is written for the vectoriser, which -O2 alone holds back.
$(BUILD)/video/%.o: private DEFINES = -ftree-vectorize

# The libretro core

libretro: $(CORE)

$(CORE) $(LIBRETRO) $(RESAMPLER): private MODULES = $(CORE_MODULES)
$(LIBRETRO): | libretro-packages
$(CORE): $(LIBRETRO) $(RESAMPLER) $(BUILD)/libaries.a
	$(LINK) -shared -Wl,--exclude-libs,ALL

# Firmware: our assembler turns firmware/NAME/main.s into the C array firmware_NAME.

$(BUILD)/embed: private MODULES = $(LIBRARY_MODULES)
$(BUILD)/embed: $(BUILD)/firmware/embed.o $(ISA)
	$(LINK)

$(FIRMWARE:.o=.c): $(BUILD)/firmware/%.c: firmware/%/main.s $(wildcard firmware/*.i firmware/*/*.[si] firmware/*/*/*.[si]) $(BUILD)/embed
	$(call SHOW,assemble) $(EMULATOR) $(BUILD)/embed firmware_$* $< $@

$(FIRMWARE): %.o: %.c
	$(COMPILE)

$(BUILD)/calibrate.cof: $(BUILD)/aries
	$(call SHOW,assemble) $(BUILD)/aries as firmware/calibrate/main.s -o $@

include emu/packaging/rules.mk

# Tests. ARIES_COMMAND and ARIES_CORE are the program and the core that were built beside them.

COMMAND = $(BUILD)/aries
$(BUILD)/tests/% tidy/%: private MODULES = $(TEST_MODULES)
$(BUILD)/tests/% tidy/%: private DEFINES = -DARIES_COMMAND='"$(COMMAND)"' -DARIES_CORE='"$(CORE)"'
$(SUPPORT) $(TESTS:=.o): | test-packages

$(filter-out %/replay_test,$(TESTS)) $(CROSS_TESTS): %: %.o $(BUILD)/libsupport.a $(BUILD)/libapp.a $(BUILD)/libaries.a
	$(LINK)

$(filter $(addprefix $(BUILD)/tests/,app/% io/% session/% disc/% bios/file_kept_test isa/listing_test),$(TESTS)): | $(BUILD)/aries
$(BUILD)/tests/app/libretro_test: | $(CORE)
$(BUILD)/tests/state/coverage_test.o: private override CFLAGS += -g2
$(BUILD)/tests/packaging/install_test: | all
$(BUILD)/tests/packaging/install_test.o tidy/tests/packaging/install_test.c: private DEFINES += \
    -DARIES_BUILD='"$(BUILD)"' -DARIES_CC='"$(CC) $(CFLAGS) $(LDFLAGS)"'

# Debian does not have this client of the Debug Adapter Protocol. It brings the protocol's declarations with it.
NODE_MODULES = $(BUILD)/npm/node_modules
$(NODE_MODULES)/@vscode/debugadapter-testsupport/package.json: | test-packages
	$(call SHOW,install) npm install --silent --no-audit --no-fund --no-save --ignore-scripts --prefix $(BUILD)/npm \
	    @vscode/debugadapter-testsupport@1.68.0
$(BUILD)/tests/dap/dap_test: | $(BUILD)/aries $(NODE_MODULES)/@vscode/debugadapter-testsupport/package.json
$(BUILD)/tests/dap/dap_test.o tidy/tests/dap/dap_test.c: private DEFINES += -DARIES_NODE_MODULES='"$(NODE_MODULES)"'

test: $(TESTS) $(BUILD)/aries
	@sh tests/run $(TESTS)

$(BENCHES:=.o) $(FIGURES).o: | test-packages

$(BENCHES) $(FIGURES): %: %.o $(BUILD)/libsupport.a $(BUILD)/libapp.a $(BUILD)/libaries.a
	$(LINK)

bench: $(BENCHES) $(BUILD)/aries
	@failed=0; for bench in $(BENCHES); do $$bench $(ARGS) || failed=1; done; exit $$failed

sprite-figures: $(FIGURES)
	@$(FIGURES) $(BUILD)/sprite-figures.json

# Coverage. It counts only the suites that hold these parts to known values, and so no random programs or fuzzing.

COVERED = isa dma video emu/chip+emu/mpe+emu/step
COVERING = $(filter $(foreach part,isa dma video chip mpe timing bios,$(BUILD)/tests/$(part)/%),$(TESTS)) \
           $(foreach name,assembler conformance info,$(BUILD)/tests/app/$(name)_test)

.PHONY: coverage covered-tests
coverage: | test-packages
	@$(INSTALL_PACKAGES) gcovr
	@$(MAKE) --no-print-directory covered-tests BUILD=$(BUILD)/coverage LDFLAGS=--coverage COVERAGE_FLAGS='--coverage -Og'
	@sh .ci/coverage $(BUILD)/coverage 90 $(COVERED)

$(foreach part,$(subst +, ,$(COVERED)),$(BUILD)/$(part)/%.o): private override CFLAGS += $(COVERAGE_FLAGS)

# Building runs the assembler, which is not to be counted.
covered-tests: $(COVERING)
	@find $(BUILD) -name '*.gcda' -delete
	@sh tests/run $(COVERING)

include tests/fuzz/fuzz.mk emu/packaging/aarch64.mk

# Lint. `make tidy/FILE.c` checks one file.

# The analyser's usual budget for each function makes the whole take four times as long.
TIDY_FLAGS = -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=30000

lint: check-includes check-format check-scripts $(TIDY)

check-includes:
	@sh .ci/check-includes $(C_FILES)

check-format: | lint-packages
	@clang-format --dry-run -Werror $(C_FILES)

check-scripts: | lint-packages
	@NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 $(wildcard emu/*/*/*.js tests/tools/*.js tests/dap/*.js)

format: | lint-packages
	@clang-format -i $(C_FILES)

$(TIDY): tidy/%: | lint-packages
	@echo clang-tidy $*
	@clang-tidy --quiet $* -- $(SOURCE_FLAGS) $(TIDY_FLAGS)

-include $(patsubst %.o,%.d,$(LIBRARY) $(MAIN) $(APP) $(LIBRETRO) $(SUPPORT) $(TESTS:=.o) $(CROSS_TESTS:=.o) $(BENCHES:=.o) $(FIGURES).o $(BUILD)/firmware/embed.o)
