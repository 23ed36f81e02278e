KEYED_LOOP = 1
        .include "sprites.s"
