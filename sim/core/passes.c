/* Passes that many parts of a plan use. */
#include "core/flow.h"

job *plan_pass(flow *f, int op)
{
    const volume *v = f->volume;
    job *j = plan_add(&f->plan, op);
    j->pass.grid = v->layout;
    job_visit(j, box_of_layout(&v->layout));
    job_bind(j->f.velocity, v->now.velocity);
    for (int s = 0; s < SCALAR_COUNT; s++)
        j->f.scalar[s] = v->now.scalar[s];
    for (int axis = 0; axis < 3; axis++)
        j->f.walls[axis] = v->walls[axis];
    j->f.solids = v->solids;
    j->f.links = v->links;
    j->f.shapes = shape_set_shapes(f->shapes);
    j->f.meshes = shape_set_meshes(f->shapes);
    j->f.control = f->solver->control;
    return j;
}

job *plan_face_pass(flow *f, int op)
{
    job *j = plan_pass(f, op);
    for (int axis = 0; axis < 3; axis++)
        j->pass.extent[axis] += f->world.open_sides >> (2 * axis + 1) & 1;
    return j;
}

job *plan_combine(flow *f, cl_mem output, float b, cl_mem input, float a)
{
    job *j = plan_pass(f, OP_combine);
    job_visit(j, box_with_faces(&f->volume->grid, box_of_layout(&f->volume->layout)));
    j->f.input = input;
    j->f.output = output;
    j->pass.with.combine.input = a;
    j->pass.with.combine.output = b;
    return j;
}

void plan_set_bound(flow *f, bound_depth depth)
{
    const billow_grid *grid = &f->volume->grid;
    const int ghosts = 2 * (int)depth + 1, width = 32;
    int64_t count = 0;
    each_axis (slab, grid) {
        int64_t slab_cells = 1;
        each_axis (axis, grid)
            slab_cells *= ghosts + (axis == slab ? 1 : grid->cells[axis]);
        count += slab_cells;
    }
    box places = {.upper = {1, 1, 1}};
    places.upper[grid_memory_axis(grid, 0)] = width;
    places.upper[grid_memory_axis(grid, 1)] = (int)((count + width - 1) / width);

    job *j = plan_pass(f, OP_set_bound);
    job_visit(j, places);
    j->f.control = NULL;
    j->pass.with.bound.depth = (int)depth;
}

void plan_measure(flow *f)
{
    plan_pass(f, OP_measure)->totals = true;
}

float push_of(const flow *f, double dt)
{
    return (float)(dt / (f->scene->fluid.mass_density * f->volume->grid.cell_size));
}
