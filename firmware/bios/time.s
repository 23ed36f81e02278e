; The calls that wait for time to pass (BIOS manual, pp. 40 and 52). They clobber r1 to r3.

; r0: how many fields to wait; 0 waits until the last change to the display shows, and less than 0 not at all.
; Returns r0, the field count.
vid_sync:
	mv_s #field_count,r1
	mv_s #field_wanted,r2
{	ld_s (r1),r3
	cmp #0,r0
}
	bra gt,wait_for_more,nop
{	bra eq,wait_for_count,nop
	ld_s (r2),r2
}
{	rts nop
	copy r3,r0
}

; r0: how many milliseconds to wait.
time_to_sleep:
	st_s #TRAP_TICKS_TO_SLEEP,TRAP
	mv_s #tick_count,r1
	ld_s (r1),r3
	nop

; Waits for the counter at r1, which holds r3, to rise by r0.
wait_for_more:
	add r0,r3,r2
; Waits for the counter at r1 to reach r2, and returns it in r0.
wait_for_count:
	ld_s (r1),r0
	nop
	cmp r2,r0
	bra mi,wait_for_count,nop
	rts nop
