/* Reading and building elements. */
#include "util/number.h"
#include "util/text.h"
#include "xml/xml.h"

void xml_free(xmlNode *root)
{
	if (root)
		xmlFreeDoc(root->doc);
}

bool xml_is(const xmlNode *element, const char *name)
{
	return text_equal_nocase((const char *)element->name, name);
}

static const char *trimmed_value(xmlNode *value)
{
	const char *text = value && value->content ? (const char *)value->content : "";

	if (*text && (is_space(*text) || is_space(text[strlen(text) - 1]))) {
		char *copy = xstrdup(text);

		xmlNodeSetContent(value, (const xmlChar *)text_trim(copy));
		free(copy);
		return (const char *)value->content;
	}
	return text;
}

static const xmlAttr *find_attribute(const xmlNode *element, const char *name)
{
	const xmlAttr *attribute = element->properties;

	while (attribute && !text_equal_nocase((const char *)attribute->name, name))
		attribute = attribute->next;
	return attribute;
}

const char *xml_get(const xmlNode *element, const char *name)
{
	const xmlAttr *attribute = find_attribute(element, name);

	return attribute ? trimmed_value(attribute->children) : NULL;
}

const char *xml_get_verbatim(const xmlNode *element, const char *name)
{
	const xmlAttr *attribute = find_attribute(element, name);
	const xmlChar *text =
		attribute && attribute->children ? attribute->children->content : NULL;

	return text && *text ? (const char *)text : NULL;
}

int xml_fail_at(const xmlNode *element, struct error *error)
{
	return fail_at(error, "%s:%ld", element->doc->URL, xmlGetLineNo(element));
}

int xml_get_integer(const xmlNode *element, const char *name, int64_t least, int64_t most,
		    int64_t *value, struct error *error)
{
	const char *text = xml_get(element, name);

	if (!text || !*text || parse_integer(text, least, most, value))
		return 0;
	error_set(error, "%s=\"%s\" is not a whole number from %" PRId64 " to %" PRId64, name, text,
		  least, most);
	return xml_fail_at(element, error);
}

int xml_get_boolean(const xmlNode *element, const char *name, bool *value, struct error *error)
{
	const char *text = xml_get(element, name);

	if (!text || !*text || parse_boolean(text, value))
		return 0;
	error_set(error, "%s=\"%s\" is neither yes nor no", name, text);
	return xml_fail_at(element, error);
}

xmlNode *xml_new(const char *root_name)
{
	xmlDoc *document = xallocated(xmlNewDoc((const xmlChar *)"1.0"));
	xmlNode *root = xallocated(xmlNewDocNode(document, NULL, (const xmlChar *)root_name, NULL));

	xmlDocSetRootElement(document, root);
	return root;
}

xmlNode *xml_add(xmlNode *parent, const char *name)
{
	return xallocated(xmlNewChild(parent, NULL, (const xmlChar *)name, NULL));
}

void xml_set(xmlNode *element, const char *name, const char *value)
{
	struct buffer printable = { 0 };

	if (!value)
		return;
	text_add_printable(&printable, value);
	xallocated(xmlSetProp(element, (const xmlChar *)name, (xmlChar *)buffer_text(&printable)));
	buffer_free(&printable);
}

void xml_setf(xmlNode *element, const char *name, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *value = xvasprintf(format, arguments);
	va_end(arguments);
	xml_set(element, name, value);
	free(value);
}

void xml_set_boolean(xmlNode *element, const char *name, bool value)
{
	xml_set(element, name, value ? "yes" : "no");
}

void xml_finish(xmlNode *root, struct buffer *out)
{
	xmlChar *text;
	int size;

	xmlDocDumpFormatMemoryEnc(root->doc, &text, &size, "UTF-8", 1);
	buffer_add(out, xallocated(text), size);
	xmlFree(text);
	xml_free(root);
}
