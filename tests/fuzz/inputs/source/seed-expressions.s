.data
.dc.s fix(1.5,16), integer(7/2*2), float(pi()), addrof(rx), ~0b101 ^ $f | 0x10 & 3, 1 << 31 >> 2
.dc.s abs(-1) + ceil(.5) + floor(2.5) + sqrt(4) + pow(2,3) + exp(0) + log(1) + log2(8)
.dc.s fix(sin(1) + cos(1) + tan(1) + acos(0) + atan2(1,2) + rottor(1) + rtorot(1),8), 1 <= 2, 2 != 3
.text
sum = r0
add.48 #1,sum
add #1024,r2
and #$f00,r2
addr #1<<16,rx
mv_s v1[2],r3
