; MPE 3's interrupt handlers (BIOS manual, pp. 11-13). A program's routine may use v0 to v2, r29, rc0 and rc1.

; Saves those, v7 and acshift. Local RAM has little stack, so the rest goes on the BIOS's own, unless it is in use.
; A load that misses the cache during Main Bus DMA can get wrong data (Architecture manual, p. 377), so that ends first.
.macro enter_handler rzi
	push v0
	push v1
	push v2
	push r29,cc,rzi,rz
	wait_for_clear mdmactl,0,5,r0
	ld_s sp,r0
	ld_s rc0,r1
	ld_s rc1,r2
{	ld_s acshift,r3
	cmp #0,r0
}
	bra mi,`nested,nop
	st_s #HANDLER_STACK,sp
	push v7
	mv_s #HANDLER_STACK - HANDLER_PUSH_BYTES,r31
	bra `saved,nop
`nested:
	push v7
`saved:	push v0
	st_s #0,acshift
.mend

.macro leave_handler rzi
	pop v0
	pop v7
	nop			; this stack is cached, and a register may not be touched just after a miss
	st_s r1,rc0
	st_s r2,rc1
	st_s r3,acshift
	st_s r0,sp
	pop r29,cc,rzi,rz
	pop v2
{	pop v1
	rti (rzi)
}
	pop v0
	nop
.mend

; Waits until the bus has none of the low `count` bits from `first`, and puts its priority back. Clobbers r1.
.macro restore_dma register,first,count,was
	wait_for_clear register,first,count,r1
	ld_s register,r1
	and #DMA_PRIORITY,was,was
	and #DMA_PRIORITY,r1,r1
	cmp r1,was
	bra eq,`same,nop
	st_s was,register
`same:
.mend

.macro count_up counter
	mv_s #counter,r0
	ld_s (r0),r1
	nop
	add #1,r1
	st_s r1,(r0)
.mend

; Serves the highest source that is pending, until there is none. r28 holds its number.
level_1:
	enter_handler rzi1
next_source:
	ld_s intsrc,r0
	ld_s inten1,r1
	nop
	and r1,r0
	bra eq,level_1_done,nop
{	bra mi,video_interrupt,nop
	msb r0,r28
}
	sub #1,r28
	cmp #INT_TIMER0,r28
	bra eq,timer_interrupt,nop

	jsr call_vector,nop
	bra ne,next_source,nop
	; Nobody will clear a source that has no routine.
{	neg r28
	mv_s #1,r0
}
	ls >>r28,r0,r0
{	st_s r0,intclr
	bra next_source,nop
}

video_interrupt:
	st_s #1 << INT_VIDEO,intclr
	count_up field_count
	st_s #TRAP_REFRESH_PADS,TRAP
{	jsr call_vector,nop
	mv_s #INT_VIDEO,r28
}
	bra next_source,nop

timer_interrupt:
	st_s #1 << INT_TIMER0,intclr
	count_up tick_count
	mv_s #media_busy,r0
	ld_s (r0),r0
	nop
	cmp #0,r0
	jsr ne,collect_media,nop
	jsr call_vector,nop
	bra next_source,nop

level_1_done:
	mv_s #exit_hook,r8
	ld_s (r8),r8
	nop
	cmp #0,r8
	jsr ne,call_routine,nop
	leave_handler rzi1

; r0: a routine to call each time that the level 1 handler is about to return, or 0. Returns r0, the one before.
set_isr_exit_hook:
	mv_s #exit_hook,r1
{	ld_s (r1),r0
	copy r0,r2
}
{	st_s r2,(r1)
	rts nop
}

; Calls the program's routine for source r28. Returns with z set if there is none. Clobbers r30.
call_vector:
	mv_s #vectors,r0
{	ld_s rz,r30
	add r28,>>#-2,r0
}
	ld_s (r0),r8
	nop
	cmp #0,r8
	rts eq,nop
	jsr call_routine,nop
{	jmp (r30),nop
	cmp #0,r30
}

; Calls the program's routine at r8 with v0 and v1, and returns its r0. The interrupted code may be half way through
; setting up a send or a transfer, so the Comm Bus and DMA registers are put back (BIOS manual, p. 12), and no command
; is left pending.
was_commctl = r12
was_comminfo = r13
was_mdmactl = r14
was_odmactl = r19		; beside the first three words of commxmit, since a store to the fourth sends
call_routine:
	push v3,rz
	push v4
	ld_v commxmit,v4
	ld_s commctl,was_commctl
	ld_s comminfo,was_comminfo
	ld_s mdmactl,was_mdmactl
	ld_s odmactl,was_odmactl
	jsr (r8),nop

	ld_v commxmit,v1
	ld_s commctl,r1
{	ld_s comminfo,r2
	eor r16,r4
}
	eor r17,r5
	eor r18,r6
	eor was_commctl,r1,r3
	eor was_comminfo,r2
	and #COMM_SETTINGS,r3,r3
	bits #7,>>#0,r2
	or r5,r4
	or r6,r4
	or r3,r2
	or r4,r2
	bra ne,`restore_comm,nop
`dma:	restore_dma mdmactl,0,5,was_mdmactl
	restore_dma odmactl,DMA_PENDING_BIT,1,was_odmactl
	pop v4
	pop v3,rz
	nop
	rts nop

`restore_comm:
	wait_for_clear commctl,COMM_SENDING_BIT,1,r2
	and #1 << COMM_INTERRUPTED_FAILURE_BIT,r1,r1
{	st_s r16,commxmit0
	or was_commctl,r1
}
	st_s r17,commxmit1
	st_s r18,commxmit2
	st_s was_comminfo,comminfo
{	st_s r1,commctl
	bra `dma,nop
}

; A packet has come. It is put in the queue's spare entry, r28, and offered to each of the program's handlers, r30.
; If none takes it, the entry joins the queue.
level_2:
	enter_handler rzi2
	.align 32,nop		; so that no instruction miss falls just after the load of commrecv, and repeats it
	take_packet level_2_done
	nop
	mv_s #comm_awaited,r2
	ld_s (r2),r3
	nop
	cmp r0,r3
	bra eq,answer_has_come,nop

	mv_s #comm_put,r2
	ld_s (r2),r2
	nop
	queue_entry comm_queue,COMM_QUEUE_ORDER,r2,r28
{	st_v v0,(r28)
	add #16,r28,r2
}
	st_v v1,(r2)
	mv_s #comm_handlers,r30
next_handler:
{	ld_s (r30),r8
	add #16,r28,r2
}
{	ld_v (r2),v1
	add #4,r30
}
{	ld_v (r28),v0
	cmp #0,r8
}
	bra eq,queue_packet,nop
	jsr call_routine,nop
	add #1,r0
	bra ne,next_handler,nop
level_2_done:
	leave_handler rzi2

answer_has_come:
	mv_s #comm_answer,r3
	st_v v1,(r3)
	mv_s #-1,r3
{	st_s r3,(r2)
	bra level_2_done,nop
}

queue_packet:
	mv_s #comm_taken,r2
	mv_s #comm_put,r3
	ld_s (r3),r1
	ld_s (r2),r0
	add #1,r1
	sub r0,r1,r0
	cmp #1 << COMM_QUEUE_ORDER,r0
	bra eq,`full,nop
{	st_s r1,(r3)
	bra level_2_done,nop
}
`full:	count_up lost_packets
	bra level_2_done,nop
