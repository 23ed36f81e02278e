; Loads from one new line of system RAM after another.
        .include "../timing/rig.i"

        st_s    #0,dcachectl
        mv_s    #SYSTEM_RAM + $100000,r1
again:  ld_s    (r1),r0
        bra     again
        add     #16,r1
        nop
