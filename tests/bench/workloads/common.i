; What the workloads share, beside the timing tests' names and macros.
        .include "../../timing/rig.i"

ONE             = 1 << 16
STRIP_PIXELS    = 64
SCREEN          = PIXELS | 4 << 4 | (512 / 8) << 16
STRIP_MAP       = 1 << 28 | 4 << 20 | 10 << 16
TEXTURE_MAP     = 1 << 28 | 4 << 20 | 12 << 16 | 12 << 12 | 16

; Takes 4 * turns + 1 cycles.
.macro compute turns
        st_s    #turns,rc1
`turn:
{       add     r1,r0
        dec     rc1 }
{       eor     r0,>>#3,r1
        bra     c1ne,`turn }
        mul     r0,r2,>>#16,r2
        add     #5,r3
.mend

; The texture is 16 by 16.
.macro set_up_maps
        st_s    #STRIP_MAP,xyctl
        st_s    #TEXTURE_MAP,uvctl
        st_s    #DATA_RAM + $400,uvbase
        mv_s    #BUFFER,strip
        lsl     #9,id,place
.mend

; Waits for the strip before, sends this one to its place in the core's part of the screen, and turns to the other.
.macro send_strip
        await_clear mdmactl,PENDING | ACTIVE
        add     #1,place
        and     #7,place,r29
        lsl     #6,r29
        or      #STRIP_PIXELS << 16,r29
        st_s    r29,send + 8
        lsr     #3,place,r29
        and     #255,r29
        or      #ONE,r29
        st_s    r29,send + 12
        st_s    strip,send + 16
        st_s    #send,mdmacptr
        eor     #4 * STRIP_PIXELS,strip
.mend
