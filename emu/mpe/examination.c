/* Gathers the evidence, a packet at a time. verdict.c weighs it. */
#include "emu/mpe/examination.h"

#include "emu/chip/evaluate.h"
#include "emu/chip/memory_map.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/control.h"
#include "emu/mpe/loop_exit.h"
#include "emu/mpe/verdict.h"
#include "isa/table.h"

enum {
    MOST_PACKETS = 2048,       /* in an iteration */
    MOST_LONG_PACKETS = 16384, /* in one that flushes the cache or converts the time */
    MOST_FETCHED_WORDS = 64,
    MOST_FETCHED_PIXELS = 2,
    C_STACK = 31,
    NEAR_STACK_BYTES = 1024, /* above a stack pointer, that are taken to be frames */
    NEAR_CODE_BYTES = 4096,  /* after a loop's head, within which a computed jump is no return */
    LANES = 4,
};

/* A packet's units all read before any of them writes. */
typedef struct {
    aries_chip *chip;
    mpe_core *core;
    loop_evidence *evidence;
    uint64_t written;
    uint8_t results[EVIDENCE_REGISTERS];
    bool is_work;
} packet_notes;

static uint64_t bit(unsigned reg)
{
    return reg < 64 ? (uint64_t)1 << reg : 0;
}

static uint8_t read_place(evidence_place *place)
{
    place->is_input |= !place->is_output;
    return place->origins;
}

static uint8_t read_set(packet_notes *notes, uint64_t set)
{
    uint8_t origins = 0;
    for (; set; set &= set - 1)
        origins |= read_place(&notes->evidence->places[__builtin_ctzll(set)]);
    return origins;
}

static void write_set(packet_notes *notes, uint64_t set, uint8_t origins)
{
    notes->written |= set;
    for (; set; set &= set - 1)
        notes->results[__builtin_ctzll(set)] = origins;
}

typedef struct {
    uint64_t reads, writes;
} register_sets;

static register_sets sets_of(const isa_instruction *instruction)
{
    isa_set reads;
    isa_set writes;
    isa_instruction decoded = *instruction;
    if (decoded.dest.reg == ISA_SINK) /* the packet store's stand-in, for which a set has no bit */
        decoded.dest.reg = 0;
    isa_instruction_effects(&decoded, &reads, &writes);
    return (register_sets){polling_set_of(reads), polling_set_of(writes)};
}

/* Memory */

static evidence_place *find_word(loop_evidence *evidence, uint32_t address)
{
    for (uint32_t at = EVIDENCE_REGISTERS; at < evidence->place_count; at++)
        if (evidence->places[at].address == address)
            return &evidence->places[at];
    return NULL;
}

/* NULL if the loop writes to more words than any wait does. */
static evidence_place *find_or_add_word(loop_evidence *evidence, uint32_t address)
{
    evidence_place *word = find_word(evidence, address);
    if (word || evidence->place_count == EVIDENCE_PLACES)
        return word;
    word = &evidence->places[evidence->place_count++];
    *word = (evidence_place){.address = address, .is_new = true};
    return word;
}

/* Returns false if there is no room to note them. */
static bool receive_words(loop_evidence *evidence, uint32_t address, uint32_t count, uint8_t origins)
{
    for (uint32_t i = 0; i < count; i++) {
        evidence_place *word = find_or_add_word(evidence, (address & ~3U) + 4 * i);
        if (!word)
            return false;
        word->value = word->at_head;
        word->origins = FROM_OUTSIDE | origins;
    }
    return true;
}

static bool is_on_stack(const mpe_core *core, uint32_t address)
{
    return address - core->r[C_STACK] < NEAR_STACK_BYTES || address - (core->r[ISA_SP] - 16) < NEAR_STACK_BYTES;
}

/* Whether someone else has written to a word since the loop did. It has just been loaded, so it is in local RAM. */
static bool was_overwritten(const mpe_core *core, const evidence_place *word)
{
    uint32_t at = word->address - MPE_DTRAM;
    if (!memory_is_local(word->address) && core->tag_bytes)
        at = cache_find(core, DMA_DCACHE, word->address).at;
    return at < core->ram_bytes && bytes_get32(core->dtram + at) != word->value;
}

static void note_polled(known_subject *subject, uint32_t address)
{
    for (uint32_t i = 0; i < subject->count; i++)
        if (subject->words[i] == address)
            return;
    if (subject->count == KNOWN_POLLED_WORDS)
        memmove(subject->words, subject->words + 1, --subject->count * sizeof address);
    subject->words[subject->count++] = address;
}

static uint8_t load_word(packet_notes *notes, uint32_t address)
{
    evidence_iteration *now = &notes->evidence->now;
    evidence_place *word = find_word(notes->evidence, address);
    if (!word && is_on_stack(notes->core, address))
        return FROM_STACK;
    if (!word) {
        note_polled(&now->subject, address);
        return FROM_OUTSIDE;
    }
    if (word->origins & (FROM_DMA | FROM_CLOCK) || word->is_scratch || !was_overwritten(notes->core, word))
        return read_place(word);
    /* A word that two parties write in every iteration is a mailbox in use, unless it brings a device's answer. */
    notes->is_work |= !now->has_sent;
    return FROM_OUTSIDE;
}

static void store_word(packet_notes *notes, uint32_t address, uint32_t value, uint8_t origins)
{
    evidence_place *word = find_or_add_word(notes->evidence, address);
    notes->is_work |= !word;
    if (!word)
        return;
    word->value = value;
    word->origins = origins;
    word->is_output = true;
    word->is_scratch = is_on_stack(notes->core, address);
}

/* Control registers */

/* Only a short read can be a poll. The write-back of a line, by code that has read its tag, is part of a flush. */
static void start_dma(packet_notes *notes, uint32_t pointer)
{
    mpe_core *core = notes->core;
    loop_evidence *evidence = notes->evidence;
    uint32_t command[TRANSFER_PIXEL_WORDS] = {0};
    uint32_t length = TRANSFER_LINEAR_WORDS;
    for (uint32_t i = 0; i < length; i++) {
        uint32_t address = dma_system_address(0, pointer & ~15U) + 4 * i;
        const uint8_t *bytes = memory_local_ram(core, address, 4);
        evidence_place *word = find_word(evidence, address);
        notes->is_work |= !bytes || (word && read_place(word) & FROM_LOOP);
        if (word)
            word->is_scratch = true;
        command[i] = bytes ? bytes_get32(bytes) : 0;
        length = transfer_is_pixel(command[0]) ? TRANSFER_PIXEL_WORDS : TRANSFER_LINEAR_WORDS;
    }
    uint32_t flags = command[0];
    uint32_t local = dma_system_address(0, command[length - 1]);
    if (!(flags & DMA_READ)) {
        const mpe_cache *cache = &core->caches[DMA_DCACHE];
        notes->is_work |= !evidence->calls[evidence->depth].has_used_tags || flags & DMA_DIRECT ||
                          local - MPE_DTRAM >= cache->ways * (cache->way_mask + 1);
        return;
    }
    bool is_pixel = transfer_is_pixel(flags);
    uint32_t words = is_pixel ? 1 : dma_length(flags);
    bool is_short = is_pixel ? (command[2] >> 16 & 0x3ff) * (command[3] >> 16 & 0x3ff) <= MOST_FETCHED_PIXELS
                             : words <= MOST_FETCHED_WORDS;
    evidence->now.subject.reads_by_dma = true;
    notes->is_work |= !is_short || flags & (DMA_BATCH | DMA_CHAIN) || !receive_words(evidence, local, words, FROM_DMA);
}

static bool is_question(const comm_station *port)
{
    return (port->target == COMM_MISC_IO || port->target == COMM_AUDIO) && (int32_t)port->transmit[0] >= 0;
}

static void store_register(packet_notes *notes, uint32_t address, uint32_t value, uint8_t origins, bool was_refused)
{
    control_file_register in_file = control_file_register_at(address);
    if (in_file.bits) {
        write_set(notes, bit(in_file.reg), origins);
        return;
    }
    notes->is_work |= address != CONTROL_CC && origins & FROM_LOOP;
    if (address == CONTROL_MDMACPTR || address == CONTROL_ODMACPTR) {
        start_dma(notes, value);
    } else if (address - CONTROL_COMMXMIT < 16) {
        notes->evidence->now.has_sent = true;
        notes->is_work |= !was_refused && !is_question(&notes->chip->comm.stations[notes->core->index]);
    } else {
        notes->is_work |= address == CONTROL_INTSRC || address == CONTROL_EXCEPSRC;
    }
}

static uint8_t load_register(packet_notes *notes, uint32_t address)
{
    control_file_register in_file = control_file_register_at(address);
    if (in_file.bits)
        return read_set(notes, bit(in_file.reg));
    if (address - CONTROL_COMMRECV < 16) {
        notes->is_work |= !notes->evidence->now.has_sent;
        return FROM_OUTSIDE | FROM_CLOCK;
    }
    if (address != CONTROL_MDMACTL && address != CONTROL_ODMACTL && address != CONTROL_COMMCTL &&
        address != CONTROL_INTSRC)
        return address == CONTROL_COMMINFO || address == CONTROL_EXCEPSRC ? FROM_OUTSIDE : 0;
    notes->evidence->now.subject.status = address;
    return FROM_OUTSIDE;
}

/* The units */

/* The registers that go with each word of an access, which keeps a counter apart from what is saved beside it. */
static uint64_t registers_of_word(const isa_instruction *instruction, uint64_t all, uint32_t word)
{
    const isa_operand *data = isa_is_store(instruction->operation) ? &instruction->a : &instruction->dest;
    switch (instruction->operation) {
    case ISA_OP_LD_V:
    case ISA_OP_ST_V:
    case ISA_OP_PUSH:
    case ISA_OP_POP: return bit(data->reg + word);
    case ISA_OP_PUSH_RZ:
    case ISA_OP_POP_RZ: return bit(word < LANES - 1 ? data->reg + word : ISA_RZ);
    default: return all;
    }
}

static void note_access(packet_notes *notes, const isa_instruction *instruction, bool was_refused)
{
    mpe_core *core = notes->core;
    loop_evidence *evidence = notes->evidence;
    isa_access access = isa_find_access(mpe_reading(core), instruction, instruction->operation);
    uint32_t first = access.address & -access.size & ~3U;
    bool storing = isa_is_store(instruction->operation);
    register_sets sets = sets_of(instruction);
    uint64_t stack = isa_uses_stack(instruction->operation) ? bit(ISA_SP) : 0;
    uint64_t data = storing ? sets.reads & ~stack : sets.writes & ~stack;
    uint64_t addressing = stack ? stack : sets.reads;
    if (storing && !stack && instruction->b.kind != ISA_BILINEAR) {
        addressing = instruction->b.kind == ISA_REGISTER ? bit(instruction->b.reg) : 0;
        data = instruction->a.kind == ISA_REGISTER ? (bit(instruction->a.lanes) - 1) << instruction->a.reg : 0;
    }
    uint8_t of_address = read_set(notes, addressing);
    bool is_register = memory_is_register(first);
    notes->is_work |= storing && of_address & FROM_LOOP;
    evidence->now.has_moved_on |= of_address & FROM_LOOP;
    write_set(notes, stack, of_address);
    if (first - MPE_DTAGS < MPE_MOST_TAG_BYTES) {
        evidence->now.has_used_tags = evidence->calls[evidence->depth].has_used_tags = true;
        write_set(notes, sets.writes, 0);
        return;
    }

    uint8_t bytes[4 * LANES] = {0};
    mpe_writes unused;
    if (storing && access.size)
        isa_run_access(mpe_writing_to(core, &unused), instruction, instruction->operation, &access, bytes);
    uint8_t loaded = 0;
    for (uint32_t word = 0; 4 * word < access.size; word++) {
        uint32_t address = first + 4 * word;
        uint64_t registers = registers_of_word(instruction, data, word);
        if (!storing) {
            loaded = registers == data ? loaded : 0;
            loaded |= is_register ? load_register(notes, address) : load_word(notes, address);
            write_set(notes, registers, (uint8_t)(loaded | (stack ? 0 : of_address & ~FROM_STACK)));
        } else if (is_register) {
            write_set(notes, sets.writes, read_set(notes, registers));
            store_register(notes, address, bytes_get32(bytes + 4 * word), read_set(notes, registers), was_refused);
        } else {
            store_word(notes, address, bytes_get32(bytes + 4 * word), read_set(notes, registers));
        }
    }
}

static bool clears_register(const isa_instruction *instruction)
{
    isa_operation operation = instruction->operation;
    return (operation == ISA_OP_SUB || operation == ISA_OP_SUBM || operation == ISA_OP_EOR ||
            operation == ISA_OP_SUB_SV) &&
           instruction->a.kind == ISA_REGISTER && instruction->b.kind == ISA_REGISTER &&
           instruction->a.reg == instruction->b.reg && instruction->shift.kind == ISA_ABSENT;
}

static void note_computation(packet_notes *notes, const isa_instruction *instruction)
{
    register_sets sets = sets_of(instruction);
    if (instruction->operation == ISA_OP_MV_V) {
        for (unsigned lane = 0; lane < LANES; lane++)
            write_set(notes, bit(instruction->dest.reg + lane), read_set(notes, bit(instruction->a.reg + lane)));
        return;
    }
    uint8_t origins = clears_register(instruction) ? 0 : read_set(notes, sets.reads);
    write_set(notes, sets.writes, origins);
    bool multiplies = instruction->operation >= ISA_OP_MUL && instruction->operation <= ISA_OP_DOTP;
    loop_evidence *evidence = notes->evidence;
    evidence->now.has_multiplied |= multiplies && origins && !(origins & FROM_CLOCK);
    evidence->now.has_just_used_time |= origins & FROM_CLOCK;
}

static void note_branch(loop_evidence *evidence, uint32_t pc)
{
    for (uint32_t i = 0; i < evidence->branch_count; i++)
        if (evidence->branches[i] == pc)
            return;
    if (evidence->branch_count < EVIDENCE_BRANCHES)
        evidence->branches[evidence->branch_count++] = pc;
}

/* `other_way` is where the jump did not go. */
static void note_condition(packet_notes *notes, const isa_instruction *jump, uint8_t origins, uint32_t other_way)
{
    mpe_core *core = notes->core;
    loop_evidence *evidence = notes->evidence;
    evidence_iteration *now = &evidence->now;
    bool is_own = !evidence->depth && core->execute.pc <= core->polling.agenda.end && jump->operation != ISA_OP_JSR;
    if (is_own)
        note_branch(evidence, core->execute.pc);
    if (origins & FROM_LOOP && !(origins & FROM_CLOCK)) {
        now->is_bounded = now->is_bounded || !is_own || loop_exit_lies_at(notes->chip, core, other_way);
        return;
    }
    now->tested |= origins;
    evidence->calls[evidence->depth].has_tested_time |= origins & FROM_CLOCK;
    /* A function may test something and return a constant, so a way out need only follow a test of the outside. */
    if (is_own && evidence->iterations && !now->can_be_let_go && now->tested & FROM_OUTSIDE)
        now->can_be_let_go = loop_exit_lies_at(notes->chip, core, other_way);
}

static void enter_call(packet_notes *notes, uint32_t return_address)
{
    loop_evidence *evidence = notes->evidence;
    notes->is_work |= evidence->depth == EVIDENCE_CALLS - 1;
    evidence->depth += evidence->depth < EVIDENCE_CALLS - 1;
    evidence->calls[evidence->depth] = (evidence_call){.return_address = return_address};
    write_set(notes, bit(ISA_RZ), 0);
}

/* A division builds its result from tests, so what a function returns after testing the time comes from the time. */
static void leave_call(loop_evidence *evidence)
{
    if (!evidence->calls[evidence->depth--].has_tested_time)
        return;
    evidence->places[0].origins |= FROM_OUTSIDE | FROM_CLOCK;
    evidence->places[1].origins |= FROM_OUTSIDE | FROM_CLOCK;
}

/* Returns false if the jump leaves the loop for good. */
static bool follow_jump(packet_notes *notes, const isa_instruction *jump, uint32_t target, uint32_t onward)
{
    loop_evidence *evidence = notes->evidence;
    polling_agenda *loop = &notes->core->polling.agenda;
    if (jump->operation == ISA_OP_JSR) {
        enter_call(notes, onward);
        return true;
    }
    if (!evidence->depth) {
        if (target == loop->head && notes->core->execute.pc > loop->end)
            loop->end = notes->core->execute.pc;
        return jump->operation <= ISA_OP_JMP && target >= loop->head &&
               (jump->a.kind == ISA_CONSTANT || target - loop->head < NEAR_CODE_BYTES);
    }
    uint32_t returning = evidence->depth;
    while (returning && evidence->calls[returning].return_address != target)
        returning--;
    while (returning && evidence->depth >= returning)
        leave_call(evidence);
    return jump->operation != ISA_OP_RTI;
}

static bool note_jump(packet_notes *notes, const isa_instruction *jump, uint32_t onward)
{
    mpe_core *core = notes->core;
    uint32_t pc = core->execute.pc;
    bool is_taken = isa_condition_holds(mpe_reading(core), jump->condition);
    uint32_t target = isa_jump_target(mpe_reading(core), jump, pc);
    uint8_t origins = read_set(notes, sets_of(jump).reads);
    if (jump->condition != ISA_IF_T)
        note_condition(notes, jump, origins, is_taken ? onward : target);
    else
        notes->is_work |= origins & FROM_LOOP;
    return !is_taken || follow_jump(notes, jump, target, onward);
}

static void land_results(const packet_notes *notes)
{
    for (uint64_t set = notes->written; set; set &= set - 1) {
        unsigned reg = (unsigned)__builtin_ctzll(set);
        notes->evidence->places[reg].origins = notes->results[reg];
        notes->evidence->places[reg].is_output = true;
    }
}

access_outcome examination_run_packet(aries_chip *chip, mpe_core *core, const stored_packet *packet, uint32_t onward)
{
    const isa_instruction *unit = packet->decoded.unit;
    loop_evidence *evidence = &core->polling.evidence;
    bool was_refused = chip->comm.stations[core->index].transmit_failed;
    bool is_in_slot = core->delay_slots;
    if (!core->polling.agenda.has_begun)
        verdict_begin(core);
    access_outcome outcome = packet->parts & PART_ACCESS ? memory_unit_access(chip, core, &unit[ISA_MEM]) : ACCESS_DONE;
    if (outcome != ACCESS_DONE || !core->polling.agenda.is_running)
        return outcome;

    packet_notes notes = {.chip = chip, .core = core, .evidence = evidence};
    if (packet->parts & PART_ACCESS)
        note_access(&notes, &unit[ISA_MEM], was_refused);
    for (isa_unit at = packet->parts & PART_ACCESS ? ISA_ALU : ISA_MEM; at < ISA_ECU; at++)
        if (unit[at].operation)
            note_computation(&notes, &unit[at]);
    for (int counter = 0; counter < 2; counter++)
        if (packet->decoded.dec[counter])
            write_set(&notes, polling_set_of(isa_dec_writes(counter)),
                      read_set(&notes, bit(ISA_RC0 + (unsigned)counter)));
    bool stays = !(packet->parts & PART_ECU) || is_in_slot || note_jump(&notes, &unit[ISA_ECU], onward);
    land_results(&notes);

    evidence->packets++;
    bool may_be_long = evidence->now.has_used_tags || evidence->now.has_converted_time;
    if (!stays || ++evidence->now.packets > (may_be_long ? MOST_LONG_PACKETS : MOST_PACKETS))
        verdict_close(core, !stays);
    else if (notes.is_work)
        verdict_find_work(core);
    return ACCESS_DONE;
}

static bool has_evidence(const mpe_core *core)
{
    return core->polling.agenda.is_running && core->polling.agenda.has_begun;
}

void examination_note_service(mpe_core *core, service_kind kind)
{
    evidence_place *result = &core->polling.evidence.places[0];
    if (!has_evidence(core))
        return;
    result->origins = FROM_OUTSIDE | (kind == SERVICE_TELLS_TIME ? FROM_CLOCK : 0);
    result->is_output = true;
    core->polling.evidence.now.subject.asks_bios = true;
    if (kind == SERVICE_ACTS)
        verdict_find_work(core);
}

void examination_note_time(mpe_core *core, uint32_t address)
{
    if (has_evidence(core) && !receive_words(&core->polling.evidence, address, 1, FROM_CLOCK))
        verdict_find_work(core);
}
