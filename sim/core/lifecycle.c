/* Creating a simulation, and changing its scene, grid or solver.
 *
 * Every change builds a new flow beside the old one, sharing the parts that still suit, and swaps
 * only once that has worked. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "core/capacity.h"
#include "core/sim.h"

/* What a change does with the fluid. */
typedef enum handover {
    START_AFRESH,
    REFIT,   /* It must be fitted to a new grid, sides or obstacles. */
    KEEP,    /* Only the solver is new. */
    REBUILD, /* The same, with kernels built again. */
} handover;

/* Frees the parts of a flow that `kept` does not share. */
static void flow_release(ocl_queue *queue, flow *f, const flow *kept)
{
    direct_destroy(f->direct);
    ocl_buffer_destroy(queue, f->report);
    if (f->solver != kept->solver)
        solver_destroy(f->solver);
    if (f->volume != kept->volume)
        volume_destroy(f->volume);
    shape_set_destroy(f->shapes);
    billow_scene_free(f->scene);
    plan_free(&f->plan);
}

void flow_use(flow *f, billow_field field)
{
    volume *v = f->volume;
    volume_use(v, stored_field(&v->now, field));
    if (field == BILLOW_FUEL || field == BILLOW_FLAME) {
        volume_use(v, &v->now.flame);
        for (int s = SMOKE; s <= HEAT; s++)
            volume_use(v, &v->now.scalar[s]);
    }
}

static direct_solver *direct_solver_for(const flow *f)
{
    if (!f->solver->direct)
        return NULL;
    const volume *v = f->volume;
    direct_box whole = {.origin = v->layout.origin};
    for (int rank = 0; rank < 3; rank++) {
        const int axis = grid_memory_axis(&v->grid, rank);
        whole.cells[rank] = v->layout.cells[axis];
        whole.stride[rank] = v->layout.stride[axis];
        for (int high = 0; high < 2 && axis != v->grid.flat_axis; high++) {
            const billow_side_type type = f->scene->domain.sides[2 * axis + high].type;
            whole.ends[2 * rank + high] = type == BILLOW_OPEN       ? DIRECT_OPEN
                                          : type == BILLOW_PERIODIC ? DIRECT_PERIODIC
                                                                    : DIRECT_CLOSED;
        }
    }
    return direct_create(f->solver->direct, &whole);
}

/* Allocates all that the flow will need. Planning a step that is never run sizes the scratch, and
 * shows which kernels to compile. */
static void equip(flow *f, flow *old)
{
    volume *v = f->volume;
    const int reports = f->scene->obstacle_count + f->scene->probe_count + 1;
    f->report = ocl_buffer_create(v->queue, (size_t)reports * REPORT_SIZE * sizeof(float),
                                  "the forces and probes");
    f->direct = direct_solver_for(f);
    if (!f->direct)
        volume_equip_multigrid(v, true);
    if (f->scene->obstacle_count > 0)
        volume_equip_solids(v, true);
    for (billow_field field = 0; field < BILLOW_STORED_FIELDS; field++) {
        if (scene_uses(f->scene, field) || (old && *stored_field(&old->volume->now, field)))
            flow_use(f, field);
    }
    const stored_fields before = v->now;
    plan_settle(f, 0.0);
    for (int number = 0; number < 2; number++)
        plan_step(f, (interval){0.0, 1e-9}, number, (puff_list){0});
    if (f->scene->fluid.viscosity > 0.0) /* A longer step takes several iterations. */
        plan_implicit_velocity(f, pow(v->grid.cell_size, 2) / f->scene->fluid.viscosity, 1.0);
    solver_prepare(f->solver, &f->plan);
    plan_clear(&f->plan);
    volume_roll_back(v, &before);
}

/* Makes the parts of the next flow. Nothing that the running one relies on is touched. */
static bool assemble(billow_sim *sim, flow *next, const billow_scene *scene, billow_solver kind,
                     bool rebuild, bool afresh, billow_error *error)
{
    flow *old = &sim->flow;
    const billow_grid grid = billow_domain_grid(&scene->domain);
    const bool same_grid = old->volume && grid_equal(&grid, &old->volume->grid);
    const bool fits_as_it_did = same_grid && kind == old->solver->variant.kind;
    const uint64_t beside = same_grid ? 0 : ocl_allocated(sim->queue);
    if (!fits_as_it_did && !check_capacity(sim->device, scene, kind, beside, error))
        return false;

    next->scene = billow_scene_copy(scene, error);
    if (!next->scene)
        return false;
    next->shapes = shape_set_create(sim->queue, next->scene, old->shapes, error);
    if (!next->shapes)
        return false;
    const variant wanted = variant_of(scene, kind);
    next->solver =
        !rebuild && solver_serves(old->solver, wanted)
            ? old->solver
            : solver_create(sim->queue, sim->device, wanted, sim->kernel_directory, error);
    if (!next->solver)
        return false;
    next->volume = same_grid ? old->volume : volume_create(sim->queue, &grid);
    if (!next->volume)
        return ocl_check(sim->queue, error);

    next->world = world_of(scene, next->volume);
    next->obstacles_move = scene_has_moving_obstacles(scene);
    next->divided = scene->obstacle_count > 0;
    const stored_fields before = next->volume->now;
    equip(next, afresh ? NULL : old);
    if (ocl_check(sim->queue, error))
        return true;
    volume_roll_back(next->volume, &before);
    return false;
}

/* A new volume holds zeros already. */
static void plan_initial_fields(flow *f, bool used)
{
    volume *v = f->volume;
    for (int n = 0; used && n < POOL_SIZE && v->pool[n]; n++)
        ocl_zero(v->queue, v->pool[n]);
    const billow_initial *initial = &f->scene->initial;
    job *j = plan_face_pass(f, OP_initialize);
    for (int axis = 0; axis < 3; axis++)
        j->pass.with.initial.uniform[axis] =
            (float)(initial->velocity[axis] + f->scene->fluid.wind[axis]);
    if (initial->pattern == BILLOW_TAYLOR_GREEN)
        j->pass.with.initial.amplitude = (float)initial->amplitude;
}

/* Runs the plan so far too. */
static bool place_obstacles(flow *f, double time, bool resampled, billow_error *error)
{
    shape_set_pose(f->shapes, time);
    if (f->scene->obstacle_count > 0)
        ocl_zero(f->volume->queue, f->volume->solids);
    plan_place_obstacles(f, time, resampled);
    if (!flow_run(f, error))
        return false;
    count_regions(f);
    return true;
}

static bool hand_over(flow *next, flow *old, handover how, double time, billow_error *error)
{
    if (how == KEEP) {
        next->labelled = old->labelled;
        next->divided = old->divided;
        next->blocked = old->blocked;
        shape_set_pose(next->shapes, time);
        plan_coarsen(next, box_of_layout(&next->volume->layout));
        plan_measure(next);
        return flow_run(next, error);
    }
    const bool resampled = how == REFIT && next->volume != old->volume;
    const double smoke = resampled ? smoke_of(old) : 0.0;
    if (how == START_AFRESH)
        plan_initial_fields(next, next->volume == old->volume);
    if (resampled)
        plan_resample(next, old->volume);
    if (!place_obstacles(next, time, resampled, error))
        return false;
    plan_settle(next, time);
    if (!flow_run(next, error))
        return false;
    next->blocked = traps_inflow(next);
    if (next->scene->obstacle_count == 0 || smoke == 0.0 || smoke_of(next) == 0.0)
        return true;

    /* Beside an obstacle, resampling keeps the concentration and not the amount. */
    plan_combine(next, next->volume->now.scalar[SMOKE], (float)(smoke / smoke_of(next)), NULL,
                 0.0f);
    plan_measure(next);
    return flow_run(next, error);
}

/* Leaves the volume with just the buffers that the flow needs. */
static void trim_volume(const flow *f)
{
    volume_equip_solids(f->volume, f->scene->obstacle_count > 0);
    volume_equip_multigrid(f->volume, !f->direct);
}

static void commit(billow_sim *sim, flow *next, billow_sample *probes, handover how)
{
    flow_release(sim->queue, &sim->flow, next);
    sim->flow = *next;
    trim_volume(next);
    free(sim->probes);
    sim->probes = probes;
    memset(sim->forces, 0, sizeof sim->forces);
    if (how == START_AFRESH) {
        sim->clock = (billow_clock){0};
        sim->stats = (billow_stats){0};
        sim->puff_count = 0;
        sim->spoilt = false;
    }
    if (how != KEEP)
        sim->stats.divergence = next->solver->state.divergence[0];
    sim->clock.frame = (int)floor(sim->clock.time * next->scene->time.fps + 1e-6);
    sim_take_measurements(sim);
}

static bool change(billow_sim *sim, const billow_scene *scene, billow_solver kind, handover how,
                   billow_error *error)
{
    if (kind != BILLOW_PARALLEL && kind != BILLOW_SEQUENTIAL)
        return fail(error, BILLOW_BAD_INPUT, "there is no solver %d", (int)kind);
    if (!billow_scene_check(scene, error))
        return false;
    billow_sample *probes = calloc((size_t)scene->probe_count + 1, sizeof *probes);
    if (!probes)
        return fail(error, BILLOW_OUT_OF_MEMORY, "no memory for the probes");

    const bool rebuild = how == REBUILD;
    how = sim->spoilt ? START_AFRESH : rebuild ? KEEP : how;
    flow next = {0}, *old = &sim->flow;
    const control measured = old->solver ? old->solver->state : (control){0};
    if (assemble(sim, &next, scene, kind, rebuild, how == START_AFRESH, error)) {
        if (hand_over(&next, old, how, how == START_AFRESH ? 0.0 : sim->clock.time, error)) {
            commit(sim, &next, probes, how);
            return true;
        }
        sim->spoilt |= next.volume == old->volume && how != KEEP;
    }
    if (old->solver) {
        ocl_write(sim->queue, old->solver->control, 0, sizeof measured, &measured);
        old->solver->state = measured;
        trim_volume(old);
    }
    flow_release(sim->queue, &next, old);
    free(probes);
    return false;
}

billow_sim *billow_sim_create(billow_device *device, const billow_scene *scene,
                              const billow_sim_options *options, billow_error *error)
{
    const billow_sim_options chosen = options ? *options : (billow_sim_options){0};
    billow_sim *sim = calloc(1, sizeof *sim);
    char *directory = chosen.kernel_directory ? strdup(chosen.kernel_directory) : NULL;
    if (!sim || (chosen.kernel_directory && !directory)) {
        free(sim);
        free(directory);
        fail(error, BILLOW_OUT_OF_MEMORY, "no memory for the simulation");
        return NULL;
    }
    sim->device = device;
    sim->kernel_directory = directory;
    sim->queue = ocl_queue_create(device, chosen.profile, error);
    if (sim->queue && change(sim, scene, chosen.solver, START_AFRESH, error) &&
        check_way_out(&sim->flow, error))
        return sim;
    billow_sim_destroy(sim);
    return NULL;
}

void billow_sim_destroy(billow_sim *sim)
{
    if (!sim)
        return;
    if (sim->queue) {
        flow_release(sim->queue, &sim->flow, &(flow){0});
        ocl_queue_destroy(sim->queue);
    }
    free(sim->probes);
    free(sim->kernel_directory);
    free(sim);
}

bool billow_sim_resize(billow_sim *sim, int resolution, billow_error *error)
{
    billow_scene scene = *sim->flow.scene;
    if (resolution == scene.domain.resolution)
        return true;
    scene.domain.resolution = resolution;
    return billow_sim_set_scene(sim, &scene, error);
}

bool billow_sim_set_scene(billow_sim *sim, const billow_scene *scene, billow_error *error)
{
    bool same_size = true;
    for (int axis = 0; axis < 3; axis++)
        same_size &= scene->domain.size[axis] == sim->flow.scene->domain.size[axis];
    return change(sim, scene, billow_sim_solver(sim), same_size ? REFIT : START_AFRESH, error);
}

bool billow_sim_set_solver(billow_sim *sim, billow_solver kind, billow_error *error)
{
    return kind == billow_sim_solver(sim) || change(sim, sim->flow.scene, kind, KEEP, error);
}

bool billow_sim_reload_kernels(billow_sim *sim, billow_error *error)
{
    return change(sim, sim->flow.scene, billow_sim_solver(sim), REBUILD, error);
}

bool billow_sim_reset(billow_sim *sim, billow_error *error)
{
    return change(sim, sim->flow.scene, billow_sim_solver(sim), START_AFRESH, error);
}

bool billow_sim_set_clock(billow_sim *sim, billow_clock clock, billow_error *error)
{
    if (clock.step < 0 || clock.frame < 0 || !(clock.time >= 0.0) ||
        clock.time * sim->flow.scene->time.fps > INT32_MAX - 1)
        return fail(error, BILLOW_BAD_INPUT, "the clock is negative, or past 2^31 frames");
    sim->clock = clock;
    return place_obstacles(&sim->flow, clock.time, false, error);
}
