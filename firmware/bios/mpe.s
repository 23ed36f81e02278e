; The calls that control other MPEs (BIOS manual, pp. 22-24), through their registers by DMA. The MPE that has the
; mini-BIOS never stops, so it is asked by packet instead. All clobber r0 to r9.

MOST_LONGS_A_LOAD = 32

; r0: an MPE. r1: an address in it. r2: the word to write there.
mpe_write_register:
	asl #MPE_SPACE_SHIFT,r0
{	add r0,r1
	mv_s #DMA_ONE_LONG | DMA_DIRECT | DMA_REMOTE,r0
}
	bra dma_linear,nop

; r0: an MPE. r1: an address in it. Returns r0, the long there.
mpe_read_register:
{	asl #MPE_SPACE_SHIFT,r0
	mv_s #LOCAL_RESULT,r2
}
{	add r0,r1
	mv_s #DMA_ONE_LONG | DMA_READ,r0
}
	ld_s rz,r9
	jsr dma_linear,nop
{	ld_s LOCAL_RESULT,r0
	jmp (r9),nop
}

; r0: an MPE. r1: an address in it. r2: the source. r3: how many bytes.
mpe_load:
	push v3,rz
	asl #MPE_SPACE_SHIFT,r0
{	add r0,r1,r12
	mv_s r2,r13
}
	add #3,r3,r14
	asr #2,r14
`more:	cmp #0,r14
{	bra le,return_from_frame,nop
	cmp #MOST_LONGS_A_LOAD,r14
	mv_s r14,r3
}
	bra le,`sized,nop
	mv_s #MOST_LONGS_A_LOAD,r3
`sized:
{	asl #16,r3,r0
	mv_s r13,r1
}
	add #DMA_READ | DMA_REMOTE,r0
{	sub r3,r14
	mv_s r12,r2
}
	add r3,>>#-2,r12
{	add r3,>>#-2,r13
	jsr dma_linear,nop
}
	bra `more,nop

; The calls below keep their MPE in r12 and their second argument in r13, and go to `mini` for the mini-BIOS's MPE.
.macro enter_frame mini
	push v3,rz
{	copy r0,r12
	mv_s #mini_bios_mpe,r0
}
{	ld_s (r0),r0
	copy r1,r13
}
	nop
	cmp r0,r12
	bra eq,mini,nop
.mend

.macro write_there address,value
	mv_s #address,r1
	mv_s value,r2
{	jsr mpe_write_register,nop
	copy r12,r0
}
.mend

.macro read_there address
	mv_s #address,r1
{	jsr mpe_read_register,nop
	copy r12,r0
}
.mend

; Waits for the word at `address` to lose the bits of `mask`. It is read by DMA once for each time that an MPE stops,
; when the host clears the alarm; so the wait itself is a plain poll, which leaves the bus alone.
.macro wait_there address,mask,is_beside_mini_bios
`look:	mv_s #LOCAL_ALARM,r0
	st_s #TRAP_SET_ALARM,TRAP
.if is_beside_mini_bios
	jsr revive_mini_bios,nop
.endif
	read_there address
	ftst #mask,r0
	bra eq,`stopped,nop
	wait_for_clear LOCAL_ALARM,0,1,r0
	bra `look,nop
`stopped:
.mend

.macro ask_mini_bios request
	mv_s #request,r5
{	copy r13,r0
	mv_s r12,r4
}
	jsr comm_send_direct,nop
.mend

; A DMA error would raise its exception again, so that is cleared first.
.macro clear_exceptions
	read_there MDMACTL_AT
	ftst #DMA_ERRORS,r0
	bra eq,`no_error,nop
	and #DMA_ERRORS | DMA_PRIORITY,r0,r3
	write_there MDMACTL_AT,r3
`no_error:
	write_there EXCEPCLR_AT,#EXCEPTION_ALL
.mend

; r0: an MPE. r1: where to start it. Its rz is 0, so that a return stops it.
mpe_run:
	enter_frame run_beside_mini_bios
	write_there MPECTL_AT,#MPE_GO_CLEAR
	clear_exceptions
	write_there EXCEPHALTEN_AT,#EXCEPTION_ALL
	write_there INTCTL_AT,#MASK_BOTH
	write_there SP_AT,#DTRAM + $1000
	write_there RZ_AT,#0
	write_there PCFETCH_AT,r13
	write_there MPECTL_AT,#MPE_GO
return_from_frame:
	pop v3,rz
	nop
	rts nop

; A program's fault halts the whole MPE. If that has happened, ends the program with -1, and lets the mini-BIOS and the
; audio library go on. For MPE r12. Clobbers r14.
revive_mini_bios:
	ld_s rz,r14
	nop
	read_there MPECTL_AT
	ftst #MPE_GO,r0
	jmp ne,(r14),nop
	clear_exceptions
	write_there mini_running,#0
	write_there mini_result,#-1
	write_there PCFETCH_AT,#mini_rest
	write_there MPECTL_AT,#MPE_GO
	jmp (r14),nop

run_beside_mini_bios:
	jsr revive_mini_bios,nop
	write_there mini_running,#1
	ask_mini_bios MINI_RUN
	bra return_from_frame,nop

; r0: an MPE.
mpe_stop:
	enter_frame stop_beside_mini_bios
	write_there MPECTL_AT,#MPE_GO_CLEAR
	bra return_from_frame,nop

; The request may wait behind the mixer, and must not outlive this call to stop a later program.
stop_beside_mini_bios:
	jsr revive_mini_bios,nop
	write_there mini_stopping,#1
	ask_mini_bios MINI_STOP
	wait_there mini_stopping,1,1
	bra return_from_frame,nop

wait_beside_mini_bios:
	wait_there mini_running,1,1
	read_there mini_result
	bra return_from_frame,nop

; r0: an MPE. Waits for it to stop. Returns r0: its r0, or -1 if an exception other than halt stopped it.
mpe_wait:
	enter_frame wait_beside_mini_bios
	wait_there MPECTL_AT,MPE_GO,0
	read_there EXCEPSRC_AT
	and #~EXCEPTION_HALT,r0,r0
{	bra ne,`failed,nop
	copy r12,r0
}
	read_there R0_AT
	bra return_from_frame,nop
`failed:
	st_s #TRAP_EXCEPTION_SEEN,TRAP
{	mv_s #-1,r0
	bra return_from_frame,nop
}
