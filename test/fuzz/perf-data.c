/* A perf.data file through gator-convert. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz_conversion((struct slice){ .data = (const char *)data, .size = size }, "--force",
			"--force");
	return 0;
}
