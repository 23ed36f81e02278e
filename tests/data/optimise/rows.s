; Inverts three rows, with one loop inside another.
        .include "../cases/naive/harness.i"

routine:
        push    v7
        st_s    #3,rc1
row:    st_s    r2,rc0
        mv_s    r1,r28
word:   ld_s    (r0),r4
        add     #4,r0
        not     r4
        st_s    r4,(r28)
        add     #4,r28
        dec     rc0
        bra     c0ne,word,nop
        add     #256,r1
        dec     rc1
        bra     c1ne,row,nop
        pop     v7
        rts     nop
