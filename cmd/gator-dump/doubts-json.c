#include "gator-dump/doubts-json.h"

#include "gator-dump/json.h"

static void add_if_known(struct buffer *out, const char *key, int64_t value, bool known)
{
	if (known)
		json_integer(out, key, value);
	else
		json_text(out, key, NULL);
}

static void add_doubt(struct buffer *out, const struct doubt *doubt)
{
	json_open(out, NULL, '{');
	json_text(out, "code", doubt_code_name(doubt->code));
	json_text(out, "text", doubt->text);
	json_text(out, "remedy", doubt->remedy);
	json_open(out, "touches", '[');
	for (int kind = 0; kind < FIGURE_KINDS; kind++)
		if (doubt_touches(doubt) & (1U << kind))
			json_text(out, NULL, figure_names[kind]);
	json_close(out, ']');
	add_if_known(out, "from_ns", doubt->from, doubt->to);
	add_if_known(out, "to_ns", doubt->to, doubt->to);
	add_if_known(out, "core", doubt->core, doubt->has_core);
	json_text(out, "image", doubt->image);
	json_text(out, "counter", doubt->counter);
	json_close(out, '}');
}

void doubts_to_json(struct buffer *out, const char *key, const struct doubts *doubts)
{
	json_open(out, key, '[');
	vec_foreach(doubt, &doubts->all)
		add_doubt(out, doubt);
	json_close(out, ']');
}
