; Writes a test card by DMA in each pixel type, and shows it on each channel that can take that type.
; Each card is shown from two buffers in turn, so that at every second flip both fields of the display have it.
;
; In the card, grey rises to the right along the top. Below that, red rises to the right and blue downwards.
; At 32 bits, alpha rises to the right too. An overlay lies half over the last card of the main channel.

        .include "common.i"

WIDTH           = 32
HEIGHT          = 16
STEP_BYTES      = 16

step            = v4                    ; an entry of `steps`
card_channel    = r16
card_flags      = r17
card_pixels     = r18
row_longs       = r19
next_step       = r12
buffer          = r13
overlay         = r14                   ; its VidChannel, or 0

start:  mv_s    #0,r0
        mv_s    #256,r1
        mv_s    #palette,r2
        jsr     _VidSetCLUTRange,nop
        mv_s    #steps,next_step
        mv_s    #FIRST_BUFFER,buffer
`step:  ld_v    (next_step),step
        add     #STEP_BYTES,next_step
        sub     #main_channel,card_channel,overlay
        bra     eq,`buffer,nop
        copy    card_channel,overlay
        bra     eq,`done,nop
`buffer:
        st_s    card_flags,(card_channel)
        add     #4,card_channel,r0
        st_s    buffer,(r0)
        copy    card_flags,r0
        copy    buffer,r1
        copy    card_pixels,r2
        copy    row_longs,r3
        mv_s    #WIDTH,r4
        mv_s    #HEIGHT,r5
        jsr     upload,nop
        show    #main_channel,overlay
        add     #BUFFER_BYTES,buffer
        ftst    #BUFFER_BYTES,buffer
        bra     ne,`buffer,nop
        bra     `step,nop
`done:  mv_s    #1,r0
        jsr     _VidSync,nop
        bra     `done,nop

        .include "upload.s"

        .data
        .align.v
.macro card where,type,pixels,bits
        .dc.s   where,PIXEL_TRANSFER | ((WIDTH / 8) << 16) | (type << 4),pixels,WIDTH * bits / 32
.mend
steps:  card    main_channel,2,card_16,16
        card    main_channel,5,card_16_z,32
        card    main_channel,8,card_32,32
        card    main_channel,9,card_16_z,32
        card    main_channel,10,card_16_z,32
        card    main_channel,11,card_16_z,32
        card    main_channel,13,card_16_z,32
        card    main_channel,14,card_16_z,32
        card    main_channel,6,card_32_z,64
        card    main_channel,4,card_32,32
        card    overlay_channel,1,card_4,4
        card    overlay_channel,3,card_8,8
        card    overlay_channel,2,card_16,16
        card    overlay_channel,4,card_32,32
        .dc.s   0,0,0,0

main_channel:
        channel 0,0,WIDTH,HEIGHT
overlay_channel:
        .dc.s   0,0,-1,240,2 * WIDTH,2 * HEIGHT,0,0,WIDTH,HEIGHT,0,0,0,0,0,0

; `emit` takes the pixel at x, y, whose colour is `long` at 32 bits and `word` at 16.
.macro each_pixel emit
        .align.v
y = 0
.while y < HEIGHT
x = 0
.while x < WIDTH
is_grey = y < 4
luma = is_grey * (16 + 7 * x) + !is_grey * (60 + 2 * x + y)
red = is_grey * 128 + !is_grey * (100 + 4 * x)
blue = is_grey * 128 + !is_grey * (70 + 9 * y)
long = (luma << 24) | (red << 16) | (blue << 8) | (8 * x)
word = ((luma >> 2) << 10) | ((red >> 3) << 5) | (blue >> 3)
        emit
x = x + 1
.end
y = y + 1
.end
.mend

.macro emit_4
.if x & 1
        .dc.b   ((((x >> 1) + y) & 15) << 4) | (((x >> 1) + y + 1) & 15)
.endif
.mend
.macro emit_8
        .dc.b   (x >> 1) + 16 * y
.mend
.macro emit_16
        .dc.w   word
.mend
.macro emit_16_z
        .dc.w   word,$1234 + x
.mend
.macro emit_32
        .dc.s   long
.mend
.macro emit_32_z
        .dc.s   long,$12345678 + x
.mend

card_4: each_pixel emit_4
card_8: each_pixel emit_8
card_16:
        each_pixel emit_16
card_16_z:
        each_pixel emit_16_z
card_32:
        each_pixel emit_32
card_32_z:
        each_pixel emit_32_z

; Green rises with the low four bits of the index, and red with the high four.
palette:
index = 0
.while index < 256
        rgb     (index >> 4) / 15,(index & 15) / 15,0.3
index = index + 1
.end
