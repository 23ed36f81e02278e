/* The registers are those of the Architecture manual, pp. 45, 157-158 and 166. */
#include "emu/tools/check/dma_status.h"

#include "emu/machine/inspect.h"
#include "isa/table.h"

enum { ACTIVE_LEVEL = 15, MOST_COUNTED = 0x1d };

/* Of writes, and of reads. */
static const struct {
    uint32_t bit;
    unsigned field_at;
} done_counters[2] = {{1 << 11, 24}, {1 << 10, 16}};

static const struct {
    unsigned taken, done;
} interrupts[ORDER_BUSES] = {{INTERRUPT_MDMAREADY, INTERRUPT_MDMADONE}, {INTERRUPT_ODMAREADY, INTERRUPT_ODMADONE}};

static uint32_t status_of(const run_order *order, unsigned mpe, dma_bus bus)
{
    return bus == DMA_MAIN ? order->chip->main.mdmactl[mpe] : order->chip->other.odmactl[mpe];
}

static dma_progress progress_now(const run_order *order, unsigned mpe, dma_bus bus)
{
    const order_core *core = &order->cores[mpe];
    uint64_t started = core->clock.of[mpe][bus].started;
    uint32_t status = status_of(order, mpe, bus);
    return (dma_progress){
        .started = started, .taken = status & CHANNEL_PENDING ? 0 : started, .done = core->channels[bus].done};
}

/* A counter's bit vouches only for the oldest transfer that the program has not yet counted off. */
static void note_counters(status_load *load, const run_order *order, unsigned mpe)
{
    const order_channel *channel = &order->cores[mpe].channels[DMA_MAIN];
    for (size_t kind = 0; kind < 2; kind++) {
        uint32_t counter = status_of(order, mpe, DMA_MAIN) >> done_counters[kind].field_at & 255;
        uint64_t count = channel->count[kind];
        if (counter && counter <= MOST_COUNTED && counter <= count)
            load->counted[kind] = channel->counted[kind][(count - counter) % ORDER_COUNTED_KEPT];
        if (count)
            load->all_counted[kind] = channel->counted[kind][(count - 1) % ORDER_COUNTED_KEPT];
    }
}

static void learn_from_interrupts(run_order *order, unsigned mpe, const dma_progress progress[], uint32_t bits)
{
    for (dma_bus bus = DMA_MAIN; bus <= DMA_OTHER; bus++)
        order_learn(order, mpe, bus,
                    (dma_progress){.taken = bits >> interrupts[bus].taken & 1 ? progress[bus].taken : 0,
                                   .done = bits >> interrupts[bus].done & 1 ? progress[bus].done : 0});
}

static void learn(run_order *order, unsigned mpe, const status_load *load, status_kind kind, uint32_t bits)
{
    if (kind == STATUS_OF_INTERRUPTS) {
        learn_from_interrupts(order, mpe, load->progress, bits);
        return;
    }
    dma_bus bus = (dma_bus)kind;
    dma_progress shown = load->progress[bus];
    uint64_t untested = bits & ACTIVE_LEVEL ? (1U << __builtin_ctz(bits)) - 1 : shown.started;
    uint64_t done = dma_earlier(shown.done, shown.started - dma_earlier(untested, shown.started));
    order_learn(order, mpe, bus, (dma_progress){.taken = bits & CHANNEL_PENDING ? shown.taken : 0, .done = done});
    for (size_t counter = 0; counter < 2; counter++) {
        if (bits >> done_counters[counter].field_at & 255)
            order_learn(order, mpe, bus, (dma_progress){.done = load->all_counted[counter]});
        else if (bits & done_counters[counter].bit)
            order_learn(order, mpe, bus, (dma_progress){.done = load->counted[counter]});
    }
}

/* False if the packet has changed the register. */
static bool value_of(const observed_cycle *cycle, isa_operand operand, uint32_t *value)
{
    bool is_register = operand.kind == ISA_REGISTER;
    *value = is_register ? cycle->core->r[operand.reg] : operand.value;
    return !is_register || !(cycle->packet->decoded.writes.registers & ISA_REGISTER_BIT(operand.reg));
}

static bool holds_status(const status_load *load, isa_operand operand)
{
    return operand.kind == ISA_REGISTER && load->registers & ISA_REGISTER_BIT(operand.reg);
}

/* The bits of the status that an instruction picks out. False if it is no such instruction. */
static bool bits_tested(const observed_cycle *cycle, const status_load *load, const isa_instruction *instruction,
                        uint32_t *bits)
{
    uint32_t other = 0;
    uint32_t shift = 0;
    bool is_in_b = holds_status(load, instruction->b);
    if (!value_of(cycle, is_in_b ? instruction->a : instruction->b, &other) ||
        !value_of(cycle, instruction->shift, &shift))
        return false;
    unsigned right = shift & 31;
    unsigned left = -shift & 31;
    switch (instruction->operation) {
    case ISA_OP_BTST: *bits = 1U << (other & 31); return true;
    case ISA_OP_BITS: *bits = ((2U << (other & 31)) - 1) << right; return is_in_b;
    case ISA_OP_AND: *bits = shift & 32 ? other << left : other >> right; return is_in_b || !shift;
    case ISA_OP_AND_ROTATE: *bits = other >> right | other << left; return is_in_b || !shift;
    default: return false;
    }
}

static bool only_moves(const isa_instruction *instruction)
{
    return instruction->operation == ISA_OP_MV_S ||
           (instruction->operation == ISA_OP_OR && instruction->shift.kind == ISA_ABSENT);
}

/* A first use that is not understood counts as a test of every bit. */
static void follow_load(status_load *load, status_kind kind, run_order *order, const observed_cycle *cycle)
{
    const isa_packet *packet = &cycle->packet->decoded;
    uint64_t copies = 0;
    for (size_t unit = 0; packet->reads.registers & load->registers && unit < ISA_UNIT_COUNT; unit++) {
        const isa_instruction *instruction = &packet->unit[unit];
        isa_set reads = {0};
        isa_set writes = {0};
        if (instruction->operation != ISA_OP_NONE)
            isa_instruction_effects(instruction, &reads, &writes);
        if (!(reads.registers & load->registers))
            continue;
        uint32_t bits = 0;
        if (only_moves(instruction)) {
            copies |= writes.registers;
            continue;
        }
        if (bits_tested(cycle, load, instruction, &bits))
            learn(order, cycle->mpe, load, kind, bits);
        else if (!load->was_tested)
            learn(order, cycle->mpe, load, kind, UINT32_MAX);
        load->was_tested = true;
    }
    load->registers = (load->registers & ~packet->writes.registers) | copies;
}

static void sum_up(status_loads *held)
{
    held->registers = 0;
    for (status_kind kind = 0; kind < STATUS_KINDS; kind++)
        held->registers |= held->loads[kind].registers;
}

void dma_status_follow(status_loads *held, run_order *order, const observed_cycle *cycle)
{
    const isa_packet *packet = &cycle->packet->decoded;
    if (!((packet->reads.registers | packet->writes.registers) & held->registers))
        return;
    for (status_kind kind = 0; kind < STATUS_KINDS; kind++)
        follow_load(&held->loads[kind], kind, order, cycle);
    sum_up(held);
}

void dma_status_note_load(status_loads *held, run_order *order, const observed_cycle *cycle)
{
    unsigned mpe = cycle->mpe;
    status_kind kind = cycle->address == CONTROL_MDMACTL   ? STATUS_OF_MAIN
                       : cycle->address == CONTROL_ODMACTL ? STATUS_OF_OTHER
                       : cycle->address == CONTROL_INTSRC  ? STATUS_OF_INTERRUPTS
                                                           : STATUS_KINDS;
    if (kind == STATUS_KINDS)
        return;
    const isa_instruction *instruction = &cycle->packet->decoded.unit[ISA_MEM];
    status_load *load = &held->loads[kind];
    *load = (status_load){.registers = ISA_REGISTER_BIT(instruction->dest.reg),
                          .progress = {progress_now(order, mpe, DMA_MAIN), progress_now(order, mpe, DMA_OTHER)}};
    if (kind == STATUS_OF_MAIN)
        note_counters(load, order, mpe);
    if (instruction->operation != ISA_OP_LD_S) { /* its bits have moved */
        learn(order, mpe, load, kind, UINT32_MAX);
        load->registers = 0;
    }
    sum_up(held);
}

/* A value is lost from sight on the handler's stack, so it counts as tested. */
void dma_status_note_interrupt(status_loads *held, run_order *order, const observed_cycle *cycle)
{
    unsigned mpe = cycle->mpe;
    for (status_kind kind = 0; kind < STATUS_KINDS; kind++)
        if (held->loads[kind].registers)
            learn(order, mpe, &held->loads[kind], kind, UINT32_MAX);
    *held = (status_loads){0};
    const dma_progress now[] = {progress_now(order, mpe, DMA_MAIN), progress_now(order, mpe, DMA_OTHER)};
    learn_from_interrupts(order, mpe, now, mpe_enabled_interrupts(cycle->core));
}
