/* Captures of gatord's perf frames, through the reader, the replay and the reports. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz_capture((struct slice){ .data = (const char *)data, .size = size });
	return 0;
}
