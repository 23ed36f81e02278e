; Four cores blend short runs of 16-bit pixels with Z, as 3D renderers do. Each run is read, changed and written back,
; through subroutines that poll the Main Bus and the Other Bus.
        .include "common.i"

RUN             = 11
DEPTH_SCREEN    = PIXELS | 5 << 4 | (512 / 8) << 16
IF_NEARER       = 1 << 1
RUN_MAP         = 1 << 28 | 5 << 20 | 10 << 16

texel           = v0
behind          = v1
x               = r8
y               = r9
strip           = r11
place           = r19
job             = r20

        pixel_command fetch,DEPTH_SCREEN | READ,SDRAM,0,0,BUFFER
        pixel_command send,DEPTH_SCREEN | IF_NEARER,SDRAM,0,0,BUFFER
        command get_job,8 * LONGS | READ,SYSTEM_RAM + $20000,BUFFER + $200

        fork
        set_up_maps
        st_s    #RUN_MAP,xyctl
        st_s    #DATA_RAM + $800,sp
        bra     next_run,nop

; These come first, so that a call to them jumps back, as a call to a library often does.
start:  await_clear mdmactl,PENDING
        rts
        st_s    job,mdmacptr
        nop

finish: await_clear mdmactl,PENDING | ACTIVE
        rts     nop

aim:    st_s    x,(r0)
        add     #4,r0
        rts
        st_s    y,(r0)
        nop

next_run:
        add     #1,place
        and     #31,place,x
        lsl     #4,x
        or      #RUN << 16,x
        lsr     #5,place,y
        and     #255,y
        or      #ONE,y
        mv_s    #fetch + 8,r0
        jsr     aim,nop
        mv_s    #fetch,job
        jsr     start,nop
        push    v2
        mv_s    #send + 8,r0
        jsr     aim,nop
        st_s    strip,xybase
        st_s    #0,rx
        st_s    #RUN,rc0
        pop     v2
        jsr     finish,nop
blend:
{       ld_p    (uv),texel
        addr    #ONE,ru }
{       ld_pz   (xy),behind
        dec     rc0 }
        bra     c0ne,blend
        add_p   texel,behind
{       st_pz   behind,(xy)
        addr    #ONE,rx }
        mv_s    #send,job
        jsr     start,nop
        ftst    #7,place
        bra     ne,has_job,nop
        other_dma get_job
has_job:
        compute 30
        jsr     finish,nop
        bra     next_run,nop
