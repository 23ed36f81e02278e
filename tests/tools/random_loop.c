/* r0 and r1 are pointers, r2 is a count or a limit, r3 to r11 are data, and r12 is an address in the table. */
#include "tests/tools/random_loop.h"

#include <string.h>

typedef struct {
    GRand *random;
    GString *text;
    int labels, depth;
    bool may_exit;
} loop_maker;

static int below(loop_maker *maker, int end)
{
    return g_rand_int_range(maker->random, 0, end);
}

#define ONE_OF(maker, ...)  \
    ((const char *const[]){ \
        __VA_ARGS__})[below(maker, (int)(sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *)))]

/* S stands for a data register, D for one that is the same each time, V and W likewise for vectors, and | ends a line.
 */
static void put(loop_maker *maker, const char *pattern)
{
    int same = 3 + below(maker, 9);
    int same_vector = 1 + below(maker, 2);
    for (const char *at = pattern; *at; at++) {
        switch (*at) {
        case 'S': g_string_append_printf(maker->text, "r%d", 3 + below(maker, 9)); break;
        case 'D': g_string_append_printf(maker->text, "r%d", same); break;
        case 'V': g_string_append_printf(maker->text, "v%d", 1 + below(maker, 2)); break;
        case 'W': g_string_append_printf(maker->text, "v%d", same_vector); break;
        case 'P': g_string_append_printf(maker->text, "r%d", below(maker, 2)); break;
        case 'N': g_string_append_printf(maker->text, "%d", below(maker, 16)); break;
        case 'K':
            g_string_append(maker->text, ONE_OF(maker, "3", "-4", "100", "1024", "$f00", "-2", "$12345", "-1"));
            break;
        case 'C':
            g_string_append(maker->text, ONE_OF(maker, "eq", "ne", "lt", "ge", "le", "gt", "hi", "ls", "cs", "mi"));
            break;
        case '|': g_string_append_c(maker->text, '\n'); break;
        default: g_string_append_c(maker->text, *at);
        }
    }
    g_string_append_c(maker->text, '\n');
}

static void put_work(loop_maker *maker, int count);

static void put_branch(loop_maker *maker)
{
    int label = maker->labels++;
    bool has_slots = !below(maker, 3);
    put(maker, ONE_OF(maker, "cmp S,S", "sub S,S", "btst #N,S", "add #K,S"));
    g_autofree char *jump = g_strdup_printf("bra C,past%d%s", label, has_slots ? "" : ",nop");
    put(maker, jump);
    if (has_slots)
        put(maker, ONE_OF(maker, "nop|nop", "add S,S|nop", "mv_s S,S|addm S,S,S", "ld_s (P),S|nop"));
    maker->depth++;
    put_work(maker, 1 + below(maker, 2));
    bool has_else = !below(maker, 4);
    if (has_else)
        g_string_append_printf(maker->text, "bra both%d,nop\n", label);
    g_string_append_printf(maker->text, "past%d:\n", label);
    if (has_else) {
        put_work(maker, 1 + below(maker, 2));
        g_string_append_printf(maker->text, "both%d:\n", label);
    }
    maker->depth--;
}

static void put_exit(loop_maker *maker)
{
    int label = maker->labels++;
    g_autofree char *jump =
        g_strdup_printf("ftst #7,S|bra ne,stay%d%s", label, below(maker, 2) ? ",nop" : "|add S,S|nop");
    if (below(maker, 2)) {
        put(maker, ONE_OF(maker, "ftst #15,S|bra eq,done,nop", "ftst #7,S|rts eq,nop"));
        return;
    }
    put(maker, jump);
    put(maker, ONE_OF(maker, "rts nop", "st_s S,(r1)|bra done,nop", "rts|st_s S,result|nop"));
    g_string_append_printf(maker->text, "stay%d:\n", label);
}

static const char *any_work(loop_maker *maker)
{
    switch (below(maker, 8)) {
    case 0:
        return ONE_OF(maker, "ld_s (P),S|nop", "ld_b (P),S|nop", "ld_w (P),S|nop", "ld_p (P),V|nop", "ld_s (uv),S|nop",
                      "ld_s result + 8,S|nop", "ld_sv table + 8,V|nop", "ld_v (P),V|nop");
    case 1:
        return ONE_OF(maker, "st_s S,(P)", "st_s S,(r1)", "st_p V,(r1)", "st_s S,result + 8", "st_sv V,(P)",
                      "st_s S,(uv)");
    case 2:
        return ONE_OF(maker, "mul S,D,>>#N,D|nop", "mul S,S|nop", "mul_p S,V,>>#30,V|nop", "dotp V,V,>>#30,S|nop",
                      "addm S,S,S", "subm S,S,S", "mul_sv ru,V,>>#30,V|nop");
    case 3:
        return ONE_OF(maker, "mv_s S,S", "copy S,S", "mv_s #K,S", "mv_v V,V", "mirror S,S", "addr S,ru",
                      "addr #1<<16,rv", "ld_s ru,S|nop", "push V|pop V|nop", "st_s S,acshift");
    case 4:
        return ONE_OF(maker, "and #$3fc,S,r12|add #table,r12|ld_s (r12),S|nop",
                      "and #$1c,S,r12|add #table,r12|st_s S,(r12)", "add S,S|addwc S,S,S", "{ add S,r4|mv_s r4,r5 }",
                      "{ ld_s (P),r6|sub r6,r7|addr r7,rv }|nop", "butt S,S,r8");
    case 5:
        return ONE_OF(maker, "add_p V,V,V", "sub_sv V,W", "bits #N,>>#N,S", "sat #8,S,S", "abs S", "neg S", "not S",
                      "bset #N,S", "rot #N,S,S", "or #1,<>#N,S", "eor S,>>S,S");
    default:
        return ONE_OF(maker, "add S,S", "add #K,S", "sub #K,S", "sub S,S,S", "eor S,S", "and #K,S", "or #K,S",
                      "eor #K,S", "asl #N,S", "asr #N,S,S", "lsr #N,S", "add S,>>#N,S", "sub S,#N,S", "add #K,S,S");
    }
}

static void put_work(loop_maker *maker, int count)
{
    for (int i = 0; i < count; i++) {
        if (maker->depth < 2 && !below(maker, 9)) {
            put_branch(maker);
            i += 2;
        } else if (maker->may_exit && !below(maker, 16)) {
            put_exit(maker);
        } else {
            put(maker, any_work(maker));
        }
    }
}

static void put_loop(loop_maker *maker, int size)
{
    static const char *const shapes[][3] = {
        {"st_s r2,rc0", "", "dec rc0|bra c0ne,item,nop"},
        {"st_s r2,rc1", "dec rc1", "bra c1ne,item|add S,S|st_s S,(r1)"},
        {"", "", "sub #1,r2|bra gt,item,nop"},
        {"st_s r2,rc0", "bra c0eq,done,nop", "dec rc0|bra item,nop"},
        {"asl #2,r2|add r0,r2", "", "cmp r2,r0|bra lt,item,nop"},
        {"bra test,nop", "", "test: ld_s (r0),S|sub #1,r2|bra ge,item,nop"},
        {"st_s r2,rc0|bra test,nop", "", "dec rc0|test: bra c0ne,item,nop"},
    };
    const char *const *shape = shapes[below(maker, G_N_ELEMENTS(shapes))];
    int before_step = below(maker, size + 1);
    put(maker, shape[0]);
    g_string_append(maker->text, "item:\n");
    put(maker, shape[1]);
    maker->may_exit = true;
    put_work(maker, before_step);
    put(maker, "add #4,r0");
    put_work(maker, size - before_step);
    put(maker, ONE_OF(maker, "add #4,r1", "add #8,r1", "sub #4,r1"));
    put(maker, shape[2]);
    maker->may_exit = false;
}

random_loop random_loop_of(uint32_t seed, int size)
{
    loop_maker maker = {g_rand_new_with_seed(seed), g_string_new(".include \"harness.i\"\n"), .labels = 0};
    random_loop loop = {.scratch = ONE_OF(&maker, "r0-r27", "r0-r27", "r12-r15", "r0-r2,r8-r19", NULL)};
    bool overlaps = !below(&maker, 3);
    loop.is_disjoint = !overlaps && below(&maker, 4);
    put(&maker, "routine: push v7,rz|mvr #0,ru|mvr #0,rv|ld_v table,v1|ld_v table + 16,v2|add #512,r1");
    put(&maker, overlaps
                    ? ONE_OF(&maker, "add #512,r0|add #4,r0,r1", "add #512,r0|copy r0,r1", "add #512,r0|sub #8,r0,r1")
                    : "nop");
    put(&maker, "jsr random,nop");
    for (int reg = 0; reg < 12 && !(loop.scratch && strcmp(loop.scratch, "r0-r27") == 0); reg++)
        if (!loop.scratch || loop.scratch[1] == '1' || (reg > 2 && reg < 8))
            g_string_append_printf(maker.text, "st_s r%d,result + %d\n", reg, 64 + 4 * reg);
    put(&maker, "pop v7,rz|nop|rts nop|random:");
    put_work(&maker, below(&maker, 3));
    if (below(&maker, 10))
        put_loop(&maker, size);
    else
        put_work(&maker, 2 * size);
    g_string_append(maker.text, "done:\n");
    put_work(&maker, below(&maker, 3));
    put(&maker, "rts nop");
    loop.source = g_string_free(maker.text, FALSE);
    /* These reach the table through two pointers. */
    loop.is_disjoint &=
        !strstr(loop.source, "(uv)") || (!strstr(loop.source, ",(uv)") && !strstr(loop.source, ",(r12)"));
    g_rand_free(maker.random);
    return loop;
}
