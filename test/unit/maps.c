/* A process's executable mappings. */
#include "perf/maps.h"
#include "check.h"

static struct intern images;
static const struct image_namer namer = { .images = &images };

/* As "path+offset". */
static const char *place(const struct maps *maps, uint64_t address)
{
	static char text[128];
	const struct mapping *mapping = maps_find(maps, address);

	if (!mapping)
		return "unmapped";
	struct location location = mapping_locate(mapping, address);

	snprintf(text, sizeof(text), "%s+%" PRIx64, intern_get(&images, location.image),
		 location.offset);
	return text;
}

static void listing(void)
{
	struct maps maps = { 0 }, child = { 0 };
	uint32_t first = maps_add_listing(&maps, &namer, 42, 42,
					  "1000-2000 r--p 00000000 08:01 11   /opt/data\n"
					  "2000-4000 r-xp 00001000 08:01 12   /opt/my app\n"
					  "not a mapping\n"
					  "5000-6000 rwxp 00000000 00:00 0\n"
					  "7000-8000 r-xp 00007000 00:00 0    [vdso]\n"
					  "9000-");

	CHECK_TEXT(intern_get(&images, first), "/opt/my app");
	CHECK_TEXT(place(&maps, 0x1fff), "unmapped");
	CHECK_TEXT(place(&maps, 0x2000), "/opt/my app+1000");
	CHECK_TEXT(place(&maps, 0x3fff), "/opt/my app+2fff");
	CHECK_TEXT(place(&maps, 0x4000), "unmapped");
	CHECK_TEXT(place(&maps, 0x5010), "/tmp/perf-42.map+5010");
	CHECK_TEXT(place(&maps, 0x7010), "[vdso]+10");
	CHECK_TEXT(place(&maps, 0x9000), "unmapped");

	maps_inherit(&child, &maps);
	maps_add(&child, &namer,
		 (struct mapping_report){ .pid = 43,
					  .mapping = { .start = 0x2000, .end = 0x3000 },
					  .path = "/opt/plugin" });
	CHECK_TEXT(place(&child, 0x2010), "/opt/plugin+10");
	CHECK_TEXT(place(&child, 0x3010), "/opt/my app+2010");
	CHECK_TEXT(place(&maps, 0x2010), "/opt/my app+1010");
	maps_free(&child);
	maps_free(&maps);
}

#define PROCESSES 4
#define ADDRESSES 400

struct modelled {
	struct maps maps;
	struct location at[ADDRESSES];
};

static void map_at_random(struct modelled *process, uint64_t *seed)
{
	static const char *const paths[] = { "/a", "/b", "/c" };
	uint64_t longest = random_below(seed, 10) ? 4 : 24;
	uint64_t start = random_below(seed, ADDRESSES - 24),
		 end = start + random_below(seed, longest);
	struct mapping added = { .start = start,
				 .end = end,
				 .file_offset = random_below(seed, 1000) };
	uint32_t image = maps_add(
		&process->maps, &namer,
		(struct mapping_report){ .pid = 1, .mapping = added, .path = paths[start % 3] });

	for (uint64_t at = start; at < end; at++)
		process->at[at] = (struct location){ .image = image,
						     .offset = added.file_offset + at - start };
}

static void check_against_model(const struct modelled *process)
{
	uint64_t mapped = 0;

	for (uint64_t at = 0; at < ADDRESSES; at++) {
		const struct mapping *found = maps_find(&process->maps, at);
		struct location got = found ? mapping_locate(found, at) : (struct location){ 0 };

		CHECK(got.image == process->at[at].image && got.offset == process->at[at].offset);
		mapped += found != NULL;
	}
	for (const struct mapping *each = NULL; (each = maps_next(&process->maps, each));)
		mapped -= each->end - each->start;
	CHECK(mapped == 0);
}

/* Processes that map over what they have, and fork, against a table with an entry for each address.
 */
static void overlaps(uint64_t seed)
{
	struct modelled processes[PROCESSES] = { 0 };
	bool has_shared = false;

	for (int round = 0; round < 30; round++) {
		struct modelled *parent = &processes[random_below(&seed, PROCESSES)];
		struct modelled *child = &processes[random_below(&seed, PROCESSES)];

		for (int i = 0; i < 30; i++)
			map_at_random(parent, &seed);
		if (child != parent) {
			maps_free(&child->maps);
			maps_inherit(&child->maps, &parent->maps);
			memcpy(child->at, parent->at, sizeof(child->at));
			has_shared |= child->maps.shared != NULL;
		}
		array_foreach(process, processes)
			check_against_model(process);
	}
	CHECK(has_shared);
	array_foreach(process, processes)
		maps_free(&process->maps);
}

int main(void)
{
	images_init(&images);
	listing();
	for (uint64_t seed = 1; seed <= 50; seed++)
		overlaps(seed);
	CHECK(image_is_jit_map("/tmp/perf-42.map"));
	CHECK(!image_is_jit_map("/tmp/perf-42/other.map"));
	intern_free(&images);
	return check_status();
}
