#include "machine/kallsyms.h"

#include "util/text.h"

bool kallsyms_parse(const char *line, struct kernel_symbol *symbol)
{
	uint64_t address = 0;

	/* strtoull() would be most of the time that reading the kernel's list takes. */
	for (; is_digit(*line) || (*line >= 'a' && *line <= 'f'); line++)
		address = address << 4 | (is_digit(*line) ? *line - '0' : *line - 'a' + 10);
	if (!address || line[0] != ' ' || ((line[1] | 0x20) != 't' && (line[1] | 0x20) != 'w') ||
	    line[2] != ' ')
		return false;
	symbol->address = address;
	symbol->name = (struct slice){ .data = line + 3, .size = strcspn(line + 3, " \t\n") };

	const char *module = symbol->name.data + symbol->name.size;

	module += strspn(module, " \t");
	symbol->module = (struct slice){ .data = module,
					 .size = *module == '[' ? strcspn(module, " \n") : 0 };
	return true;
}
