; Counts the top three bits of each word, so that one iteration often loads what the last has stored.
        .include "../cases/naive/harness.i"

routine:
        st_s    r2,rc0
item:   ld_s    (r0),r4
        add     #4,r0
        lsr     #29,r4
        asl     #2,r4
        add     r1,r4
        ld_s    (r4),r5
        nop
        add     #1,r5
        st_s    r5,(r4)
        dec     rc0
        bra     c0ne,item,nop
        rts     nop
