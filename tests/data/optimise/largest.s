; Finds the largest number, and where it is.
        .include "../cases/naive/harness.i"

routine:
        st_s    r2,rc0
        mv_s    #$80000000,r5
        mv_s    #0,r6
item:   ld_s    (r0),r4
        nop
        cmp     r5,r4
        bra     le,smaller,nop
        mv_s    r4,r5
        mv_s    r0,r6
smaller:
        add     #4,r0
        dec     rc0
        bra     c0ne,item,nop
        st_s    r5,result
        st_s    r6,result + 4
        rts     nop
