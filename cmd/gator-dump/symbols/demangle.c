#include "gator-dump/symbols/demangle.h"

#include <libiberty/demangle.h>
#include <string.h>

#define STYLE (DMGL_PARAMS | DMGL_ANSI | DMGL_AUTO)

char *demangle(const char *name)
{
	return name[0] == '_' ? cplus_demangle(name, STYLE) : NULL;
}

char *demangle_without_result(const char *name)
{
	return name[0] == '_' ? cplus_demangle(name, STYLE | DMGL_RET_DROP) : NULL;
}
