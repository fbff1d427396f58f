#include "gator-convert/perf/file.h"

#include "gator-convert/perf/expander.h"
#include "util/file.h"
#include "util/number.h"
#include "util/slice.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>

/* "PERFILE2", as a number, so that it shows the byte order. */
#define MAGIC UINT64_C(0x32454c4946524550)

/* A stream has only the magic number and this size for its header. */
#define STREAM_HEADER_SIZE 16

#define RECORDS_BETWEEN_LOOKS (64 * KIB)

struct section {
	uint64_t offset, size;
};

struct header {
	uint64_t magic, size, entry_size;
	struct section events, records, unused;
	uint64_t features[FEATURES / 64];
};

void perf_file_free(struct perf_file *file)
{
	vec_foreach(mapping, &file->mappings)
		munmap((void *)mapping->data, mapping->size);
	vec_free(&file->mappings);
	recording_free(&file->recording);
	survey_free(&file->survey);
	order_free(&file->order);
}

static int map(struct perf_file *file, int fd, struct slice *bytes, struct error *error)
{
	struct stat status;

	*bytes = slice_of("");
	if (fstat(fd, &status) < 0)
		return fail(error, "cannot read it: %m");
	file->modified_ns = file->modified_ns ? file->modified_ns : file_modified_ns(&status);
	if (!status.st_size)
		return 0;
	if ((uint64_t)status.st_size > SIZE_MAX / 2)
		return fail(error, "it is too large for a 32-bit program");
	const char *data = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (data == MAP_FAILED)
		return fail(error, "cannot map it: %m");
	*bytes = *vec_push(&file->mappings, (struct slice){ .data = data, .size = status.st_size });
	return 0;
}

static int copy_stream(struct perf_file *file, struct input *input, int fd, struct error *error)
{
	struct slice block;

	do {
		if (input_next_bytes(input, &block, error) < 0 ||
		    destination_progress(file->destination, "receiving", input->consumed, 0,
					 error) < 0)
			return -1;
		if (file_write_all(fd, block.data, block.size) < 0)
			return fail(error, "cannot keep it beside the capture: %m");
	} while (block.size);
	return 0;
}

/* Ctrl-C is how the perf at the other end is stopped, and what it then writes is wanted. */
static int keep_stream(struct perf_file *file, struct input *input, int fd, struct error *error)
{
	struct sigaction before;

	sigaction(SIGINT, &(struct sigaction){ .sa_handler = SIG_IGN }, &before);

	int result = copy_stream(file, input, fd, error);

	sigaction(SIGINT, &before, NULL);
	return result;
}

static int map_input(struct perf_file *file, struct input *input, struct slice *bytes,
		     struct error *error)
{
	if (input->size)
		return map(file, input->fd, bytes, error);
	int fd = destination_scratch(file->destination, error);
	int result = fd < 0 || keep_stream(file, input, fd, error) < 0
			     ? -1
			     : map(file, fd, bytes, error);

	file_close(&fd);
	return result;
}

static struct doubts *doubts_of(const struct perf_file *file)
{
	return &file->destination->capture.doubts;
}

/* The rest has no way in, since a record says nothing but its size of where the next begins. */
static void doubt_rest(struct perf_file *file, struct slice rest)
{
	struct perf_event_header header = { .type = 1, .size = sizeof(header) };
	struct cursor in = cursor_over(rest.data, rest.size);

	take_value(&in, &header, sizeof(header));
	if (!header.type || header.size < sizeof(header) || rest.size > UINT16_MAX)
		doubts_add(doubts_of(file), DOUBT_DAMAGE,
			   "the recording is damaged, and its last %s could not be read",
			   format_size(rest.size).text);
	else
		doubts_add(doubts_of(file), DOUBT_INCOMPLETE,
			   "the recording ends in the middle of a record");
}

static void index_record(struct perf_file *file, const struct framed *record)
{
	struct stamped stamped;

	if (recording_stamp(&file->recording, framed_aligned(record, &file->order.room),
			    &stamped)) {
		survey_take(&file->survey, &stamped);
		order_add(&file->order, record->whole, &stamped);
	} else {
		file->survey.unplaced++;
	}
}

static int expand(struct perf_file *file, struct expander *expander, const struct framed *record,
		  struct error *error)
{
	struct cursor in = framed_body(record);
	uint64_t size = record->header.type == RECORD_COMPRESSED ? cursor_left(&in) : take_u64(&in);

	if (expander->fd < 0)
		expander->fd = destination_scratch(file->destination, error);
	return expander->fd < 0 ? -1 : expander_feed(expander, unpack_bytes(&in, size), error);
}

/* `expander` is NULL for records that have come out of one. */
static int index_records(struct perf_file *file, struct slice all, struct expander *expander,
			 struct error *error)
{
	struct slice rest = all;
	struct framed record;

	order_break(&file->order);
	for (size_t count = 0; framed_take(&rest, &record); count++) {
		uint32_t type = record.header.type;
		bool is_compressed = type == RECORD_COMPRESSED || type == RECORD_COMPRESSED_PADDED;
		int result = 0;

		if (type < RECORD_FIRST_OF_TOOL)
			index_record(file, &record);
		else if (is_compressed && expander)
			result = expand(file, expander, &record, error);
		else
			result = recording_take_record(&file->recording, &record, error);
		if (result == 0 && (is_compressed || count % RECORDS_BETWEEN_LOOKS == 0))
			result = destination_progress(file->destination, "reading",
						      all.size - rest.size, all.size, error);
		if (result < 0)
			return -1;
	}
	if (rest.size)
		doubt_rest(file, rest);
	return 0;
}

static int index_part(struct perf_file *file, struct slice records, struct error *error)
{
	struct expander expander = { .fd = -1 };
	int result = index_records(file, records, &expander, error);

	if (expander.is_damaged)
		doubts_add(doubts_of(file), DOUBT_DAMAGE,
			   "the recording is damaged, and only its first %s could be expanded",
			   format_size(expander.written).text);
	if (result == 0 && expander.fd >= 0)
		result = map(file, expander.fd, &records, error) < 0
				 ? -1
				 : index_records(file, records, NULL, error);
	expander_close(&expander);
	return result;
}

/* "perf record --threads" writes data, and beside it data.0, data.1 and so on. */
static int index_neighbours(struct perf_file *file, int folder, struct error *error)
{
	int result = 0;

	if (folder < 0) {
		error_set(error, "it is only a part of a recording");
		return fail_remedy(error, "name the folder that holds it");
	}
	for (unsigned number = 0; result == 0; number++) {
		const char *path = pool_printf(&file->recording.pool, "data.%u", number);
		int fd = file_open_regular(folder, path);
		struct slice records;

		if (fd < 0)
			return errno == ENOENT && number ? 0
							 : fail(error, "cannot read %s: %m", path);
		result = map(file, fd, &records, error) < 0 ? -1 : index_part(file, records, error);
		file_close(&fd);
	}
	return -1;
}

/* It has failed if the section is not all there. */
static struct cursor section_of(struct slice bytes, struct section section)
{
	struct cursor in = cursor_over(bytes.data, bytes.size);

	unpack_bytes(&in, section.offset);
	struct slice part = unpack_bytes(&in, section.size);

	return (struct cursor){ .at = part.data, .end = slice_end(part), .failed = in.failed };
}

static int read_events(struct perf_file *file, struct slice bytes, const struct header *header,
		       struct error *error)
{
	struct cursor entries = section_of(bytes, header->events);
	uint64_t id_bytes = 0;

	do {
		struct slice attr =
			unpack_bytes(&entries, header->entry_size - sizeof(struct section));
		struct section place = { 0 };

		take_value(&entries, &place, sizeof(place));

		struct cursor ids = section_of(bytes, place);

		id_bytes += cursor_left(&ids);
		if (entries.failed || ids.failed || id_bytes > bytes.size)
			return fail(error, "its list of events is cut short or damaged");
		if (recording_add_event(&file->recording, attr, slice_between(ids.at, ids.end),
					error) < 0)
			return -1;
	} while (cursor_left(&entries));
	return 0;
}

/* A table after the records says where each is. Returns whether they are all there. */
static bool read_features(struct perf_file *file, struct slice bytes, const struct header *header,
			  struct cursor table)
{
	bool is_whole = true;

	for (unsigned feature = 0; feature < FEATURES; feature++) {
		struct section place = { 0 };

		if (!(header->features[feature / 64] >> feature % 64 & 1))
			continue;
		take_value(&table, &place, sizeof(place));

		struct cursor section = section_of(bytes, place);

		if (table.failed || section.failed)
			is_whole = false;
		else
			recording_take_feature(&file->recording, feature, section);
	}
	return is_whole;
}

static int read_sections(struct perf_file *file, struct slice bytes, const struct header *header,
			 struct error *error)
{
	struct cursor rest = cursor_over(bytes.data, bytes.size);

	if (read_events(file, bytes, header, error) < 0)
		return -1;
	unpack_bytes(&rest, header->records.offset);

	/* perf writes the size last of all. */
	bool is_finished = header->records.size && header->records.size <= cursor_left(&rest);
	struct slice records =
		unpack_bytes(&rest, is_finished ? header->records.size : cursor_left(&rest));

	if (!is_finished || !read_features(file, bytes, header, rest))
		doubts_add_about(
			doubts_of(file),
			(struct doubt){
				.code = DOUBT_INCOMPLETE,
				.remedy =
					"if it was made on this machine, --sysroot / finds its programs" },
			"the recording was %s, so it may lack %sits build ids and its events' names",
			header->records.size ? "cut short" : "never finished",
			is_finished ? "" : "its last samples, ");
	return index_part(file, records, error);
}

static int read_file(struct perf_file *file, struct slice bytes, struct error *error)
{
	struct header header = { 0 };

	memcpy(&header, bytes.data, MIN(bytes.size, sizeof(header)));
	if (header.magic == __builtin_bswap64(MAGIC)) {
		error_set(error,
			  "it is from a machine of the other byte order, and cannot be read");
		return fail_remedy(error, "'perf report' can read it");
	}
	if (header.magic != MAGIC)
		return fail(error, "it is in the first of perf's formats, which cannot be read");
	if (header.size == STREAM_HEADER_SIZE && bytes.size >= STREAM_HEADER_SIZE)
		return index_part(file, slice_from(bytes, STREAM_HEADER_SIZE), error);
	if (bytes.size < sizeof(header))
		return fail(error, "it ends in the middle of its header");
	return read_sections(file, bytes, &header, error);
}

int perf_file_open(struct perf_file *file, struct input *input, struct error *error)
{
	struct slice bytes;

	if (map_input(file, input, &bytes, error) < 0 || read_file(file, bytes, error) < 0)
		return -1;
	return file->recording.is_directory ? index_neighbours(file, input->folder, error) : 0;
}
