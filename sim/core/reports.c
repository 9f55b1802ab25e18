/* Forces, probes and the size of obstacles. */
#include <math.h>
#include <stdlib.h>

#include "core/flow.h"

static job *plan_report(flow *f, int op, int slot, box visits)
{
    job *j = plan_pass(f, op);
    job_visit(j, visits);
    j->f.report = f->report;
    j->f.pressure = f->volume->now.pressure;
    j->totals = op != OP_probe;
    j->pass.with.report.slot = slot;
    return j;
}

static void plan_force(flow *f, int obstacle, double time)
{
    const billow_grid *grid = &f->volume->grid;
    const billow_fluid *fluid = &f->scene->fluid;
    const double area = grid_cell_volume(grid) / grid->cell_size;
    const bool conservative = f->scene->solver.advection == BILLOW_FLUX;
    const box faces = box_with_faces(grid, obstacle_box(f, obstacle, time));
    job *j = plan_report(f, OP_sum_force, obstacle, faces);
    j->pass.with.report.obstacle = obstacle;
    j->pass.with.report.pressure_scale = (float)area;
    j->pass.with.report.momentum_scale = conservative ? (float)(fluid->mass_density * area) : 0.0f;
    j->pass.with.report.viscous_scale =
        (float)(fluid->mass_density * fluid->viscosity * area / grid->cell_size);
}

static void plan_probe(flow *f, int probe)
{
    const billow_grid *grid = &f->volume->grid;
    job *j = plan_report(f, OP_probe, f->scene->obstacle_count + probe, (box){.upper = {1, 1, 1}});
    each_axis (axis, grid) {
        const double place = f->scene->probes[probe].position[axis] / grid->cell_size;
        j->pass.with.report.position[axis] = (float)fmin(fmax(place, 0.0), grid->cells[axis]);
    }
}

void plan_reports(flow *f, double time)
{
    for (int n = 0; n < f->scene->obstacle_count; n++) {
        if (f->scene->obstacles[n].name[0])
            plan_force(f, n, time);
    }
    for (int n = 0; n < f->scene->probe_count; n++)
        plan_probe(f, n);
}

void read_reports(flow *f, billow_force *forces, billow_sample *probes)
{
    const int obstacles = f->scene->obstacle_count, count = obstacles + f->scene->probe_count;
    bool wanted = count > obstacles;
    for (int n = 0; n < obstacles; n++)
        wanted |= f->scene->obstacles[n].name[0] != '\0';
    if (!wanted)
        return;
    float(*report)[REPORT_SIZE] = calloc((size_t)count, sizeof *report);
    if (!report) {
        ocl_note(f->volume->queue, CL_OUT_OF_HOST_MEMORY, "calloc", "the forces and probes");
        return;
    }
    ocl_read(f->volume->queue, f->report, 0, (size_t)count * sizeof *report, report);
    for (int n = 0; n < count; n++) {
        const float *r = report[n];
        if (n < obstacles)
            forces[n] = (billow_force){{r[0], r[1], r[2]}, {r[3], r[4], r[5]}};
        else
            probes[n - obstacles] =
                (billow_sample){{r[0], r[1], r[2]}, r[3], r[4], r[5] + f->scene->fluid.temperature};
    }
    free(report);
}

/* With `axis` -1, the cells that the obstacle holds; else the lines along it that it blocks. */
static double count_cells(flow *f, int obstacle, double time, int axis)
{
    const int slot = f->scene->obstacle_count + f->scene->probe_count;
    job *j = plan_report(f, axis < 0 ? OP_sum_volume : OP_sum_shadow, slot,
                         obstacle_box(f, obstacle, time));
    j->pass.with.report.obstacle = obstacle;
    j->pass.with.report.axis = axis;
    if (axis >= 0 && j->pass.extent[axis] > 0)
        j->pass.extent[axis] = 1;
    solver_run(f->solver, &f->world, &f->plan);
    plan_clear(&f->plan);

    float count = 0.0f;
    const size_t offset = (size_t)slot * REPORT_SIZE * sizeof count;
    ocl_read(f->volume->queue, f->report, offset, sizeof count, &count);
    return count;
}

void measure_body(flow *f, int obstacle, double time, billow_body *body)
{
    const billow_grid *grid = &f->volume->grid;
    const shape_state state = shape_set_exact_state(f->shapes, obstacle, time);
    const double cell_volume = grid_cell_volume(grid);
    *body = (billow_body){.volume = count_cells(f, obstacle, time, -1) * cell_volume};
    each_axis (axis, grid) {
        body->lower[axis] = state.lower[axis];
        body->upper[axis] = state.upper[axis];
        body->frontal_area[axis] =
            count_cells(f, obstacle, time, axis) * cell_volume / grid->cell_size;
    }
}
