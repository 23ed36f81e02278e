.include "part.i"
#define WIDE 8
enum { FIRST, SECOND = 5 };
.revision 19
.linkbase $80010000,$10000
.module one
.export shared
.segment table,4096
.align.v
shared:: .dc.b 1,97
.dc.w 2
.dc.s shared + 4, end - shared
.dc.sv 1,2,3,4
.dc.v 1,2,3,4
.float 1.5
.asciiz "a\012\"b"
.alignlog 3
.ds.w count
.binclude "Part.i"
end:
.comm common,8,4
.lcomm own,4
.module
.import shared
.text
.cache
.start go
go: twice nop
.align 16,nop
.nocache
.nowarnings
mv_s #shared,r0
.warnings
