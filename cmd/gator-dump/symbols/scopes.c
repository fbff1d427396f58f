#include "gator-dump/symbols/scopes.h"

#include "gator-dump/symbols/demangle.h"
#include "gator-dump/symbols/die.h"
#include "util/vec.h"

#define LINKS_MAX 16

/* Where DIEs are in memory, which is all that libdw needs to read them again. */
typedef VEC(void *) die_list;

void scopes_free(struct scopes *scopes)
{
	idmap_foreach(slot, &scopes->children) {
		vec_free((die_list *)slot->pointer);
		free(slot->pointer);
	}
	idmap_free(&scopes->children);
}

static const die_list *children_of(struct scopes *scopes, Dwarf_Die *parent)
{
	struct idmap_slot *slot = idmap_put(&scopes->children, die_identity(parent));
	Dwarf_Die child;

	if (!slot->pointer) {
		die_list *children = xzalloc(1, sizeof(*children));

		for (int end = dwarf_child(parent, &child); !end;
		     end = dwarf_siblingof(&child, &child))
			vec_push(children, child.addr);
		slot->pointer = children;
	}
	return slot->pointer;
}

/* A DIE lies between its parent and its parent's next sibling. */
static void *child_towards(const die_list *children, const Dwarf_Die *die)
{
	size_t low = 0, high = children->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if ((uintptr_t)children->items[middle] <= die_identity(die))
			low = middle + 1;
		else
			high = middle;
	}
	return low ? children->items[low - 1] : NULL;
}

static bool is_class(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

/* Goes from a definition, or an inlined copy, to the entry that stands where the source has it. */
static Dwarf_Die declaration_of(Dwarf_Die *die)
{
	Dwarf_Die found = *die;

	for (int i = 0; i < LINKS_MAX; i++)
		if (!die_follow(&found, DW_AT_abstract_origin, &found) &&
		    !die_follow(&found, DW_AT_specification, &found))
			break;
	return found;
}

bool scopes_find_owner(struct scopes *scopes, Dwarf_Die *die, Dwarf_Die *owner)
{
	Dwarf_Die wanted = declaration_of(die), scope;
	bool found = false;

	if (!dwarf_diecu(&wanted, &scope, NULL, NULL))
		return false;
	for (int depth = 0; depth < DIE_NESTING_MAX; depth++) {
		void *child = child_towards(children_of(scopes, &scope), &wanted);

		if (child == wanted.addr)
			return found;
		if (!child || !dwarf_die_addr_die(dwarf_cu_getdwarf(wanted.cu), child, &scope))
			break;
		if (is_class(&scope) || dwarf_tag(&scope) == DW_TAG_namespace ||
		    dwarf_tag(&scope) == DW_TAG_subprogram) {
			*owner = scope;
			found = true;
		}
	}
	return false;
}

static const char *modifier_of(Dwarf_Die *type)
{
	switch (dwarf_tag(type)) {
	case DW_TAG_pointer_type:
		return "*";
	case DW_TAG_reference_type:
		return "&";
	case DW_TAG_rvalue_reference_type:
		return "&&";
	case DW_TAG_const_type:
		return " const";
	default:
		return "";
	}
}

/* Enough of the type that `user` has for a reader to know it by. */
static void add_type(Dwarf_Die *user, struct buffer *name, int depth)
{
	Dwarf_Die type;

	if (depth > LINKS_MAX || !die_follow(user, DW_AT_type, &type)) {
		buffer_add_text(name, "void");
	} else if (dwarf_diename(&type)) {
		buffer_add_text(name, dwarf_diename(&type));
	} else if (is_class(&type)) {
		buffer_add_text(name, "{unnamed type}");
	} else {
		add_type(&type, name, depth + 1);
		buffer_add_text(name, modifier_of(&type));
	}
}

static void add_parameters(Dwarf_Die *function, struct buffer *name)
{
	const char *separator = "";
	Dwarf_Die child;

	for (int end = dwarf_child(function, &child); !end; end = dwarf_siblingof(&child, &child)) {
		if (dwarf_tag(&child) != DW_TAG_formal_parameter ||
		    die_flag(&child, DW_AT_artificial))
			continue;
		buffer_add_text(name, separator);
		add_type(&child, name, 0);
		separator = ", ";
	}
}

/* A lambda is a class without a name that can be called. */
static bool find_lambda_body(Dwarf_Die *type, Dwarf_Die *body)
{
	if (!is_class(type) || dwarf_diename(type))
		return false;
	for (int end = dwarf_child(type, body); !end; end = dwarf_siblingof(body, body)) {
		const char *name = dwarf_diename(body);

		if (name && text_starts_with(name, "operator()"))
			return true;
	}
	return false;
}

static bool is_declared_before(Dwarf_Die *a, Dwarf_Die *b)
{
	int order = COMPARE(die_number(a, DW_AT_decl_line), die_number(b, DW_AT_decl_line));

	if (!order)
		order = COMPARE(die_number(a, DW_AT_decl_column), die_number(b, DW_AT_decl_column));
	return order ? order < 0 : die_identity(a) < die_identity(b);
}

static int count_lambdas_before(Dwarf_Die *scope, Dwarf_Die *lambda, int depth)
{
	Dwarf_Die child, body;
	int count = 0;

	for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
		if (dwarf_tag(&child) == DW_TAG_lexical_block && depth < DIE_NESTING_MAX)
			count += count_lambdas_before(&child, lambda, depth + 1);
		else if (find_lambda_body(&child, &body))
			count += is_declared_before(&child, lambda);
	}
	return count;
}

/* The last part of a name, as the demangler would spell it. */
static void add_own_name(Dwarf_Die *die, Dwarf_Die *owner, struct buffer *name)
{
	const char *own = die_text(die, DW_AT_name);
	Dwarf_Die body;

	if (own) {
		buffer_add_text(name, own);
	} else if (find_lambda_body(die, &body)) {
		buffer_add_text(name, "{lambda(");
		add_parameters(&body, name);
		buffer_printf(name, ")#%d}", count_lambdas_before(owner, die, 0) + 1);
	} else {
		buffer_add_text(name, dwarf_tag(die) == DW_TAG_namespace ? "(anonymous namespace)"
									 : "{unnamed type}");
	}
}

static void add_name(struct scopes *scopes, Dwarf_Die *die, struct buffer *name, int depth)
{
	const char *mangled = die_mangled_name(die);
	char *readable = mangled ? demangle_without_result(mangled) : NULL;
	Dwarf_Die owner;

	if (readable) {
		buffer_add_text(name, readable);
		free(readable);
		return;
	}
	if (depth < LINKS_MAX && scopes_find_owner(scopes, die, &owner)) {
		add_name(scopes, &owner, name, depth + 1);
		buffer_add_text(name, "::");
	} else if (!dwarf_diecu(die, &owner, NULL, NULL)) {
		return;
	}
	add_own_name(die, &owner, name);
}

void scopes_add_name(struct scopes *scopes, Dwarf_Die *die, struct buffer *name)
{
	add_name(scopes, die, name, 0);
}
