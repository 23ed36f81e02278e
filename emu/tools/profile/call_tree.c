#include "emu/tools/profile/call_tree.h"

/* A root has no caller to be charged to, so the last places are kept for roots. */
enum { KEPT_FOR_ROOTS = 1024 };

call_context *call_tree_enter(call_tree *tree, unsigned mpe, call_context *parent,
                              const struct profiled_function *function)
{
    call_context **first = parent ? &parent->first_child : &tree->roots;
    for (call_context *context = *first; context; context = context->next)
        if (context->function == function)
            return context;
    if (tree->counts[mpe] >= CALL_TREE_MOST_CONTEXTS - (parent ? KEPT_FOR_ROOTS : 0))
        return parent ? parent : tree->last_roots[mpe];
    tree->counts[mpe]++;
    call_context *context = &tree->all[tree->count++];
    *context =
        (call_context){.function = function, .parent = parent, .next = *first, .depth = parent ? parent->depth + 1 : 0};
    if (!parent)
        tree->last_roots[mpe] = context;
    return *first = context;
}

void call_tree_add_up(call_tree *tree)
{
    for (size_t i = tree->count; i-- > 0;) {
        call_context *context = &tree->all[i];
        context->self = context->total;
        context->all_critical = effort_sum(context->critical);
        for (const call_context *child = context->first_child; child; child = child->next) {
            context->self -= child->total < context->self ? child->total : context->self;
            context->all_working += child->all_working;
            context->all_critical += child->all_critical;
        }
        context->all_working += context->self > context->waiting ? context->self - context->waiting : 0;
    }
}

const call_context *call_tree_common_caller(const call_context *one, const call_context *other)
{
    while (one && other && one != other) {
        if (one->depth > other->depth)
            one = one->parent;
        else
            other = other->parent;
    }
    return one == other ? one : NULL;
}
