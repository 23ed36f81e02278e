; Writes one word again and again. The test is at the top.
        .include "../cases/naive/harness.i"

routine:
        st_s    r2,rc0
again:  bra     c0eq,done,nop
        st_s    r3,(r1)
        add     #4,r1
        dec     rc0
        bra     again,nop
done:   rts     nop
