/*
 * The back ends against isa/primitives.h, on random blocks. These keep more values alive than a host has registers, and
 * use numbers at the edges of what its instructions can hold, which NUON programs seldom do.
 */
#include "emu/chip/evaluate.h"
#include "emu/fast/backend/backend.h"
#include "emu/fast/backend/interpret.h"
#include "emu/fast/runtime/assist.h"
#include "tests/fast/random.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { BLOCKS = 400, STEPS = 300, SCALARS = 24, VECTORS = 20, REGISTERS = 32, RAM_BYTES = 4096, LAST_EXIT = 0x123450 };

/* A node, and what it should come to. */
typedef struct {
    ir_ref node;
    uint32_t number;
} scalar;

typedef struct {
    ir_ref node;
    isa_vector numbers;
} vector;

typedef struct {
    scalar scalars[SCALARS];
    vector vectors[VECTORS];
    uint32_t r[REGISTERS];
    uint8_t ram[RAM_BYTES];
    uint32_t unexposed; /* a bit for each register */
    uint32_t exit;
} path;

static random_source source;
static ir_builder ir;
static ir_orderer orderer;
static fast_arena arena;
static fast_frame frame;
static mpe_core core;

static uint32_t below(uint32_t end)
{
    return random_between(&source, 0, end - 1);
}

static uint32_t any_number(void)
{
    uint32_t bits = (uint32_t)random_bits(&source);
    uint32_t run = isa_evaluate(ISA_ROTATE, UINT32_MAX >> below(32), below(32), 0);
    uint32_t kinds[] = {bits,
                        run,
                        bits >> below(32),
                        bits << 16,
                        (bits & 0xfff) << 12,
                        (1U << below(32)) - below(2),
                        (run & 0xff) * 0x01010101,
                        below(3)};
    uint32_t number = kinds[below(COUNT(kinds))];
    return below(3) ? number : -number - below(2);
}

static scalar constant(uint32_t number)
{
    return (scalar){ir_constant(&ir, number), number};
}

static scalar any_scalar(const path *at)
{
    return below(4) ? at->scalars[below(SCALARS)] : constant(any_number());
}

static vector any_vector(const path *at)
{
    if (below(8))
        return at->vectors[below(VECTORS)];
    isa_vector numbers = {any_number(), 255 + below(2), -below(2), 0x8000U << below(17)};
    return (vector){ir_constant_lanes(&ir, numbers), numbers};
}

static scalar applied(isa_primitive primitive, scalar a, scalar b, scalar c)
{
    return (scalar){ir_apply(&ir, primitive, a.node, b.node, c.node),
                    isa_evaluate(primitive, a.number, b.number, c.number)};
}

static scalar masked(scalar value, uint32_t mask)
{
    return applied(ISA_AND, value, constant(mask), constant(0));
}

static ir_ref add(unsigned operation, unsigned n, ir_ref a, ir_ref b, uint32_t k)
{
    return ir_add(&ir, (ir_node){.operation = (uint8_t)operation, .n = (uint8_t)n, .a = a, .b = b, .k = k});
}

/* The optimiser drops a PUT that no way out of the block can see, even if a GET follows. */
static void expose(path *at, uint32_t registers)
{
    if (!(at->unexposed & registers))
        return;
    ir_ref opening = ir_if(&ir, ir_constant(&ir, 0));
    add(IR_EXIT, 0, 0, 0, opening);
    ir_end(&ir, opening);
    at->unexposed = 0;
}

static scalar got(path *at, uint32_t reg)
{
    expose(at, 1U << reg);
    return (scalar){add(IR_GET, 0, 0, 0, reg), at->r[reg]};
}

static vector got_lanes(path *at, uint32_t reg)
{
    expose(at, 15U << reg);
    return (vector){add(IR_GET_LANES, 4, 0, 0, reg), {at->r[reg], at->r[reg + 1], at->r[reg + 2], at->r[reg + 3]}};
}

/* An assist is a call, across which all else has to be kept. */
static scalar any_offset(const path *at)
{
    uint32_t offset = 16 * below(RAM_BYTES / 16);
    if (!below(4))
        return (scalar){add(IR_LOCATE, 0, ir_constant(&ir, MPE_DTRAM + offset), 0, 16), offset};
    return masked(any_scalar(at), RAM_BYTES - 16);
}

static scalar new_scalar(path *at)
{
    scalar a = any_scalar(at);
    scalar b = any_scalar(at);
    scalar c = any_scalar(at);
    vector lanes = any_vector(at);
    unsigned n = below(4);
    isa_primitive primitive = below(ISA_LANES_ADD);
    switch (below(12)) {
    case 0: return got(at, below(REGISTERS));
    case 1: return applied(ISA_SUBTRACT, a, applied(ISA_UNEQUAL, a, constant(0), c), c);
    case 2: return applied(ISA_SELECT, applied(ISA_EQUAL + below(6), a, b, c), c, any_scalar(at));
    case 3:
        primitive = ISA_LANES_EXTRACT + below(3);
        return (scalar){ir_apply_lanes(&ir, primitive, lanes.node, 0, n),
                        isa_evaluate_reduced(primitive, lanes.numbers, n)};
    case 4: {
        unsigned bytes = 1U << below(3);
        a = any_offset(at);
        return (scalar){add(IR_READ, bytes, a.node, 0, 4 * n), isa_read(at->ram + a.number, 4 * n, bytes)};
    }
    default: return applied(primitive, a, b, primitive >= ISA_PRODUCT ? masked(c, 63) : c);
    }
}

static vector new_vector(path *at)
{
    vector a = any_vector(at);
    vector b = any_vector(at);
    scalar word = any_scalar(at);
    isa_primitive primitive = random_between(&source, ISA_LANES_ADD, ISA_LANES_OF_BYTES);
    unsigned n = below(primitive == ISA_LANES_INSERT ? 4 : 32);
    if (!below(8))
        return got_lanes(at, 4 * below(REGISTERS / 4));
    if (!below(8)) {
        unsigned bytes = 2U << below(2);
        word = any_offset(at);
        return (vector){add(IR_READ_LANES, bytes, word.node, 0, 0), isa_read_lanes(at->ram + word.number, bytes)};
    }
    if (primitive < ISA_LANES_LEFT)
        return (vector){ir_apply_lanes(&ir, primitive, a.node, b.node, 0),
                        isa_evaluate_pair(primitive, a.numbers, b.numbers)};
    return (vector){ir_apply_lanes(&ir, primitive, a.node, word.node, n),
                    isa_evaluate_mixed(primitive, a.numbers, word.number, n)};
}

static void put(path *at, scalar value)
{
    uint32_t reg = below(REGISTERS);
    add(IR_PUT, 0, value.node, 0, reg);
    at->r[reg] = value.number;
    at->unexposed |= 1U << reg;
}

static void put_lanes(path *at, vector lanes)
{
    uint32_t reg = 4 * below(REGISTERS / 4);
    unsigned count = 3 + below(2);
    add(IR_PUT_LANES, count, lanes.node, 0, reg);
    memcpy(at->r + reg, &lanes.numbers, count * sizeof *at->r);
    at->unexposed |= 15U << reg;
}

static void store(path *at)
{
    scalar offset = any_offset(at);
    if (below(2)) {
        scalar value = any_scalar(at);
        unsigned bytes = 2 + below(3);
        unsigned beyond = 4 * below(4);
        add(IR_WRITE, bytes, offset.node, value.node, beyond);
        isa_write(at->ram + offset.number, beyond, value.number, bytes);
    } else {
        vector lanes = any_vector(at);
        unsigned bytes = 2U << below(2);
        add(IR_WRITE_LANES, bytes, offset.node, lanes.node, 0);
        isa_write_lanes(at->ram + offset.number, bytes, lanes.numbers);
    }
}

static void take_step(path *at)
{
    switch (below(10)) {
    case 0: put(at, any_scalar(at)); break;
    case 1: put_lanes(at, any_vector(at)); break;
    case 2: store(at); break;
    case 3:
    case 4:
    case 5: {
        vector lanes = new_vector(at);
        at->vectors[below(VECTORS)] = lanes;
        if (below(2))
            put_lanes(at, lanes);
        break;
    }
    default: {
        scalar value = new_scalar(at);
        at->scalars[below(SCALARS)] = value;
        if (below(2))
            put(at, value);
    }
    }
}

static void end_path(path *at, uint32_t exit, path *expected)
{
    add(IR_EXIT, 0, 0, 0, at->exit = exit);
    if (expected && !expected->exit)
        *expected = *at;
}

static void turn_aside(const path *main, bool is_taken, path *expected)
{
    scalar a = any_scalar(main);
    scalar test = applied(ISA_EQUAL + below(6), a, any_scalar(main), constant(0));
    ir_ref opening = ir_if(&ir, applied(ISA_XOR, test, constant(test.number != is_taken), constant(0)).node);
    path side = *main;
    for (unsigned step = below(20); step; step--)
        take_step(&side);
    end_path(&side, opening, is_taken ? expected : NULL);
    ir_end(&ir, opening);
}

static fast_block make_block(path *start, path *expected)
{
    for (unsigned reg = 0; reg < REGISTERS; reg++)
        start->r[reg] = any_number();
    for (unsigned at = 0; at < RAM_BYTES; at++)
        start->ram[at] = (uint8_t)random_bits(&source);
    path main = *start;
    ir_begin(&ir);
    for (unsigned i = 0; i < SCALARS; i++)
        main.scalars[i] = got(&main, i);
    for (unsigned i = 0; i < VECTORS; i++)
        main.vectors[i] = got_lanes(&main, 4 * i % REGISTERS);
    for (unsigned step = 0; step < STEPS; step++) {
        take_step(&main);
        if (!below(20))
            turn_aside(&main, !below(16), expected);
    }
    end_path(&main, LAST_EXIT, expected);
    fast_block block = {.longest = 1};
    ck_assert(!ir.overflowed && ir_order(&orderer, &ir, &block.program));
    return block;
}

static void check_blocks(fast_native *native)
{
    frame = (fast_frame){.core = &core, .limit = 1, .ram_bytes = RAM_BYTES};
    for (unsigned seed = 1; seed <= BLOCKS; seed++) {
        path start = {0};
        path expected = {0};
        source.state = seed;
        fast_block block = make_block(&start, &expected);
        memcpy(core.r, start.r, sizeof start.r);
        memcpy(core.dtram, start.ram, sizeof start.ram);
        arena_clear(&arena);
        fast_interpreter *interpreter = interpret_create(&arena);
        block.code = native ? native_compile(native, &block) : interpret_compile(interpreter, &block);
        uint32_t exit = native ? native_run(native, &frame, &block) : interpret_blocks(interpreter, &frame, &block);
        ck_assert_msg(exit == expected.exit, "block %u left by %u, not %u", seed, exit, expected.exit);
        ck_assert_msg(memcmp(core.r, expected.r, sizeof expected.r) == 0, "block %u has wrong registers", seed);
        ck_assert_msg(memcmp(core.dtram, expected.ram, sizeof expected.ram) == 0, "block %u has wrong RAM", seed);
    }
}

START_TEST(threaded_code_does_what_the_primitives_say)
{
    check_blocks(NULL);
}
END_TEST

START_TEST(native_code_does_what_the_primitives_say)
{
    fast_native *native = native_create();
    ck_assert_ptr_nonnull(native);
    native_clear(native);
    check_blocks(native);
    native_destroy(native);
}
END_TEST

/* Every AArch64 processor will do, but not every other. */
static bool should_generate_code(void)
{
#ifdef __aarch64__
    return true;
#else
    fast_native *native = native_create();
    bool is_there = native;
    native_destroy(native);
    return is_there;
#endif
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("back ends");
    TCase *tests = suite_case(suite, "back ends");
    tcase_add_test(tests, threaded_code_does_what_the_primitives_say);
    if (should_generate_code())
        tcase_add_test(tests, native_code_does_what_the_primitives_say);
    return suite;
}
