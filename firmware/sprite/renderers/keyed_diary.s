; The diary's keyed loops, reconstructed from its cycle counts. KEYED_LOOP chooses one.

pixel           = r1
next            = r2
key             = r3
run             = r4                    ; the link being built
opaque          = r5                    ; 4 if the last pixel was, else 0
was_opaque      = r6                    ; the same for the one before
one             = r7
two             = r8
first_link      = r9

.macro load_first_pixel
        ld_s    RECORD + AT_COLOUR,key
{       ld_s    (uv),pixel
        addr    step_u,ru }
        addr    step_v,rv
.mend

.macro start_chain
        and     #$ffff,strip,position
{       bset    #SAME_ROW_BIT,position
        mv_s    link,first_link }
{       copy    position,run
        mv_s    #1,one
        subm    opaque,opaque,opaque }
        mv_s    #2,two
.mend

; Takes in the last pixel, and makes the row's first link step down.
.macro finish_chain
{       add     opaque,>>#-14,run
        addm    opaque,out,out }
{       st_s    run,(link)
        add     opaque,link }
keyed_finish:
{       ld_s    (first_link),run
        cmp     first_link,link }
        rts     eq,nop
{       rts
        bclr    #SAME_ROW_BIT,run }
        st_s    run,(first_link)
        add     #1,next_row
.mend

; Three cycles if the pixel is as expected, and four if not.
.macro expect_opaque if_opaque,if_transparent
{       bra     ne,if_opaque
        ld_s    (uv),next
        add     opaque,>>#-14,run
        addm    opaque,out,out
        addr    step_u,ru }
{       bra     if_transparent
        st_s    pixel,(out)
        copy    opaque,was_opaque
        addm    one,position,position
        addr    step_v,rv }
{       mv_s    next,pixel
        cmp     key,next
        addm    two,two,opaque }
{       st_s    run,(link)
        addm    was_opaque,link,link }
.mend

.macro expect_transparent if_transparent,if_opaque
{       bra     eq,if_transparent
        ld_s    (uv),next
        copy    position,run
        addr    step_u,ru }
{       bra     if_opaque
        st_s    pixel,(out)
        add     #1,position
        addr    step_v,rv }
{       mv_s    next,pixel
        cmp     key,next }
        mv_s    #4,opaque
.mend

.macro unless_finished target
{       bra     c0eq,target,nop
        dec     rc0 }
.mend

render_keyed:
        load_first_pixel

.if KEYED_LOOP == KEYED_SINGLE
        start_chain
        count_pixels
keyed_loop:
{       bra     c0eq,keyed_loop_end,nop
        cmp     key,pixel
        dec     rc0 }
{       bra     ne,keyed_loop
        ld_s    (uv),next
        add     opaque,>>#-14,run
        addm    opaque,out,out
        addr    step_u,ru }
{       bra     keyed_loop
        st_s    pixel,(out)
        copy    opaque,was_opaque
        addm    one,position,position
        addr    step_v,rv }
{       st_s    run,(link)
        copy    next,pixel
        addm    two,two,opaque }
{       mv_s    position,run            ; only for a transparent pixel
        sub     opaque,opaque
        addm    was_opaque,link,link }
keyed_loop_end:
        finish_chain
.endif

.if KEYED_LOOP == KEYED_PREDICTING
        start_chain
        count_pixels
        cmp     key,pixel
keyed_loop:
keyed_opaque:
        unless_finished keyed_loop_end
        expect_opaque keyed_opaque,keyed_transparent
keyed_transparent:
        unless_finished keyed_finish
        expect_transparent keyed_transparent,keyed_opaque
keyed_loop_end:
        finish_chain
.endif

.if KEYED_LOOP == KEYED_UNROLLED
        start_chain
        lsr     #17,strip,r0
{       st_s    r0,rc0
        btst    #16,strip }
{       bra     ne,keyed_second_opaque,nop
        cmp     key,pixel }
keyed_loop:
        unless_finished keyed_loop_end
        expect_opaque keyed_second_opaque,keyed_second_transparent
keyed_second_opaque:
        expect_opaque keyed_loop,keyed_transparent
keyed_transparent:
        unless_finished keyed_finish
        expect_transparent keyed_second_transparent,keyed_second_opaque
keyed_second_transparent:
        expect_transparent keyed_transparent,keyed_loop
keyed_loop_end:
        finish_chain
.endif

.if KEYED_LOOP == KEYED_OVER_BACKGROUND
last            = r4
place           = r5                    ; of the last pixel
        count_pixels
        mv_s    #DISCARD,place
keyed_loop:
{       rts     c0eq,nop
        st_s    last,(place)
        cmp     key,pixel
        dec     rc0 }
{       bra     ne,keyed_loop
        ld_s    (uv),next
        copy    pixel,last
        addr    step_u,ru }
{       bra     keyed_loop
        copy    out,place
        addr    step_v,rv }
{       mv_s    next,pixel
        add     #4,out }
        mv_s    #DISCARD,place          ; only for a transparent pixel
keyed_loop_end:
.endif
