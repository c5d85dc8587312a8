/* SPDX-License-Identifier: MIT */
/*
 * A formula is made of + - * / ( ), numbers, events, and these:
 *
 *	dt				the row's length in seconds
 *	n(EVENT)			how many CPUs or boxes the row's EVENT is summed over
 *	tsc_hz, nominal_hz, xclk_hz	the machine's clocks
 *	min(a, b), max(a, b)
 *
 * An event whose name has other characters than letters, digits, '_' and '.' goes in braces.
 */
#ifndef PMURING_FORMULA_H
#define PMURING_FORMULA_H

#include "run.h"

#define PMR_FORMULA_MAX_BYTES 16384
#define PMR_FORMULA_MAX_DEPTH 64 /* of parentheses and signs */
#define PMR_FORMULA_MAX_INPUTS 256

struct pmr_formula;

/* Returns the column that an event's name stands for, or a negative errno with @error set. */
typedef int pmr_formula_bind(void *context, const char *name, struct pmr_error *error);

/* @machine gives the clocks; one that it does not know makes the value undefined. */
int pmr_formula_compile(const char *text, const struct pmr_machine *machine, pmr_formula_bind *bind,
			void *context, struct pmr_formula **formula, struct pmr_error *error);

/* Compiles one of @run's metrics over @run's columns. */
int pmr_formula_of_metric(const struct pmr_run *run, unsigned int metric,
			  struct pmr_formula **formula, struct pmr_error *error);

void pmr_formula_free(struct pmr_formula *formula);

/* Points @columns at the columns that it reads, each listed once, and returns how many. */
unsigned int pmr_formula_inputs(const struct pmr_formula *formula, const unsigned int **columns);

bool pmr_formula_uses_dt(const struct pmr_formula *formula);

/* A vector holds one value for each of several rows. */
#define PMR_VECTOR_SIZE 8
typedef double pmr_vector
	__attribute__((vector_size(PMR_VECTOR_SIZE * sizeof(double)), aligned(16)));

/*
 * Each result is a finite number, or NaN if the formula is undefined: an input is NaN, or some
 * step divides by zero or overflows. @values and @members are indexed by column, and only
 * the inputs' entries are read. In a row that sums several CPUs or boxes:
 *
 * @dt is the mean of the lengths, in seconds, that the inputs' own streams measured.
 *
 * @values holds each input's sum, in joules for energy, over those CPUs that count all the
 * formula's per-CPU inputs. If the formula uses dt, each member's count is first multiplied
 * by @dt over its own length, so that EVENT/dt is the sum of the members' own rates.
 *
 * @members holds how many CPUs or boxes went into each sum.
 */
void pmr_formula_eval(const struct pmr_formula *formula, const pmr_vector *values,
		      const double *members, const pmr_vector *dt, pmr_vector *result);

/* Returns the formula's text with each event spelled as its column in @selection is; from malloc(). */
char *pmr_formula_respell(const struct pmr_formula *formula, const char *text,
			  const struct pmr_selection *selection);

#endif /* PMURING_FORMULA_H */
