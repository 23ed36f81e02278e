# Building for AArch64 on another computer, and testing there under qemu-user. docs/install.md describes it.

AARCH64 = $(BUILD)/aarch64
SYSROOT = $(abspath $(AARCH64))/sysroot
AARCH64_CC ?= aarch64-linux-gnu-gcc

# The oldest kind of core, so that a later instruction would be found out.
QEMU = qemu-aarch64 -cpu cortex-a53 -L $(SYSROOT)

# The library and the core are built, but not the program, whose window would need several times as many packages.
AARCH64_MAKE = PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) PKG_CONFIG_PATH= \
    PKG_CONFIG_LIBDIR=$(SYSROOT)/usr/lib/aarch64-linux-gnu/pkgconfig:$(SYSROOT)/usr/share/pkgconfig \
    $(MAKE) --no-print-directory BUILD=$(AARCH64) CC='$(AARCH64_CC) --sysroot=$(SYSROOT)' AR=aarch64-linux-gnu-ar \
    EMULATOR='$(QEMU)' INSTALL_PACKAGES=: APP_MODULES='$(CORE_MODULES)' APP= PAGE_FILES= \
    SUPPORT_FOLDERS='support fast' COMMAND=$(COMMAND)

# The longest come first.
AARCH64_TESTS = $(patsubst %,$(AARCH64)/tests/%_test,fast/differential state/saved fast/engine mpe/instruction \
    state/access fast/aarch64/hosts fast/backend fast/aarch64/encoding state/coverage)
AARCH64_BENCH = $(AARCH64)/tests/bench/backend_bench

.PHONY: aarch64-packages libretro-aarch64 test-aarch64 bench-aarch64

aarch64-packages: packages $(if $(filter test bench lint,$(MAKECMDGOALS)),test-packages)
	@$(INSTALL_PACKAGES) aarch64-linux-gnu-gcc qemu-aarch64

libretro-aarch64: aarch64-packages
	@sh emu/packaging/fetch-sysroot $(SYSROOT) arm64 libc6-dev \
	    $$($(INSTALL_PACKAGES) --names $(CORE_MODULES:%=%.pc) check.pc libretro-common/libretro.h)
	+@$(AARCH64_MAKE) libretro

# Emulation is ten times slower, so the random programs are cut short, and instructions are tried on one engine.
test-aarch64: libretro-aarch64 $(COMMAND)
	+@$(AARCH64_MAKE) $(AARCH64_TESTS)
	@EMULATOR='$(QEMU)' ARIES_CYCLES=$${ARIES_CYCLES:-40000} ARIES_ENGINE=$${ARIES_ENGINE:-fast} CK_TIMEOUT_MULTIPLIER=5 \
	    sh tests/run $(AARCH64_TESTS)

bench-aarch64: libretro-aarch64 $(if $(filter test-aarch64,$(MAKECMDGOALS)),test-aarch64)
	+@$(AARCH64_MAKE) $(AARCH64_BENCH)
	@$(QEMU) $(AARCH64_BENCH)
