/* The small files that people type. Each input is tried as each kind. */
#include "emu/app/window/controls_file.h"
#include "emu/session/input_script.h"
#include "emu/session/timing_file.h"
#include "emu/tools/check/suppressions.h"
#include "tests/fuzz/targets.h"

#include <stdlib.h>
#include <string.h>

static char *printed_script(const input_script *script)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    input_script_print(script, stream);
    fclose(stream);
    return text;
}

/* What is recorded has to play back. */
static bool try_input_script(const uint8_t *bytes, size_t size)
{
    aries_error error;
    input_script script = {0};
    input_script again = {0};
    if (!input_script_parse("input", bytes, size, &script, &error))
        return message_error(&error);
    char *text = printed_script(&script);
    ck_assert_msg(input_script_parse("record", (const uint8_t *)text, strlen(text), &again, &error), "%s",
                  error.message);
    char *text_again = printed_script(&again);
    ck_assert_str_eq(text, text_again);
    input_script_free(&script);
    input_script_free(&again);
    free(text);
    free(text_again);
    return true;
}

static bool try_timing_file(const uint8_t *bytes, size_t size)
{
    aries_error error;
    timing_file file = {0};
    if (!timing_file_parse("input", bytes, size, &file, &error))
        return message_error(&error);
    const aries_timing_parameter *parameter;
    for (size_t i = 0; (parameter = aries_timing_parameter_at(i)); i++) {
        uint32_t value = timing_file_value(&file, i, TIMING_DEFAULT);
        ck_assert_msg(value >= parameter->low && value <= parameter->high, "%s is %u", parameter->name, value);
    }
    return true;
}

static bool try_suppressions(const char *path)
{
    aries_error error;
    suppression_list list = {0};
    bool is_read = suppressions_read(path, &list, &error) || message_error(&error);
    suppressions_free(&list);
    return is_read;
}

/* What `aries controls` prints has to be read back. */
static bool try_controls(const uint8_t *bytes, size_t size)
{
    aries_error error;
    control_map map;
    if (!controls_file_parse("input", bytes, size, &map, &error))
        return message_error(&error);
    char *text = NULL;
    FILE *stream = open_memstream(&text, &size);
    controls_file_print(&map, stream);
    fclose(stream);
    ck_assert_msg(controls_file_parse("printed", (const uint8_t *)text, size, &map, &error), "%s", error.message);
    free(text);
    return true;
}

bool fuzz_typed(const uint8_t *bytes, size_t size)
{
    fuzz_write("input", bytes, size);
    int kinds = try_input_script(bytes, size);
    kinds += try_timing_file(bytes, size);
    kinds += try_suppressions("input");
    kinds += try_controls(bytes, size);
    return kinds > 0;
}
