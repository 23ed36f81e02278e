; Adds up products. The count is in a register, and the sum is stored at the end.
        .include "../cases/naive/harness.i"

routine:
        mv_s    #0,r6
        mv_s    r1,r7
item:   ld_s    (r0),r4
        ld_s    (r1),r5
        add     #4,r0
        mul     r4,r5,>>#16,r5
        add     #4,r1
        add     r5,r6
        sub     #1,r2
        bra     ne,item,nop
        st_s    r6,(r7)
        rts     nop
