#include "gator-dump/zip/entries.h"

#include "gator-dump/zip/limits.h"
#include "util/file.h"
#include "util/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <unistd.h>

#define BLOCK_SIZE (64 * KIB)

/* libarchive does not know a zip that has nothing but its end. */
#define EMPTY_ZIP_SIZE 22

static int fail_damaged(const struct zip_entries *zip, const char *cause, struct error *error)
{
	cause = cause ? cause : "it is damaged";
	error_set(error, "cannot unzip %s: %.*s", zip->path, (int)strcspn(cause, "\n"), cause);
	return fail_remedy(error, "copy it again, or unzip it yourself and name the folder");
}

static bool has_magic(int fd)
{
	unsigned char magic[3];

	return pread(fd, magic, sizeof(magic), 0) == sizeof(magic) && magic[0] == 'P' &&
	       magic[1] == 'K' && magic[2] < ' ';
}

int zip_entries_open(struct zip_entries *zip, const char *path, struct error *error)
{
	struct stat status;

	*zip = (struct zip_entries){ .path = path,
				     .archive = xallocated(archive_read_new()),
				     .locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL) };
	zip->fd = file_open_regular(AT_FDCWD, path);
	if (zip->fd < 0 && errno == EMEDIUMTYPE) {
		error_set(error, "%s is not a capture: it is a pipe or a device", path);
		return fail_remedy(error, "save a zip in a file first");
	}
	if (zip->fd < 0 || fstat(zip->fd, &status) < 0)
		return fail(error, "cannot read %s: %m", path);
	if (!has_magic(zip->fd)) {
		error_set(error, "%s is not a capture: it is neither a directory nor a zip", path);
		return fail_remedy(error,
				   "name a .apc directory; gator-convert makes one from a log");
	}
	zip->zip_size = status.st_size;
	if (zip->zip_size == EMPTY_ZIP_SIZE)
		return 0;

	/* Only the list at a zip's end says which entries are links. */
	archive_read_support_format_zip_seekable(zip->archive);
	archive_read_set_options(zip->archive, "zip:!mac-ext");
	if (archive_read_open_fd(zip->archive, zip->fd, BLOCK_SIZE) != ARCHIVE_OK)
		return fail_damaged(zip, "it is cut short or damaged", error);
	return 0;
}

void zip_entries_close(struct zip_entries *zip)
{
	archive_read_free(zip->archive);
	if (zip->locale)
		freelocale(zip->locale);
	file_close(&zip->fd);
	buffer_free(&zip->name);
}

static bool is_separator(char c)
{
	return c == '/' || c == '\\';
}

/* Returns why the name is refused, or NULL. Some Windows programs write backslashes. */
static const char *take_name(struct buffer *name, const char *given)
{
	if (strlen(given) > ZIP_NAME_MAX)
		return "has too long a name";
	if (is_separator(*given) && given[1])
		return "has an absolute path";
	name->size = 0;
	while (*given) {
		int length = (int)strcspn(given, "/\\");

		if (length == 2 && text_starts_with(given, ".."))
			return "leads out of its folder";
		if (length > 1 || (length && *given != '.'))
			buffer_printf(name, "%s%.*s", name->size ? "/" : "", length, given);
		given += length + (given[length] != '\0');
	}
	buffer_text(name);
	return NULL;
}

static int take_entry(struct zip_entries *zip, struct archive_entry *entry, struct error *error)
{
	const char *given = archive_entry_pathname(entry);
	mode_t type = archive_entry_filetype(entry);

	if (!given || !*given)
		return fail_damaged(zip, "a name in it cannot be read", error);

	const char *fault = take_name(&zip->name, given);

	if (!fault && type != AE_IFREG && type != AE_IFDIR)
		fault = type == AE_IFLNK ? "is a link" : "is a special file";
	if (!fault && archive_entry_is_encrypted(entry))
		fault = "is encrypted";
	if (fault) {
		error_set(error, "%s is refused: its entry %.200s %s", zip->path, given, fault);
		return fail_remedy(error, "if you trust it, unzip it yourself and name the folder");
	}
	zip->is_file = type == AE_IFREG && !is_separator(given[strlen(given) - 1]);
	zip->size = zip->is_file ? archive_entry_size(entry) : 0;
	zip->total_size = add_saturating(zip->total_size, zip->size);
	return zip_check_limits(zip->path, zip->zip_size, ++zip->count, zip->total_size, error);
}

/* libarchive gives a name in the locale's characters or not at all, and ours has only ASCII. */
int zip_entries_next(struct zip_entries *zip, struct error *error)
{
	if (zip->zip_size == EMPTY_ZIP_SIZE)
		return 0;

	locale_t usual = uselocale(zip->locale);
	struct archive_entry *entry;
	int result = archive_read_next_header(zip->archive, &entry);

	if (result == ARCHIVE_EOF)
		result = 0;
	else if (result < ARCHIVE_WARN)
		result = fail_damaged(zip, archive_error_string(zip->archive), error);
	else
		result = take_entry(zip, entry, error) < 0 ? -1 : 1;
	uselocale(usual);
	return result;
}

int64_t zip_entries_read(struct zip_entries *zip, void *bytes, size_t room, struct error *error)
{
	int64_t got = archive_read_data(zip->archive, bytes, room);

	if (got < 0)
		return fail_damaged(zip, archive_error_string(zip->archive), error);
	if (got > zip->size)
		return fail(error, "%s is refused: its entry %s is larger than it says", zip->path,
			    zip->name.data);
	zip->size -= got;
	return got;
}
