// SPDX-License-Identifier: MIT
/* A recursive-descent parser emits steps for a stack machine, which runs on several rows at once. */
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "formula.h"
#include "base/text.h"

/* These are spelled out, since <ctype.h> follows the caller's locale. */
#define DIGITS "0123456789"
#define WORD DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_."

/* Each level can hold back a first argument, a sum and a product. */
#define MAX_STACK (3 * (PMR_FORMULA_MAX_DEPTH + 1))
#define MAX_QUOTED 200

enum formula_op {
	OP_NUMBER,
	OP_VALUE,
	OP_MEMBERS,
	OP_DT,
	OP_NEG,
	OP_ADD,
	OP_SUB,
	OP_MUL,
	OP_DIV,
	OP_MIN,
	OP_MAX
};

struct formula_step {
	enum formula_op op;
	unsigned int column;
	union {
		double number;
		struct {
			unsigned int start, end; /* where the text names the column */
		};
	};
};

struct pmr_formula {
	unsigned int inputs[PMR_FORMULA_MAX_INPUTS];
	unsigned int nr_inputs;
	bool uses_dt;
	unsigned int nr_steps;
	struct formula_step steps[]; /* each stands for at least one byte of the text */
};

struct formula_parser {
	const char *text, *at;
	unsigned int depth;
	const struct pmr_machine *machine;
	pmr_formula_bind *bind;
	void *context;
	struct pmr_formula *formula;
	struct pmr_error *error;
};

static int parse_sum(struct formula_parser *p);

static int parse_fail(struct formula_parser *p, const char *cause)
{
	const char *cut = strlen(p->text) > MAX_QUOTED ? "..." : "";

	if (!*p->at)
		return pmr_fail(p->error, EINVAL, "formula '%.*s%s', at its end: %s", MAX_QUOTED,
				p->text, cut, cause);
	return pmr_fail(p->error, EINVAL, "formula '%.*s%s', at '%.20s': %s", MAX_QUOTED, p->text,
			cut, p->at, cause);
}

static char parse_peek(struct formula_parser *p)
{
	p->at += strspn(p->at, PMR_BLANKS);
	return *p->at;
}

static bool parse_take(struct formula_parser *p, char c)
{
	if (parse_peek(p) != c)
		return false;
	p->at++;
	return true;
}

static int parse_expect(struct formula_parser *p, char c, const char *cause)
{
	if (parse_peek(p) == ':' || *p->at == '=')
		return parse_fail(p, "put an event with modifiers or terms in braces: {cycles:k}");
	if (!parse_take(p, c))
		return parse_fail(p, cause);
	return 0;
}

static int emit(struct formula_parser *p, struct formula_step step)
{
	p->formula->steps[p->formula->nr_steps++] = step;
	return 0;
}

static int emit_op(struct formula_parser *p, enum formula_op op)
{
	return emit(p, (struct formula_step){ .op = op });
}

static int emit_number(struct formula_parser *p, double number)
{
	return emit(p, (struct formula_step){ .op = OP_NUMBER, .number = number });
}

static int parse_number(struct formula_parser *p)
{
	locale_t plain;
	double number;
	char *end;

	if (!strncasecmp(p->at, "0x", 2))
		return parse_fail(p, "numbers are decimal; put a control word in braces");
	plain = newlocale(LC_ALL_MASK, "C", NULL);
	if (!plain)
		return pmr_no_memory(p->error);
	number = strtod_l(p->at, &end, plain);
	freelocale(plain);
	if (end == p->at || strspn(end, WORD))
		return parse_fail(p, "not a number; put an event that begins so in braces");
	if (!isfinite(number))
		return parse_fail(p, "the number is too large");
	p->at = end;
	return emit_number(p, number);
}

static int input_add(struct formula_parser *p, unsigned int column)
{
	struct pmr_formula *formula = p->formula;

	for (unsigned int i = 0; i < formula->nr_inputs; i++)
		if (formula->inputs[i] == column)
			return 0;
	if (formula->nr_inputs == PMR_FORMULA_MAX_INPUTS)
		return pmr_fail(p->error, E2BIG, "a formula can use at most %d events",
				PMR_FORMULA_MAX_INPUTS);
	formula->inputs[formula->nr_inputs++] = column;
	return 0;
}

/* Returns whether an unknown word is likely a piece of a name such as ref-cycles or cpu/event=1/. */
static bool word_is_piece(const struct formula_parser *p, const char *start)
{
	const char *next = p->at + (*p->at == '/');

	return (*p->at == '-' && strspn(p->at + 1, WORD) > strspn(p->at + 1, DIGITS)) ||
	       (start > p->text && start[-1] == '-') || next[strspn(next, WORD)] == '=';
}

static int parse_event(struct formula_parser *p, enum formula_op op)
{
	bool braced = parse_peek(p) == '{';
	const char *start = p->at, *name = start + braced;
	size_t length = braced ? strcspn(name, "}") : strspn(name, WORD);
	char *copy;
	int column;

	if (braced && !name[length])
		return parse_fail(p, "this { is never closed");
	copy = pmr_text_trim(name, length);
	if (!copy)
		return pmr_no_memory(p->error);
	if (!*copy) {
		free(copy);
		return parse_fail(p, op == OP_VALUE ? "expected a number, an event or (" :
						      "expected an event");
	}
	p->at = name + length + braced;
	column = p->bind(p->context, copy, p->error);
	free(copy);
	if (column < 0 && !braced && word_is_piece(p, start)) {
		p->at = start;
		return parse_fail(p,
				  "no such event; put a name with - or / in braces: {ref-cycles}");
	}
	if (column < 0)
		return column;
	emit(p, (struct formula_step){ .op = op,
				       .column = column,
				       .start = start - p->text,
				       .end = p->at - p->text });
	return input_add(p, column);
}

static bool parse_keyword(struct formula_parser *p, const char *keyword)
{
	size_t length = strlen(keyword);

	if (strspn(p->at, WORD) != length || strncasecmp(p->at, keyword, length))
		return false;
	p->at += length;
	return true;
}

/* A function's name is an event's unless a parenthesis follows. */
static bool parse_call(struct formula_parser *p, const char *function)
{
	const char *start = p->at;

	if (parse_keyword(p, function) && parse_take(p, '('))
		return true;
	p->at = start;
	return false;
}

static int parse_close(struct formula_parser *p)
{
	return parse_expect(p, ')', "expected an operator or )");
}

static int parse_pair(struct formula_parser *p, enum formula_op op)
{
	return parse_sum(p)							   ?:
		       parse_expect(p, ',', "expected a comma and a second value") ?:
		       parse_sum(p)						   ?:
		       parse_close(p)						   ?:
										     emit_op(p, op);
}

static int parse_word(struct formula_parser *p)
{
	const struct {
		const char *name;
		u64 hz;
	} clocks[] = {
		{ "tsc_hz", p->machine->tsc_hz },
		{ "nominal_hz", p->machine->nominal_hz },
		{ "xclk_hz", p->machine->xclk_hz },
	};
	const char *after = p->at + strspn(p->at, WORD);

	for (unsigned int i = 0; i < ARRAY_SIZE(clocks); i++)
		if (parse_keyword(p, clocks[i].name))
			return emit_number(p, clocks[i].hz ? (double)clocks[i].hz : NAN);
	if (parse_keyword(p, "dt")) {
		p->formula->uses_dt = true;
		return emit_op(p, OP_DT);
	}
	if (parse_call(p, "n"))
		return parse_event(p, OP_MEMBERS) ?: parse_expect(p, ')', "n() takes one event");
	if (parse_call(p, "min"))
		return parse_pair(p, OP_MIN);
	if (parse_call(p, "max"))
		return parse_pair(p, OP_MAX);
	if (after > p->at && *after == '(')
		return parse_fail(p, "the functions are n, min and max");
	return parse_event(p, OP_VALUE);
}

static int parse_factor(struct formula_parser *p)
{
	int err;

	if (p->depth > PMR_FORMULA_MAX_DEPTH)
		return pmr_fail(p->error, E2BIG, "a formula can nest at most %d deep",
				PMR_FORMULA_MAX_DEPTH);
	p->depth++;
	if (parse_take(p, '-'))
		err = parse_factor(p) ?: emit_op(p, OP_NEG);
	else if (parse_take(p, '+'))
		err = parse_factor(p);
	else if (parse_take(p, '('))
		err = parse_sum(p) ?: parse_close(p);
	else if (strspn(p->at, DIGITS "."))
		err = parse_number(p);
	else
		err = parse_word(p);
	p->depth--;
	return err;
}

static int parse_product(struct formula_parser *p)
{
	int err = parse_factor(p);

	while (!err && (parse_peek(p) == '*' || *p->at == '/')) {
		enum formula_op op = *p->at++ == '*' ? OP_MUL : OP_DIV;

		err = parse_factor(p) ?: emit_op(p, op);
	}
	return err;
}

static int parse_sum(struct formula_parser *p)
{
	int err = parse_product(p);

	while (!err && (parse_peek(p) == '+' || *p->at == '-')) {
		enum formula_op op = *p->at++ == '+' ? OP_ADD : OP_SUB;

		err = parse_product(p) ?: emit_op(p, op);
	}
	return err;
}

int pmr_formula_compile(const char *text, const struct pmr_machine *machine, pmr_formula_bind *bind,
			void *context, struct pmr_formula **formula, struct pmr_error *error)
{
	size_t length = strnlen(text, PMR_FORMULA_MAX_BYTES + 1);
	struct formula_parser p = { .text = text,
				    .at = text,
				    .machine = machine,
				    .bind = bind,
				    .context = context,
				    .error = error };
	int err;

	*formula = NULL;
	if (length > PMR_FORMULA_MAX_BYTES)
		return pmr_fail(error, E2BIG, "a formula can have at most %d bytes",
				PMR_FORMULA_MAX_BYTES);
	p.formula = calloc(1, sizeof(*p.formula) + length * sizeof(struct formula_step));
	if (!p.formula)
		return pmr_no_memory(error);
	err = parse_sum(&p) ?: parse_expect(&p, '\0', "expected + - * or /");
	if (err)
		free(p.formula);
	else
		*formula = p.formula;
	return err;
}

static int bind_exact(void *context, const char *name, struct pmr_error *error)
{
	int column = pmr_column_find(context, name);

	if (column < 0)
		return pmr_fail(error, ENOENT, "a metric needs '%s', which the run does not count",
				name);
	return column;
}

int pmr_formula_of_metric(const struct pmr_run *run, unsigned int metric,
			  struct pmr_formula **formula, struct pmr_error *error)
{
	return pmr_formula_compile(run->selection.metrics[metric].formula, &run->machine,
				   bind_exact, (void *)&run->selection, formula, error);
}

void pmr_formula_free(struct pmr_formula *formula)
{
	free(formula);
}

unsigned int pmr_formula_inputs(const struct pmr_formula *formula, const unsigned int **columns)
{
	*columns = formula->inputs;
	return formula->nr_inputs;
}

bool pmr_formula_uses_dt(const struct pmr_formula *formula)
{
	return formula->uses_dt;
}

/* NOLINTBEGIN(clang-analyzer-core.*,misc-redundant-expression): operands come first */

static void vector_choose(pmr_vector *result, const pmr_vector *other, bool least)
{
	for (size_t i = 0; i < PMR_VECTOR_SIZE; i++) {
		double left = (*result)[i], right = (*other)[i];

		(*result)[i] = (left < right) == least ? left : right;
		if (!isfinite(left) || !isfinite(right))
			(*result)[i] = NAN;
	}
}

/*
 * An infinity survives + - and *, and only a divisor, min() and max() could swallow one. Since
 * x - x is 0 for a finite x and NaN for any other, adding it spoils a result that depends on one.
 * Adding that zero also turns -0 into 0.
 */
void pmr_formula_eval(const struct pmr_formula *formula, const pmr_vector *values,
		      const double *members, const pmr_vector *dt, pmr_vector *result)
{
	const struct formula_step *end = formula->steps + formula->nr_steps;
	const pmr_vector zero = {};
	pmr_vector stack[MAX_STACK + 1], *top = stack;

	for (const struct formula_step *step = formula->steps; step < end; step++) {
		switch (step->op) {
		case OP_NUMBER:
			*++top = zero + step->number;
			break;
		case OP_VALUE:
			*++top = values[step->column];
			break;
		case OP_MEMBERS:
			*++top = zero + members[step->column];
			break;
		case OP_DT:
			*++top = *dt;
			break;
		case OP_NEG:
			*top = -*top;
			break;
		case OP_ADD:
			top--;
			*top += top[1];
			break;
		case OP_SUB:
			top--;
			*top -= top[1];
			break;
		case OP_MUL:
			top--;
			*top *= top[1];
			break;
		case OP_DIV:
			top--;
			*top = *top / top[1] + (top[1] - top[1]);
			break;
		case OP_MIN:
		case OP_MAX:
			top--;
			vector_choose(top, top + 1, step->op == OP_MIN);
			break;
		}
	}
	*result = *top + (*top - *top);
}

/* NOLINTEND(clang-analyzer-core.*,misc-redundant-expression) */

static bool name_needs_braces(const char *name)
{
	static const char *const keywords[] = { "dt", "tsc_hz", "nominal_hz", "xclk_hz" };

	for (unsigned int i = 0; i < ARRAY_SIZE(keywords); i++)
		if (!strcasecmp(name, keywords[i]))
			return true;
	return name[strspn(name, WORD)] || strspn(name, DIGITS ".");
}

char *pmr_formula_respell(const struct pmr_formula *formula, const char *text,
			  const struct pmr_selection *selection)
{
	unsigned int done = 0;
	char *result;
	size_t size;
	FILE *out = open_memstream(&result, &size);

	if (!out)
		return NULL;
	for (unsigned int i = 0; i < formula->nr_steps; i++) {
		const struct formula_step *step = &formula->steps[i];
		const char *name;

		if (step->op != OP_VALUE && step->op != OP_MEMBERS)
			continue;
		name = selection->columns[step->column].name;
		fwrite(text + done, 1, step->start - done, out);
		fprintf(out, name_needs_braces(name) ? "{%s}" : "%s", name);
		done = step->end;
	}
	fputs(text + done, out);
	return pmr_text_close(out, &result);
}
