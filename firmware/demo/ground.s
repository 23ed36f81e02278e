; The ground: a row of the picture is a straight line across the grid, so its coordinates go up by a constant step.
; Brightness is the glow at the east coordinate, in rx, plus the glow at the north coordinate, in ru.

ink             = v3                    ; the colour of the lines at this distance; `colour` is the ground's
light           = v4
pixel           = v5
glow_east       = r5
glow_north      = r6
glow_sum        = r7
east_step       = r27
north_step      = r28
column          = r29
out             = r30

GROUND_ROWS     = HEIGHT - HORIZON
FOCAL_LENGTH    = WIDTH / 2             ; a quarter turn of view
PIPELINE_DEPTH  = 2                     ; turns of shade's loop between a look-up and its pixel

; ground_row: draws one row below the horizon, filling one strip buffer while DMA empties the other.
; In: row, strip. Out: strip. Clobbers v0, v1, colour and this file's registers.
ground_row:
        push    v0,rz
        sub     #HORIZON - 1,row,r7
        mv_s    #ONE / GROUND_ROWS,r6
        mul     r7,r6,>>#0,r6           ; 0 at the horizon, and 1 at the foot of the picture
        mv_s    #ink_colours,r4
        mv_s    r6,r5
        jsr     blend,nop
        mv_v    colour,ink
        sub     r6,#ONE,r5
        mul     r5,r5,>>#30,r5
        mv_s    #ground_colours,r4
        mul     r5,r5,>>#30,r5
        jsr     blend,nop
        jsr     aim,nop

        st_s    #PIPELINE_DEPTH,rc0     ; these pixels are left over from another row, and are not sent
        jsr     shade,nop
        mv_s    #0,column
ground_strip:
        st_s    #STRIP_PIXELS,rc0
        jsr     shade,nop
        mv_s    #PIXEL_WRITE,r0
{       mv_s    column,r1
        add     #STRIP_PIXELS,column }
        mv_s    #STRIP_PIXELS,r2
{       mv_s    strip,r3
        eor     #STRIP_A ^ STRIP_B,strip }
        jsr     send,nop
        cmp     #WIDTH,column
        bra     lt,ground_strip,nop
        pop     v0,rz
        nop
        rts     nop

; aim: finds where on the grid a row starts, and how it runs.
; In: r7, rows below the horizon. Out: rx, ru, east_step, north_step. Clobbers v0, r4 and rc0.
aim:
        mv_s    #0,r0                   ; becomes 65,536 / r7, a bit at a time
        mv_s    #1,r1
        st_s    #17,rc0
aim_divide:
        cmp     r7,r1
{       bra     lt,aim_next_bit,nop
        addm    r0,r0,r0
        dec     rc0 }
        sub     r7,r1
        add     #1,r0
aim_next_bit:
{       bra     c0ne,aim_divide,nop
        lsl     #1,r1 }

        ld_w    JOB + JOB_ALTITUDE,r1
        ld_w    JOB + JOB_SINE,r2
{       ld_w    JOB + JOB_COSINE,east_step
        mul     r1,r0,>>#20,r0 }        ; the width of a pixel on the ground
        nop
        mul     r0,r2,>>#30,r2
        mul     r0,east_step,>>#30,east_step
        sub     r2,#0,north_step

        ; The left edge is as far to the left as it is ahead.
        sub     east_step,r2,r0
        add     east_step,r2,r1
        mv_s    #FOCAL_LENGTH,r4
{       ld_w    JOB + JOB_EAST,r2
        mul     r4,r0,>>#0,r0 }
{       ld_w    JOB + JOB_NORTH,r3
        mul     r4,r1,>>#0,r1 }
        add     r2,>>#8,r0
{       add     r3,>>#8,r1
        rts }
        mvr     r0,rx
        mvr     r1,ru

; shade: computes pixels, at three cycles each. The look-ups run ahead, and are carried from one call to the next.
; In: rc0, the count; strip, colour, ink, rx, ru and the steps. Out: rx, ru. Clobbers out, r5-r7, light and pixel.
shade:
{       mv_s    strip,out
        dec     rc0 }
shade_pixel:
{       ld_s    (xy),glow_east
        add     glow_east,glow_north,glow_sum
        addr    east_step,rx
        bra     c0ne,shade_pixel }
{       ld_s    (uv),glow_north
        add_p   light,colour,pixel
        mul_p   glow_sum,ink,>>#30,light
        addr    north_step,ru }
{       st_p    pixel,(out)
        add     #PIXEL_BYTES,out
        dec     rc0 }
        rts     nop
