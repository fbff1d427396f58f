#include "gator-dump/analysis/call-tree.h"

struct builder {
	call_tree nodes;       /* in order of discovery */
	struct idmap children; /* by parent and thread or function: a node's number, plus one */
};

static uint32_t add_weight(struct builder *builder, struct call_node child, int64_t weight)
{
	uint32_t id = child.function ? child.function->index : child.thread->index;
	struct idmap_slot *slot = idmap_put(&builder->children, id_pair(child.parent, id));

	if (!slot->index) {
		if (child.parent != NO_PARENT)
			child.depth = builder->nodes.items[child.parent].depth + 1;
		vec_push(&builder->nodes, child);
		slot->index = builder->nodes.count;
	}
	builder->nodes.items[slot->index - 1].total += weight;
	return slot->index - 1;
}

static void add_path(struct builder *builder, const struct path_tally *tally,
		     const path_frames *frames, bool inverted)
{
	const struct thread *thread = tally->thread;
	uint32_t node = add_weight(
		builder, (struct call_node){ .thread = thread->leader, .parent = NO_PARENT },
		tally->weight);

	node = add_weight(builder, (struct call_node){ .thread = thread, .parent = node },
			  tally->weight);
	for (size_t i = 0; i < frames->count; i++) {
		size_t frame = inverted ? i : frames->count - 1 - i;

		node = add_weight(builder,
				  (struct call_node){ .thread = thread,
						      .function = frames->items[frame].function,
						      .parent = node },
				  tally->weight);
		builder->nodes.items[node].inlining |= inlining_of(&frames->items[frame]);
		if (frame == 0)
			builder->nodes.items[node].self += tally->weight;
	}
}

static int compare_siblings(const void *first, const void *second)
{
	const struct call_node *a = *(struct call_node *const *)first;
	const struct call_node *b = *(struct call_node *const *)second;

	if (a->depth != b->depth)
		return COMPARE(a->depth, b->depth);
	return a->total != b->total ? COMPARE(b->total, a->total) : COMPARE(a, b);
}

/* Without recursion, since a capture decides how deep its stacks are. */
static void arrange(call_tree *tree, const call_tree *nodes)
{
	struct room {
		uint32_t size, place, next_child;
	} *rooms = xzalloc(nodes->count + 1, sizeof(*rooms));
	VEC(const struct call_node *) by_level = { 0 };
	uint32_t next_process = 0;

	for (size_t i = nodes->count; i-- > 0;) {
		rooms[i].size++;
		if (nodes->items[i].parent != NO_PARENT)
			rooms[nodes->items[i].parent].size += rooms[i].size;
		vec_push(&by_level, &nodes->items[i]);
	}
	vec_sort(&by_level, compare_siblings);
	vec_foreach(entry, &by_level) {
		struct call_node node = **entry;
		struct room *room = &rooms[*entry - nodes->items];
		bool is_process = node.parent == NO_PARENT;
		uint32_t *next = is_process ? &next_process : &rooms[node.parent].next_child;

		room->place = *next;
		room->next_child = *next + 1;
		*next += room->size;
		node.parent = is_process ? NO_PARENT : rooms[node.parent].place;
		*vec_at(tree, room->place) = node;
	}
	vec_free(&by_level);
	free(rooms);
}

void call_tree_build(call_tree *tree, const struct call_paths *paths, bool inverted)
{
	struct builder builder = { 0 };
	path_frames frames = { 0 };

	vec_foreach(tally, &paths->tallies) {
		call_paths_list(paths, tally->path, &frames);
		add_path(&builder, tally, &frames, inverted);
	}
	idmap_free(&builder.children);
	arrange(tree, &builder.nodes);
	vec_free(&builder.nodes);
	vec_free(&frames);
}
