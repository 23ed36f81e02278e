; upload: copies an image to SDRAM, a row at a time.
; In: r0, the dmaflags; r1, the buffer; r2, the pixels; r3, longs in a row; r4, the width; r5, the height.
; Clobbers what a BIOS call does, and r20 to r27.
upload: push    v3,rz
        mv_v    v0,v5
        mv_v    v1,v6
        mv_s    #0,r0
        jsr     _MemLocalScratch,nop
        copy    r0,r26
        mv_s    #0,r27
`row:   asl     #16,r23,r0
        add     #READ_FLAG,r0
        copy    r22,r1
        copy    r26,r2
        jsr     _DMALinear,nop
        mv_v    v5,v0
        asl     #16,r24,r2
        add     #ONE,r27,r3
        copy    r26,r4
        jsr     _DMABiLinear,nop
        add     r23,>>#-2,r22
        add     #1,r27
        cmp     r25,r27
        bra     lt,`row,nop
        pop     v3,rz
        nop
        rts     nop
