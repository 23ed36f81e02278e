; keyed_translucent: mixes the opaque texels with the background.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_keyed_translucent:
        count_pixels
        ld_s    RECORD + AT_COLOUR,blend_key
        ld_w    RECORD + AT_BLEND,share
        ld_w    RECORD + AT_BLEND + 2,r16
        ld_sv   BLEND_OFFSET,v1
`pixel: ld_s    (uv),raw
        ld_p    (uv),texel
        next_texel
        mul_p   r16,texel,>>#30,result
        nop
        add_p   v1,result,result
        add_background
        store_unless_keyed
        end_pixel `pixel
        rts     nop
