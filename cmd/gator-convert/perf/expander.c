#include "gator-convert/perf/expander.h"

#include "util/file.h"

#if HAVE_ZSTD

#include <zstd.h>

int expander_feed(struct expander *expander, struct slice piece, struct error *error)
{
	static char block[128 * KIB];
	ZSTD_inBuffer in = { .src = piece.data, .size = piece.size };
	ZSTD_outBuffer out = { .dst = block, .size = sizeof(block) };

	if (!expander->context)
		expander->context = xallocated(ZSTD_createDCtx());
	expander->taken += piece.size;
	while (!expander->is_damaged && (in.pos < in.size || out.pos == out.size)) {
		out.pos = 0;
		expander->is_damaged =
			ZSTD_isError(ZSTD_decompressStream(expander->context, &out, &in));
		expander->written += out.pos;
		if (expander->written / EXPANSION_MAX > expander->taken + KIB)
			return fail(error, "it expands to more than %d times its size",
				    EXPANSION_MAX);
		if (file_write_all(expander->fd, block, out.pos) < 0)
			return fail(error, "cannot expand it beside the capture: %m");
	}
	return 0;
}

void expander_close(struct expander *expander)
{
	ZSTD_freeDCtx(expander->context);
	file_close(&expander->fd);
}

#else

int expander_feed(struct expander *expander, struct slice piece, struct error *error)
{
	(void)expander;
	(void)piece;
	error_set(error, "it is compressed, and this build has no libzstd");
	return fail_remedy(error, "'perf inject -i FILE -o plain.data' expands it");
}

void expander_close(struct expander *expander)
{
	file_close(&expander->fd);
}

#endif
