/* The table of findings, and the curves. */
#include <math.h>
#include <stdarg.h>

#include "validate/trial.h"

enum { CELL = 24 };

double worse(double error, double other)
{
    return isnan(error) || error > other ? error : other;
}

static void print_row(const char *label, const char *measured, const char *published,
                      const char *error, const char *bound, const char *verdict)
{
    printf("  %-46s %10s %10s %9s %10s  %s\n", label, measured, published, error, bound, verdict);
}

void print_finding_titles(void)
{
    print_row("", "Measured", "Published", "Error", "Bound", "Result");
}

/* Written so that a measurement of NAN is out of bounds. */
static bool describe(const finding *f, char error[CELL], char bound[CELL])
{
    const double difference = f->measured - f->published;
    snprintf(error, CELL, "%+.2g", difference);
    switch (f->by) {
    case RELATIVE:
        snprintf(error, CELL, "%+.2f%%", 100 * difference / f->published);
        snprintf(bound, CELL, "%.3g%%", 100 * f->bound);
        return fabs(difference / f->published) <= f->bound;
    case ABSOLUTE:
        snprintf(bound, CELL, "%.3g", f->bound);
        return fabs(difference) <= f->bound;
    default:
        snprintf(bound, CELL, "%s %.3g", f->by == AT_LEAST ? ">=" : "<=", f->bound);
        return f->by == AT_LEAST ? f->measured >= f->bound : f->measured <= f->bound;
    }
}

void trial_report(trial *t, finding found, const char *label, ...)
{
    if (trial_failed(t))
        return;
    char text[128], measured[CELL], published[CELL], error[CELL], bound[CELL];
    va_list arguments;
    va_start(arguments, label);
    vsnprintf(text, sizeof text, label, arguments);
    va_end(arguments);
    snprintf(measured, CELL, "%.4g", found.measured);
    snprintf(published, CELL, "%.4g", found.published);

    const bool within = describe(&found, error, bound);
    const bool known = !isnan(found.published), bounded = !isnan(found.bound);
    t->passed += bounded && within;
    t->missed += bounded && !within;
    const char *verdict = within ? "pass" : "FAIL";
    print_row(text, measured, known ? published : "-", known ? error : "-", bounded ? bound : "-",
              bounded ? verdict : "-");
}

void trial_plot(trial *t, double x, double y, const char *curve, ...)
{
    if (!t->curves)
        return;
    va_list arguments;
    va_start(arguments, curve);
    vfprintf(t->curves, curve, arguments);
    va_end(arguments);
    fprintf(t->curves, ",%.7g,%.7g\n", x, y);
}
