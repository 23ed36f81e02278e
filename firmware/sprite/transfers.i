; How a rendering MPE keeps track of its DMA. Both done counters serve as semaphores. Each read is claimed once, in
; order. The write counter starts at 2 and each write takes 1, so no more than two writes are ever under way.

; Waits until the bits of `mask` in a DMA control register are as in `wanted`.
.macro await control,mask,wanted,scratch
`poll:  ld_s    control,scratch
        nop
        and     #mask,scratch
.if wanted
        cmp     #wanted,scratch
.endif
        bra     ne,`poll,nop
.mend

.macro await_free_pointer scratch
        await   mdmactl,DMA_PENDING,0,scratch
.mend

.macro claim_read scratch
        await   mdmactl,DMA_READ_DONE,DMA_READ_DONE,scratch
        st_s    #DMA_READ_DONE | DMA_PRIORITY,mdmactl
.mend

; Waits for the command pointer too.
.macro claim_write scratch
        await   mdmactl,(DMA_WRITE_DONE | DMA_PENDING),DMA_WRITE_DONE,scratch
        st_s    #DMA_WRITE_DONE | DMA_PRIORITY,mdmactl
.mend

.macro submit command,scratch
        st_s    command,mdmacptr
.if !OVERLAPPED_DMA
        await   mdmactl,DMA_BUSY,0,scratch
.endif
.mend

; Starts to read system RAM at the address in r1, over the Other Bus. Clobbers r0 and r2.
.macro fetch bytes,destination
        mv_s    #(bytes / 4 * WHOLE) | DMA_READ,r0
        mv_s    #destination,r2
        st_v    v0,OTHER_COMMAND
        st_s    #OTHER_COMMAND,odmacptr
.mend

.macro await_fetch scratch
        await   odmactl,DMA_BUSY,0,scratch
.mend
