        .include "pictures.i"

; fade: scales the pixels at `strip` by `level`. Clobbers r0, r1, v1, v2 and rc0.
fade:   st_s    #STRIP - 2,rc0
{       ld_p    (strip),v1
        add     #4,strip,r0 }
        copy    strip,r1
        mul_p   level,v1,>>#30,v2
pixel:
{       ld_p    (r0),v1
        add     #4,r0
        bra     c0ne,pixel
        dec     rc0 }
{       st_p    v2,(r1)
        add     #4,r1 }
        mul_p   level,v1,>>#30,v2
        nop
{       st_p    v2,(r1)
        rts     nop }
