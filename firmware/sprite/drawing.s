; Setting the library up, and handing drawings to the rendering MPEs. This runs on MPE 3.
; docs/sprites.md gives each call's arguments. All clobber what a BIOS call does.

RENDERING_MPES  = 3
TALLEST_SLICE   = 1024
TARGET_BYTES    = 16                    ; flags, base, and the width and height as words

; The shared state, after `state`.
STATE_MPES      = 0                     ; a bit for each that renders
STATE_BUSY      = 4                     ; the same while they have a drawing, else 0
STATE_SLICES    = 8                     ; as JOB_SLICE_ROWS
STATE_COPY      = 12                    ; the copy of the list that is not being drawn
STATE_OTHER_COPY = 16

mpe             = r12
mpes            = r13
job             = r14

.macro load_state offset,value
        mv_s    #state + offset,value
        ld_s    (value),value
        nop
.mend

.macro store_state offset,value
        mv_s    #state + offset,r11
        st_s    value,(r11)
.mend

; Calls `routine` with `mpe` set to each of those in `mpes`, which it uses up.
.macro for_each_mpe routine
        mv_s    #0,mpe
`next:  btst    #0,mpes
        jsr     ne,routine,nop
        add     #1,mpe
        lsr     #1,mpes
        bra     ne,`next,nop
.mend

_sprite_init::
        sub     #1,r0,r4
        cmp     #(1 << RENDERING_MPES) - 1,r4
        bra     hs,refuse,nop
        sub     #1,r1,r4
        cmp     #TALLEST_SLICE,r4
        bra     hs,refuse,nop
        ftst    #15,r2
        bra     ne,refuse,nop
        cmp     #0,r3
        bra     le,refuse,nop
        push    v3,rz
        push    v0
        jsr     _sprite_release,nop
        pop     v0
        nop
        mv_s    r0,mpes
        mv_s    #0,job                  ; counts the stride
`count: btst    #0,r0
        bra     eq,`counted,nop
        add     r1,job
`counted:
        lsr     #1,r0
        bra     ne,`count,nop
        pack_words r1,job
        store_state STATE_SLICES,r1
        jsr     share_out_memory,nop
        jsr     _DCacheSync,nop
        mv_s    #0,job                  ; now what to return
        for_each_mpe take_mpe
        cmp     #0,job
        jsr     ne,_sprite_release,nop
        copy    job,r0
return: pop     v3,rz
        nop
        rts     nop

; share_out_memory: makes the two copies of the list, and r3 free sprites, in the memory at r2. Empties the list.
share_out_memory:
        store_state STATE_COPY,r2
        add     r3,>>#-6,r2
        store_state STATE_OTHER_COPY,r2
        add     r3,>>#-6,r2
        mv_s    #0,r1
`sprite:
        copy    r2,r0
        set_field AT_NEXT,r1
        copy    r0,r1
        add     #SPRITE_BYTES,r2
        sub     #1,r3
        bra     ne,`sprite,nop
        mv_s    #free_sprites,r2
        st_s    r0,(r2)
        mv_s    #list,r0
        set_field AT_NEXT,r0
        set_field AT_PREVIOUS,r0
        rts     nop

; take_mpe: loads `mpe`, or sets `job` to -1 if it is not free.
take_mpe:
        push    v0,rz
        copy    mpe,r0
        jsr     _MPEAllocSpecific,nop
        cmp     mpe,r0
        bra     ne,`taken,nop
        load_state STATE_MPES,r1
        neg     r0
        mv_s    #1,r2
        or      r2,>>r0,r1
        store_state STATE_MPES,r1
        copy    mpe,r0
        mv_s    #CODE_RAM,r1
        mv_s    #_spr_work_start,r2
        mv_s    #_spr_work_size,r3
        jsr     _MPELoad,nop
        copy    mpe,r0
        mv_s    #prepare_memory,r1
        jsr     _MPERun,nop
        copy    mpe,r0
        jsr     _MPEWait,nop
        bra     return_to_caller,nop
`taken: mv_s    #-1,job
return_to_caller:
        pop     v0,rz
        nop
        rts     nop

_sprite_release::
        push    v3,rz
        jsr     _sprite_wait,nop
        load_state STATE_MPES,mpes
        for_each_mpe free_mpe
        store_state STATE_MPES,mpes
        bra     return,nop

free_mpe:
{       jmp     _MPEFree,nop
        copy    mpe,r0 }

_sprite_wait::
        push    v3,rz
        load_state STATE_BUSY,mpes
        for_each_mpe await_mpe
        store_state STATE_BUSY,mpes
        bra     return,nop

await_mpe:
{       jmp     _MPEWait,nop
        copy    mpe,r0 }

_sprite_set_target::
        cmp     #SPRITE_OVERLAY,r0
        bra     hi,refuse,nop
        clamp   0,1023,r3               ; the longest row that one command can clear
        clamp   0,LARGEST_PLACE,r4
        pack_words r3,r4
        and     #~DMA_READ,r2,r4
{       mv_s    r1,r5
        copy    r3,r6 }
        asl     #4,r0
        add     #targets,r0
        st_v    v1,(r0)
        bra     succeed,nop

_sprite_draw::
        load_state STATE_MPES,r2
        cmp     #0,r2
        rts     eq,nop
{       mv_s    r1,r5
        copy    r0,r4 }
        load_state STATE_COPY,r0
        load_state STATE_OTHER_COPY,r1
        store_state STATE_COPY,r1
        store_state STATE_OTHER_COPY,r0
        mv_s    r0,r1
        mv_s    #list,r2
`sprite:
        get_field AT_NEXT,r2,r2
        cmp     #list,r2
{       bra     eq,`copied,nop
        copy    r2,r3 }
vector = 0
.while vector < RECORD_BYTES / 16
{       ld_v    (r3),v2
        add     #16,r3 }
        nop
{       st_v    v2,(r1)
        add     #16,r1 }
vector = vector + 1
.end
        bra     `sprite,nop
`copied:
        mv_s    #SPRITE_MAIN,r2

; start_drawing: has the records from r0 up to r1 drawn in target r2, after a clear to the colour r5 unless r4 is 0.
start_drawing:
        push    v3,rz
        asl     #4,r2
        add     #targets,r2
        ld_v    (r2),v2
        cmp     #0,r4
{       mv_s    r5,r7
        subm    r5,r5,r5 }
        bra     eq,`described,nop
        mv_s    #1,r5
`described:
{       mv_s    r8,r2
        copy    r9,r3 }
        mv_s    r10,r4
        load_state STATE_SLICES,r6
        and     #-WHOLE,r6,r8
        mv_s    #jobs,job
        st_s    #RENDERING_MPES,rc0
`job:
{       st_v    v0,(job)
        add     #16,job
        dec     rc0 }
{       bra     c0ne,`job
        st_v    v1,(job) }
        add     #16,job
        add     r8,r5

        jsr     _DCacheSync,nop         ; DMA does not see the cache
        jsr     _sprite_wait,nop
        load_state STATE_MPES,mpes
        store_state STATE_BUSY,mpes
        mv_s    #jobs,job
        for_each_mpe start_mpe
        bra     return,nop

start_mpe:
        push    v0,rz
        copy    mpe,r0
        mv_s    #JOB,r1
        copy    job,r2
        mv_s    #JOB_BYTES,r3
        jsr     _MPELoad,nop
        copy    mpe,r0
        mv_s    #run_job,r1
        jsr     _MPERun,nop
        add     #JOB_BYTES,job
        bra     return_to_caller,nop

_sprite_blit::
        cmp     #SPRITE_OVERLAY,r1
        bra     hi,refuse,nop
        push    v3,rz
        copy    r1,r2
        add     #RECORD_BYTES,r0,r1
        mv_s    #0,r4
        jsr     start_drawing,nop
        jsr     _sprite_wait,nop
        mv_s    #0,r0
        bra     return,nop

        .data
        .align.v
jobs:   .ds.b   RENDERING_MPES * JOB_BYTES
targets:
        .ds.b   2 * TARGET_BYTES
state:  .ds.s   5
