#include "core/solver.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"

/* One work-item of a GPU is so slow that a step on more cells would freeze a desktop. */
enum { SEQUENTIAL_GPU_CELLS = 24 * 24 * 24 };

int64_t solver_cell_limit(const billow_device *device, billow_solver kind)
{
    const bool limited = kind == BILLOW_SEQUENTIAL && billow_device_describe(device)->is_gpu;
    return limited ? SEQUENTIAL_GPU_CELLS : INT_MAX;
}

/* A CPU is fastest with whole rows to a work-item. That makes for long loops, as the sequential
 * solver does anywhere. The variable lets tests run the kernels in their GPU form on a CPU. */
static bool choose_style(solver *s, const billow_device *device, billow_error *error)
{
    s->by_rows = !s->is_gpu && !getenv("BILLOW_GPU_STYLE");
    const bool loops_long = s->by_rows || s->variant.kind == BILLOW_SEQUENTIAL;
    const bool trusted = !loops_long || ocl_finishes_long_loops(s->queue);
    return ocl_check(s->queue, error) &&
           (trusted || fail(error, BILLOW_BAD_INPUT,
                            "the driver of %s cuts long loops short, so it would give wrong "
                            "results; use another device, such as pocl-opencl-icd's on the CPU",
                            billow_device_describe(device)->name));
}

static void define_variant(const solver *s, const char *defines, char *options, size_t size)
{
    const variant *v = &s->variant;
    snprintf(options, size, "-DFLAT_AXIS=%d -DSOLIDS=%d -DPERIODIC=%d -DBY_ROWS=%d %s",
             v->flat_axis, v->solids, v->periodic, s->by_rows, defines);
}

cl_program solver_build(solver *s, const char *file, const char *defines)
{
    char variant_options[192], options[256];
    define_variant(s, defines, variant_options, sizeof variant_options);
    snprintf(options, sizeof options, "-cl-denorms-are-zero %s", variant_options);
    return ocl_program_build(s->queue, &(ocl_source){file, options, s->directory});
}

static direct_kernels *build_direct(const solver *s, const billow_device *device)
{
    if (s->by_rows)
        return direct_kernels_create(s->queue, device, s->directory, &direct_cpu_style, NULL);
    char feed[128];
    define_variant(s, "", feed, sizeof feed);
    return direct_kernels_create(s->queue, device, s->directory, &direct_gpu_style, feed);
}

/* Without obstacles, a direct solve takes the place of multigrid. */
static bool suits_tiles(solver *s, const billow_device *device)
{
    const variant *v = &s->variant;
    if (v->kind != BILLOW_PARALLEL || !v->solids || v->flat_axis >= 0 || s->by_rows)
        return false;
    size_t largest = 0;
    const cl_int code =
        clGetDeviceInfo(billow_device_describe(device)->id, CL_DEVICE_MAX_WORK_GROUP_SIZE,
                        sizeof largest, &largest, NULL);
    return ocl_note(s->queue, code, "clGetDeviceInfo", "the largest work-group") &&
           largest >= GROUP_SIZE;
}

static bool build(solver *s, const billow_device *device, billow_error *error)
{
    const variant *v = &s->variant;
    s->program = solver_build(s, v->kind == BILLOW_SEQUENTIAL ? "fluid.cl" : "parallel.cl", "");
    s->control = ocl_buffer_create(s->queue, sizeof(control), "the solver's scalars");
    if (v->kind == BILLOW_PARALLEL && !v->solids)
        s->direct = build_direct(s, device);
    s->has_tiles = suits_tiles(s, device);
    if (s->has_tiles)
        s->tiled_program = solver_build(s, "tiled.cl", "");
    return ocl_check(s->queue, error);
}

solver *solver_create(ocl_queue *queue, const billow_device *device, variant wanted,
                      const char *directory, billow_error *error)
{
    solver *s = calloc(1, sizeof *s);
    if (!s) {
        fail(error, BILLOW_OUT_OF_MEMORY, "no memory for the solver");
        return NULL;
    }
    s->queue = queue;
    s->variant = wanted;
    s->directory = directory;
    s->is_gpu = billow_device_describe(device)->is_gpu;
    s->compute_units = (size_t)billow_device_describe(device)->compute_units;
    if (choose_style(s, device, error) && build(s, device, error))
        return s;
    solver_destroy(s);
    return NULL;
}

void solver_destroy(solver *s)
{
    if (!s)
        return;
    for (int op = 0; op < OPERATOR_COUNT; op++)
        ocl_kernel_destroy(s->kernels[op]);
    while (s->hot) {
        hot_kernel *hot = s->hot;
        s->hot = hot->next;
        ocl_kernel_destroy(hot->kernel);
        free(hot);
    }
    ocl_kernel_destroy(s->total);
    ocl_kernel_destroy(s->walker);
    direct_kernels_destroy(s->direct);
    ocl_buffer_destroy(s->queue, s->control);
    ocl_buffer_destroy(s->queue, s->list);
    ocl_buffer_destroy(s->queue, s->partials);
    if (s->program)
        clReleaseProgram(s->program);
    if (s->tiled_program)
        clReleaseProgram(s->tiled_program);
    free(s->listed);
    free(s);
}

bool solver_serves(const solver *s, variant wanted)
{
    return s && s->variant.kind == wanted.kind && s->variant.flat_axis == wanted.flat_axis &&
           s->variant.solids == wanted.solids && s->variant.periodic == wanted.periodic;
}

void solver_read_state(solver *s)
{
    ocl_read_at_mark(s->queue, s->control, sizeof s->state, &s->state);
}

void solver_upload(solver *s, const void *list, size_t bytes)
{
    if (bytes > s->list_bytes) {
        ocl_buffer_destroy(s->queue, s->list);
        free(s->listed);
        s->list = ocl_buffer_create(s->queue, 2 * bytes, "the list of passes");
        s->listed = calloc(2, bytes);
        if (!s->listed)
            ocl_note(s->queue, CL_OUT_OF_HOST_MEMORY, "calloc", "the list of passes");
        s->list_bytes = ocl_ok(s->queue) ? 2 * bytes : 0;
    }
    if (!s->listed || !ocl_ok(s->queue) || memcmp(s->listed, list, bytes) == 0)
        return;
    ocl_write(s->queue, s->list, 0, bytes, list);
    if (ocl_ok(s->queue))
        memcpy(s->listed, list, bytes);
}

void solver_run(solver *s, const world *w, const plan *p)
{
    if (s->state.failure)
        ocl_zero(s->queue, s->control);
    if (p->out_of_memory)
        ocl_note(s->queue, CL_OUT_OF_HOST_MEMORY, "realloc", "the list of passes");
    else if (s->variant.kind == BILLOW_SEQUENTIAL)
        sequential_run(s, w, p);
    else
        parallel_run(s, w, p);
}
