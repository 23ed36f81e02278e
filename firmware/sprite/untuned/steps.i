; What the renderers in this folder are made of. They do one instruction at a time, as one would first write them, and
; each assembles by itself, so that aries optimise can schedule it.

.ifndef RENDERER
        .include "../layout.i"
        .include "../renderers/names.i"
.endif

.macro count_pixels
        lsr     #16,strip,r0
        st_s    r0,rc0
.mend

.macro link_whole_span
        st_s    strip,(link)
        add     #4,link
        add     #1,next_row
.mend

.macro next_texel
        addr    step_u,ru
        addr    step_v,rv
.mend

.macro end_pixel loop
        add     #4,out
        dec     rc0
        bra     c0ne,loop,nop
.mend

.macro apply_row at,vector,element
        ld_sv   at,matrix_row
        nop
        dotp    matrix_row,vector,>>#30,element
.mend

; To RGB, clamped, and back.
.macro tint_in_full
        apply_row TO_RGB,texel,rgb[0]
        apply_row TO_RGB + 8,texel,rgb[1]
        apply_row TO_RGB + 16,texel,rgb[2]
        sat     #RED_BITS,rgb[0],rgb[0]
        sat     #GREEN_BITS,rgb[1],rgb[1]
        sat     #BLUE_BITS,rgb[2],rgb[2]
        apply_row FROM_RGB,rgb,result[0]
        apply_row FROM_RGB + 8,rgb,result[1]
        apply_row FROM_RGB + 16,rgb,result[2]
        nop
.mend

.macro tint_folded
        apply_row FROM_RGB,texel,result[0]
        apply_row FROM_RGB + 8,texel,result[1]
        apply_row FROM_RGB + 16,texel,result[2]
        nop
.mend

.macro add_background
        ld_p    (out),background
        nop
        mul_p   share,background,>>#30,background
        nop
        add_p   background,result,result
.mend

.macro store_unless_keyed
        cmp     blend_key,raw
        bra     eq,`transparent,nop
        st_p    result,(out)
`transparent:
.mend

; v0 to v3 hold the top left, top right, bottom left and bottom right texels. The result is in v0.
.macro filter
        sub_p   v0,v1,v1
        mul_p   ru,v1,>>#30,v1
        sub_p   v2,v3,v3
        mul_p   ru,v3,>>#30,v3
        add_p   v1,v0,v0
        sub_p   v0,v2,v2
        add_p   v3,v2,v2
        mul_p   rv,v2,>>#30,v2
        next_texel
        add_p   v2,v0,v0
.mend

; A chain has a link for each run of opaque pixels. Every pixel is stored, and `out` moves on past the opaque ones.
chain_run       = r14                   ; the link being built
opaque          = r20                   ; 4 if this pixel is, else 0
was_opaque      = r21
first_link      = r22
two             = r23

.macro start_chain
        count_pixels
        ld_s    RECORD + AT_COLOUR,chain_key
        and     #$ffff,strip,chain_position
        bset    #SAME_ROW_BIT,chain_position
        copy    chain_position,chain_run
        mv_s    #0,opaque
        mv_s    #2,two
        mv_s    link,first_link
.mend

.macro extend_chain loop
        st_s    chain_run,(link)
        add     #1,chain_position
        mv_s    opaque,was_opaque
        add     two,two,opaque
        cmp     chain_key,raw
        bra     ne,`drawn,nop
        add     was_opaque,link
        mv_s    chain_position,chain_run
        sub     opaque,opaque
`drawn: add     opaque,out
        add     opaque,>>#-14,chain_run
        dec     rc0
        bra     c0ne,loop,nop
.mend

; Makes the row's first link step down, if there is one, and returns.
.macro step_down_at first_link
        cmp     first_link,link
        rts     eq,nop
        ld_s    (first_link),chain_run
        add     #1,next_row
        bclr    #SAME_ROW_BIT,chain_run
        st_s    chain_run,(first_link)
        rts     nop
.mend

.macro finish_chain
        st_s    chain_run,(link)
        add     opaque,link
        step_down_at first_link
.mend
