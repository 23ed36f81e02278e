; Counts its runs in the first block of flash, and copies the count to the parental level.
; Exits with the level that it found, times 16, plus the new count.
	.include "../../../firmware/bios.i"

FLASH = 4
READ_WRITE = 2
AT_END = $40000000
BLOCK = $80200000

; Moves the block through the handle in r12, and waits until it has gone.
.macro move_block call
	mv_s #0,r0
	mv_s #is_done,r13
	st_s r0,(r13)
	copy r12,r0
	mv_s #AT_END,r1
	mv_s #0,r2
	mv_s #1,r3
	mv_s #BLOCK,r4
	mv_s #on_done,r5
	jsr call,nop
`wait:	ld_s (r13),r0
	nop
	cmp #0,r0
	bra eq,`wait,nop
.mend

	.text
	.origin $80010000
	.cache
	mv_s #FLASH,r0
	mv_s #0,r1
	mv_s #READ_WRITE,r2
	mv_s #0,r3
	jsr _MediaOpen,nop
	copy r0,r12
	move_block _MediaRead
	mv_s #BLOCK,r14
	ld_s (r14),r15
	nop
	add #1,r15
	st_s r15,(r14)
	move_block _MediaWrite
	jsr _GetParentalControl,nop
	copy r0,r16
	copy r15,r0
	jsr _SetParentalControl,nop
	jsr _StoreSystemSettings,nop
	add r16,>>#-4,r15
	copy r15,r0
	jsr _BiosExit,nop

on_done:
	mv_s #is_done,r0
{	st_s r0,(r0)
	rts nop
}

	.align 4
is_done: .dc.s 0
