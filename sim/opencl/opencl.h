/* The OpenCL layer.
 *
 * A queue keeps its first error and skips all work after it, so a run of calls needs one
 * ocl_check at its end. Calls that create something then return NULL, which every call accepts. */
#ifndef OPENCL_H
#define OPENCL_H

#include "billow/device.h"

/* --- Queues --- */

typedef struct ocl_queue ocl_queue;

/* An in-order queue, which times its kernels if `profile` is set. */
ocl_queue *ocl_queue_create(const billow_device *device, bool profile, billow_error *error);

/* Works in an existing queue, with errors, times and memory counted apart from its owner's. */
ocl_queue *ocl_queue_join(const billow_device *device, cl_command_queue shared,
                          billow_error *error);
void ocl_queue_destroy(ocl_queue *queue);
cl_command_queue ocl_queue_handle(const ocl_queue *queue);

/* Keeps the result of a direct OpenCL call. True if the queue has no error after it. */
bool ocl_note(ocl_queue *queue, cl_int code, const char *call, const char *subject);
bool ocl_ok(const ocl_queue *queue);

/* Hands over the first error since the last check, and lets work go on. */
bool ocl_check(ocl_queue *queue, billow_error *error);
void ocl_finish(ocl_queue *queue);

/* As billow_sim_profile. */
int ocl_profile(ocl_queue *queue, billow_kernel_time *times, int capacity);

/* Whether long loops on one work-item run to their end. Some drivers cut them short in silence. */
bool ocl_finishes_long_loops(ocl_queue *queue);

/* --- Buffers --- */

/* Filled with zeros, so that a driver that allocates late fails here. */
cl_mem ocl_buffer_create(ocl_queue *queue, size_t bytes, const char *name);
void ocl_buffer_destroy(ocl_queue *queue, cl_mem buffer);

/* Bytes in the queue's buffers. */
uint64_t ocl_allocated(const ocl_queue *queue);

/* Bytes that still fit beside those `allocated`. Where the device works in the host's memory, no
 * more than is free there. */
uint64_t ocl_room(const billow_device *device, uint64_t allocated);

void ocl_zero(ocl_queue *queue, cl_mem buffer);
void ocl_read(ocl_queue *queue, cl_mem buffer, size_t offset, size_t bytes, void *to);
void ocl_write(ocl_queue *queue, cl_mem buffer, size_t offset, size_t bytes, const void *from);

/* Returns at once. The host memory must stay valid until a later call has waited. */
void ocl_write_later(ocl_queue *queue, cl_mem buffer, size_t offset, size_t bytes,
                     const void *from);

/* The next ocl_read_at_mark waits only for the work queued before the first mark since the last,
 * and what follows must not write its buffer. With no mark, it is ocl_read. */
void ocl_mark(ocl_queue *queue);
void ocl_read_at_mark(ocl_queue *queue, cl_mem buffer, size_t bytes, void *to);

/* A block of floats within a buffer: x runs fastest, and the strides count floats. */
typedef struct ocl_block {
    size_t origin, size[3], row_stride, slice_stride;
} ocl_block;

/* Between a block and a packed host array. They map the buffer where memory is unified. */
void ocl_read_block(ocl_queue *queue, cl_mem buffer, const ocl_block *block, float *to);
void ocl_write_block(ocl_queue *queue, cl_mem buffer, const ocl_block *block, const float *from);

/* --- Programs and kernels --- */

typedef struct ocl_source {
    const char *file;      /* In kernels/, as are the files that it names in #include "...". */
    const char *options;   /* Defines and compiler flags, or NULL. */
    const char *directory; /* Where to read them, or NULL for the built-in copies. */
} ocl_source;

/* Builds a program, or takes it from the cache. Release it with clReleaseProgram. */
cl_program ocl_program_build(ocl_queue *queue, const ocl_source *source);

typedef struct ocl_kernel ocl_kernel;

/* `group` is the work-group shape wished for. It shrinks to what the device allows this kernel,
 * keeping powers of two. NULL leaves the shape to the kernel's preferred multiple. */
ocl_kernel *ocl_kernel_create(ocl_queue *queue, cl_program program, const char *name,
                              const size_t group[3]);
void ocl_kernel_destroy(ocl_kernel *kernel);
const size_t *ocl_kernel_group(const ocl_kernel *kernel);

/* A binding lasts until it is replaced, and repeating it is cheap. A NULL buffer is a null pointer
 * in the kernel, as is one that the kernel's queue has since destroyed. */
void ocl_bind_buffer(ocl_kernel *kernel, int index, cl_mem buffer);
void ocl_bind_value(ocl_kernel *kernel, int index, const void *value, size_t bytes);
void ocl_bind_local(ocl_kernel *kernel, int index, size_t bytes);

/* Launches at least `items` work-items, rounded up to whole groups; none if a count is 0. */
void ocl_launch(ocl_kernel *kernel, const size_t items[3]);

#endif
