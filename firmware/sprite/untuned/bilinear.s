; bilinear: filters the four texels around each pixel.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_bilinear:
        count_pixels
        link_whole_span
        mv_s    #HALF_A_LEVEL,v4[0]
        mv_s    v4[0],v4[1]
        mv_s    v4[0],v4[2]
        mv_s    #0,v0[3]
`pixel: ld_p    (uv),v0                 ; top left
        addr    #WHOLE,ru
        ld_p    (uv),v1                 ; top right
        addr    #WHOLE,rv
        ld_p    (uv),v3                 ; bottom right
        addr    #-WHOLE,ru
        ld_p    (uv),v2                 ; bottom left
        addr    #-WHOLE,rv
        filter
        add_p   v4,v0,v0
        st_pz   v0,(out)
        end_pixel `pixel
        rts     nop
