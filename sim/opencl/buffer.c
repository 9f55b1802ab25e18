/* Making and destroying buffers. */
#include <stdio.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/os.h"
#include "opencl/internal.h"

#define MIB (1024.0 * 1024.0)

/* Host memory that buffers leave for the driver's compiler and the rest of the program. */
enum { HOST_RESERVE = 64 << 20 };

const ocl_allocation *ocl_allocation_of(const ocl_queue *queue, cl_mem buffer)
{
    for (int i = 0; i < queue->allocation_count; i++)
        if (queue->allocations[i].buffer == buffer)
            return &queue->allocations[i];
    return NULL;
}

const char *ocl_name_of(const ocl_queue *queue, cl_mem buffer)
{
    const ocl_allocation *known = ocl_allocation_of(queue, buffer);
    return known ? known->name : NULL;
}

uint64_t ocl_allocated(const ocl_queue *queue)
{
    uint64_t bytes = 0;
    for (int i = 0; queue && i < queue->allocation_count; i++)
        bytes += queue->allocations[i].bytes;
    return bytes;
}

static uint64_t less(uint64_t whole, uint64_t part)
{
    return whole > part ? whole - part : 0;
}

/* Linux grants memory that it does not have, and kills the process that then touches it. */
uint64_t ocl_room(const billow_device *device, uint64_t allocated)
{
    uint64_t room = less(device->info.memory, allocated);
    if (device->info.is_gpu && !device->info.unified_memory)
        return room;
    uint64_t host_room = less(os_free_memory(), HOST_RESERVE);
    return host_room < room ? host_room : room;
}

static bool has_room(ocl_queue *queue, size_t bytes, const char *name)
{
    const billow_device_info *info = &queue->device->info;
    if (bytes > info->largest_buffer)
        return fail(&queue->error, BILLOW_OUT_OF_MEMORY,
                    "%s needs %.0f MiB, but one buffer on %s holds at most %.0f MiB", name,
                    (double)bytes / MIB, info->name, (double)info->largest_buffer / MIB);
    if (bytes < HOST_RESERVE / 256)
        return true; /* Asking would take longer than allocating. */
    uint64_t room = ocl_room(queue->device, ocl_allocated(queue));
    return bytes <= room || fail(&queue->error, BILLOW_OUT_OF_MEMORY,
                                 "out of memory: %s needs %.1f MiB, but %s has %.1f MiB free", name,
                                 (double)bytes / MIB, info->name, (double)room / MIB);
}

static bool record(ocl_queue *queue, cl_mem buffer, size_t bytes, const char *name)
{
    ocl_allocation *all =
        realloc(queue->allocations, ((size_t)queue->allocation_count + 1) * sizeof *all);
    if (!all)
        return ocl_note(queue, CL_OUT_OF_HOST_MEMORY, "realloc", name);
    queue->allocations = all;
    ocl_allocation *added = &all[queue->allocation_count++];
    *added = (ocl_allocation){.buffer = buffer, .bytes = bytes, .serial = ++queue->buffers_created};
    snprintf(added->name, sizeof added->name, "%s", name);
    return true;
}

cl_mem ocl_buffer_create(ocl_queue *queue, size_t bytes, const char *name)
{
    if (!ocl_ok(queue) || !has_room(queue, bytes, name))
        return NULL;
    cl_int code = CL_SUCCESS;
    bytes = bytes > 0 ? bytes : sizeof(float); /* OpenCL has no empty buffer. */
    cl_mem buffer = clCreateBuffer(queue->device->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (!ocl_note(queue, code, "clCreateBuffer", name))
        return NULL;
    if (record(queue, buffer, bytes, name))
        ocl_zero(queue, buffer);
    if (ocl_note(queue, clFinish(queue->handle), "clFinish", name))
        return buffer;
    ocl_buffer_destroy(queue, buffer);
    return NULL;
}

void ocl_buffer_destroy(ocl_queue *queue, cl_mem buffer)
{
    if (!buffer)
        return;
    const ocl_allocation *gone = ocl_allocation_of(queue, buffer);
    if (gone) {
        queue->allocation_count--;
        queue->allocations[gone - queue->allocations] = queue->allocations[queue->allocation_count];
        queue->buffers_destroyed++;
    }
    clReleaseMemObject(buffer);
}
