/* The SDK's linker gives every program a symbol for every entry, so only the code can tell which are used. */
#include "emu/tools/common/bios_usage.h"

#include "isa/hazards.h"

enum { WORD_BYTES = 2 };

typedef struct {
    bios_usage usage;
    /* Registers that hold the first entry's address. That is also the sign bit, so it counts only when jumped to. */
    uint64_t hold_first_entry;
} usage_scan;

static void note_address(usage_scan *scan, uint32_t address)
{
    unsigned entry = bios_entry_at(address);
    if (entry < BIOS_ENTRIES)
        scan->usage.is_used[entry] = true;
}

static void scan_jump(usage_scan *scan, const isa_instruction *jump, uint32_t address)
{
    if (jump->operation != ISA_OP_BRA && jump->operation != ISA_OP_JMP && jump->operation != ISA_OP_JSR)
        return;
    if (jump->a.kind == ISA_CONSTANT)
        note_address(scan, isa_jump_origin(jump, address) + jump->a.value);
    else if (scan->hold_first_entry >> jump->a.reg & 1)
        note_address(scan, BIOS_TABLE);
}

/* The compiler keeps an entry's address in a register when it calls it more than once. */
static void scan_move(usage_scan *scan, const isa_instruction *move)
{
    if ((move->operation != ISA_OP_MV_S && move->operation != ISA_OP_ST_S) || move->a.kind != ISA_CONSTANT)
        return;
    if (move->a.value != BIOS_TABLE)
        note_address(scan, move->a.value);
    else if (move->operation == ISA_OP_MV_S)
        scan->hold_first_entry |= UINT64_C(1) << move->dest.reg;
}

static void scan_section(usage_scan *scan, const image_section *section)
{
    scan->hold_first_entry = 0;
    for (uint32_t offset = 0; offset < section->size;) {
        isa_packet packet;
        if (isa_decode(section->bytes + offset, section->size - offset, &packet) != ISA_DECODED) {
            offset += WORD_BYTES;
            continue;
        }
        scan_jump(scan, &packet.unit[ISA_ECU], section->run_address + offset);
        scan->hold_first_entry &= ~packet.writes.registers;
        scan_move(scan, &packet.unit[ISA_MEM]);
        offset += packet.length;
    }
}

bios_usage bios_usage_of(const program_image *image)
{
    usage_scan scan = {0};
    for (size_t i = 0; i < image->section_count; i++)
        if (image->sections[i].is_code && image->sections[i].bytes)
            scan_section(&scan, &image->sections[i]);
    return scan.usage;
}
