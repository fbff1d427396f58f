#include "gator-convert/spool.h"

#include "apc/pack.h"
#include "util/file.h"
#include "util/heap.h"
#include "util/vec.h"

#include <errno.h>
#include <unistd.h>

#define BATCH_ROWS (128 * KIB)
#define BATCH_TEXT (4 * MIB)
#define PAGE_BYTES (16 * KIB)

struct held_row {
	struct row row;
	uint32_t arrival, text; /* the text's place in `texts` */
};

/* A sorted stretch of the file, made of pages: a length, then packed rows. */
struct run {
	uint64_t at, end;
	struct buffer page;
	struct cursor in;
	struct row row; /* the next to deliver */
	const char *text;
};

struct spool {
	int fd, failure;
	VEC(struct held_row) batch;
	bool in_order;
	struct buffer texts, pages;
	VEC(struct run) runs;
	uint64_t size;
	int64_t last_written;
};

struct spool *spool_new(int fd)
{
	struct spool *spool = xzalloc(1, sizeof(*spool));

	*spool = (struct spool){ .fd = fd, .in_order = true };
	return spool;
}

void spool_free(struct spool *spool)
{
	if (!spool)
		return;
	vec_foreach(run, &spool->runs)
		buffer_free(&run->page);
	vec_free(&spool->runs);
	vec_free(&spool->batch);
	buffer_free(&spool->texts);
	buffer_free(&spool->pages);
	file_close(&spool->fd);
	free(spool);
}

static int compare_held(const void *first, const void *second)
{
	const struct held_row *a = first, *b = second;

	return a->row.time != b->row.time ? COMPARE(a->row.time, b->row.time)
					  : COMPARE(a->arrival, b->arrival);
}

/* Packs rows from `next` on until the page is full, and returns the first that is left. */
static size_t pack_page(struct spool *spool, size_t next)
{
	struct buffer *out = &spool->pages;
	size_t start = out->size;
	uint64_t previous = 0, previous_line = 0;

	pack_le32(out, 0);
	for (; next < spool->batch.count && out->size - start < PAGE_BYTES; next++) {
		const struct held_row *held = &spool->batch.items[next];
		const struct row *row = &held->row;
		char *at = buffer_reserve(out, 5 * PACKED_MAX);

		at = pack_at(at, (int64_t)(row->time - previous));
		at = pack_at(at, (int64_t)(row->line - previous_line));
		at = pack_at(at, row->kind | row->detail << 4 | row->core << 8);
		at = pack_at(at, row->subject);
		at = row->kind >= ROW_IDLE_STATE ? pack_at(at, row->value) : at;
		out->size = at - out->data;
		if (row->kind == ROW_MARKER)
			buffer_add(out, spool->texts.data + held->text, row->value + 1);
		previous = row->time;
		previous_line = row->line;
	}
	uint32_t length = htole32(out->size - start - sizeof(length));

	memcpy(out->data + start, &length, sizeof(length));
	return next;
}

static void write_batch(struct spool *spool)
{
	if (!spool->batch.count)
		return;
	if (!spool->in_order)
		vec_sort(&spool->batch, compare_held);
	if (!spool->runs.count || spool->batch.items[0].row.time < spool->last_written)
		vec_push(&spool->runs, (struct run){ .at = spool->size });
	for (size_t next = 0; next < spool->batch.count;)
		next = pack_page(spool, next);
	if (file_write_all(spool->fd, spool->pages.data, spool->pages.size) < 0)
		spool->failure = errno;
	spool->size += spool->pages.size;
	spool->runs.items[spool->runs.count - 1].end = spool->size;
	spool->last_written = spool->batch.items[spool->batch.count - 1].row.time;
	spool->batch.count = spool->texts.size = spool->pages.size = 0;
	spool->in_order = true;
}

void spool_add(struct spool *spool, const struct row *row, const char *text)
{
	vec_reserve(&spool->batch, spool->batch.count + 1);

	struct held_row *held = &spool->batch.items[spool->batch.count];

	if (spool->batch.count && row->time < held[-1].row.time)
		spool->in_order = false;
	*held = (struct held_row){ .row = *row,
				   .arrival = spool->batch.count++,
				   .text = spool->texts.size };
	if (row->kind == ROW_MARKER) {
		buffer_add(&spool->texts, text, row->value);
		buffer_add(&spool->texts, "", 1);
	}
	if (spool->batch.count == BATCH_ROWS || spool->texts.size > BATCH_TEXT)
		write_batch(spool);
}

int spool_check(const struct spool *spool, struct error *error)
{
	if (!spool->failure)
		return 0;
	return fail(error, "cannot keep the rows in a file beside the capture: %s",
		    strerror(spool->failure));
}

static bool read_bytes(struct spool *spool, struct run *run, size_t size)
{
	run->page.size = 0;
	errno = EIO;
	if (pread(spool->fd, buffer_reserve(&run->page, size), size, (off_t)run->at) !=
	    (ssize_t)size)
		spool->failure = errno;
	run->at += size;
	run->in = cursor_over(run->page.data, size);
	return !spool->failure;
}

static bool advance(struct spool *spool, struct run *run)
{
	struct cursor *in = &run->in;
	struct row *row = &run->row;

	if (in->at == in->end) {
		if (run->at == run->end || !read_bytes(spool, run, sizeof(uint32_t)) ||
		    !read_bytes(spool, run, unpack_le32(in)))
			return false;
		row->time = 0;
		row->line = 0;
	}
	row->time = (int64_t)((uint64_t)row->time + unpack(in));
	row->line += unpack(in);

	int64_t bits = unpack(in);

	row->kind = bits & 15;
	row->detail = bits >> 4 & 15;
	row->core = bits >> 8;
	row->subject = unpack(in);
	row->value = row->kind >= ROW_IDLE_STATE ? unpack(in) : 0;
	run->text = row->kind == ROW_MARKER ? unpack_bytes(in, row->value + 1).data : NULL;
	return true;
}

static bool comes_before(const void *first, const void *second)
{
	const struct run *a = first, *b = second;

	return a->row.time != b->row.time ? a->row.time < b->row.time : a < b;
}

int spool_replay(struct spool *spool, row_function *take, void *context, struct error *error)
{
	VEC(void *) heap = { 0 };
	int result = 0;

	write_batch(spool);
	vec_free(&spool->batch);
	vec_foreach(run, &spool->runs)
		if (advance(spool, run))
			vec_push(&heap, run);
	heap_make(heap.items, heap.count, comes_before);
	while (heap.count && result == 0) {
		struct run *run = heap.items[0];

		result = take(context, &run->row, run->text);
		if (!advance(spool, run))
			heap.items[0] = heap.items[--heap.count];
		heap_sift(heap.items, heap.count, 0, comes_before);
	}
	vec_free(&heap);
	return result < 0 ? -1 : spool_check(spool, error);
}
