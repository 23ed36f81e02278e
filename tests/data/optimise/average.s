; Averages two rows, with names for the registers and a macro.
        .include "../cases/naive/harness.i"

from    = r0
to      = r1
left    = r4
right   = r5
STEP    = 4

.macro halve value
        lsr     #1,value
.mend

routine:
        st_s    r2,rc0
        ; One word from each row.
item:   ld_s    (from),left             ; the source
        ld_s    (to),right              ; what is there already
        halve   left
        halve   right
        add     right,left
        st_s    left,(to)
        add     #STEP,from
        add     #STEP,to
        dec     rc0
        bra     c0ne,item,nop
        rts     nop
