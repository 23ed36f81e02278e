/* COFF and ELF files and their wrappers: read, shown, written again, and loaded. */
#include "emu/machine/inspect.h"
#include "tests/fuzz/targets.h"

enum { MOST_SHOWN_BYTES = 8 << 10, CYCLES = 200 };

static size_t content_size(const program_image *image)
{
    size_t size = 0;
    for (size_t i = 0; i < image->section_count; i++)
        size += image->sections[i].bytes ? image->sections[i].size : 0;
    return size;
}

static void load_and_start(const aries_program *program)
{
    aries_error error;
    aries_machine *machine = aries_create();
    aries_set_engine(machine, ARIES_ENGINE_STEP);
    if (!aries_load(machine, program, &error))
        message_note("%s", error.message);
    else if (aries_run_cycles(machine, CYCLES) == ARIES_STOP_FAULT)
        message_note("%s", aries_fault_message(machine));
    aries_destroy(machine);
}

bool fuzz_program(const uint8_t *bytes, size_t size)
{
    aries_error error;
    aries_program *program = image_has_magic(bytes, size) ? aries_program_parse("input", bytes, size, &error) : NULL;
    if (!program)
        return false;
    if (content_size(&program->image) <= MOST_SHOWN_BYTES) {
        fuzz_write("input", bytes, size);
        ck_assert_int_eq(FUZZ_COMMAND(info_command, "input"), STATUS_OK);
        ck_assert_int_eq(FUZZ_COMMAND(dis_command, "input", size % 4 ? "--" : "--source"), STATUS_OK);
        fuzz_check_round_trip(&program->image);
    }
    if (size % 2 == 0) /* a machine takes longer to make than all the rest */
        load_and_start(program);
    aries_program_free(program);
    return true;
}
