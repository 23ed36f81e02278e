        .include "pictures.i"

; fade: scales the pixels at `strip` by `level`. Clobbers r0, v1 and rc0.
fade:   st_s    #STRIP,rc0
        copy    strip,r0
pixel:  ld_p    (r0),v1
        nop
        mul_p   level,v1,>>#30,v1
        nop
        st_p    v1,(r0)
        add     #4,r0
        dec     rc0
        bra     c0ne,pixel,nop
        rts     nop
