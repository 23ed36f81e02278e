; MPE 1's two jobs, which the probe starts.

CROWD_COMMANDS  = 48

; Tells the probe at once that it is running.
helper_answer:
        st_s    #RETRY | PROBE,commctl
        st_s    r0,commxmit3
        halt
        nop
        nop

; Keeps the Main Bus's queue full for about 3,000 cycles, at the top priority.
helper_crowd:
        ld_s    mdmactl,r4
        nop
        mv_s    #MOST_LONGS * LONGS | DIRECT,r0
        mv_s    #SDRAM,r1
        mv_s    #0,r2
        st_v    v0,DATA_RAM
        st_s    #3 * PRIORITY,mdmactl
        st_s    #CROWD_COMMANDS - 1,rc0
crowd_again:
        st_s    #DATA_RAM,mdmacptr
        await_clear mdmactl,PENDING
        {
        bra     c0ne,crowd_again,nop
        dec     rc0
        }
        await_clear mdmactl,ACTIVE
        and     #3 * PRIORITY,r4,r4
        st_s    r4,mdmactl
        halt
        nop
        nop
        .align.v
