; Looks each byte of a row up in a table of 256 colours.

bytes   = r0
pixels  = r1
count   = r2
colours = r3
entry   = r4

expand: st_s    count,rc0
pixel:  ld_b    (bytes),entry           ; into the top byte
        add     #1,bytes
        lsr     #24,entry
        asl     #2,entry
        add     colours,entry
        ld_s    (entry),entry           ; the colour
        nop
        st_s    entry,(pixels)
        add     #4,pixels
        dec     rc0
        bra     c0ne,pixel,nop
        rts     nop
