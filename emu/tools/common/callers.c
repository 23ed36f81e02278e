#include "emu/tools/common/callers.h"

#include "isa/control_registers.h"

enum { MOST_STORES = 64, MOST_PACKETS = 3000, VISITED_SLOTS = 4096, MOST_FORKS = 400, MOST_PROLOGUE_PACKETS = 64 };

/* A prologue is read with this for its stack pointer. No memory is there. */
enum { PAPER_STACK = 0x10000000 };

/* A core on paper. It follows only the moves, sums and stack accesses that calls are made of. */
typedef struct {
    unwound_register r[ISA_REGISTER_COUNT];
    size_t store_count;
    struct {
        uint32_t address;
        unwound_register word;
    } stores[MOST_STORES];
} paper_core;

typedef struct {
    const code_map *map;
    unsigned mpe;
    size_t packets;
    uint32_t visited[VISITED_SLOTS];
    unwound_call *caller;
} return_search;

static const unwound_register unknown = {0};

static unwound_register on_paper(uint32_t value)
{
    return (unwound_register){value, 0, HELD_ON_PAPER};
}

static unwound_register operand_of(const paper_core *core, isa_operand operand)
{
    return operand.kind == ISA_CONSTANT   ? on_paper(operand.value)
           : operand.kind == ISA_REGISTER ? core->r[operand.reg]
                                          : unknown;
}

/* The registers that a return depends on, by their addresses. ISA_REGISTER_COUNT for any other address. */
static unsigned register_at(uint32_t address)
{
    switch (address) {
    case CONTROL_RZ: return ISA_RZ;
    case CONTROL_RZI1: return ISA_RZI1;
    case CONTROL_RZI2: return ISA_RZI2;
    case CONTROL_SP: return ISA_SP;
    default: return ISA_REGISTER_COUNT;
    }
}

static unwound_register load(const code_map *map, unsigned mpe, const paper_core *core, unwound_register base,
                             uint32_t offset)
{
    uint32_t address = base.value + offset;
    uint8_t bytes[4];
    if (!base.held)
        return unknown;
    if (register_at(address) < ISA_REGISTER_COUNT)
        return core->r[register_at(address)];
    for (size_t i = 0; i < core->store_count; i++)
        if (core->stores[i].address == address)
            return core->stores[i].word;
    return code_map_peek(map, mpe, address, bytes, sizeof bytes)
               ? (unwound_register){bytes_get32(bytes), address, HELD_IN_MEMORY}
               : unknown;
}

static void store(paper_core *core, unwound_register base, uint32_t offset, unwound_register word)
{
    uint32_t address = base.value + offset;
    size_t index = 0;
    while (index < core->store_count && core->stores[index].address != address)
        index++;
    if (base.held && register_at(address) < ISA_REGISTER_COUNT) {
        core->r[register_at(address)] = word;
    } else if (base.held && index < MOST_STORES) {
        core->store_count += index == core->store_count;
        core->stores[index].address = address;
        core->stores[index].word = word;
    }
}

/* The registers in the four words that a push or a pop moves. The flags are ISA_REGISTER_COUNT. */
static void list_stacked(const isa_instruction *move, unsigned registers[4])
{
    bool pushes = move->operation <= ISA_OP_PUSH_RZI;
    for (unsigned lane = 0; lane < 4; lane++)
        registers[lane] = (pushes ? move->a : move->dest).reg + lane;
    if (move->operation != ISA_OP_PUSH && move->operation != ISA_OP_POP)
        registers[3] = ISA_RZ;
    if (move->operation == ISA_OP_PUSH_RZI || move->operation == ISA_OP_POP_RZI) {
        registers[1] = ISA_REGISTER_COUNT;
        registers[2] = move->b.reg;
    }
}

static void run_stack(const code_map *map, unsigned mpe, const isa_instruction *move, const unwound_register *before,
                      paper_core *core)
{
    unsigned registers[4];
    list_stacked(move, registers);
    bool pushes = move->operation <= ISA_OP_PUSH_RZI;
    unwound_register sp = before[ISA_SP];
    for (uint32_t lane = 0; lane < 4; lane++) {
        if (registers[lane] < ISA_REGISTER_COUNT && pushes)
            store(core, sp, 4 * lane - 16, before[registers[lane]]);
        else if (registers[lane] < ISA_REGISTER_COUNT)
            core->r[registers[lane]] = load(map, mpe, core, sp, 4 * lane);
    }
    core->r[ISA_SP] = sp.held ? on_paper(pushes ? sp.value - 16 : sp.value + 16) : unknown;
}

/* The path may be one that the core will not take, so a store through any other pointer could go anywhere. */
static bool is_safe_store(const isa_instruction *move)
{
    return move->b.kind == ISA_CONSTANT || (move->b.kind == ISA_REGISTER && move->b.reg == CALLERS_C_STACK);
}

static void run_packet(const code_map *map, unsigned mpe, const isa_packet *packet, paper_core *core)
{
    const isa_instruction *move = &packet->unit[ISA_MEM];
    const isa_instruction *sum = &packet->unit[ISA_ALU];
    unwound_register before[ISA_REGISTER_COUNT];
    memcpy(before, core->r, sizeof before);
    unwound_register a = operand_of(core, sum->a);
    unwound_register b = operand_of(core, sum->b);
    unwound_register moved = operand_of(core, move->a);
    unwound_register base = operand_of(core, move->b);
    unwound_register loaded[4];
    bool loads = move->operation == ISA_OP_LD_S || move->operation == ISA_OP_LD_V;
    for (uint32_t lane = 0; loads && lane < move->dest.lanes; lane++)
        loaded[lane] = load(map, mpe, core, base, 4 * lane);
    for (unsigned reg = 0; reg < ISA_REGISTER_COUNT; reg++)
        core->r[reg] = packet->writes.registers >> reg & 1 ? unknown : core->r[reg];

    bool is_plain = sum->dest.kind == ISA_REGISTER && a.held && b.held && sum->shift.kind != ISA_REGISTER;
    uint32_t left = -sum->shift.value & 63; /* large constants are small ones, shifted to the left */
    if (is_plain && left < 32 && (sum->operation == ISA_OP_ADD || sum->operation == ISA_OP_SUB))
        core->r[sum->dest.reg] = on_paper(b.value + ((sum->operation == ISA_OP_ADD ? a.value : -a.value) << left));
    else if (is_plain && !left && sum->operation == ISA_OP_OR && sum->b.kind == ISA_CONSTANT && !b.value)
        core->r[sum->dest.reg] = a;

    for (uint32_t lane = 0; loads && lane < move->dest.lanes; lane++)
        core->r[move->dest.reg + lane] = loaded[lane];
    if (move->operation == ISA_OP_MV_S)
        core->r[move->dest.reg] = moved;
    else if (move->operation == ISA_OP_MV_V)
        memcpy(&core->r[move->dest.reg], &before[move->a.reg], 4 * sizeof *before);
    else if (move->operation == ISA_OP_ST_S && is_safe_store(move))
        store(core, base, 0, moved);
    else if (move->operation >= ISA_OP_PUSH && move->operation <= ISA_OP_POP_RZI)
        run_stack(map, mpe, move, before, core);
    for (uint32_t lane = 0; move->operation == ISA_OP_ST_V && is_safe_store(move) && lane < 4; lane++)
        store(core, base, 4 * lane, before[move->a.reg + lane]);
}

/* Returns the address after them, or 0. */
static uint32_t run_packets(const return_search *search, uint32_t pc, unsigned count, paper_core *core)
{
    for (isa_packet packet; count--; pc += packet.length) {
        if (!code_decode(search->map, search->mpe, pc, &packet))
            return 0;
        run_packet(search->map, search->mpe, &packet, core);
    }
    return pc;
}

/* Bytes within a long call may look like a short one, so the earliest that calls code is taken. */
bool callers_find_call(const code_map *map, unsigned mpe, uint32_t return_address, unwound_call *caller)
{
    caller->pc = caller->called = 0;
    for (code_call call = {0}; code_next_call_before(map, mpe, return_address, &call);) {
        caller->pc = call.pc;
        caller->called = code_jump_target(&call.packet.unit[ISA_ECU], call.pc);
        isa_packet at_target;
        if (!caller->called || code_decode(map, mpe, caller->called, &at_target))
            break;
    }
    return caller->pc;
}

static bool return_to(const return_search *search, const paper_core *core, unwound_register target, bool is_interrupt)
{
    unwound_call *caller = search->caller;
    isa_packet packet;
    *caller = (unwound_call){target.value, target.value, 0, !is_interrupt, is_interrupt, {{0}}};
    memcpy(caller->r, core->r, sizeof caller->r);
    if (is_interrupt)
        return target.held && code_decode(search->map, search->mpe, target.value, &packet);
    caller->r[ISA_RZ] = unknown;
    return target.held && callers_find_call(search->map, search->mpe, target.value, caller);
}

static bool visit(return_search *search, uint32_t pc)
{
    size_t slot = pc / 2 % VISITED_SLOTS;
    while (search->visited[slot] && search->visited[slot] != pc)
        slot = (slot + 1) % VISITED_SLOTS;
    bool is_new = pc && !search->visited[slot] && ++search->packets <= MOST_PACKETS;
    search->visited[slot] = is_new ? pc : search->visited[slot];
    return is_new;
}

static bool find_return(return_search *search, uint32_t pc, paper_core *core, unsigned forks);

/* Runs the delay slots of a jump that is taken, and goes on from there. A call is passed over. */
static bool take_jump(return_search *search, isa_operation jump, unwound_register target, uint32_t pc, unsigned slots,
                      paper_core *core, unsigned forks)
{
    pc = run_packets(search, pc, slots, core);
    if (!pc || forks == MOST_FORKS)
        return false;
    if (jump == ISA_OP_RTS || jump == ISA_OP_RTI)
        return return_to(search, core, target, jump == ISA_OP_RTI);
    if (jump == ISA_OP_JSR)
        core->r[ISA_RZ] = unknown;
    return (jump == ISA_OP_JSR || target.held) &&
           find_return(search, jump == ISA_OP_JSR ? pc : target.value, core, forks + 1);
}

/* Conditions are not worked out, since any path to the return will do. */
static bool find_return(return_search *search, uint32_t pc, paper_core *core, unsigned forks)
{
    for (isa_packet packet; visit(search, pc) && code_decode(search->map, search->mpe, pc, &packet);) {
        const isa_instruction *jump = &packet.unit[ISA_ECU];
        unwound_register target =
            jump->operation == ISA_OP_BRA ? on_paper(pc + jump->a.value) : operand_of(core, jump->a);
        run_packet(search->map, search->mpe, &packet, core);
        pc += packet.length;
        if (jump->operation == ISA_OP_HALT)
            return false;
        if (jump->operation == ISA_OP_NONE || jump->operation == ISA_OP_JSR)
            continue;
        paper_core taken = *core;
        if (take_jump(search, jump->operation, target, pc, jump->dead_cycles ? 0 : ISA_DELAY_SLOTS, &taken, forks))
            return true;
        if (jump->condition == ISA_IF_T)
            return false;
    }
    return false;
}

static prologue_summary run_prologue(const code_map *map, unsigned mpe, uint32_t pc, uint32_t until, paper_core *core)
{
    prologue_summary summary = {0};
    for (unsigned reg = 0; reg < ISA_REGISTER_COUNT; reg++)
        core->r[reg] = (unwound_register){0, reg, HELD_IN_REGISTER};
    core->r[CALLERS_C_STACK] = on_paper(PAPER_STACK);
    core->r[ISA_SP] = unknown;
    isa_packet packet;
    for (unsigned count = 0; pc < until && count < MOST_PROLOGUE_PACKETS && code_decode(map, mpe, pc, &packet) &&
                             packet.unit[ISA_ECU].operation == ISA_OP_NONE;
         count++) {
        run_packet(map, mpe, &packet, core);
        pc += packet.length;
        summary.written |= packet.writes.registers;
        const isa_instruction *copy = &packet.unit[ISA_ALU];
        if (copy->operation == ISA_OP_OR && copy->a.kind == ISA_REGISTER && copy->a.reg == CALLERS_C_STACK &&
            copy->dest.reg == CALLERS_FRAME_POINTER && core->r[CALLERS_FRAME_POINTER].held && !summary.frame_ready) {
            summary.frame_ready = pc;
            summary.frame_offset = PAPER_STACK - core->r[CALLERS_FRAME_POINTER].value;
        }
        if (core->r[CALLERS_C_STACK].held)
            summary.stack_used = PAPER_STACK - core->r[CALLERS_C_STACK].value;
    }
    summary.end = pc;
    return summary;
}

prologue_summary callers_read_prologue(const code_map *map, unsigned mpe, uint32_t start, uint32_t until)
{
    paper_core core = {0};
    return run_prologue(map, mpe, start, until, &core);
}

static bool undo_prologue(code_map *map, const return_search *search, const unwound_call *call, paper_core *core)
{
    code_place place = code_map_code_place(map, search->mpe, call->pc);
    const c_function *function = code_map_source(map, place).function;
    if (!function && !place.label)
        return false;
    uint32_t start = call->pc - place.address + (function ? function->start : place.label->value);
    uint32_t body = function && function->body > function->start ? start + function->body - function->start : call->pc;
    paper_core entered = {0};
    prologue_summary prologue = run_prologue(map, search->mpe, start, body < call->pc ? body : call->pc, &entered);
    unwound_register base = core->r[prologue.frame_ready ? CALLERS_FRAME_POINTER : CALLERS_C_STACK];
    base =
        base.held ? on_paper(base.value + (prologue.frame_ready ? prologue.frame_offset : prologue.stack_used)) : base;
    if (prologue.end != call->pc)
        core->r[ISA_RZ] = unknown;
    for (size_t i = 0; i < entered.store_count; i++)
        if (entered.stores[i].word.held == HELD_IN_REGISTER && PAPER_STACK - entered.stores[i].address < PAPER_STACK)
            core->r[entered.stores[i].word.where] =
                load(map, search->mpe, core, base, entered.stores[i].address - PAPER_STACK);
    core->r[CALLERS_C_STACK] = base;
    return return_to(search, core, core->r[ISA_RZ], false);
}

static const mpe_core *core_of(const code_map *map, unsigned mpe)
{
    return &inspect_chip(map->machine)->cores[mpe];
}

static uint32_t jump_target(const mpe_core *core)
{
    return core->delay_slots == ISA_DELAY_SLOTS ? core->pcfetch : core->route.pc;
}

unwound_call callers_innermost(const code_map *map, unsigned mpe)
{
    const mpe_core *core = core_of(map, mpe);
    bool is_dead = core->execute.kind == STAGE_AFTER_JUMP || core->execute.kind == STAGE_AFTER_INTERRUPT;
    unwound_call call = {.pc = is_dead && core->delay_slots ? jump_target(core) : core->execute.pc};
    call.resumes_at = call.pc;
    for (unsigned reg = 0; reg < ISA_REGISTER_COUNT; reg++)
        call.r[reg] = (unwound_register){core->r[reg], reg, HELD_IN_REGISTER};
    for (uint32_t i = 0; i < core->now.count; i++)
        if (core->now.entries[i].reg < ISA_REGISTER_COUNT)
            call.r[core->now.entries[i].reg].value = core->now.entries[i].value;
    return call;
}

bool callers_find(code_map *map, unsigned mpe, const unwound_call *call, unwound_call *caller)
{
    return_search search = {.map = map, .mpe = mpe, .caller = caller};
    const mpe_core *core = core_of(map, mpe);
    paper_core start = {0};
    memcpy(start.r, call->r, sizeof start.r);
    paper_core paper = start;
    isa_packet packet;
    bool is_innermost = !call->is_caller && !call->is_interrupted;
    if (!code_decode(map, mpe, call->pc, &packet)) /* as after a call through a bad pointer */
        return is_innermost && return_to(&search, &paper, paper.r[ISA_RZ], false);
    bool is_in_slot = is_innermost && core->execute.kind == STAGE_PACKET && core->delay_slots &&
                      code_decode(map, mpe, core->last_jump, &packet);
    return (is_in_slot ? take_jump(&search, packet.unit[ISA_ECU].operation, on_paper(jump_target(core)), call->pc,
                                   core->delay_slots, &paper, 0)
                       : find_return(&search, call->resumes_at, &paper, 0)) ||
           undo_prologue(map, &search, call, &start);
}
