; Fades pixels. It has been packed by hand, but its iterations do not overlap.
        .include "../cases/naive/harness.i"

routine:
        st_s    r2,rc0
`pixel:
{       ld_p    (r0),v1
        add     #4,r0
        dec     rc0 }
        nop
        mul_p   r3,v1,>>#30,v1
        bra     c0ne,`pixel
        st_p    v1,(r1)
        add     #4,r1
        rts
        nop
        nop
