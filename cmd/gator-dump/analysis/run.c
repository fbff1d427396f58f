#include "gator-dump/analysis/run.h"

#include "gator-dump/analysis/interrupts.h"
#include "gator-dump/analysis/series.h"
#include "gator-dump/analysis/usage.h"
#include "gator-dump/symbols/image.h"
#include "util/text.h"

#include <math.h>

struct run_image *run_find_image(const struct run *run, const char *name)
{
	vec_foreach(image, &run->images)
		if (text_equal(image->name, name))
			return image;
	return NULL;
}

static const char *recorded_build(const struct capture_facts *facts, const char *path)
{
	vec_foreach(image, &facts->images)
		if (text_equal(image->path, path))
			return image->build_id ? image->build_id : image->checksum;
	return NULL;
}

static struct run_image describe_image(struct run *run, const struct function *function,
				       const struct event_source *source, struct symbols *symbols)
{
	const struct capture_facts *facts = &source->capture->facts;
	uint32_t index = intern_find(source->images, function->path, strlen(function->path));
	struct run_image image = { .name = pairing_image(function), .symbols = -1 };
	const char *build = NULL;

	if (index == IMAGE_KERNEL) {
		/* The kernel moves at each boot. */
		build = facts->boot_id;
		image.symbols = *source->kernel_symbols && !source->lacks_kernel_symbols;
	} else if (index == IMAGE_UNKNOWN || image_is_jit_map(function->path)) {
		/* Such addresses mean nothing in any other capture. */
		build = pool_printf(&run->pool, "%s at %" PRId64, function->path,
				    facts->wall_clock);
	} else if (index != INTERN_NONE) {
		const struct elf_image *elf = symbols_elf(symbols, index);

		build = elf && *elf->code->build_id ? elf->code->build_id
						    : recorded_build(facts, function->path);
		image.symbols = elf ? (int64_t)elf->functions.count : -1;
	}
	image.build = pool_strdup(&run->pool, build ? build : "");
	return image;
}

static void add_images(struct run *run, const struct event_source *source, struct symbols *symbols)
{
	vec_foreach(entry, &run->functions) {
		const struct function *function = entry->count.function;
		struct run_image *image = run_find_image(run, pairing_image(function));

		if (!image)
			image = vec_push(&run->images,
					 describe_image(run, function, source, symbols));
		image->samples += entry->own_self;
		if (function_is_unnamed(function)) {
			image->unnamed += entry->own_self;
			image->unnamed_total += entry->own_total;
		}
	}
}

static const struct function *copy_function(struct pool *pool, const struct function *function)
{
	struct function copy = *function;

	copy.name = pool_strdup(pool, function->name);
	copy.image = pool_strdup(pool, function->image);
	copy.path = pool_strdup(pool, function->path);
	copy.file = pool_strdup(pool, function->file);
	copy.common_name = pool_strdup(pool, function->common_name);
	copy.linkage_name = pool_strdup(pool, function->linkage_name);
	return (const void *)pool_copy(pool, &copy, sizeof(copy));
}

/* Fills `by_index` with the counts of the profile's interrupts. The caller frees it. */
static void count_interrupts(const struct profile *profile, struct symbols *symbols,
			     function_counts *by_index)
{
	struct profile interrupts;
	function_counts counts;

	*by_index = (function_counts){ 0 };
	profile_select_interrupts(&interrupts, profile, symbols);
	profile_count_functions(&interrupts, symbols, false, &counts);
	vec_foreach(count, &counts)
		*vec_at(by_index, count->function->index) = *count;
	vec_free(&counts);
	profile_free(&interrupts);
}

static void add_functions(struct run *run, const struct profile *profile, struct symbols *symbols)
{
	function_counts counts, interrupts;

	profile_count_functions(profile, symbols, false, &counts);
	count_interrupts(profile, symbols, &interrupts);
	vec_foreach(count, &counts) {
		const struct function_count *others = vec_at(&interrupts, count->function->index);
		struct run_function entry = { .count = *count,
					      .own_self = count->self - others->self,
					      .own_total = count->total - others->total };

		entry.count.function = copy_function(&run->pool, count->function);
		vec_push(&run->functions, entry);
		run->samples += count->self;
		run->own_samples += entry.own_self;
	}
	vec_free(&interrupts);
	vec_free(&counts);
}

static void add_steps(struct run *run, const struct profile *profile, struct symbols *symbols)
{
	VEC(uint32_t) places = { 0 }; /* by a function's index, plus one */
	struct call_paths paths;

	vec_foreach(entry, &run->functions)
		*vec_at(&places, entry->count.function->index) = entry - run->functions.items + 1;
	call_paths_build(&paths, profile, symbols);
	for (uint32_t path = 1; path <= paths.steps.all.count; path++) {
		uint32_t place =
			*vec_at(&places, call_paths_innermost(&paths, path).function->index);

		vec_push(&run->steps,
			 (struct run_step){ .caller = call_paths_caller(&paths, path),
					    .function = place ? place - 1 : NO_RUN_FUNCTION });
	}
	vec_foreach(tally, &paths.tallies)
		if (!thread_is_idle(tally->thread) && tally->path != EMPTY_PATH)
			vec_at(&run->steps, tally->path - 1)->self += tally->weight;
	call_paths_free(&paths);
	vec_free(&places);
}

static void add_counters(struct run *run, const struct binning *binning)
{
	struct intern labels = { 0 };

	vec_foreach(entry, &binning->series) {
		const struct series *series = *entry;
		struct series_summary summary = series_summarise(binning, series);
		char *label = series_label(series);
		struct run_counter *counter = vec_at(&run->counters, intern_text(&labels, label));

		counter->label = pool_strdup(&run->pool, label);
		counter->units = pool_strdup(&run->pool, series_units(series));
		counter->is_total = !isnan(summary.total);
		counter->is_machine_wide = view_is_machine_wide(binning->view, series->counter);
		counter->value = counter->is_total ? counter->value + summary.total : summary.mean;
		counter->unrounded += summary.unrounded_total;
		free(label);
	}
	intern_free(&labels);
}

static bool is_sampled(const struct capture_facts *facts)
{
	if (facts->no_samples)
		return false;
	vec_foreach(counter, &facts->counters)
		if (counter->count)
			return true;
	return facts->sample_rate;
}

static bool has_stray_charges(const struct view *view)
{
	vec_foreach(doubt, &view->doubts.all)
		idmap_foreach(slot, &view->measure.charged)
			if (doubt->code == DOUBT_CHARGES && doubt->counter &&
			    text_equal(doubt->counter, view->facts->counters.items[slot->key].name))
				return true;
	return false;
}

/* After the replay, which may have met damage. */
static void add_circumstances(struct run *run, const struct view *view)
{
	const struct capture *capture = view->source->capture;
	const struct capture_facts *facts = view->facts;

	run->scope = facts->scope;
	run->rate = measure_is_samples(&view->measure) ? facts->sample_rate : 0;
	run->is_from_perf = facts_come_from_perf(facts);
	vec_foreach(counter, &facts->counters)
		if (counter->count && measure_is_samples(&view->measure))
			run->trigger =
				pool_printf(&run->pool, "%" PRId64 " of %s: %s", counter->count,
					    counter->style.title, counter->style.name);
	run->units = pool_strdup(&run->pool, measure_units(&view->measure));
	run->is_sampled = !measure_is_samples(&view->measure) || is_sampled(facts);
	run->lacks_stacks = !facts->no_settings && !capture->settings.call_stacks;
	run->lacks_stacks |= view->measure.time && !facts->has_wait_stacks;
	run->lacks_kernel = facts->no_kernel_samples;
	run->stop_reason = facts->stop_reason;
	run->lacks_start = facts->snapshot.start_ns > 0;
	run->exit_status = facts->exit_status;
	run->exit_signal = facts->exit_signal;
	run->is_complete = view_is_complete(view);
	run->is_undersampled = doubts_count(&view->doubts, DOUBT_UNSAMPLED);
	run->has_stray_charges = has_stray_charges(view);
}

static void add_losses(struct run *run, const struct view *view, const struct usage *usage)
{
	struct view_losses losses = view_losses(view);
	double lost = (double)losses.lost, unknown = (double)losses.unknown_ns;
	double kept = (double)usage->samples + (double)usage->switches;
	double known = (double)MAX(usage->busy_ns, 0) + (double)MAX(usage->idle_ns, 0);

	/* Not of every core's time, or a command that uses one of many could lose all of its own.
	 */
	if (unknown > 0)
		run->unknown_share = unknown / fmax(known + unknown, (double)view_length(view));

	/* The lost records are every thread's, so beside a few threads' they would seem many. */
	if (lost > 0 && !(unknown > 0 && filter_chooses_threads(view->filter)))
		run->lost_share = lost / (lost + kept);
}

void run_measure(struct run *run, enum side side, struct view *view, struct symbols *symbols,
		 enum run_detail detail)
{
	struct binning_options options = { .width = summary_bin_width(view) };
	struct binning binning;
	struct profile profile;
	struct usage usage;

	*run = (struct run){ .side = side };
	run->path = pool_strdup(&run->pool, view->source->path);
	replay_for(view, usage_observer(&usage, view), profile_observer(&profile, view),
		   binning_observer(&binning, view, options));
	run->running = usage.busy_ns < 0 ? NAN : (double)usage.busy_ns / NS_PER_SEC;
	run->grain = profile_grain(&profile);
	add_circumstances(run, view);
	add_losses(run, view, &usage);
	add_functions(run, &profile, symbols);
	if (detail == WITH_PATHS)
		add_steps(run, &profile, symbols);
	add_images(run, view->source, symbols);
	add_counters(run, &binning);
	binning_free(&binning);
	profile_free(&profile);
	usage_free(&usage);
}

void run_free(struct run *run)
{
	vec_free(&run->functions);
	vec_free(&run->steps);
	vec_free(&run->counters);
	vec_free(&run->images);
	pool_free(&run->pool);
}
