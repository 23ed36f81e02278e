; The guest's side of the media calls (BIOS manual, pp. 54-55).

; Makes the callbacks for the blocks that have come. For the timer interrupt: clobbers what a C function may, and r30.
collect_media:
	ld_s rz,r30
`more:	st_s #TRAP_COLLECT_MEDIA,TRAP
	copy r2,r8
	jmp eq,(r30),nop
	jsr call_routine,nop
	bra `more,nop

; A callback. r0: the status. Leaves that in media_waiting if it is an error, and else 0. Clobbers r1.
spinwait:
	asr #30,r0,r1
	add #1,r1
	bra eq,`failed,nop
	mv_s #0,r0
`failed:
	mv_s #media_waiting,r1
{	st_s r0,(r1)
	rts nop
}
