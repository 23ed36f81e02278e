/*
 * Nothing says which registers are pointers, counts or pixels. So each input draws its values from a few *shapes*, and
 * inputs on which the old routine does not end soon, or which break a promise, are passed over. Half of the inputs are
 * small changes to one that was of use.
 */
#include "emu/tools/optimise/proof.h"

#include "emu/tools/optimise/sandbox.h"
#include "isa/names.h"

#include <string.h>

enum { WANTED_INPUTS = 400, FEWEST_INPUTS = 4, MOST_CONSTANTS = 64, MOST_KEPT = 32, POOL_SIZE = 3 };
enum { CYCLES_FOR_A_ROUND = 1500000, FIRST_RUN_CYCLES = 3000, MOST_RUN_CYCLES = 1000000, CYCLES_TO_START = 20 };

typedef enum {
    SHAPE_ANY,
    SHAPE_COUNT,
    SHAPE_NEIGHBOUR, /* a pointer near the others, so that buffers overlap and a loop can run from one to another */
    SHAPE_CONSTANT,  /* near a number that the routine has */
    SHAPE_HALVES,
    SHAPE_ZERO,
    SHAPE_PIXEL_CONTROL,
    SHAPE_POOLED, /* one of a few, so that comparisons come out equal */
    SHAPES,
} value_shape;

typedef struct {
    uint32_t constants[MOST_CONSTANTS];
    uint32_t count;
} constant_list;

typedef struct {
    sandbox_input input;
    const constant_list *constants;
    uint64_t seed, memory_seed;
    unsigned shapes, memory_shapes; /* a bit for each */
    uint32_t largest_count;
} proof_input;

typedef struct {
    const routine_facts *facts;
    routine_sandbox *old, *new;
    uint32_t old_entry, new_entry;
    constant_list constants;
    uint64_t random;
    proof_input kept[MOST_KEPT];
    int kept_count, compared;
} proof_state;

static uint32_t draw(uint64_t *random, uint32_t choices)
{
    *random = sandbox_mix(*random, 0);
    return choices ? (uint32_t)(*random >> 32) % choices : (uint32_t)(*random >> 32);
}

static uint32_t value_of_shape(const proof_input *input, value_shape shape, uint64_t *random)
{
    static const uint32_t pixel_types[] = {4, 4, 4, 4, 5, 6, 6, 2};
    uint32_t count = draw(random, input->largest_count + 1);
    uint32_t any = draw(random, 0);
    uint32_t unit = 1U << 2 * (input->seed % 3);
    uint32_t constant = input->constants->constants[draw(random, input->constants->count)];
    switch (shape) {
    case SHAPE_COUNT: return draw(random, 4) ? count : count * unit;
    case SHAPE_NEIGHBOUR: return ISA_DTRAM_BASE + (uint32_t)(input->seed >> 60 << 8) + count * unit;
    case SHAPE_CONSTANT: return draw(random, 2) ? constant : constant + (count - input->largest_count / 2) * unit;
    case SHAPE_HALVES: return count << 16 | draw(random, 64);
    case SHAPE_ZERO: return 0;
    case SHAPE_PIXEL_CONTROL: return (any & 0x100ff03f) | pixel_types[draw(random, G_N_ELEMENTS(pixel_types))] << 20;
    case SHAPE_POOLED: return (uint32_t)sandbox_mix(input->seed, draw(random, POOL_SIZE));
    default: return any;
    }
}

static uint32_t draw_value(const proof_input *input, unsigned shapes, uint64_t *random)
{
    value_shape shape = draw(random, SHAPES);
    while (!(shapes >> shape & 1))
        shape = draw(random, SHAPES);
    return value_of_shape(input, shape, random);
}

static uint32_t word_at(const void *context, uint32_t address)
{
    const proof_input *input = context;
    uint64_t random = sandbox_mix(input->memory_seed, address);
    return draw_value(input, input->memory_shapes, &random);
}

static unsigned draw_shapes(uint64_t *random)
{
    unsigned shapes = draw(random, 1 << SHAPES);
    shapes &= draw(random, 1 << SHAPES);
    shapes |= 1U << draw(random, SHAPES);
    return draw(random, 4) ? shapes | 1 << SHAPE_ANY : shapes;
}

static proof_input draw_input(proof_state *proof)
{
    static const uint32_t largest_counts[] = {2, 5, 9, 17, 17, 40, 70};
    uint64_t *random = &proof->random;
    bool is_change = proof->kept_count && draw(random, 2);
    proof_input input = {.constants = &proof->constants};
    if (is_change)
        input = proof->kept[draw(random, (uint32_t)MIN(proof->kept_count, MOST_KEPT))];
    else
        input.seed = sandbox_mix(*random, 1);
    input.largest_count = largest_counts[draw(random, G_N_ELEMENTS(largest_counts))];
    input.shapes = draw_shapes(random);
    if (!is_change || draw(random, 2)) {
        input.memory_shapes = draw(random, 3) ? draw_shapes(random) : 1 << SHAPE_ANY;
        input.memory_seed = sandbox_mix(*random, 2);
    }
    for (int place = 0; place < PLACES; place++) {
        bool is_control = place == ISA_XYCTL || place == ISA_UVCTL || place == ISA_LINPIXCTL;
        unsigned shapes = is_control                             ? 1 << SHAPE_PIXEL_CONTROL
                          : place == ISA_RC0 || place == ISA_RC1 ? 1 << SHAPE_COUNT
                                                                 : input.shapes;
        if (!is_change || !draw(random, 5))
            input.input.registers[place] = place < FIRST_FLAG ? draw_value(&input, shapes, random) : draw(random, 2);
    }
    input.input.count = draw(random, 4) ? 1 + draw(random, input.largest_count) : 0;
    input.input.word_at = word_at;
    return input;
}

static void find_constants(const source_routine *routine, constant_list *list)
{
    list->count = 1;
    for (const routine_packet *packet = routine->packets; packet < routine->packets + routine->count; packet++) {
        for (int part = 0; part < ISA_ECU; part++) {
            const asm_statement *statement = packet->parts[part];
            for (int i = 0; statement && i < statement->operand_count && list->count < MOST_CONSTANTS; i++)
                if (statement->operands[i].kind == OPERAND_NUMBER)
                    list->constants[list->count++] = statement->operands[i].number;
        }
    }
}

/* Returns what differs, in memory that the caller frees; or NULL. */
static char *difference(const proof_state *proof, const sandbox_result *old, const sandbox_result *new)
{
    if (!new->has_ended || new->ending != old->ending || new->target != old->target)
        return g_strdup("the way that it ends");
    if (new->stores != old->stores || !sandbox_memory_matches(proof->old, proof->new))
        return g_strdup("what it stores");
    if (new->events != old->events)
        return g_strdup("its calls or its use of devices");
    if (!proof->facts->promises.is_disjoint && sandbox_read_further(proof->old, proof->new))
        return g_strdup("where it loads from");
    EACH_BIT (place, old->ending == JUMP_AWAY ? EVERY_PLACE : proof->facts->kept)
        if (old->registers[place] != new->registers[place])
            return g_strdup(place_name((unsigned)place).text);
    return NULL;
}

static bool try_input(proof_state *proof, int most_cycles, int *cycles_left, aries_error *error)
{
    proof_input input = draw_input(proof);
    input.input.context = &input;
    input.input.most_cycles = most_cycles;
    input.input.stalls = false;
    sandbox_result old = sandbox_run(proof->old, proof->old_entry, &input.input);
    *cycles_left -= old.cycles + CYCLES_TO_START;
    if (!old.has_ended || old.breaks_promise)
        return true;
    input.input.most_cycles = 4 * old.cycles + FIRST_RUN_CYCLES;
    input.input.stalls = proof->compared % 2;
    sandbox_result new = sandbox_run(proof->new, proof->new_entry, &input.input);
    g_autofree char *what = difference(proof, &old, &new);
    if (what)
        return statement_fail(proof->facts->routine->label, error,
                              "the new schedule failed its check: on one input, %s differs from the original's. "
                              "That is a fault in Aries, so please report it",
                              what);
    int fresh = sandbox_count_reached(proof->old) + sandbox_count_reached(proof->new);
    if (fresh || proof->kept_count < MOST_KEPT)
        proof->kept[proof->kept_count++ % MOST_KEPT] = input;
    proof->compared++;
    return true;
}

/* A routine with a long count of its own needs longer runs, and gets fewer. */
static bool prove_entry(proof_state *proof, const asm_statement *label, aries_error *error)
{
    proof->compared = proof->kept_count = 0;
    for (int most_cycles = FIRST_RUN_CYCLES; most_cycles <= MOST_RUN_CYCLES && proof->compared < WANTED_INPUTS / 8;
         most_cycles *= 16) {
        int cycles_left = MAX(CYCLES_FOR_A_ROUND, 8 * most_cycles);
        while (cycles_left > 0 && (proof->compared < WANTED_INPUTS || sandbox_first_untried(proof->old) >= 0 ||
                                   (proof->compared < 4 * WANTED_INPUTS && sandbox_first_untried(proof->new) >= 0)))
            if (!try_input(proof, most_cycles, &cycles_left, error))
                return false;
    }
    return proof->compared >= FEWEST_INPUTS ||
           statement_fail(
               label, error,
               "the new schedule cannot be checked, since no inputs were found on which '%s' ends within %d cycles",
               label->name, FIRST_RUN_CYCLES * 16 * 16);
}

static const asm_statement *same_label(const source_routine *routine, const asm_statement *label)
{
    const asm_statement *each = routine->label;
    while (each + 1 < outlined_end(routine->source) &&
           (each->kind != STATEMENT_LABEL || strcmp(each->name, label->name) != 0))
        each++;
    return each;
}

bool proof_run(const routine_facts *old, const source_routine *new, proof_summary *summary, aries_error *error)
{
    const source_routine *routine = old->routine;
    if (MAX(routine->size, new->size) > SANDBOX_MOST_BYTES)
        return statement_fail(routine->label, error, "a routine of more than %d bytes cannot be checked",
                              SANDBOX_MOST_BYTES);
    proof_state *proof = g_new0(proof_state, 1);
    proof->facts = old;
    proof->old = sandbox_new(routine, old);
    proof->new = sandbox_new(new, NULL);
    find_constants(routine, &proof->constants);
    *summary = (proof_summary){0};
    bool ok = true;
    for (const asm_statement *label = routine->label; ok && label <= facts_last_statement(routine); label++) {
        if (label->kind != STATEMENT_LABEL || !facts_label_is_public(routine, label))
            continue;
        proof->old_entry = label->address;
        proof->new_entry = same_label(new, label)->address;
        ok = prove_entry(proof, label, error);
        summary->inputs += proof->compared;
    }
    summary->untried = sandbox_first_untried(proof->old);
    sandbox_free(proof->old);
    sandbox_free(proof->new);
    g_free(proof);
    return ok;
}
