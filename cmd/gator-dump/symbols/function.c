#include "gator-dump/symbols/function.h"

#include "util/slice.h"

/* Takes the last component off a path, passing over "." and whatever ".." cancels. */
static struct slice take_component(struct slice *path)
{
	for (size_t cancelled = 0; path->size;) {
		const char *slash = memrchr(path->data, '/', path->size);
		struct slice last = slash ? slice_between(slash + 1, slice_end(*path)) : *path;

		path->size -= last.size + (slash != NULL);
		if (!last.size || slice_is(last, "."))
			continue;
		if (slice_is(last, ".."))
			cancelled++;
		else if (cancelled)
			cancelled--;
		else
			return last;
	}
	return *path;
}

/* Each unit spells a header's path from its own directory. */
static bool is_same_file(const char *first, const char *second)
{
	struct slice a = slice_of(first), b = slice_of(second);

	while (a.size || b.size) {
		struct slice of_a = take_component(&a), of_b = take_component(&b);

		if (of_a.size != of_b.size || memcmp(of_a.data, of_b.data, of_a.size) != 0)
			return false;
	}
	return true;
}

/* For two of one name in one image. */
static bool is_same_function(const struct function *a, const struct function *b)
{
	bool are_external = a->is_external && b->is_external;

	if (a->line && b->line)
		return a->line == b->line && (a->column == b->column || !a->column || !b->column) &&
		       (are_external || is_same_file(a->file, b->file));
	if (a->entry && b->entry)
		return a->entry == b->entry;
	return are_external;
}

static const char *keep(struct function_set *set, const char *text)
{
	return text ? intern_get(&set->strings, intern_text(&set->strings, text)) : NULL;
}

/* One copy may tell what another did not. */
static void learn(struct function_set *set, struct function *known, const struct function *copy)
{
	if (!known->name || (known->name == known->common_name && !known->entry && copy->entry)) {
		known->name = text_equal(copy->name, known->common_name) ? known->common_name
									 : keep(set, copy->name);
		known->linkage_name = pool_strdup(&set->pool, copy->linkage_name);
	}
	if (!known->line && copy->file) {
		known->file = keep(set, copy->file);
		known->line = copy->line;
		known->column = copy->column;
	}
	if (!known->entry)
		known->entry = copy->entry;
}

static uint32_t number_name(struct function_set *set, const struct function *function)
{
	struct buffer key = { 0 };

	buffer_add(&key, function->path, strlen(function->path) + 1);
	buffer_add_text(&key, function->common_name ? function->common_name : function->name);

	uint32_t number = intern_bytes(&set->names, key.data, key.size);

	buffer_free(&key);
	return number;
}

static struct function *add_new(struct function_set *set, uint32_t name, bool is_external)
{
	const char *path = intern_get(&set->names, name);
	struct function fresh = { .index = set->all.count,
				  .image = path_base(path),
				  .path = path,
				  .is_external = is_external,
				  .common_name = path + strlen(path) + 1 };
	struct function *function = (void *)pool_copy(&set->pool, &fresh, sizeof(fresh));

	vec_push(&set->all, function);
	vec_push(&set->namesake, set->latest.items[name]);
	set->latest.items[name] = set->all.count;
	return function;
}

const struct function *function_set_add(struct function_set *set, struct function described)
{
	uint32_t name = number_name(set, &described), found = *vec_at(&set->latest, name);

	while (found && !is_same_function(set->all.items[found - 1], &described))
		found = set->namesake.items[found - 1];

	struct function *function = found ? (struct function *)set->all.items[found - 1]
					  : add_new(set, name, described.is_external);

	learn(set, function, &described);
	return function;
}

void function_set_free(struct function_set *set)
{
	vec_free(&set->all);
	vec_free(&set->latest);
	vec_free(&set->namesake);
	intern_free(&set->names);
	intern_free(&set->strings);
	pool_free(&set->pool);
}

bool function_is_unnamed(const struct function *function)
{
	return text_starts_with(function->name, function->image) &&
	       text_starts_with(function->name + strlen(function->image), "+0x");
}

int function_compare_places(const struct function *a, const struct function *b)
{
	int order = strcmp(a->image, b->image);

	if (!order)
		order = strcmp(a->file ? a->file : "", b->file ? b->file : "");
	if (!order)
		order = strcmp(a->path, b->path);
	if (order)
		return order;
	if (a->line != b->line)
		return COMPARE(a->line, b->line);
	if (a->column != b->column)
		return COMPARE(a->column, b->column);
	return a->entry != b->entry ? COMPARE(a->entry, b->entry) : COMPARE(a->index, b->index);
}

const char *function_file_end(const struct function *function, int components)
{
	const char *file = function->file ? function->file : "", *end = file + strlen(file);

	while (end > file && (end[-1] != '/' || --components))
		end--;
	return end;
}
