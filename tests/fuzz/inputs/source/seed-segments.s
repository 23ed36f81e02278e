.segment local_ram
value: .dc.s 7
.bss
room: .ds.s 4
.text
size = 4
start: ld_s value,r0
loop: { add #size,r0
 bra ne,loop }
 jsr $800000f0,nop
 halt
.overlay extra
.origin $20300100
inner: rts nop
