/* Recognises the code that was copied to the cores before anybody watched, so that all of it keeps its names. */
#ifndef EMU_TOOLS_COMMON_RESIDENT_CODE_H
#define EMU_TOOLS_COMMON_RESIDENT_CODE_H

#include "emu/tools/common/code_map.h"

void resident_code_identify(code_map *map);

#endif
