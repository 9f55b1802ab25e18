/* Moving data into and out of buffers. */
#include <string.h>

#include "opencl/internal.h"

static bool note(ocl_queue *queue, cl_int code, const char *call, cl_mem buffer)
{
    return code == CL_SUCCESS || ocl_note(queue, code, call, ocl_name_of(queue, buffer));
}

void ocl_zero(ocl_queue *queue, cl_mem buffer)
{
    size_t bytes = 0;
    if (!ocl_ok(queue) || !buffer ||
        !note(queue, clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL),
              "clGetMemObjectInfo", buffer))
        return;
    static const cl_uint zero = 0;
    size_t pattern = bytes % sizeof zero == 0 ? sizeof zero : 1;
    note(queue, clEnqueueFillBuffer(queue->handle, buffer, &zero, pattern, 0, bytes, 0, NULL, NULL),
         "clEnqueueFillBuffer", buffer);
}

/* --- Runs of bytes --- */

/* Reads into `to`, or else writes `from`. */
static void copy(ocl_queue *queue, cl_mem buffer, size_t offset, size_t bytes, void *to,
                 const void *from, bool wait)
{
    if (!ocl_ok(queue) || bytes == 0)
        return;
    double start = wait ? ocl_wait_begin(queue) : 0;
    if (to)
        note(queue,
             clEnqueueReadBuffer(queue->handle, buffer, wait, offset, bytes, to, 0, NULL, NULL),
             "clEnqueueReadBuffer", buffer);
    else
        note(queue,
             clEnqueueWriteBuffer(queue->handle, buffer, wait, offset, bytes, from, 0, NULL, NULL),
             "clEnqueueWriteBuffer", buffer);
    if (wait)
        ocl_wait_end(queue, start);
}

void ocl_read(ocl_queue *queue, cl_mem buffer, size_t offset, size_t bytes, void *to)
{
    copy(queue, buffer, offset, bytes, to, NULL, true);
}

void ocl_write(ocl_queue *queue, cl_mem buffer, size_t offset, size_t bytes, const void *from)
{
    copy(queue, buffer, offset, bytes, NULL, from, true);
}

void ocl_write_later(ocl_queue *queue, cl_mem buffer, size_t offset, size_t bytes, const void *from)
{
    copy(queue, buffer, offset, bytes, NULL, from, false);
}

/* --- Blocks --- */

/* The same floats in as few, and as long, rows as can hold them. */
static ocl_block join_rows(ocl_block block)
{
    for (int pass = 0; pass < 2; pass++)
        if (block.size[1] == 1 || block.row_stride == block.size[0])
            block = (ocl_block){.origin = block.origin,
                                .size = {block.size[0] * block.size[1], block.size[2], 1},
                                .row_stride = block.slice_stride};
    return block;
}

/* OpenCL's rectangles lie within a grid of whole rows and whole slices. */
static bool is_rectangle(const ocl_block *block)
{
    size_t row = block->row_stride, slice = block->slice_stride;
    if (block->origin % row + block->size[0] > row)
        return false;
    return block->size[2] == 1 ||
           (slice % row == 0 && block->origin % slice / row + block->size[1] <= slice / row);
}

static void copy_rectangle(ocl_queue *queue, cl_mem buffer, const ocl_block *block, float *to,
                           const float *from)
{
    size_t row = block->row_stride * sizeof(float);
    size_t slice = block->size[2] > 1 ? block->slice_stride * sizeof(float) : 0;
    size_t offset = block->origin * sizeof(float), within = slice ? offset % slice : offset;
    const size_t origin[3] = {within % row, within / row, slice ? offset / slice : 0};
    const size_t region[3] = {block->size[0] * sizeof(float), block->size[1], block->size[2]};
    const size_t zero[3] = {0, 0, 0};
    if (to)
        note(queue,
             clEnqueueReadBufferRect(queue->handle, buffer, CL_TRUE, origin, zero, region, row,
                                     slice, 0, 0, to, 0, NULL, NULL),
             "clEnqueueReadBufferRect", buffer);
    else
        note(queue,
             clEnqueueWriteBufferRect(queue->handle, buffer, CL_TRUE, origin, zero, region, row,
                                      slice, 0, 0, from, 0, NULL, NULL),
             "clEnqueueWriteBufferRect", buffer);
}

static void copy_mapped(ocl_queue *queue, cl_mem buffer, const ocl_block *block, float *to,
                        const float *from)
{
    const size_t *size = block->size;
    size_t span = (size[2] - 1) * block->slice_stride + (size[1] - 1) * block->row_stride + size[0];
    cl_int code = CL_SUCCESS;
    float *mapped = clEnqueueMapBuffer(
        queue->handle, buffer, CL_TRUE, to ? CL_MAP_READ : CL_MAP_WRITE,
        block->origin * sizeof(float), span * sizeof(float), 0, NULL, NULL, &code);
    if (!note(queue, code, "clEnqueueMapBuffer", buffer))
        return;
    for (size_t z = 0, packed = 0; z < size[2]; z++) {
        for (size_t y = 0; y < size[1]; y++, packed += size[0]) {
            float *row = mapped + z * block->slice_stride + y * block->row_stride;
            memcpy(to ? to + packed : row, to ? row : from + packed, size[0] * sizeof(float));
        }
    }
    note(queue, clEnqueueUnmapMemObject(queue->handle, buffer, mapped, 0, NULL, NULL),
         "clEnqueueUnmapMemObject", buffer);
}

static void copy_block(ocl_queue *queue, cl_mem buffer, const ocl_block *given, float *to,
                       const float *from)
{
    ocl_block block = join_rows(*given);
    size_t rows = block.size[1] * block.size[2];
    if (!ocl_ok(queue) || rows * block.size[0] == 0)
        return;
    if (rows == 1)
        copy(queue, buffer, block.origin * sizeof(float), block.size[0] * sizeof(float), to, from,
             true);
    else if (queue->device->info.unified_memory || !is_rectangle(&block))
        copy_mapped(queue, buffer, &block, to, from);
    else
        copy_rectangle(queue, buffer, &block, to, from);
}

void ocl_read_block(ocl_queue *queue, cl_mem buffer, const ocl_block *block, float *to)
{
    copy_block(queue, buffer, block, to, NULL);
}

void ocl_write_block(ocl_queue *queue, cl_mem buffer, const ocl_block *block, const float *from)
{
    copy_block(queue, buffer, block, NULL, from);
}
