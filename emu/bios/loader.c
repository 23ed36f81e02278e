/* The calls that load code, or change the BIOS's own (BIOS manual, pp. 8-9 and 20-21). */
#include "emu/bios/placing.h"
#include "emu/bios/services.h"
#include "emu/bios/table.h"
#include "emu/chip/memory_map.h"
#include "isa/table.h"

#include <errno.h>
#include <stdlib.h>

/* A file may have symbols beside all that the two RAMs hold. */
enum { MOST_FILE_BYTES = 64 << 20, GUEST_ENOENT = 2, GUEST_ENOEXEC = 8 };

/* Returns the file's size, or a guest's errno value negated, with the cause in `error`. */
static int64_t read_image(bios_call *call, char path[FILE_PATH_BYTES], program_image *image, aries_error *error)
{
    const file_host *files = &call->context->files;
    int64_t size = call_string(call, call->arg[0], path, FILE_PATH_BYTES) ? file_host_size(files, path) : -ENAMETOOLONG;
    if (size < 0 || size > MOST_FILE_BYTES) {
        if (size < 0)
            fail_with(error, "%s: %s", path, strerror((int)-size));
        else
            fail_with(error, "%s: too large: it has to be under %d MB", path, MOST_FILE_BYTES >> 20);
        return size < 0 ? -GUEST_ENOENT : -GUEST_ENOEXEC;
    }
    uint8_t *bytes = malloc((size_t)size + 1);
    aries_error cause = {"it cannot be read"};
    bool is_parsed = bytes && file_host_read(files, path, 0, bytes, (size_t)size) == size &&
                     program_parse_binary(bytes, (size_t)size, image, &cause);
    free(bytes);
    if (!is_parsed)
        fail_with(error, "%s: %s", path, cause.message);
    return is_parsed ? size : -GUEST_ENOEXEC;
}

/* A console resets if this fails, which would hide the cause. */
uint32_t loader_load_game(bios_call *call)
{
    char path[FILE_PATH_BYTES] = "";
    program_image image = {0};
    aries_error error;
    int64_t size = read_image(call, path, &image, &error);
    if (size >= 0 && placing_afresh(call->context, &image, path, &error))
        call->cycles += media_load_cycles((uint64_t)size);
    else
        call_fault(call, error.message);
    image_free(&image);
    return 0;
}

/* The console finds the same disc again. */
uint32_t loader_reboot(bios_call *call)
{
    const aries_program *program = call->context->program;
    aries_error error;
    if (placing_afresh(call->context, &program->image, program->name, &error))
        call->cycles += media_load_cycles(0);
    else
        call_fault(call, error.message);
    return 0;
}

uint32_t loader_stream_load(bios_call *call)
{
    char path[FILE_PATH_BYTES] = "";
    program_image image = {0};
    aries_error error;
    int64_t size = read_image(call, path, &image, &error);
    if (size >= 0 && !placing_beside(call, &image, path, BIOS_MPE, &error))
        size = -GUEST_ENOEXEC;
    image_free(&image);
    call->cycles += media_load_cycles(size < 0 ? 0 : (uint64_t)size);
    if (size < 0)
        call_notice(call, "%s", error.message);
    return size < 0 ? (uint32_t)size : 0;
}

/* The firmware has written the caller's cache back. The file has no stated size, so it may run to the RAM's end. */
uint32_t loader_load_from_memory(bios_call *call)
{
    uint32_t address = call->arg[1];
    uint32_t size = SYSTEM_RAM_BYTES - address % SYSTEM_RAM_BYTES;
    const uint8_t *bytes = memory_external(call->context->chip, address, size);
    program_image image = {0};
    aries_error cause = {"there is no such RAM, or no such MPE"};
    aries_error error;
    bool is_parsed = bytes && call->arg[0] < ARIES_CORES && program_parse_binary(bytes, size, &image, &cause);
    if (!is_parsed)
        fail_with(&error, "the file at $%08x: %s", address, cause.message);
    bool is_loaded = is_parsed && placing_beside(call, &image, "the file", call->arg[0], &error);
    uint32_t entry = is_loaded ? image.entry : 0;
    if (!is_loaded)
        call_notice(call, "%s", error.message);

    /* As long as the Other Bus would take to move it in and out, at 2 bytes a cycle. */
    for (size_t i = 0; i < image.section_count; i++)
        call->cycles += image.sections[i].bytes ? image.sections[i].size : 0;
    image_free(&image);
    return entry;
}

static bool read_entry(bios_call *call, uint32_t address, uint8_t bytes[ISA_MAX_PACKET_BYTES], isa_packet *packet)
{
    return call_read(call, address, bytes, BIOS_ENTRY_BYTES) &&
           isa_decode(bytes, BIOS_ENTRY_BYTES, packet) == ISA_DECODED;
}

/* The firmware adds a far jump to copy in arg[2], and room for a copy of the table in arg[3]. */
uint32_t loader_patch_table(bios_call *call)
{
    uint32_t entry = call->arg[0];
    uint32_t offset = entry - BIOS_TABLE;
    uint8_t old_bytes[ISA_MAX_PACKET_BYTES], new_bytes[ISA_MAX_PACKET_BYTES];
    isa_packet old, jump;
    bool is_entry = bios_entry_at(entry) < BIOS_ENTRIES;
    if (!is_entry || !read_entry(call, entry, old_bytes, &old) || !read_entry(call, call->arg[2], new_bytes, &jump)) {
        call_notice(call, "$%08x is no entry of the jump table", entry);
        return 0;
    }
    jump.unit[ISA_ECU].a.value = call->arg[1];
    if (isa_encode(&jump, new_bytes) != BIOS_ENTRY_BYTES) {
        call_notice(call, "no jump reaches $%08x", call->arg[1]);
        return 0;
    }
    call_write(call, entry, new_bytes, BIOS_ENTRY_BYTES);

    const isa_instruction *was = &old.unit[ISA_ECU];
    if (was->operation == ISA_OP_BRA || was->operation == ISA_OP_JMP)
        return was->a.value + isa_jump_origin(was, entry);
    call_write(call, call->arg[3] + offset, old_bytes, BIOS_ENTRY_BYTES); /* a trap, which runs anywhere */
    return call->arg[3] + offset;
}
