#include "catalogue/formula.h"

#include "util/text.h"

#include <math.h>

/* This also bounds the parser's recursion, and the stack that a value needs. */
#define TEXT_MAX 500

/* From the loosest binding to the tightest. */
static const char *const operators[] = { "<", "+-", "*/" };

struct parser {
	const char *at;
	struct formula formula;
	struct formula_step steps[TEXT_MAX];
	int divisors; /* that the parser is inside */
	struct pool *pool;
	struct error *error;
};

static char peek(struct parser *parser)
{
	while (is_space(*parser->at))
		parser->at++;
	return *parser->at;
}

static void add_step(struct parser *parser, struct formula_step step)
{
	parser->steps[parser->formula.step_count++] = step;
}

static int fail_expecting(struct parser *parser, const char *wanted)
{
	if (!*parser->at)
		return fail(parser->error, "the formula ends where it needs %s", wanted);
	return fail(parser->error, "the formula needs %s before \"%s\"", wanted, parser->at);
}

/* The colon is for tracepoints. */
static bool is_name_character(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || c == ':';
}

static int parse_name(struct parser *parser)
{
	struct formula *formula = &parser->formula;
	const char *start = parser->at;
	size_t term = 0;

	while (is_name_character(*parser->at))
		parser->at++;

	const char *name = pool_copy(parser->pool, start, parser->at - start);

	while (term < formula->term_count && !text_equal_nocase(formula->terms[term].name, name))
		term++;
	if (term == FORMULA_TERMS_MAX)
		return fail(parser->error, "the formula has more than %d names", FORMULA_TERMS_MAX);
	if (term == formula->term_count)
		formula->terms[formula->term_count++].name = name;
	formula->terms[term].divides |= parser->divisors > 0;
	add_step(parser, (struct formula_step){ .action = PUSH_TERM, .term = term });
	return 0;
}

static int parse_level(struct parser *parser, size_t level);

static int parse_operand(struct parser *parser)
{
	char first = peek(parser), *end;

	if (is_letter(first))
		return parse_name(parser);
	if (is_digit(first) || (first == '.' && is_digit(parser->at[1]))) {
		add_step(parser, (struct formula_step){ .action = PUSH_NUMBER,
							.number = strtod(parser->at, &end) });
		parser->at = end;
		return 0;
	}
	if (first != '(')
		return fail_expecting(parser, "a name or a number");
	parser->at++;
	if (parse_level(parser, 0) < 0)
		return -1;
	if (peek(parser) != ')')
		return fail_expecting(parser, "a closing bracket");
	parser->at++;
	return 0;
}

static int parse_level(struct parser *parser, size_t level)
{
	if (level == ARRAY_SIZE(operators))
		return parse_operand(parser);
	if (parse_level(parser, level + 1) < 0)
		return -1;
	while (peek(parser) && strchr(operators[level], *parser->at)) {
		char action = *parser->at++;

		parser->divisors += action == '/';
		if (parse_level(parser, level + 1) < 0)
			return -1;
		parser->divisors -= action == '/';
		add_step(parser, (struct formula_step){ .action = action });
	}
	return 0;
}

static int parse_whole(struct parser *parser)
{
	if (strlen(parser->at) > TEXT_MAX)
		return fail(parser->error, "the formula is longer than %d characters", TEXT_MAX);
	if (parse_level(parser, 0) < 0)
		return -1;
	return peek(parser) ? fail_expecting(parser, "one of + - * / <") : 0;
}

const struct formula *formula_parse(const char *text, struct pool *pool, struct error *error)
{
	struct parser parser = { .at = text, .pool = pool, .error = error };
	struct formula *formula = &parser.formula;

	if (parse_whole(&parser) < 0)
		return NULL;
	formula->text = pool_strdup(pool, text);
	formula->steps = (const void *)pool_copy(pool, parser.steps,
						 formula->step_count * sizeof(*parser.steps));
	return (const void *)pool_copy(pool, formula, sizeof(*formula));
}

static double apply(char action, double left, double right)
{
	switch (action) {
	case '+':
		return left + right;
	case '-':
		return left - right;
	case '*':
		return left * right;
	case '/':
		return right != 0 ? left / right : NAN;
	default:
		return isunordered(left, right) ? NAN : (double)(left < right);
	}
}

double formula_value(const struct formula *formula, const double *values)
{
	double stack[TEXT_MAX / 2 + 1] = { 0 };
	size_t depth = 0;

	for (size_t i = 0; i < formula->step_count; i++) {
		const struct formula_step *step = &formula->steps[i];

		if (step->action == PUSH_NUMBER) {
			stack[depth++] = step->number;
		} else if (step->action == PUSH_TERM) {
			stack[depth++] = values[step->term];
		} else {
			depth--;
			stack[depth - 1] = apply(step->action, stack[depth - 1], stack[depth]);
		}
	}
	return isfinite(stack[0]) ? stack[0] : NAN;
}
