; The Comm Bus calls (BIOS manual, pp. 17-19). A packet in memory need only lie on a word.

.macro load_packet from
{	ld_s (from),r0
	add #4,from
}
{	ld_s (from),r1
	add #4,from
}
{	ld_s (from),r2
	add #4,from
}
	ld_s (from),r3
.mend

.macro store_packet to
{	st_s r0,(to)
	add #4,to
}
{	st_s r1,(to)
	add #4,to
}
{	st_s r2,(to)
	add #4,to
}
	st_s r3,(to)
.mend

	.align 32		; so that no instruction miss falls just after the store to commxmit, and repeats it
; r0: the target. r1: the packet. Clobbers r0 to r6.
comm_send:
{	copy r1,r2
	mv_s #0,r1
}
; r0: the target. r1: the info. r2: the packet. Clobbers r0 to r6.
comm_send_info:
{	copy r0,r4
	mv_s r1,r5
}
	copy r2,r6
	load_packet r6
	nop			; the stack may not be touched just after a miss
; v0: the packet. r4: the target. r5: the info. Keeps every register, as the SDK's M3DL expects.
comm_send_direct:
	push v1
	push v2
	send_packet MASK_BOTH
	pop v2
{	pop v1
	rts nop
}

; Returns r0: 0 if a packet is queued, else -1. Clobbers r1.
comm_query:
	mv_s #comm_taken,r0
	mv_s #comm_put,r1
	ld_s (r0),r0
	ld_s (r1),r1
	nop
{	cmp r0,r1
	mv_s #0,r0
}
	rts ne,nop
{	rts nop
	mv_s #-1,r0
}

; Waits for a packet. Returns it in v0, the sender in r4 and the info in r5. Clobbers r6 and r7; M3DL keeps v2 across it.
comm_recv:
	mv_s #comm_taken,r6
	mv_s #comm_put,r1
	ld_s (r6),r7
`empty:	ld_s (r1),r0
	nop
	cmp r0,r7
	bra eq,`empty,nop
	queue_entry comm_queue,COMM_QUEUE_ORDER,r7,r0
{	ld_s (r0),r4
	add #4,r0
}
{	ld_s (r0),r5
	add #12,r0
}
{	ld_v (r0),v0
	add #1,r7
}
{	st_s r7,(r6)
	rts nop
}

; As comm_recv_info, but returns -1 at once if there is no packet.
comm_recv_info_query:
{	copy r0,r10
	mv_s r1,r11
}
	ld_s rz,r29
	jsr comm_query,nop
	cmp #0,r0
	jmp ne,(r29),nop
	bra receive_into_memory,nop

; r0: where to store the info, or 0. r1: where to store the packet. Returns r0, the sender. Clobbers r1 to r11, r29.
comm_recv_info:
{	copy r0,r10
	mv_s r1,r11
}
	ld_s rz,r29
receive_into_memory:
	jsr comm_recv,nop
	store_packet r11
{	cmp #0,r10
	mv_s r4,r0
}
	jmp eq,(r29),nop
{	st_s r5,(r10)
	jmp (r29),nop
}

; r0: the target. r1: the packet, which the answer replaces. Returns r0, the target. Clobbers r1 to r11, r29.
comm_send_recv:
	mv_s #0,r2
; The same, with the info in r2.
comm_send_recv_info:
	mv_s #comm_awaited,r10
{	st_s r0,(r10)
	copy r1,r11
}
{	copy r2,r1
	mv_s r11,r2
}
	ld_s rz,r29
	jsr comm_send_info,nop
`unanswered:
	ld_s (r10),r0
	nop
	cmp #0,r0
	bra pl,`unanswered,nop
	mv_s #comm_answer,r0
	ld_v (r0),v0
	nop
	store_packet r11
{	jmp (r29),nop
	copy r4,r0
}
