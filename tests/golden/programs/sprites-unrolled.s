KEYED_LOOP = 3
        .include "sprites.s"
