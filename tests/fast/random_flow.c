/* The actions that stay within a core: branches, loops, calls, the stack and address modes. And polling loops. */
#include "emu/chip/evaluate.h"
#include "tests/fast/generator.h"

enum { MOST_WEB_PACKETS = 16, DELAY_SLOTS = 2, MOST_TURNS = 120 };

static uint32_t weight_of(const generator *gen, const action *table, const action *one)
{
    bool is_possible = core_has(gen, one->features) && gen->place >= one->place;
    return is_possible ? one->weight * (table == private_actions ? gen->core->calmness : 1) : 0;
}

/* Keeps each in turn with the chance that leaves all in proportion to their weights. */
static const action *choose_action(generator *gen)
{
    const action *const tables[] = {private_actions, event_actions, bus_actions};
    const action *chosen = private_actions;
    uint32_t total = 0;
    for (int table = 0; table < COUNT(tables); table++) {
        for (const action *one = tables[table]; one->write; one++) {
            uint32_t weight = weight_of(gen, tables[table], one);
            total += weight;
            if (weight && roll(gen, 1, total) <= weight)
                chosen = one;
        }
    }
    return chosen;
}

void write_actions(generator *gen, uint32_t bytes)
{
    for (uint32_t end = gen->out->bytes + bytes; gen->out->bytes < end;)
        choose_action(gen)->write(gen);
}

/* Branches */

static void emit_jump(generator *gen, phrase jump)
{
    bool is_absolute = jump.text[0] == 'j' && !strchr(jump.text, '(');
    bool is_detour = strstr(jump.text, "detour");
    random_packet(gen, (packet_wish){.unit[ISA_ECU] = jump.text, .goes_far = is_absolute || is_detour});
}

/* Any of a jump's forms, and its delay slots. */
static void jump_with_slots(generator *gen, const char *mnemonic, const char *condition, const char *target)
{
    bool has_slots = chance(gen, 60);
    emit_jump(gen, say("%s %s,%s%s", mnemonic, condition, target, has_slots ? "" : ",nop"));
    if (has_slots)
        random_packets(gen, DELAY_SLOTS, DELAY_SLOTS);
}

static phrase plain_routine(generator *gen)
{
    return say("plain_mpe%u_%u", gen->core->index, roll(gen, 1, gen->core->plain_count));
}

static phrase jump_in_web(generator *gen, phrase onward)
{
    const char *condition = random_condition(gen);
    const char *slots = chance(gen, 35) ? ",nop" : "";
    uint32_t kind = roll(gen, 0, 9);
    if (kind < 2 && gen->place == IN_PLAIN_ROUTINE)
        return say("rts %s%s", condition, slots);
    if (kind < 2)
        return say("jsr %s,%s%s", condition, plain_routine(gen).text, slots);
    if (kind == 2)
        return say("bra %s", onward.text);
    return say("%s %s,%s%s", kind == 3 ? "jmp" : "bra", condition, onward.text, slots);
}

/* Jumps that only go forward may be anywhere, in one another's delay slots too. */
void write_web(generator *gen, uint32_t packets)
{
    phrase labels[MOST_WEB_PACKETS + 1];
    bool is_target[MOST_WEB_PACKETS + 1] = {false};
    uint32_t jump_percent = roll(gen, 10, 60);
    for (uint32_t at = 0; at <= packets; at++)
        labels[at] = new_label(gen, "web");
    for (uint32_t at = 0; at < packets; at++) {
        if (at + DELAY_SLOTS < packets && chance(gen, jump_percent)) {
            uint32_t target = roll(gen, at + 1, packets);
            is_target[target] = true;
            emit_jump(gen, jump_in_web(gen, labels[target]));
        } else {
            random_packets(gen, 1, 1);
        }
        if (is_target[at + 1])
            put_label(gen, labels[at + 1]);
    }
}

static void straight_run(generator *gen)
{
    random_packets(gen, 1, 8);
}

static void web(generator *gen)
{
    write_web(gen, roll(gen, DELAY_SLOTS + 1, MOST_WEB_PACKETS));
}

void write_call(generator *gen, phrase target)
{
    const char *condition = chance(gen, 75) ? "t" : random_condition(gen);
    bool is_indirect = chance(gen, 30);
    if (is_indirect)
        emit(gen, "mv_s #%s,temp0", target.text);
    jump_with_slots(gen, "jsr", condition, is_indirect ? "(temp0)" : target.text);
}

static void call_plain(generator *gen)
{
    write_call(gen, plain_routine(gen));
}

static void call_busy(generator *gen)
{
    if (gen->core->busy_count)
        write_call(gen, say("busy_mpe%u_%u", gen->core->index, roll(gen, 1, gen->core->busy_count)));
}

static void switch_on_data(generator *gen)
{
    phrase table = new_label(gen, "switch");
    phrase cases[4];
    emit(gen, "and #%d,r%u,temp0; asl #3,temp0; add #%s,temp0", COUNT(cases) - 1, free_register(gen), table.text);
    jump_with_slots(gen, "jmp", chance(gen, 70) ? "t" : random_condition(gen), "(temp0)");
    emit(gen, ".align 8; %s:", table.text);
    for (int i = 0; i < COUNT(cases); i++) {
        cases[i] = new_label(gen, "case");
        emit(gen, "bra %s,nop; .align 8", cases[i].text);
    }
    for (int i = 0; i < COUNT(cases); i++) {
        put_label(gen, cases[i]);
        random_packets(gen, 1, 2);
    }
}

/* To data RAM, or to distant cached code, and back. */
static void detour(generator *gen)
{
    segment_text *home = gen->out;
    if (!gen->aside || gen->aside->bytes > DATA_CODE_BYTES / 2)
        return;
    phrase away = new_label(gen, "detour");
    phrase back = new_label(gen, "after_detour");
    const char *condition = chance(gen, 50) ? "t" : random_condition(gen);
    jump_with_slots(gen, chance(gen, 60) ? "bra" : "jmp", condition, away.text);
    put_label(gen, back);
    gen->out = gen->aside;
    put_label(gen, away);
    random_packets(gen, 0, 2);
    jump_with_slots(gen, chance(gen, 60) ? "bra" : "jmp", "t", back.text);
    gen->out = home;
}

/* Loops */

static void aim_pointers(generator *gen, uint32_t near_room, uint32_t far_room)
{
    uint32_t near = gen->core->data + random_scaled(&gen->random, 0, SCRATCH_BYTES - 1 - near_room);
    bool is_cached = core_has(gen, FEATURE_CACHED_DATA);
    uint32_t far = is_cached ? gen->core->window + roll(gen, 0, WINDOW_BYTES - 1 - far_room)
                             : gen->core->data + roll(gen, 0, SCRATCH_BYTES - 1 - far_room);
    emit(gen, "mv_s #$%x,near0; mv_s #$%x,far", near, far);
}

void set_pointers(generator *gen)
{
    aim_pointers(gen, 0, 0);
    emit(gen, "mv_s #$%x,near1", gen->core->data + roll(gen, 0, SCRATCH_BYTES - 1));
}

/* One access then goes now to local memory, and now through the cache. */
static void point_by_data(generator *gen)
{
    bool is_far = core_has(gen, FEATURE_CACHED_DATA) && chance(gen, 60);
    const char *pointer = chance(gen, 50) ? "far" : "near1";
    emit(gen, "and #%u,r%u,temp0", is_far ? WINDOW_BYTES - 1 : SCRATCH_BYTES - 1, free_register(gen));
    emit(gen, "add #$%x,temp0,%s", is_far ? gen->core->window : gen->core->data, pointer);
}

/* A few packets, counted in rc0 or rc1, which may walk a pointer. */
static void tight_loop(generator *gen)
{
    uint32_t counter = roll(gen, 0, 1);
    uint32_t stride = 1U << roll(gen, 0, 4);
    bool walks_far = chance(gen, 50);
    if (walks_far && core_has(gen, FEATURE_CACHED_DATA))
        stride = 1U << roll(gen, 0, 6);
    uint32_t turns = roll(gen, 1, stride > 4 ? SCRATCH_BYTES / 16 - 2 : MOST_TURNS);
    bool walks = chance(gen, 60);
    if (walks)
        aim_pointers(gen, walks_far ? 0 : turns * stride, walks_far ? turns * stride : 0);
    phrase head = new_label(gen, "tight");
    phrase step = say("add #%u,%s", stride, walks_far ? "far" : "near0");
    phrase count = say("dec rc%u", counter);
    emit(gen, "st_s #%u,rc%u; %s:", turns, counter, head.text);

    gen->held = (isa_set){UINT64_C(1) << (ISA_RC0 + counter), counter ? ISA_C1Z : ISA_C0Z};
    if (chance(gen, 25))
        write_web(gen, roll(gen, DELAY_SLOTS + 1, 7));
    else
        random_packets(gen, 0, 3);
    random_packet(gen, (packet_wish){.unit = {[ISA_ALU] = walks ? step.text : NULL, [ISA_RCU] = count.text}});
    jump_with_slots(gen, chance(gen, 85) ? "bra" : "jmp", counter ? "c1ne" : "c0ne", head.text);
    gen->held = (isa_set){0};
}

/* As a compiler writes one, with the flags of a subtraction. */
static void compiled_loop(generator *gen)
{
    phrase head = new_label(gen, "compiled");
    emit(gen, "mv_s #%u,temp3; %s:", roll(gen, 1, MOST_TURNS / 2), head.text);
    write_web(gen, roll(gen, 1, 9));
    gen->held = (isa_set){0, ISA_N | ISA_Z | ISA_V};
    random_packet(gen, (packet_wish){.unit[ISA_ALU] = "sub #1,temp3"});
    random_packets(gen, 0, 1);
    gen->held = (isa_set){0};
    jump_with_slots(gen, "bra", chance(gen, 50) ? "gt" : "ne", head.text);
}

static void delay_loop(generator *gen)
{
    phrase head = new_label(gen, "delay");
    emit(gen, "st_s #%u,rc0; %s:; { bra c0ne,%s,nop; dec rc0 }", roll(gen, 1, MOST_TURNS), head.text, head.text);
}

static void outer_loop(generator *gen)
{
    phrase head = new_label(gen, "outer");
    emit(gen, "mv_s #%u,outer; %s:", roll(gen, 2, 6), head.text);
    gen->place = IN_OUTER_LOOP;
    write_actions(gen, roll(gen, 1, 200));
    gen->place = IN_MAIN_LOOP;
    emit(gen, "sub #1,outer; bra gt,%s,nop", head.text);
}

void write_poll(generator *gen, const char *kind, const char *address, uint32_t mask, bool until_clear)
{
    phrase label = new_label(gen, say("poll_%s", kind).text);
    const char *head = label.text;
    const char *again = until_clear ? "ne" : "eq";
    phrase load = say("ld_s %s,temp0", address);
    phrase test = say("ftst #$%x,temp0", mask);
    switch (roll(gen, 0, 12)) {
    case 0: emit(gen, "%s:; %s; nop; %s; bra %s,%s; nop; nop", head, load.text, test.text, again, head); break;
    case 1:
        emit(gen, "%s; nop; %s:; %s; bra %s,%s; %s; nop", load.text, head, test.text, again, head, load.text);
        break;
    case 2:
        emit(gen, "%s:; %s; nop; %s; bra %s,%s_end,nop; jmp %s,nop; %s_end:", head, load.text, test.text,
             until_clear ? "eq" : "ne", head, head, head);
        break;
    case 3:
        emit(gen, "%s:; %s; add #1,r%u; %s; bra %s,%s,nop", head, load.text, free_register(gen), test.text, again,
             head);
        break;
    case 4:
        emit(gen, "%s:; st_s #$88,intctl; %s; st_s #$44,intctl; %s; bra %s,%s,nop", head, load.text, test.text, again,
             head);
        break;
    case 5:
        emit(gen, "%s:; %s; jsr idle_mpe%u_0,nop; %s; bra %s,%s,nop", head, load.text, gen->core->index, test.text,
             again, head);
        break;
    case 6:
        emit(gen, "%s:; %s", head, load.text);
        random_packet(gen, (packet_wish){.unit[ISA_MEM] = ""});
        emit(gen, "%s", test.text);
        jump_with_slots(gen, "bra", again, head);
        break;
    case 7:
        emit(gen, "%s:; push v%u; %s; st_s near1,(near0); %s; pop v%u; bra %s,%s,nop", head, gen->pointers / 4,
             load.text, test.text, gen->pointers / 4, again, head);
        break;
    case 8:
        emit(gen, "%s:; ld_s (near1),temp0; nop; add #1,temp0; st_s temp0,(near1); %s; nop; %s; bra %s,%s,nop", head,
             load.text, test.text, again, head);
        break;
    case 9: /* with an inner wait, and a load of a tag */
        emit(gen,
             "%s:; push v0; mv_s #$%x,temp0; ld_s (temp0),temp0; nop; %s_bus:; ld_s odmactl,temp0; nop; btst #4,temp0",
             head, core_has(gen, FEATURE_CACHED_DATA) ? MPE_DTAGS : gen->core->data, head);
        emit(gen, "bra ne,%s_bus,nop; pop v0; %s; nop; %s; bra %s,%s,nop", head, load.text, test.text, again, head);
        break;
    default: emit(gen, "%s:; %s; nop; %s; bra %s,%s,nop", head, load.text, test.text, again, head);
    }
}

/* The stack, and address modes */

static void use_stack(generator *gen)
{
    const char *with_rz = chance(gen, 50) ? ",rz" : "";
    emit(gen, "push v%u%s", roll(gen, 0, 7), with_rz);
    write_web(gen, roll(gen, 0, 5));
    emit(gen, "pop v%u%s; nop", free_register(gen) / 4, with_rz);
}

/* A store of any other type is reported and skipped, so those are the fewer. */
static uint32_t pixel_mode(generator *gen)
{
    uint32_t type = chance(gen, 80) ? roll(gen, ISA_PIXEL_32, ISA_PIXEL_32_Z) : random_scaled(&gen->random, 0, 15);
    return type << ISA_MAP_TYPE_AT | (chance(gen, 50) ? ISA_MAP_CHNORM : 0);
}

void set_linear_pixels(generator *gen)
{
    emit(gen, "st_s #$%x,linpixctl", pixel_mode(gen));
}

/* The tile has 64 elements, and the largest is 16 bytes, so any index stays within the scratch area. */
void set_bilinear(generator *gen, const char *pair)
{
    uint32_t x_bits = roll(gen, 1, 5);
    uint32_t control = pixel_mode(gen) | (16 - x_bits) << ISA_MAP_X_TILE_AT | (10 + x_bits) << ISA_MAP_Y_TILE_AT;
    control |= chance(gen, 70) ? 1U << x_bits : roll(gen, 0, 1U << x_bits);
    control |= chance(gen, 15) ? roll(gen, 1, 3) * ISA_MAP_Y_REVERSED : 0;
    control |= chance(gen, 15) ? roll(gen, 1, 4) << ISA_MAP_MIPMAP_AT : 0;
    bool is_cached = core_has(gen, FEATURE_CACHED_DATA) && chance(gen, 30);
    uint32_t base = is_cached ? gen->core->window + 4 * roll(gen, 0, SCRATCH_BYTES) : gen->core->data;
    emit(gen, "st_s #$%x,%sctl; st_s #$%x,%sbase", control, pair, base, pair);
}

static void change_modes(generator *gen)
{
    if (chance(gen, 30))
        set_linear_pixels(gen);
    else
        set_bilinear(gen, chance(gen, 50) ? "xy" : "uv");
}

/* Left to themselves, the registers would run down to a few dull values. */
static void refresh_values(generator *gen)
{
    for (uint32_t count = roll(gen, 1, 4); count; count--) {
        uint32_t value = random_value(gen);
        emit(gen, "mv_s #$%x,r%u", value, free_register(gen));
    }
}

const action private_actions[] = {
    {straight_run, 6, 0, IN_BUSY_ROUTINE},
    {web, 6, 0, IN_BUSY_ROUTINE},
    {tight_loop, 10, 0, IN_BUSY_ROUTINE},
    {compiled_loop, 4, 0, IN_BUSY_ROUTINE},
    {delay_loop, 1, 0, IN_BUSY_ROUTINE},
    {outer_loop, 4, 0, IN_MAIN_LOOP},
    {call_plain, 3, 0, IN_BUSY_ROUTINE},
    {call_busy, 4, 0, IN_OUTER_LOOP},
    {switch_on_data, 2, 0, IN_BUSY_ROUTINE},
    {detour, 2, 0, IN_OUTER_LOOP},
    {use_stack, 2, 0, IN_BUSY_ROUTINE},
    {point_by_data, 3, 0, IN_BUSY_ROUTINE},
    {change_modes, 2, 0, IN_BUSY_ROUTINE},
    {refresh_values, 3, 0, IN_BUSY_ROUTINE},
    {0},
};
