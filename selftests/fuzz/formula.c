// SPDX-License-Identifier: GPL-2.0
/* Any text is refused with a message, or gives a formula whose respelling has the same value. */
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "../metrics/scalar.h"

static struct pmr_column columns[] = { { "cycles" }, { "ref-cycles" }, { "dt" }, { "7up" } };
static const double values[] = { 3e9, 0, -1.5, 1e300 }, members[] = { 4, 0, 1, 60 };

/* Names that begin with x are unknown, and any other is some column. */
static int bind_any(void *context, const char *name, struct pmr_error *error)
{
	assert(*name);
	if (*name == 'x')
		return pmr_fail(error, ENOENT, "no such event");
	return strlen(name) % ARRAY_SIZE(columns);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pmr_metric metric = {};
	struct pmr_run run = {
		.machine.tsc_hz = 2700000000,
		.selection = { columns, ARRAY_SIZE(columns), .metrics = &metric, .nr_metrics = 1 },
	};
	char *text = strndup((const char *)data, size);
	struct pmr_formula *formula, *again;
	struct pmr_error error = {};
	double first, second;

	if (pmr_formula_compile(text, &run.machine, bind_any, NULL, &formula, &error)) {
		assert(*error.text && !formula);
		free(text);
		return 0;
	}
	first = formula_value(formula, values, members, 1e-4);
	assert(!isinf(first));
	metric.formula = pmr_formula_respell(formula, text, &run.selection);
	if (strlen(metric.formula) <= PMR_FORMULA_MAX_BYTES) {
		assert(!pmr_formula_of_metric(&run, 0, &again, &error));
		second = formula_value(again, values, members, 1e-4);
		assert(first == second || (isnan(first) && isnan(second)));
		pmr_formula_free(again);
	}
	free(metric.formula);
	pmr_formula_free(formula);
	free(text);
	return 0;
}
