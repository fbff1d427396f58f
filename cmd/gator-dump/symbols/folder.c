#include "gator-dump/symbols/folder.h"

#include "util/text.h"

#include <zlib.h>

#define KEPT_NAME_MAX 100

/* The checksum tells namesakes apart. The rest is for people, in what any file system can spell. */
const char *packed_place(enum file_kind kind, const char *key, struct pool *pool)
{
	static const char *const folders[FILE_KINDS] = { "images", "debug", "sources" };
	const char *base = path_base(key);
	size_t length = strlen(base);
	char *name = pool_strdup(pool, base + length - MIN(length, KEPT_NAME_MAX));

	for (char *c = name; *c; c++)
		if (!is_letter(*c) && !is_digit(*c) && !strchr(".+-", *c))
			*c = '_';
	return pool_printf(pool, PACKED_FOLDER "/%s/%08lx-%s", folders[kind],
			   crc32_z(0, (const Bytef *)key, strlen(key)), name);
}

const char *folder_member(const char *folder, const char *path)
{
	size_t length = strlen(folder);

	return text_starts_with(path, folder) && path[length] == '/' ? path + length + 1 : NULL;
}

const char *folder_restate(const char *text, const char *folder, const char *name,
			   struct pool *pool)
{
	struct buffer restated = { 0 };

	for (const char *at; *folder && (at = strstr(text, folder)); text = at + strlen(folder))
		buffer_printf(&restated, "%.*s%s", (int)(at - text), text, name);
	text = pool_printf(pool, "%s%s", buffer_text(&restated), text);
	buffer_free(&restated);
	return text;
}
