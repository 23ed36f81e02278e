KEYED_LOOP = 4
        .include "sprites.s"
