// SPDX-License-Identifier: MIT
/* Which counts a metric may use in each scope, and its value from them. */
#include <math.h>
#include <stdlib.h>

#include "engine.h"
#include "run/formula.h"
#include "base/units.h"

enum need {
	UNWANTED,
	WANTED,
	FOUND
};

struct survey {
	struct pmr_rows *rows;
	const struct member *members;
	unsigned int nr_members;
	unsigned int scope;
	const struct tap **taps; /* room for all */
	enum need *columns;
};

static bool survey_wants(const struct survey *survey, const struct tap *tap)
{
	return survey->columns[tap->column] != UNWANTED &&
	       (survey->scope == ALL_SCOPES ||
		tap->cell / survey->rows->nr_columns == survey->scope);
}

/* A formula for one type of core takes only those cores. Any other takes the cells as they are. */
static bool recipe_admits(const struct recipe *recipe, const struct member *member)
{
	return recipe->unit == PMURING_NONE || recipe->unit == member->unit ||
	       member->stream->info.scope > PMURING_SCOPE_CORE;
}

/* Returns 1 if the recipe has all its inputs here, 0 if not, or -ENOMEM. */
static int survey_recipe(struct survey *survey, const struct recipe *recipe, struct gauge *gauge)
{
	bool whole = survey->scope != ALL_SCOPES, complete = true;
	unsigned int nr_taps = 0;

	for (unsigned int i = 0; i < recipe->nr_inputs; i++)
		survey->columns[recipe->inputs[i]] = WANTED;
	for (unsigned int i = 0; i < survey->nr_members; i++) {
		const struct member *member = &survey->members[i];
		bool admitted = recipe_admits(recipe, member);

		for (unsigned int j = 0; j < member->nr_taps; j++) {
			if (!survey_wants(survey, &member->taps[j]))
				continue;
			whole &= admitted;
			if (admitted) {
				survey->taps[nr_taps++] = &member->taps[j];
				survey->columns[member->taps[j].column] = FOUND;
			}
		}
	}
	for (unsigned int i = 0; i < recipe->nr_inputs; i++) {
		complete &= survey->columns[recipe->inputs[i]] == FOUND;
		survey->columns[recipe->inputs[i]] = UNWANTED;
	}
	*gauge = (struct gauge){ .recipe = recipe };
	if (!complete || whole)
		return complete;
	gauge->taps = pmr_rows_alloc(survey->rows, nr_taps, sizeof(*gauge->taps));
	if (!gauge->taps)
		return -ENOMEM;
	memcpy(gauge->taps, survey->taps, nr_taps * sizeof(*gauge->taps));
	gauge->nr_taps = nr_taps;
	return 1;
}

static int survey_all(struct survey *survey, struct gauges *gauges)
{
	struct pmr_rows *rows = survey->rows;

	for (unsigned int i = 0; i < rows->nr_recipes; i++) {
		struct gauge *gauge = &gauges->list[gauges->nr];
		int ret = survey_recipe(survey, &rows->recipes[i], gauge);

		if (ret < 0)
			return ret;
		gauge->adds = gauges->nr && gauge[-1].recipe->metric == gauge->recipe->metric;
		gauges->nr += ret;
	}
	return 0;
}

/* With ALL_SCOPES, the gauges read only taps, and need no cells. */
int pmr_gauges_build(struct pmr_rows *rows, struct gauges *gauges, const struct member *members,
		     unsigned int nr_members, unsigned int scope)
{
	struct survey survey = { rows, members, nr_members, scope };
	size_t nr_taps = 1;
	int ret = -ENOMEM;

	if (!rows->nr_recipes)
		return 0;
	for (unsigned int i = 0; i < nr_members; i++)
		nr_taps += members[i].nr_taps;
	survey.taps = malloc(nr_taps * sizeof(*survey.taps));
	survey.columns = calloc(rows->nr_columns + 1, sizeof(*survey.columns));
	gauges->list = pmr_rows_alloc(rows, rows->nr_recipes, sizeof(*gauges->list));
	if (survey.taps && survey.columns && gauges->list)
		ret = survey_all(&survey, gauges);
	free(survey.taps);
	free(survey.columns);
	return ret ? pmr_no_memory(rows->error) : 0;
}

/* Through the rate, each member's own length counts, and energy does not come in jumps. */
static double input_value(const struct recipe *recipe, const struct column *column, u64 count,
			  double rate, double dt)
{
	if (recipe->uses_dt || column->energy)
		return rate * dt;
	return count == PMR_EMPTY ? NAN : (double)count;
}

static void gauge_gather(struct pmr_rows *rows, const struct gauge *gauge, double dt)
{
	const struct recipe *recipe = gauge->recipe;

	for (unsigned int i = 0; i < recipe->nr_inputs; i++) {
		rows->inputs[recipe->inputs[i]] = 0;
		rows->input_members[recipe->inputs[i]] = 0;
	}
	for (unsigned int i = 0; i < gauge->nr_taps; i++) {
		const struct tap *tap = gauge->taps[i];

		if (tap->member->absent)
			continue;
		rows->inputs[tap->column] += input_value(recipe, &rows->columns[tap->column],
							 tap->count, tap->rate, dt);
		rows->input_members[tap->column] += tap->weight;
	}
	for (unsigned int i = 0; i < recipe->nr_inputs; i++)
		if (!rows->input_members[recipe->inputs[i]])
			rows->inputs[recipe->inputs[i]] = NAN;
}

static void gauge_copy(struct pmr_rows *rows, const struct recipe *recipe,
		       const struct cells *cells, double dt)
{
	for (unsigned int i = 0; i < recipe->nr_inputs; i++) {
		unsigned int input = recipe->inputs[i];
		const struct column *column = &rows->columns[input];

		rows->inputs[input] = input_value(recipe, column, cells->counts[column->cell],
						  cells->rates[column->cell], dt);
		rows->input_members[input] = cells->members[column->cell];
	}
}

/* Leaves alone the metrics that have no gauge here. A @dt_ns of NaN empties those that use time. */
void pmr_gauges_read(struct pmr_rows *rows, const struct gauges *gauges, const struct cells *cells,
		     double dt_ns, double *metrics)
{
	double dt = dt_ns / NSEC_PER_SEC;

	for (unsigned int i = 0; i < gauges->nr; i++) {
		const struct gauge *gauge = &gauges->list[i];
		const struct recipe *recipe = gauge->recipe;
		double value;

		if (gauge->taps)
			gauge_gather(rows, gauge, dt);
		else
			gauge_copy(rows, recipe, cells, dt);
		value = pmr_formula_eval(recipe->formula, rows->inputs, rows->input_members, dt);
		/* The rates of two types of core add up; their ratios do not. */
		if (gauge->adds)
			value = recipe->uses_dt ? metrics[recipe->metric] + value : NAN;
		metrics[recipe->metric] = value;
	}
}

double *pmr_metrics_new(struct pmr_rows *rows, size_t nr_scopes)
{
	size_t nr = nr_scopes * rows->layout.nr_metrics;
	double *metrics = pmr_rows_alloc(rows, nr, sizeof(*metrics));

	for (size_t i = 0; metrics && i < nr; i++)
		metrics[i] = NAN;
	return metrics;
}
