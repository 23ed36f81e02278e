/* Debugger commands, from a pipe, where an error does not end the session. */
#include "tests/fuzz/targets.h"

static const char program[] = ".segment local_ram\n.align.v\ncommand: .dc.s $40000,$40000000,value,0\nvalue: .dc.s 7\n"
                              ".text\nstart: st_s #$20101000,sp\n st_s #20,rc0\n"
                              "loop: jsr work,nop\n dec rc0\n bra c0ne,loop,nop\n halt\n nop\n nop\n"
                              "work: ld_s value,r0\n st_s #command,mdmacptr\n add #1,r0\n st_s r0,value\n rts nop\n";

bool fuzz_debugger(const uint8_t *bytes, size_t size)
{
    fuzz_write_text("program.s", program);
    fuzz_write("commands", bytes, size);
    ck_assert(freopen("commands", "r", stdin));
    return FUZZ_COMMAND(debug_command, "--bare", "--cycles", "2000", "program.s") == STATUS_OK;
}
