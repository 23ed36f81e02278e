n = 0
.macro step by,into
`top: add #by,into /* c */
bra eq,`top,nop // d
.mend
.while n < 3
.if n == 1 && defined(n) || !n
step n,r1
.else
.ifndef m
.warn "w"
.endif
.endif
n = n + 1
.end
#ifdef other
.error "e"
#endif
