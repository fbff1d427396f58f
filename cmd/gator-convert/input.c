#include "gator-convert/input.h"

#include "util/debug.h"
#include "util/file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_SIZE (256 * KIB)
#define MAGIC_SIZE 8
#define ESCAPE     '\033'

static int read_block(struct input *input, struct buffer *into, size_t wanted, struct error *error)
{
	while (wanted && !input->at_end) {
		ssize_t size = read(input->fd, buffer_reserve(into, wanted), wanted);

		if (size < 0)
			return fail(error, "cannot read %s: %m", input->name);
		into->size += size;
		input->consumed += size;
		input->at_end = size == 0;
		wanted -= size;
	}
	return 0;
}

static int decode(struct input *input, struct error *error)
{
	size_t left = input->undecoded.size, room = 2 * left;
	char *in = input->undecoded.data, *out = buffer_reserve(&input->text, room);

	if (iconv(input->decoder, &in, &left, &out, &room) == (size_t)-1 && errno != EINVAL)
		return fail(error, "%s is not valid UTF-16", input->name);
	input->text.size = out - input->text.data;
	buffer_drop_front(&input->undecoded, input->undecoded.size - left);
	return 0;
}

static int read_more(struct input *input, struct error *error)
{
	if (!input->is_utf16)
		return read_block(input, &input->text, BLOCK_SIZE, error);
	return read_block(input, &input->undecoded, BLOCK_SIZE, error) < 0 ? -1
									   : decode(input, error);
}

static int take_byte_order_mark(struct input *input, struct error *error)
{
	struct slice head = { .data = input->text.data, .size = input->text.size };

	if (slice_starts_with(head, "\xef\xbb\xbf"))
		buffer_drop_front(&input->text, 3);
	else if (slice_starts_with(head, "\xff\xfe") || slice_starts_with(head, "\xfe\xff"))
		input->is_utf16 = true;
	if (!input->is_utf16)
		return 0;
	input->decoder = iconv_open("UTF-8", "UTF-16");
	if ((intptr_t)input->decoder == -1) {
		input->is_utf16 = false;
		return fail(error, "%s is UTF-16, which this system cannot decode", input->name);
	}
	input->undecoded = input->text;
	input->text = (struct buffer){ 0 };
	return decode(input, error);
}

/* Those that cannot be read are recognised too, so that they are not taken for text. */
static bool has_perf_magic(const struct input *input)
{
	static const char *const magics[] = { "PERFILE2", "2ELIFREP", "PERFFILE" };

	array_foreach(magic, magics)
		if (input->text.size == MAGIC_SIZE &&
		    memcmp(input->text.data, *magic, MAGIC_SIZE) == 0)
			return true;
	return false;
}

static int refuse_compressed(const struct input *input, struct error *error)
{
	static const struct {
		const char *magic, *expander;
	} kinds[] = { { "\x1f\x8b\x08", "zcat" },
		      { "\3757zXZ", "xzcat" },
		      { "\x28\xb5\x2f\xfd", "zstdcat" } };

	array_foreach(kind, kinds) {
		if (input->text.size < MAGIC_SIZE ||
		    memcmp(input->text.data, kind->magic, strlen(kind->magic)) != 0)
			continue;
		error_set(error, "%s is compressed", input->name);
		return fail_remedy(error, "'%s FILE | gator-convert -o NAME -' reads it",
				   kind->expander);
	}
	return 0;
}

/* With --threads or --kcore, perf makes a folder, in which the usual file is called "data". */
static void enter_folder(struct input *input)
{
	int fd = file_open_regular(input->fd, "data");

	if (fd >= 0) {
		input->folder = input->fd;
		input->fd = fd;
	}
}

int input_open(struct input *input, const char *path, struct error *error)
{
	bool is_stdin = text_equal(path, "-");
	struct stat status;

	*input = (struct input){ .name = is_stdin ? "stdin" : path,
				 .folder = -1,
				 .fd = is_stdin ? dup(STDIN_FILENO)
						: debug_opened(open(path, O_RDONLY | O_NOCTTY),
							       path) };
	if (input->fd >= 0)
		enter_folder(input);
	if (input->fd < 0 || fstat(input->fd, &status) < 0)
		return fail(error, "cannot read %s: %m", path);
	input->size = S_ISREG(status.st_mode) ? status.st_size : 0;
	if (read_block(input, &input->text, MAGIC_SIZE, error) < 0 ||
	    refuse_compressed(input, error) < 0)
		return -1;

	/* perf may write no more to a pipe until it is stopped. */
	input->is_recording = has_perf_magic(input);
	if (input->is_recording)
		return 0;
	if (input->folder >= 0)
		return fail(error, "cannot read %s: %s", path, strerror(EISDIR));
	return read_more(input, error) < 0 ? -1 : take_byte_order_mark(input, error);
}

void input_close(struct input *input)
{
	if (input->is_utf16)
		iconv_close(input->decoder);
	file_close(&input->fd);
	file_close(&input->folder);
	buffer_free(&input->text);
	buffer_free(&input->undecoded);
}

static int refill(struct input *input, struct error *error)
{
	buffer_drop_front(&input->text, input->given);
	input->given = 0;
	return read_more(input, error);
}

int input_next_bytes(struct input *input, struct slice *block, struct error *error)
{
	if (refill(input, error) < 0)
		return -1;
	input->given = input->text.size;
	*block = (struct slice){ .data = input->text.data, .size = input->given };
	return 0;
}

/* A carriage return at the very end may be half of a line end, so it waits. */
static size_t whole_lines(const struct input *input)
{
	const char *text = input->text.data;
	size_t size = input->text.size;

	if (input->at_end)
		return size;
	while (size && text[size - 1] == '\r')
		size--;
	while (size && text[size - 1] != '\n' && text[size - 1] != '\r')
		size--;
	return size;
}

int input_next_lines(struct input *input, struct slice *block, struct error *error)
{
	do {
		if (refill(input, error) < 0)
			return -1;
		input->given = whole_lines(input);

		/* The caller refuses a line of this length, and says which it is. */
		if (!input->given && input->text.size > LINE_MAX_BYTES) {
			*block = (struct slice){ .data = input->text.data,
						 .size = input->text.size };
			input->given = block->size;
			return 0;
		}
		*block = (struct slice){ .data = input->text.data,
					 .size = make_plain(input->text.data, input->given) };
	} while (!block->size && !input->at_end);
	return 0;
}

static const char *after_escape(const char *at, const char *end)
{
	if (++at == end || *at != '[')
		return at;
	for (at++; at < end && *at >= ' ' && *at < '@';)
		at++;
	return at + (at < end && *at >= '@');
}

size_t make_plain(char *text, size_t size)
{
	const char *end = text + size;
	char *out = text;

	if (!memchr(text, '\r', size) && !memchr(text, ESCAPE, size) && !memchr(text, '\0', size))
		return size;
	for (const char *at = text; at < end;) {
		if (*at == ESCAPE) {
			at = after_escape(at, end);
		} else if (*at == '\r') {
			while (at < end && *at == '\r')
				at++;
			if ((at == end || *at != '\n') && (out == text || out[-1] != '\n'))
				*out++ = '\n';
		} else if ((*out = *at++)) {
			out++;
		}
	}
	return out - text;
}
