#include "tests/fuzz/guest_source.h"

#include "emu/bios/entries.h"
#include "emu/machine/inspect.h"
#include "emu/machine/machine.h"
#include "isa/names.h"

#include <stdlib.h>

#define SDRAM 0x40000000U
#define SYSTEM_RAM 0x80000000U
#define DATA (SYSTEM_RAM + 0x100000) /* blocks of words, and then the strings */
#define STRINGS (DATA + BLOCKS * BLOCK_BYTES)
#define TRAP_REGISTER 0x20501ff0U

enum { BLOCKS = 4, BLOCK_BYTES = 256, STRING_BYTES = 64, MOST_STEPS = 30, FIRST_HELPER = 256 };
enum { COMMANDS = MPE_DTRAM + 0xe00, COMMAND_BYTES = 32, CONTROL_REGISTERS = 60 };

/* The root has the first few. `out` is a link that leads outside it. */
static const char *const strings[] = {
    "data.txt", "/udf/NUON/DATA.TXT", "sub",         "new",         "sub/new",  "game.cof",
    "",         "../outside.txt",     "out",         "out/new",     "/outside", "out/outside.txt",
    "/",        "sub/../../new",      "%s %d %c\\n", "%*.*f %999x", "%n%p%ll",  "/iso9660/NUON/../../outside.txt",
};

typedef struct {
    fuzz_choices *input;
    FILE *out;
} writer;

static uint32_t take(const writer *to, int bytes)
{
    return fuzz_take(to->input, bytes);
}

/* Mostly at or near the edge of something. */
static uint32_t take_address(const writer *to)
{
    static const uint32_t locals[] = {MPE_DTRAM, MPE_DTRAM, MPE_DTRAM + 4096, MPE_DTRAM + 8192, MPE_DTROM,
                                      MPE_IRAM,  MPE_DTAGS, MPE_IRAM + 4096,  MPE_ITAGS,        MPE_CTLREG};
    static const uint32_t others[] = {SDRAM, SDRAM, SDRAM + SDRAM_BYTES, DATA, SYSTEM_RAM + SYSTEM_RAM_BYTES, 0};
    static const uint32_t strides[] = {1, 4, 4, 16};
    uint32_t kind = take(to, 1);
    uint32_t base = kind & 1 ? FUZZ_PICK(to->input, locals) : FUZZ_PICK(to->input, others);
    base += (kind & 7) == 7 ? kind / 8 % ARIES_CORES * MPE_SPACE_BYTES : 0;
    return base + (take(to, 1) - (kind & 0x20 ? 128 : 0)) * strides[kind >> 6];
}

static uint32_t take_number(const writer *to)
{
    static const uint32_t edges[] = {UINT32_MAX, INT32_MAX, 1U << 31, UINT16_MAX, 360, 480, 720, 2048, 48000};
    uint32_t kind = take(to, 1);
    switch (kind % 8) {
    case 0:
    case 1: return kind / 8 % 8;
    case 2: return take(to, 1);
    case 3: return FUZZ_PICK(to->input, edges);
    case 4: return 1U << kind / 8;
    case 5: return take(to, 1) << 16 | kind / 8;
    case 6: return take(to, 4);
    default: return take_address(to);
    }
}

/* A bad pointer ends the run, so few are. */
static uint32_t take_argument(const writer *to)
{
    uint32_t kind = take(to, 1);
    switch (kind % 8) {
    case 0:
    case 1: return kind / 8 % 6;
    case 2:
    case 3: return DATA + kind / 8 % BLOCKS * BLOCK_BYTES;
    case 4: return STRINGS + kind / 8 % COUNT(strings) * STRING_BYTES;
    case 5: return kind & 8 ? SDRAM : 0;
    default: return take_number(to);
    }
}

static void store(const writer *to, uint32_t value, uint32_t address)
{
    fprintf(to->out, " mv_s #$%x,r28\n mv_s #$%x,r29\n st_s r28,(r29)\n", value, address);
}

static void set_register(const writer *to)
{
    uint32_t value = take_number(to);
    fprintf(to->out, " mv_s #$%x,r%u\n", value, take(to, 1) % 28);
}

static void set_control_register(const writer *to)
{
    uint32_t address = MPE_CTLREG;
    for (uint32_t left = take(to, 1) % CONTROL_REGISTERS; left > 0; left -= isa_control_register_at(address) != NULL)
        address += 4;
    store(to, take_number(to), address);
}

static void send_dma_command(const writer *to)
{
    static const uint32_t usual_bits[] = {0x00ff2000, 0x003f20ff, 0x187f2007, 0x00ffeff7, 0x7fffffff, UINT32_MAX};
    uint32_t kind = take(to, 1);
    uint32_t command = COMMANDS + kind / 32 * COMMAND_BYTES;
    bool is_pixels = kind & 1;
    uint32_t flags = take(to, 4);
    flags =
        is_pixels ? (flags & (kind & 2 ? 0x7fffffff : 0x00ff2ff7)) | 0xc000 : flags & FUZZ_PICK(to->input, usual_bits);
    store(to, flags, command);
    store(to, is_pixels && kind & 4 ? SDRAM : take_address(to), command + 4);
    for (uint32_t i = 0; is_pixels && i < 2; i++)
        store(to, take(to, 4) & (kind & 8 ? UINT32_MAX : 0x000f03ff), command + 8 + 4 * i);
    store(to, kind & 16 ? take_address(to) : MPE_DTRAM, command + (is_pixels ? 16 : 8));
    fprintf(to->out, " st_s #$%x,%s\n", command, !is_pixels && kind & 2 ? "odmacptr" : "mdmacptr");
}

static void send_comm_packet(const writer *to)
{
    static const uint32_t targets[] = {0, 1, 2, 3, 0x41, 0x41, 0x43, 0x44, 0x45, 0x47, 0x47, 0xff};
    static const uint32_t retry = 1 << 13;
    uint32_t kind = take(to, 1);
    for (uint32_t i = 0; i < 4; i++)
        fprintf(to->out, " mv_s #$%x,r%u\n", kind >> i & 1 ? take(to, 4) : take_number(to), 24 + i);
    fprintf(to->out, " st_s #$%x,commctl\n st_v v6,commxmit\n",
            FUZZ_PICK(to->input, targets) | (kind & 16 ? retry : 0));
    if (kind & 32)
        fputs(" ld_v commrecv,v5\n nop\n", to->out);
}

/* Bytes that are no packet are passed over, and so are most jumps, which would leave the rest unrun. */
static void copy_packets(const writer *to)
{
    uint32_t kind = take(to, 1);
    for (uint32_t left = 1 + kind % 16; left > 0 && to->input->left >= 2;) {
        isa_packet packet;
        bool is_packet = isa_decode(to->input->bytes, to->input->left, &packet) == ISA_DECODED;
        bool is_kept = is_packet && (kind >= 192 || !packet.unit[ISA_ECU].operation);
        uint32_t length = is_kept || kind == UINT8_MAX ? (is_packet ? packet.length : 2) : 0;
        for (uint32_t i = 0; i < length; i += 2)
            fprintf(to->out, " .dc.w $%x\n", take(to, 2));
        if (length)
            left--;
        else
            take(to, 2);
    }
}

static bool runs_on_host(uint32_t number)
{
    const bios_entry *entry = bios_entry_of(number);
    return entry && (entry->service || entry->video || entry->file);
}

/* The arguments go on the C stack too, for kprintf. The firmware's own helpers are reached by their trap. */
static void call_bios(const writer *to)
{
    uint32_t kind = take(to, 1);
    uint32_t number = kind % 16 == 0 ? FIRST_HELPER + take(to, 1) % 12 : take(to, 1) % BIOS_ENTRIES;
    while (kind % 16 > 2 && !runs_on_host(number))
        number = (number + 37) % BIOS_ENTRIES;
    for (uint32_t i = 0; i < (kind & 16 ? 8U : 4U); i++)
        fprintf(to->out, " mv_s #$%x,r%u\n", take_argument(to), i);
    if (number >= FIRST_HELPER)
        store(to, number, TRAP_REGISTER);
    else
        fprintf(to->out, " sub #16,r31\n st_v v0,(r31)\n jsr $%x,nop\n add #16,r31\n",
                BIOS_TABLE + number * BIOS_ENTRY_BYTES);
}

typedef void step(const writer *to);

static void write_core(const writer *to, step *const *steps, size_t count, bool repeats)
{
    static const char *const start = "`start";
    fprintf(to->out, "%s:\n", start);
    for (uint32_t left = MOST_STEPS - take(to, 1) % MOST_STEPS; left > 0 && to->input->left; left--)
        steps[take(to, 1) % count](to);
    fprintf(to->out, " nop\n nop\n`end: bra %s,nop\n", repeats ? start : "`end");
}

static void write_data(const writer *to)
{
    fprintf(to->out, ".segment blocks\n.origin $%x\n", DATA);
    for (int block = 0; block < BLOCKS; block++) {
        for (uint32_t left = take(to, 1) % 16; left > 0; left--)
            fprintf(to->out, " .dc.s $%x\n", take_number(to));
        fprintf(to->out, " .dc.s 0\n.align %d\n", BLOCK_BYTES);
    }
    for (int i = 0; i < COUNT(strings); i++)
        fprintf(to->out, " .ascii \"%s\"\n .dc.b 0\n.align %d\n", strings[i], STRING_BYTES);
}

char *guest_source_of(fuzz_choices *input, bool has_bios, bool repeats)
{
    static step *const bare_steps[] = {set_register,     set_register, set_control_register, send_dma_command,
                                       send_dma_command, copy_packets, copy_packets,         send_comm_packet};
    static step *const bios_steps[] = {call_bios, call_bios, call_bios, call_bios,        call_bios,
                                       call_bios, call_bios, call_bios, send_dma_command, send_comm_packet};
    char *text = NULL;
    size_t size = 0;
    writer to = {input, open_memstream(&text, &size)};
    fputs(".nowarnings\n.start core_0\n", to.out);
    if (has_bios) {
        write_data(&to);
        fputs(".text\n.origin $80010000\n.cache\ncore_0:\n", to.out);
        write_core(&to, bios_steps, COUNT(bios_steps), repeats);
    }
    for (uint32_t mpe = 0; !has_bios && mpe < ARIES_CORES; mpe++) {
        fprintf(to.out, ".overlay code_%u\n.origin $%x,$%x\ncore_%u:\n", mpe, MPE_IRAM,
                MPE_IRAM + mpe * MPE_SPACE_BYTES, mpe);
        fprintf(to.out, " st_s #%u,excephalten\n st_s #$%x,sp\n", take(&to, 1) < 240 ? 0 : EXCEPTION_ALL, COMMANDS);
        for (int i = 0; i < 28; i += 3) /* so that loads and stores find memory */
            fprintf(to.out, " mv_s #$%x,r%d\n", MPE_DTRAM + 32 * i, i);
        write_core(&to, bare_steps, COUNT(bare_steps), repeats);
    }
    fclose(to.out);
    return text;
}
