; Where a sprite lies on the screen, and how the screen maps back into its image.
;
; A pixel is drawn if the texture coordinates of its centre fall within the source rectangle. Those coordinates are
; linear in x and y, as 16.16 numbers, and everything that follows from them is exact.

MOST_SCALE      = 256 * WHOLE
MOST_REACH      = 8192 << 8             ; the bounds' half width plus half height; lengths here are 24.8
REACH_ORDER     = 12                    ; at the smaller scale, that may cover 2 to this power texels

sine            = r12
cosine          = r13
scale           = r14
size            = r15
to_x            = r16                   ; from the sprite's centre to that of pixel 0, 0
to_y            = r17
axis            = r18

draw_image:
        ld_w    RECORD + AT_TURN,sine
        ld_w    RECORD + AT_TURN + 2,cosine
        ld_s    RECORD + AT_SCALE_X,r8
        ld_s    RECORD + AT_SCALE_Y,r9
{       ld_sv   RECORD + AT_SOURCE,v0
        abs     r8 }
        abs     r9
        cmp     #MOST_SCALE,r8
{       bra     hi,next_sprite,nop
        cmp     #MOST_SCALE,r9 }
        bra     hi,next_sprite,nop

        mul     r8,r2,>>#25,r2          ; half the width and height
{       mul     r9,r3,>>#25,r3
        mv_s    cosine,r4 }
{       abs     r4
        mv_s    sine,r5 }
{       abs     r5
        mv_s    r4,r7 }
{       mul     r2,r4,>>#30,r4
        mv_s    r5,r6 }
        mul     r3,r5,>>#30,r5
        mul     r2,r6,>>#30,r6
{       mul     r3,r7,>>#30,r7
        add     r4,r5,r2 }              ; half the bounds' width
        add     r8,r9,r0
        add     r6,r7,r3                ; and height
        add     #8 * WHOLE,r0
        add     r2,r3,r1
{       mul     r1,r0,>>#30,r0          ; a margin, since rounded steps reach a little further
        add     #2 << 8,r1 }
        cmp     #MOST_REACH,r1
{       bra     gt,next_sprite,nop
        add     #8,r0 }
        asr     #REACH_ORDER - 8,r1
        cmp     r1,r8
{       bra     le,next_sprite,nop
        cmp     r1,r9 }
{       bra     le,next_sprite,nop
        ld_s    RECORD + AT_X,to_x
        add     r0,r2 }
{       ld_s    RECORD + AT_Y,to_y
        add     r0,r3 }
        asr     #8,to_x,r0
        asr     #8,to_y,r1
        add     #128,r0
        add     #128,r1
{       sub     r2,r0,r4
        addm    r2,r0,r6 }
{       sub     r3,r1,r5
        addm    r3,r1,r7 }
        asr     #8,r4
        asr     #8,r5
        asr     #8,r6
        asr     #8,r7
        jsr     narrow_bounds,nop

; For each of u and v, fills in its AXIS and its EDGE.
;
; Along a row, the pixels before a coordinate comes into range number floor(n / d), where d is the size of its step,
; and n = sign * coordinate + bias. An EDGE holds the sign, the bias, and a multiplier and shift that divide by d.
find_axes:
        sub     to_x,#WHOLE / 2,to_x
        sub     to_y,#WHOLE / 2,to_y
        mv_s    #AXIS_U,axis
        ld_s    RECORD + AT_SCALE_X,scale
        ld_w    RECORD + AT_SOURCE + 4,size
`axis:  ld_w    RECORD + AT_STYLE,r8
        copy    scale,r0
        and     #1 << STYLE_BILINEAR,r8
{       jsr     reciprocal,nop
        sub     r8,size }               ; a bilinear sprite runs between the centres of its edge texels
        sub     #1,r2
        sub     #32,r3
        as      >>r3,r2,r9
        cmp     #0,scale
        bra     gt,`unflipped,nop
        neg     r9
`unflipped:
{       mv_s    r9,r10
        mul     cosine,r9,>>#30,r9 }
{       mul     sine,r10,>>#30,r10
        mv_s    to_x,r4 }
{       mul     r9,r4,>>#16,r4
        mv_s    to_y,r5
        asr     #1,size,r8 }
{       mul     r10,r5,>>#16,r5
        mv_s    size,r11 }
        add     r4,r8
        add     r5,r8
{       st_v    v2,(axis)
        copy    r9,r0 }
{       bra     eq,`level,nop
        add     #16,axis }
        jsr     reciprocal,nop
{       cmp     #0,r9
        subm    size,r0,r1 }
{       bra     lt,`edge,nop
        copy    r0,r4
        mv_s    #1,r0 }
{       mv_s    #-1,r0
        sub     #1,r4,r1 }
`edge:  st_v    v0,(axis)
        cmp     #EDGE_V,axis
{       bra     eq,choose_shape,nop
        add     #16,axis }
{       mv_s    cosine,sine             ; v is a quarter turn on from u
        sub     sine,#0,cosine }
        ld_s    RECORD + AT_SCALE_Y,scale
        ld_w    RECORD + AT_SOURCE + 6,size
        bra     `axis,nop

; The coordinate does not change along a row, so whole rows are in or out, and its edge is made to stop nothing.
`level: mul     top,r10,>>acshift,r4
        nop
        add     r8,r4
        cmp     size,r4
        bra     lo,`lower,nop
        add     #1,top
        cmp     bottom,top
        bra     lt,`level,nop
        await_fetch r0
        bra     next_sprite,nop
`lower: sub     #1,bottom
        mul     bottom,r10,>>acshift,r4
        nop
        add     r8,r4
        cmp     size,r4
        bra     hs,`lower,nop
{       bra     `edge
        add     #1,bottom }
        sub_sv  v0,v0
        nop

; reciprocal: lets a multiplication divide exactly, for any n from 0 to 2^29: floor(n / d) = n * r2 >> r3.
; In: r0, d or its negative, from 1 to 2^27. Out: r0, d; r2, floor(2^r3 / d) + 1; r3. Clobbers r1 and r4-r6.
reciprocal:
        abs     r0
        msb     r0,r3
        sub     #30,r3,r4
        as      >>r4,r0,r1              ; from a half to 1, as 2.30
        sub     r1,#fix(2.9142,29),r2   ; a straight line comes within 9% of its reciprocal, as 3.29
        mv_s    #2 << 29,r6
step = 0
.while step < 3                         ; Newton's method doubles the bits each time
{       mv_s    r2,r5
        mul     r1,r2,>>#30,r2 }
        nop
        sub     r2,r6,r2
        mul     r5,r2,>>#29,r2
        nop
step = step + 1
.end
{       sub     #2,r2                   ; now certainly too low, by less than 8
        mv_s    #1 << 29,r5 }
{       mul     r0,r2,>>acshift,r4
        sub     r3,#0,r6 }
        ls      >>r6,r5,r5
{       sub     r4,r5                   ; the remainder, whose high bits have all cancelled
        mv_s    #29,r6 }
`raise: sub     r0,r5
{       bra     ge,`raise,nop
        add     #1,r2 }
        add     r6,r3
        rts     nop
