; Multiplies small vectors by a matrix, whose rows it loads in every iteration.
        .include "../cases/naive/harness.i"

.macro apply row,element
        ld_sv   table + 8 * row,v2
        nop
        dotp    v2,v1,>>#30,element
.mend

routine:
        st_s    r2,rc0
        mv_s    #0,v3[3]
item:   ld_sv   (r0),v1
        add     #8,r0
        apply   0,v3[0]
        apply   1,v3[1]
        apply   2,v3[2]
        nop
        st_sv   v3,(r1)
        add     #8,r1
        dec     rc0
        bra     c0ne,item,nop
        rts     nop
