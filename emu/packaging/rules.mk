# The Makefile's rules for what is handed to users. docs/install.md describes them.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
LDCONFIG ?= ldconfig
OBJCOPY ?= objcopy

VERSION := $(shell sed -n 's/^.define ARIES_VERSION "\(.*\)"$$/\1/p' emu/aries.h)
# The number is not the version's: it would change only if a release broke programs that were linked with an older one.
SONAME = libaries.so.0

PUBLIC = $(BUILD)/public
# The core needs a header that few systems have, so it is installed only once it has been asked for.
INSTALLED_CORE = $(if $(filter libretro deb-of-build,$(MAKECMDGOALS))$(wildcard $(CORE)),$(CORE))

.PHONY: release install-release vscode install uninstall dist deb deb-of-build deb-packages

all: $(PUBLIC)/$(SONAME) $(PUBLIC)/libaries.a $(PUBLIC)/aries.1 $(INSTALLED_CORE)

# The program finds these beside itself, as it finds share/aries once it is installed.
SHARED = $(patsubst firmware/%,$(BUILD)/share/%,$(wildcard firmware/bios.i firmware/sprite/*.[hsi] firmware/sprite/*/*.[si]))
TEMPLATES := $(patsubst emu/packaging/%,$(BUILD)/share/%,$(shell find emu/packaging/templates -type f))
$(BUILD)/aries: | $(SHARED) $(TEMPLATES) $(BUILD)/aries-llama
$(SHARED): $(BUILD)/share/%: firmware/%
	@mkdir -p $(@D) && cp $< $@
$(TEMPLATES): $(BUILD)/share/%: emu/packaging/%
	@mkdir -p $(@D) && cp $< $@

$(BUILD)/aries-llama:
	@mkdir -p $(@D) && ln -sf aries $@

all: $(BUILD)/share/sprite/libsprite.a
$(BUILD)/share/sprite/libsprite.a: $(BUILD)/aries $(SHARED)
	$(call SHOW,assemble) cd $(@D) && $(abspath $<) as sprite.s -o $(@F)

$(PUBLIC)/$(SONAME) install deb-of-build: private MODULES = $(LIBRARY_MODULES)
$(PUBLIC)/$(SONAME): $(LIBRARY) | emu/packaging/exports.map
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script,emu/packaging/exports.map

# As one object, the archive can keep its internal names from clashing with a user's.
$(PUBLIC)/libaries.a: $(PUBLIC)/aries.o
$(PUBLIC)/aries.o: $(LIBRARY)
	@mkdir -p $(@D)
	$(call SHOW,link) $(CC) $(PARTIAL_LINK_FLAGS) -r -nostdlib -o $@ $^ && $(OBJCOPY) --localize-hidden --wildcard -G 'aries_*' $@

# The help shows its user's keys, so it is given a folder with no settings in it.
$(PUBLIC)/aries.1: $(BUILD)/aries emu/packaging/aries.1.in emu/packaging/man-page.awk
	@mkdir -p $(@D)
	$(call SHOW,write) XDG_CONFIG_HOME='$(abspath $(@D))' \
	    awk -v aries=$(BUILD)/aries -f emu/packaging/man-page.awk emu/packaging/aries.1.in >$@

install uninstall dist deb-of-build: export VERSION := $(VERSION)
install uninstall dist deb-of-build: export BUILD := $(BUILD)
install uninstall: export DESTDIR := $(DESTDIR)
install uninstall: export BINDIR := $(BINDIR)
install uninstall: export LIBDIR := $(LIBDIR)
install uninstall: export INCLUDEDIR := $(INCLUDEDIR)
install uninstall: export DATADIR := $(DATADIR)
install uninstall: export LDCONFIG := $(LDCONFIG)

install: all
	@SONAME=$(SONAME) LIBRARIES='$(LIBRARIES)' sh emu/packaging/install install

install-release: release
	+@$(RELEASE_MAKE) $(TRAINED) install

uninstall:
	@SONAME=$(SONAME) sh emu/packaging/install uninstall

# The release is built twice: once to count which way its branches go, and once optimised for that, as a whole.
RELEASE = $(BUILD)/release
RELEASE_OBJECTS = $(LIBRARY:$(BUILD)/%=$(RELEASE)/%)
RELEASE_MAKE = $(MAKE) --no-print-directory BUILD=$(RELEASE)
# Copies vary too much in length for what the compiler would learn of them.
x86_TRAINED = -mstringop-strategy=libcall
TRAINED = RELEASE_FLAGS='-flto=auto -fprofile-use -fprofile-partial-training --param=hot-bb-count-ws-permille=1000 $($(GENERATOR)_TRAINED) -Wno-missing-profile' \
          PARTIAL_LINK_FLAGS='-flinker-output=nolto-rel -flto-partition=one'

release: $(RELEASE)/trained
	+@$(RELEASE_MAKE) $(TRAINED) all

$(RELEASE)/trained: $(filter-out tests/% docs/%,$(C_FILES)) emu/packaging/train $(wildcard tests/bench/workloads/*)
	@rm -f $(RELEASE_OBJECTS)
	+@$(RELEASE_MAKE) RELEASE_FLAGS=-fprofile-generate $(RELEASE)/aries
	@find $(RELEASE) -name '*.gcda' -delete
	$(call SHOW,train) sh emu/packaging/train $(RELEASE)/aries
	@rm $(RELEASE_OBJECTS)
	@touch $@

vscode: $(BUILD)/aries-nuon.vsix
$(BUILD)/aries-nuon.vsix: $(wildcard emu/packaging/vscode/*) isa/table.c isa/control_registers.h emu/aries.h
	@$(INSTALL_PACKAGES) zip
	@mkdir -p $(@D)
	$(call SHOW,pack) VERSION=$(VERSION) sh emu/packaging/vscode/pack $@

dist:
	@sh emu/packaging/dist

deb-packages: packages libretro-packages
	@$(INSTALL_PACKAGES) dh

deb: $(RELEASE)/trained | deb-packages
	+@$(RELEASE_MAKE) $(TRAINED) PACKAGES=$(BUILD) deb-of-build

deb-of-build: all
	@SONAME=$(SONAME) LIBRARIES='$(LIBRARIES)' sh emu/packaging/deb
