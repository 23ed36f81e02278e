; keyed: 7 cycles for any two pixels, the chain included.
;
; There are two copies of the loop: one for when the last pixel was opaque, and one for when it was not. Each pixel's
; three packets choose the copy for the next, and meanwhile do the sums for the last. Every pixel is stored at `out`,
; which moves on only past opaque ones. A taken branch hides any other for two cycles, so the test for the end of the
; span needs a cycle of its own.

key             = r3
run             = r4                    ; the link being built
open            = r5                    ; 4 while that has pixels and has not been kept, else 0
one_pixel       = r6

.macro after_opaque pixel,next,condition,target
{       bra     condition,target
        ld_s    (uv),next
        add     #1,position
        addm    four,out,out
        addr    step_u,ru }
{       st_s    pixel,(out)
        bset    #SAME_ROW_BIT,position
        addm    one_pixel,run,run
        addr    step_v,rv }
{       mv_s    four,open
        cmp     key,next }
.mend

.macro after_transparent pixel,next,target,loops
{       bra     ne,target
        ld_s    (uv),next
        add     #1,position
        addr    step_u,ru }
{
.if loops
        bra     c0ne,keyed_transparent_even
.endif
        st_s    run,(link)
        copy    position,run
        addm    open,link,link
        addr    step_v,rv }
{       st_s    pixel,(out)
        cmp     key,next
        subm    open,open,open }
.mend

render_keyed:
        ld_s    RECORD + AT_COLOUR,key
{       ld_s    (uv),even
        and     #$ffff,strip,run
        addr    step_u,ru }
{       sub     #1,run,position
        subm    open,open,open
        addr    step_v,rv }
        mv_s    #WHOLE,one_pixel
{       mv_s    #4,four
        copy    even,odd }
        lsr     #17,strip,r0
{       st_s    r0,rc0
        btst    #16,strip }
{       bra     ne,keyed_transparent_odd,nop
        cmp     key,even }
        bra     keyed_transparent,nop

keyed_loop:
keyed_opaque:
{       bra     c0eq,keyed_close_run,nop
        dec     rc0 }
        after_opaque even,odd,eq,keyed_transparent_odd
keyed_opaque_odd:
        after_opaque odd,even,ne,keyed_opaque
keyed_transparent:
{       bra     c0eq,keyed_finish,nop
        dec     rc0 }
keyed_transparent_even:
        after_transparent even,odd,keyed_opaque_odd,0
keyed_transparent_odd:
        after_transparent odd,even,keyed_opaque,1
        dec     rc0
keyed_loop_end:

keyed_finish:
{       st_s    run,(link)
        add     open,link }
        return_from_keyed_span

keyed_close_run:
{       bra     keyed_finish
        add     four,out
        addm    one_pixel,run,run }
        bset    #SAME_ROW_BIT,position
        mv_s    four,open
