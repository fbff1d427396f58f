#include "gator-dump/pack/contents.h"

#include "apc/output.h"
#include "gator-dump/analysis/positions.h"
#include "util/text.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

PRINTF_LIKE(2, 3) static void add_lack(struct pack_contents *contents, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vec_push(&contents->lacks, pool_vprintf(&contents->pool, format, arguments));
	va_end(arguments);
}

/* Returns false if the place is taken. Images share debug files, and may be in the capture. */
static bool claim(struct pack_contents *contents, const char *place)
{
	size_t known = intern_count(&contents->places);

	return intern_text(&contents->places, place) == known;
}

static void add_needed(struct pack_contents *contents, struct needed_file file)
{
	if (claim(contents, file.place))
		vec_push(&contents->needed, file);
}

static void add_stacks_of_wait(void *profile, const struct span *span, enum span_state state)
{
	if (state == SPAN_RUNNING)
		return;
	profile_add(profile, span->thread, span->wait->stack, 0);
	if (span->wait->was_woken)
		profile_add(profile, span->thread, span->wait->wakeup.stack, 0);
}

/* Of samples, of every counter by function, and of waits and their wakers. */
static void find_positions(struct positions *positions, struct view *view, struct symbols *symbols)
{
	struct measure charges = { 0 };
	struct profile sampled, charged;

	vec_foreach(counter, &view->facts->counters)
		if (counter->has_charges)
			measure_add(&charges, view->facts, counter);
	replay_for(view, profile_observer(&sampled, view),
		   profile_observer_by(&charged, view, &charges),
		   (struct observer){ .self = &charged,
				      .needs_waits = facts_explain_waits(view->facts),
				      .span = facts_explain_waits(view->facts) ? add_stacks_of_wait
									       : NULL });
	for (size_t i = 0; i < profile_tally_count(&charged); i++) {
		struct tally tally = profile_tally(&charged, i);

		profile_add(&sampled, tally.thread, tally.stack, 0);
	}
	positions_gather(positions, &sampled, symbols);
	profile_free(&sampled);
	profile_free(&charged);
	measure_free(&charges);
}

/*
 * `code` lists functions that have no samples too. But a capture of the whole system names every
 * program that merely existed, so there an image must be in some stack.
 */
static void add_images(struct pack_contents *contents, const struct view *view,
		       const struct positions *positions)
{
	const struct intern *images = view->source->images;
	bool *is_sampled = xzalloc(intern_count(images), sizeof(*is_sampled));
	needed_files files = { 0 };

	for (uint32_t i = 0; i < intern_count(&positions->table); i++)
		is_sampled[positions_get(positions, i).image] = true;
	for (uint32_t image = 0; image < intern_count(images); image++) {
		if (!is_sampled[image] &&
		    (image == IMAGE_KERNEL || facts_cover_all_threads(view->facts)))
			continue;
		const char *lack = symbols_list_files(positions->symbols, image, &files);

		if (lack && is_sampled[image])
			add_lack(contents, "%s %s", intern_get(images, image), lack);
	}
	vec_foreach(file, &files)
		add_needed(contents, *file);
	vec_free(&files);
	free(is_sampled);
}

static void add_source(struct pack_contents *contents, const struct source_file *file)
{
	struct needed_file needed = { .kind = FILE_SOURCE,
				      .path = file->found,
				      .place = packed_place(FILE_SOURCE, file->path,
							    &contents->pool) };

	if (sources_may_pack(&contents->listings.sources, file))
		add_needed(contents, needed);
	else
		add_lack(contents, "%s is left out, because it is not named as source code is",
			 file->found);
}

/* A library with debug information and no sources lacks dozens, which are told as one. */
static void sort_out_sources(struct pack_contents *contents, const char *image, size_t first)
{
	const char *example = NULL;
	size_t missing = 0;

	for (size_t i = first; i < contents->listings.sources.files.count; i++) {
		const struct source_file *file = contents->listings.sources.files.items[i];

		if (file->found)
			add_source(contents, file);
		else if (!missing++)
			example = file->path;
	}
	if (missing == 1)
		add_lack(contents, "the source file %s was not found", example);
	else if (missing)
		add_lack(contents, "%zu source files of %s were not found, such as %s", missing,
			 image, example);
}

/* Those that the listings of the sampled functions show. */
static void add_sources(struct pack_contents *contents, const struct dump *dump,
			const struct positions *positions)
{
	const struct intern *images = dump->view.source->images;
	struct listing_context *context = &contents->listings;
	struct listing listing;

	*context =
		(struct listing_context){ .symbols = dump->symbols, .sources = dump_sources(dump) };
	for (uint32_t image = 0; image < intern_count(images); image++) {
		size_t known = context->sources.files.count;

		vec_foreach(seen, &positions->by_function) {
			if (!seen->function || seen->locations.items[0].image != image)
				continue;
			listing_build(&listing, context, seen->function, &seen->locations);
			listing_free(&listing);
		}
		sort_out_sources(contents, intern_get(images, image), known);
	}
}

static int add_folder(struct pack_contents *contents, const char *path, const char *prefix,
		      struct error *error);

/* A link is not followed, since a capture from someone else could lead to any file here. */
static int add_entry(struct pack_contents *contents, const char *path, const char *place,
		     struct error *error)
{
	struct stat status;

	if (lstat(path, &status) < 0)
		return fail(error, "cannot read %s: %m", path);
	if (S_ISLNK(status.st_mode) && apc_name_is_reserved(path_base(path))) {
		error_set(error, "%s is a link, which a pack cannot hold", path);
		return fail_remedy(error, "if you trust it, pack a copy made with cp -RL");
	}
	if (!claim(contents, place))
		return 0;
	if (strchr(place, '\\'))
		add_lack(contents, "%s is left out, because a zip takes \\ for /", path);
	else if (S_ISDIR(status.st_mode))
		return add_folder(contents, path, pool_printf(&contents->pool, "%s/", place),
				  error);
	else if (S_ISREG(status.st_mode))
		vec_push(&contents->own, (struct needed_file){ .path = path, .place = place });
	else
		add_lack(contents, "%s is left out, because it is a link or a special file", path);
	return 0;
}

/* What an earlier pack held is taken again only if it is needed. */
static int add_folder(struct pack_contents *contents, const char *path, const char *prefix,
		      struct error *error)
{
	struct dirent **entries;
	int count = scandir(path, &entries, NULL, alphasort), result = 0;

	if (count < 0)
		return fail(error, "cannot read %s: %m", path);
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		const char *place = pool_printf(&contents->pool, "%s%s", prefix, name);

		if (result == 0 && !text_equal(name, ".") && !text_equal(name, "..") &&
		    !text_equal(place, PACKED_FOLDER))
			result = add_entry(contents,
					   pool_printf(&contents->pool, "%s/%s", path, name), place,
					   error);
		free(entries[i]);
	}
	free(entries);
	return result;
}

int pack_contents_find(struct pack_contents *contents, struct dump *dump, struct error *error)
{
	static const struct filter everything = { .to = INT64_MAX };
	struct positions positions;

	*contents = (struct pack_contents){ 0 };
	view_set_filter(&dump->view, &everything);
	find_positions(&positions, &dump->view, dump->symbols);
	add_images(contents, &dump->view, &positions);
	if (dump->options->with_sources)
		add_sources(contents, dump, &positions);
	else if (access(pool_printf(&contents->pool, "%s/" PACKED_FOLDER "/sources",
				    dump->opened.folder),
			F_OK) == 0)
		add_lack(contents, "the source files in %s are left out; --sources keeps them",
			 dump->view.source->path);
	positions_free(&positions);
	return add_folder(contents, dump->opened.folder, "", error);
}

void pack_contents_free(struct pack_contents *contents)
{
	vec_free(&contents->needed);
	vec_free(&contents->own);
	vec_free(&contents->lacks);
	intern_free(&contents->places);
	sources_free(&contents->listings.sources);
	pool_free(&contents->pool);
}
