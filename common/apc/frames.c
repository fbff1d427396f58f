#include "apc/frames.h"

#include "apc/output.h"
#include "apc/pack.h"
#include "apc/protocol.h"
#include "capture/event.h"
#include "util/file.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADER_MAX (sizeof(uint32_t) + 2 * PACKED_MAX)

static int is_data_file(const struct dirent *entry)
{
	return apc_name_is_data_file(entry->d_name);
}

int apc_data_add_file(struct apc_data *data, const char *directory, const char *name,
		      struct error *error)
{
	char *path = xasprintf("%s/%s", directory, name);
	int fd = file_open_regular(AT_FDCWD, path);
	struct stat status;

	if (fd >= 0 && fstat(fd, &status) == 0) {
		vec_push(&data->files, (struct data_file){ .path = path,
							   .fd = fd,
							   .start = data->size,
							   .size = status.st_size });
		data->size += status.st_size;
		return 0;
	}
	error_set(error, "cannot read %s: %m", path);
	file_close(&fd);
	free(path);
	return -1;
}

int apc_data_open(struct apc_data *data, const char *directory, struct error *error)
{
	struct dirent **entries;
	int count = scandir(directory, &entries, is_data_file, alphasort), result = 0;

	if (count < 0)
		return fail(error, "cannot read %s: %m", directory);
	if (count == 0)
		result = fail(error, "%s has no data file named %s", directory, APC_DATA_FILE);
	for (int i = 0; i < count; i++) {
		if (result == 0)
			result = apc_data_add_file(data, directory, entries[i]->d_name, error);
		free(entries[i]);
	}
	free(entries);
	return result;
}

void apc_data_close(struct apc_data *data)
{
	vec_foreach(file, &data->files) {
		file_close(&file->fd);
		free(file->path);
	}
	vec_free(&data->files);
}

/* The file is opened afresh, since only that makes NFS ask its server for the size. */
int apc_data_grow(struct apc_data *data)
{
	struct data_file *last = &data->files.items[data->files.count - 1];
	int fd = file_open_regular(AT_FDCWD, last->path);
	struct stat named, held;
	bool is_same = fd >= 0 && fstat(fd, &named) == 0 && fstat(last->fd, &held) == 0 &&
		       named.st_dev == held.st_dev && named.st_ino == held.st_ino;

	file_close(&fd);
	if (!is_same)
		return -1;
	last->size = held.st_size;
	data->size = last->start + last->size;
	return 0;
}

static int read_at(const struct apc_data *data, uint64_t offset, char *out, size_t size)
{
	vec_foreach(file, &data->files) {
		if (!size || offset >= file->start + file->size)
			continue;
		size_t part = MIN(size, file->start + file->size - offset);

		if (pread(file->fd, out, part, (off_t)(offset - file->start)) != (ssize_t)part)
			return -1;
		out += part;
		offset += part;
		size -= part;
	}
	return size ? -1 : 0;
}

int apc_data_load(const struct apc_data *data, const struct frame *frame, struct buffer *bytes)
{
	bytes->size = 0;
	if (read_at(data, frame->offset, buffer_reserve(bytes, frame->size), frame->size) < 0)
		return -1;
	bytes->size = frame->size;
	return 0;
}

/* The bytes from the scan's position on: a header's worth, and none at or past `end`. */
static struct cursor peek(struct frame_scan *scan, uint64_t end)
{
	size_t wanted = MIN(HEADER_MAX, end - scan->at);

	if (scan->at + wanted > scan->window_start + scan->window_size) {
		scan->window_start = scan->at;
		scan->window_size = MIN(sizeof(scan->window), scan->data->size - scan->at);
		if (read_at(scan->data, scan->at, scan->window, scan->window_size) < 0)
			wanted = scan->window_size = 0;
	}
	return cursor_over(scan->window + (scan->at - scan->window_start), wanted);
}

static int16_t unpack_core(struct cursor *in)
{
	return (int16_t)unpack_within(in, NO_CORE, CORES_MAX - 1);
}

/* Describes the bytes from the end of the header to `end`, and moves the scan there. */
static void take_frame(struct frame_scan *scan, size_t header_size, uint64_t end,
		       struct frame *frame)
{
	frame->offset = scan->at + header_size;
	frame->size = end - frame->offset;
	scan->at = end;
}

static void next_perf_run(struct frame_scan *scan, struct frame *frame)
{
	struct cursor in = peek(scan, scan->perf_frame_end);
	const char *start = in.at;
	int16_t core = unpack_core(&in);
	uint64_t size = unpack_le32(&in);
	uint64_t end = scan->at + (in.at - start) + size;

	if (in.failed || core < 0 || end > scan->perf_frame_end) {
		*frame = (struct frame){ .core = NO_CORE };
		take_frame(scan, 0, scan->perf_frame_end, frame);
	} else {
		*frame = (struct frame){ .type = FRAME_PERF_DATA, .core = core };
		take_frame(scan, in.at - start, end, frame);
	}
}

static void read_header(struct frame_scan *scan, uint64_t end, struct frame *frame)
{
	struct cursor in = peek(scan, end);
	const char *start = in.at;

	frame->type = (int16_t)unpack_within(&in, 1, INT16_MAX);
	frame->core = frame_type_has_core(frame->type) ? unpack_core(&in) : NO_CORE;
	if (in.failed)
		frame->type = 0;
	take_frame(scan, in.failed ? 0 : in.at - start, end, frame);
}

bool frame_scan_next(struct frame_scan *scan, struct frame *frame)
{
	while (scan->at >= scan->perf_frame_end) {
		scan->end = SCAN_WHOLE;
		if (scan->at >= scan->data->size)
			return false;
		struct cursor in = peek(scan, scan->data->size);
		uint32_t size = unpack_le32(&in);
		uint64_t end = scan->at + sizeof(size) + size;

		if (size > FRAME_SIZE_MAX || in.failed || end > scan->data->size) {
			scan->end = size > FRAME_SIZE_MAX ? SCAN_DAMAGED : SCAN_CUT_SHORT;
			return false;
		}
		scan->at += sizeof(size);
		if (!size)
			continue;
		read_header(scan, end, frame);
		if (frame->type != FRAME_PERF_DATA)
			return true;
		scan->at = frame->offset;
		scan->perf_frame_end = end;
	}
	next_perf_run(scan, frame);
	return true;
}

int64_t frame_first_time(const struct apc_data *data, struct frame frame, int skipped)
{
	struct buffer bytes = { 0 };

	frame.size = MIN(frame.size, 2 * PACKED_MAX);
	apc_data_load(data, &frame, &bytes);

	struct cursor in = cursor_over(bytes.data, bytes.size);

	if (skipped)
		unpack(&in);

	int64_t time = unpack_time(&in);

	buffer_free(&bytes);
	return in.failed ? INT64_MAX : time;
}

size_t frames_find_time(const struct apc_data *data, const frame_list *frames, int skipped,
			int64_t time)
{
	size_t first = 0;

	while (time && first + 1 < frames->count &&
	       frame_first_time(data, frames->items[first + 1], skipped) < time)
		first++;
	return first;
}
