#include "apc/output.h"

#include "apc/protocol.h"
#include "util/file.h"
#include "util/number.h"
#include "util/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIRECTORY_FLAGS (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
#define PARTIAL_FILE    ".partial"

#define LOCK_TRIES    100
#define LOCK_PAUSE_US 1000

/* Returns whether the pattern has a number. */
static bool expand(const char *pattern, const char *title, unsigned number, struct buffer *path)
{
	bool numbered = false;

	path->size = 0;
	for (const char *c = pattern; *c; c++) {
		int letter = *c == '@' ? c[1] | 0x20 : 0;

		if (letter == 'n') {
			buffer_printf(path, "%03u", number);
			numbered = true;
		} else if (letter == 'f') {
			/* A title is a name, and cannot lead into another directory. */
			for (const char *t = title; *t; t++)
				buffer_add(path, *t == '/' ? "_" : t, 1);
		} else {
			buffer_add(path, c, 1);
		}
		c += letter == 'n' || letter == 'f';
	}
	while (path->size > 1 && path->data[path->size - 1] == '/')
		path->size--;
	if (!text_ends_with(buffer_text(path), ".apc"))
		buffer_add_text(path, ".apc");
	buffer_text(path);
	return numbered;
}

static void remove_tree(int parent, const char *name)
{
	int fd = openat(parent, name, DIRECTORY_FLAGS);
	DIR *directory = fd < 0 ? NULL : fdopendir(fd);

	if (!directory) {
		file_close(&fd);
		unlinkat(parent, name, 0);
		return;
	}
	for (struct dirent *entry; (entry = readdir(directory));)
		if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
			remove_tree(fd, entry->d_name);
	closedir(directory);
	unlinkat(parent, name, AT_REMOVEDIR);
}

static bool is_planted(const struct apc_output *output, int directory, const struct stat *entry)
{
	struct stat around;

	return geteuid() == 0 && entry->st_uid != 0 && entry->st_uid != output->owner &&
	       fstat(directory, &around) == 0 && entry->st_uid != around.st_uid &&
	       (around.st_mode & (S_IWGRP | S_IWOTH));
}

/* Fails with ELOOP where a third party's link would choose root's way. */
static int step_into(const struct apc_output *output, int directory, const char *name)
{
	int fd = openat(directory, name, O_PATH | DIRECTORY_FLAGS);
	struct stat entry;

	if (fd >= 0 || fstatat(directory, name, &entry, AT_SYMLINK_NOFOLLOW) < 0)
		return fd;
	if (S_ISLNK(entry.st_mode) && !is_planted(output, directory, &entry))
		return openat(directory, name, O_PATH | O_DIRECTORY | O_CLOEXEC);
	errno = S_ISLNK(entry.st_mode) ? ELOOP : ENOTDIR;
	return -1;
}

/* The kernel's fs.protected_symlinks judges only the last part of a path. */
static int open_parent(const struct apc_output *output)
{
	char *way = xstrndup(output->path, path_base(output->path) - output->path), *rest = way;
	int fd = open(*way == '/' ? "/" : ".", O_PATH | O_CLOEXEC);

	for (const char *name; fd >= 0 && (name = strsep(&rest, "/"));) {
		int outer = fd;

		fd = step_into(output, outer, *name ? name : ".");
		file_close(&outer);
	}
	free(way);
	return fd;
}

static bool is_capture(const struct apc_output *output)
{
	int fd = openat(output->parent, path_base(output->path), DIRECTORY_FLAGS);
	bool found = fd >= 0 && faccessat(fd, APC_CAPTURED_FILE, F_OK, 0) == 0;

	file_close(&fd);
	return found;
}

static int set_aside(struct apc_output *output, bool force, struct error *error)
{
	if (!is_capture(output)) {
		error_set(error, "%s exists and is not a capture", output->path);
		return fail_remedy(error,
				   "choose another name with -o; --force removes only a capture");
	}
	if (!force) {
		error_set(error, "%s already exists", output->path);
		return fail_remedy(error,
				   "use --force to replace it, or @N in -o for a free number");
	}
	const char *name = path_base(output->path);
	char *aside = xasprintf("%s.replaced-%d", name, (int)getpid());

	if (renameat(output->parent, name, output->parent, aside) < 0) {
		error_set(error, "cannot replace %s: %m", output->path);
		free(aside);
		return -1;
	}
	output->replaced = aside;
	return 0;
}

static uint32_t id_from_sudo(const char *variable)
{
	const char *text = getenv(variable);
	int64_t id;

	return geteuid() == 0 && text && parse_integer(text, 0, UINT32_MAX, &id) ? id : UINT32_MAX;
}

uid_t apc_output_owner(void)
{
	return id_from_sudo("SUDO_UID");
}

static void give_to_owner(const struct apc_output *output, int fd)
{
	/* FAT and squashed NFS have no owners to change, and are good places for a capture. */
	if (output->owner != (uid_t)-1)
		(void)!fchown(fd, output->owner, output->group);
}

static bool is_empty(int fd)
{
	DIR *directory = fdopendir(dup(fd));
	int entries = 0;

	while (directory && entries <= 2 && readdir(directory))
		entries++;
	if (directory)
		closedir(directory);
	return entries <= 2;
}

/* In a shared directory, someone could swap in a directory of their choice after mkdir(). */
static int enter(struct apc_output *output, int parent, const char *name)
{
	output->fd = openat(parent, name, DIRECTORY_FLAGS);
	if (output->fd < 0)
		return -1;
	if (!is_empty(output->fd)) {
		file_close(&output->fd);
		errno = ENOTEMPTY;
		return -1;
	}
	give_to_owner(output, output->fd);
	return 0;
}

/*
 * A reader holds the lock for an instant to test it, and may be stopped just then. Neither that nor
 * a file system without locks is a reason not to record.
 */
static void show_presence(const struct apc_output *output)
{
	for (int tries = 0; tries < LOCK_TRIES; tries++) {
		if (flock(output->fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
			return;
		usleep(LOCK_PAUSE_US);
	}
}

static int make_directory(struct apc_output *output)
{
	file_close(&output->parent);
	output->parent = open_parent(output);
	return output->parent < 0 ? -1 : mkdirat(output->parent, path_base(output->path), 0700);
}

static void explain_failure(const struct apc_output *output, struct error *error)
{
	if (errno == ELOOP && output->parent < 0) {
		error_set(
			error,
			"cannot create %s: a symbolic link on the way is another user's, or loops",
			output->path);
		error_set_remedy(error, "use -o with the directory's real path");
	} else {
		error_set(error, "cannot create %s: %m", output->path);
		error_set_remedy(error,
				 "use -o to name a place in a directory that you can write to");
	}
}

int apc_output_create(struct apc_output *output, const char *pattern, const char *title, bool force,
		      struct error *error)
{
	struct buffer path = { 0 };
	unsigned number = 0;
	bool numbered;
	int made;

	*output = (struct apc_output){ .fd = -1,
				       .owner = apc_output_owner(),
				       .group = id_from_sudo("SUDO_GID"),
				       .parent = -1 };

	/* mkdir() is the claim, so two recorders never get the same number. */
	do {
		numbered = expand(pattern, title, ++number, &path);
		output->path = path.data;
		made = make_directory(output);
	} while (made < 0 && errno == EEXIST && numbered);

	if (made < 0 && errno == EEXIST) {
		if (set_aside(output, force, error) < 0)
			goto failed;
		made = mkdirat(output->parent, path_base(output->path), 0700);
	}
	if (made == 0 && enter(output, output->parent, path_base(output->path)) == 0) {
		show_presence(output);
		return 0;
	}
	explain_failure(output, error);
failed:
	apc_output_discard(output);
	return -1;
}

int apc_output_check(const char *pattern, const char *title, struct error *error)
{
	struct apc_output output = { .fd = -1, .owner = apc_output_owner() };
	struct buffer path = { 0 };

	expand(pattern, title, 1, &path);
	output.path = path.data;
	output.parent = open_parent(&output);

	int result = output.parent < 0 ? -1 : faccessat(output.parent, ".", W_OK | X_OK, 0);

	if (result < 0)
		explain_failure(&output, error);
	apc_output_close(&output);
	return result;
}

int apc_output_subdirectory(const struct apc_output *output, const char *name,
			    struct apc_output *inner, struct error *error)
{
	*inner = (struct apc_output){ .path = xasprintf("%s/%s", output->path, name),
				      .fd = -1,
				      .replaced = NULL,
				      .owner = output->owner,
				      .group = output->group,
				      .parent = -1 };
	if (mkdirat(output->fd, name, 0700) == 0 && enter(inner, output->fd, name) == 0)
		return 0;
	error_set(error, "cannot create %s: %m", inner->path);
	apc_output_close(inner);
	return -1;
}

void apc_output_commit(struct apc_output *output)
{
	if (output->replaced)
		remove_tree(output->parent, output->replaced);
	free(output->replaced);
	output->replaced = NULL;
}

void apc_output_discard(struct apc_output *output)
{
	if (output->fd >= 0)
		remove_tree(output->parent, path_base(output->path));
	if (output->replaced)
		renameat(output->parent, output->replaced, output->parent, path_base(output->path));
	apc_output_close(output);
}

void apc_output_close(struct apc_output *output)
{
	file_close(&output->fd);
	if (output->path)
		file_close(&output->parent);
	free(output->path);
	free(output->replaced);
	output->path = output->replaced = NULL;
}

int apc_output_open(const struct apc_output *output, const char *name, struct error *error)
{
	int fd = openat(output->fd, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd < 0)
		return fail(error, "cannot create %s/%s: %m", output->path, name);
	give_to_owner(output, fd);
	return fd;
}

int apc_output_write(const struct apc_output *output, const char *name,
		     const struct buffer *contents, struct error *error)
{
	int fd = apc_output_open(output, PARTIAL_FILE, error);
	bool written = fd >= 0 && file_write_all(fd, contents->data, contents->size) == 0;

	if (fd >= 0 && close(fd) == 0 && written &&
	    renameat(output->fd, PARTIAL_FILE, output->fd, name) == 0)
		return 0;
	error_set(error, "cannot write %s/%s: %m", output->path, name);
	unlinkat(output->fd, PARTIAL_FILE, 0);
	return -1;
}

int apc_output_write_xml(const struct apc_output *output, const char *name, xmlNode *root,
			 struct error *error)
{
	struct buffer text = { 0 };

	xml_finish(root, &text);
	int result = apc_output_write(output, name, &text, error);

	buffer_free(&text);
	return result;
}

bool apc_name_is_data_file(const char *name)
{
	return strlen(name) == 10 && strspn(name, "0123456789") == 10;
}

bool apc_name_is_reserved(const char *name)
{
	static const char *const names[] = { APC_CAPTURED_FILE, APC_EVENTS_FILE, APC_SESSION_FILE,
					     APC_COUNTERS_FILE, APC_SIDE_FILE,   APC_KALLSYMS_FILE,
					     APC_VDSO_FILE,     PARTIAL_FILE,    APC_ENERGY_FOLDER,
					     APC_EXTRAS_FILE };

	return apc_name_is_data_file(name) || text_choose(name, names, ARRAY_SIZE(names)) >= 0;
}
