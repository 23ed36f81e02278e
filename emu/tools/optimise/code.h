/* The new routine as a list of packets and labels, before it is text. */
#ifndef EMU_TOOLS_OPTIMISE_CODE_H
#define EMU_TOOLS_OPTIMISE_CODE_H

#include "emu/tools/optimise/schedule.h"

/* In the order in which they get the user's name for their packet. */
typedef enum { LABEL_NONE, LABEL_KERNEL, LABEL_PACKET, LABEL_JOIN, LABEL_EXIT } label_role;

typedef struct {
    label_role role;
    int packet; /* of the original */
    int serial;
} code_label;

typedef struct {
    bool is_present;
    bool has_comments;                     /* it is the copy that the user's comments go with */
    int packet, part;                      /* where it came from; the packet may be NO_OP */
    isa_instruction original, instruction; /* with the registers that it had, and those that it has */
    uint8_t size, negated;
    code_label target;
    access_facts access;
} code_op;

typedef struct {
    code_label label; /* an item is a label, a note or a packet */
    const char *note;
    code_op ops[PARTS];
    bool is_rigid;  /* nothing may join it or leave it */
    bool must_stay; /* even if it is empty */
} code_item;

typedef GArray code_list;

code_list *code_new(void);

static inline code_item *code_at(const code_list *code, int index)
{
    return &g_array_index(code, code_item, index);
}

static inline bool item_is_packet(const code_item *item)
{
    return !item->label.role && !item->note;
}

static inline bool labels_match(code_label a, code_label b)
{
    return a.role == b.role && a.packet == b.packet && a.serial == b.serial;
}

/* The result lasts until the next item is added. */
code_item *code_add_packet(code_list *code);
void code_add_label(code_list *code, code_label label);
void code_add_note(code_list *code, const char *note);

/* Puts an operation of a schedule in a packet. A jump's target is left to the caller. */
code_op *code_place(code_item *packet, const op_graph *graph, const op_schedule *schedule, int op);

/* Adds packets of the original, with their labels. */
void code_add_as_written(code_list *code, const source_routine *routine, int first, int end);

/* Adds scheduled straight code. Its joins get serial numbers from `serial` on. */
void code_add_straight(code_list *code, const op_graph *graph, const op_schedule *schedule, int serial);

part_effects code_effects(const code_item *packet);

/* The index of a label's item, or -1. */
int code_find(const code_list *code, code_label label);

/* The cycles of the loop at that label, or of the whole list if it is LABEL_NONE. */
cycle_range code_cycles(const code_list *code, code_label loop);

/* An estimate, for comparing lists. */
int code_bytes(const code_list *code);

/* tidy.c */

/* Closes the gaps that are left where schedules meet. */
void code_tidy(code_list *code);

/* For the whole routine: drops the labels that nothing needs, and the packets that nothing reaches. */
void code_drop_unused(code_list *code, const routine_facts *facts);

#endif
