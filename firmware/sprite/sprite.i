; The sprite library's constants, and the choices that can be made when assembling it. See docs/sprites.md.

SPRITE_PLAIN                    = 0
SPRITE_TINTED                   = 1
SPRITE_KEYED                    = 2
SPRITE_KEYED_TINTED             = 3
SPRITE_KEYED_TRANSLUCENT        = 4
SPRITE_EVERYTHING               = 5
SPRITE_BILINEAR                 = 6
SPRITE_BILINEAR_TRANSLUCENT     = 7     ; and keyed
SPRITE_LINE                     = 8
SPRITE_BOX                      = 9
SPRITE_KINDS                    = 10

SPRITE_MAIN                     = 0
SPRITE_OVERLAY                  = 1

SPRITE_MEMORY_EACH              = 208   ; bytes that _sprite_init wants for each sprite

; The values of KEYED_LOOP
KEYED_TUNED                     = 0
KEYED_SINGLE                    = 1
KEYED_PREDICTING                = 2
KEYED_UNROLLED                  = 3
KEYED_OVER_BACKGROUND           = 4     ; `single`, but reading the background instead of building a chain

.ifndef KEYED_LOOP
KEYED_LOOP                      = KEYED_TUNED
.endif
.ifndef OVERLAPPED_DMA
OVERLAPPED_DMA                  = 1
.endif
.ifndef TUNED_TRANSLUCENCY
TUNED_TRANSLUCENCY              = 1
.endif
