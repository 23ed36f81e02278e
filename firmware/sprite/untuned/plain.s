; plain: copies every texel.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_plain:
        count_pixels
        link_whole_span
`pixel: ld_s    (uv),raw
        next_texel
        st_s    raw,(out)
        end_pixel `pixel
        rts     nop
