#include "catalogue/configuration.h"

#include "util/text.h"

#define REVISION        3
#define OLDEST_REVISION 2

static int read_entry(struct configuration *configuration, const xmlNode *element,
		      struct error *error)
{
	struct entry entry = { .counter = xml_get(element, "counter"),
			       .code = NO_EVENT_CODE,
			       .count = 0,
			       .title = xml_get(element, "title"),
			       .name = xml_get(element, "name"),
			       .metrics = xml_get(element, "metrics"),
			       .element = element };

	if (!entry.counter || !*entry.counter) {
		error_set(error, "<configuration> needs a counter attribute");
		return xml_fail_at(element, error);
	}
	if (xml_get_integer(element, "event", NO_EVENT_CODE, INT64_MAX, &entry.code, error) < 0 ||
	    xml_get_integer(element, "count", 0, INT64_MAX, &entry.count, error) < 0)
		return -1;
	vec_push(&configuration->entries, entry);
	return 0;
}

int configuration_load(struct configuration *configuration, const char *path, struct error *error)
{
	xmlNode *root = configuration->document = xml_load_as(path, "configurations", error);
	int64_t revision = REVISION;

	if (!root || xml_get_integer(root, "revision", 0, INT32_MAX, &revision, error) < 0)
		return -1;
	if (revision < OLDEST_REVISION) {
		error_set(error, "revision %" PRId64 " is too old to read", revision);
		error_set_remedy(error, "write a new file with gator-mkconfig");
		return xml_fail_at(root, error);
	}
	xml_foreach(child, root)
		if (xml_is(child, "configuration") && read_entry(configuration, child, error) < 0)
			return -1;
	return 0;
}

/* Attributes that mean nothing to us, such as cores, may matter to gatord. */
static void copy_other_attributes(const xmlNode *from, xmlNode *to, const char *const known[],
				  size_t known_count)
{
	if (!from)
		return;
	to->nsDef = xmlCopyNamespaceList(from->nsDef);
	for (const xmlAttr *attribute = from->properties; attribute; attribute = attribute->next) {
		const char *name = (const char *)attribute->name;

		if (text_choose(name, known, known_count) >= 0)
			continue;
		char *qualified = attribute->ns ? xasprintf("%s:%s", attribute->ns->prefix, name)
						: xstrdup(name);

		xml_set(to, qualified, xml_get(from, name));
		free(qualified);
	}
}

void configuration_format(const struct configuration *configuration, struct buffer *out)
{
	static const char *const of_root[] = { "revision" };
	static const char *const of_entry[] = { "counter", "event", "title",
						"name",    "count", "metrics" };
	xmlNode *root = xml_new("configurations");

	xml_setf(root, "revision", "%d", REVISION);
	copy_other_attributes(configuration->document, root, of_root, ARRAY_SIZE(of_root));
	vec_foreach(entry, &configuration->entries) {
		xmlNode *element = xml_add(root, "configuration");
		const char *as_written = entry->element ? xml_get(entry->element, "event") : NULL;

		xml_set(element, "counter", entry->counter);
		if (as_written)
			xml_set(element, "event", as_written);
		else if (entry->code != NO_EVENT_CODE)
			xml_setf(element, "event", "0x%02" PRIx64, entry->code);
		xml_set(element, "title", entry->title);
		xml_set(element, "name", entry->name);
		if (entry->count)
			xml_setf(element, "count", "%" PRId64, entry->count);
		xml_set(element, "metrics", entry->metrics);
		copy_other_attributes(entry->element, element, of_entry, ARRAY_SIZE(of_entry));
	}
	xml_finish(root, out);
}

void configuration_drop(struct configuration *configuration, struct entry *entry)
{
	struct entry *end = configuration->entries.items + --configuration->entries.count;

	memmove(entry, entry + 1, (end - entry) * sizeof(*entry));
}

void configuration_free(struct configuration *configuration)
{
	vec_free(&configuration->entries);
	xml_free(configuration->document);
	pool_free(&configuration->pool);
}
