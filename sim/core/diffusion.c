/* The iterations of an implicit diffusion solve. */
#include <math.h>

#include "core/flow.h"

typedef struct chebyshev {
    double radius; /* Of the spectrum of Jacobi's iteration. */
    double omega;
    int iteration, count;
} chebyshev;

/* After n iterations, the error is at most 1 / cosh(n acosh(1 / radius)) of the change. */
static chebyshev chebyshev_start(const flow *f, double alpha, double tolerance)
{
    const double links = 2 * grid_dimensions(&f->volume->grid) * alpha;
    const double count = ceil(acosh(1.0 / tolerance) / acosh(1.0 + 1.0 / links));
    return (chebyshev){links / (1.0 + links), 1.0, 0, (int)fmax(count, 1.0)};
}

/* Describes the next iteration in the job. A few can take the polynomial's roots one by one, which
 * needs no earlier iterate. More of those would build up rounding. */
static void chebyshev_next(chebyshev *c, job *j, double alpha)
{
    const bool by_roots = c->count <= 4;
    const double root = c->radius * cos(M_PI * (c->iteration + 0.5) / c->count);
    j->pass.with.diffuse.alpha = (float)alpha;
    j->pass.with.diffuse.omega = (float)(by_roots ? 1.0 / (1.0 - root) : c->omega);
    j->pass.with.diffuse.base = by_roots           ? BASE_CURRENT
                                : c->iteration < 2 ? BASE_RHS
                                                   : BASE_BEFORE_LAST;
    j->pass.with.diffuse.last = c->iteration == c->count - 1;
    const double before = c->iteration++ == 0 ? 2.0 : c->omega;
    c->omega = 1.0 / (1.0 - 0.25 * c->radius * c->radius * before);
}

void plan_implicit_scalar(flow *f, int scalar, double alpha, double theta)
{
    volume *v = f->volume;
    cl_mem rhs = v->now.scalar[scalar], latest = rhs;
    const cl_mem iterates[2] = {volume_take(v), volume_take(v)};
    /* Tighter than the scene's tolerance, since errors that dip below zero are cut off. */
    chebyshev c = chebyshev_start(f, alpha, 0.1 * f->scene->solver.tolerance);
    while (c.iteration < c.count) {
        job *j = plan_pass(f, OP_diffuse_scalar);
        j->f.source = rhs;
        j->f.input = latest;
        j->f.output = latest = iterates[c.iteration % 2];
        j->pass.with.diffuse.scalar = scalar;
        j->pass.with.diffuse.overshoot = (float)(1.0 / theta - 1.0);
        chebyshev_next(&c, j, alpha);
    }
    volume_replace(v, &v->now.scalar[scalar], latest);
    volume_give(v, iterates[c.count % 2]);
}

void plan_implicit_velocity(flow *f, double dt, double share)
{
    volume *v = f->volume;
    const double alpha = f->scene->fluid.viscosity * dt / (v->grid.cell_size * v->grid.cell_size);
    const vector rhs = v->now.velocity;
    const vector iterates[2] = {volume_take_vector(v), volume_take_vector(v)};
    chebyshev c = chebyshev_start(f, share * alpha, f->scene->solver.tolerance);
    while (c.iteration < c.count) {
        plan_set_bound(f, NEAREST_GHOSTS);
        job *j = plan_face_pass(f, OP_diffuse_velocity);
        v->now.velocity = iterates[c.iteration % 2];
        job_bind(j->f.base_velocity, rhs);
        job_bind(j->f.next_velocity, v->now.velocity);
        j->f.scalar[SMOKE] = j->f.scalar[FUEL] = j->f.scalar[HEAT] = NULL;
        j->f.pressure = c.iteration == c.count - 1 ? v->now.pressure : NULL;
        j->pass.with.diffuse.wall_alpha = (float)alpha;
        j->pass.with.diffuse.push = push_of(f, dt);
        chebyshev_next(&c, j, share * alpha);
    }
    volume_give_vector(v, rhs);
    volume_give_vector(v, iterates[c.count % 2]);
}
