/* Timing files, as people type them and as their editors and spreadsheets save them. */
#include "emu/session/timing_file.h"
#include "tests/support/guest.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

static timing_file parse(const char *text)
{
    timing_file file;
    aries_error error;
    ck_assert_msg(timing_file_parse("mine", (const uint8_t *)text, strlen(text), &file, &error), "%s", error.message);
    return file;
}

static const char *refusal(const char *text)
{
    timing_file file;
    aries_error error;
    ck_assert_msg(!timing_file_parse("mine", (const uint8_t *)text, strlen(text), &file, &error), "took %s", text);
    return guest_text("%s", error.message);
}

static const char *const spellings[] = {
    "dma_request = 5\nbios_service = 1000\n",
    "\xef\xbb\xbf# caf\xe9\r\n\r\n  DMA_Request=5 # mine\r\n\tbios-service\xc2\xa0= 0x3e8",
    "dma_request: 5\rbios_service 1000\r",
    "; mine\ndma_request = 5; a guess\n// more\nbios_service = $3E8 // another\n",
    "\"dma_request\",\"5\",\n,,\nbios_service;1000;\n",
    "dma_request\t5\nbios_service\t1000\ndma_request\t05\n",
};

START_TEST(spelling_does_not_change_a_timing_file)
{
    timing_file file = parse(spellings[_i]);
    const aries_timing_parameter *parameter;
    for (size_t index = 0; (parameter = aries_timing_parameter_at(index)); index++) {
        uint32_t wanted = strcmp(parameter->name, "dma_request") == 0    ? 5
                          : strcmp(parameter->name, "bios_service") == 0 ? 1000
                                                                         : parameter->usual;
        ck_assert_uint_eq(timing_file_value(&file, index, TIMING_DEFAULT), wanted);
    }
}
END_TEST

START_TEST(utf_16_reads_as_the_same_text)
{
    static const char text[] = "\xff\xfe"
                               "d\0m\0a\0_\0r\0e\0q\0u\0e\0s\0t\0=\0"
                               "5\0 \0#\0\xe9\0\r\0\n\0";
    timing_file file;
    aries_error error;
    ck_assert_msg(timing_file_parse("mine", (const uint8_t *)text, sizeof text - 1, &file, &error), "%s",
                  error.message);
    timing_file wanted = parse("dma_request = 5");
    ck_assert_mem_eq(file.values, wanted.values, sizeof file.values);
}
END_TEST

static const struct {
    const char *text, *message;
} mistakes[] = {
    {"\n# one\ndma_reqest = 2\n", "mine:3: unknown parameter 'dma_reqest'; did you mean 'dma_request'?"},
    {"= 2\n", "mine:1: unknown parameter '2'"},
    {"dma_request\n", "mine:1: dma_request takes a whole number"},
    {"dma_request = 2.5\n", "not '2.5'"},
    {"dma_request = 2,5\n", "not '2,5'"},
    {"dma_request = 2 3\n", "not '2 3'"},
    {"dma_request = -2\n", "not '-2'"},
    {"dma_request = 4294967298\n", "not '4294967298'"},
    {"dma_request = 2\r\ndma_request = 3\r\n", "mine:2: dma_request is 2 on line 1 already"},
};

START_TEST(a_mistake_is_named_with_its_line)
{
    const char *message = refusal(mistakes[_i].text);
    ck_assert_msg(strstr(message, mistakes[_i].message), "%s", message);
}
END_TEST

START_TEST(each_parameter_takes_its_range_and_no_more)
{
    const aries_timing_parameter *parameter;
    for (size_t index = 0; (parameter = aries_timing_parameter_at(index)); index++) {
        ck_assert_uint_lt(index, TIMING_MOST_PARAMETERS);
        ck_assert_uint_eq(parse(guest_text("%s = %u", parameter->name, parameter->low)).values[index], parameter->low);
        ck_assert_uint_eq(parse(guest_text("%s = %u", parameter->name, parameter->high)).values[index],
                          parameter->high);
        const char *range = guest_text("mine:1: %s takes a whole number from %u to %u", parameter->name, parameter->low,
                                       parameter->high);
        ck_assert_ptr_nonnull(strstr(refusal(guest_text("%s = %u", parameter->name, parameter->high + 1)), range));
        ck_assert_ptr_nonnull(strstr(refusal(guest_text("%s = %d", parameter->name, (int)parameter->low - 1)), range));
    }
}
END_TEST

START_TEST(what_is_printed_reads_back_the_same)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    timing_file_print(&(timing_file){0}, (timing_end)_i, stream);
    ck_assert_int_eq(fclose(stream), 0);
    timing_file file = parse(text);
    free(text);
    const aries_timing_parameter *parameter;
    for (size_t index = 0; (parameter = aries_timing_parameter_at(index)); index++) {
        const uint32_t wanted[] = {parameter->fast, parameter->slow, parameter->usual};
        ck_assert_uint_ne(file.lines[index], 0);
        ck_assert_uint_eq(file.values[index], wanted[_i]);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("timing files");
    TCase *tests = suite_case(suite, "timing files");
    tcase_add_loop_test(tests, spelling_does_not_change_a_timing_file, 0, COUNT(spellings));
    tcase_add_test(tests, utf_16_reads_as_the_same_text);
    tcase_add_loop_test(tests, a_mistake_is_named_with_its_line, 0, COUNT(mistakes));
    tcase_add_test(tests, each_parameter_takes_its_range_and_no_more);
    tcase_add_loop_test(tests, what_is_printed_reads_back_the_same, TIMING_FAST, TIMING_DEFAULT + 1);
    return suite;
}
