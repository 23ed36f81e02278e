; Copies words until it meets one whose top five bits are clear, or the count runs out. Stores how many are left.
        .include "../cases/naive/harness.i"

routine:
item:   ld_s    (r0),r4
        add     #4,r0
        lsr     #27,r4,r5
        bra     eq,found,nop
        st_s    r4,(r1)
        add     #4,r1
        sub     #1,r2
        bra     gt,item,nop
found:  st_s    r2,result
        rts     nop
