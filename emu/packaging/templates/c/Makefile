# make          builds the game, as game.cof
# make run      plays it, and reloads it whenever you build it again; ARGS='...' adds options
# make test     checks its pictures and its cycle budget
# make goldens  accepts its present pictures as the right ones
# make check    looks for hazards, such as DMA that misses what is in the cache
# make profile  shows where its cycles go, and writes build/profile.html

ARIES ?= aries
CC = mgcc
CFLAGS = -g -O1 -Wall
SPRITE := $(shell $(ARIES) --share-folder)/sprite
ART = $(patsubst art/%.png,build/%.h,$(wildcard art/*.png))
OBJECTS = $(patsubst %.c,build/%.o,$(wildcard *.c))
GAME = game.cof
PLAY = --input tests/play.input --frames 150

.PHONY: all run test goldens check profile clean compiler
.SECONDARY: $(ART)

all: $(GAME)

# The SDK has another library called sprite, so the folder of ours has to be named.
$(GAME): $(OBJECTS)
	$(CC) -o $@ $(OBJECTS) -L'$(SPRITE)' -lsprite

build/%.o: %.c $(wildcard *.h) $(ART) Makefile | compiler
	$(CC) $(CFLAGS) -I'$(SPRITE)' -c $< -o $@

compiler:
	@command -v $(CC) >/dev/null || { echo "$(CC) is not on your PATH. Source the SDK's env.sh first." >&2; exit 2; }

# A sheet of frames needs the size of one.
build/ship.h: CELL = --cell 32x32
build/digits.h: CELL = --cell 12x16

build/%.h: art/%.png Makefile
	@mkdir -p build
	$(ARIES) image $< --key alpha $(CELL) -o $@

run: $(GAME)
	$(ARIES) run $(GAME) --watch $(ARGS)

test: $(GAME)
	$(ARIES) test tests/suite.ini $(ARGS)

goldens: $(GAME)
	$(ARIES) test tests/suite.ini --update

check: $(GAME)
	$(ARIES) check $(GAME) $(PLAY) $(ARGS)

profile: $(GAME)
	$(ARIES) profile $(GAME) $(PLAY) --html build/profile.html $(ARGS)

clean:
	rm -rf $(GAME) build tests/failures
