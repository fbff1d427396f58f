/* Turning text into a document, within limits. */
#include "util/debug.h"
#include "util/file.h"
#include "util/slice.h"
#include "util/text.h"
#include "xml/xml.h"

#include <errno.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>

/* These bound a document's memory. */
#define ATTRIBUTES_MAX 400000
#define NAMESPACES_MAX 1000

/* libxml2's time grows with the square of each of these. */
#define TAG_ATTRIBUTES_MAX 1000
#define NAMES_MAX          50000

struct parse {
	const char *name;
	struct error *error;
	xmlParserCtxt *parser;
	struct slice unread;
	struct xml_guard guard;
	size_t elements, attributes, namespaces;
	int failure; /* the first complaint's code, or 0 */
};

static const char *remedy_for(int code)
{
	switch (code) {
	case XML_ERR_STRING_NOT_STARTED:
	case XML_ERR_ATTRIBUTE_NOT_STARTED:
		return "write name=\"value\" with straight quotes; a shell removes them from echo's "
		       "arguments, so use a here-document or an editor";
	case XML_ERR_INVALID_CHAR:
	case XML_ERR_INVALID_ENCODING:
		return "save the file as UTF-8, or name its encoding in the <?xml ...?> line";
	default:
		return "the file must be well-formed XML; xmllint shows the place";
	}
}

void xml_describe_error(const xmlError *problem, const char *name, struct error *error)
{
	const char *message = problem->message ? problem->message : "not XML";

	if (problem->code == XML_ERR_STRING_NOT_STARTED ||
	    problem->code == XML_ERR_ATTRIBUTE_NOT_STARTED)
		message = "attribute values need quotes";
	else if (problem->code == XML_ERR_DOCUMENT_EMPTY)
		message = "the file is empty, or is not XML";
	else if (text_starts_with(message, "Excessive depth"))
		message = "elements are nested too deeply";
	else if (strstr(message, "Huge input lookup"))
		message = "a tag, comment or CDATA section is longer than the limit of 10 MB";
	error_set(error, "%s:%d: %.*s", name, problem->line, (int)strcspn(message, "\n"), message);
	error_set_remedy(error, "%s", remedy_for(problem->code));
}

/* Follows attributes by their = and quotes. Passing over NULs lets that work for UTF-16 too. */
static void count_attributes(struct xml_guard *guard, struct slice bytes)
{
	for (size_t i = 0; i < bytes.size && guard->attributes <= TAG_ATTRIBUTES_MAX; i++) {
		char c = bytes.data[i];

		if (c == '<') {
			*guard = (struct xml_guard){ 0 };
		} else if (guard->quote) {
			guard->quote = c == guard->quote ? '\0' : guard->quote;
		} else if (guard->after_equals && (c == '"' || c == '\'')) {
			*guard = (struct xml_guard){ .attributes = guard->attributes + 1,
						     .quote = c };
		} else if (c && !is_space(c)) {
			guard->after_equals = c == '=';
		}
	}
}

const char *xml_guard_check(struct xml_guard *guard, xmlParserCtxt *parser, struct slice next)
{
	count_attributes(guard, next);
	if (guard->attributes > TAG_ATTRIBUTES_MAX)
		return "an element has more than 1000 attributes";
	return xmlDictSize(parser->dict) > NAMES_MAX ? "more than 50000 different names" : NULL;
}

/* An undeclared entity is not fatal to libxml2 if the DTD that we never read might declare it. */
static void note_problem(void *context, xmlError *problem)
{
	struct parse *parse = ((xmlParserCtxt *)context)->_private;

	if (parse->failure ||
	    (problem->level < XML_ERR_FATAL && problem->code != XML_WAR_UNDECLARED_ENTITY))
		return;
	parse->failure = problem->code;
	xml_describe_error(problem, parse->name, parse->error);
}

static void refuse(struct parse *parse, const char *why)
{
	if (parse->failure)
		return;
	error_set(parse->error, "%s:%d: %s", parse->name, xmlSAX2GetLineNumber(parse->parser), why);
	parse->failure = XML_ERR_USER_STOP;
}

/* Default attributes multiply as entities do, so no declaration of any kind is read. */
static void check_doctype(void *context, const xmlChar *name, const xmlChar *public_id,
			  const xmlChar *system_id)
{
	xmlParserCtxt *parser = context;

	(void)name, (void)public_id, (void)system_id;
	if (*parser->input->cur != '[')
		return;
	refuse(parser->_private, "entity declarations are not accepted, nor others in a DOCTYPE");
	xmlStopParser(parser);
}

static void count_element(void *parser, const xmlChar *name, const xmlChar *prefix,
			  const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
			  int attribute_count, int defaulted, const xmlChar **attributes)
{
	struct parse *parse = ((xmlParserCtxt *)parser)->_private;

	parse->attributes += attribute_count;
	parse->namespaces += namespace_count;
	if (++parse->elements > XML_ELEMENTS_MAX)
		refuse(parse, "more than 200000 elements");
	if (parse->attributes > ATTRIBUTES_MAX)
		refuse(parse, "more than 400000 attributes");
	if (parse->namespaces > NAMESPACES_MAX)
		refuse(parse, "more than 1000 namespace declarations");
	if (parse->failure)
		xmlStopParser(parser);
	else
		xmlSAX2StartElementNs(parser, name, prefix, uri, namespace_count, namespaces,
				      attribute_count, defaulted, attributes);
}

/*
 * The text ends at the first fault. libxml2 would go on to word a complaint about each later one.
 */
static int supply_text(void *context, char *out, int room)
{
	struct parse *parse = context;
	struct slice next = { .data = parse->unread.data,
			      .size = MIN(parse->unread.size, (size_t)room) };
	const char *excess = xml_guard_check(&parse->guard, parse->parser, next);

	if (excess)
		refuse(parse, excess);
	if (parse->failure || !next.size)
		return 0;
	memcpy(out, next.data, next.size);
	parse->unread = slice_from(parse->unread, next.size);
	return (int)next.size;
}

static xmlNode *parse_document(struct slice text, struct parse *parse)
{
	xmlParserCtxt *parser = xallocated(xmlNewParserCtxt());

	*parse = (struct parse){
		.name = parse->name, .error = parse->error, .parser = parser, .unread = text
	};
	parser->_private = parse;
	parser->sax->serror = (xmlStructuredErrorFunc)note_problem;
	parser->sax->internalSubset = check_doctype;
	parser->sax->startElementNs = count_element;
	parser->sax->comment = NULL;
	parser->sax->processingInstruction = NULL;

	xmlDoc *document = xmlCtxtReadIO(parser, supply_text, NULL, parse, NULL, NULL,
					 XML_PARSE_NONET | XML_PARSE_NOBLANKS | XML_PARSE_NOCDATA |
						 XML_PARSE_BIG_LINES);

	xmlFreeParserCtxt(parser);
	if (document && !parse->failure) {
		/* Set here, because the parser would escape it as a URL. */
		xmlFree((xmlChar *)document->URL);
		document->URL = xmlCharStrdup(parse->name);
		return xmlDocGetRootElement(document);
	}
	if (!parse->failure)
		error_set(parse->error, "%s: the file is empty, or is not XML", parse->name);
	xmlFreeDoc(document);
	return NULL;
}

/* The root goes after the declaration and on its line, so that line numbers hold. */
static xmlNode *parse_fragment(struct slice text, const char *wrapper, struct parse *parse)
{
	const char *declaration_end = memmem(text.data, text.size, "?>", 2);
	size_t head = declaration_end ? declaration_end + 2 - text.data : 0;
	struct buffer wrapped = { 0 };

	buffer_add(&wrapped, text.data, head);
	buffer_printf(&wrapped, "<%s>", wrapper);
	buffer_add(&wrapped, text.data + head, text.size - head);
	buffer_printf(&wrapped, "</%s>", wrapper);

	xmlNode *root =
		parse_document((struct slice){ .data = wrapped.data, .size = wrapped.size }, parse);

	buffer_free(&wrapped);
	return root;
}

/* XML forbids blank lines before the declaration, but a here-document often has one. */
static struct slice from_declaration(struct slice text)
{
	size_t skip = text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
	size_t start = skip;

	while (start < text.size && is_space(text.data[start]))
		start++;
	if (text.size - start > 5 && memcmp(text.data + start, "<?xml", 5) == 0)
		skip = start;
	return (struct slice){ .data = text.data + skip, .size = text.size - skip };
}

xmlNode *xml_parse(struct slice text, const char *name, const char *wrapper, struct error *error)
{
	struct parse parse = { .name = name, .error = error };

	text = from_declaration(text);
	xmlNode *root = parse_document(text, &parse);

	if (!root && wrapper && parse.failure == XML_ERR_DOCUMENT_END)
		root = parse_fragment(text, wrapper, &parse);
	return root;
}

xmlNode *xml_load(const char *path, const char *wrapper, struct error *error)
{
	struct buffer text = { 0 };
	xmlNode *root = NULL;
	int fd = debug_opened(open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC), path);

	if (fd >= 0 && file_read_fd(fd, XML_FILE_MAX, &text) == 0)
		root = xml_parse((struct slice){ .data = text.data, .size = text.size }, path,
				 wrapper, error);
	else if (errno == EFBIG)
		error_set(error, "%s: larger than the limit of %zu MiB", path, XML_FILE_MAX / MIB);
	else
		error_set(error, "cannot read %s: %m", path);
	file_close(&fd);
	buffer_free(&text);
	return root;
}

xmlNode *xml_load_as(const char *path, const char *root_name, struct error *error)
{
	xmlNode *root = xml_load(path, NULL, error);

	if (!root || xml_is(root, root_name))
		return root;
	error_set(error, "the root element is <%s>, not <%s>", root->name, root_name);
	xml_fail_at(root, error);
	xml_free(root);
	return NULL;
}
