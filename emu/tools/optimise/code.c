#include "emu/tools/optimise/code.h"

code_list *code_new(void)
{
    return g_array_new(FALSE, TRUE, sizeof(code_item));
}

code_item *code_add_packet(code_list *code)
{
    g_array_set_size(code, code->len + 1);
    return code_at(code, (int)code->len - 1);
}

void code_add_label(code_list *code, code_label label)
{
    code_add_packet(code)->label = label;
}

void code_add_note(code_list *code, const char *note)
{
    code_add_packet(code)->note = note;
}

static isa_instruction with_registers(const graph_op *op, const form_choice *form, const op_schedule *schedule)
{
    isa_instruction instruction = form->instruction;
    for (isa_role_index role = 0; role < ISA_ROLE_COUNT; role++) {
        isa_operand operand = isa_get_operand(&instruction, role);
        if (role == ISA_ROLE_A && form->needs_register)
            operand = (isa_operand){ISA_REGISTER, (uint8_t)schedule->registers[op->constant], 1, 0};
        else if (operand.kind == ISA_REGISTER && operand.reg < GENERAL_REGISTERS)
            operand.reg =
                (uint8_t)schedule
                    ->registers[role == ISA_ROLE_DEST ? op->results[operand.reg] : op->sources[operand.reg].value];
        isa_set_operand(&instruction, role, operand);
    }
    return instruction;
}

code_op *code_place(code_item *packet, const op_graph *graph, const op_schedule *schedule, int op)
{
    const graph_op *from = &graph->ops[op];
    const form_choice *form = &from->forms[schedule->forms[op]];
    code_op *placed = &packet->ops[from->form_count ? form_row(form)->unit : from->part];
    *placed = (code_op){
        .is_present = true,
        .packet = from->packet,
        .part = from->part,
        .original = form->instruction,
        .instruction = with_registers(from, form, schedule),
        .size = form->size,
        .negated = form->negated,
        .access = from->access,
    };
    placed->instruction.dead_cycles = op_is_jump(from) && !schedule->has_slots[op];
    return placed;
}

static code_op op_as_written(const source_routine *routine, int at, int part)
{
    written_instruction written = spelling_of(&routine->packets[at], part);
    code_op op = {true, true, at, part, written.instruction, written.instruction, .size = 0};
    form_choice forms[MOST_FORMS];
    for (int i = part < ISA_ECU ? spelling_forms(&written, FLAG_PLACES, forms) : 0; i-- > 0;)
        if (isa_get_operand(&forms[i].instruction, forms[i].tied_role).reg == written.instruction.dest.reg)
            op.original = op.instruction = forms[i].instruction;
    op.size = part < ASM_PART_DEC ? isa_forms[routine->packets[at].packet.unit[part].form].size : 0;
    if (part == ISA_ECU && routine->jumps[at].kind == JUMP_WITHIN)
        op.target = (code_label){LABEL_PACKET, routine->jumps[at].target, 0};
    return op;
}

void code_add_as_written(code_list *code, const source_routine *routine, int first, int end)
{
    for (int at = first; at < end; at++) {
        if (at > first)
            code_add_label(code, (code_label){LABEL_PACKET, at, 0});
        code_item *packet = code_add_packet(code);
        packet->is_rigid = packet->must_stay = true;
        for (int part = 0; part < PARTS; part++)
            if (packet_has_part(&routine->packets[at].packet, part))
                packet->ops[part] = op_as_written(routine, at, part);
        packet->ops[ISA_MEM].access.may_be_local = packet->ops[ISA_MEM].is_present;
    }
}

void code_add_straight(code_list *code, const op_graph *graph, const op_schedule *schedule, int serial)
{
    for (int cycle = 0; cycle <= schedule->length; cycle++) {
        code_item packet = {0};
        packet.is_rigid = packet.must_stay = cycle == 0 && graph->arriving.effects.late;
        for (int i = 0; i < graph->op_count; i++) {
            const graph_op *op = &graph->ops[i];
            code_label join = {LABEL_JOIN, op->target, serial + op->skip};
            if (schedule->times[i] != cycle)
                continue;
            if (op->kind == OP_JOIN) {
                code_add_label(code, join);
                continue;
            }
            code_op *placed = code_place(&packet, graph, schedule, i);
            placed->has_comments = serial == 0;
            if (op->kind == OP_SKIP)
                placed->target = join;
            else if (op->kind == OP_END && op->target >= 0)
                placed->target = (code_label){LABEL_PACKET, op->target, 0};
        }
        if (cycle < schedule->length)
            g_array_append_val(code, packet);
    }
}

part_effects code_effects(const code_item *packet)
{
    part_effects all = {0};
    for (int part = 0; part < PARTS; part++)
        if (packet->ops[part].is_present)
            all = effects_joined(all, effects_of(&packet->ops[part].instruction, part));
    return all;
}

int code_find(const code_list *code, code_label label)
{
    for (int i = 0; i < (int)code->len && label.role; i++)
        if (labels_match(code_at(code, i)->label, label))
            return i;
    return -1;
}

static int packets_before(const code_list *code, int index)
{
    int count = 0;
    for (int i = 0; i < index; i++)
        count += item_is_packet(code_at(code, i));
    return count;
}

cycle_range code_cycles(const code_list *code, code_label loop)
{
    packet_jump *jumps = g_new0(packet_jump, code->len + 1);
    int count = 0;
    for (int i = 0; i < (int)code->len; i++) {
        const code_op *jump = &code_at(code, i)->ops[ISA_ECU];
        int target = code_find(code, jump->target);
        if (jump->is_present)
            jumps[count] = (packet_jump){target < 0 ? JUMP_AWAY : JUMP_WITHIN, jump->instruction.condition != ISA_IF_T,
                                         !jump->instruction.dead_cycles, packets_before(code, target)};
        count += item_is_packet(code_at(code, i));
    }
    cycle_range cycles = paths_measure(jumps, packets_before(code, code_find(code, loop)), count, loop.role);
    g_free(jumps);
    return cycles;
}

int code_bytes(const code_list *code)
{
    int bytes = 0;
    for (const code_item *item = code_at(code, 0); item < code_at(code, (int)code->len); item++) {
        int own = 0;
        for (int part = 0; part < PARTS; part++)
            own += item->ops[part].is_present ? MAX(item->ops[part].size, 2) : 0;
        bytes += item_is_packet(item) ? MAX(own, 2) : 0;
    }
    return bytes;
}
