; everything_folded: tints the opaque texels with one matrix, and mixes them with the background.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_everything_folded:
        count_pixels
        mv_s    #UNITY,texel[3]
        ld_s    RECORD + AT_COLOUR,blend_key
        ld_w    RECORD + AT_BLEND,share
`pixel: ld_s    (uv),raw
        ld_p    (uv),texel
        next_texel
        tint_folded
        add_background
        store_unless_keyed
        end_pixel `pixel
        rts     nop
