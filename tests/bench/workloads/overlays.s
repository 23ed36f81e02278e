; Each core loads one of four routines into the same place by DMA, about every 400 cycles, and runs it.
        .include "common.i"

SLOT            = CODE_RAM + $c00
ROUTINE_BYTES   = 128
routine         = r20

        command load,ROUTINE_BYTES / 4 * LONGS | READ,0,SLOT

.macro variant shift
        st_s    #60,rc0
`turn:
{       ld_s    (r2),r4
        eor     r0,>>#shift,r1
        dec     rc0 }
{       add     #4,r2
        bra     c0ne,`turn }
{       add     r4,>>#-shift,r0
        mul     r1,r5,>>#shift,r5 }
        and     #~$100,r2
        rts     nop
        .align  ROUTINE_BYTES
.mend

        fork
        mv_s    #0,routine
swap:   add     #ROUTINE_BYTES,routine
        and     #3 * ROUTINE_BYTES,routine
        add     #_routines_start,routine,r0
        st_s    r0,load + 4
        st_s    #load,mdmacptr
        compute 35
        await_clear mdmactl,PENDING | ACTIVE
        mv_s    #BUFFER,r2
        jsr     SLOT,nop
        bra     swap,nop

        .overlay routines
        .origin SLOT
        variant 1
        variant 2
        variant 3
        variant 5
