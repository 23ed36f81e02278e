; keyed_tinted_folded: tints the opaque texels with one matrix, and builds their chain.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_keyed_tinted_folded:
        start_chain
        mv_s    #UNITY,texel[3]
        mv_s    #4,result[3]
`pixel: ld_s    (uv),raw
        ld_p    (uv),texel
        next_texel
        tint_folded
        st_pz   result,(out)
        extend_chain `pixel
        finish_chain
