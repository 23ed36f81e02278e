#include "emu/tools/optimise/sandbox.h"

#include "emu/mpe/control.h"
#include "emu/mpe/reset.h"
#include "emu/step/observer.h"
#include "emu/step/power.h"

enum { CELL_BYTES = 16, NOP_WORD = ISA_PAD_WORD | ISA_PAD_IS_LAST, OUTSIDE = MPE_IRAM + SANDBOX_MOST_BYTES + 64 };

/* No access crosses a vector. */
typedef struct {
    uint32_t address;
    uint8_t bytes[CELL_BYTES];
    uint16_t written; /* a bit for each byte */
    bool is_read_by_pointer;
    pointer_set users[CELL_BYTES / 4], writers[CELL_BYTES / 4];
} memory_cell;

struct routine_sandbox {
    const source_routine *routine;
    const routine_facts *facts;
    aries_chip *chip;
    mpe_stepper *stepper;
    mpe_core *core;
    int *packet_at; /* for each 16-bit word of the routine */
    bool *is_reached, *is_tried;
    GHashTable *cells;
    stored_packet redirected;
    const sandbox_input *input;
    sandbox_result result;
};

routine_sandbox *sandbox_new(const source_routine *routine, const routine_facts *facts)
{
    routine_sandbox *sandbox = g_new0(routine_sandbox, 1);
    sandbox->routine = routine;
    sandbox->facts = facts;
    sandbox->chip = g_aligned_alloc(1, sizeof(aries_chip), _Alignof(aries_chip));
    sandbox->stepper = g_new0(mpe_stepper, 1);
    sandbox->core = &sandbox->chip->cores[0];
    sandbox->packet_at = g_new0(int, routine->size / 2);
    sandbox->is_reached = g_new0(bool, (size_t)routine->count);
    sandbox->is_tried = g_new0(bool, (size_t)routine->count);
    sandbox->cells = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, NULL);
    chip_options options = chip_default_options();
    options.model = ARIES_CHIP_3; /* which has the most instruction RAM */
    chip_power_on_blank(sandbox->chip, &options);
    pipeline_attach(sandbox->stepper, sandbox->chip);
    uint8_t *iram = sandbox->core->iram;
    for (uint32_t at = 0; at < sandbox->core->iram_bytes; at += 4)
        bytes_set32(iram + at, NOP_WORD * 0x10001U);
    memcpy(iram, routine->section->bytes + (routine->label->address - routine->section->run_address), routine->size);
    for (int at = 0; at < routine->count; at++)
        sandbox->packet_at[(routine->packets[at].address - routine->label->address) / 2] = at;
    return sandbox;
}

void sandbox_free(routine_sandbox *sandbox)
{
    g_aligned_free(sandbox->chip);
    g_free(sandbox->stepper);
    g_free(sandbox->packet_at);
    g_free(sandbox->is_reached);
    g_free(sandbox->is_tried);
    g_hash_table_unref(sandbox->cells);
    g_free(sandbox);
}

static void fill(const sandbox_input *input, uint32_t address, uint8_t bytes[CELL_BYTES])
{
    for (uint32_t at = 0; at < CELL_BYTES; at += 4)
        bytes_set32(bytes + at, input->word_at(input->context, address + at));
}

static memory_cell *cell_at(routine_sandbox *sandbox, uint32_t address)
{
    address &= ~(CELL_BYTES - 1U);
    memory_cell *cell = g_hash_table_lookup(sandbox->cells, &address);
    if (!cell) {
        cell = g_new0(memory_cell, 1);
        cell->address = address;
        fill(sandbox->input, address, cell->bytes);
        g_hash_table_add(sandbox->cells, cell);
    }
    return cell;
}

/* Runs the packet with its access moved to the first vector of data RAM. */
static void step_redirected(routine_sandbox *sandbox, const stored_packet *packet, uint32_t address)
{
    const isa_instruction *mem = &packet->decoded.unit[ISA_MEM];
    uint32_t *r = sandbox->core->r;
    uint32_t distance = MPE_DTRAM + address % CELL_BYTES - address;
    uint32_t *base = mem->b.kind == ISA_BILINEAR ? &r[mem->b.reg == ISA_RU ? ISA_UVBASE : ISA_XYBASE] : NULL;
    uint32_t old_base = base ? *base : 0;
    uint32_t stack_distance = isa_uses_stack(mem->operation) ? distance : 0;
    sandbox->redirected = *packet;
    sandbox->stepper->cores[0].execute = &sandbox->redirected;
    if (base)
        *base = MPE_DTRAM | ((old_base + distance) & 0xffff);
    else if (!isa_uses_stack(mem->operation))
        sandbox->redirected.decoded.unit[ISA_MEM].b.value += distance;
    r[ISA_SP] += stack_distance;
    pipeline_step(sandbox->chip, sandbox->stepper, sandbox->core);
    r[ISA_SP] -= stack_distance;
    if (base)
        *base = old_base;
}

/* An input is of no use if it has two pointers reach the same word, or has a pointer step by half a pixel. */
static void check_promise(routine_sandbox *sandbox, int at, memory_cell *cell, isa_access access, bool is_store)
{
    const isa_instruction *mem = &sandbox->routine->packets[at].packet.unit[ISA_MEM];
    pointer_set pointers = sandbox->facts->packets[at].access.pointers;
    uint32_t first = (access.address & -access.size) % CELL_BYTES;
    bool *breaks = &sandbox->result.breaks_promise;
    *breaks |= isa_moves_pixel(mem->operation) && access.size > 4 && access.address % access.size &&
               !sandbox->facts->has_wide_pixels;
    for (uint32_t word = first / 4; word <= (first + access.size - 1) / 4; word++) {
        *breaks |= !(pointers & (is_store ? cell->users[word] : cell->writers[word])) &&
                   (is_store ? cell->users[word] : cell->writers[word]);
        cell->users[word] = cell->users[word] ? cell->users[word] & pointers : pointers;
        cell->writers[word] = !is_store             ? cell->writers[word]
                              : cell->writers[word] ? cell->writers[word] & pointers
                                                    : pointers;
        if (!cell->users[word]) /* it has been read through different pointers, so none may write it */
            cell->users[word] = PLACE(63);
    }
}

static void step_with_access(routine_sandbox *sandbox, const stored_packet *packet, int at, isa_access access)
{
    sandbox_result *result = &sandbox->result;
    const isa_instruction *mem = &packet->decoded.unit[ISA_MEM];
    bool is_store = isa_is_store(mem->operation);
    bool is_device = instruction_reaches_control(mem);
    uint32_t aligned = access.address & -access.size;
    uint8_t *window = sandbox->core->dtram;
    memory_cell *cell = cell_at(sandbox, aligned);
    if (is_device)
        fill(sandbox->input, (uint32_t)result->events, window);
    else
        memcpy(window, cell->bytes, CELL_BYTES);
    step_redirected(sandbox, packet, access.address);
    uint64_t hash = sandbox_mix(aligned, access.size);
    for (uint32_t i = 0; i < access.written && is_store; i++)
        hash = sandbox_mix(hash, window[aligned % CELL_BYTES + i]);
    if (is_device) {
        result->events = sandbox_mix(sandbox_mix(result->events, hash), result->stores);
        return;
    }
    if (sandbox->facts && sandbox->facts->promises.is_disjoint)
        check_promise(sandbox, at, cell, access, is_store);
    cell->is_read_by_pointer |= !is_store && mem->b.kind != ISA_CONSTANT;
    cell->written |= (uint16_t)(is_store ? ((1U << access.written) - 1) << aligned % CELL_BYTES : 0);
    memcpy(cell->bytes, window, CELL_BYTES);
    result->stores += is_store ? hash : 0;
}

static void read_registers(routine_sandbox *sandbox, uint32_t registers[PLACES])
{
    mpe_land(sandbox->core, &sandbox->core->now);
    for (unsigned place = 0; place < PLACES; place++)
        registers[place] = place < FIRST_FLAG ? sandbox->core->r[place] : isa_flag(mpe_reading(sandbox->core), place);
}

/* The code runs at the start of instruction RAM, wherever it was assembled for. Outside it there are only nops. */
static void steer_jump(routine_sandbox *sandbox, int at)
{
    const source_routine *routine = sandbox->routine;
    const packet_jump *jump = &routine->jumps[at];
    mpe_core *core = sandbox->core;
    bool is_relative = routine->packets[at].packet.unit[ISA_ECU].operation == ISA_OP_BRA;
    sandbox->result.ending = jump->kind;
    sandbox->result.target = core->pcfetch + (is_relative ? routine->label->address - MPE_IRAM : 0);
    core->pcfetch = jump->kind == JUMP_WITHIN ? MPE_IRAM + sandbox->result.target - routine->label->address : OUTSIDE;
}

/* The callee sees every register, but for the return address. */
static void return_from_call(routine_sandbox *sandbox, uint32_t return_address)
{
    sandbox_result *result = &sandbox->result;
    sandbox->core->r[ISA_RZ] = result->target;
    read_registers(sandbox, result->registers);
    for (int place = 0; place < PLACES; place++)
        result->events = sandbox_mix(result->events, result->registers[place]);
    result->events = sandbox_mix(result->events, result->stores);
    mpe_set_pc(sandbox->core, return_address);
}

static void change_count(routine_sandbox *sandbox, const isa_instruction *mem)
{
    uint32_t *r = sandbox->core->r;
    for (unsigned counter = 0; counter < 2 && sandbox->input->count && mem->operation == ISA_OP_ST_S; counter++)
        if (mem->b.kind == ISA_CONSTANT && mem->b.value == (counter ? CONTROL_RC1 : CONTROL_RC0))
            r[ISA_RC0 + counter] = r[ISA_FLAG_C0Z + counter] =
                1 + (r[ISA_RC0 + counter] + counter) % sandbox->input->count;
}

/* Returns false if the run is of no use. */
static bool step_packet(routine_sandbox *sandbox, int at, uint32_t *return_address)
{
    mpe_core *core = sandbox->core;
    const stored_packet *packet = sandbox->stepper->cores[0].execute;
    const isa_instruction *mem = &packet->decoded.unit[ISA_MEM];
    bool is_own_register =
        instruction_reaches_control(mem) && (mem->b.value == CONTROL_CC || control_file_register_at(mem->b.value).bits);
    bool is_in_slot = core->delay_slots;
    sandbox->is_reached[at] = true;
    if (packet->parts & PART_ACCESS && !is_own_register) {
        isa_access access = observer_find_access(core, packet);
        if (!access.size)
            return false;
        step_with_access(sandbox, packet, at, access);
    } else {
        pipeline_step(sandbox->chip, sandbox->stepper, core);
        change_count(sandbox, mem);
    }
    if (!is_in_slot && core->delay_slots == ISA_DELAY_SLOTS)
        steer_jump(sandbox, at);
    if (!is_in_slot && core->delay_slots == ISA_DELAY_SLOTS && sandbox->result.ending == JUMP_CALL) {
        *return_address = core->r[ISA_RZ];
        core->r[ISA_RZ] = sandbox->result.target;
    }
    if (sandbox->input->stalls)
        mpe_land(core, &core->now);
    return true;
}

static void start(routine_sandbox *sandbox, uint32_t entry, const sandbox_input *input)
{
    mpe_core *core = sandbox->core;
    sandbox->input = input;
    sandbox->result = (sandbox_result){0};
    g_hash_table_remove_all(sandbox->cells);
    memset(sandbox->is_reached, 0, (size_t)sandbox->routine->count * sizeof(bool));
    mpe_reset(core);
    isa_machine machine = mpe_landing_at_once(core);
    uint32_t cc = 0;
    for (unsigned place = FIRST_FLAG; place < PLACES; place++)
        cc |= (input->registers[place] & 1) << (place - FIRST_FLAG);
    isa_put_cc(machine, cc);
    memcpy(core->r, input->registers, (ISA_RV + 1) * sizeof *core->r);
#define SET(NAME, name, offset, bits, flags) isa_put_control(machine, ISA_##NAME, bits, input->registers[ISA_##NAME]);
    ISA_OPERAND_REGISTERS(SET)
    core->fault.cause = FAULT_NONE;
    core->excephalten = EXCEPTION_ALL;
    core->mpectl |= MPECTL_GO;
    mpe_set_pc(core, MPE_IRAM + entry - sandbox->routine->label->address);
}

sandbox_result sandbox_run(routine_sandbox *sandbox, uint32_t entry, const sandbox_input *input)
{
    mpe_core *core = sandbox->core;
    sandbox_result *result = &sandbox->result;
    uint32_t return_address = 0;
    start(sandbox, entry, input);
    for (; result->cycles < input->most_cycles && mpe_is_running(core); result->cycles++) {
        uint32_t offset = core->execute.pc - MPE_IRAM;
        if (core->execute.kind != STAGE_PACKET)
            pipeline_step(sandbox->chip, sandbox->stepper, core);
        else if (core->execute.pc == OUTSIDE && result->ending == JUMP_CALL)
            return_from_call(sandbox, return_address);
        else if (core->execute.pc == OUTSIDE)
            break;
        else if (offset >= sandbox->routine->size ||
                 !step_packet(sandbox, sandbox->packet_at[offset / 2], &return_address))
            return *result;
    }
    if (!mpe_is_running(core)) {
        result->ending = JUMP_HALT;
        result->target = 0;
    }
    result->has_ended = result->cycles < input->most_cycles && core->fault.cause == FAULT_NONE;
    read_registers(sandbox, result->registers);
    return *result;
}

static bool has_writes_of(const routine_sandbox *one, const routine_sandbox *other)
{
    GHashTableIter each;
    void *key = NULL;
    for (g_hash_table_iter_init(&each, other->cells); g_hash_table_iter_next(&each, &key, NULL);) {
        const memory_cell *cell = key;
        const memory_cell *same = g_hash_table_lookup(one->cells, key);
        if (cell->written &&
            (!same || same->written != cell->written || memcmp(same->bytes, cell->bytes, CELL_BYTES) != 0))
            return false;
    }
    return true;
}

bool sandbox_memory_matches(const routine_sandbox *one, const routine_sandbox *other)
{
    return has_writes_of(one, other) && has_writes_of(other, one);
}

bool sandbox_read_further(const routine_sandbox *one, const routine_sandbox *other)
{
    GHashTableIter each;
    void *key = NULL;
    for (g_hash_table_iter_init(&each, other->cells); g_hash_table_iter_next(&each, &key, NULL);)
        if (((const memory_cell *)key)->is_read_by_pointer && !g_hash_table_contains(one->cells, key))
            return true;
    return false;
}

int sandbox_count_reached(routine_sandbox *sandbox)
{
    int fresh = 0;
    for (int at = 0; at < sandbox->routine->count; at++) {
        fresh += sandbox->is_reached[at] && !sandbox->is_tried[at];
        sandbox->is_tried[at] |= sandbox->is_reached[at];
    }
    return fresh;
}

int sandbox_first_untried(const routine_sandbox *sandbox)
{
    for (int at = 0; at < sandbox->routine->count; at++)
        if (!sandbox->is_tried[at] && !packet_is_empty(&sandbox->routine->packets[at].packet))
            return at;
    return -1;
}
