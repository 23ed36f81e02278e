; The sky is flat runs of colour, which DMA fills by itself. Later runs cover earlier ones.

pan             = r27                   ; how far the heading has moved the sky to the right
title_bits      = r28
title_column    = r29

TURN_BITS       = 10                    ; the sky is 1,024 pixels round
STAR_ROWS       = 112
STAR_SCATTER    = $4f1bbcdd             ; any large odd number that is not near a simple fraction
SUN_ROW         = 108
SUN_RADIUS      = 52
SUN_TOP         = SUN_ROW - SUN_RADIUS
FIRST_BAND      = 88                    ; from here down the sun has gaps, a row wider in each band
TITLE_TOP       = 18
TITLE_BLOCK     = 4
TITLE_ROWS      = 7 * TITLE_BLOCK

; sky_row: draws one row above the horizon.
; In: row. Clobbers v0, v1, colour and this file's registers.
sky_row:
        push    v0,rz
        mv_s    #ONE / HORIZON,r5
        mul     row,r5,>>#0,r5
        mv_s    #sky_colours,r4
        mv_s    r5,r6
        mul     r5,r5,>>#30,r5
        nop
        mul     r6,r5,>>#30,r5          ; cubed, to keep the light low
        jsr     blend,nop
        mv_s    #0,r5
        mv_s    #WIDTH,r6
        jsr     fill,nop

        ld_w    JOB + JOB_HEADING,pan
        nop
        neg     pan
        asr     #32 - TURN_BITS,pan
        cmp     #STAR_ROWS,row
        jsr     lt,star,nop
        cmp     #SUN_TOP,row
        jsr     gt,sun,nop
        sub     #TITLE_TOP,row,r7
        cmp     #TITLE_ROWS,r7
        jsr     lo,title_row,nop
        pop     v0,rz
        nop
        rts     nop

; star: draws the row's one star, if it is in view.
; In: row, pan. Clobbers v0, r4-r6 and colour.
star:
        push    v0,rz
        mv_s    #ONE / STAR_ROWS,r5
        mul     row,r5,>>#0,r5
        mv_s    #star_colours,r4
        jsr     blend,nop
        mv_s    #STAR_SCATTER,r5
        mul     row,r5,>>#0,r5
        nop
        mul     r5,r5,>>#16,r5
        pop     v0,rz
        add     pan,r5
        bits    #TURN_BITS - 1,>>#0,r5
        add     #1,r5,r6
        bra     fill,nop

; sun: draws the row's chord of the sun.
; In: row, pan. Clobbers v0, r4-r6 and colour.
sun:
        sub     #FIRST_BAND,row,r0
        and     #7,r0,r1
        asr     #4,r0
        cmp     r0,r1
        rts     le,nop

        push    v0,rz
        sub     #SUN_TOP,row,r0
        mv_s    #ONE / (HORIZON - SUN_TOP),r5
        mul     r0,r5,>>#0,r5
        mv_s    #sun_colours,r4
        jsr     blend,nop
        pop     v0,rz

        sub     #SUN_ROW,row,r4
        mul     r4,r4,>>#0,r4
        mv_s    #-1,r1
        sub     r4,#SUN_RADIUS * SUN_RADIUS,r4
sun_root:                               ; a square is the sum of as many odd numbers as its root
        add     #2,r1
        sub     r1,r4
        bra     gt,sun_root,nop
        asr     #1,r1
        add     #WIDTH / 2,pan,r0
        sub     r1,r0,r5
        add     r1,r0,r6
        bra     fill,nop

; title_row: draws the row's blocks of the title, leaning to the right.
; In: r7, the row within the title. Clobbers v0, v1, colour, title_bits and title_column.
title_row:
        push    v0,rz
        mv_s    #ONE / TITLE_ROWS,r5
        mul     r7,r5,>>#0,r5
        mv_s    #title_colours,r4
        jsr     blend,nop
        and     #-TITLE_BLOCK,r7,r0     ; a long for every TITLE_BLOCK rows
        add     #title,r0
        ld_s    (r0),title_bits
        asr     #2,r7
        sub     r7,#(WIDTH + 30 * TITLE_BLOCK) / 2,title_column
title_block:
        sub     #TITLE_BLOCK,title_column,r5
{       mv_s    title_column,r6
        btst    #0,title_bits }
        jsr     ne,fill,nop
        sub     #TITLE_BLOCK,title_column
        lsr     #1,title_bits
        bra     ne,title_block,nop
        pop     v0,rz
        nop
        rts     nop
