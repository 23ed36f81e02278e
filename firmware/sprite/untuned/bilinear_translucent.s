; bilinear_translucent: filters, and mixes with the background. A pixel is transparent if any of its four texels is,
; so that the key's colour never bleeds in.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_bilinear_translucent:
        count_pixels
        ld_s    RECORD + AT_COLOUR,blend_key
        ld_w    RECORD + AT_BLEND,share
        ld_w    RECORD + AT_BLEND + 2,v4[3]
`pixel: ld_s    (uv),v5[0]
        ld_p    (uv),v0
        addr    #WHOLE,ru
        ld_s    (uv),v5[1]
        ld_p    (uv),v1
        addr    #WHOLE,rv
        ld_s    (uv),v5[2]
        ld_p    (uv),v3
        addr    #-WHOLE,ru
        ld_s    (uv),v5[3]
        ld_p    (uv),v2
        addr    #-WHOLE,rv
        filter
        mul_p   v4[3],v0,>>#30,v0
        ld_p    (out),v4
        ld_sv   BLEND_OFFSET,v1
        mul_p   share,v4,>>#30,v4
        nop
        add_p   v1,v4,v4
        add_p   v4,v0,v0
        cmp     blend_key,v5[0]
        bra     eq,`next,nop
        cmp     blend_key,v5[1]
        bra     eq,`next,nop
        cmp     blend_key,v5[2]
        bra     eq,`next,nop
        cmp     blend_key,v5[3]
        bra     eq,`next,nop
        st_p    v0,(out)
`next:  end_pixel `pixel
        rts     nop
