; The calls that bring in code (BIOS manual, pp. 9, 20-21 and 24). The host places it, and the caches are emptied here.
; All clobber r0 to r11, r29 and rc0.

LOAD_AND_RUN = 1

; r0: an MPE. r1: a file in memory. r2: flags. Returns r0, the entry point or 0.
mem_load_coff_x:
	push v3,rz
{	copy r0,r12
	mv_s r1,r13
}
{	jsr dcache_sync,nop
	copy r2,r14
}
{	copy r12,r0
	mv_s r13,r1
}
	st_s #TRAP_LOAD_FROM_MEMORY,TRAP
	jsr forget_old_code,nop
	cmp #0,r0
{	bra eq,return_from_frame,nop
	ftst #LOAD_AND_RUN,r14
}
{	bra eq,return_from_frame,nop
	cmp #BIOS_MPE,r12
}
	bra ne,`elsewhere,nop
	pop v3,rz
	jmp (r0),nop
`elsewhere:
{	copy r0,r1
	mv_s r12,r0
}
	jsr mpe_run,nop
`stopped:
	halt
	bra `stopped,nop

; r0: a file's name. Returns r0, 0 or an error.
stream_load_coff:
	st_s #TRAP_STREAM_LOAD,TRAP
	bra forget_old_code,nop

; r0: an entry of the jump table. r1: a routine for it. Returns r0, the routine before.
patch_jumptable:
	mv_s #far_jump,r2
	mv_s #replaced_entries,r3
	st_s #TRAP_PATCH_TABLE,TRAP
; Empties both caches, and keeps r0.
forget_old_code:
	push v3,rz
{	copy r0,r12
	mv_s #-1,r0
}
{	jsr cache_config_x,nop
	copy r0,r1
}
{	bra return_from_frame,nop
	copy r12,r0
}

	.align 8
far_jump:
	jmp BIOS_TABLE,nop

; r0: a C function. r1: its argument. r2: the top of its stack. Returns r0, the MPE that it was given, or -1.
mpe_alloc_thread:
	push v3,rz
{	copy r2,r3
	mv_s r1,r2
}
{	copy r0,r1
	mv_s #MPE_HAS_CACHES,r0
}
	st_s #TRAP_MPE_ALLOC,TRAP
	copy r0,r12
	jsr pl,mpe_run_thread,nop
{	bra return_from_frame,nop
	copy r12,r0
}

; r0: an MPE with caches. r1: a C function. r2: its argument. r3: the top of its stack. Returns r0, 1 or 0.
mpe_run_thread:
	push v3,rz
	mv_v v0,v3
	jsr dcache_sync,nop	; the argument may point to what is still in this cache
	mv_v v3,v0
	st_s #TRAP_PREPARE_THREAD,TRAP
	cmp #0,r0
{	bra eq,return_from_frame,nop
	mv_s #thread,r1
}
{	jsr mpe_run,nop
	copy r12,r0
}
{	bra return_from_frame,nop
	mv_s #1,r0
}

; Runs on the thread's MPE, with the function in r1. What it wrote is in memory by the time that _MPEWait returns.
thread:
	jsr (r1),nop
{	jsr dcache_sync,nop
	copy r0,r12
}
	copy r12,r0
`ended:	halt
	bra `ended,nop
