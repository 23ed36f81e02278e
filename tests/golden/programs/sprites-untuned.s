TUNED_TRANSLUCENCY = 0
        .include "sprites.s"
