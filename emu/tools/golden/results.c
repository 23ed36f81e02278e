#include "emu/tools/golden/results.h"

#include "emu/io/input_file.h"
#include "emu/io/markup.h"
#include "emu/io/message.h"
#include "emu/tools/common/snapshot.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PASSED_UNEXPECTEDLY "it was expected to fail, and passed"

static const char *const outcome_words[OUTCOMES] = {"ok", "FAIL", "xfail"};

static const json_t *part_of(const golden_case *test_case, const char *key)
{
    return json_object_get(test_case->result, key);
}

static size_t failure_count(const golden_case *test_case)
{
    return json_array_size(part_of(test_case, "failures"));
}

static const char *failure_text(const golden_case *test_case, size_t index, const char *key)
{
    return json_string_value(json_object_get(json_array_get(part_of(test_case, "failures"), index), key));
}

static const char *log_of(const golden_case *test_case)
{
    return json_is_string(part_of(test_case, "log")) ? json_string_value(part_of(test_case, "log")) : "";
}

void results_give_untried(golden_case *test_case, const char *message)
{
    test_case->result = json_pack("{s:[{s:o, s:b}], s:[]}", "failures", "message", json_string_nocheck(message),
                                  MARK_UNTRIED, true, "updated");
}

bool results_has_mark(const golden_case *test_case, const char *mark)
{
    for (size_t i = 0; i < failure_count(test_case); i++)
        if (json_object_get(json_array_get(part_of(test_case, "failures"), i), mark))
            return true;
    return false;
}

/* A case that was expected to fail fails if it passes, or if it could not be tried. */
static case_outcome outcome_of(const golden_case *test_case)
{
    if (test_case->expect.value != EXPECT_FAIL || results_has_mark(test_case, MARK_UNTRIED))
        return failure_count(test_case) ? OUTCOME_FAILED : OUTCOME_PASSED;
    return failure_count(test_case) ? OUTCOME_FAILED_AS_EXPECTED : OUTCOME_FAILED;
}

size_t results_count(const test_suite_file *suite, case_outcome outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < suite->count; i++)
        count += outcome_of(&suite->cases[i]) == outcome;
    return count;
}

static void print_indented(const char *before, const char *text, const char *after, FILE *file)
{
    char *copy = strdup(text);
    char *rest = NULL;
    for (const char *line = copy ? strtok_r(copy, "\n", &rest) : NULL; line; line = strtok_r(NULL, "\n", &rest)) {
        fprintf(file, "      %s", before);
        message_put_escaped(line, file);
        fprintf(file, "%s\n", after);
    }
    free(copy);
}

void results_print_case(const golden_case *test_case, FILE *file)
{
    bool has_failed = outcome_of(test_case) == OUTCOME_FAILED;
    fprintf(file, "%-5s ", outcome_words[outcome_of(test_case)]);
    message_put_escaped(test_case->name, file);
    fputc('\n', file);
    for (size_t i = 0; i < json_array_size(part_of(test_case, "updated")); i++)
        print_indented("updated ", json_string_value(json_array_get(part_of(test_case, "updated"), i)), "", file);
    if (has_failed)
        print_indented("", failure_count(test_case) ? log_of(test_case) : PASSED_UNEXPECTEDLY, "", file);
    for (size_t i = 0; has_failed && i < failure_count(test_case); i++) {
        print_indented("", failure_text(test_case, i, "message"), "", file);
        if (failure_text(test_case, i, "pictures"))
            print_indented("  see ", failure_text(test_case, i, "pictures"), "-*.png", file);
    }
}

static void put_attribute(const char *name, const char *value, FILE *file)
{
    fprintf(file, " %s=\"", name);
    markup_put_text(value, file);
    fputc('"', file);
}

static void print_junit_case(const char *suite, const golden_case *test_case, FILE *file)
{
    case_outcome outcome = outcome_of(test_case);
    const char *element = outcome == OUTCOME_FAILED ? "failure" : "skipped";
    fputs("    <testcase", file);
    put_attribute("name", test_case->name, file);
    put_attribute("classname", suite, file);
    fprintf(file, " time=\"%.3f\">", json_number_value(part_of(test_case, "seconds")));
    if (outcome != OUTCOME_PASSED) {
        fprintf(file, "<%s", element);
        put_attribute("message", failure_count(test_case) ? failure_text(test_case, 0, "message") : PASSED_UNEXPECTEDLY,
                      file);
        fputc('>', file);
        markup_put_text(log_of(test_case), file);
        for (size_t i = 0; i < failure_count(test_case); i++) {
            markup_put_text(failure_text(test_case, i, "message"), file);
            fputc('\n', file);
        }
        fprintf(file, "</%s>", element);
    }
    fputs("</testcase>\n", file);
}

void results_print_junit(const char *name, const test_suite_file *suite, FILE *file)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite", file);
    put_attribute("name", name, file);
    fprintf(file, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n", suite->count,
            results_count(suite, OUTCOME_FAILED), results_count(suite, OUTCOME_FAILED_AS_EXPECTED));
    for (size_t i = 0; i < suite->count; i++)
        print_junit_case(name, &suite->cases[i], file);
    fputs("  </testsuite>\n</testsuites>\n", file);
}

/* The Makefile makes these from the files of the same names. */
extern const char results_page_css[], results_page_js[];

/* The buffer's values move from the picture's notes to an attribute, where the script can get at them. */
static void print_picture(const char *path, const char *kind, bool is_chosen, FILE *file)
{
    aries_error error;
    uint8_t *bytes = NULL;
    size_t size = 0;
    still_picture picture = {0};
    char *values = NULL;
    bool is_read =
        input_file_read(path, &bytes, &size, &error) && picture_decode_noted(bytes, size, &picture, &values, &error);
    free(bytes);
    bytes = NULL;
    if ((is_read || message_error(&error)) && picture_encode(&picture, &bytes, &size)) {
        fprintf(file, "<label><input type=\"radio\" name=\"picture\"%s><span>%s</span><img alt=\"%s\" src=\"",
                is_chosen ? " checked" : "", kind, kind);
        markup_put_png(bytes, size, file);
        fputc('"', file);
        if (values)
            put_attribute("data-values", values, file);
        fputs("></label>\n", file);
    }
    picture_free(&picture);
    free(values);
    free(bytes);
}

/* Radio buttons choose among the pictures, so the arrow keys flip between them, even without the script. */
static void print_pictures(const char *stem, FILE *file)
{
    static const char *const kinds[] = {"expected", "actual", "difference"};
    fputs("<form>", file);
    for (size_t i = 0; i < 3; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s-%s.png", stem, kinds[i]);
        if (access(path, R_OK) == 0)
            print_picture(path, kinds[i], i > 0, file);
    }
    fputs("</form>\n", file);
}

static void print_html_case(const golden_case *test_case, FILE *file)
{
    case_outcome outcome = outcome_of(test_case);
    const char *element = outcome == OUTCOME_FAILED ? "h3" : "div";
    fprintf(file, "<%s><b class=\"%s\">%s</b>", element, outcome_words[outcome], outcome_words[outcome]);
    markup_put_text(test_case->name, file);
    fprintf(file, "</%s>\n", element);
    if (outcome != OUTCOME_FAILED)
        return;
    fputs("<pre>", file);
    markup_put_text(failure_count(test_case) ? log_of(test_case) : PASSED_UNEXPECTEDLY, file);
    fputs("</pre>", file);
    for (size_t i = 0; i < failure_count(test_case); i++) {
        fputs("<pre>", file);
        markup_put_text(failure_text(test_case, i, "message"), file);
        fputs("</pre>\n", file);
        if (failure_text(test_case, i, "pictures"))
            print_pictures(failure_text(test_case, i, "pictures"), file);
    }
}

void results_print_html(const char *name, const test_suite_file *suite, FILE *file)
{
    markup_begin_page(name, results_page_css, file);
    fprintf(file, "<p>%zu of %zu failed.</p>\n", results_count(suite, OUTCOME_FAILED), suite->count);
    for (int failed = 1; failed >= 0; failed--)
        for (size_t i = 0; i < suite->count; i++)
            if ((outcome_of(&suite->cases[i]) == OUTCOME_FAILED) == failed)
                print_html_case(&suite->cases[i], file);
    fprintf(file, "<script>\n%s</script>\n</body>\n</html>\n", results_page_js);
}
