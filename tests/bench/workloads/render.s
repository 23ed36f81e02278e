; Four cores warp a texture with a bilinear filter, 8 cycles a pixel, and send strips to SDRAM as they draw the next.
        .include "common.i"

a               = v0                    ; the four texels
b               = v1
c               = v2
d               = v3
top             = v4
bottom          = v5
pixel           = v6
u_step          = r3                    ; pixels leave each vector's last register free
v_step          = r7
strip           = r11
count           = r15
place           = r19

        pixel_command send,SCREEN,SDRAM,STRIP_PIXELS << 16,0,0

        fork
        set_up_maps
        mv_s    #$9c40,u_step
        mv_s    #$2710 - ONE,v_step
next_strip:
        st_s    strip,xybase
        st_s    #STRIP_PIXELS,rc0
shade:
{       ld_p    (uv),a
        addr    #ONE,ru
        add_p   c,d,bottom }
{       ld_p    (uv),b
        addr    #ONE,rv
        sub_p   top,bottom,bottom }
{       ld_p    (uv),d
        addr    #-ONE,ru
        mul_p   rv,bottom,>>#30,bottom }
{       ld_p    (uv),c
        addr    v_step,rv
        sub_p   a,b,b }
{       mul_p   ru,b,>>#30,b
        add_p   top,bottom,pixel
        addr    u_step,ru
        dec     rc0 }
{       st_p    pixel,(xy)
        sub_p   c,d,d
        bra     c0ne,shade }
{       mul_p   ru,d,>>#30,d
        add_p   a,b,top
        addr    #ONE,rx }
        add     #1,count
        send_strip
        bra     next_strip,nop
