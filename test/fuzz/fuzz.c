#include "fuzz.h"

#include "util/file.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

static char *directory;

uint8_t fuzz_take_byte(struct slice *input)
{
	uint8_t byte = input->size ? *input->data : 0;

	*input = slice_from(*input, input->size > 0);
	return byte;
}

struct slice fuzz_take_piece(struct slice *input)
{
	size_t wanted = fuzz_take_byte(input) + 1;
	struct slice piece = { .data = input->data, .size = MIN(wanted, input->size) };

	*input = slice_from(*input, piece.size);
	return piece;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	return remove(path);
}

static void remove_directory(void)
{
	nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_directory(void)
{
	const char *parent = getenv("TMPDIR");

	if (!directory) {
		directory = xasprintf("%s/fuzz-XXXXXX", parent ? parent : P_tmpdir);
		require(mkdtemp(directory));
		atexit(remove_directory);
	}
	return directory;
}

void fuzz_write_file(const char *name, struct slice contents)
{
	char *path = xasprintf("%s/%s", fuzz_directory(), name);

	unlink(path);
	if (contents.size) {
		int fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);

		require(fd >= 0 && file_write_all(fd, contents.data, contents.size) == 0);
		close(fd);
	}
	free(path);
}
