; The sun and its planets: where they are, and how they pull.

CENTRE_X        = WIDTH / 2 * ONE
CENTRE_Y        = (HEIGHT / 2 + 6) * ONE
BODY_BYTES      = 48
AT_ORBIT        = 16
AT_PARENT       = 32
PULL_STEPS      = 1024                  ; of the table, each 64 square pixels
SOFTENING       = 100                   ; square pixels added to a distance, so that no pull is infinite

        .text

; direction. In: r0, an angle. Out: r0, its cosine, and r1, its sine, as 2.30.
direction:
        bits    #9,>>#6,r0
        asl     #2,r0
        add     #_sprite_turns,r0
{       rts
        ld_s    (r0),r1 }
        nop
        asl     #16,r1,r0

; move_bodies: each goes round its parent in an ellipse. Clobbers r0-r11.
move_bodies:
        enter
        mv_s    #bodies + BODY_BYTES,r12
`body:  add     #AT_ORBIT,r12,r0
        ld_v    (r0),v1
        add     #AT_PARENT,r12,r0
        ld_s    (r0),r2
        mul     clock,r6,>>#0,r6
        ld_v    (r2),v2
        add     r6,r7,r0
        jsr     direction,nop
        mul     r4,r0,>>#30,r0
        mul     r5,r1,>>#30,r1
        add     r8,r0
        add     r9,r1
        st_s    r0,(r12)
        add     #4,r12,r0
        st_s    r1,(r0)
        add     #BODY_BYTES,r12
        cmp     #bodies_end,r12
        bra     ne,`body,nop
        leave

; Sets r4 and r5 to the way from x, y to the place in them, and r8 to its square in whole pixels.
.macro measure x,y
        sub     x,r4
{       sub     y,r5
        mv_s    r4,r8 }
{       mul     r4,r8,>>#32,r8
        mv_s    r5,r9 }
        mul     r5,r9,>>#32,r9
        nop
        add     r9,r8
.mend

; coast: moves a thing on by one picture under gravity.
; In and out: v0, its place and speed. Out: r10, not 0 if it has hit a body. Clobbers r4-r9 and r11.
coast:  mv_s    #bodies,r11
        mv_s    #0,r10
`body:  ld_v    (r11),v1
        add     #BODY_BYTES,r11
        measure r0,r1
        cmp     r7,r8
        bra     gt,`clear,nop
        mv_s    #1,r10
`clear: lsr     #6,r8
        cmp     #PULL_STEPS,r8
        bra     hs,`next,nop
        asl     #2,r8
        add     #pulls,r8
        ld_s    (r8),r8
        nop
        mul     r6,r8,>>#0,r8
        nop
        mul     r8,r4,>>#30,r4
        mul     r8,r5,>>#30,r5
        add     r4,r2
        add     r5,r3
`next:  cmp     #bodies_end,r11
        bra     ne,`body,nop
{       rts     nop
        add     r2,r0
        addm    r3,r1,r1 }

        .data

; A body: x, y, mass, and the square of the distance at which the probe hits it; its orbit's half axes, speed and
; phase; its parent, look and scale.
.macro body mass,size,across,down,period,phase,parent,look,scale
        .dc.s   CENTRE_X,CENTRE_Y,mass,pow(size + 3,2)
        .dc.s   across * ONE,down * ONE,integer(ONE / (period * PICTURES_A_SECOND)),fix(phase,16)
        .dc.s   parent,look,fix(scale,16),0
.mend

        .align.v
bodies: body    110,14,0,0,1,0,bodies,sun_look,1
        body    8,7,46,40,11,0.1,bodies,ember_look,0.9
        body    20,12,88,70,31,0.55,bodies,ocean_look,1
giant:  body    34,16,128,88,67,0.02,bodies,giant_look,1
        body    2,4,27,24,(-6),0,giant,moon_look,0.5
bodies_end:

; The inverse cube of a distance, as 2.30.
pulls:
step = 0
.while step < PULL_STEPS
        .dc.s   fix(pow(64 * step + 32 + SOFTENING,-1.5),30)
step = step + 1
.end
