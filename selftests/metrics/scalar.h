/* SPDX-License-Identifier: GPL-2.0 */
/* The library evaluates a formula for several rows at once. This does it for one. */
#ifndef SELFTESTS_METRICS_SCALAR_H
#define SELFTESTS_METRICS_SCALAR_H

#include "run/formula.h"

/* The row is the last of its vector, and the others are all zero, which must not affect it. */
static inline double formula_value(const struct pmr_formula *formula, const double *values,
				   const double *members, double dt)
{
	pmr_vector vectors[PMURING_MAX_EVENTS], dts = {}, results;
	const unsigned int *inputs, last = PMR_VECTOR_SIZE - 1;

	for (unsigned int i = pmr_formula_inputs(formula, &inputs); i--;) {
		memset(&vectors[inputs[i]], 0, sizeof(*vectors));
		vectors[inputs[i]][last] = values[inputs[i]];
	}
	dts[last] = dt;
	pmr_formula_eval(formula, vectors, members, &dts, &results);
	return results[last];
}

#endif
