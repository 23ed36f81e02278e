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

AARCH64_TESTS = $(patsubst %,$(AARCH64)/tests/%_test,fast/differential mpe/instruction fast/engine fast/backend \
    fast/aarch64/hosts fast/aarch64/encoding state/saved state/access state/coverage)

.PHONY: aarch64-packages libretro-aarch64 test-aarch64

aarch64-packages: packages
	@$(INSTALL_PACKAGES) aarch64-linux-gnu-gcc qemu-aarch64

$(SYSROOT)/unpacked: | aarch64-packages
	@sh emu/packaging/fetch-sysroot $(SYSROOT) arm64 libc6-dev \
	    $$($(INSTALL_PACKAGES) --names $(CORE_MODULES:%=%.pc) check.pc libretro-common/libretro.h)

libretro-aarch64: $(SYSROOT)/unpacked
	+@$(AARCH64_MAKE) libretro

test-aarch64: libretro-aarch64 $(COMMAND)
	+@$(AARCH64_MAKE) $(AARCH64_TESTS)
	@EMULATOR='$(QEMU)' sh tests/run $(AARCH64_TESTS)
