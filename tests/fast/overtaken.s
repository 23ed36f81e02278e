; Sends a buffer and at once fills it again, from its end. So DMA finds old words at first, and new ones later.
        .include "../timing/rig.i"

        command send,64 * LONGS,SDRAM,BUFFER
        mv_s    #SDRAM,r3
again:  st_s    r3,send + 4
        st_s    #send,mdmacptr
        mv_s    #BUFFER + 252,r1
        st_s    #64,rc0
fill:
{       st_s    r0,(r1)
        sub     #4,r1
        dec     rc0 }
        bra     c0ne,fill
        add     #1,r0
        nop
        await_clear mdmactl,PENDING | ACTIVE
        add     #256,r3
        bra     again,nop
