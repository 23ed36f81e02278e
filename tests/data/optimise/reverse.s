; Copies backwards, until one pointer meets another.
        .include "../cases/naive/harness.i"

routine:
        asl     #2,r2
        add     r0,r2
item:   sub     #4,r2
        ld_s    (r2),r4
        nop
        st_s    r4,(r1)
        add     #4,r1
        cmp     r0,r2
        bra     ne,item,nop
        rts     nop
