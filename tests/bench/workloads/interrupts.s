; MPEs 0 and 3 each start a DMA of 8 longs every 108 cycles, a million a second in all, and take an interrupt as each
; ends. Between those they compute, as MPEs 1 and 2 do all the time.
        .include "common.i"

MDMADONE        = 1 << 6
ONLY_LEVEL_1    = $95                   ; of intctl

        command send,8 * LONGS,SDRAM,BUFFER

        fork
        ftst    #1,id
        bra     eq,is_even,nop
        eor     #3,id
is_even:
        cmp     #0,id
        bra     ne,only_compute,nop
        st_s    #count_done,intvec1
        st_s    #MDMADONE,inten1
        st_s    #ONLY_LEVEL_1,intctl
send_again:
        st_s    #send,mdmacptr
        compute 23
        bra     send_again,nop

only_compute:
        compute 23
        bra     only_compute,nop

count_done:
        st_s    #MDMADONE,intclr
        addm    r21,r20
        rti     rzi1,nop
