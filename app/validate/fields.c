/* A trial's fields on the host. */
#include <math.h>

#include "validate/trial.h"

static field field_of(const trial *t, billow_field which)
{
    const billow_grid grid = billow_sim_grid(t->sim);
    field f = {.which = which, .values = t->values[which], .cell_size = grid.cell_size};
    f.count = billow_field_size(&grid, which, f.size);
    return f;
}

field trial_read(trial *t, billow_field which)
{
    const field f = field_of(t, which);
    if (!trial_failed(t))
        billow_sim_read(t->sim, which, f.values, &t->error);
    return f;
}

void trial_write(trial *t, billow_field which, formula *value)
{
    const field f = field_of(t, which);
    for (size_t index = 0; index < f.count; index++) {
        double point[3];
        field_point(&f, index, point);
        f.values[index] = (float)value(t, which, point);
    }
    if (!trial_failed(t))
        billow_sim_write(t->sim, which, f.values, &t->error);
}

/* Where the first value lies along an axis, in cells. */
static double offset(const field *f, int axis)
{
    return (int)f->which == axis ? 0.0 : 0.5;
}

void field_point(const field *f, size_t index, double point[3])
{
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = ((double)(index % f->size[axis]) + offset(f, axis)) * f->cell_size;
        index /= f->size[axis];
    }
}

double field_at(const field *f, double x, double y, double z)
{
    const double point[3] = {x, y, z};
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        double weight = 1;
        size_t index = 0;
        for (int axis = 2; axis >= 0; axis--) {
            const int high = corner >> axis & 1, last = f->size[axis] - 1;
            const double place = point[axis] / f->cell_size - offset(f, axis);
            const double below = fmax(fmin(floor(place), last - 1), 0);
            weight *= high ? place - below : 1 - (place - below);
            index = index * f->size[axis] + (size_t)fmin(below + high, last);
        }
        sum += weight * f->values[index];
    }
    return sum;
}

static double formula_at(const trial *t, const field *f, size_t index, formula *value)
{
    double point[3];
    field_point(f, index, point);
    return value(t, f->which, point);
}

double field_sum(const trial *t, const field *f, formula *weight)
{
    double sum = 0;
    for (size_t index = 0; index < f->count; index++)
        sum += f->values[index] * (weight ? formula_at(t, f, index, weight) : 1);
    return sum;
}

double field_error(const trial *t, const field *f, formula *exact)
{
    double sum = 0;
    for (size_t index = 0; index < f->count; index++)
        sum += fabs(f->values[index] - formula_at(t, f, index, exact));
    return sum / (double)f->count;
}
