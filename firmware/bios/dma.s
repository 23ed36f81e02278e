; The DMA calls (BIOS manual, pp. 15-16). Handlers may call them too, so the one command buffer is filled with
; interrupts masked, and they stay so until the bus has read it.

; r0: flags. r1: the base address, which chooses the bus. r2: the internal address.
; Both keep every register, as the SDK's synthesiser library expects.
dma_linear:
{	push v1
	cmp #0,r1
}
{	bra mi,run_command,nop
	mv_s #ODMACTL_AT,r5
}
	bra on_main_bus,nop
; r0: flags. r1: the base address. r2, r3: X and Y. r4: the internal address.
dma_bilinear:
	push v1
on_main_bus:
	mv_s #MDMACTL_AT,r5
run_command:
	mask_interrupts MASK_BOTH,r6
	wait_for_clear (r5),DMA_PENDING_BIT,1,r7
	st_v v0,LOCAL_COMMAND
	st_s r4,LOCAL_COMMAND + 16
{	mv_s #LOCAL_COMMAND,r4
	add #CPTR_OFFSET,r5,r7
}
	st_s r4,(r7)
	wait_for_clear (r5),DMA_PENDING_BIT,1,r7
	st_s r6,intctl
	wait_for_clear (r5),0,5,r7
{	pop v1
	rts nop
}

; r0: the address of mdmactl or odmactl. Waits until that bus has finished this MPE's commands. Clobbers r1.
dma_wait:
	wait_for_clear (r0),0,5,r1
	rts nop

; r0: the address of mdmactl or odmactl. r1: a command in local RAM. r2: whether to wait for it. Clobbers r1, r3, r6.
dma_do:
	mask_interrupts MASK_BOTH,r6
	wait_for_clear (r0),DMA_PENDING_BIT,1,r3
	add #CPTR_OFFSET,r0,r3
{	st_s r1,(r3)
	cmp #0,r2
}
{	st_s r6,intctl
	bra ne,dma_wait,nop
}
	rts nop
