#include "gator-record/history/journal.h"

/* An entry begins with its event's kind, or with one of the other kinds plus this. */
#define OTHER_KINDS 32

/* Besides a stack's frames, the table takes about this much to find it again. */
#define STACK_OVERHEAD 48

void journal_drop_oldest(struct journal *journal)
{
	struct chunk *chunk = journal->oldest;

	journal->oldest = chunk->next;
	if (!journal->oldest)
		journal->newest = NULL;
	journal->closed_size -= sizeof(*chunk) + chunk->size;
	free(chunk);
}

void journal_free(struct journal *journal)
{
	while (journal->oldest)
		journal_drop_oldest(journal);
	buffer_free(&journal->open);
	buffer_free(&journal->scratch);
	intern_free(&journal->stacks);
}

void journal_close_chunk(struct journal *journal)
{
	size_t size = journal->open.size;

	if (!size)
		return;
	struct chunk *chunk = xreallocarray(NULL, sizeof(*chunk) + size, 1);

	*chunk = (struct chunk){ .latest = journal->latest, .size = size };
	memcpy(chunk->bytes, journal->open.data, size);
	if (journal->newest)
		journal->newest->next = chunk;
	else
		journal->oldest = chunk;
	journal->newest = chunk;
	journal->closed_size += sizeof(*chunk) + size;

	/* One long annotation must not take its room from all that follows. */
	if (size > 2 * journal->chunk_size)
		buffer_free(&journal->open);
	intern_free(&journal->stacks);
	journal->open.size = journal->stacks_size = 0;
	journal->previous = journal->latest = 0;
}

static void pack_slice(struct buffer *out, const void *data, size_t size)
{
	pack(out, (int64_t)size);
	buffer_add(out, data, size);
}

/* With its NUL, so that it can be used where it lies. NULL has none. */
static void pack_text(struct buffer *out, const char *text)
{
	pack_slice(out, text, text ? strlen(text) + 1 : 0);
}

static const char *unpack_text(struct cursor *in)
{
	struct slice text = unpack_string(in);

	return text.size ? text.data : NULL;
}

/* Neighbouring frames are mostly near each other, so each has only its distance from the last. */
static void spell_stack(struct journal *journal, const struct location *stack, size_t depth)
{
	char *start = buffer_reserve(&journal->scratch, 2 * depth * PACKED_MAX), *at = start;
	uint64_t previous = 0;

	for (size_t i = 0; i < depth; previous = stack[i++].offset)
		at = pack_at(pack_at(at, (int64_t)stack[i].image),
			     (int64_t)(stack[i].offset - previous));
	pack_slice(&journal->open, start, at - start);
}

void journal_unpack_stack(struct slice packed, location_list *frames, struct event *event)
{
	struct location frame = { 0 };

	frames->count = 0;
	for (struct cursor in = cursor_over(packed.data, packed.size); cursor_left(&in);) {
		frame.image = unpack(&in);
		frame.offset += unpack(&in);
		vec_push(frames, frame);
	}
	event->sample.stack = frames->items;
	event->sample.depth = frames->count;
}

bool journal_stack_is_in_kernel(struct slice packed)
{
	struct cursor in = cursor_over(packed.data, packed.size);

	return unpack(&in) == IMAGE_KERNEL;
}

static void pack_stack(struct journal *journal, const struct event *event)
{
	size_t known = intern_count(&journal->stacks);
	size_t size = event->sample.depth * sizeof(*event->sample.stack);
	uint32_t number = intern_bytes(&journal->stacks, event->sample.stack, size);

	pack(&journal->open, number);
	if (number < known)
		return;
	journal->stacks_size += size + STACK_OVERHEAD;
	spell_stack(journal, event->sample.stack, event->sample.depth);
}

static struct slice unpack_stack(struct journal_reader *reader)
{
	size_t number = unpack(&reader->in);

	if (number == reader->stacks.count)
		vec_push(&reader->stacks, unpack_string(&reader->in));
	return reader->stacks.items[number];
}

static void pack_fields(struct journal *journal, const struct event *event)
{
	struct buffer *out = &journal->open;

	switch (event->kind) {
	case EVENT_SAMPLE:
		pack(out, event->sample.pid - event->tid, event->sample.executable);
		pack_stack(journal, event);
		break;
	case EVENT_CHARGE:
		pack(out, event->sample.pid - event->tid, event->sample.executable,
		     event->sample.counter, event->sample.amount);
		pack_stack(journal, event);
		break;
	case EVENT_WAIT:
		pack(out, event->sample.reason);
		pack_stack(journal, event);
		break;
	case EVENT_WAKEUP:
		pack(out, event->sample.waker.kind, event->sample.waker.tid);
		pack_text(out, event->sample.waker.stranger);
		pack_stack(journal, event);
		break;
	case EVENT_SWITCH:
		pack(out, event->outgoing);
		break;
	case EVENT_THREAD:
		pack(out, event->thread.change, event->thread.pid, event->thread.image);
		pack_text(out, event->thread.name);
		break;
	case EVENT_COUNTER:
		pack(out, event->counter.index, event->counter.value);
		break;
	case EVENT_IDLE:
		pack(out, event->idle_state);
		break;
	case EVENT_LOSS:
		pack(out, event->loss.length, (int64_t)event->loss.lost,
		     (int64_t)event->loss.throttled);
		break;
	case EVENT_ANNOTATION:
		pack_text(out, event->annotation.text);
		break;
	case EVENT_STRANGER:
		pack_text(out, event->stranger);
		break;
	}
}

static void unpack_fields(struct journal_reader *reader, struct journal_entry *entry)
{
	struct cursor *in = &reader->in;
	struct event *event = &entry->event;

	switch (event->kind) {
	case EVENT_SAMPLE:
	case EVENT_CHARGE:
		event->sample.pid = event->tid + unpack32(in);
		event->sample.executable = unpack(in);
		if (event->kind == EVENT_CHARGE) {
			event->sample.counter = unpack(in);
			event->sample.amount = unpack(in);
		}
		entry->bytes = unpack_stack(reader);
		break;
	case EVENT_WAIT:
		event->sample.reason = unpack(in);
		entry->bytes = unpack_stack(reader);
		break;
	case EVENT_WAKEUP:
		event->sample.waker.kind = unpack(in);
		event->sample.waker.tid = unpack32(in);
		event->sample.waker.stranger = unpack_text(in);
		entry->bytes = unpack_stack(reader);
		break;
	case EVENT_SWITCH:
		event->outgoing = unpack(in);
		break;
	case EVENT_THREAD:
		event->thread.change = unpack(in);
		event->thread.pid = unpack32(in);
		event->thread.image = unpack(in);
		event->thread.name = unpack_text(in);
		break;
	case EVENT_COUNTER:
		event->counter.index = unpack(in);
		event->counter.value = unpack(in);
		break;
	case EVENT_IDLE:
		event->idle_state = unpack32(in);
		break;
	case EVENT_LOSS:
		event->loss.length = unpack(in);
		event->loss.lost = unpack(in);
		event->loss.throttled = unpack(in);
		break;
	case EVENT_ANNOTATION:
		event->annotation.text = unpack_text(in);
		break;
	case EVENT_STRANGER:
		event->stranger = unpack_text(in);
		break;
	}
}

static void end_entry(struct journal *journal, int64_t time, int64_t end)
{
	journal->previous = time;
	journal->latest = MAX(journal->latest, end);
	if (journal->open.size >= journal->chunk_size)
		journal_close_chunk(journal);
}

void journal_add_event(struct journal *journal, const struct event *event)
{
	pack(&journal->open, event->kind, event->time - journal->previous, event->core, event->tid);
	pack_fields(journal, event);
	end_entry(journal, event->time,
		  event->time + (event->kind == EVENT_LOSS ? event->loss.length : 0));
}

void journal_add_other(struct journal *journal, enum journal_kind kind, int64_t time,
		       int64_t number, struct slice bytes)
{
	pack(&journal->open, OTHER_KINDS + kind, time - journal->previous, number);
	pack_slice(&journal->open, bytes.data, bytes.size);
	end_entry(journal, time, time);
}

void journal_reader_start(struct journal_reader *reader, const struct chunk *chunk)
{
	reader->in = cursor_over(chunk->bytes, chunk->size);
	reader->time = 0;
	reader->stacks.count = 0;
}

bool journal_reader_next(struct journal_reader *reader, struct journal_entry *entry)
{
	struct cursor *in = &reader->in;

	if (!cursor_left(in))
		return false;
	int64_t code = unpack(in);

	reader->time += unpack_long(in);
	*entry = (struct journal_entry){ .event.time = reader->time };
	if (code >= OTHER_KINDS) {
		entry->kind = code - OTHER_KINDS;
		entry->number = unpack(in);
		entry->bytes = unpack_string(in);
		return true;
	}
	entry->event.kind = code;
	entry->event.core = unpack32(in);
	entry->event.tid = (int32_t)unpack_long(in);
	unpack_fields(reader, entry);
	return true;
}
