; A picture's work passes from MPE 3 to MPEs 1 and 2, and back. Set these before including it:
;
;   BEFORE, FIRST, SECOND   thousands of cycles that MPE 3, MPE 1 and MPE 2 each work for
;   DURING                  the same for MPE 3, while the others work
;   BY_PACKET               they wait for a Comm Bus packet and answer it; otherwise they are started, and halt
;   EACH_FIELD              MPE 3 looks only once a field at whether MPE 2 has halted
;   LATE_PICTURE            MPE 3 has a chore of two million cycles in that picture
;   IDLE_PICTURE            it waits for 40 fields in that one
;   NO_FLIPS
        .include "bios.i"

.macro usually name,value
.ifndef name
name = value
.endif
.mend
        usually BEFORE,1
        usually DURING,1
        usually FIRST,1
        usually SECOND,1
        usually LATE_PICTURE,-1
        usually IDLE_PICTURE,-1

CODE    = $20300000
MPECTL  = $20500000
hidden  = r12
count   = r13

.macro work thousands
        mv_s    #thousands * 250,r0
`more:  sub     #1,r0
        bra     ne,`more,nop
.mend

.macro for_core number,routine
        mv_s    #number,r0
        mv_s    #CODE,r1
        jsr     routine,nop
.mend

.macro load number,job
        mv_s    #job,r2
        mv_s    #128,r3
        for_core number,_MPELoad
.ifdef BY_PACKET
        for_core number,_MPERun
.endif
.mend

.macro begin_job number
.ifdef BY_PACKET
        mv_s    #number,r0
        mv_s    #start,r1
        jsr     _CommSend,nop
.else
        for_core number,_MPERun
.endif
.mend

.macro await_job number
.ifdef BY_PACKET
        mv_s    #0,r0
        mv_s    #answer,r1
        jsr     _CommRecvInfo,nop
.else
        for_core number,_MPEWait
.endif
.mend

.macro job thousands
.ifdef BY_PACKET
`wait:  ld_s    commctl,r0
        nop
        btst    #31,r0
        bra     eq,`wait,nop
        ld_v    commrecv,v1
        nop
        work    thousands
        st_s    #1 << 13 | 3,commctl
        st_v    v1,commxmit
        bra     `wait,nop
.else
        work    thousands
        halt
        nop
        nop
.endif
.mend

        .cache
        .text
start:  load    1,first_job
        load    2,second_job
        mv_s    #$40100000,hidden
        mv_s    #0,count
picture:
        jsr     prepare,nop
        begin_job 1
        begin_job 2
        jsr     meanwhile,nop
.ifdef EACH_FIELD
`look:  mv_s    #1,r0
        jsr     _VidSync,nop
        mv_s    #2,r0
        mv_s    #MPECTL,r1
        jsr     _MPEReadRegister,nop
        btst    #1,r0
        bra     ne,`look,nop
.endif
        await_job 1
        await_job 2
        add     #1,count
        cmp     #LATE_PICTURE,count
        jsr     eq,chore,nop
        cmp     #IDLE_PICTURE,count
        mv_s    #40,r0
        jsr     eq,_VidSync,nop
        copy    hidden,r0
        mv_s    #45 << 16 | 3 << 14 | 4 << 4,r1
        mv_s    #360,r2
        mv_s    #240,r3
        mv_s    #0,r4
        jsr     _VidSetup,nop
        mv_s    #1,r0
        jsr     _VidSync,nop
.ifndef NO_FLIPS
        eor     #$80000,hidden
.endif
        bra     picture,nop

prepare:
        work    BEFORE
        rts     nop
meanwhile:
        work    DURING
        rts     nop
chore:  work    2000
        rts     nop

        .align.v
first_job:
        job     FIRST
        .align.v
second_job:
        job     SECOND
        .align.v
answer: .ds.b   128
