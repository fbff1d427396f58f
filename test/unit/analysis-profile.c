/* Samples through the replay, into functions, call trees and comparisons. */
#include "story.h"

#include "gator-dump/analysis/call-tree.h"
#include "gator-dump/analysis/gate.h"

#define END INT64_MAX

/* The kernel's symbols need no file. */
enum { MAIN = 0x1000, WALK = 0x2000, HASH = 0x3000 };

static const char kernel_symbols[] = "1000 T main\n2000 T walk\n3000 T hash\n";
static const struct symbol_search nowhere;

/* The addresses go from the leaf outwards, and end with a zero. */
static void add_samples(struct story *story, int count, int64_t time, int32_t tid,
			const uint64_t *addresses)
{
	struct location stack[8];
	size_t depth = 0;

	for (; addresses[depth]; depth++)
		stack[depth] =
			(struct location){ .image = IMAGE_KERNEL, .offset = addresses[depth] };
	while (count--)
		add_sample(story, time, tid, stack, depth);
}

#define STACK(...) ((const uint64_t[]){ __VA_ARGS__, 0 })

static void begin_story(struct story *story, int hashes)
{
	story_begin(story, 1, 40 * MS);
	story->source.kernel_symbols = kernel_symbols;
	story->capture.facts.sample_rate = 1000;
	add_thread_event(story, 0, 1, THREAD_EXISTED, "one");
	add_thread_event(story, 0, 2, THREAD_EXISTED, "two");
	add_samples(story, hashes, 10 * MS, 1, STACK(HASH + 4, WALK + 8, MAIN + 8));
	add_samples(story, 2, 10 * MS, 1, STACK(HASH + 8, WALK + 16, MAIN + 8));
	add_samples(story, 4, 20 * MS, 1, STACK(WALK + 4, WALK + 8, WALK + 8, MAIN + 8));

	/* A leaf at the first byte of a function is in it, but a call that returns there is not. */
	add_samples(story, 1, 30 * MS, 2, STACK(HASH, HASH, MAIN + 8));
}

static void check_functions(struct story *story, int64_t from, int64_t to, const char *wanted)
{
	struct view *view = story_view(story, from, to);
	struct symbols *symbols = symbols_new(&story->source, &nowhere, &view->doubts, false);
	struct buffer got = { 0 };
	struct profile profile;
	function_counts counts;

	replay_for(view, profile_observer(&profile, view));
	profile_count_functions(&profile, symbols, true, &counts);
	vec_foreach(count, &counts)
		buffer_printf(&got, "%s %" PRId64 "/%" PRId64 ";", count->function->name,
			      count->self, count->total);
	CHECK_TEXT(buffer_text(&got), wanted);
	buffer_free(&got);
	vec_free(&counts);
	profile_free(&profile);
	symbols_free(symbols);
}

static void self_and_total(void)
{
	struct story story;

	begin_story(&story, 3);
	check_functions(&story, 0, END, "hash 6/6;walk 4/10;main 0/10;");
	check_functions(&story, 10 * MS, 20 * MS, "hash 5/5;main 0/5;walk 0/5;");
	check_functions(&story, 35 * MS, END, "");
	vec_push(&story.filter.tids, 2);
	check_functions(&story, 0, END, "hash 1/1;main 0/1;walk 0/1;");
	story_end(&story);
}

static void check_tree(const struct call_paths *paths, bool inverted, const char *wanted)
{
	struct buffer got = { 0 };
	call_tree tree = { 0 };

	call_tree_build(&tree, paths, inverted);
	vec_foreach(node, &tree)
		if (node->function)
			buffer_printf(&got, "%" PRIu32 ":%s %" PRId64 "/%" PRId64 ";",
				      node->depth - FIRST_FUNCTION_DEPTH, node->function->name,
				      node->self, node->total);
	CHECK_TEXT(buffer_text(&got), wanted);
	buffer_free(&got);
	vec_free(&tree);
}

static void trees(void)
{
	struct story story;
	struct profile profile;
	struct call_paths paths;

	begin_story(&story, 3);

	struct view *view = story_view(&story, 0, 30 * MS);
	struct symbols *symbols = symbols_new(&story.source, &nowhere, &view->doubts, false);

	replay_for(view, profile_observer(&profile, view));
	call_paths_build(&paths, &profile, symbols);
	CHECK(profile_tally_count(&profile) == 3 && paths.tallies.count == 2 && paths.total == 9);
	check_tree(&paths, false, "0:main 0/9;1:walk 0/9;2:hash 5/5;2:walk 0/4;3:walk 4/4;");
	check_tree(&paths, true,
		   "0:hash 5/5;1:walk 0/5;2:main 0/5;0:walk 4/4;1:walk 0/4;2:walk 0/4;3:main 0/4;");
	call_paths_free(&paths);
	profile_free(&profile);
	symbols_free(symbols);
	story_end(&story);
}

static void a_thread_is_where_it_was_interrupted(void)
{
	const struct location frames[] = { { .image = IMAGE_KERNEL, .offset = 100 },
					   { .image = IMAGE_KERNEL, .offset = 150 },
					   { .image = IMAGE_KERNEL, .offset = 200 },
					   { .image = IMAGE_UNKNOWN, .offset = 300 },
					   { .image = IMAGE_UNKNOWN, .offset = 400 } };
	struct stacks stacks = { 0 };
	struct buffer got = { 0 };
	uint32_t whole = stacks_add(&stacks, frames, 5, EMPTY_STACK);

	stack_foreach(frame, &stacks, whole)
		buffer_printf(&got, "%" PRIu64 ";", stack_location(&stacks, frame).offset);
	CHECK_TEXT(buffer_text(&got), "100;149;200;300;399;");
	CHECK(stacks_add(&stacks, frames, 4, stacks_add_callers(&stacks, frames + 4, 1)) == whole);
	buffer_free(&got);
	stacks_free(&stacks);
}

static enum finding finding_of(const struct comparison *comparison, size_t row, double threshold)
{
	struct gate gate;

	gate_judge(&gate, comparison, threshold);

	enum finding finding = gate.findings[row];

	gate_free(&gate);
	return finding;
}

static void comparing(void)
{
	struct comparison comparison;
	run_list runs = { 0 };

	for (enum side side = BEFORE; side < SIDES; side++) {
		struct story story;

		begin_story(&story, side == BEFORE ? 97 : 197);

		struct view *view = story_view(&story, 0, END);
		struct symbols *symbols =
			symbols_new(&story.source, &nowhere, &view->doubts, false);

		run_measure(vec_at(&runs, side), side, view, symbols, WITHOUT_PATHS);
		symbols_free(symbols);
		story_end(&story);
	}
	comparison_make(&comparison, &runs);

	const struct compared *hash = &comparison.rows.items[1];

	CHECK_TEXT(hash->name, "hash");
	CHECK(compared_mean(hash, QUANTITY_VALUE, BEFORE) == 100);
	CHECK(compared_mean(hash, QUANTITY_VALUE, AFTER) == 200);
	CHECK(finding_of(&comparison, 1, 0.99) == FOUND_REGRESSED);
	CHECK(finding_of(&comparison, 1, 1) == FOUND_NOTHING);
	comparison_free(&comparison);
	vec_foreach(run, &runs)
		run_free(run);
	vec_free(&runs);
}

int main(void)
{
	self_and_total();
	trees();
	a_thread_is_where_it_was_interrupted();
	comparing();
	return check_status();
}
