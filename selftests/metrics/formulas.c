// SPDX-License-Identifier: GPL-2.0
// run: host
/* The formula parser: examples, refusals, limits, and random trees against their own value. */
#include <math.h>

#include "kselftest_harness.h"
#include "scalar.h"

static struct pmr_column columns[] = {
	{ "a" }, { "b.c_1" }, { "cycles:k" }, { "zero" }, { "void" }, { "n" }, { "dt" },
};
static const double values[] = { 6, 4, 1.5, 0, NAN, 7, 11 }, members[] = { 2, 3, 1, 1, 1, 1, 1 };
static struct pmr_error error;

#define DT 0.25

/* Returns -1 if the formula is refused. */
static double value_of(const char *text)
{
	struct pmr_metric metric = { .formula = (char *)text };
	struct pmr_run run = {
		.machine = { .tsc_hz = 2700000000, .xclk_hz = 100000000 },
		.selection = { columns, ARRAY_SIZE(columns), .metrics = &metric, .nr_metrics = 1 },
	};
	struct pmr_formula *formula;
	double value;

	if (pmr_formula_of_metric(&run, 0, &formula, &error))
		return -1;
	value = formula_value(formula, values, members, DT);
	pmr_formula_free(formula);
	return value;
}

static bool same(double a, double b)
{
	return isnan(a) ? isnan(b) : a == b && signbit(a) == signbit(b);
}

TEST(examples)
{
	static const struct {
		const char *text;
		double value;
	} examples[] = {
		{ "a+b.c_1*2", 14 },
		{ "(a+b.c_1)*2", 20 },
		{ "a-b.c_1-1", 1 },
		{ "a/b.c_1/2", 0.75 },
		{ "b.c_1-a", -2 },
		{ "a*-2- -1", -11 },
		{ " { cycles:k }\t/ a\r\n", 0.25 },
		{ "a/DT", 24 },
		{ "{dt}*dt", 2.75 },
		{ "n*n(a)+n( {b.c_1} )", 17 },
		{ "1e3+.5+2.+25E-2+010", 1012.75 },
		{ "tsc_hz/xclk_hz", 27 },
		{ "max(a,min(9,8))-Min(-a,1)", 14 },
		{ "-zero", 0 },
		{ "a/zero", NAN },
		{ "zero/zero", NAN },
		{ "1/(a/zero)", NAN },
		{ "1/(1e308*a)", NAN },
		{ "1e308*a", NAN },
		{ "0*void", NAN },
		{ "max(void,0)", NAN },
		{ "min(0,void)", NAN },
		{ "a*nominal_hz", NAN },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(examples); i++) {
		EXPECT_TRUE(same(examples[i].value, value_of(examples[i].text)))
		TH_LOG("%s gives %g", examples[i].text, value_of(examples[i].text));
	}
}

TEST(refusals_name_the_cause)
{
	static const char *const refusals[][2] = {
		{ "", "at its end: expected a number" },
		{ "a+", "at its end: expected a number" },
		{ "a b", "at 'b': expected + - * or /" },
		{ "a^2", "at '^2'" },
		{ "(a", "expected an operator or )" },
		{ "a)", "at ')'" },
		{ "{a", "never closed" },
		{ "{ }", "expected a number" },
		{ "a:k/a", "in braces" },
		{ "ref-cycles/a", "in braces" },
		{ "a-misses", "in braces" },
		{ "cpu/event=1/", "in braces" },
		{ "0x43003c/dt", "in braces" },
		{ "64a", "not a number" },
		{ "1,5*a", "at ',5*a'" },
		{ "1e999", "too large" },
		{ "sqrt(a)", "the functions are" },
		{ "max(a)", "second value" },
		{ "n(a+a)", "one event" },
		{ "a/nothing", "'nothing'" },
		{ "inf", "'inf'" },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(refusals); i++) {
		EXPECT_TRUE(value_of(refusals[i][0]) == -1 && strstr(error.text, refusals[i][1]))
		TH_LOG("%s: %s", refusals[i][0], error.text);
	}
}

static const char *nested(const char *open, const char *close, unsigned int depth)
{
	static char text[4 * PMR_FORMULA_MAX_BYTES];
	char *end = text;

	for (unsigned int i = 0; i < depth; i++)
		end = stpcpy(end, open);
	end = stpcpy(end, "a");
	for (unsigned int i = 0; i < depth; i++)
		end = stpcpy(end, close);
	return text;
}

TEST(limits)
{
	EXPECT_TRUE(value_of(nested("(", ")", 64)) == 6);
	EXPECT_TRUE(value_of(nested("(", ")", 65)) == -1);
	EXPECT_STREQ("a formula can nest at most 64 deep", error.text);
	EXPECT_TRUE(value_of(nested("-", "", 16000)) == -1);
	/* The deepest that the evaluator's stack can get. */
	EXPECT_TRUE(value_of(nested("1+1*max(1,", ")", 64)) == 70);
	EXPECT_TRUE(value_of(nested("a+", "", 8191)) == 6 * 8192);
	EXPECT_TRUE(value_of(nested("a+", "", 8192)) == -1);
	EXPECT_STREQ("a formula can have at most 16384 bytes", error.text);
}

enum level {
	SUM,
	PRODUCT,
	FACTOR
};

static double finite_or_nan(double value)
{
	return isfinite(value) ? value : NAN;
}

/* Prints a random tree with no more parentheses than @context needs, and returns its value. */
static double tree_print(FILE *out, unsigned int depth, enum level context)
{
	char op = depth ? "+-*/+-*/~1aa"[random() % 12] : "1aa"[random() % 3];
	enum level level = strchr("+-", op) ? SUM : PRODUCT;
	unsigned int pick = random() % 4;
	double left, right;

	fputs(random() % 4 ? "" : " ", out);
	if (op == '1') {
		fprintf(out, "%g", pick * 0.75);
		return pick * 0.75;
	}
	if (op == 'a') {
		fprintf(out, pick == 2 || random() % 2 ? "{%s}" : "%s", columns[pick].name);
		return values[pick];
	}
	if (op == '~') {
		fputc('-', out);
		return -tree_print(out, depth - 1, FACTOR);
	}
	fputs(level < context ? "(" : "", out);
	left = tree_print(out, depth - 1, level);
	fputc(op, out);
	right = tree_print(out, depth - 1, level + 1);
	fputs(level < context ? ")" : "", out);
	if (level == SUM)
		return op == '+' ? left + right : left - right;
	return finite_or_nan(op == '*' ? left * right : left / right);
}

TEST(random_trees)
{
	unsigned int defined = 0;

	srandom(1);
	for (unsigned int i = 0; i < 20000; i++) {
		char text[PMR_FORMULA_MAX_BYTES];
		FILE *out = fmemopen(text, sizeof(text), "w");
		double expected = tree_print(out, i % 8, SUM) + 0.0;

		fclose(out);
		ASSERT_TRUE(same(expected, value_of(text)))
		TH_LOG("%s gives %.17g, not %.17g", text, value_of(text), expected);
		defined += !isnan(expected);
	}
	EXPECT_GT(defined, 10000);
}

TEST_HARNESS_MAIN
