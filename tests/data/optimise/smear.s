; Adds each word to the next, through a second pointer that is made from the first.
        .include "../cases/naive/harness.i"

routine:
        add     #4,r0,r1
        st_s    r2,rc0
item:   ld_s    (r0),r4
        ld_s    (r1),r5
        add     #4,r0
        add     r4,r5
        st_s    r5,(r1)
        add     #4,r1
        dec     rc0
        bra     c0ne,item,nop
        rts     nop
