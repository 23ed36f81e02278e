; Does one thing for odd numbers and another for even ones.
        .include "../cases/naive/harness.i"

routine:
        st_s    r2,rc1
item:   ld_s    (r0),r4
        add     #4,r0
        btst    #9,r4
        bra     ne,odd,nop
        lsr     #1,r4
        bra     store,nop
odd:    add     r4,r4,r5
        add     r5,r4
        add     #1,r4
store:  st_s    r4,(r1)
        add     #4,r1
        dec     rc1
        bra     c1ne,item,nop
        rts     nop
