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

	maps_copy(&child, &maps);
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

/* Against a table with an entry for each address. */
static void overlaps(uint64_t seed)
{
	static const char *const paths[] = { "/a", "/b", "/c" };
	struct location model[96] = { 0 };
	struct maps maps = { 0 };

	for (int round = 0; round < 40; round++) {
		uint64_t start = random_below(&seed, 64), end = start + random_below(&seed, 24);
		struct mapping added = { .start = start,
					 .end = end,
					 .file_offset = random_below(&seed, 1000) };
		uint32_t image =
			maps_add(&maps, &namer,
				 (struct mapping_report){
					 .pid = 1, .mapping = added, .path = paths[round % 3] });

		for (uint64_t at = start; at < end; at++)
			model[at] = (struct location){ .image = image,
						       .offset = added.file_offset + at - start };
		for (uint64_t at = 0; at < ARRAY_SIZE(model); at++) {
			const struct mapping *found = maps_find(&maps, at);
			struct location got =
				found ? mapping_locate(found, at) : (struct location){ 0 };

			CHECK(got.image == model[at].image && got.offset == model[at].offset);
		}
	}
	maps_free(&maps);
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
