; tinted: tints every texel, through RGB.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_tinted:
        count_pixels
        link_whole_span
        mv_s    #UNITY,texel[3]
        mv_s    #UNITY,rgb[3]
        mv_s    #4,result[3]
`pixel: ld_p    (uv),texel
        next_texel
        tint_in_full
        st_pz   result,(out)
        end_pixel `pixel
        rts     nop
