; Runs the renderer over a block's spans, and gets its pixels to the screen.

; A span, as the list has it. `strip` is its third element.
this_span       = v3
this_row        = r15

; Sends the chain, unless it has no links, and turns to the other buffer. Clobbers v0 and v1.
.macro send_chain
{       add     #CHAIN_LINKS,chain,r4
        ld_s    JOB + JOB_FLAGS,r0 }
{       ld_s    JOB + JOB_BASE,r1
        sub     r4,link,r5 }
{       bra     eq,`sent,nop
        add     #CHAIN_ROW,chain,r6 }
        ld_s    (r4),r2
{       ld_s    (r6),r3
        add     #CHAIN_PIXELS,chain,r6 }
{       st_s    r6,(r4)
        cmp     #4,r5 }
{       bra     eq,`ready,nop
        st_v    v0,(chain)
        bset    #DMA_CHAIN_BIT,r0 }
{       st_s    r0,(chain)
        sub     #20,link }              ; warn the bus of the end, four words before the last
        ld_s    (link),r0
        nop
        bset    #DMA_PLAST_BIT,r0
        st_s    r0,(link)
`ready: claim_write r0
        submit  chain,r0
        eor     #CHAIN_A ^ CHAIN_B,chain
`sent:
.mend

; For kinds that leave the background unread: a whole block goes out as one chain. A link can only stay in its row or
; step to the next, so a row with nothing to draw starts another chain.
paint_chain:
        ld_s    AXIS_U + 4,step_u
{       ld_s    AXIS_V + 4,step_v
        add     #CHAIN_LINKS,chain,link }
        claim_read r0
{       mv_s    #SPANS,span
        sub     next_row,next_row }
`span:
{       ld_v    (span),this_span
        add     #SPAN_BYTES,span }
        nop
{       cmp     #0,strip
        mvr     r12,ru }
{       bra     eq,`done,nop
        cmp     this_row,next_row
        mvr     r13,rv }
{       jmp     eq,RENDERER,nop
        st_s    #`span,rz }
        send_chain
        await   mdmactl,DMA_WRITE_DONE,DMA_WRITE_DONE,r0 ; then only the other buffer can be in use
{       add     #CHAIN_ROW,chain,r0
        mv_s    this_row,next_row }
{       jmp     RENDERER
        st_s    this_row,(r0) }
        add     #CHAIN_LINKS,chain,link
        add     #CHAIN_PIXELS,chain,out

`done:  send_chain
        cmp     #0,planned
        bra     ne,plan_block,nop
        bra     next_sprite,nop

; The strip buffer for the span at `entry`. They are used in turn, and the bus keeps each one's read behind its last write.
.macro find_strip entry,buffer
        and     #3 * SPAN_BYTES,entry,buffer
        asl     #3,buffer
        add     #STRIPS,buffer
.mend

; Sets up in v0 and r4 the write of the span at `entry`.
.macro describe_write entry
        ld_v    (entry),v0
        find_strip entry,r4
        ld_s    JOB + JOB_FLAGS,r0
        ld_s    JOB + JOB_BASE,r1
.mend

.macro send_strip
        st_v    v0,COMMAND
        st_s    r4,COMMAND + 16
        submit  #COMMAND,r4
.mend

; For kinds that read the background: each span is read while the one before is painted, and then written back.
paint_over:
        ld_s    AXIS_U + 4,step_u
        ld_s    AXIS_V + 4,step_v
        nop
        mv_s    #SPANS,span
{       jsr     read_background,nop
        copy    span,r5 }
        claim_read r0                   ; the texels
`span:  ld_v    (span),this_span
        add     #SPAN_BYTES,span,r5
{       cmp     #0,strip
        mvr     r12,ru }
{       bra     eq,next_block,nop
        mvr     r13,rv }
        jsr     read_background,nop
        find_strip span,out
        claim_read r0
        jsr     RENDERER,nop
        describe_write span
        claim_write r5
        send_strip
{       bra     `span,nop
        add     #SPAN_BYTES,span }

; read_background: starts to read what lies under the span at r5, unless the list ends there. Clobbers v0, r4 and r5.
read_background:
        describe_write r5
        cmp     #0,r2
{       rts     eq,nop
        or      #DMA_READ,r0,r0 }
        await_free_pointer r5
        send_strip
        rts     nop
