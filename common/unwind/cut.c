#include "unwind/cut.h"

/* A few stacks are always cut, as in a thread's first instructions. So many deserve advice. */
#define MANY_CUTS    20
#define MANY_PERCENT 2

/* As captures and reports spell them. */
static const char *const cause_names[CUT_CAUSES] = {
	[CUT_STACK_SIZE] = "stack-size",
	[CUT_KERNEL_LIMIT] = "kernel-limit",
	[CUT_NO_TABLE] = "no-table",
	[CUT_BAD_TABLE] = "bad-table",
	[CUT_NO_FRAME_POINTER] = "no-frame-pointer",
	[CUT_GENERATED_CODE] = "generated-code",
	[CUT_FILE_UNREADABLE] = "file-unreadable",
	[CUT_NO_STACK] = "no-stack",
	[CUT_OTHER_STACK] = "other-stack",
	[CUT_UNKNOWN_CODE] = "unknown-code",
};

void cuts_add(struct cuts *cuts, struct walk_end end)
{
	if (end.cause != CUT_NONE)
		idmap_put(&cuts->counts, id_pair(end.cause, end.image))->index++;
}

void cuts_add_to_losses(struct cuts *cuts, struct walk_end end, const struct intern *images,
			struct losses *losses)
{
	if (end.cause == CUT_NONE)
		return;
	struct idmap_slot *place = idmap_put(&cuts->places, id_pair(end.cause, end.image));

	if (!place->index) {
		vec_push(&losses->cuts, (struct cut){ .cause = cause_names[end.cause],
						      .image = intern_get(images, end.image) });
		place->index = losses->cuts.count;
	}
	losses->cuts.items[place->index - 1].samples++;
	losses->cut_stacks++;
	cuts_add(cuts, end);
}

size_t cuts_take_commonest(struct cuts *cuts, uint64_t stacks, struct walk_end *end)
{
	struct idmap_slot commonest = { 0 };

	idmap_foreach(slot, &cuts->counts)
		if (slot->index > commonest.index)
			commonest = *slot;
	if (commonest.index < MANY_CUTS || 100 * (uint64_t)commonest.index < MANY_PERCENT * stacks)
		return 0;
	idmap_remove(&cuts->counts, commonest.key);
	*end = (struct walk_end){ .cause = commonest.key >> 32, .image = (uint32_t)commonest.key };
	return commonest.index;
}

void cuts_free(struct cuts *cuts)
{
	idmap_free(&cuts->counts);
	idmap_free(&cuts->places);
}
