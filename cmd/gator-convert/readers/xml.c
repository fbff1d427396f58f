/*
 * XML logs, streamed. An element with a time is a record. Its fields are its attributes and its
 * children, and it takes its thread, core and unit from the elements around it if it has none.
 */
#include "xml/xml.h"
#include "gator-convert/readers/reader.h"
#include "gator-convert/record.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

#define DEPTH_MAX 64

struct element {
	struct buffer values[FIELDS], text;
	const struct time_unit *units[ROLES];
	bool has_children, has_records;
};

struct xml_log {
	struct log *log;
	xmlParserCtxt *parser;
	struct xml_guard guard;
	bool started, at_end;
	size_t depth;
	struct element stack[DEPTH_MAX];
	struct record record;
	struct word switch_name; /* of the elements that are switches for want of other meaning */
};

static struct slice value_of(const struct element *element, int role)
{
	return (struct slice){ .data = element->values[role].data,
			       .size = element->values[role].size };
}

static struct slice text_of(const struct element *element)
{
	return slice_trim((struct slice){ .data = element->text.data, .size = element->text.size });
}

static bool has_identity(const struct element *element)
{
	for (int role = ROLE_TID; role <= ROLE_NAME; role++)
		if (element->values[role].size)
			return true;
	return false;
}

static void set_value(struct element *element, struct field_name name, struct slice value)
{
	value = slice_trim(value);
	if (!name.role || element->values[name.role].size)
		return;
	buffer_add(&element->values[name.role], value.data, value.size);
	if (name.role < ROLES)
		element->units[name.role] = name.unit;
}

static void stop(struct xml_log *xml)
{
	log_fail(xml->log);
	xmlStopParser(xml->parser);
}

static void start_element(void *self, const xmlChar *name, const xmlChar *prefix,
			  const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
			  int attribute_count, int defaulted, const xmlChar **attributes)
{
	struct xml_log *xml = self;
	const struct options *options = xml->log->options;

	(void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)defaulted;
	xml->log->line = xmlSAX2GetLineNumber(xml->parser);
	if (xml->depth + 1 == DEPTH_MAX) {
		error_set(&xml->log->error, "elements are nested beyond the limit of %d",
			  DEPTH_MAX - 2);
		stop(xml);
		return;
	}
	xml->stack[xml->depth].has_children = true;

	struct element *element = &xml->stack[++xml->depth];
	enum role own_role = field_name_parse(slice_of((const char *)name)).role;

	for (size_t i = 0; i < ROLES + options->counters.count; i++)
		element->values[i].size = 0;
	element->text.size = element->has_children = element->has_records = 0;
	for (const char **at = (const char **)attributes; attribute_count--; at += 5) {
		struct field_name field = options_field(options, slice_of(at[0]));

		/* As in <cpu id="1"> and <process id="7">. */
		if (field.role == ROLE_ID && (own_role == ROLE_CPU || own_role == ROLE_NAME))
			field.role = own_role == ROLE_CPU ? ROLE_CPU : ROLE_PID;
		if (field.role != ROLE_NAME || own_role != ROLE_CPU)
			set_value(element, field, slice_between(at[3], at[4]));
	}
}

static void add_text(void *self, const xmlChar *text, int size)
{
	struct xml_log *xml = self;
	struct element *element = &xml->stack[xml->depth];

	if (!element->has_children && element->text.size < LINE_MAX_BYTES)
		buffer_add(&element->text, text, size);
}

static void take_comment(void *self, const xmlChar *text)
{
	log_take_unit(((struct xml_log *)self)->log, slice_of((const char *)text));
}

static void gather(struct xml_log *xml)
{
	static const enum role inherited[] = { ROLE_CPU, ROLE_PID, ROLE_UNIT };
	static const enum role identity[] = { ROLE_TID, ROLE_TASK, ROLE_ID, ROLE_NAME };
	const struct element *element = &xml->stack[xml->depth];
	struct record *record = &xml->record;

	for (size_t i = 0; i < ROLES + xml->log->options->counters.count; i++)
		record->fields[i] = value_of(element, (int)i);
	memcpy(record->units, element->units, sizeof(record->units));
	record_settle(record);
	for (size_t depth = xml->depth; depth-- > 1;) {
		/* The root's name and id are the log's own. */
		bool lacks_thread = depth > 2 && !record->fields[record_identity(record)].size;

		for (size_t i = 0; lacks_thread && i < ARRAY_SIZE(identity); i++)
			record->fields[identity[i]] = value_of(&xml->stack[depth], identity[i]);
		array_foreach(role, inherited)
			if (!record->fields[*role].size)
				record->fields[*role] = value_of(&xml->stack[depth], *role);
	}
	if (!record->units[ROLE_TIME])
		record->units[ROLE_TIME] = time_unit_named(record->fields[ROLE_UNIT]);
}

/* A name of no meaning, such as <event> or <row>, is a switch unless those have their own. */
static int name_event(struct xml_log *xml, struct slice name)
{
	struct log *log = xml->log;
	struct slice *fields = xml->record.fields;
	struct meaning meaning = meaning_of(name);
	enum action action = meaning.action;
	struct word word = word_of(name);

	log->has_actions |= action == ACTION_IN;
	if (action == ACTION_MARKER && !fields[ROLE_MARKER].size) {
		fields[ROLE_MARKER] = fields[ROLE_NAME].size ? fields[ROLE_NAME]
							     : text_of(&xml->stack[xml->depth]);
		fields[ROLE_NAME].size = 0;
	}
	if (fields[ROLE_EVENT].size || (!action && !fields[record_identity(&xml->record)].size))
		return 0;
	log->has_bare_switches |= !action && !meaning.news;
	if (action || (log->trial && log->trial->has_actions) ||
	    (meaning.news && (!log->trial || log->trial->has_bare_switches)))
		fields[ROLE_EVENT] = name;
	else if (!*xml->switch_name.text || text_equal(xml->switch_name.text, word.text))
		xml->switch_name = word;
	else
		return fail(&log->error, "both <%s> and <%s> could be the switches",
			    xml->switch_name.text, word.text);
	return 0;
}

static void take_record(struct xml_log *xml, struct slice name)
{
	gather(xml);
	if (name_event(xml, name) < 0) {
		error_set_remedy(&xml->log->error,
				 "name them <switch>, or give each an event attribute");
		stop(xml);
	} else if (!record_has_content(&xml->record, xml->log->options)) {
		log_other(xml->log, name);
	} else if (record_take(xml->log, &xml->record) == 0) {
		record_describe(xml->log, &xml->record);
	}
}

/* An element with a role and only text is a field of its parent. <idle/> is a true flag. */
static bool take_field(struct xml_log *xml, struct slice name)
{
	struct element *element = &xml->stack[xml->depth], *parent = element - 1;
	struct field_name field = options_field(xml->log->options, name);
	struct slice text = text_of(element);

	if (field.role == ROLE_IDLE && !text.size)
		text = slice_of("1");
	if (!field.role || element->has_children || !text.size)
		return false;
	if (!field.unit)
		field.unit = time_unit_named(value_of(element, ROLE_UNIT));

	bool is_second_time = field.role == ROLE_TIME && parent->values[ROLE_TIME].size &&
			      !field.unit == !parent->units[ROLE_TIME];

	if (is_second_time || (field.role == ROLE_IDLE && parent->has_records)) {
		error_set(&xml->log->error, "<%.*s> is not inside a record of its own",
			  SLICE_SHOWN(name));
		log_bad(xml->log);
	}
	if (field.role == ROLE_TASK)
		set_value(parent, (struct field_name){ .role = ROLE_TID },
			  value_of(element, ROLE_ID));
	set_value(parent, field, text);
	return true;
}

/* An element with a thread and no time names it, is part of a record, or is at fault. */
static void take_timeless(struct xml_log *xml, struct slice name)
{
	struct element *element = &xml->stack[xml->depth];
	struct slice *fields = xml->record.fields;
	bool is_task = field_name_parse(name).role == ROLE_TASK;
	const struct time_unit *unit = time_unit_named(value_of(element, ROLE_UNIT));

	/* As in <meta unit="ms"/>. */
	if (unit && !xml->log->records && !has_identity(element))
		xml->log->time.stated = unit;
	gather(xml);
	if (xml->depth > 3 && is_task && !element->has_records)
		for (int role = ROLE_TID; role <= ROLE_NAME; role++)
			set_value(element - 1, (struct field_name){ .role = role },
				  value_of(element, role));
	if (xml->depth <= 2 || record_take_name(xml->log, &xml->record))
		return;
	if (element->has_records || !element->values[ROLE_TID].size || is_task)
		return;
	error_set(&xml->log->error, "<%.*s> of thread %.*s has no time", SLICE_SHOWN(name),
		  SLICE_SHOWN(fields[ROLE_TID]));
	log_bad(xml->log);
}

/* As in <event tid="5">100</event>, <idle>100</idle> and <thread time="100">5</thread>. */
static void take_text(struct element *element, struct slice name)
{
	struct slice text = text_of(element);

	if (!text.size || element->has_children)
		return;

	int role = field_name_parse(name).role;

	if (!element->values[ROLE_TIME].size) {
		bool is_idle_time = role == ROLE_IDLE && idle_flag_named(text) < 0;

		if ((is_idle_time || element->values[ROLE_TID].size) && is_timestamp(text))
			set_value(element, (struct field_name){ .role = ROLE_TIME }, text);
	} else if (!has_identity(element)) {
		bool is_id = is_timestamp(text) || is_idle_task_name(text);

		if (role == ROLE_TASK || role == ROLE_TID || (role == ROLE_EVENT && is_id))
			set_value(element, (struct field_name){ .role = ROLE_TASK }, text);
	}
}

static void end_element(void *self, const xmlChar *local_name, const xmlChar *prefix,
			const xmlChar *uri)
{
	struct xml_log *xml = self;
	struct element *element = &xml->stack[xml->depth];
	struct slice name = slice_of((const char *)local_name);

	(void)prefix, (void)uri;
	take_text(element, name);

	bool has_time = element->values[ROLE_TIME].size || element->values[ROLE_FROM].size;
	bool is_record = has_time && !element->has_records;

	if (is_record)
		take_record(xml, name);
	else if (!take_field(xml, name))
		take_timeless(xml, name);
	element[-1].has_records |= is_record || element->has_records;
	xml->depth--;
	if (xml->log->failed)
		xmlStopParser(xml->parser);
}

/* A log that was cut short has its last element unfinished, and nothing else wrong. */
static void note_problem(void *self, xmlError *problem)
{
	struct xml_log *xml = self;
	struct log *log = xml->log;

	/* libxml2 would go on, and copy the comment again for each further pair of hyphens. */
	if (problem->code == XML_ERR_HYPHEN_IN_COMMENT)
		xmlStopParser(xml->parser);
	if (problem->level < XML_ERR_FATAL || log->failed || !xml->started)
		return;
	xml->started = false;
	if (xml->at_end && log->records) {
		log_warn(log, "the XML is cut short after this line");
		return;
	}
	xml_describe_error(problem, log->name, &log->error);
	log->failed = true;
}

/* Heeds the comments that come before it. */
static const char *first_element(struct log *log, struct slice text)
{
	for (const char *at; (at = slice_find(text, "<")) && at + 1 < slice_end(text);) {
		text = slice_between(at + 1, slice_end(text));
		if (is_letter(*text.data))
			return at;
		at = slice_starts_with(text, "!--") ? slice_find(text, "-->") : NULL;
		if (!at)
			continue;
		log_take_unit(log, slice_between(text.data, at));
		text = slice_between(at, slice_end(text));
	}
	return slice_end(text);
}

static void feed(struct xml_log *xml, struct slice bytes)
{
	const char *excess = xml_guard_check(&xml->guard, xml->parser, bytes);

	if (!excess) {
		xmlParseChunk(xml->parser, bytes.data, (int)bytes.size, false);
	} else if (!xml->log->failed) {
		error_set(&xml->log->error, "%s: %s", xml->log->name, excess);
		xml->log->failed = true;
	}
}

/*
 * A root of our own lets a log have none. Of the prolog only the declaration and the line ends are
 * passed on, so no entity can be defined.
 */
static struct slice take_prolog(struct xml_log *xml, struct slice bytes)
{
	struct slice prolog = slice_between(bytes.data, first_element(xml->log, bytes)),
		     rest = slice_trim(prolog);
	const char *end = slice_starts_with(rest, "<?xml") ? slice_find(rest, "?>") : NULL;

	xml->started = true;
	if (slice_find(prolog, "<!ENTITY")) {
		error_set(&xml->log->error, "%s: entity declarations are not accepted",
			  xml->log->name);
		xml->log->failed = true;
	}
	if (end && !slice_find(rest, "-16"))
		feed(xml, slice_between(rest.data, end + 2));
	feed(xml, slice_of("<gator-convert>"));
	for (size_t i = 0; i < prolog.size; i++)
		if (prolog.data[i] == '\n')
			feed(xml, slice_of("\n"));
	return slice_from(bytes, prolog.size);
}

static void take_block(void *self, struct slice bytes)
{
	struct xml_log *xml = self;

	if (!bytes.size) {
		xml->at_end = true;
		xmlParseChunk(xml->parser, "</gator-convert>", strlen("</gator-convert>"), true);
		return;
	}
	if (!xml->started)
		bytes = take_prolog(xml, bytes);
	if (!xml->log->failed)
		feed(xml, bytes);
}

static void *open_xml(struct log *log, const struct format *format)
{
	xmlSAXHandler handler = { .initialized = XML_SAX2_MAGIC,
				  .startElementNs = start_element,
				  .endElementNs = end_element,
				  .characters = add_text,
				  .cdataBlock = add_text,
				  .comment = take_comment,
				  .serror = (xmlStructuredErrorFunc)note_problem };
	struct xml_log *xml = xzalloc(1, sizeof(*xml));

	(void)format;
	xml->log = log;
	log->line = 1;
	xml->parser = xallocated(xmlCreatePushParserCtxt(&handler, xml, NULL, 0, NULL));

	/* Only the five predefined entities exist, and without this "&amp;" would stay escaped. */
	xmlCtxtUseOptions(xml->parser, XML_PARSE_NONET | XML_PARSE_NOENT);
	return xml;
}

static void close_xml(void *self)
{
	struct xml_log *xml = self;

	array_foreach(element, xml->stack) {
		array_foreach(value, element->values)
			buffer_free(value);
		buffer_free(&element->text);
	}
	xmlFreeParserCtxt(xml->parser);
	free(xml);
}

const struct reader xml_reader = { .open = open_xml, .close = close_xml, .block = take_block };
