KEYED_LOOP = 2
        .include "sprites.s"
