; MPEs 0 and 1, and MPEs 2 and 3, swap packets over the Comm Bus after every 200 cycles of work.
        .include "common.i"

        fork
        eor     #1,id,r0
        or      #RETRY,r0
        st_s    r0,commctl
exchange:
        st_v    v0,commxmit
        compute 50
        await_set commctl,RECEIVED
        ld_v    commrecv,v3
        await_clear commctl,SENDING
        add     r12,r0
        bra     exchange,nop
