#include "gator-dump/analysis/validity.h"

#include "util/signals.h"
#include "util/text.h"

#include <math.h>

/* How much of a run may be lost, or be impossible to pair. */
#define TOLERATED_SHARE 0.05

/* Fewer samples than this may fall in an image in one run, and miss it in the next, by chance. */
#define CHANCE_SAMPLES 10

/* Two runs may fall either side of what counts as too few samples, and still be alike. */
#define TOLERATED_COVERAGE 0.9

#define add_flaw(validity, ...) \
	vec_push(&(validity)->flaws, pool_printf(&(validity)->pool, __VA_ARGS__))

static bool has_crashed(const struct run *run)
{
	return run->exit_signal || run->exit_status > SHELL_SIGNAL_BASE;
}

static void check_ending(struct validity *validity, const struct run *run)
{
	if (run->stop_reason == STOP_BUFFER_FULL)
		add_flaw(validity, "%s was cut short by a full buffer", run->path);
	else if (run->stop_reason == STOP_ERROR)
		add_flaw(validity, "%s was cut short by an error", run->path);
	else if (run->stop_reason == STOP_SIGNAL && run->scope == SCOPE_COMMAND)
		add_flaw(validity, "%s was cut short by a signal to the recorder", run->path);
	else if ((run->lacks_start || run->stop_reason == STOP_SNAPSHOT) &&
		 run->scope == SCOPE_COMMAND)
		add_flaw(validity, "%s is a snapshot of only part of its command's run", run->path);
	else if (!run->is_complete)
		add_flaw(validity, "%s is incomplete", run->path);
	else if (run->exit_signal)
		add_flaw(validity, "the command of %s was killed by %s", run->path,
			 format_signal(run->exit_signal).text);
	else if (has_crashed(run))
		add_flaw(validity,
			 "the command of %s exited with status %d, which is how a shell reports %s",
			 run->path, run->exit_status,
			 format_signal(run->exit_status - SHELL_SIGNAL_BASE).text);
}

static void check_losses(struct validity *validity, const struct run *run)
{
	if (run->lost_share > TOLERATED_SHARE)
		add_flaw(validity, "%s lost %.1f%% of its records", run->path,
			 100 * run->lost_share);
	else if (run->unknown_share > TOLERATED_SHARE)
		add_flaw(validity, "%s does not know what ran for %.1f%% of the time", run->path,
			 100 * run->unknown_share);
	else if (run->has_stray_charges)
		add_flaw(validity, "in %s, the events by function do not add up to those counted",
			 run->path);
}

/* Each of the checks on two runs says what `run` lacks beside `other`, and is made both ways. */

static void check_same_ending(struct validity *validity, const struct run *run,
			      const struct run *other)
{
	if (run->stop_reason == STOP_DURATION && other->stop_reason == STOP_EXIT)
		add_flaw(validity, "%s was cut short by its duration, but %s ran to the end",
			 run->path, other->path);
	if (other->exit_status >= 0 && run->exit_status > other->exit_status && !has_crashed(run))
		add_flaw(validity,
			 "the command of %s exited with status %d, but that of %s with %d",
			 run->path, run->exit_status, other->path, other->exit_status);
}

/* The share of the running time that the samples account for. NAN if that is not known. */
static double coverage_of(const struct run *run)
{
	double due = run->running * run->rate;

	return due > 0 ? fmin((double)run->samples / due, 1) : NAN;
}

/* Without the kernel, samples are meant to miss a growth in system calls. The time shows that. */
static void check_coverage(struct validity *validity, const struct run *run,
			   const struct run *other)
{
	if (run->is_undersampled && !run->lacks_kernel &&
	    coverage_of(run) < TOLERATED_COVERAGE * coverage_of(other) && !other->is_undersampled)
		add_flaw(
			validity,
			"the samples of %s cover %.0f%% of its running time, but those of %s %.0f%%",
			run->path, 100 * coverage_of(run), other->path, 100 * coverage_of(other));
}

static void check_same_sampling(struct validity *validity, const struct run *run,
				const struct run *other)
{
	if (!other->is_sampled)
		return;
	if (!run->is_sampled)
		add_flaw(validity, "%s was not sampled, but %s was", run->path, other->path);
	else if (run->trigger && strcmp(run->trigger, other->trigger ? other->trigger : "") > 0)
		add_flaw(validity, "a sample of %s stands for %s, but one of %s for %s", run->path,
			 run->trigger, other->path, other->trigger ? other->trigger : "time");
	else if (run->lacks_stacks && !other->lacks_stacks)
		add_flaw(validity, "%s has no call stacks, but %s has", run->path, other->path);
	else if (run->lacks_kernel && !other->lacks_kernel)
		add_flaw(validity, "%s leaves out the kernel, but %s does not", run->path,
			 other->path);
	else
		check_coverage(validity, run, other);
}

/* Some of a run's samples, and the image that has the most of them. */
struct portion {
	int64_t samples, most;
	const struct run_image *image;
};

static void portion_add(struct portion *portion, const struct run_image *image, int64_t samples)
{
	portion->samples += samples;
	if (samples > portion->most) {
		portion->most = samples;
		portion->image = image;
	}
}

static double portion_share(const struct portion *portion, const struct run *run)
{
	return portion->image ? (double)portion->samples / (double)run->own_samples : 0;
}

static struct unpaired_image *find_unpaired(const struct validity *validity, const char *name)
{
	vec_foreach(image, &validity->unpaired)
		if (text_equal(image->name, name))
			return image;
	return NULL;
}

static void add_unpaired(struct validity *validity, const struct run *run,
			 const struct run_image *image)
{
	struct unpaired_image *unpaired = find_unpaired(validity, image->name);
	double hidden = (double)image->unnamed_total * comparison_scale(validity->comparison, run);

	if (!unpaired)
		unpaired = vec_push(&validity->unpaired,
				    (struct unpaired_image){ .name = image->name });
	if (run->side == BEFORE)
		unpaired->hidden = MAX(unpaired->hidden, hidden);
}

static void check_names(struct validity *validity, const struct run *run, const struct run *other)
{
	struct portion unnamed = { 0 };

	vec_foreach(image, &run->images) {
		const struct run_image *twin = run_find_image(other, image->name);

		if (!twin || !image->unnamed_total ||
		    (text_equal(image->build, twin->build) && image->symbols == twin->symbols))
			continue;
		add_unpaired(validity, run, image);
		portion_add(&unnamed, image, image->unnamed);
	}

	double share = portion_share(&unnamed, run);

	if (!unnamed.image || share <= TOLERATED_SHARE)
		return;
	const struct run_image *twin = run_find_image(other, unnamed.image->name);
	bool has_names = !twin->unnamed || twin->symbols > unnamed.image->symbols;

	add_flaw(validity, "%.0f%% of the samples of %s have no names, most of them in %s, %s %s",
		 100 * share, run->path, twin->name,
		 has_names ? "which has symbols in" : "whose addresses are not those of",
		 other->path);
}

static struct portion find_exclusive(const struct run *run, const struct run *other)
{
	struct portion exclusive = { 0 };

	vec_foreach(image, &run->images)
		if ((double)image->samples >= CHANCE_SAMPLES * run->grain &&
		    !run_find_image(other, image->name))
			portion_add(&exclusive, image, image->samples);
	return exclusive;
}

/* An image that comes or goes is a change like any other. One for another is likely a new name. */
static void check_images(struct validity *validity, const struct run *before,
			 const struct run *after)
{
	struct portion gone = find_exclusive(before, after), come = find_exclusive(after, before);

	if (gone.image && come.image && portion_share(&gone, before) > TOLERATED_SHARE &&
	    portion_share(&come, after) > TOLERATED_SHARE)
		add_flaw(
			validity,
			"%s runs %s where %s runs %s, and functions are paired by their file's name",
			before->path, gone.image->name, after->path, come.image->name);
}

static void check_beside(struct validity *validity, const struct run *run, const struct run *other)
{
	check_same_ending(validity, run, other);
	check_same_sampling(validity, run, other);
	check_names(validity, run, other);
}

/* It stops at the first other run that shows a flaw, since the rest would mostly show the same. */
static void check_run(struct validity *validity, const struct run *run)
{
	check_ending(validity, run);
	check_losses(validity, run);

	size_t flaws = validity->flaws.count;

	vec_foreach(other, validity->comparison->runs) {
		if (other != run)
			check_beside(validity, run, other);
		if (run->side == BEFORE && other->side == AFTER)
			check_images(validity, run, other);
		if (validity->flaws.count > flaws)
			break;
	}
}

void validity_check(struct validity *validity, const struct comparison *comparison)
{
	*validity = (struct validity){ .comparison = comparison };
	vec_foreach(run, comparison->runs)
		check_run(validity, run);
}

void validity_free(struct validity *validity)
{
	vec_free(&validity->flaws);
	vec_free(&validity->unpaired);
	pool_free(&validity->pool);
}

bool validity_trusts(const struct validity *validity, const struct compared *row)
{
	const struct unpaired_image *image =
		row->function ? find_unpaired(validity, pairing_image(row->function)) : NULL;
	const struct spread *totals = row->quantities[QUANTITY_TOTAL];

	if (!image)
		return true;
	if (function_is_unnamed(row->function))
		return false;

	/* One that seems new may have been there without its name, unless it is far too large. */
	return totals[BEFORE].mean > 0 || totals[AFTER].mean > 2 * image->hidden;
}
