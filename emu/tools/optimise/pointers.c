/*
 * Follows each pointer through the routine, for --disjoint. A pointer is a register's value at an entry, an address
 * that the source names, or a word that is loaded. Whatever is worked out from one may reach the same bytes as it.
 */
#include "emu/tools/optimise/facts.h"

#include "isa/names.h"

#include <string.h>

enum { FIRST_MADE_POINTER = GENERAL_REGISTERS + 3, MOST_POINTERS = 64, PIXEL_TYPE_AT = 20, WIDE_PIXELS = 6 };

static const pointer_set ANY_POINTER = ~(pointer_set)0;

typedef struct {
    pointer_set in[ISA_REGISTER_COUNT];
} register_pointers;

typedef struct {
    routine_facts *facts;
    register_pointers *before; /* each packet */
    int made_count;
    struct {
        char *name;
        uint32_t address;
    } made[MOST_POINTERS];
    pointer_set local, external, devices;
} pointer_search;

static bool is_local(uint32_t address)
{
    return address - ISA_DTROM_BASE < ISA_CONTROL_BASE + ISA_SPACE_SIZE - ISA_DTROM_BASE;
}

static bool is_external(uint32_t address)
{
    return address >> 24 == 0x40 || address >> 24 == 0x80;
}

/* Takes over the name. Pointers are the same if they have one name, or one address other than 0. */
static pointer_set pointer_named(pointer_search *search, char *name, uint32_t address)
{
    pointer_set same = 0;
    bool is_known = false;
    for (int i = FIRST_MADE_POINTER; i < search->made_count; i++) {
        bool has_name = strcmp(search->made[i].name, name) == 0;
        same |= has_name || (address && search->made[i].address == address) ? PLACE(i) : 0;
        is_known |= has_name;
    }
    if (is_known || search->made_count == MOST_POINTERS) {
        g_free(name);
        return is_known ? same : ANY_POINTER;
    }
    search->made[search->made_count].name = name;
    search->made[search->made_count].address = address;
    search->local |= is_local(address) ? PLACE(search->made_count) : 0;
    search->devices |= isa_in_space(address, ISA_CONTROL_BASE) ? PLACE(search->made_count) : 0;
    search->external |= is_external(address) ? PLACE(search->made_count) : 0;
    return same | PLACE(search->made_count++);
}

static bool is_defined(const outlined_source *source, const char *name)
{
    for (const asm_statement *each = outlined_first(source); each < outlined_end(source); each++)
        if (strcmp(each->name, name) == 0)
            return true;
    return image_symbol_named(&source->image, name);
}

/* An address goes by the first name in it, so that `buffer` and `buffer + 4` are one pointer. Bare numbers are too. */
static pointer_set pointer_in(pointer_search *search, const asm_statement *statement, isa_operand operand)
{
    if (operand.kind != ISA_CONSTANT || !(is_local(operand.value) || is_external(operand.value)))
        return 0;
    const char *text = "";
    for (int i = 0; statement && i < statement->operand_count; i++)
        if (statement->operands[i].kind == OPERAND_NUMBER && statement->operands[i].number == operand.value)
            text = statement->operands[i].text + strspn(statement->operands[i].text, "( ");
    size_t length = *text == '$' || g_ascii_isdigit(*text) ? 0 : strcspn(text, " +-*/|&()<>");
    g_autofree char *name = g_strndup(text, length);
    bool is_device = isa_in_space(operand.value, ISA_CONTROL_BASE);
    bool is_imported = length && !is_device && !is_defined(search->facts->routine->source, name);
    return pointer_named(search, g_strdup_printf("%d%d%s", is_local(operand.value), is_device, name),
                         is_imported ? 0 : operand.value);
}

static pointer_set pointers_of(pointer_search *search, int at, int part, isa_operand operand)
{
    const pointer_set *in = search->before[at].in;
    if (operand.kind == ISA_BILINEAR)
        return in[operand.reg == ISA_RU ? ISA_UVBASE : ISA_XYBASE];
    pointer_set pointers = pointer_in(search, search->facts->routine->packets[at].parts[part], operand);
    for (int lane = 0; lane < operand.lanes; lane++)
        pointers |= in[operand.reg + lane];
    return pointers;
}

static const isa_instruction *instruction_at(const pointer_search *search, int at, int part)
{
    return &search->facts->routine->packets[at].packet.unit[part];
}

static bool changes_in_place(const isa_instruction *instruction)
{
    unsigned operation = instruction->operation;
    return (operation == ISA_OP_ADD || operation == ISA_OP_SUB || operation == ISA_OP_ADDM ||
            operation == ISA_OP_SUBM) &&
           instruction->b.kind == ISA_REGISTER && instruction->b.reg == instruction->dest.reg;
}

/* A loop that only steps a register, and loads or stores through it, shows that what it adds is no pointer. */
static bool is_stride(const pointer_search *search, int at, int part)
{
    const source_routine *routine = search->facts->routine;
    const isa_instruction *step = instruction_at(search, at, part);
    int first = 0;
    int end = 0;
    for (int jump = at >= 2 ? at - 2 : 0; jump < routine->count && !end; jump++) {
        first = routine->jumps[jump].target;
        if (routine->jumps[jump].kind == JUMP_WITHIN && first <= MIN(at, jump) &&
            jump_last_packet(routine->jumps, jump) >= at)
            end = jump_last_packet(routine->jumps, jump) + 1;
    }
    bool is_address = false;
    for (int other = first; other < end && changes_in_place(step); other++) {
        const isa_operand *address = &instruction_at(search, other, ISA_MEM)->b;
        is_address |= address->kind == ISA_REGISTER && address->reg == step->dest.reg;
        for (int unit = 0; unit < ISA_UNIT_COUNT; unit++)
            if (effects_of_part(&routine->packets[other].packet, unit).writes & PLACE(step->dest.reg) &&
                !changes_in_place(instruction_at(search, other, unit)))
                return false;
    }
    return is_address;
}

static bool is_stored_to(const pointer_search *search, uint32_t address)
{
    for (int at = 0; at < search->facts->routine->count; at++) {
        const isa_instruction *mem = instruction_at(search, at, ISA_MEM);
        if (instruction_is_store(mem) && mem->b.kind == ISA_CONSTANT && (mem->b.value ^ address) < 16)
            return true;
    }
    return false;
}

static pointer_set pointers_loaded(pointer_search *search, int at, unsigned lane)
{
    const isa_instruction *load = instruction_at(search, at, ISA_MEM);
    if (instruction_reaches_control(load)) {
        place_set read = effects_of(load, ISA_MEM).reads & ~FLAG_PLACES;
        return read ? search->before[at].in[first_bit(read)] : ANY_POINTER;
    }
    if (load->operation >= ISA_OP_POP || (load->b.kind == ISA_CONSTANT && is_stored_to(search, load->b.value)))
        return ANY_POINTER;
    if (load->operation == ISA_OP_LD_P || load->operation == ISA_OP_LD_PZ)
        return lane ? 0 : search->before[at].in[ISA_CLUTBASE];
    if (load->operation != ISA_OP_LD_S && load->operation != ISA_OP_LD_V)
        return 0;
    uint32_t key = load->b.kind == ISA_CONSTANT ? load->b.value : 16 * (uint32_t)at;
    return pointer_named(search, g_strdup_printf("@%x", key + 4 * lane), 0);
}

static pointer_set pointers_made(pointer_search *search, int at, int part, unsigned place)
{
    const isa_instruction *instruction = instruction_at(search, at, part);
    unsigned lane = place - instruction->dest.reg;
    if (place == ISA_SP && instruction->operation >= ISA_OP_PUSH)
        return search->before[at].in[ISA_SP];
    if (instruction_is_load(instruction))
        return pointers_loaded(search, at, lane);
    if (instruction->operation == ISA_OP_MV_V)
        return search->before[at].in[instruction->a.reg + lane];
    if (instruction->operation >= ISA_OP_MUL && instruction->operation <= ISA_OP_DOTP)
        return 0;
    pointer_set a = is_stride(search, at, part) ? 0 : pointers_of(search, at, part, instruction->a);
    return instruction_is_store(instruction) ? a : a | pointers_of(search, at, part, instruction->b);
}

static bool pass_on(pointer_search *search, int at)
{
    const source_routine *routine = search->facts->routine;
    register_pointers after = search->before[at];
    for (int part = 0; part < ISA_UNIT_COUNT; part++)
        EACH_BIT (place, effects_of_part(&routine->packets[at].packet, part).writes & ~FLAG_PLACES)
            after.in[place] = pointers_made(search, at, part, (unsigned)place);
    for (int call = MAX(at - 2, 0); call <= at; call++)
        if (routine->jumps[call].kind == JUMP_CALL && jump_last_packet(routine->jumps, call) == at)
            memset(&after, 0xff, sizeof after);
    bool has_changed = false;
    int next[MOST_SUCCESSORS];
    for (int i = facts_successors(routine, at, next); i-- > 0;) {
        for (int place = 0; place < ISA_REGISTER_COUNT; place++) {
            has_changed |= (after.in[place] & ~search->before[next[i]].in[place]) != 0;
            search->before[next[i]].in[place] |= after.in[place];
        }
    }
    return has_changed;
}

static void enter(register_pointers *pointers)
{
    for (int reg = 0; reg < GENERAL_REGISTERS; reg++)
        pointers->in[reg] = PLACE(reg);
    pointers->in[ISA_XYBASE] = PLACE(GENERAL_REGISTERS);
    pointers->in[ISA_UVBASE] = PLACE(GENERAL_REGISTERS + 1);
    pointers->in[ISA_CLUTBASE] = PLACE(GENERAL_REGISTERS + 2);
    pointers->in[ISA_SP] = ANY_POINTER;
}

/* Code in instruction RAM is taken to work on local RAM, unless it names an address elsewhere. */
static access_facts facts_of_access(pointer_search *search, int at)
{
    const isa_instruction *mem = instruction_at(search, at, ISA_MEM);
    if (!instruction_is_load(mem) && !instruction_is_store(mem))
        return (access_facts){0};
    bool uses_stack = mem->operation >= ISA_OP_PUSH;
    pointer_set pointers = uses_stack ? 0 : pointers_of(search, at, ISA_MEM, mem->b);
    pointers = pointers ? pointers : ANY_POINTER;
    if (uses_stack || mem->b.kind == ISA_CONSTANT || search->facts->promises.is_local)
        return (access_facts){pointers, .may_be_local = true};
    const asm_statement *label = search->facts->routine->label;
    bool is_cached = label->is_cached || !is_local(label->address);
    bool may_miss = pointers & search->external || (is_cached && pointers & ~search->local);
    return (access_facts){pointers, may_miss && instruction_is_load(mem), (pointers & ~search->external) != 0};
}

void pointers_follow(routine_facts *facts)
{
    const source_routine *routine = facts->routine;
    pointer_search search = {facts, g_new0(register_pointers, (size_t)routine->count),
                             .made_count = FIRST_MADE_POINTER};
    for (int at = 0; at < routine->count; at++)
        if (facts->packets[at].is_entry)
            enter(&search.before[at]);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int at = 0; at < routine->count; at++)
            has_changed |= pass_on(&search, at);
    }
    for (int at = 0; at < routine->count; at++) {
        const isa_instruction *mem = instruction_at(&search, at, ISA_MEM);
        pointer_set pointers = (facts->packets[at].access = facts_of_access(&search, at)).pointers;
        facts->packets[at].is_barrier |=
            mem->b.kind == ISA_REGISTER && pointers != ANY_POINTER && pointers & search.devices;
        facts->has_wide_pixels |=
            effects_of_part(&routine->packets[at].packet, ISA_MEM).writes & PLACE(ISA_LINPIXCTL) &&
            (mem->a.value >> PIXEL_TYPE_AT & 15) == WIDE_PIXELS;
    }
    for (int i = FIRST_MADE_POINTER; i < search.made_count; i++)
        g_free(search.made[i].name);
    g_free(search.before);
}

bool pointers_may_freeze(access_facts first, access_facts second)
{
    bool is_one_pointer = first.pointers == second.pointers && __builtin_popcountll(first.pointers) == 1;
    return first.may_miss && second.may_be_local && !is_one_pointer;
}
