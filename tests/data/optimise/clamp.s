; Keeps each number within two limits, with two forward branches.
        .include "../cases/naive/harness.i"

LOWEST  = -$20000000
HIGHEST = $30000000

routine:
        st_s    r2,rc0
        mv_s    #LOWEST,r5
        mv_s    #HIGHEST,r6
item:   ld_s    (r0),r4
        add     #4,r0
        cmp     r5,r4
        bra     ge,not_low,nop
        mv_s    r5,r4
not_low:
        cmp     r6,r4
        bra     le,not_high,nop
        mv_s    r6,r4
not_high:
        st_s    r4,(r1)
        add     #4,r1
        dec     rc0
        bra     c0ne,item,nop
        rts     nop
