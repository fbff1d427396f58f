#include "catalogue/names.h"

#include "util/text.h"

#include <stdio.h>

struct name_key title_key(const char *title)
{
	struct name_key key = { "" };
	size_t size = 0;
	bool gap = false;

	for (; *title && size + 2 < sizeof(key.text); title++) {
		if (is_space(*title) || *title == '-' || *title == '_') {
			gap = true;
			continue;
		}
		if (gap && size && *title != ':' && key.text[size - 1] != ':')
			key.text[size++] = '_';
		key.text[size++] = is_letter(*title) ? (char)(*title | 0x20) : *title;
		gap = false;
	}
	return key;
}

/* Whether the first `size` characters name a cluster of cores, in gator 6 or later. */
static bool is_cluster(const char *key, size_t size)
{
	static const char *const prefixes[] = { "armv",       "arm_",  "other",   "perf_hardware",
						"${cluster}", "krait", "scorpion" };

	array_foreach(prefix, prefixes)
		if (text_starts_with(key, *prefix) && !memmem(key, size, "mali", 4))
			return true;
	return false;
}

struct name_key counter_name_key(const char *name)
{
	static const struct {
		const char *suffix, *old_name;
	} per_cluster[] = {
		{ "_switch", "linux_sched_switch" }, { "_irq", "linux_irq_irq" },
		{ "_softirq", "linux_irq_softirq" }, { "_freq", "linux_power_cpu_freq" },
		{ "_user", "linux_cpu_user" },       { "_system", "linux_cpu_system" },
	};
	struct name_key key = title_key(name);
	const char *last = strrchr(key.text, '_');

	array_foreach(renamed, per_cluster)
		if (last && text_equal(last, renamed->suffix) &&
		    is_cluster(key.text, last - key.text))
			return title_key(renamed->old_name);
	if (text_equal(key.text, "linux_meminfo_memused2"))
		return title_key("linux_meminfo_memused");
	if (text_starts_with(key.text, "armv") && is_digit(key.text[4]) && key.text[5] == '_')
		memmove(key.text + 3, key.text + 5, strlen(key.text + 5) + 1);
	return key;
}

bool counter_names_match(const char *a, const char *b)
{
	return text_equal(counter_name_key(a).text, counter_name_key(b).text);
}

size_t name_distance(const struct name_key *a, const struct name_key *b)
{
	size_t row[sizeof(b->text) + 1], length = strlen(b->text);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (const char *letter = a->text; *letter; letter++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t replaced = diagonal + (*letter != b->text[j - 1]);

			diagonal = row[j];
			row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}
