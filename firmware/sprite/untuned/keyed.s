; keyed: copies the opaque texels, and builds their chain.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_keyed:
        start_chain
`pixel: ld_s    (uv),raw
        next_texel
        st_s    raw,(out)
        extend_chain `pixel
        finish_chain
