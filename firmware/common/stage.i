; The screen that the built-in programs share. See stage.s.

WIDTH           = 320
HEIGHT          = 240
ONE             = 1 << 16

.macro enter
        push    v3,rz
.mend

.macro leave
        pop     v3,rz
        nop
        rts     nop
.mend

; Each uses r11 for the address.
.macro get variable,register
        mv_s    #variable,r11
        ld_s    (r11),register
        nop
.mend

.macro set variable,register
        mv_s    #variable,r11
        st_s    register,(r11)
.mend

; In the word that read_pad gives, whose low bytes are the stick's x and y.
BIT_RIGHT       = 24
BIT_UP          = 25
BIT_LEFT        = 26
BIT_DOWN        = 27
BIT_START       = 29
BIT_A           = 30
