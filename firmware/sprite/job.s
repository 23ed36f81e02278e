; What a rendering MPE runs for each drawing: it clears its slices, takes the records in turn, and halts.

; The sprite's bounds. Right and bottom are past the last pixel.
left            = r20
top             = r21
right           = r22
bottom          = r23
bounds          = v5

; Arguments of fill_rows.
fill_left       = r8
fill_right      = r9
row             = r10
end_row         = r11
fill_colour     = r12

; Runs once. Renderers may load a little past their texels, so no memory is left undefined.
prepare_memory:
        mv_s    #DATA_RAM,r4
        sub_sv  v0,v0
`vector:
        cmp     #DATA_END - 16,r4
        bra     ne,`vector
        st_v    v0,(r4)
        add     #16,r4
        halt
        nop
        nop

run_job:
        st_s    #0,acshift
        st_s    #PIXEL_CONTROL,linpixctl
        st_s    #SOURCES,uvbase
        st_s    #DMA_PRIORITY,odmactl
        st_s    #DMA_COUNT_ON | DMA_COUNT_OFF | DMA_PRIORITY,mdmactl ; both together zero the counters
        mv_s    #CHAIN_A,chain
        mv_s    #WHOLE | DMA_DIRECT,r0  ; two writes that do nothing but raise the write counter
        mv_s    #DISCARD,r1
        st_v    v0,COMMAND
        st_s    #COMMAND,mdmacptr
        await_free_pointer r4
        st_s    #COMMAND,mdmacptr

        ld_w    JOB + JOB_CLEARS,r0
        ld_w    JOB + JOB_SIZE,right
        ld_w    JOB + JOB_SIZE + 2,bottom
        cmp     #0,r0
        bra     eq,next_sprite,nop
        asr     #16,right
        asr     #16,bottom
        mv_s    #0,left
        mv_s    #0,top
        mv_s    #fill_bounds,r16
        ld_s    JOB + JOB_COLOUR,fill_colour

; Calls the routine at r16 for the rows of each slice within the bounds. It has to keep r16, fill_colour and bounds.
for_each_slice:
        jsr     first_slice,nop
`slice: cmp     bottom,row
        bra     ge,next_sprite,nop
        ld_s    SLICE_END,end_row
        nop
        at_most bottom,end_row
        jsr     (r16),nop
        jsr     next_slice,nop
        bra     `slice,nop

next_sprite:
        ld_s    JOB + JOB_NEXT,r1
        ld_s    JOB + JOB_END,r3
        add     #RECORD_BYTES,r1,r4
        cmp     r1,r3
        bra     eq,finish_job,nop
        st_s    r4,JOB + JOB_NEXT
        fetch   RECORD_BYTES,RECORD
        await_fetch r0

        ld_sv   RECORD + AT_CLIP,bounds
        ld_sv   JOB + JOB_SIZE,v1
        ld_w    RECORD + AT_STYLE,r0
        at_most r4,right
        at_most r5,bottom
        asr     #16,left
        asr     #16,top
        asr     #16,right
        asr     #16,bottom
        btst    #STYLE_SHAPE,r0
        bra     eq,draw_image,nop

; A line or box. Its renderer finds the ends at AXIS_U, in whole pixels, with the upper one first.
draw_shape:
        ld_s    RECORD + AT_X,r4
        ld_s    RECORD + AT_Y,r5
        ld_s    RECORD + AT_SCALE_X,r6
        ld_s    RECORD + AT_SCALE_Y,r7
        asr     #16,r4
        asr     #16,r5
        asr     #16,r6
        asr     #16,r7
        cmp     r5,r7
        bra     ge,`upright,nop
{       copy    r4,r6
        mv_s    r6,r4 }
{       copy    r5,r7
        mv_s    r7,r5 }
`upright:
{       st_v    v1,AXIS_U
        cmp     r4,r6 }
        bra     ge,`rightward,nop
{       copy    r4,r6
        mv_s    r6,r4 }
`rightward:
        add     #1,r6
        add     #1,r7
        jsr     narrow_bounds,nop
        await_fetch r0
        ld_s    RECORD + AT_COLOUR,fill_colour
        nop
        mv_s    #RENDERER,r16
        bra     for_each_slice,nop

finish_job:
        await   mdmactl,DMA_BUSY,0,r0
        st_s    #DMA_COUNT_OFF | DMA_PRIORITY,mdmactl
        mv_s    #0,r0
        halt
        nop
        nop

; narrow_bounds: cuts the bounds down to the rectangle in v1. If none of it is this MPE's, goes on to the next sprite;
; otherwise starts to load the sprite's renderer. Clobbers r0-r3, row and end_row.
narrow_bounds:
        ld_s    rz,end_row
        at_least r4,left
        at_least r5,top
        at_most r6,right
        at_most r7,bottom
        cmp     right,left
        bra     ge,next_sprite,nop
        jsr     first_slice,nop
{       cmp     bottom,row
        ld_s    RECORD + AT_RENDERER,r1 }
{       bra     ge,next_sprite,nop
        ld_s    LOADED,r0 }
        nop
        cmp     r0,r1
        jmp     eq,(end_row),nop
        st_s    r1,LOADED
        fetch   RENDERER_BYTES,RENDERER
        jmp     (end_row),nop

; first_slice: finds this MPE's first row from `top` down. Out: row, SLICE_END. Clobbers r0-r2.
first_slice:
        ld_w    JOB + JOB_FIRST_ROW,row
        ld_w    JOB + JOB_SLICE_ROWS,r0
        ld_w    JOB + JOB_STRIDE,r1
        asr     #16,row
        asr     #16,r0
        asr     #16,r1
        add     row,r0,r2
        cmp     top,r2
`slice: bra     gt,`found,nop
{       bra     `slice
        add     r1,r2 }
        add     r1,row
        cmp     top,r2
`found: st_s    r2,SLICE_END
        at_least top,row
        rts     nop

; next_slice. Out: row, SLICE_END. Clobbers r0-r2.
next_slice:
        ld_s    SLICE_END,r2
        ld_w    JOB + JOB_STRIDE,r1
        ld_w    JOB + JOB_SLICE_ROWS,r0
        asr     #16,r1
{       rts
        asr     #16,r0 }
        add     r1,r2
{       st_s    r2,SLICE_END
        sub     r0,r2,row }

fill_bounds:
        mv_s    left,fill_left
        mv_s    right,fill_right

; fill_rows: paints from `row` up to end_row, between fill_left and fill_right. A command for each row leaves the bus
; to others in between. Out: row, equal to end_row. Clobbers v0 and v1.
fill_rows:
        ld_s    JOB + JOB_FLAGS,r0
        ld_s    JOB + JOB_BASE,r1
        sub     fill_left,fill_right,r2
        asl     #16,r2
        or      fill_left,r2
        or      #DMA_DIRECT,r0,r0
        and     #PIXEL_TYPE_BITS,r0,r4
{       cmp     #PIXELS_32_TO_16,r4
        mv_s    fill_colour,r5 }
        bra     ne,`row,nop
        and     #63 << 26,fill_colour,r5 ; direct data is not converted, so it has to be 6, 5 and 5 bits already
        and     #31 << 19,fill_colour,r4
        or      r4,>>#-2,r5
        and     #31 << 11,fill_colour,r4
        or      r4,>>#-5,r5
`row:   add     #WHOLE,row,r3
        claim_write r4
{       st_v    v0,COMMAND
        add     #1,row }
        st_s    r5,COMMAND + 16
        submit  #COMMAND,r4
        cmp     end_row,row
        bra     lt,`row,nop
        rts     nop
