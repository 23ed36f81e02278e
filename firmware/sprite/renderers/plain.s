; plain: 2 cycles a pixel, one load and one store. An odd span stores a spare pixel, which the next one replaces.

cursor          = r3

render_plain:
        link_whole_span
        add     #WHOLE,strip,r0
        lsr     #17,r0
        st_s    r0,rc0
{       ld_s    (uv),even
        addr    step_u,ru
        lsr     #16,strip }
{       copy    out,cursor
        addr    step_v,rv
        dec     rc0 }
`pair:
{       ld_s    (uv),odd
        addr    step_u,ru }
{       bra     c0ne,`pair
        st_s    even,(cursor)
        add     #4,cursor
        addr    step_v,rv
        dec     rc0 }
{       ld_s    (uv),even
        addr    step_u,ru }
{       st_s    odd,(cursor)
        add     #4,cursor
        addr    step_v,rv }
{       rts     nop
        add     strip,>>#-2,out }
