; Cuts this MPE's part of a sprite into blocks, and reads the texels of each while the one before is painted.

; The shapes to try, largest first, as five-bit fields of columns and rows less one. The last is a single pixel.
SHAPE_COLUMNS   = 31 | (15 << 5) | (13 << 10) | (7 << 15) | (3 << 20) | (1 << 25)
SHAPE_ROWS      = 3 | (7 << 5) | (7 << 10) | (7 << 15) | (3 << 20) | (1 << 25)

block_x         = r12
block_y         = r13
columns         = r14
rows            = r15
block           = v3
border          = r24                   ; 1 if a pixel needs the next texel too

; How many bits number the texels that a block of r8 + 1 by r9 + 1 can cover along an axis.
.macro texel_bits vector,result
        mul     r8,vector[1],>>acshift,result
{       mul     r9,vector[2],>>acshift,vector[0]
        mv_s    #WHOLE - 1,vector[3] }
        add     vector[3],result
        add     vector[0],result
        lsr     #16,result
        add     border,result
        or      #1,result,result
        msb     result,result
.mend

.macro load_step_sizes at,vector
        ld_v    at,vector
        nop
        abs     vector[1]
        abs     vector[2]
        sat     #26,vector[1],vector[1] ; larger than any buffer, and safe to multiply
        sat     #26,vector[2],vector[2]
.mend

.macro load_border
        ld_w    RECORD + AT_STYLE,border
        nop
        bits    #0,>>#STYLE_BILINEAR,border
.mend

; Takes the largest block whose texels always fit a source buffer. Its uvctl wraps u and v within that buffer.
choose_shape:
        st_v    bounds,BOUNDS
        load_border
        load_step_sizes AXIS_U,v0
        load_step_sizes AXIS_V,v1
        mv_s    #SHAPE_COLUMNS,r12
        mv_s    #SHAPE_ROWS,r13
`try:   and     #31,r12,r8
        and     #31,r13,r9
        texel_bits v0,r14
        texel_bits v1,r15
        add     r14,r15,r10
        cmp     #TEXEL_BITS,r10
        bra     gt,`try
        lsr     #5,r12
        lsr     #5,r13
{       add     #1,r8
        mv_s    #PIXEL_CONTROL + (16 << 16) + (16 << 12),r10 }
        add     #1,r9
        sub     r14,>>#-16,r10
        sub     r15,>>#-12,r10
        st_v    v2,SHAPE

        jsr     prepare_colours,nop
        ld_v    BOUNDS,bounds
        await_fetch r0
{       jsr     first_slice,nop
        mv_s    #0,planned }

first_band:
        mv_s    row,block_y
start_band:
{       cmp     bottom,block_y
        ld_s    SHAPE + 4,rows }
{       bra     ge,finish_sprite,nop
        ld_s    SLICE_END,r0
        copy    left,block_x }
        nop
        at_most bottom,r0
        sub     block_y,r0
        at_most r0,rows
        bra     size_block,nop

next_block:
        ld_v    BLOCK,block
        ld_v    BOUNDS,bounds
skip_block:
{       add     columns,block_x
        ld_s    SLICE_END,r0 }
        cmp     right,block_x
        bra     lt,size_block,nop
        add     rows,block_y
        cmp     r0,block_y
        bra     lt,start_band,nop
        jsr     next_slice,nop
        bra     first_band,nop

; Finds the texels that the block covers along one axis, or skips a block that misses the sprite.
; Out: `start`, the coordinate of its first pixel within them; `numerator`, for the edge; `field`, for the DMA command.
.macro cover_axis at,source_at,start,numerator,field
{       ld_v    at,v0
        sub     #1,columns,r4 }
{       ld_v    at + 16,v2
        sub     #1,rows,r5 }
        mul     r1,r4,>>acshift,r4
        mul     r2,r5,>>acshift,r5
        mul     block_x,r1,>>acshift,r1
{       mul     block_y,r2,>>acshift,r2
        add     r4,r5,r6 }
        add     r1,r0
{       add     r2,r0,start
        ld_w    source_at,r7 }
{       mul     start,r8,>>acshift,r8
        abs     r4 }
        abs     r5
{       add     r4,r5
        addm    r8,r9,numerator }
        sub     r5,r6
        asr     #1,r6
{       add     start,r6,r4             ; the least and the greatest coordinate
        mv_s    #0,r0 }
{       bra     ge,`low_end,nop
        add     r4,r5 }
{       bset    #EDGE_BIT,control
        mv_s    r0,r4 }
`low_end:
        cmp     r3,r5
        bra     lt,`high_end,nop
        bset    #EDGE_BIT,control
        sub     #1,r3,r5
`high_end:
        cmp     r4,r5
{       bra     lt,skip_block,nop
        and     #-WHOLE,r4,r4 }
{       and     #-WHOLE,r5,r5
        subm    r4,start,start }
{       add     border,>>#-16,r5
        addm    r4,r7,r7 }
{       sub     #WHOLE,r4 }
{       lsr     #16,r7
        subm    r4,r5,field }
        or      r7,field
.mend

control         = r25
x_field         = r26
y_field         = r27

size_block:
        ld_s    SHAPE,columns
        ld_s    SHAPE + 8,control
        sub     block_x,right,r0
        at_most r0,columns
        load_border
        cover_axis AXIS_U,RECORD + AT_SOURCE,r16,r18,x_field
        cover_axis AXIS_V,RECORD + AT_SOURCE + 2,r17,r19,y_field
{       st_v    block,BLOCK
        lsr     #16,x_field,r0 }
{       st_v    v4,BLOCK_START
        or      r0,control }
        st_s    control,BLOCK_CONTROL

read_texels:
        ld_s    uvbase,r4
        ld_s    RECORD + AT_IMAGE_FLAGS,r24
{       ld_s    RECORD + AT_IMAGE,r25
        eor     #SOURCE_BYTES,r4 }
        await_free_pointer r0
        st_v    v6,COMMAND
        st_s    r4,COMMAND + 16
        submit  #COMMAND,r0

        cmp     #0,planned
        bra     ne,paint_chain,nop
        bra     plan_block,nop

finish_sprite:
        cmp     #0,planned
{       bra     ne,paint_chain,nop
        mv_s    #0,planned }
        bra     next_sprite,nop
