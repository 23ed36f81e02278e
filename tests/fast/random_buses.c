/* The actions that use the buses: transfers of every kind, packets, waits for other cores, and the keeper's chores. */
#include "dma/channel.h"
#include "tests/fast/generator.h"

enum {
    DMA_BUSY = 0x1f,
    DMA_PIXELS = 3 << 14,
    DMA_MPEG_PIXELS = 2 << 14 | 1 << 11 | 1 << 9,
    PIXEL_OPTIONS = 0xbff, /* the type, the comparison, the directions and the cluster bit */
    PIXEL_VERTICAL = 1 << 8,
    CHAIN_LAST = 1 << 30,
    MOST_PIXELS = 64,
    SPARE_LONG = 12, /* of a linear command's vector */

    COMM_LOCK = 1 << 12,
    COMM_RETRY = 1 << 13,
    COMM_FAILED = 1 << 14,
    COMM_SENDING = 1 << 15,
    COMM_DISABLE = 1 << 30,

    STOP = MPECTL_GO >> 1,
};

#define COMM_RECEIVED 0x80000000U
#define DEVICE_WRITE 0x80000000U

static dma_bus any_bus(generator *gen)
{
    return chance(gen, 60) ? DMA_MAIN : DMA_OTHER;
}

static uint32_t command_of(const generator *gen, dma_bus bus)
{
    return gen->core->data + COMMANDS + bus * COMMAND_BYTES;
}

static void poll_bus(generator *gen, dma_bus bus, uint32_t bits)
{
    if (chance(gen, 85)) {
        write_poll(gen, bus_prefix(bus), say("%sctl", bus_prefix(bus)).text, bits, true);
        return;
    }
    phrase head = new_label(gen, "poll_through_pointer");
    emit(gen, "mv_s #$%x,temp1; %s:; ld_s (temp1),temp0; nop; ftst #$%x,temp0; bra ne,%s,nop",
         bus == DMA_MAIN ? CONTROL_MDMACTL : CONTROL_ODMACTL, head.text, bits, head.text);
}

void wait_for_bus(generator *gen, dma_bus bus)
{
    poll_bus(gen, bus, DMA_BUSY);
}

/* A command that changed while it was pending could go anywhere. */
static uint32_t begin_command(generator *gen, dma_bus bus)
{
    poll_bus(gen, bus, chance(gen, 70) ? CHANNEL_PENDING : DMA_BUSY);
    return command_of(gen, bus);
}

/* The command's address goes in temp0, and the register's in temp1. */
static void aim_at_pointer(generator *gen, dma_bus bus)
{
    emit(gen, "mv_s #$%x,temp0; mv_s #$%x,temp1", command_of(gen, bus),
         bus == DMA_MAIN ? CONTROL_MDMACPTR : CONTROL_ODMACPTR);
}

/* By the register's name or through a pointer, and perhaps beside a jump or in one of its slots. */
static void submit(generator *gen, dma_bus bus)
{
    phrase store = say("st_s #$%x,%scptr", command_of(gen, bus), bus_prefix(bus));
    if (chance(gen, 30)) {
        aim_at_pointer(gen, bus);
        store = say("st_s temp0,(temp1)");
    }
    phrase after = new_label(gen, "submitted");
    switch (roll(gen, 0, 7)) {
    case 0: emit(gen, "bra %s; %s; nop; nop; %s:", after.text, store.text, after.text); break;
    case 1: emit(gen, "bra ne,%s; nop; %s; nop; %s:", after.text, store.text, after.text); break;
    case 2: emit(gen, "mv_s #%s,temp2; jmp (temp2); %s; nop; nop; %s:", after.text, store.text, after.text); break;
    case 3: emit(gen, "{ bra eq,%s,nop; %s }; nop; %s:", after.text, store.text, after.text); break;
    default: emit(gen, "%s", store.text);
    }
}

static void put_linear(generator *gen, uint32_t command, uint32_t flags, const char *base, const char *internal)
{
    emit(gen, "mv_s #$%x,temp0; mv_s #%s,temp1; mv_s #%s,temp2; st_v temps,$%x", flags, base, internal, command);
}

void start_linear(generator *gen, dma_bus bus, uint32_t flags, const char *base, const char *internal)
{
    put_linear(gen, begin_command(gen, bus), flags, base, internal);
    submit(gen, bus);
}

/* Without a wait, the transfer races with whatever comes next. */
static void maybe_wait(generator *gen, dma_bus bus)
{
    if (chance(gen, 20))
        random_packets(gen, 1, 6);
    if (chance(gen, 40))
        wait_for_bus(gen, bus);
}

/* Transfers */

static uint32_t scratch_for(generator *gen, const core_plan *core, uint32_t words)
{
    return core->data + 4 * random_scaled(&gen->random, 0, SCRATCH_BYTES / 4 - words);
}

static uint32_t external_for(generator *gen, dma_bus bus)
{
    return (bus == DMA_MAIN ? SDRAM_BASE : SYSTEM_RAM_BASE) + 2 * roll(gen, 0, WINDOW_BYTES / 2);
}

static uint32_t random_length(generator *gen)
{
    return chance(gen, 50) ? roll(gen, 1, 64) : random_scaled(&gen->random, 0, 200);
}

static void put_random_linear(generator *gen, dma_bus bus, uint32_t command, uint32_t flags)
{
    uint32_t words = random_length(gen);
    flags |= words << 16 | (chance(gen, 55) ? DMA_READ : 0);
    flags |= chance(gen, 15) ? roll(gen, 0, 31) : 0; /* sparse, or by words and bytes */
    flags |= bus == DMA_MAIN && chance(gen, 15) ? roll(gen, 1, 3) * DMA_DUP : 0;
    phrase base = say("$%x", external_for(gen, bus));
    put_linear(gen, command, flags, base.text, say("$%x", scratch_for(gen, gen->core, words)).text);
}

static void linear_transfer(generator *gen)
{
    dma_bus bus = any_bus(gen);
    uint32_t command = begin_command(gen, bus);
    bool is_batch = bus == DMA_MAIN && chance(gen, 15);
    put_random_linear(gen, bus, command, is_batch ? DMA_BATCH : 0);
    if (is_batch)
        put_random_linear(gen, bus, command + 16, 0);
    else if (chance(gen, 40))
        emit(gen, "and #$ffc,r%u,temp0; add temp0,temp1; st_s temp1,$%x", free_register(gen), command + 4);
    submit(gen, bus);
    maybe_wait(gen, bus);
}

static uint32_t pixel_span(generator *gen, uint32_t length)
{
    return length << 16 | roll(gen, 0, 31);
}

static void pixel_transfer(generator *gen)
{
    uint32_t command = begin_command(gen, DMA_MAIN);
    uint32_t links = chance(gen, 25) ? roll(gen, 1, 3) : 0;
    uint32_t along = roll(gen, 1, MOST_PIXELS / (links + 1));
    uint32_t across = links ? 1 : random_scaled(&gen->random, 1, MOST_PIXELS / along);
    uint32_t flags = DMA_PIXELS | roll(gen, 1, 8) << 16 | (links ? DMA_CHAIN : 0);
    flags |= roll(gen, 0, PIXEL_OPTIONS) & PIXEL_OPTIONS;
    flags |= chance(gen, 35) ? DMA_READ : chance(gen, 25) ? roll(gen, 1, 3) * DMA_DUP : 0;
    uint32_t x = pixel_span(gen, flags & PIXEL_VERTICAL ? across : along);
    uint32_t y = pixel_span(gen, flags & PIXEL_VERTICAL ? along : across);
    emit(gen, "mv_s #$%x,temp0; mv_s #$%x,temp1; mv_s #$%x,temp2; mv_s #$%x,temp3; st_v temps,$%x", flags,
         SDRAM_BASE + 512 * roll(gen, 0, 15), x, y, command);
    emit(gen, "st_s #$%x,$%x", scratch_for(gen, gen->core, 2 * MOST_PIXELS), command + 16);
    for (uint32_t link = 1; link <= links; link++) {
        uint32_t strip = pixel_span(gen, roll(gen, 0, along));
        emit(gen, "st_s #$%x,$%x", strip | roll(gen, 0, 1) << 14 | (link == links ? CHAIN_LAST : 0),
             command + 16 + 4 * link);
    }
    submit(gen, DMA_MAIN);
    maybe_wait(gen, DMA_MAIN);
}

static void mpeg_transfer(generator *gen)
{
    uint32_t command = begin_command(gen, DMA_MAIN);
    uint32_t flags = DMA_MPEG_PIXELS | roll(gen, 1, 4) << 16 | (chance(gen, 50) ? MPEG_CHROMA : 0);
    flags |= chance(gen, 50) ? DMA_READ : 0;
    uint32_t x = pixel_span(gen, roll(gen, 1, 32));
    uint32_t y = pixel_span(gen, roll(gen, 1, 4));
    emit(gen, "mv_s #$%x,temp0; mv_s #$%x,temp1; mv_s #$%x,temp2; mv_s #$%x,temp3; st_v temps,$%x", flags,
         SDRAM_BASE + 512 * roll(gen, 0, 15), x, y, command);
    emit(gen, "st_s #$%x,$%x", scratch_for(gen, gen->core, MOST_PIXELS), command + 16);
    submit(gen, DMA_MAIN);
    maybe_wait(gen, DMA_MAIN);
}

/* One packet, in the last slot of a loop, that starts a transfer in most iterations and stores to RAM in the others. */
static void submit_from_last_slot(generator *gen)
{
    dma_bus bus = any_bus(gen);
    phrase head = new_label(gen, "submit_again");
    put_random_linear(gen, bus, begin_command(gen, bus), 0);
    emit(gen, "mv_s #%u,temp3; %s:", roll(gen, 2, 12), head.text);
    begin_command(gen, bus);
    aim_at_pointer(gen, bus);
    if (chance(gen, 50))
        emit(gen, "cmp #1,temp3; bra ne,%s_aimed,nop; mv_s #$%x,temp1; %s_aimed:", head.text,
             scratch_for(gen, gen->core, 1), head.text);
    emit(gen, "sub #1,temp3; bra gt,%s; nop; st_s temp0,(temp1)", head.text);
}

/* The way of a renderer: the same command again and again, with a little work between. */
static void stream_transfers(generator *gen)
{
    dma_bus bus = any_bus(gen);
    phrase head = new_label(gen, "stream");
    put_random_linear(gen, bus, begin_command(gen, bus), 0);
    emit(gen, "mv_s #%u,temp3; %s:", roll(gen, 2, 12), head.text);
    if (!core_has(gen, FEATURE_EXCEPTIONS) || chance(gen, 70))
        begin_command(gen, bus);
    submit(gen, bus);
    write_web(gen, roll(gen, 0, 8));
    emit(gen, "sub #1,temp3; bra gt,%s,nop", head.text);
}

static void change_priority(generator *gen)
{
    enum { COUNTING_BITS = 0xcf00 };
    dma_bus bus = any_bus(gen);
    uint32_t control = roll(gen, 1, 3) << CHANNEL_PRIORITY_AT;
    if (!core_takes(gen->core, INTERRUPT_MDMADONE)) /* the counters would hold it high */
        control |= roll(gen, 0, COUNTING_BITS) & COUNTING_BITS;
    emit(gen, "st_s #$%x,%sctl", control, bus_prefix(bus));
}

static void bad_transfer(generator *gen)
{
    dma_bus bus = any_bus(gen);
    uint32_t edge = (bus == DMA_MAIN ? SDRAM_BASE : SYSTEM_RAM_BASE) + SDRAM_BYTES - 32;
    phrase base = say("$%x", chance(gen, 50) ? edge : 0x60000000);
    start_linear(gen, bus, DMA_READ | 16 << 16, base.text, say("$%x", gen->core->data).text);
    maybe_wait(gen, bus);
}

/* Other cores */

static unsigned other_core(generator *gen)
{
    return (gen->core->index + roll(gen, 1, ARIES_CORES - 1)) % ARIES_CORES;
}

static void remote_memory(generator *gen)
{
    dma_bus bus = any_bus(gen);
    unsigned target = other_core(gen);
    uint32_t words = random_length(gen);
    uint32_t flags = words << 16 | (chance(gen, 50) ? DMA_READ : 0);
    phrase theirs = say("$%x", dma_system_address(target, scratch_for(gen, &gen->cores[target], words)));
    if (chance(gen, 50))
        start_linear(gen, bus, flags | DMA_REMOTE, say("$%x", external_for(gen, bus)).text, theirs.text);
    else
        start_linear(gen, bus, flags, theirs.text, say("$%x", scratch_for(gen, gen->core, words)).text);
    maybe_wait(gen, bus);
}

/* The Other Bus has no direct writes, so there the value follows the command. */
static void poke(generator *gen, dma_bus bus, unsigned target, uint32_t local, const char *value)
{
    phrase address = say("$%x", dma_system_address(target, local));
    uint32_t command = begin_command(gen, bus);
    if (bus == DMA_MAIN) {
        put_linear(gen, command, DMA_DIRECT | DMA_REMOTE | 1 << 16, address.text, value);
    } else {
        emit(gen, "mv_s #%s,temp3", value);
        put_linear(gen, command, 1 << 16, address.text, say("$%x", command + SPARE_LONG).text);
    }
    submit(gen, bus);
}

static void peek(generator *gen, unsigned target, uint32_t local)
{
    phrase into = say("$%x", scratch_for(gen, gen->core, 1));
    start_linear(gen, any_bus(gen), DMA_READ | 1 << 16, say("$%x", dma_system_address(target, local)).text, into.text);
}

static void write_remote_register(generator *gen)
{
    unsigned target = other_core(gen);
    const core_plan *core = &gen->cores[target];
    uint32_t address = CONTROL_R0 + 16 * free_register(gen);
    uint32_t value = random_value(gen);
    uint32_t kind = roll(gen, 0, 5);
    if (kind == 0) {
        address = CONTROL_INTSRC;
        value = 1U << roll(gen, 1, 3);
    } else if (kind == 1 && core->features & FEATURE_CLOCKS) {
        address = CONTROL_MPECTL;
        value = MPECTL_DOUBLE_SPEED >> roll(gen, 0, 1);
    } else if (kind == 2 && core->features & (FEATURE_CACHED_CODE | FEATURE_CACHED_DATA)) {
        address = (chance(gen, 50) ? MPE_DTAGS : MPE_ITAGS) + 4 * roll(gen, 0, 31);
        value = 0;
    }
    dma_bus bus = address - MPE_ITAGS < MPE_MOST_TAG_BYTES ? DMA_OTHER : any_bus(gen);
    poke(gen, bus, target, address, say("$%x", value).text);
}

static void read_remote_register(generator *gen)
{
    static const uint32_t registers[] = {CONTROL_PCEXEC, CONTROL_PCFETCH, CONTROL_CC,        CONTROL_INTSRC,
                                         CONTROL_MPECTL, CONTROL_MDMACTL, CONTROL_DCACHECTL, CONTROL_COMMCTL};
    uint32_t address = chance(gen, 50) ? ONE_OF(gen, registers) : CONTROL_R0 + 16 * roll(gen, 0, 31);
    peek(gen, other_core(gen), address);
}

static void patch_remote_code(generator *gen)
{
    unsigned target = other_core(gen);
    const core_plan *core = &gen->cores[target];
    if (!(core->features & FEATURE_PATCHES))
        return;
    uint32_t count = roll(gen, 1, CELLS);
    phrase from = say("stored_cells_mpe%u_0+%u", core->index, roll(gen, 0, STORED_CELLS - count) * core->cell_bytes);
    phrase to = say("patched_mpe%u_0+$%x", core->index, target * MPE_SPACE_BYTES);
    start_linear(gen, bus_of(gen->stored), DMA_READ | DMA_REMOTE | count * core->cell_bytes / 4 << 16, from.text,
                 to.text);
}

static void wait_for_mail(generator *gen)
{
    if (is_keeper(gen))
        return;
    phrase mailbox = say("$%x", gen->core->data + MAILBOX);
    write_poll(gen, "mailbox", mailbox.text, 1, false);
    emit(gen, "st_s #0,%s", mailbox.text);
}

/* Packets */

static void send(generator *gen, uint32_t control, const char *packet)
{
    write_poll(gen, "sent", "commctl", COMM_SENDING, true);
    emit(gen, "st_s #$%x,commctl; st_v %s,commxmit", control, packet);
}

static void send_to_core(generator *gen)
{
    uint32_t control = other_core(gen) | (!is_keeper(gen) && chance(gen, 40) ? COMM_RETRY : 0);
    bool locks = !(control & COMM_RETRY) && chance(gen, 10);
    if (chance(gen, 30))
        emit(gen, "st_s r%u,comminfo", free_register(gen));
    send(gen, control | (locks ? COMM_LOCK : 0), say("v%u", roll(gen, 0, 7)).text);
    if (locks) {
        random_packets(gen, 1, 6);
        emit(gen, "st_s #%u,commctl", control);
    }
}

static void send_until_taken(generator *gen)
{
    if (is_keeper(gen))
        return;
    phrase head = new_label(gen, "poll_refused");
    uint32_t packet = roll(gen, 0, 7);
    write_poll(gen, "sent", "commctl", COMM_SENDING, true);
    emit(gen, "%s:; st_s #%u,commctl; st_v v%u,commxmit", head.text, other_core(gen), packet);
    write_poll(gen, "sent", "commctl", COMM_SENDING, true);
    emit(gen, "ftst #%u,temp0; bra ne,%s,nop", COMM_FAILED, head.text);
}

static void receive(generator *gen)
{
    if (!is_keeper(gen) && !core_takes(gen->core, INTERRUPT_COMMRECV) && core_has(gen, FEATURE_POLLING) &&
        chance(gen, 50)) {
        emit(gen, "st_s #%u,commctl", other_core(gen));
        write_poll(gen, "received", "commctl", COMM_RECEIVED, false);
    }
    if (chance(gen, 70))
        emit(gen, "ld_v commrecv,v%u; nop", free_register(gen) / 4);
    else
        emit(gen, "ld_s commrecv3,r%u; nop", free_register(gen));
}

static void refuse_packets(generator *gen)
{
    emit(gen, "st_s #$%x,commctl", COMM_DISABLE | other_core(gen));
    random_packets(gen, 2, 8);
    emit(gen, "st_s #%u,commctl", other_core(gen));
}

/* Reads any timer, or sets the period of timer 1. The answer comes as a packet. */
static void use_timer(generator *gen)
{
    uint32_t request = chance(gen, 60) ? roll(gen, 0, TIMERS) : DEVICE_WRITE | (TIMER_FIRST_REGISTER + 1);
    write_poll(gen, "sent", "commctl", COMM_SENDING, true);
    emit(gen, "mv_s #$%x,temp0; mv_s #%u,temp1", request, roll(gen, 400, 5000));
    emit(gen, "st_s #%u,commctl; st_v temps,commxmit", COMM_MISC_IO);
}

/* The keeper */

/* Stops another core, and perhaps sends it back to its start. The chores start it again. */
static void stop_core(generator *gen)
{
    if (!is_keeper(gen))
        return;
    dma_bus bus = any_bus(gen);
    unsigned target = other_core(gen);
    uint32_t kind = roll(gen, 0, 9);
    poke(gen, bus, target, CONTROL_MPECTL, say("%u", kind == 0 ? MPECTL_RESET : STOP).text);
    if (kind < 2)
        poke(gen, bus, target, CONTROL_PCEXEC, say("start_mpe%u_0", gen->cores[target].index).text);
    else if (kind < 5)
        peek(gen, target, CONTROL_PCEXEC);
    random_packets(gen, 0, 6);
    poke(gen, bus, target, CONTROL_MPECTL, say("%u", MPECTL_GO).text);
}

static void halt(generator *gen)
{
    if (!is_keeper(gen))
        random_packet(gen, (packet_wish){.unit[ISA_ECU] = "halt"});
}

void write_chores(generator *gen)
{
    for (unsigned target = 0; target < ARIES_CORES; target++) {
        uint32_t features = gen->cores[target].features;
        if (target == gen->keeper)
            continue;
        if (features & FEATURE_STOPS)
            poke(gen, any_bus(gen), target, CONTROL_MPECTL, say("%u", MPECTL_GO).text);
        if (features & FEATURE_POLLING && features & FEATURE_REMOTE)
            poke(gen, any_bus(gen), target, gen->cores[target].data + MAILBOX, "1");
        if (gen->features & FEATURE_COMM)
            peek(gen, target, CONTROL_COMMRECV + 12);
        if (features & FEATURE_POLLING && features & FEATURE_COMM)
            send(gen, target, "temps");
    }
    if (gen->features & FEATURE_COMM)
        emit(gen, "ld_v commrecv,temps; nop");
}

const action bus_actions[] = {
    {linear_transfer, 12, FEATURE_DMA, IN_BUSY_ROUTINE},
    {pixel_transfer, 8, FEATURE_DMA, IN_BUSY_ROUTINE},
    {mpeg_transfer, 2, FEATURE_DMA, IN_BUSY_ROUTINE},
    {stream_transfers, 4, FEATURE_DMA, IN_BUSY_ROUTINE},
    {submit_from_last_slot, 3, FEATURE_DMA, IN_BUSY_ROUTINE},
    {change_priority, 2, FEATURE_DMA, IN_BUSY_ROUTINE},
    {bad_transfer, 2, FEATURE_DMA | FEATURE_EXCEPTIONS, IN_BUSY_ROUTINE},
    {remote_memory, 5, FEATURE_REMOTE, IN_BUSY_ROUTINE},
    {write_remote_register, 5, FEATURE_REMOTE, IN_BUSY_ROUTINE},
    {read_remote_register, 3, FEATURE_REMOTE, IN_BUSY_ROUTINE},
    {patch_remote_code, 3, FEATURE_REMOTE, IN_BUSY_ROUTINE},
    {wait_for_mail, 4, FEATURE_REMOTE | FEATURE_POLLING, IN_MAIN_LOOP},
    {send_to_core, 6, FEATURE_COMM, IN_BUSY_ROUTINE},
    {send_until_taken, 4, FEATURE_COMM | FEATURE_POLLING, IN_MAIN_LOOP},
    {receive, 6, FEATURE_COMM, IN_BUSY_ROUTINE},
    {refuse_packets, 1, FEATURE_COMM, IN_BUSY_ROUTINE},
    {use_timer, 2, FEATURE_COMM, IN_BUSY_ROUTINE},
    {stop_core, 8, FEATURE_STOPS, IN_MAIN_LOOP},
    {halt, 3, FEATURE_STOPS, IN_MAIN_LOOP},
    {0},
};
