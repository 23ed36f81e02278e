# make          builds the game, as build/game.elf
# make run      plays it, and reloads it whenever you save its source; ARGS='...' adds options
# make test     checks its pictures and its cycle budget
# make goldens  accepts its present pictures as the right ones
# make check    looks for hazards, such as a register that is read too early
# make profile  shows where its cycles go, and writes build/profile.html

ARIES ?= aries
ART = $(patsubst art/%.png,build/%.s,$(wildcard art/*.png))
PLAY = --input tests/play.input --frames 150

.PHONY: all run test goldens check profile clean

all: build/game.elf

build/game.elf: $(wildcard *.s) $(ART)
	$(ARIES) as game.s --origin 0x80010000 -o $@

# A sheet of frames needs the size of one.
build/ship.s: CELL = --cell 32x32
build/digits.s: CELL = --cell 12x16

build/%.s: art/%.png Makefile
	@mkdir -p build
	$(ARIES) image $< --key alpha $(CELL) -o $@

run: $(ART)
	$(ARIES) run game.s --watch $(ARGS)

test: $(ART)
	$(ARIES) test tests/suite.ini $(ARGS)

goldens: $(ART)
	$(ARIES) test tests/suite.ini --update

check: $(ART)
	$(ARIES) check game.s $(PLAY) $(ARGS)

profile: $(ART)
	$(ARIES) profile game.s $(PLAY) --html build/profile.html $(ARGS)

clean:
	rm -rf build tests/failures
