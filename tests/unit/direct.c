/* The direct solver, judged by its residual, which the host works out in double precision. */
#include <float.h>
#include <stdlib.h>

#include "direct/direct.h"
#include "support/support.h"

typedef struct bench {
    ocl_queue *queue;
    direct_kernels *kernels;
    test_random random;
} bench;

static bench bench_open(bool as_on_a_gpu, uint64_t seed)
{
    billow_error error = {0};
    bench b = {ocl_queue_create(test_device(), false, &error), NULL, {seed}};
    assert_ok(b.queue, error);
    const bool like_a_gpu = as_on_a_gpu || billow_device_describe(test_device())->is_gpu;
    b.kernels = direct_kernels_create(b.queue, test_device(), NULL,
                                      like_a_gpu ? &direct_gpu_style : &direct_cpu_style, NULL);
    assert_ok(ocl_check(b.queue, &error), error);
    return b;
}

static void bench_close(bench *b)
{
    direct_kernels_destroy(b->kernels);
    ocl_queue_destroy(b->queue);
}

/* Each axis has one of five kinds of ends, so `kinds` runs from 0 to 124. Rows are padded to a
 * multiple of `alignment` floats, and a closed axis of one cell is flat. */
static direct_box box_of(const int cells[3], int kinds, int alignment)
{
    direct_box box = {0};
    for (int axis = 0, stride = 1; axis < 3; axis++, kinds /= 5) {
        int kind = kinds % 5;
        box.cells[axis] = cells[axis];
        box.ends[2 * axis] = kind == 4 ? DIRECT_PERIODIC : (direct_end)(kind % 2);
        box.ends[2 * axis + 1] = kind == 4 ? DIRECT_PERIODIC : (direct_end)(kind / 2);
        if (cells[axis] == 1 && kind == 0)
            continue;
        box.stride[axis] = stride;
        box.origin += stride == 1 ? alignment : stride;
        stride *= stride == 1 ? (cells[axis] / alignment + 2) * alignment : cells[axis] + 2;
    }
    return box;
}

static int cell_count(const direct_box *box)
{
    return box->cells[0] * box->cells[1] * box->cells[2];
}

/* The float of the nth cell, and its coordinates. */
static int locate(const direct_box *box, int nth, int at[3])
{
    int index = box->origin;
    for (int axis = 0; axis < 3; nth /= box->cells[axis++]) {
        at[axis] = nth % box->cells[axis];
        index += at[axis] * box->stride[axis];
    }
    return index;
}

static double left_side(const direct_box *box, const float *p, int index, const int at[3])
{
    double sum = 0;
    for (int side = 0; side < 6; side++) {
        int axis = side / 2, length = box->cells[axis], next = at[axis] + (side % 2 ? 1 : -1);
        int wrapped = (next + length) % length;
        if (next == wrapped || box->ends[side] == DIRECT_PERIODIC)
            sum += (double)p[index] - p[index + (wrapped - at[axis]) * box->stride[axis]];
        else if (box->ends[side] == DIRECT_OPEN)
            sum += 2.0 * p[index];
    }
    return sum;
}

/* Rounding p alone leaves a residual of about 2 FLT_EPSILON |p|. */
static void assert_solves(const direct_box *box, const float *rhs, const float *p)
{
    bool sealed = true;
    for (int side = 0; side < 6; side++)
        sealed &= box->ends[side] != DIRECT_OPEN;
    int at[3], count = cell_count(box);
    double mean = 0, level = 0, residual = 0, scale = 0;
    for (int i = 0; sealed && i < count; i++)
        mean += (double)rhs[locate(box, i, at)] / count;
    for (int i = 0; i < count; i++) {
        int index = locate(box, i, at);
        residual += pow(left_side(box, p, index, at) - (rhs[index] - mean), 2) / count;
        scale += (pow(p[index], 2) + pow(rhs[index], 2)) / count;
        level += sealed ? (double)p[index] / count : 0;
    }
    double unit = FLT_EPSILON * sqrt(scale);
    cr_assert(sqrt(residual) <= 20 * unit && fabs(level) <= 20 * unit,
              "%d x %d x %d, ends %d%d %d%d %d%d: residual %g and level %g roundings",
              box->cells[0], box->cells[1], box->cells[2], box->ends[0], box->ends[1], box->ends[2],
              box->ends[3], box->ends[4], box->ends[5], sqrt(residual) / unit, level / unit);
}

/* Solves in buffers whose other floats are huge, and which end at the box's last cell. */
static void check_box(bench *b, const int cells[3], int kinds, int alignment)
{
    direct_box box = box_of(cells, kinds, alignment);
    int at[3], floats = locate(&box, cell_count(&box) - 1, at) + 1;
    size_t bytes = floats * sizeof(float);
    float *rhs = malloc(bytes), *padding = malloc(bytes), *p[2] = {malloc(bytes), malloc(bytes)};
    cr_assert(rhs && padding && p[0] && p[1]);
    for (int i = 0; i < floats; i++)
        rhs[i] = padding[i] = 1e30f;
    for (int i = 0; i < cell_count(&box); i++)
        rhs[locate(&box, i, at)] = (float)test_uniform(&b->random, -0.9, 1.1);

    direct_solver *solver = direct_create(b->kernels, &box);
    cl_mem in = ocl_buffer_create(b->queue, bytes, "rhs");
    cl_mem out = ocl_buffer_create(b->queue, bytes, "pressure");
    for (int run = 0; run < 2; run++) {
        ocl_write(b->queue, in, 0, bytes, rhs);
        ocl_write(b->queue, out, 0, bytes, padding);
        direct_solve(solver, in, out, run == 0);
        ocl_read(b->queue, out, 0, bytes, p[run]);
    }
    billow_error error = {0};
    assert_ok(ocl_check(b->queue, &error), error);
    cr_assert(solver);
    assert_solves(&box, rhs, p[0]);
    cr_assert(!memcmp(p[0], p[1], bytes), "solves in the two directions gave different bits");
    for (int i = 0; i < cell_count(&box); i++)
        p[0][locate(&box, i, at)] = padding[0];
    cr_assert(!memcmp(p[0], padding, bytes), "a float outside the box was written");

    ocl_buffer_destroy(b->queue, in);
    ocl_buffer_destroy(b->queue, out);
    direct_destroy(solver);
    free(rhs);
    free(padding);
    free(p[0]);
    free(p[1]);
}

static void check_random_boxes(bench *b, int count, int longest)
{
    for (int i = 0; i < count; i++) {
        int cells[3];
        for (int axis = 0; axis < 3; axis++)
            cells[axis] = test_integer(&b->random, 0, 5) ? test_integer(&b->random, 2, longest) : 1;
        check_box(b, cells, i * 38 % 125, i % 3 ? 8 : 1);
    }
}

Test(direct, solves_random_boxes_with_every_mix_of_ends)
{
    bench b = bench_open(false, 1);
    check_random_boxes(&b, 375, 40);
    bench_close(&b);
}

Test(direct, transforms_every_length_with_every_kind_of_ends)
{
    bench b = bench_open(false, 2);
    for (int length = 1; length <= 130; length++)
        for (int kind = 0; kind < 5; kind++)
            check_box(&b, (int[]){length, 1, 131}, kind + 25 * (length % 5), 8);
    bench_close(&b);
}

Test(direct, solves_long_and_thin_boxes)
{
    static const int boxes[][3] = {{12000, 3, 2}, {3, 12000, 2}, {2, 3, 9973}, {1, 1, 5000},
                                   {2048, 9, 1},  {1, 509, 521}, {1009, 2, 1}, {1, 1, 1},
                                   {4096, 9, 1},  {8192, 9, 1}};
    bench b = bench_open(false, 3);
    for (size_t i = 0; i < sizeof boxes / sizeof *boxes; i++)
        for (int kind = 0; kind < 5; kind++)
            check_box(&b, boxes[i], 31 * kind, 32);
    bench_close(&b);
}

Test(direct, solves_in_shared_work_groups)
{
    bench b = bench_open(true, 4);
    check_random_boxes(&b, 30, 24);
    check_box(&b, (int[]){67, 32, 70}, 0, 8);
    bench_close(&b);
}

Test(direct, leaves_a_box_too_long_for_local_memory_to_multigrid)
{
    bench b = bench_open(false, 5);
    direct_box box = {.cells = {1 << 21, 2, 1}, .stride = {1, 1 << 21, 0}};
    cr_assert_null(direct_create(b.kernels, &box));
    cr_assert(ocl_ok(b.queue));
    bench_close(&b);
}
