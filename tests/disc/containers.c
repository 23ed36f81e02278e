#include "tests/disc/containers.h"

#include "isa/asm/assembler.h"
#include "isa/base/bytes.h"
#include "tests/support/guest.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

extern char **environ;

enum { ROOM = 16384, SIGNED_BYTES = 0x470, LOADER_AT = 0x100, LOADER_BYTES = 0x44, SECTOR = 2048 };

static const char reader[] = ".text\n.origin $80010000\n.cache\n"
                             ".macro call entry,b,c\n mv_s #b,r1\n mv_s #c,r2\n mv_s #0,r3\n jsr entry,nop\n.mend\n"
                             ".macro show size\n copy r12,r0\n call _FileRead,text,size\n copy r0,r2\n mv_s #1,r0\n"
                             " mv_s #text,r1\n mv_s #0,r3\n jsr _FileWrite,nop\n.mend\n"
                             " mv_s #path,r0\n call _FileOpen,0,0\n copy r0,r12\n show 5\n"
                             " mv_s #2,r0\n jsr _VidSync,nop\n show 32\n mv_s #0,r0\n jsr _BiosExit,nop\n"
                             ".data\npath: .ascii \"/udf/NUON/data/LEVEL_1.TXT\"\n.dc.b 0\n"
                             ".bss\n.align.v\ntext: .ds.b 32\n";

void containers_tool(const char *const *words)
{
    pid_t child = 0;
    int status = 0;
    ck_assert_msg(posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ) == 0, "no %s", words[0]);
    ck_assert_msg(waitpid(child, &status, 0) == child && status == 0, "%s failed", words[0]);
}

static void write_after(const char *to, uint8_t header[ROOM], size_t size, cli_file payload)
{
    ck_assert_uint_le(size + payload.size, ROOM);
    memcpy(header + size, payload.text, payload.size);
    cli_write(to, header, size + payload.size);
}

void containers_sign(const char *from, const char *to)
{
    uint8_t bytes[ROOM] = "Bles\0\1";
    isa_put_bytes(bytes + 0x50, 4, SIGNED_BYTES);
    isa_put_bytes(bytes + 0x5c, 4, 0x70);
    memset(bytes + 0x70, 0x89, 0x11a);
    write_after(to, bytes, SIGNED_BYTES, cli_read(from));
}

static void put_record(uint8_t *record, const char *name, uint32_t offset, size_t size)
{
    memcpy(record, name, strlen(name) + 1);
    isa_put_bytes(record + 16, 4, offset);
    isa_put_bytes(record + 20, 4, (uint32_t)size);
}

void containers_make_cd(const char *from, const char *to)
{
    cli_file program = cli_read(from);
    uint8_t bytes[ROOM] = {0};
    put_record(bytes, "NUONROM-DISK", 8, 2);
    put_record(bytes + 32, "nuon.run", LOADER_AT, LOADER_BYTES);
    put_record(bytes + 64, "cd_app.cof", LOADER_AT + LOADER_BYTES, program.size);
    put_record(bytes + 96, "sixteen-long.dat", LOADER_AT + 4, strlen(CONTAINERS_ROM_DATA));
    memset(bytes + LOADER_AT, 0x89, LOADER_BYTES);
    memcpy(bytes + LOADER_AT + 4, CONTAINERS_ROM_DATA, sizeof CONTAINERS_ROM_DATA);
    write_after(to, bytes, LOADER_AT + LOADER_BYTES, program);
}

static void write_image(const char *path, const program_image *image, bool as_elf)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error error;
    ck_assert_msg((as_elf ? image_write_elf : image_write_coff)(image, &bytes, &size, &error), "%s", error.message);
    cli_write(path, bytes, size);
    free(bytes);
}

/* As coffpack does: one section for all the contents, with no run address and no symbols. */
static void write_packed(const char *path, const program_image *image)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error error;
    ck_assert(image_write_raw(image, &bytes, &size, &error));
    program_image packed = {.entry = image->entry, .target_mpe = IMAGE_NO_TARGET};
    image_section all = {.load_address = image->entry, .size = (uint32_t)size, .is_code = true};
    ck_assert(image_add_section(&packed, "sect000", all, bytes));
    write_image(path, &packed, false);
    image_free(&packed);
    free(bytes);
}

void containers_start(void)
{
    const char *text = guest_text(".include \"%s\"\n%s", cli_in_project("firmware/bios.i"), reader);
    program_image image;
    aries_error error;
    ck_assert_msg(asm_assemble(&(asm_source){.name = "reader.s", .text = text, .size = strlen(text)}, &image, &error),
                  "%s", error.message);
    write_image("reader.cof", &image, false);
    write_image("reader.elf", &image, true);
    write_packed("packed.cof", &image);
    image_free(&image);
    containers_sign("packed.cof", "nuon.run");
    containers_make_cd("packed.cof", "NUON.CD");
    TOOL("mkdir", "-p", "disc/NUON/Data");
    cli_copy("nuon.run", "disc/NUON/nuon.run");
    cli_write_text("disc/NUON/Data/Level_1.txt", CONTAINERS_DATA);
    cli_write_text("disc/outside.txt", "outside");
}

void containers_make_udf(const char *folder, const char *to)
{
    enum { ISO_AT = 16 * SECTOR, UDF_AT = 18 * SECTOR, UDF_BYTES = 3 * SECTOR };
    TOOL("genisoimage", "-quiet", "-udf", "-no-pad", "-o", to, folder);
    cli_file image = cli_read(to);
    ck_assert_mem_eq(image.text + UDF_AT + 1, "BEA01", 5);
    memmove(image.text + ISO_AT, image.text + UDF_AT, UDF_BYTES);
    memset(image.text + ISO_AT + UDF_BYTES, 0, UDF_AT - ISO_AT);
    cli_write(to, image.text, image.size);
}

/* ECMA-130, 14.3, a bit at a time. */
static uint32_t checksum_of(const uint8_t *bytes, size_t size)
{
    uint32_t sum = 0;
    for (size_t bit = 0; bit < 8 * size; bit++)
        sum = sum >> 1 ^ ((sum ^ (uint32_t)bytes[bit / 8] >> bit % 8) & 1 ? 0xd8018001 : 0);
    return sum;
}

void containers_add_raw(const char *from, const char *to, containers_sectors form)
{
    enum { HEADER = 16, SUBHEADER = 8, PREGAP = 150, WITHOUT_HEADER = 2336, LONGEST = 2448 };
    cli_file image = cli_read(from);
    FILE *file = fopen(to, "ab");
    ck_assert_ptr_nonnull(file);
    for (uint32_t number = 0; number < image.size / SECTOR; number++) {
        uint8_t sector[LONGEST] = {[15] = (uint8_t)form.mode, [HEADER + 2] = 8, [HEADER + 6] = 8};
        memset(sector + 1, 0xff, 10);
        uint32_t frame = form.first + number + PREGAP;
        const uint32_t address[] = {frame / 75 / 60, frame / 75 % 60, frame % 75};
        for (int i = 0; i < 3; i++)
            sector[12 + i] = (uint8_t)(address[i] / 10 << 4 | address[i] % 10);
        uint8_t *summed = form.mode == 2 ? sector + HEADER : sector;
        uint8_t *data = sector + HEADER + (form.mode == 2 ? SUBHEADER : 0);
        memcpy(data, image.text + (size_t)number * SECTOR, SECTOR);
        uint32_t sum = form.lacks_checksums ? 0 : checksum_of(summed, (size_t)(data + SECTOR - summed));
        for (int i = 0; i < 4; i++)
            data[SECTOR + i] = (uint8_t)(sum >> 8 * i);
        fwrite(sector + (form.bytes == WITHOUT_HEADER ? HEADER : 0), form.bytes, 1, file);
    }
    ck_assert(!ferror(file) && fclose(file) == 0);
}

void containers_assert_reads_its_data(cli_result result)
{
    ck_assert_msg(result.status == 0, "%s", result.err.text);
    ck_assert_str_eq(result.out.text, CONTAINERS_DATA);
}

void containers_assert_refused(const char *path, const char *cause)
{
    cli_result result = ARIES("run", "--headless", "--frames", "1", path);
    ck_assert_int_eq(result.status, 2);
    ASSERT_MENTIONS(result.err, path);
    ASSERT_MENTIONS(result.err, cause);
}

void containers_patch(const char *path, const char *old, const char *replacement)
{
    cli_file file = cli_read(path);
    size_t length = strlen(old);
    int count = 0;
    for (size_t at = 0; at + length <= file.size; at++) {
        if (memcmp(file.text + at, old, length) == 0) {
            memcpy(file.text + at, replacement, length);
            count++;
        }
    }
    ck_assert_int_gt(count, 0);
    cli_write(path, file.text, file.size);
}
