#include "gator-dump/zip/limits.h"

#define UNPACKED_GIB_MAX 16

/* Captures and programs shrink some tenfold, and zeros a thousandfold. */
#define RATIO_MAX     200
#define ANY_RATIO_MIB 256

int zip_check_limits(const char *name, int64_t size, size_t entries, int64_t unpacked,
		     struct error *error)
{
	if (entries > ZIP_ENTRIES_MAX)
		error_set(error, "%s has more than the limit of %d files and folders", name,
			  ZIP_ENTRIES_MAX);
	else if (unpacked > (int64_t)UNPACKED_GIB_MAX << 30)
		error_set(error, "%s unpacks to more than the limit of %d GiB", name,
			  UNPACKED_GIB_MAX);
	else if (unpacked > (int64_t)ANY_RATIO_MIB << 20 && unpacked / RATIO_MAX > size)
		error_set(error,
			  "%s unpacks to more than the limit of %d MiB or %d times its own size",
			  name, ANY_RATIO_MIB, RATIO_MAX);
	else
		return 0;
	return fail_remedy(error, "a capture that is a folder has no such limit");
}
