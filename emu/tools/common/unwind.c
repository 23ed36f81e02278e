#include "emu/tools/common/unwind.h"

#include "emu/tools/common/code_reader.h"

#include <stdlib.h>

enum {
    MOST_VISITED = 1 << 14,        /* packets of one function, with those that it jumps on to */
    MOST_FRAME_WORDS = 8192,       /* that are searched for one return address */
    MOST_WORDS_FOR_A_POINTER = 64, /* likewise if the call went through a pointer, which the code cannot confirm */
    MOST_SWITCH_BYTES = 8192,      /* from a function's start to a case that it reaches through a table */
    MOST_BYTES_FROM_LOAD = 4096,   /* of a function's address, to a call through that register */
    MOST_LABELS = 128,
    STACKS = 2,
};

/* Where the code of a function has to lead: to a packet, or to a call with this return address. */
typedef struct {
    uint32_t address;
    bool is_return;
} search_goal;

typedef struct {
    uint32_t address;
    uint16_t parent;
} visited_packet;

typedef struct {
    code_map *map;
    unsigned mpe;
    const mpe_core *core;
    uint32_t stacks[STACKS]; /* how far up sp's and r31's have been used */
    uint32_t frame_pointer;  /* r30, as the SDK's compiler would have it for the function in hand */
    uint64_t used_registers;

    /* Of the last search. */
    size_t count;
    visited_packet visited[MOST_VISITED];
    uint32_t seen[2 * MOST_VISITED]; /* a hash table of their addresses */
    size_t found;                    /* the index of the goal */
    bool has_computed_jump;
} unwinder;

static void visit(unwinder *work, uint32_t address, size_t parent)
{
    size_t slot = address / 2 % (2 * MOST_VISITED);
    while (work->seen[slot] && work->seen[slot] != address)
        slot = (slot + 1) % (2 * MOST_VISITED);
    if (!address || work->seen[slot] || work->count == MOST_VISITED)
        return;
    work->seen[slot] = address;
    work->visited[work->count++] = (visited_packet){address, (uint16_t)parent};
}

/* Follows every branch from `entry`, and steps over calls. */
static bool leads_to(unwinder *work, uint32_t entry, search_goal goal)
{
    memset(work->seen, 0, sizeof work->seen);
    work->count = 0;
    work->has_computed_jump = false;
    visit(work, entry, 0);
    for (work->found = 0; work->found < work->count; work->found++) {
        uint32_t address = work->visited[work->found].address;
        isa_packet packet;
        if (!code_decode(work->map, work->mpe, address, &packet))
            continue;
        const isa_instruction *jump = &packet.unit[ISA_ECU];
        uint32_t next = code_after_slots(work->map, work->mpe, address, &packet);
        if (goal.is_return ? jump->operation == ISA_OP_JSR && next == goal.address
                           : goal.address >= address && goal.address < next)
            return true;
        if (jump->operation == ISA_OP_NONE || jump->operation == ISA_OP_JSR || jump->condition != ISA_IF_T)
            visit(work, next, work->found);
        if (jump->operation == ISA_OP_BRA || jump->operation == ISA_OP_JMP) {
            visit(work, code_jump_target(jump, address), work->found);
            work->has_computed_jump |= !code_jump_target(jump, address);
        }
    }
    return false;
}

static code_site *site_at(const unwinder *work, uint32_t address)
{
    code_site *site = code_map_site(work->map, work->mpe, address, NULL);
    if (!site->packet.length && !code_decode(work->map, work->mpe, address, &site->packet))
        site->packet = (isa_packet){0};
    return site;
}

/* For a function that no call names: a BIOS entry, the section's start, or the earliest label that leads to the goal.
 */
static uint32_t guess_entry(unwinder *work, search_goal goal)
{
    uint32_t inside = goal.address - (goal.is_return ? 2 : 0);
    code_place place = code_map_site(work->map, work->mpe, inside, NULL)->place;
    for (uint32_t index = 0; place.is_bios && index < BIOS_ENTRIES; index++)
        if (leads_to(work, BIOS_TABLE + index * BIOS_ENTRY_BYTES, goal))
            return BIOS_TABLE + index * BIOS_ENTRY_BYTES;
    uint32_t moved = inside - place.address;
    if (place.section && leads_to(work, place.section->run_address + moved, goal))
        return place.section->run_address + moved;
    uint32_t entry = place.label && !moved ? place.label->value : goal.address;
    for (int tried = 0; place.label && tried < MOST_LABELS; tried++) {
        if (leads_to(work, place.label->value + moved, goal))
            entry = place.label->value + moved;
        else if (tried)
            break;
        place = code_place_moved(work->map, place, place.label->value - 1);
    }
    return entry;
}

typedef enum {
    PROOF_PATH,    /* the called code leads to the goal */
    PROOF_TABLE,   /* it has a computed jump, which may */
    PROOF_POINTER, /* the call is through a pointer, and from another function */
} call_proof;

typedef struct {
    uint32_t call, entry, return_address;
} found_call;

/* A compiler keeps the address of a function that it calls often in a register. Returns 0 if none leads to the goal. */
static uint32_t constant_loaded_before(unwinder *work, uint32_t call, unsigned reg, search_goal goal)
{
    for (uint32_t address = call - 2; call - address < MOST_BYTES_FROM_LOAD; address -= 2) {
        isa_packet packet;
        const isa_instruction *move = &packet.unit[ISA_MEM];
        if (code_decode(work->map, work->mpe, address, &packet) && move->operation == ISA_OP_MV_S &&
            move->dest.reg == reg && move->a.kind == ISA_CONSTANT && leads_to(work, move->a.value, goal))
            return move->a.value;
    }
    return 0;
}

static bool call_is_proved(unwinder *work, search_goal goal, call_proof proof, found_call *call)
{
    if (!call->entry != (proof == PROOF_POINTER))
        return false;
    if (proof == PROOF_POINTER) {
        call->entry = guess_entry(work, goal);
        return !leads_to(work, call->entry, (search_goal){call->return_address, true});
    }
    if (leads_to(work, call->entry, goal))
        return true;
    return proof == PROOF_TABLE && work->has_computed_jump &&
           (goal.address - call->entry < MOST_SWITCH_BYTES ||
            site_at(work, call->entry)->body != site_at(work, goal.address)->body);
}

static bool is_proved(unwinder *work, uint32_t word, search_goal goal, call_proof proof, found_call *found)
{
    uint8_t byte = 0;
    if (word % 2 || !aries_peek(work->map->machine, (int)work->mpe, word - 1, &byte, 1))
        return false;
    for (code_call call = {0}; code_next_call_before(work->map, work->mpe, word, &call);) {
        const isa_instruction *jump = &call.packet.unit[ISA_ECU];
        *found = (found_call){call.pc, code_jump_target(jump, call.pc), word};
        if (!found->entry && proof == PROOF_PATH)
            found->entry = constant_loaded_before(work, call.pc, jump->a.reg, goal);
        if (call_is_proved(work, goal, proof, found))
            return true;
    }
    return false;
}

static bool try_register(unwinder *work, unsigned reg, search_goal goal, call_proof proof, found_call *found)
{
    if (work->used_registers >> reg & 1 || !is_proved(work, work->core->r[reg], goal, proof, found))
        return false;
    work->used_registers |= (uint64_t)1 << reg;
    return true;
}

/* The compiler saves r28 to r31 there, with rz in r29. 0 if there is no such frame. */
static uint32_t saved_in_frame(const unwinder *work, unsigned reg)
{
    uint8_t bytes[4] = {0};
    if (work->frame_pointer >= work->stacks[1])
        aries_peek(work->map->machine, (int)work->mpe, work->frame_pointer + 4 * (reg - 28), bytes, sizeof bytes);
    return bytes_get32(bytes);
}

static bool try_stacks(unwinder *work, search_goal goal, call_proof proof, found_call *found)
{
    uint32_t most = proof == PROOF_PATH ? MOST_FRAME_WORDS : MOST_WORDS_FOR_A_POINTER;
    bool has_more[STACKS] = {true, true};
    for (uint32_t at = 0; at < 4 * most && (has_more[0] || has_more[1]); at += 4) {
        for (int stack = 0; stack < STACKS; stack++) {
            uint8_t bytes[4];
            has_more[stack] = has_more[stack] && aries_peek(work->map->machine, (int)work->mpe,
                                                            work->stacks[stack] + at, bytes, sizeof bytes);
            if (has_more[stack] && is_proved(work, bytes_get32(bytes), goal, proof, found)) {
                work->stacks[stack] += at + 4;
                return true;
            }
        }
    }
    return false;
}

/* A frame may hold stale return addresses, so its own comes first. Hand-written code may keep rz in any register. */
static bool try_everywhere(unwinder *work, search_goal goal, call_proof proof, found_call *found)
{
    if ((!goal.is_return && try_register(work, ISA_RZ, goal, proof, found)) ||
        is_proved(work, saved_in_frame(work, 29), goal, proof, found) || try_stacks(work, goal, proof, found))
        return true;
    for (unsigned reg = 0; reg < ISA_RX && proof == PROOF_PATH; reg++)
        if (try_register(work, reg, goal, proof, found))
            return true;
    return false;
}

static bool find_caller(unwinder *work, search_goal goal, call_proof proof, found_call *found)
{
    if (!try_everywhere(work, goal, proof, found))
        return false;
    if (saved_in_frame(work, 29) == found->return_address) {
        uint32_t outer = saved_in_frame(work, 30);
        work->stacks[1] = work->frame_pointer + 16;
        work->frame_pointer = outer;
    }
    return true;
}

/* The program's start, or the handler that is running. 0 if neither leads to the goal. */
static uint32_t known_root(unwinder *work, search_goal goal)
{
    const mpe_core *core = work->core;
    const uint32_t roots[] = {core->intctl & IMASK_HW2 ? core->intvec2 : 0,
                              core->intctl & IMASK_HW1 ? core->intvec1 : 0,
                              inspect_host(work->map->machine)->program->image.entry};
    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++)
        if (leads_to(work, roots[i], goal))
            return roots[i];
    return 0;
}

/*
 * Nothing records where a core was started. In instruction RAM it is taken to be the first label from which most of the
 * code can be reached, in the section at the start of that RAM. Overlays are then what that code has jumped to.
 */
static uint32_t guess_root(unwinder *work, search_goal goal)
{
    if (goal.address - MPE_IRAM >= work->core->iram_bytes)
        return guess_entry(work, goal);
    code_place resident = site_at(work, MPE_IRAM)->place;
    if (!site_at(work, goal.address)->place.section && !resident.section)
        return MPE_IRAM;
    if (!resident.section || resident.is_bios)
        return guess_entry(work, goal);
    label_index labels = work->map->labels[0];
    labels.section = (size_t)(resident.section - labels.image->sections);
    uint32_t best = MPE_IRAM;
    size_t most = 0;
    const image_symbol *label = labels_from(&labels, resident.address);
    for (int tried = 0; label && tried < MOST_LABELS; tried++, label = labels_after(&labels, label)) {
        uint32_t entry = label->value - resident.address + MPE_IRAM;
        leads_to(work, entry, (search_goal){0});
        size_t count = work->count;
        if (count > 2 * most && (work->has_computed_jump || leads_to(work, entry, goal))) {
            most = count;
            best = entry;
        }
    }
    return most || !labels_from(&labels, resident.address) ? best : guess_entry(work, goal);
}

/* A proved call goes before a known root, whose code may run on into a function that it called and that never returns.
 */
static found_call find_function(unwinder *work, search_goal goal)
{
    found_call found;
    if (find_caller(work, goal, PROOF_PATH, &found))
        return found;
    uint32_t root = known_root(work, goal);
    if (!root && (find_caller(work, goal, PROOF_TABLE, &found) || find_caller(work, goal, PROOF_POINTER, &found)))
        return found;
    return (found_call){.entry = root ? root : guess_root(work, goal)};
}

/* A jump into another section counts as a function of its own. Of several, the last takes the others' place. */
static bool find_jump(unwinder *work, uint32_t entry, search_goal goal, inferred_call *jump)
{
    if (!leads_to(work, entry, goal)) {
        code_site *start = site_at(work, entry);
        *jump = (inferred_call){site_at(work, guess_entry(work, goal)), start, 0};
        return jump->entry->body != start->body;
    }
    if (site_at(work, work->visited[work->found].address)->body == site_at(work, entry)->body)
        return false;
    for (size_t at = work->found; at; at = work->visited[at].parent) {
        *jump = (inferred_call){site_at(work, work->visited[at].address),
                                site_at(work, work->visited[work->visited[at].parent].address), 0};
        if (jump->entry->body != jump->from->body)
            return true;
    }
    return false;
}

size_t unwind_calls(code_map *map, unsigned mpe, uint32_t pc, inferred_call calls[UNWIND_MOST_CALLS])
{
    unwinder *work = malloc(sizeof *work);
    if (!work) {
        calls[0] = (inferred_call){.entry = code_map_site(map, mpe, pc, NULL)};
        return 1;
    }
    const mpe_core *core = &inspect_chip(map->machine)->cores[mpe];
    work->map = map;
    work->mpe = mpe;
    work->core = core;
    work->stacks[0] = core->r[ISA_SP];
    work->stacks[1] = core->r[31] & ~3U;
    work->frame_pointer = core->r[30];
    work->used_registers = 0;
    size_t count = 0;
    inferred_call *called = NULL;
    for (search_goal goal = {pc, false};;) {
        bool has_room = count + 4 <= UNWIND_MOST_CALLS; /* for this call and a root, each with a jump */
        found_call found = has_room ? find_function(work, goal) : (found_call){.entry = guess_entry(work, goal)};
        if (called && leads_to(work, found.entry, goal)) /* only now is it known where that packet begins */
            called->from = site_at(work, work->visited[work->found].address);
        count += find_jump(work, found.entry, goal, &calls[count]);
        called = &calls[count++];
        *called = (inferred_call){site_at(work, found.entry), found.call ? site_at(work, found.call) : NULL,
                                  found.return_address};
        if (!found.call)
            break;
        goal = (search_goal){found.return_address, true};
    }
    free(work);
    return count;
}
