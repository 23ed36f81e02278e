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

; The 32-bit words of an image's descriptor. _sprite_load fills in the last three.
SPRITE_IMAGE_WIDTH              = 0     ; of a frame
SPRITE_IMAGE_HEIGHT             = 4
SPRITE_IMAGE_FRAMES             = 8
SPRITE_IMAGE_TYPE               = 12
SPRITE_IMAGE_IS_KEYED           = 16
SPRITE_IMAGE_KEY                = 20
SPRITE_IMAGE_PIXELS             = 24
SPRITE_IMAGE_PALETTE            = 28
SPRITE_IMAGE_COLOURS            = 32
SPRITE_IMAGE_BASE               = 36    ; in SDRAM, or 0
SPRITE_IMAGE_FLAGS              = 40
SPRITE_IMAGE_FRAME_BYTES        = 44
SPRITE_IMAGE_BYTES              = 48

; The values of KEYED_LOOP
KEYED_TUNED                     = 0
KEYED_SINGLE                    = 1
KEYED_PREDICTING                = 2
KEYED_UNROLLED                  = 3
KEYED_OVER_BACKGROUND           = 4     ; `single`, but reading the background instead of building a chain

.ifndef SPRITE_IMAGES
SPRITE_IMAGES                   = 1     ; 0 leaves out the calls for images and the screen
.endif
.ifndef KEYED_LOOP
KEYED_LOOP                      = KEYED_TUNED
.endif
.ifndef OVERLAPPED_DMA
OVERLAPPED_DMA                  = 1
.endif
.ifndef TUNED_RENDERERS
TUNED_RENDERERS                 = 1
.endif
.ifndef TUNED_TRANSLUCENCY
TUNED_TRANSLUCENCY              = 1
.endif
