/* The generator's text, and its random packets, which it draws from the instruction table. */
#include "dma/bytes.h"
#include "emu/chip/evaluate.h"
#include "isa/names.h"
#include "isa/table.h"
#include "tests/fast/generator.h"

#include <stdarg.h>
#include <string.h>

enum { USUAL_LINE_BYTES = 5, PREFIX_BYTES = 4, TRIES = 20, HAZARD_PERCENT = 25 };

phrase say(const char *format, ...)
{
    phrase said;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(said.text, sizeof said.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof said.text)
        ck_abort_msg("too long: %s", said.text);
    return said;
}

void emit(generator *gen, const char *format, ...)
{
    char lines[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(lines, sizeof lines, format, arguments);
    va_end(arguments);
    if (gen->late_units && !core_has(gen, FEATURE_HAZARDS))
        fputs("\tnop\n", gen->out->file);
    gen->late = (isa_set){0};
    gen->late_units = 0;
    for (char *rest = lines; rest; gen->out->bytes += USUAL_LINE_BYTES) {
        const char *line = strsep(&rest, ";");
        fprintf(gen->out->file, "%s%s\n", strchr(line, ':') ? "" : "\t", line + strspn(line, " "));
    }
}

phrase new_label(generator *gen, const char *kind)
{
    return say("%s_mpe%u_%u", kind, gen->core->index, ++gen->serial);
}

void put_label(generator *gen, phrase label)
{
    fprintf(gen->out->file, "%s:\n", label.text);
}

static uint64_t reserved_registers(const generator *gen)
{
    return UINT64_C(15) << gen->temps | UINT64_C(15) << gen->pointers;
}

unsigned free_register(generator *gen)
{
    for (;;) {
        unsigned reg = roll(gen, 0, 31);
        if (!(reserved_registers(gen) >> reg & 1))
            return reg;
    }
}

const char *random_condition(generator *gen)
{
    return isa_condition_name(chance(gen, 15) ? ISA_IF_T : (isa_condition)roll(gen, 0, ISA_CONDITION_COUNT - 1));
}

/* Often near a power of two, where carries and saturation happen. */
uint32_t random_value(generator *gen)
{
    uint32_t value = (uint32_t)random_bits(&gen->random);
    if (value & 1 << 8)
        return value;
    uint32_t edge = (1U << value % 32) + (value >> 16) % 3 - 1;
    return value & 1 << 9 ? -edge : edge;
}

/* Instructions */

static uint32_t control_address(generator *gen, bool storing)
{
    static const char *const harmless[] = {"cc",      "rx",      "ry",      "ru",       "rv",     "xyrange",
                                           "uvrange", "svshift", "acshift", "clutbase", "dabreak"};
    static const char *const readable[] = {
        "mpectl",  "excepsrc", "pcfetch",  "pcroute", "pcexec",    "rz",        "rzi1",     "intctl",  "inten1",
        "rc0",     "rc1",      "sp",       "xyctl",   "uvbase",    "configa",   "intsrc",   "mdmactl", "odmactl",
        "commctl", "comminfo", "mdmacptr", "rzi2",    "commrecv0", "dcachectl", "icachectl"};
    if (chance(gen, 10))
        return CONTROL_R0 + 16 * free_register(gen);
    const char *name = storing || chance(gen, 50) ? ONE_OF(gen, harmless) : ONE_OF(gen, readable);
    return ISA_CONTROL_BASE + isa_control_register_named(name)->offset;
}

static void aim_access(generator *gen, isa_instruction *access)
{
    bool storing = isa_is_store(access->operation);
    bool is_scalar = access->operation == ISA_OP_LD_S || access->operation == ISA_OP_ST_S;
    if (access->b.kind == ISA_REGISTER)
        access->b.reg = (uint8_t)(gen->pointers + roll(gen, 0, 2));
    if (access->b.kind != ISA_CONSTANT)
        return;
    uint32_t aligned = isa_moves_pixel(access->operation) ? -2U : -isa_access_size(access->operation, 0);
    if (is_scalar && chance(gen, 25))
        access->b.value = control_address(gen, storing);
    else if (!storing && gen->core->index == 0 && !(gen->features & FEATURE_CLOCKS) && chance(gen, 10))
        access->b.value = (MPE_DTROM + roll(gen, 0, 2047)) & aligned;
    else if (!storing && chance(gen, 15))
        access->b.value = (MPE_DTRAM + roll(gen, 0, 4095)) & aligned;
    else
        access->b.value = (gen->core->data + random_scaled(&gen->random, 0, SCRATCH_BYTES - 1)) & aligned;
}

/* Scalar loads and stores are few among the rows, and most of real code. */
static uint16_t random_row(generator *gen, isa_unit unit)
{
    bool is_scalar_access = unit == ISA_MEM && chance(gen, 30);
    for (;;) {
        uint16_t row = (uint16_t)roll(gen, ISA_DEC_CARRIER + 1, isa_form_count - 1U);
        isa_operation operation = isa_forms[row].operation;
        if (isa_forms[row].unit == unit && !isa_uses_stack(operation) &&
            (!is_scalar_access || operation == ISA_OP_LD_S || operation == ISA_OP_ST_S))
            return row;
    }
}

/* Returns false if the operands that came up are none that the row can hold. */
static bool draw_operands(generator *gen, uint16_t row, isa_instruction *instruction)
{
    const isa_form *form = &isa_forms[row];
    uint64_t bits = random_bits(&gen->random);
    *instruction = (isa_instruction){.form = row, .operation = form->operation};
    if (!isa_read_operands(form, bits, instruction))
        return false;
    if (form->unit == ISA_MEM)
        aim_access(gen, instruction);
    return isa_encode_instruction(instruction, &bits);
}

/* Packets */

typedef struct {
    isa_packet packet;
    uint32_t room;
    bool has_prefix, has_port, allows_hazards;
    isa_set writes, late;
    unsigned late_units;
} packet_draft;

static bool overlap(isa_set a, isa_set b)
{
    return a.registers & b.registers || a.flags & b.flags;
}

static void unite(isa_set *set, isa_set more)
{
    set->registers |= more.registers;
    set->flags |= more.flags;
}

static bool is_hazard(const generator *gen, const packet_draft *draft, const isa_instruction *instruction,
                      isa_set reads, isa_set writes)
{
    const isa_form *form = &isa_forms[instruction->form];
    bool clashes = gen->late_units >> form->unit & 1 && !form->two_cycles && instruction->dest.kind != ISA_ABSENT;
    return clashes || (form->shared_port && draft->has_port) || overlap(reads, gen->late) ||
           overlap(writes, gen->late) || overlap(writes, draft->writes);
}

static bool try_instruction(generator *gen, packet_draft *draft, uint16_t row)
{
    const isa_form *form = &isa_forms[row];
    isa_instruction instruction;
    isa_set reads;
    isa_set writes;
    if (!draw_operands(gen, row, &instruction))
        return false;
    isa_instruction_effects(&instruction, &reads, &writes);
    if (writes.registers & reserved_registers(gen) || overlap(writes, gen->held) ||
        (!draft->allows_hazards && is_hazard(gen, draft, &instruction, reads, writes)))
        return false;
    draft->packet.unit[form->unit] = instruction;
    draft->room -= form->size;
    draft->has_prefix |= isa_form_has_prefix(form);
    draft->has_port |= form->shared_port;
    unite(&draft->writes, writes);
    if (form->two_cycles) {
        unite(&draft->late, writes);
        draft->late_units |= 1U << form->unit;
    }
    return true;
}

static bool has_room(const packet_draft *draft, uint16_t row)
{
    return isa_forms[row].size <= draft->room && !(draft->has_prefix && isa_form_has_prefix(&isa_forms[row]));
}

/* The row is kept while its operands are tried, so that those with many constraints are no rarer. */
static void fill_unit(generator *gen, packet_draft *draft, isa_unit unit)
{
    uint16_t row = random_row(gen, unit);
    for (int tries = 0; tries < TRIES && !has_room(draft, row); tries++)
        row = random_row(gen, unit);
    for (int tries = 0; tries < TRIES && has_room(draft, row) && !try_instruction(gen, draft, row); tries++) {
    }
}

static packet_draft draft_packet(generator *gen, uint32_t room, packet_wish wish)
{
    packet_draft draft = {.room = room,
                          .allows_hazards = core_has(gen, FEATURE_HAZARDS) && chance(gen, HAZARD_PERCENT)};
    for (isa_unit unit = 0; unit < ISA_UNIT_COUNT; unit++) {
        if (!wish.unit[unit] || !*wish.unit[unit])
            continue;
        draft.room -= unit == ISA_RCU ? 2 : 4;
        draft.has_port |= strchr(wish.unit[unit], '(') != NULL;
    }
    if (wish.goes_far) {
        draft.room -= PREFIX_BYTES;
        draft.has_prefix = true;
    }
    uint32_t first = roll(gen, 0, ISA_RCU);
    for (uint32_t turn = 0; turn <= ISA_RCU; turn++) {
        isa_unit unit = (first + turn) % (ISA_RCU + 1);
        uint32_t percent = gen->core->fullness * (unit == ISA_ALU ? 3 : unit == ISA_RCU ? 1 : 2) / 2;
        if (!wish.unit[unit] && chance(gen, percent))
            fill_unit(gen, &draft, unit);
    }
    bool has_rcu = draft.packet.unit[ISA_RCU].operation != ISA_OP_NONE;
    if (has_rcu && !gen->held.registers && chance(gen, 20))
        draft.packet.dec[roll(gen, 0, 1)] = true;
    gen->late = draft.late;
    gen->late_units = draft.late_units;
    return draft;
}

static void print_unit(const isa_packet *whole, isa_unit unit, char text[ISA_MAX_PACKET_TEXT])
{
    isa_packet alone = *whole;
    alone.slot_count = 1;
    alone.slots[0] = (uint8_t)unit;
    isa_print(&alone, 0, text, ISA_MAX_PACKET_TEXT);
    for (char *bar; (bar = strstr(text, " | "));)
        memcpy(bar, "\n\t ", 3); // NOLINT(bugprone-not-null-terminated-result)
}

void random_packet(generator *gen, packet_wish wish)
{
    packet_draft draft = draft_packet(gen, ISA_MAX_PACKET_BYTES, wish);
    const char *opening = "{";
    for (isa_unit unit = 0; unit < ISA_UNIT_COUNT; unit++) {
        char text[ISA_MAX_PACKET_TEXT] = "";
        if (draft.packet.unit[unit].operation != ISA_OP_NONE)
            print_unit(&draft.packet, unit, text);
        const char *line = wish.unit[unit] ? wish.unit[unit] : text;
        if (*line) {
            fprintf(gen->out->file, "%s\t%s", opening, line);
            opening = "\n";
        }
    }
    fputs(*opening == '{' ? "\tnop\n" : " }\n", gen->out->file);
    gen->out->bytes += ISA_MAX_PACKET_BYTES + 2 - draft.room;
}

void random_packets(generator *gen, uint32_t least, uint32_t most)
{
    for (uint32_t count = roll(gen, least, most); count; count--)
        random_packet(gen, (packet_wish){0});
}

/* The assembler pads as it sees fit, so a cell goes in as data. A short ALU instruction has to come last. */
static void random_cell(generator *gen)
{
    static const isa_unit order[] = {ISA_MEM, ISA_MUL, ISA_RCU, ISA_ALU};
    packet_draft draft = draft_packet(gen, gen->core->cell_bytes, (packet_wish){0});
    isa_packet *packet = &draft.packet;
    for (; draft.room; draft.room -= 2)
        packet->slots[packet->slot_count++] = ISA_SLOT_PAD;
    for (int i = 0; i < COUNT(order); i++)
        if (packet->unit[order[i]].operation != ISA_OP_NONE)
            packet->slots[packet->slot_count++] = (uint8_t)order[i];
    uint8_t bytes[ISA_MAX_PACKET_BYTES];
    char text[ISA_MAX_PACKET_TEXT];
    size_t length = isa_encode(packet, bytes);
    ck_assert_uint_eq(length, gen->core->cell_bytes);
    isa_print(packet, 0, text, sizeof text);
    for (size_t at = 0; at < length; at += 4)
        fprintf(gen->out->file, "%s$%08x", at ? "," : "\t.dc.s ", bytes_get32(bytes + at));
    fprintf(gen->out->file, " ; %s\n", text);
    gen->out->bytes += (uint32_t)length;
}

void random_cells(generator *gen, unsigned count)
{
    for (; count; count--)
        random_cell(gen);
}
