/* What the files of the OpenCL layer share. */
#ifndef OPENCL_INTERNAL_H
#define OPENCL_INTERNAL_H

#include "opencl/opencl.h"

typedef struct ocl_shelf ocl_shelf;

struct billow_device {
    billow_device_info info;
    cl_context context;
    ocl_shelf *shelf;
    size_t largest_group[3];
    bool caches_programs; /* The driver's own cache serves better than ours. */
};

/* A buffer that a queue made. Drivers reuse addresses, but a serial number is never reused. */
typedef struct ocl_allocation {
    cl_mem buffer;
    size_t bytes;
    uint64_t serial;
    char name[48];
} ocl_allocation;

typedef struct ocl_timer ocl_timer;

struct ocl_queue {
    const billow_device *device;
    cl_command_queue handle;
    ocl_timer *timer; /* NULL unless kernels are timed. */
    bool waits_long;  /* The last wait was a long one. */

    cl_event mark;          /* NULL unless one waits to be read at. */
    cl_command_queue aside; /* For those reads, and made at the first. */

    ocl_allocation *allocations;
    int allocation_count;
    uint64_t buffers_created, buffers_destroyed;

    billow_error error; /* The first since the last check. */
};

/* --- errors.c --- */

/* Explains a failed call, and returns whether `code` is a success. `subject` may be NULL. */
bool ocl_explain(billow_error *error, cl_int code, const char *call, const char *subject);

/* Zeroed host memory, or NULL and an error in the queue. */
void *ocl_host_memory(ocl_queue *queue, size_t bytes);

/* --- queue.c --- */

/* These go around a call that blocks until the queue is empty. */
double ocl_wait_begin(ocl_queue *queue);
void ocl_wait_end(ocl_queue *queue, double start);

/* --- mark.c --- */

void ocl_marks_destroy(ocl_queue *queue);

/* --- buffer.c --- */

/* NULL for a buffer that was made elsewhere, or is gone. */
const ocl_allocation *ocl_allocation_of(const ocl_queue *queue, cl_mem buffer);
const char *ocl_name_of(const ocl_queue *queue, cl_mem buffer);

/* --- timer.c --- */

ocl_timer *ocl_timer_create(void);
void ocl_timer_destroy(ocl_timer *timer);

/* Takes over the event of a launch. */
void ocl_timer_add(ocl_queue *queue, const char *kernel, cl_event event);

/* --- shelf.c. Any thread may call these. --- */

ocl_shelf *ocl_shelf_create(void);
void ocl_shelf_destroy(ocl_shelf *shelf);

/* The program kept under `key`, which the caller releases, or NULL. */
cl_program ocl_shelf_find(ocl_shelf *shelf, const char *key);

/* Retains the program, and takes over `key`. */
void ocl_shelf_add(ocl_shelf *shelf, char *key, cl_program program);

/* --- source.c --- */

/* The program's text with its includes in place; free it. */
char *ocl_source_text(const ocl_source *source, billow_error *error);

/* Copies a build log, putting the real file and line wherever the compiler ignored the #line
 * directives in `text` and said "<kernel>:N". */
void ocl_locate_log(const char *log, const char *text, char *located, size_t size);

/* --- cache.c. The key is all that a binary depends on. A failure is a miss, never an error. --- */

/* The binary stored under `key`, or NULL; free it. */
unsigned char *ocl_cache_load(const char *key, size_t *size);
void ocl_cache_store(const char *key, const unsigned char *binary, size_t size);

#endif
