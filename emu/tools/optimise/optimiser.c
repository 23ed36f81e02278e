#include "emu/tools/optimise/optimiser.h"

#include "emu/tools/analyse/report.h"
#include "emu/tools/optimise/proof.h"
#include "emu/tools/optimise/regions.h"
#include "emu/tools/optimise/writer.h"
#include "isa/names.h"

#include <string.h>

enum { EFFORT_FOR_A_LOOP = 2500000, EFFORT_FOR_STRAIGHT_CODE = 1000000, EFFORT_IN_ALL = 30000000, KB = 1024 };

#define END_LABEL "aries_optimise_end"

/* A text of the whole file, assembled. */
typedef struct {
    outlined_source source;
    source_routine routine;
} assembled_text;

typedef struct {
    const optimiser_job *job;
    routine_facts facts;
    routine_span span;
    GArray *regions;
    int64_t effort;

    /* Of the versions that are chosen at present. */
    code_list *code;
    GString *body;
    GHashTable *loop_labels; /* from a loop's first packet to its name */
    assembled_text result;
    char *misfit; /* why a quicker choice was passed over */
} optimiser;

static routine_region *region_at(const optimiser *self, unsigned index)
{
    return &g_array_index(self->regions, routine_region, index);
}

static const region_version *chosen_of(const routine_region *region)
{
    return region_version_at(region, region->chosen);
}

static void find_versions(optimiser *self, routine_region *region, bool are_small)
{
    int64_t given = MIN(self->effort, region->kind == REGION_LOOP ? EFFORT_FOR_A_LOOP : EFFORT_FOR_STRAIGHT_CODE);
    int64_t left = given;
    (are_small ? region_find_small_versions : region_find_versions)(region, &self->facts, &left);
    self->effort -= given - left;
}

static bool is_unchanged(const optimiser *self)
{
    for (unsigned i = 0; i < self->regions->len; i++)
        if (chosen_of(region_at(self, i))->copies)
            return false;
    return true;
}

static void write_body(optimiser *self)
{
    g_array_set_size(self->code, 0);
    for (unsigned i = 0; i < self->regions->len; i++) {
        const code_list *code = chosen_of(region_at(self, i))->code;
        code_add_label(self->code, (code_label){LABEL_PACKET, region_at(self, i)->first, 0});
        g_array_append_vals(self->code, code->data, code->len);
    }
    code_drop_unused(self->code, &self->facts);
    code_tidy(self->code);

    aries_error unused;
    routine_span span;
    routine_writer writer;
    span_find(&span, self->job->routine, &unused);
    writer_open(&writer, self->code, &span);
    writer_append_body(&writer, g_string_truncate(self->body, 0));
    for (int at = 0; at < self->job->routine->count; at++) {
        const char *name = writer_label_name(&writer, (code_label){LABEL_KERNEL, at, 0});
        name = name ? name : writer_label_name(&writer, (code_label){LABEL_PACKET, at, 0});
        g_hash_table_insert(self->loop_labels, GINT_TO_POINTER(at), g_strdup(name));
    }
    writer_close(&writer);
    span_free(&span);
}

/* The file, with `header` and `body` after the routine's label, and then `ending`. No body means the old one. */
static GString *splice(const optimiser *self, const char *header, const char *body, const char *ending)
{
    const routine_span *span = &self->span;
    const asm_statement *label = self->job->routine->label;
    const outlined_source *source = self->job->routine->source;
    GString *text = g_string_new_len(source->text, (gssize)span->start);
    g_autoptr(GString) middle = g_string_new("");
    g_string_append_printf(middle, "%s%s\n%s", label->name, label->is_global ? "::" : ":", header);
    for (unsigned i = 0; i < span->lines->len && !body; i++) {
        const char *line = span->lines->pdata[i];
        const char *rest = i ? line : line + strlen(label->name) + strspn(line + strlen(label->name), " \t:");
        if (!g_str_has_prefix(line, HEADER_START) && (i || *rest))
            g_string_append_printf(middle, "%s%s\n", i ? "" : "        ", rest);
    }
    g_string_append(g_string_append(middle, body ? body : ""), ending);
    g_string_replace(middle, "\n", span->line_end, 0);
    g_string_append(text, middle->str);
    return g_string_append_len(text, source->text + span->end, (gssize)(source->size - span->end));
}

static void free_assembled(assembled_text *assembled)
{
    routine_free(&assembled->routine);
    outlined_source_free(&assembled->source);
}

static const asm_statement *label_in(const outlined_source *source, const asm_statement *from, const char *name)
{
    for (; from < outlined_end(source); from++)
        if (from->kind == STATEMENT_LABEL && strcmp(from->name, name) == 0)
            return from;
    return NULL;
}

/* Assembles the file with that body, or the old one, followed by so many bytes of padding. */
static bool assemble(const optimiser *self, const char *body, uint32_t padding, assembled_text *assembled,
                     aries_error *error)
{
    g_autofree char *ending = g_strdup_printf(padding ? "`" END_LABEL ":\n.ds.b %u\n" : "`" END_LABEL ":\n", padding);
    g_autoptr(GString) text = splice(self, "", body, ending);
    asm_source input = *self->job->input;
    input.text = text->str;
    input.size = text->len;
    free_assembled(assembled);
    if (!outlined_source_assemble(&assembled->source, &input, error))
        return false;
    const outlined_source *source = &assembled->source;
    const asm_statement *label = label_in(source, outlined_first(source), self->job->routine->label->name);
    const asm_statement *end = label ? label_in(source, label, "`" END_LABEL) : NULL;
    if (!end)
        return fail_with(error, "the routine ends inside a condition that starts before it");
    const asm_statement *last = end;
    while (last > label && last->kind != STATEMENT_INSTRUCTION)
        last--;
    return routine_read(&assembled->routine, source, label, last->address + 1 - label->address, error);
}

/* Code that fitted the instruction RAM of some MPE still has to. */
static bool check_room(const optimiser *self, aries_error *error)
{
    static const uint32_t sizes[] = {4 * KB, 8 * KB, 16 * KB, 20 * KB};
    const image_section *old = self->job->routine->section;
    const image_section *new = self->result.routine.section;
    if (self->job->most_bytes && self->result.routine.size > self->job->most_bytes)
        return fail_with(error, "it takes %u bytes", self->result.routine.size);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes) && isa_in_space(old->run_address, ISA_IRAM_BASE); i++)
        if (old->run_address + old->size <= ISA_IRAM_BASE + sizes[i] &&
            new->run_address + new->size > ISA_IRAM_BASE + sizes[i])
            return fail_with(error, "it would go past %u KB of instruction RAM", sizes[i] / KB);
    return true;
}

/* Gives the largest region that has a smaller version the quickest of those. False if there is none. */
static bool choose_smaller(optimiser *self)
{
    routine_region *largest = NULL;
    unsigned choice = 0;
    for (unsigned i = 0; i < self->regions->len; i++) {
        routine_region *region = region_at(self, i);
        int bytes = code_bytes(chosen_of(region)->code);
        unsigned next = region->chosen + 1;
        while (next + 1 < region->versions->len && code_bytes(region_version_at(region, next)->code) > bytes)
            next++;
        if (next < region->versions->len && (!largest || bytes > code_bytes(chosen_of(largest)->code))) {
            largest = region;
            choice = next;
        }
    }
    if (largest && !largest->has_small_versions && largest->kind == REGION_LOOP)
        find_versions(self, largest, true);
    else if (largest)
        largest->chosen = choice;
    return largest;
}

static bool find_fit(optimiser *self, aries_error *error)
{
    for (aries_error cause;;) {
        write_body(self);
        if (assemble(self, is_unchanged(self) ? NULL : self->body->str, 0, &self->result, &cause) &&
            check_room(self, &cause))
            return true;
        self->misfit = self->misfit ? self->misfit : g_strdup(cause.message);
        if (!choose_smaller(self))
            return statement_fail(self->job->routine->label, error, "no schedule fits, not even the original: %s",
                                  cause.message);
    }
}

static bool prove(const optimiser *self, proof_summary *summary, aries_error *error)
{
    uint32_t old_size = self->job->routine->size;
    uint32_t new_size = self->result.routine.size;
    assembled_text old = {0};
    assembled_text new = {0};
    routine_facts old_facts = {0};
    routine_facts new_facts = {0};
    aries_error cause;
    bool ok = assemble(self, NULL, MAX(old_size, new_size) - old_size, &old, &cause) &&
              assemble(self, self->body->str, MAX(old_size, new_size) - new_size, &new, &cause) &&
              facts_find(&old_facts, &old.routine, self->job->promises, &cause) &&
              facts_find(&new_facts, &new.routine, self->job->promises, &cause);
    if (!ok)
        statement_fail(self->job->routine->label, error,
                       "the new schedule failed its check. That is a fault in Aries, so please report it: %s",
                       cause.message);
    ok = ok && proof_run(&old_facts, &new.routine, summary, error);
    facts_free(&old_facts);
    facts_free(&new_facts);
    free_assembled(&old);
    free_assembled(&new);
    return ok;
}

static void append_figures(const optimiser *self, int first, int end, bool repeats, cycle_range after, int copies,
                           GString *text)
{
    const source_routine *routine = self->job->routine;
    cycle_trace trace = routine_trace(routine, first, end, repeats);
    const asm_statement *label = routine->packets[first].label;
    g_string_append_printf(text, "%s: ", label ? label->name : "a loop");
    analysis_append_range(text, paths_measure(routine->jumps, first, end, repeats), 1);
    g_string_append(text, repeats ? " cycles an iteration before, " : " cycles before, ");
    analysis_append_range(text, after, copies);
    g_string_append_printf(text, " after, and the bound is %.3g.", bound_of(&trace).bound);
    if (copies > 1)
        g_string_append_printf(text, " It is unrolled %d times.", copies);
    g_string_append_c(text, '\n');
    g_free((void *)trace.cycles);
}

/* The cycles are those of the assembled result, with any nop that padding has added. */
static void append_loop(const optimiser *self, int first, int end, GString *text)
{
    const source_routine *new = &self->result.routine;
    const char *name = g_hash_table_lookup(self->loop_labels, GINT_TO_POINTER(first));
    const asm_statement *label = name && !is_unchanged(self) ? label_in(new->source, new->label, name) : NULL;
    cycle_range after = paths_measure(self->job->routine->jumps, first, end, true);
    int copies = 1;
    for (unsigned i = 0; i < self->regions->len; i++)
        if (region_at(self, i)->first == first && region_at(self, i)->kind == REGION_LOOP)
            copies = MAX(chosen_of(region_at(self, i))->copies, 1);
    for (int head = 0; label && head < new->count; head++)
        if (new->packets[head].address == label->address)
            after = paths_measure(new->jumps, head, new->count, true);
    append_figures(self, first, end, true, after, copies, text);
    loop_shape shape = shape_of_loop(&self->facts, first, end);
    if (shape.obstacle)
        g_string_append_printf(text, "Its iterations cannot overlap, since line %u of the original %s.\n",
                               routine_statement(self->job->routine, shape.obstacle_at)->outer_line, shape.obstacle);
}

static void append_gains(const optimiser *self, GString *text)
{
    const source_routine *routine = self->job->routine;
    const source_routine *new = &self->result.routine;
    for (int head = 0; head < routine->count; head++)
        if (routine_inner_loop_end(routine, head))
            append_loop(self, head, routine_inner_loop_end(routine, head), text);
    if (!text->len)
        append_figures(self, 0, routine->count, false, paths_measure(new->jumps, 0, new->count, false), 1, text);
    if (is_unchanged(self))
        g_string_append_printf(text, "No quicker schedule %s, so the routine is unchanged.\n",
                               self->misfit ? "fits" : "was found");
    else
        g_string_append_printf(text, "%u bytes before, and %u after.\n", routine->size, new->size);
}

/* Whether it stores through one, and loads through another. */
static bool has_two_pointers(const optimiser *self)
{
    const source_routine *routine = self->job->routine;
    for (int store = 0; store < routine->count; store++) {
        const isa_instruction *mem = &routine->packets[store].packet.unit[ISA_MEM];
        for (int load = 0; load < routine->count && instruction_is_store(mem) && mem->b.kind != ISA_CONSTANT; load++)
            if (instruction_is_load(&routine->packets[load].packet.unit[ISA_MEM]) &&
                !(self->facts.packets[load].access.pointers & self->facts.packets[store].access.pointers))
                return true;
    }
    return false;
}

static void write_result(const optimiser *self, const proof_summary *proof, GString *source, GString *summary)
{
    g_autoptr(GString) gains = g_string_new("");
    g_autoptr(GString) header = g_string_new(HEADER_START);
    append_gains(self, gains);
    optimiser_append_options(self->job, header);
    g_auto(GStrv) lines = g_strsplit(gains->str, "\n", -1);
    for (char **line = lines; **line; line++)
        g_string_append_printf(header, "\n" HEADER_START ": %s", *line);
    g_autoptr(GString) text =
        splice(self, g_string_append_c(header, '\n')->str, is_unchanged(self) ? NULL : self->body->str, "");
    g_string_append_len(source, text->str, (gssize)text->len);
    g_string_append(summary, gains->str);
    if (self->misfit)
        g_string_append_printf(summary, "A quicker schedule did not fit: %s.\n", self->misfit);
    if (!self->job->promises.scratch)
        g_string_append(summary, "Every register keeps its last value. If some need not, --scratch may gain more.\n");
    if (!self->job->promises.is_disjoint && has_two_pointers(self))
        g_string_append(summary, "Its pointers may reach the same bytes. If they cannot, --disjoint may gain more.\n");
    if (proof->inputs)
        g_string_append_printf(summary, "Both versions gave the same results on %d inputs.\n", proof->inputs);
    if (proof->untried >= 0)
        g_string_append_printf(summary, "None of those reached line %u.\n",
                               routine_statement(self->job->routine, proof->untried)->outer_line);
}

static bool optimise(optimiser *self, GString *source, GString *summary, aries_error *error)
{
    if (!span_find(&self->span, self->job->routine, error) ||
        !facts_find(&self->facts, self->job->routine, self->job->promises, error))
        return false;
    self->regions = regions_find(&self->facts);
    for (region_kind kind = REGION_LOOP; kind > REGION_FIXED; kind--)
        for (unsigned i = 0; i < self->regions->len; i++)
            if (region_at(self, i)->kind == kind)
                find_versions(self, region_at(self, i), false);
    proof_summary proof = {.untried = -1};
    if (!find_fit(self, error) || (!is_unchanged(self) && !prove(self, &proof, error)))
        return false;
    write_result(self, &proof, source, summary);
    return true;
}

bool optimiser_run(const optimiser_job *job, GString *source, GString *summary, aries_error *error)
{
    optimiser self = {job, .effort = EFFORT_IN_ALL, .code = code_new(), .body = g_string_new("")};
    self.loop_labels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    bool ok = optimise(&self, source, summary, error);
    free_assembled(&self.result);
    g_clear_pointer(&self.regions, g_array_unref);
    g_array_unref(self.code);
    g_string_free(self.body, TRUE);
    g_hash_table_unref(self.loop_labels);
    g_free(self.misfit);
    facts_free(&self.facts);
    span_free(&self.span);
    return ok;
}
