/* A perf.data file through gator-convert. */
#include "fuzz.h"

#define MAGIC "PERFILE2"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* Anything else would be read as a log, which is slow and has a fuzzer of its own. */
	if (size < strlen(MAGIC) || memcmp(data, MAGIC, strlen(MAGIC)) != 0)
		return -1;
	fuzz_conversion((struct slice){ .data = (const char *)data, .size = size }, "--force",
			"--force");
	return 0;
}
