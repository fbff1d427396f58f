#include "apc/meta.h"

#include "apc/protocol.h"
#include "util/text.h"

void meta_init(struct capture_meta *meta)
{
	*meta = (struct capture_meta){
		.protocol = APC_PROTOCOL,
		.target = "",
		.cores = 1,
		.duration_ns = -1,
		.data_size = -1,
	};
	settings_init(&meta->settings);
}

void meta_free(struct capture_meta *meta)
{
	vec_free(&meta->counters);
	vec_free(&meta->attributes);
	vec_free(&meta->core_names);
	vec_free(&meta->losses);
	vec_free(&meta->images);
	vec_free(&meta->skipped_counters);
	vec_free(&meta->notes);
	vec_free(&meta->flaws);
	settings_free(&meta->settings);
	pool_free(&meta->pool);
}

uint32_t meta_add_counter(struct capture_meta *meta, const struct capture_counter *counter)
{
	uint32_t index = meta->counters.count;

	vec_push(&meta->counters, *counter)->key = (int32_t)(KEY_FIRST_COUNTER + index);
	return index;
}

void meta_add_attribute(struct capture_meta *meta, struct slice key, struct slice value)
{
	struct capture_attribute attribute = {
		.key = pool_copy(&meta->pool, key.data, key.size),
		.value = pool_copy(&meta->pool, value.data, value.size),
	};

	vec_push(&meta->attributes, attribute);
}

const char *meta_attribute(const struct capture_meta *meta, const char *key)
{
	vec_foreach(attribute, &meta->attributes)
		if (text_equal(attribute->key, key))
			return attribute->value;
	return NULL;
}

const char *meta_note(struct capture_meta *meta, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	const char *text = pool_vprintf(&meta->pool, format, arguments);
	va_end(arguments);
	vec_foreach(note, &meta->notes)
		if (text_equal(*note, text))
			return *note;
	vec_push(&meta->notes, text);
	return text;
}

void meta_add_flaw(struct capture_meta *meta, const char *note)
{
	vec_foreach(flaw, &meta->flaws)
		if (*flaw == note)
			return;
	vec_push(&meta->flaws, note);
}

void meta_count_loss(struct capture_meta *meta, const struct event *loss)
{
	struct core_losses *losses = vec_at(&meta->losses, MAX(loss->core, 0));

	losses->lost += loss->loss.lost;
	losses->throttled += loss->loss.throttled;
}

struct core_losses meta_total_losses(const struct capture_meta *meta)
{
	struct core_losses total = { 0 };

	vec_foreach(core, &meta->losses) {
		total.lost += core->lost;
		total.throttled += core->throttled;
	}
	return total;
}
