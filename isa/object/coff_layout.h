/* The records of the vendor's big-endian COFF. */
#ifndef ISA_OBJECT_COFF_LAYOUT_H
#define ISA_OBJECT_COFF_LAYOUT_H

/* Offsets in each kind of record, then its size. */
enum {
    FILE_SECTION_COUNT = 2,
    FILE_SYMBOLS = 8,
    FILE_SYMBOL_COUNT = 12,
    FILE_OPTIONAL_SIZE = 16,
    FILE_FLAGS = 18,
    FILE_BYTES = 20
};
enum { OPTIONAL_ENTRY = 0, OPTIONAL_TARGET = 4, OPTIONAL_BYTES = 8 };
enum {
    SECTION_LOAD = 8,
    SECTION_RUN = 12,
    SECTION_SIZE = 16,
    SECTION_DATA = 20,
    SECTION_ALIGNMENT = 40,
    SECTION_FLAGS = 42,
    SECTION_BYTES = 44
};
enum {
    SYMBOL_STRING = 4,
    SYMBOL_VALUE = 8,
    SYMBOL_SECTION = 12,
    SYMBOL_TYPE = 14,
    SYMBOL_CLASS = 16,
    SYMBOL_AUXILIARIES = 17,
    SYMBOL_BYTES = 18,
};

enum { SHORT_NAME_BYTES = 8, STRINGS_SIZE_BYTES = 4 };
enum { FLAG_DUMMY = 0x01, FLAG_NO_LOAD = 0x02, FLAG_TEXT = 0x20, FLAG_DATA = 0x40, FLAG_BSS = 0x80, FLAG_INFO = 0x200 };
enum { ALIGNMENT_DEFLATED = 1 }; /* zcoff adds this to the alignment of a section that it compresses */
enum { CLASS_EXTERNAL = 2, CLASS_STATIC = 3, CLASS_LABEL = 6 };
enum { IN_NO_SECTION = 0, IS_ABSOLUTE = -1, TYPE_NONE = 0 };

/* The flags that the vendor's tools give every executable. */
enum { EXECUTABLE_FILE_FLAGS = 0x4006 };

#endif
