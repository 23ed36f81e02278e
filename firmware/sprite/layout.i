; What MPE 3 and the rendering MPEs agree on: a sprite, a job, and a renderer's memory and registers.

WHOLE           = 1 << 16               ; 1 as 16.16, and a length of 1 in a DMA command
UNITY           = 1 << 30               ; 1 as 2.30, or as 2.14 in a top half

; A sprite. Its first RECORD_BYTES are all that a rendering MPE sees.
AT_RENDERER     = 0                     ; where its overlay is stored
AT_X            = 4                     ; of its centre, as 16.16
AT_Y            = 8
AT_TURN         = 12                    ; words: the sine and cosine of its angle, as 2.14
AT_SCALE_X      = 16                    ; as 16.16; or the other end of a line or box
AT_SCALE_Y      = 20
AT_IMAGE        = 24
AT_IMAGE_FLAGS  = 28
AT_SOURCE       = 32                    ; words: x, y, width, height
AT_CLIP         = 40                    ; words: left, top, right, bottom
AT_COLOUR       = 48                    ; the transparent one, or that of a line or box
AT_BLEND        = 52                    ; words: the shares of the background and the sprite, as 2.14
AT_TINT         = 56                    ; words: red, green, blue, as 2.14
AT_STYLE        = 62                    ; a word of the bits below
RECORD_BYTES    = 64
AT_NEXT         = 64
AT_PREVIOUS     = 68                    ; 0 unless it is in the list
AT_DEPTH        = 72
SPRITE_BYTES    = 80

; Bit numbers in a style, once ld_w has put it in a top half.
STYLE_BILINEAR  = 16
STYLE_OVER      = 17                    ; it reads the background
STYLE_TINTED    = 18
STYLE_FOLDED    = 19                    ; the tint is one matrix
STYLE_SHAPE     = 20                    ; a line or box

; The widths to which a tint clamps R, G and B, as colours.s scales them.
RED_BITS        = 29
GREEN_BITS      = 29
BLUE_BITS       = 28

; A job: one rendering MPE's part in one drawing.
JOB_NEXT        = 0                     ; record
JOB_END         = 4
JOB_FLAGS       = 8                     ; of a write to the target
JOB_BASE        = 12
JOB_SIZE        = 16                    ; words: the target's width and height,
JOB_FIRST_ROW   = 20                    ;   the top of its first slice, and whether to clear
JOB_CLEARS      = 22
JOB_SLICE_ROWS  = 24                    ; words: a slice's height, and the rows from one of its slices to the next
JOB_STRIDE      = 26
JOB_COLOUR      = 28
JOB_BYTES       = 32

; A block is as much of a sprite as one read brings the texels for: up to 8 rows of 32 pixels, and 128 in all.
BLOCK_ROWS      = 8
BLOCK_PIXELS    = 128
TEXEL_BITS      = 8                     ; a source buffer holds 256
SOURCE_BYTES    = 4 << TEXEL_BITS
STRIP_BYTES     = 4 * 32
SPAN_BYTES      = 16                    ; u, v, and a DMA command's x and y fields

; A chain buffer is a pixel command, its links, and its pixels. Alternating pixels need a link for every second one.
CHAIN_ROW       = 12
CHAIN_LINKS     = 16                    ; the first moves into the command when that is sent
CHAIN_PIXELS    = 288
CHAIN_BYTES     = CHAIN_PIXELS + 4 * BLOCK_PIXELS
SAME_ROW_BIT    = 14                    ; of a link; without it a link steps down a row

; A rendering MPE's data RAM, all 4 KB of it.
DATA_RAM        = $20100000
SOURCES         = DATA_RAM              ; two
CHAIN_A         = SOURCES + 2 * SOURCE_BYTES
CHAIN_B         = CHAIN_A + CHAIN_BYTES
STRIPS          = CHAIN_A + CHAIN_PIXELS ; four, for kinds that read the background and so have no chain
SPANS           = CHAIN_B + CHAIN_BYTES ; ended by an x field of 0
RECORD          = SPANS + (BLOCK_ROWS + 1) * SPAN_BYTES
JOB             = RECORD + RECORD_BYTES
COMMAND         = JOB + JOB_BYTES       ; five words
LOADED          = COMMAND + 20          ; the renderer that is in instruction RAM
SLICE_END       = COMMAND + 24
DISCARD         = COMMAND + 28
AXIS_U          = COMMAND + 32          ; a texture coordinate at pixel 0, 0; its steps in x and y; its limit
EDGE_U          = AXIS_U + 16           ; see find_axes
AXIS_V          = EDGE_U + 16
EDGE_V          = AXIS_V + 16
BOUNDS          = EDGE_V + 16           ; the sprite's left, top, right and bottom, clipped
SHAPE           = BOUNDS + 16           ; its blocks' columns and rows, and their uvctl
BLOCK_CONTROL   = SHAPE + 12            ; this block's uvctl, with EDGE_BIT
BLOCK           = SHAPE + 16            ; its x, y, columns and rows
BLOCK_START     = BLOCK + 16            ; its u and v in the source buffer, and both edges' numerators
TO_RGB          = BLOCK_START + 16      ; three rows of a matrix, as small vectors
FROM_RGB        = TO_RGB + 24           ; three more
BLEND_OFFSET    = TO_RGB                ; for translucent kinds without a tint
DATA_END        = FROM_RGB + 24
OTHER_COMMAND   = SPANS                 ; used only between sprites
EDGE_BIT        = 31                    ; the sprite's edge crosses the block

.if DATA_END > DATA_RAM + 4096
        .error "a rendering MPE has 4 KB of data RAM"
.endif

CODE_RAM        = $20300000
RENDERER_BYTES  = 256
RENDERER        = CODE_RAM + 4096 - RENDERER_BYTES

; A renderer paints one span: a run of pixels in one row, whose texels are all in the source buffer.
; In: ru, rv, step_u, step_v, strip, out. It may clobber v0-v5, and may load a texel or two past the span's end.
; One that reads the background finds it at `out`, and may clobber link and next_row too. Any other adds its pixels at
; `out` and its links at `link`, advancing both, and adds 1 to next_row unless it had nothing to draw.
strip           = r14                   ; the span's length and its x, as in a DMA command
step_u          = r24
step_v          = r25
out             = r26
span            = r27
link            = r28
next_row        = r29
chain           = r30                   ; the chain buffer that is being filled
planned         = r31                   ; whether SPANS holds a block that is still to paint

; DMA flags, and bits of mdmactl and odmactl.
DMA_READ        = 1 << 13
DMA_DIRECT      = 1 << 27
DMA_CHAIN_BIT   = 29
DMA_PLAST_BIT   = 31
DMA_BUSY        = $1f
DMA_PENDING     = 1 << 4
DMA_PRIORITY    = 1 << 5
DMA_COUNT_OFF   = 1 << 8
DMA_COUNT_ON    = 1 << 9
DMA_READ_DONE   = 1 << 10
DMA_WRITE_DONE  = 1 << 11
PIXEL_TYPE_BITS = 15 << 4
PIXELS_32_TO_16 = 8 << 4
PIXEL_CONTROL   = (1 << 28) | (4 << 20) ; 32 bits, with signed chroma

.macro at_least limit,value
        cmp     limit,value
        bra     ge,`done,nop
        mv_s    limit,value
`done:
.mend

.macro at_most limit,value
        cmp     limit,value
        bra     le,`done,nop
        mv_s    limit,value
`done:
.mend
