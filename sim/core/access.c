/* The public calls that look at a simulation, and that read and write its fields. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "core/sim.h"

const billow_scene *billow_sim_scene(const billow_sim *sim)
{
    return sim->flow.scene;
}

billow_solver billow_sim_solver(const billow_sim *sim)
{
    return sim->flow.solver->variant.kind;
}

billow_device *billow_sim_device(const billow_sim *sim)
{
    return sim->device;
}

billow_grid billow_sim_grid(const billow_sim *sim)
{
    return sim->flow.volume->grid;
}

uint64_t billow_sim_memory(const billow_sim *sim)
{
    return ocl_allocated(sim->queue);
}

cl_command_queue billow_sim_queue(const billow_sim *sim)
{
    return ocl_queue_handle(sim->queue);
}

billow_shapes_view billow_sim_shapes(const billow_sim *sim)
{
    return (billow_shapes_view){shape_set_shapes(sim->flow.shapes),
                                shape_set_meshes(sim->flow.shapes)};
}

int billow_sim_profile(billow_sim *sim, billow_kernel_time *times, int capacity)
{
    return ocl_profile(sim->queue, times, capacity);
}

bool billow_sim_body(billow_sim *sim, int obstacle, billow_body *body, billow_error *error)
{
    if (obstacle < 0 || obstacle >= sim->flow.scene->obstacle_count)
        return fail(error, BILLOW_BAD_INPUT, "the scene has no obstacle %d", obstacle);
    measure_body(&sim->flow, obstacle, sim->clock.time, body);
    return ocl_check(sim->queue, error);
}

double billow_sim_emitter_share(const billow_sim *sim, int emitter)
{
    const flow *f = &sim->flow;
    if (emitter < 0 || emitter >= f->scene->emitter_count)
        return 0.0;
    const int shape = f->scene->obstacle_count + emitter;
    return shape_set_dilution(f->shapes, shape, sim->clock.time, f->volume->grid.cell_size).area;
}

billow_field_view billow_sim_view(const billow_sim *sim, billow_field field)
{
    volume *v = sim->flow.volume;
    billow_field_view view = {.origin = v->layout.origin};
    memcpy(view.stride, v->layout.stride, sizeof view.stride);
    if ((unsigned)field < BILLOW_STORED_FIELDS)
        view.buffer = *stored_field(&v->now, field);
    return view;
}

/* Taking the axes in the order of memory leaves [z][y][x] as it is, since a flat one has length 1.
 */
static ocl_block block_of(const volume *v, billow_field field)
{
    int size[3];
    billow_field_size(&v->grid, field, size);
    ocl_block block = {.origin = (size_t)v->layout.origin};
    for (int rank = 0; rank < 3; rank++)
        block.size[rank] = (size_t)size[grid_memory_axis(&v->grid, rank)];
    block.row_stride = (size_t)v->layout.stride[grid_memory_axis(&v->grid, 1)];
    block.slice_stride =
        v->grid.flat_axis < 0 ? (size_t)v->layout.stride[2] : block.row_stride * block.size[1];
    return block;
}

static bool read_solids(billow_sim *sim, float *values, billow_error *error)
{
    const volume *v = sim->flow.volume;
    unsigned char *bytes = calloc(v->elements, 1);
    if (!bytes)
        return fail(error, BILLOW_OUT_OF_MEMORY, "no memory to read the solid mask");
    if (v->solids)
        ocl_read(sim->queue, v->solids, 0, v->elements, bytes);
    const ocl_block block = block_of(v, BILLOW_SOLID);
    for (size_t slice = 0; slice < block.size[2]; slice++) {
        for (size_t row = 0; row < block.size[1]; row++) {
            const size_t start = block.origin + slice * block.slice_stride + row * block.row_stride;
            for (size_t n = 0; n < block.size[0]; n++)
                *values++ = bytes[start + n] & IN_SOLID ? 1.0f : 0.0f;
        }
    }
    free(bytes);
    return ocl_check(sim->queue, error);
}

bool billow_sim_read(billow_sim *sim, billow_field field, float *values, billow_error *error)
{
    if ((unsigned)field > BILLOW_SOLID)
        return fail(error, BILLOW_BAD_INPUT, "there is no field %d", (int)field);
    if (field == BILLOW_SOLID)
        return read_solids(sim, values, error);

    const volume *v = sim->flow.volume;
    const size_t count = billow_field_size(&v->grid, field, NULL);
    const bool in_kelvins = field == BILLOW_TEMPERATURE;
    cl_mem buffer = billow_sim_view(sim, in_kelvins ? BILLOW_HEAT : field).buffer;
    const ocl_block block = block_of(v, field);
    if (buffer)
        ocl_read_block(sim->queue, buffer, &block, values);
    else
        memset(values, 0, count * sizeof *values);
    const float ambient = (float)sim->flow.scene->fluid.temperature;
    for (size_t n = 0; in_kelvins && n < count; n++)
        values[n] += ambient;
    return ocl_check(sim->queue, error);
}

static bool write_stored(billow_sim *sim, billow_field field, const float *values,
                         billow_error *error)
{
    flow *f = &sim->flow;
    volume *v = f->volume;
    const size_t count = billow_field_size(&v->grid, field, NULL);
    const bool is_amount = field == BILLOW_DENSITY || field == BILLOW_FUEL || field == BILLOW_FLAME;
    bool empty = true;
    for (size_t n = 0; n < count; n++) {
        if (!isfinite(values[n]) || (is_amount && values[n] < 0.0f))
            return fail(error, BILLOW_BAD_INPUT, "value %zu of the field is %g, which it cannot be",
                        n, (double)values[n]);
        empty &= values[n] == 0.0f;
    }
    if (empty && !*stored_field(&v->now, field))
        return true;
    if ((int)field == v->grid.flat_axis)
        return fail(error, BILLOW_BAD_INPUT, "a 2D scene has no velocity along its flat axis");

    const stored_fields before = v->now;
    flow_use(f, field);
    if (!ocl_check(sim->queue, error)) {
        volume_roll_back(v, &before);
        return false;
    }
    const ocl_block block = block_of(v, field);
    ocl_write_block(sim->queue, *stored_field(&v->now, field), &block, values);
    plan_set_bound(f, ALL_GHOSTS);
    plan_measure(f);
    if (!flow_run(f, error))
        return false;
    sim_take_measurements(sim);
    return true;
}

bool billow_sim_write(billow_sim *sim, billow_field field, const float *values, billow_error *error)
{
    if ((unsigned)field > BILLOW_TEMPERATURE)
        return fail(error, BILLOW_BAD_INPUT, "field %d cannot be written", (int)field);
    if (field != BILLOW_TEMPERATURE)
        return write_stored(sim, field, values, error);

    const size_t count = billow_field_size(&sim->flow.volume->grid, field, NULL);
    float *heat = malloc(count * sizeof *heat);
    if (!heat)
        return fail(error, BILLOW_OUT_OF_MEMORY, "no memory to write the temperature");
    const float ambient = (float)sim->flow.scene->fluid.temperature;
    for (size_t n = 0; n < count; n++)
        heat[n] = values[n] - ambient;
    const bool written = write_stored(sim, BILLOW_HEAT, heat, error);
    free(heat);
    return written;
}
