/* aries-llama: turns the flags of llama, the SDK's assembler, into those of `aries as`. */
#include "emu/app/cli/command.h"

#include <stdlib.h>
#include <string.h>

enum { EXTRA_WORDS = 8 };

typedef enum {
    ALONE,
    WITH_VALUE,  /* joined to it, or in the next word */
    WITH_ENDING, /* anything may be joined to it, and is dropped */
} flag_form;

/* The first that fits a word counts. */
static const struct {
    const char *flag;
    flag_form form;
    const char *option; /* NULL if it changes nothing here */
} FLAGS[] = {
    {"-fcoff", ALONE, "--object"},
    {"-fecoff", ALONE, "--format=coff"},
    {"-fbinary", ALONE, "--format=bin"},
    {"-fm68k", ALONE, "--format=m68k"},
    {"-c", ALONE, "--cache"},
    {"-c32", ALONE, "--cache"},
    {"-c64", ALONE, "--cache"}, /* what lies within a line of 32 bytes also lies within a longer one */
    {"-c128", ALONE, "--cache"},
    {"-jextern", ALONE, "--far-jumps"},
    {"-o", WITH_VALUE, "--output"},
    {"-I", WITH_VALUE, "--include-dir"},
    {"-D", WITH_VALUE, "--define"},
    {"-B", WITH_VALUE, "--link-base"},
    {"-r", WITH_VALUE, "--revision"},
    {"-i", WITH_VALUE, NULL},
    {"-chip", WITH_VALUE, NULL},
    {"-M", WITH_ENDING, "--dependencies"},
    {"-O", WITH_ENDING, NULL},
    {"-b", ALONE, NULL},
    {"-compiled", ALONE, NULL},
    {"-g", ALONE, NULL},
    {"-jlocal", ALONE, NULL},
    {"-nolines", ALONE, NULL},
    {"-nolisp", ALONE, NULL},
    {"-nologo", ALONE, NULL},
    {"-v", ALONE, NULL},
};

enum { FLAG_COUNT = sizeof FLAGS / sizeof FLAGS[0] };

typedef struct {
    const char **words, **included, **sources;
    int word_count, included_count, source_count;
    const char *output;
    bool has_format;
} translation;

static int print_help(void)
{
    puts("Usage: aries-llama [FLAG...] -o FILE SOURCE...\n"
         "Run 'aries as' with the flags of llama, the SDK's assembler.\n\n"
         "  -fcoff            an object file; also -fecoff (a program), -fbinary and -fm68k\n"
         "  -c                pad the code for the instruction cache\n"
         "  -jextern          let every jump reach any address\n"
         "  -I DIR, -i FILE   search DIR for included files; assemble FILE first\n"
         "  -D NAME[=VALUE]   define an equate\n"
         "  -B ADDR, -r N     the link base, and the language's revision\n"
         "  -M                only print a rule for make\n\n"
         "Without -f, a FILE that ends in .o gets -fcoff -c, as in the SDK's makefiles.\n"
         "-O schedules nothing. -b, -chip, -compiled, -g, -jlocal, -nolines, -nolisp, -nologo and -v are ignored.");
    return STATUS_OK;
}

static int flag_of(const char *word)
{
    int i = 0;
    while (i < FLAG_COUNT && (FLAGS[i].form == ALONE ? strcmp(word, FLAGS[i].flag)
                                                     : strncmp(word, FLAGS[i].flag, strlen(FLAGS[i].flag))) != 0)
        i++;
    return i;
}

/* `word` moves on if the flag's value is in the next. */
static bool translate_flag(char ***word, translation *result)
{
    int index = flag_of(**word);
    if (index == FLAG_COUNT)
        return message_fail("%s is not among the flags of llama that Aries has; 'aries-llama --help' lists them",
                            **word);
    const char *flag = FLAGS[index].flag;
    const char *value = **word + strlen(flag);
    if (FLAGS[index].form == WITH_VALUE && !*value && !(value = *++*word))
        return message_fail("%s needs a value", flag);
    if (FLAGS[index].option)
        result->words[result->word_count++] = FLAGS[index].option;
    if (FLAGS[index].option && FLAGS[index].form == WITH_VALUE)
        result->words[result->word_count++] = value;

    if (strcmp(flag, "-i") == 0)
        result->included[result->included_count++] = value;
    else if (strcmp(flag, "-o") == 0)
        result->output = value;
    else if (strcmp(flag, "-O") == 0 && strcmp(value, "0") != 0)
        message_note("-O%s is ignored, so the code stays as it is written", value);
    result->has_format = result->has_format || flag[1] == 'f';
    return true;
}

/* The SDK keeps -fcoff and -c in the variable AS, so they are lost when that is set to this program. */
static void add_defaults(translation *result)
{
    const char *extension = result->output ? strrchr(result->output, '.') : NULL;
    if (!result->has_format && extension && strcmp(extension, ".o") == 0)
        result->words[result->word_count++] = "--cache";
    if (!result->output)
        result->words[result->word_count++] = "--output=-";
}

static int translate_and_run(char **argv, translation *result)
{
    result->words[result->word_count++] = argv[0];
    for (char **word = argv + 1; *word; word++) {
        if (strcmp(*word, "--help") == 0 || strcmp(*word, "-help") == 0 || strcmp(*word, "-h") == 0)
            return print_help();
        if (strcmp(*word, "--version") == 0) {
            command_print_version();
            return STATUS_OK;
        }
        if ((*word)[0] != '-' || !(*word)[1])
            result->sources[result->source_count++] = *word;
        else if (!translate_flag(&word, result))
            return STATUS_BAD_INPUT;
    }
    if (result->source_count == 0) {
        message_note("name a source file; 'aries-llama --help' lists the flags");
        return STATUS_BAD_INPUT;
    }
    add_defaults(result);
    result->words[result->word_count++] = "--";
    for (int i = 0; i < result->included_count; i++)
        result->words[result->word_count++] = result->included[i];
    for (int i = 0; i < result->source_count; i++)
        result->words[result->word_count++] = result->sources[i];
    return command_main(&as_command, result->word_count, (char **)result->words);
}

int llama_main(int argc, char **argv)
{
    size_t most = 2 * (size_t)argc + EXTRA_WORDS;
    const char **lists = (const char **)calloc(3 * most, sizeof *lists);
    if (!lists) {
        message_note("out of memory");
        return STATUS_BAD_INPUT;
    }
    int status =
        translate_and_run(argv, &(translation){.words = lists, .included = lists + most, .sources = lists + 2 * most});
    free((void *)lists);
    return status;
}
