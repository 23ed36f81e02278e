; The BIOS's variables. The host finds those that it needs by name.

; MPE 3's data RAM above the cache: the program's 128 bytes of `intdata`, its scratch area, the BIOS's DMA buffers, and
; then the stack.
LOCAL_SCRATCH = DTRAM + $c80
LOCAL_SCRATCH_BYTES = 512
LOCAL_COMMAND = LOCAL_SCRATCH + LOCAL_SCRATCH_BYTES
LOCAL_RESULT = LOCAL_COMMAND + 20
LOCAL_ALARM = LOCAL_RESULT + 4

COMM_QUEUE_ORDER = 6
COMM_HANDLERS = 16
HANDLER_STACK = $80770000
HANDLER_PUSH_BYTES = $800	; for push and pop; the C stack is below

; The SDK's libraries know these by address.
	.segment shared
	.origin BIOS_TABLE + $800
environ:	.dc.s environment
media_waiting:	.dc.s 0
lost_packets:	.dc.s 0

	.segment variables
	.origin $80762000
field_count:	.dc.s 0
field_wanted:	.dc.s 0		; the first field to show the last change to the display
tick_count:	.dc.s 0
media_busy:	.dc.s 0		; a read or a write is unfinished
exit_hook:	.dc.s 0
mini_bios_mpe:	.dc.s -1
comm_taken:	.dc.s 0
comm_put:	.dc.s 0
comm_awaited:	.dc.s -1	; the id whose answer _CommSendRecv waits for
	.align.v
comm_answer:	.ds.s 4
comm_handlers:	.ds.s COMM_HANDLERS + 1	; ends with 0
	.align 32
vectors:	.ds.s 32
controllers:	.ds.s 4 * 9
	.align 32
comm_queue:	.ds.b QUEUE_ENTRY_BYTES << COMM_QUEUE_ORDER
	.align 32
replaced_entries:	.ds.b 8 * 151	; where _PatchJumptable moves a trap

; The SDK's start-up code patches versions 1.0.31 to 1.3, and leaves this one alone.
bios_info:	.dc.w 2,0,0,0
		.dc.s bios_name,bios_date,0
environment:	.dc.s 0
bios_name:	.asciiz "Aries BIOS 2.0.0"
bios_date:	.asciiz ""

	.segment code

; Returns r0, the address of the version record.
bios_get_info:
{	rts nop
	mv_s #bios_info,r0
}

; r0: where to store the size, or 0. Returns r0, the scratch area. Clobbers r1.
mem_local_scratch:
{	cmp #0,r0
	mv_s #LOCAL_SCRATCH_BYTES,r1
}
	bra eq,`sized,nop
	st_s r1,(r0)
`sized:
{	rts nop
	mv_s #LOCAL_SCRATCH,r0
}
