/* What each workload is, and how it is timed. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/os.h"
#include "bench/bench.h"
#include "opencl/opencl.h"
#include "render/render.h"

enum { STEPS = 100, SOLVES = 5, PICTURES = 20, COPIES = 10 };

/* A direct solve's reads and writes of the pressure, in bytes a cell. */
enum { SOLVE_TRAFFIC = 24 };

typedef bool timer(const options *given, billow_sim *sim, bench_result *result,
                   billow_error *error);

int bench_repeats(const options *given, int usual)
{
    const bench_request *request = given->own;
    return request->steps > 0 ? request->steps : usual;
}

/* Each carried field is read and written once, the divergence is taken, the pressure solved for,
 * and its gradient applied. */
static double step_traffic(const billow_sim *sim)
{
    const int velocity = billow_sim_grid(sim).flat_axis < 0 ? 12 : 8;
    int carried = 0;
    for (billow_field field = 0; field < BILLOW_PRESSURE; field++)
        carried += billow_sim_view(sim, field).buffer ? 8 : 0;
    return carried + (velocity + 4) + SOLVE_TRAFFIC + (2 * velocity + 4);
}

static bool time_steps(const options *given, billow_sim *sim, bench_result *result,
                       billow_error *error)
{
    const int steps = bench_repeats(given, STEPS);
    int stages = 0, iterations = 0;
    const double simulated = billow_sim_clock(sim).time, start = os_seconds();
    for (int n = 0; n < steps; n++) {
        if (!billow_sim_step(sim, error))
            return false;
        const billow_stats stats = billow_sim_stats(sim);
        result->divergence = fmax(result->divergence, stats.divergence);
        result->cfl = fmax(result->cfl, stats.cfl);
        iterations += stats.pressure_iterations;
        stages += stats.projections;
    }
    clFinish(billow_sim_queue(sim));
    const double seconds = os_seconds() - start;
    result->unit = stages > steps ? "stage" : "step";
    result->seconds = seconds / stages;
    result->iterations = (double)iterations / stages;
    result->pace = (billow_sim_clock(sim).time - simulated) / seconds;
    result->least_traffic = step_traffic(sim);
    return true;
}

/* cos 2 pi x cos 3 pi y cos 4 pi z, and uniform noise from -1 to 1. */
static void fill_right_side(const billow_grid *grid, float *values)
{
    uint64_t noise = 1;
    for (int z = 0; z < grid->cells[2]; z++) {
        for (int y = 0; y < grid->cells[1]; y++) {
            const double row = cos(3.0 * M_PI * (y + 0.5) * grid->cell_size) *
                               cos(4.0 * M_PI * (z + 0.5) * grid->cell_size);
            for (int x = 0; x < grid->cells[0]; x++) {
                noise = noise * 6364136223846793005U + 1442695040888963407U;
                *values++ = (float)(row * cos(2.0 * M_PI * (x + 0.5) * grid->cell_size) +
                                    (double)(noise >> 11) * 0x1p-52 - 1.0);
            }
        }
    }
}

static bool time_solves(const options *given, billow_sim *sim, bench_result *result,
                        billow_error *error)
{
    float *rhs = malloc(billow_field_size(&result->grid, BILLOW_PRESSURE, NULL) * sizeof *rhs);
    if (!rhs)
        return fail(error, BILLOW_OUT_OF_MEMORY, "no memory for the right side");
    fill_right_side(&result->grid, rhs);
    const int solves = bench_repeats(given, SOLVES);
    billow_solve solve = {0};
    bool solved = billow_sim_solve_poisson(sim, rhs, &solve, error); /* Loads the kernels. */
    billow_sim_profile(sim, NULL, 0);
    for (int n = 0; solved && n < solves; n++) {
        solved = billow_sim_solve_poisson(sim, rhs, &solve, error);
        result->seconds += solve.seconds / solves;
    }
    free(rhs);
    result->unit = "solve";
    result->divergence = solve.residual;
    result->iterations = solve.iterations;
    result->least_traffic = SOLVE_TRAFFIC;
    return solved;
}

static bool time_pictures(const options *given, billow_sim *sim, bench_result *result,
                          billow_error *error)
{
    const render_format format = {.width = given->width ? given->width : 1920,
                                  .height = given->height ? given->height : 1080};
    const render_subject subject = render_subject_of(sim);
    renderer *r = renderer_create(billow_sim_device(sim), billow_sim_queue(sim),
                                  given->kernel_directory, error);
    const int pictures = bench_repeats(given, PICTURES);
    bool drawn = r != NULL;
    for (int n = -1; drawn && n < pictures; n++) { /* The first builds the kernels. */
        const double start = os_seconds();
        drawn = renderer_draw(r, &subject, &format, error);
        clFinish(billow_sim_queue(sim));
        result->seconds += n < 0 ? 0.0 : (os_seconds() - start) / pictures;
    }
    renderer_destroy(r);
    result->unit = "picture";
    return drawn;
}

typedef struct workload {
    const char *name, *scene;
    double from; /* Simulated seconds before the timing starts. */
    timer *time;
} workload;

static workload workload_named(const char *name)
{
    static const workload known[] = {
        {"plume", "bench-plume", 2.0, time_steps},
        {"obstacle", "bench-obstacle", 2.0, time_steps},
        {"poisson", "bench-obstacle", 0.0, time_solves},
        {"vortex", "bench-vortex", 0.05, time_steps},
        {"fire", "bench-fire", 2.0, time_steps},
        {"render", "campfire", 2.0, time_pictures},
    };
    for (size_t n = 0; n < sizeof known / sizeof *known; n++) {
        if (strcmp(name, known[n].name) == 0)
            return known[n];
    }
    if (bench_is_call(name))
        return (workload){name, "bench-plume", 2.0, bench_time_calls};
    return (workload){name, name, 2.0, time_steps};
}

/* Reshapes the domain to these cells, keeping its longest side. The shapes keep their places in it.
 */
static void reshape(billow_scene *scene, const int cells[3])
{
    double *size = scene->domain.size;
    const double longest = fmax(size[0], fmax(size[1], size[2]));
    scene->domain.resolution = (int)fmax(cells[0], fmax(cells[1], cells[2]));
    for (int axis = 0; axis < 3 && (cells[1] || cells[2]); axis++) {
        const double length = longest * cells[axis] / scene->domain.resolution;
        const double stretch = size[axis] > 0.0 ? length / size[axis] : 0.0;
        for (int n = 0; n < scene->emitter_count; n++)
            scene->emitters[n].shape.center[axis] *= stretch;
        for (int n = 0; n < scene->obstacle_count; n++)
            scene->obstacles[n].shape.center[axis] *= stretch;
        size[axis] = length;
    }
}

static bool develop(billow_sim *sim, double until, int resolution, billow_error *error)
{
    while (billow_sim_clock(sim).time < until) {
        if (!billow_sim_step_toward(sim, until, error))
            return false;
    }
    const bool developed = billow_sim_resize(sim, resolution, error);
    billow_sim_profile(sim, NULL, 0);
    return developed;
}

billow_sim *bench_workload(const options *given, billow_device *device, const char *name,
                           const bench_size *size, bench_result *result, billow_error *error)
{
    const bench_request *request = given->own;
    const workload chosen = workload_named(name);
    billow_scene *scene = billow_scene_load(chosen.scene, given->settings, error);
    if (!scene)
        return NULL;
    if (size)
        reshape(scene, size->cells);
    const billow_grid grid = billow_domain_grid(&scene->domain);
    const int resolution = scene->domain.resolution;
    if (request->draft > 0 && request->draft < resolution)
        scene->domain.resolution = request->draft;
    billow_sim *sim = start_simulation(given, device, scene, error);
    billow_scene_free(scene);
    if (!sim)
        return NULL;

    *result = (bench_result){name, NULL, grid, 0.0, NAN, NAN, NAN, NAN, NAN, NAN};
    const double from = request->from_given && chosen.from > 0.0 ? request->from : chosen.from;
    if (develop(sim, from, resolution, error) && chosen.time(given, sim, result, error)) {
        result->bytes_per_cell =
            (double)billow_sim_memory(sim) / (double)billow_field_size(&grid, BILLOW_DENSITY, NULL);
        return sim;
    }
    billow_sim_destroy(sim);
    return NULL;
}

double bench_copy_bandwidth(const billow_device *device, billow_error *error)
{
    ocl_queue *queue = ocl_queue_create(device, false, error);
    if (!queue)
        return 0.0;
    /* Far larger than any cache. */
    const size_t bytes = (size_t)fmin(0x1p29, (double)billow_device_describe(device)->memory / 32);
    cl_mem from = ocl_buffer_create(queue, bytes, "a copy's source");
    cl_mem to = ocl_buffer_create(queue, bytes, "a copy");
    const double start = os_seconds();
    for (int n = 0; n < COPIES && ocl_ok(queue); n++) {
        const cl_int code =
            clEnqueueCopyBuffer(ocl_queue_handle(queue), from, to, 0, 0, bytes, 0, NULL, NULL);
        ocl_note(queue, code, "clEnqueueCopyBuffer", "the bandwidth test");
    }
    ocl_finish(queue);
    const double bandwidth = 2.0 * COPIES * (double)bytes / (os_seconds() - start);
    ocl_buffer_destroy(queue, from);
    ocl_buffer_destroy(queue, to);
    const bool copied = ocl_check(queue, error);
    ocl_queue_destroy(queue);
    return copied ? bandwidth : 0.0;
}
