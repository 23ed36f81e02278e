; The cache calls (BIOS manual, pp. 29-31). They walk the tags and write lines back by DMA, as a program could.

TAG_VALID = 1
TAG_DIRTY = 2
TAG_DIRTY_BIT = 1
CACHE_STATE_BIT = 28
MPE_3_ITAGS = 128

flags = r0		; these three are a DMA command
line = r1
local = r2
tag = r3
tag_at = r4
bus = r5
masks = r6
line_bytes = r7
first = r8
beyond = r9
kept = r10
local_end = r11

; Writes every dirty line back, and empties the cache. These four clobber r0 to r11 and r29.
dcache_flush:
{	sub first,first
	mv_s #-1,beyond
}
{	sub kept,kept
	mv_s #1,flags
	bra walk_tags,nop
}

; Writes every dirty line back.
dcache_sync:
{	sub r0,r0
	mv_s #-1,r1
}
; Writes back the dirty lines that hold addresses from r0 up to r1.
dcache_sync_region:
{	copy r0,first
	mv_s r1,beyond
}
	mv_s #1,flags
{	mv_s #~TAG_DIRTY,kept
	bra walk_tags,nop
}

; Forgets the lines that hold addresses from r0 up to r1, dirty or not.
dcache_invalidate_region:
{	copy r0,first
	mv_s r1,beyond
}
{	sub kept,kept
	mv_s #0,flags
}

; For each line from `first` up to `beyond`: writes it back if it is dirty and `flags` is 1, and leaves the `kept`
; bits of its tag.
walk_tags:
	mask_interrupts MASK_BOTH,masks
	wait_for_clear dcachectl,CACHE_STATE_BIT,3,tag
	ld_s dcachectl,tag
	nop
	and #3,tag,r1
{	neg r1
	mv_s #16,line_bytes
}
{	ls >>r1,line_bytes,line_bytes
	mv_s tag,local_end
}
	bits #2,>>#8,local_end
	bits #1,>>#4,tag
	add #10,tag
{	neg tag
	mul line_bytes,flags,>>#-14,flags
}
	add #1,local_end
{	ls >>tag,local_end,local_end
	mv_s #DTRAM,local
}
{	add local,local_end
	mv_s #DTAGS,tag_at
}
	sub line_bytes,#0,r1
	and r1,first

`line:	ld_s (tag_at),tag
	nop
	and #-16,tag,line
	cmp first,line
{	bra cs,`next,nop
	cmp beyond,line
}
{	bra cc,`next,nop
	and kept,tag,r29
}
{	st_s r29,(tag_at)
	btst #TAG_DIRTY_BIT,tag
}
{	bra ne,`dirty,nop
	cmp #0,flags
}
`next:	add line_bytes,local
	cmp local_end,local
{	bra lt,`line,nop
	add #4,tag_at
}
{	st_s masks,intctl
	rts nop
}

`dirty:
{	bra eq,`next,nop
	cmp #0,line
	mv_s #ODMACTL_AT,bus
}
	bra mi,`write,nop
	mv_s #MDMACTL_AT,bus
`write:	wait_for_clear (bus),DMA_PENDING_BIT,1,r29
	mv_s #LOCAL_COMMAND,tag
{	st_v v0,(tag)
	add #CPTR_OFFSET,bus,r29
}
	st_s tag,(r29)
	wait_for_clear (bus),0,5,r29
	bra `next,nop

; r0: 0 for Aries 2's speed and caches, 1 for Aries 3's. Returns r0, the old mode or -1. Clobbers as cache_config_x.
compatibility_mode:
	st_s #TRAP_COMPATIBILITY_MODE,TRAP
	cmp #0,r0
	rts mi,nop
	push v3,rz
{	copy r0,r12
	mv_s #-1,r0
}
	jsr cache_config_x,nop
{	copy r12,r0
	bra return_from_frame,nop
}

; r0: dcachectl. r1: icachectl. -1 leaves one as it is. Empties both caches. Clobbers r0 to r11, r29 and rc0.
cache_config_x:
	push v3,rz
{	copy r0,r12
	mv_s r1,r13
}
	mask_interrupts MASK_BOTH,r14
	jsr dcache_flush,nop
	add #1,r12,r0
{	bra eq,`data_set,nop
	add #1,r13,r0
}
	st_s r12,dcachectl
`data_set:
	bra ne,`code_chosen,nop
	ld_s icachectl,r13
`code_chosen:
	st_s #MPE_3_ITAGS - 1,rc0
	mv_s #ITAGS,r9
	mv_s #ICACHECTL_AT,r10
	mv_s #LOCAL_COMMAND,r11
	mv_s #reset_icache,r0
{	ld_v (r0),v1
	sub r8,r8
}
	nop
{	st_v v1,(r11)
	jsr (r11),nop
}
	st_s r14,intctl
	pop v3,rz
	nop
	rts nop

; Cached code cannot empty the cache that it runs from, nor safely write to instruction RAM, so this vector is run from
; data RAM. It stores r8 to rc0 + 1 tags from r9, and r13 to the register at r10.
	.align.v
reset_icache:
{	bra c0ne,reset_icache
	dec rc0
}
{	st_s r8,(r9)
	add #4,r9
}
	nop
	st_s r13,(r10)
	rts nop
