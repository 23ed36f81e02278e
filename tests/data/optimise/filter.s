; A filter with three taps, which keeps the last two samples in registers.
        .include "../cases/naive/harness.i"

routine:
        st_s    r2,rc0
        mv_s    #0,r5
        mv_s    #0,r6
item:   ld_w    (r0),r4
        add     #2,r0
        asr     #2,r4,r7
        add     r5,>>#1,r7
        add     r6,>>#2,r7
        mul     r3,r7,>>#30,r7
        mv_s    r5,r6
        mv_s    r4,r5
        st_s    r7,(r1)
        add     #4,r1
        dec     rc0
        bra     c0ne,item,nop
        rts     nop
