/*
 * libxml2 as this toolkit uses it: no network, no entities, bounded sizes, and names that match in
 * any letter case, since people type these files. A document owns its elements and their strings.
 * Whoever loads or creates one holds it by its root, and frees it with xml_free() or xml_finish().
 */
#pragma once

#include "util/buffer.h"
#include "util/error.h"
#include "util/pool.h"

#include <libxml/tree.h>

#define XML_FILE_MAX     (16 * MIB)
#define XML_ELEMENTS_MAX 200000

/*
 * Both return the root element, or NULL. With a `wrapper`, a fragment that has several top-level
 * elements is accepted, and appears inside a root of that name.
 */
xmlNode *xml_parse(struct slice text, const char *name, const char *wrapper, struct error *error);
xmlNode *xml_load(const char *path, const char *wrapper, struct error *error);

/* Loads a file whose root must be <`root`>. */
xmlNode *xml_load_as(const char *path, const char *root, struct error *error);

/* Frees the whole document. Accepts NULL. */
void xml_free(xmlNode *root);

/* Watches a parser's input for what would make it slow. It begins zeroed. */
struct xml_guard {
	size_t attributes; /* since the last < */
	char quote;        /* within a value */
	bool after_equals;
};

/* Returns why the parser should not be given the next bytes, or NULL. */
const char *xml_guard_check(struct xml_guard *guard, xmlParserCtxt *parser, struct slice next);

/* Words a complaint of libxml2's for the person who wrote the file. */
void xml_describe_error(const xmlError *problem, const char *name, struct error *error);

#define xml_foreach(child, parent)                                 \
	for (xmlNode *child = xmlFirstElementChild(parent); child; \
	     child = xmlNextElementSibling(child))

bool xml_is(const xmlNode *element, const char *name);

/*
 * Returns an attribute's value, which the document owns, or NULL. Surrounding space is trimmed in
 * the document itself, so an earlier result of xml_get_verbatim() may no longer be valid.
 */
const char *xml_get(const xmlNode *element, const char *name);

/* The same with its space, for a pattern. An empty one counts as absent. */
const char *xml_get_verbatim(const xmlNode *element, const char *name);

/* These leave `value` alone if the attribute is absent or empty. */
int xml_get_integer(const xmlNode *element, const char *name, int64_t least, int64_t most,
		    int64_t *value, struct error *error);
int xml_get_boolean(const xmlNode *element, const char *name, bool *value, struct error *error);

/* Puts the element's file and line before the error's cause. Returns -1. */
int xml_fail_at(const xmlNode *element, struct error *error);

xmlNode *xml_new(const char *root);
xmlNode *xml_add(xmlNode *parent, const char *name);

/* The value is copied and made printable. A NULL value sets nothing. */
void xml_set(xmlNode *element, const char *name, const char *value);
void xml_setf(xmlNode *element, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);
void xml_set_boolean(xmlNode *element, const char *name, bool value);

/* Appends the indented document to `out`, and frees it. */
void xml_finish(xmlNode *root, struct buffer *out);
