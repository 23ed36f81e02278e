; The mini-BIOS (BIOS manual, pp. 26-28). It shares 4 KB of each of an MPE's RAMs, from MINI_OFFSET on, with the SDK's
; audio library, and leaves the rest to a program.
;
; The level 2 handler only moves packets from the port to an inbox, so that the port is free while sound is mixed.
; The level 1 handler calls the mixer, and hands out the inbox: to the audio library, to the BIOS's requests, or to
; the program's hook or mailbox.

; The audio library's first two words point to its handlers.
AUDIO_HANDLER = DTRAM + MINI_OFFSET
AUDIO_PACKET_HANDLER = AUDIO_HANDLER + 4
AUDIO_PACKETS = $a0		; to $af, in comminfo
MINI_RUN = $c2
MINI_STOP = $c3

MINI_STACK = DTRAM + MINI_OFFSET + $c00
INBOX_ORDER = 4
MAILBOX_ORDER = 3

	.segment no_audio
	.origin AUDIO_HANDLER
	.dc.s 0,0

	.segment mini_data
	.origin MINI_STACK
mini_command:	.ds.s 4
inbox_taken:	.dc.s 0
inbox_put:	.dc.s 0
mailbox_taken:	.dc.s 0
mailbox_put:	.dc.s 0
mini_running:	.dc.s 0
mini_stopping:	.dc.s 0		; a request to stop has yet to be seen
mini_result:	.dc.s 0
mini_hook:	.dc.s post_to_mailbox
	.align.v
inbox:		.ds.b QUEUE_ENTRY_BYTES << INBOX_ORDER
mailbox:	.ds.b QUEUE_ENTRY_BYTES << MAILBOX_ORDER

	.segment mini_code
	.origin IRAM + MINI_OFFSET + $b00
	.nocache
mini_start:
	st_s #mini_interrupt,intvec1
	st_s #mini_level_2,intvec2
	st_s #INT_COMMRECV,inten2sel
	st_s #1 << INT_EXCEPTION | 1 << INT_SOFTWARE,inten1
	st_s #EXCEPTION_ALL & ~EXCEPTION_HALT,excephalten
mini_rest:
	st_s #MINI_STACK,sp
	st_s #UNMASK_ALL,intctl
mini_idle:
	bra mini_idle,nop

program_returned:
	halt
	bra program_returned,nop

; Stores v0 and v1 as entry number `count` of a ring, and counts it in `put`.
.macro put_entry ring,order,count,put,entry
	queue_entry ring,order,count,entry
{	st_v v0,(entry)
	add #16,entry
}
{	st_v v1,(entry)
	add #1,count
}
	st_s count,put
.mend

; A full inbox masks this handler, and senders retry.
mini_level_2:
	push v0
	push v1
	push r8,cc,rzi2,rz
	take_packet packet_moved
	ld_s inbox_put,r2
	ld_s inbox_taken,r8
	put_entry inbox,INBOX_ORDER,r2,inbox_put,r3
{	st_s #1 << INT_SOFTWARE,intsrc
	sub r8,r2
}
	cmp #1 << INBOX_ORDER,r2
	bra lt,packet_moved,nop
	st_s #MASK_LEVEL_2,intctl
packet_moved:
	pop r8,cc,rzi2,rz
	pop v1
{	pop v0
	rti (rzi2),nop
}

; The routines that it calls may use v0 to v2. They find the interrupted r12, cc, rzi1 and rz on top of the stack.
SAVED_R0 = 48
mini_level_1:
	push v0
	push v1
	push v2
	push r12,cc,rzi1,rz
	st_s #1 << INT_SOFTWARE,intclr
`inbox:	ld_v inbox_taken,v2
	nop
	cmp r8,r9
	bra eq,`empty,nop
	jsr hand_out_packet,nop
	bra `inbox,nop
`empty:	ld_s intsrc,r12
	ld_s inten1,r0
	ld_s AUDIO_HANDLER,r1
	and r0,r12
	btst #INT_AUDIO,r12
	jsr ne,(r1),nop
	btst #INT_EXCEPTION,r12
	jsr ne,end_program,nop
	; The program may have just seen that no command was pending.
	jsr wait_until_none_pending,nop
	pop r12,cc,rzi1,rz
	pop v2
{	pop v1
	rti (rzi1)
}
	pop v0
	nop

; Takes entry r8 from the inbox, and goes to its handler with the sender in r0, the info in r1 and the packet in v1.
hand_out_packet:
	queue_entry inbox,INBOX_ORDER,r8,r9
{	ld_v (r9),v0
	add #16,r9
}
{	ld_v (r9),v1
	add #1,r8
}
	st_s r8,inbox_taken
	st_s #MASK_LEVEL_2 >> 1,intctl
{	ld_s mini_hook,r3
	cmp #BIOS_MPE,r0
}
	ld_s AUDIO_PACKET_HANDLER,r2
{	jmp ne,(r3),nop
	cmp #MINI_RUN,r1
}
{	bra eq,start_program,nop
	cmp #MINI_STOP,r1
}
{	bra eq,stop_program,nop
	and #-16,r1,r8
}
	cmp #AUDIO_PACKETS,r8
{	jmp ne,(r3),nop
	cmp #0,r2
}
	jmp ne,(r2),nop
	rts nop

; Makes the handler return to r4.
start_program:
	pop v0
	nop
	mv_s #program_returned,r3
return_to_r4:
	copy r4,r2
{	push v0
	rts nop
}

stop_program:
	st_s #0,mini_stopping
; The program has halted.
end_program:
	st_s #EXCEPTION_HALT,excepclr
	st_s #1 << INT_EXCEPTION,intclr
	ld_s sp,r4
	pop v0
	add #SAVED_R0,r4
	ld_s (r4),r5
	st_s #0,mini_running
	st_s r5,mini_result
	st_s #TRAP_RING_ALARM,TRAP
{	mv_s #mini_rest,r4
	bra return_to_r4,nop
}

; The default hook. A packet that finds the mailbox full is lost.
post_to_mailbox:
	ld_v inbox_taken,v2
	nop
	sub r10,r11,r8
	cmp #1 << MAILBOX_ORDER,r8
	rts eq,nop
	put_entry mailbox,MAILBOX_ORDER,r11,mailbox_put,r8
	rts nop

; As mini_receive, but returns -1 in r4 at once if there is no packet.
mini_query:
	ld_v inbox_taken,v0
	nop
{	cmp r2,r3
	mv_s #-1,r4
}
	rts eq,nop
; Waits for a packet. Returns it in v0, the sender in r4 and the info in r5.
mini_receive:
	ld_v inbox_taken,v0
	nop
	cmp r2,r3
	bra eq,mini_receive,nop
	queue_entry mailbox,MAILBOX_ORDER,r2,r0
{	push v2
	add #1,r2,r8
}
{	ld_s (r0),r4
	add #4,r0
}
{	ld_s (r0),r5
	add #12,r0
}
	ld_v (r0),v0
	st_s r8,mailbox_taken
{	pop v2
	rts nop
}

; v0: a packet. r4: the target. r5: the info. The manual lets it change r0 to r7, but the SDK's MGL keeps r6 across it.
mini_send:
	push v1
	push v2
	send_packet MASK_LEVEL_1
	pop v2
{	pop v1
	rts nop
}

; r0: a routine to be given each packet for the program. Returns r0, the one before. Clobbers r1.
mini_set_hook:
	ld_s mini_hook,r1
	st_s r0,mini_hook
{	rts nop
	copy r1,r0
}

; The audio library's DMA. r0: how many words. r1: the base address. r2: the local one. Clobbers r0 and r3.
mini_read_and_wait:
{	mv_s #-1,r3
	bra read,nop
}
mini_read:
	mv_s #0,r3
read:	asl #16,r0
	rts eq,nop
{	add #DMA_READ,r0
	bra transfer,nop
}
mini_write_and_wait:
{	mv_s #-1,r3
	bra write,nop
}
mini_write:
	mv_s #0,r3
write:	asl #16,r0
transfer:
	push v1,rz
{	jsr wait_until_none_pending,nop
	mv_s #mini_command,r6
}
{	st_v v0,(r6)
	cmp #0,r1
}
{	bra mi,`chosen,nop
	mv_s #ODMACTL_AT + CPTR_OFFSET,r5
}
	mv_s #MDMACTL_AT + CPTR_OFFSET,r5
`chosen:
{	st_s r6,(r5)
	sub #CPTR_OFFSET,r5
}
	cmp #0,r3
	bra eq,transfer_done,nop
wait_for_bus:
	wait_for_clear (r5),0,5,r4
transfer_done:
	pop v1,rz
	nop
	rts nop

mini_wait_other:
	push v1,rz
{	mv_s #ODMACTL_AT,r5
	bra wait_for_bus,nop
}
mini_wait_main:
	push v1,rz
{	mv_s #MDMACTL_AT,r5
	bra wait_for_bus,nop
}

; Clobbers r4 and r5.
wait_until_none_pending:
	ld_s odmactl,r4
	ld_s mdmactl,r5
	nop
	or r5,r4
	btst #DMA_PENDING_BIT,r4
	bra ne,wait_until_none_pending,nop
	rts nop

; The audio library calls the first six by address. Programs find the rest below intvec1.
	.segment mini_table
	.origin IRAM + MINI_OFFSET + $fc8
	.nocache
	jmp mini_read,nop
	jmp mini_read_and_wait,nop
	jmp mini_write,nop
	jmp mini_write_and_wait,nop
	jmp mini_wait_other,nop
	jmp mini_wait_main,nop
	jmp mini_set_hook,nop
	jmp mini_send,nop
	jmp mini_query,nop
	jmp mini_receive,nop
{	mv_s #5,r0		; the number of entries for programs
	rts nop
}
mini_interrupt:
	jmp mini_level_1,nop
