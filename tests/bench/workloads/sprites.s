; Four cores tint and blend a scaled sprite, 5 cycles a pixel, which keeps the Main Bus nearly full.
        .include "common.i"

texel           = v0
behind          = v1
tint            = v2
pixel           = v4
u_step          = r3
v_step          = r7
strip           = r11
count           = r15
place           = r19

        pixel_command send,SCREEN,SDRAM,STRIP_PIXELS << 16,0,0

        fork
        set_up_maps
        ld_p    (uv),tint
        nop
        mv_s    #$c000,u_step
        mv_s    #$1000,v_step
next_strip:
        st_s    strip,xybase
        st_s    #STRIP_PIXELS,rc0
blend:
{       ld_p    (uv),texel
        addr    u_step,ru }
{       ld_p    (xy),behind
        addr    v_step,rv
        dec     rc0 }
{       mul_p   tint,texel,>>#30,texel
        bra     c0ne,blend }
{       st_p    pixel,(xy)
        add     #1,count
        addr    #ONE,rx }
        add_p   behind,texel,pixel
        send_strip
        bra     next_strip,nop
