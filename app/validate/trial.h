/* What a validation case works with: one simulation at a time, and a report.
 *
 * A trial keeps its first error. After that it takes no steps and reports nothing, so a case checks
 * only that its simulation started. */
#ifndef TRIAL_H
#define TRIAL_H

#include <stdio.h>

#include "options.h"

typedef struct trial {
    const options *given;
    billow_device *device;
    bool quick;
    FILE *curves; /* NULL if they are not wanted. */

    billow_sim *sim;
    const billow_scene *scene;
    float *values[BILLOW_STORED_FIELDS]; /* The host's copy of each field. */

    int passed, missed;
    billow_error error;
} trial;

#define PRINTF_LIKE(text) __attribute__((format(printf, text, (text) + 1)))

/* --- trial.c --- */

bool trial_failed(const trial *t);

/* Starts a built-in scene in place of the last. `settings` are KEY=VALUE, apart by spaces. */
PRINTF_LIKE(3) bool trial_start(trial *t, const char *scene, const char *settings, ...);
void trial_stop(trial *t);

/* Takes a step toward `time`. False, with no step taken, once it is there. */
bool trial_step(trial *t, double time);
void trial_run(trial *t, double time);

double trial_time(const trial *t);
double trial_length(const trial *t); /* s that the scene's frames last. */

/* --- fields.c --- */

/* Valid until that field is next read, or the next scene starts. */
typedef struct field {
    billow_field which;
    float *values;
    size_t count;
    int size[3];
    double cell_size;
} field;

/* A value at each point, in metres. */
typedef double formula(const trial *t, billow_field which, const double point[3]);

field trial_read(trial *t, billow_field which);
void trial_write(trial *t, billow_field which, formula *value);

void field_point(const field *f, size_t index, double point[3]);

/* Linear interpolation, which extrapolates in the last half cell before a side. */
double field_at(const field *f, double x, double y, double z);

/* The sum of the values, each times `weight` unless that is NULL. */
double field_sum(const trial *t, const field *f, formula *weight);

/* The mean of |value - exact|. */
double field_error(const trial *t, const field *f, formula *exact);

/* --- report.c --- */

typedef enum comparison {
    RELATIVE, /* |measured / published - 1| <= bound. */
    ABSOLUTE, /* |measured - published| <= bound. */
    AT_LEAST, /* measured >= bound. */
    AT_MOST,
} comparison;

/* NAN stands for no published value, and for no bound. */
typedef struct finding {
    double measured, published;
    comparison by;
    double bound;
} finding;

/* The larger of two errors, or NAN if either is. */
double worse(double error, double other);

void print_finding_titles(void);
PRINTF_LIKE(3) void trial_report(trial *t, finding found, const char *label, ...);

/* Adds a point to the named curve. */
PRINTF_LIKE(4) void trial_plot(trial *t, double x, double y, const char *curve, ...);

#endif
