; What MPEs 0 to 2 run for each picture, and the routines that the sky and the ground share.

colour          = v2                    ; what blend gives, and fill takes
row             = r24
screen          = r25
strip           = r26                   ; the strip buffer that is not in flight

COMM_FULL_BIT   = 31
DMA_BUSY_BITS   = 5                     ; pending, and the active count
PIXELS_32_BITS  = (1 << 28) | (4 << 20) ; with signed chroma
GLOW_LOOKUP     = (10 << 20) | (8 << 16) ; scalars in one row, wrapping after 256

; draw_slices: takes a job, draws this worker's slices, and halts.
draw_slices:
        st_s    #WORKER_STACK,sp
        st_s    #PIXELS_32_BITS,linpixctl
        st_s    #GLOW_LOOKUP,xyctl
        st_s    #GLOW_LOOKUP,uvctl
        st_s    #glow,xybase
        st_s    #glow,uvbase
        mv_s    #STRIP_A,strip
await_job:
        ld_s    commctl,r0
        nop
        btst    #COMM_FULL_BIT,r0
        bra     eq,await_job,nop
        ld_v    commrecv,v0
        nop
        st_v    v0,JOB
        and     #3,r0,row
        sub     row,r0,screen
        mul     #SLICE_ROWS,row,>>#0,row
        nop

draw_row:
        cmp     #HORIZON,row
        jsr     lt,sky_row,nop
        cmp     #HORIZON,row
        jsr     ge,ground_row,nop
        add     #1,row
        ftst    #SLICE_ROWS - 1,row
        bra     ne,draw_row,nop
        add     #(WORKERS - 1) * SLICE_ROWS,row
        cmp     #HEIGHT,row
        bra     lt,draw_row,nop

await_last_transfer:
        ld_s    mdmactl,r0
        nop
        bits    #DMA_BUSY_BITS - 1,>>#0,r0
        bra     ne,await_last_transfer,nop
        halt
        nop
        nop

; send: waits for the transfer before, then starts one into this row.
; In: r0, the flags; r1, the first column; r2, the count; r3, the pixels' address or one pixel. Clobbers v0 and r4.
send:
        ld_s    mdmactl,r4
        nop
        bits    #DMA_BUSY_BITS - 1,>>#0,r4
        bra     ne,send,nop
{       st_s    r3,COMMAND + 16
        lsl     #16,r2 }
{       mv_s    screen,r1
        or      r1,r2 }
        add     #1 << 16,row,r3
{       st_v    v0,COMMAND
        rts }
        st_s    #COMMAND,mdmacptr
        nop

; fill: paints part of this row, clipped to the picture.
; In: colour; r5, the first column; r6, the column after the last. Clobbers v0 and r4-r6.
fill:
        push    v0,rz
        st_p    colour,PACKED_COLOUR
        cmp     #0,r5
        bra     ge,fill_clip_right,nop
        mv_s    #0,r5
fill_clip_right:
        cmp     #WIDTH,r6
        bra     le,fill_piece,nop
        mv_s    #WIDTH,r6
fill_piece:
        sub     r5,r6,r2
        bra     le,fill_done,nop
        cmp     #STRIP_PIXELS,r2
        bra     le,fill_send,nop
        mv_s    #STRIP_PIXELS,r2
fill_send:
        mv_s    #PIXEL_WRITE | DMA_DIRECT,r0
{       mv_s    r5,r1
        add     r2,r5 }
        ld_s    PACKED_COLOUR,r3
        jsr     send,nop
        bra     fill_piece,nop
fill_done:
        pop     v0,rz
        nop
        rts     nop

; blend: mixes a pair of colours.
; In: r4, the pair's address; r5, the share of the second, as 2.30. Out: colour. Clobbers v0 and r4.
blend:
{       ld_p    (r4),colour
        add     #PIXEL_BYTES,r4 }
        ld_p    (r4),v0
        nop
        sub_p   colour,v0,v0
{       mul_p   r5,v0,>>#30,v0
        rts }
        nop
        add_p   v0,colour,colour
