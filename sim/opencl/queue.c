/* Queues, and waiting for them. */
#include <stdlib.h>

#include "base/os.h"
#include "opencl/internal.h"

#define LONG_WAIT 0.05 /* s. */

ocl_queue *ocl_queue_join(const billow_device *device, cl_command_queue shared, billow_error *error)
{
    cl_command_queue_properties properties = 0;
    cl_int code =
        clGetCommandQueueInfo(shared, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (!ocl_explain(error, code, "clGetCommandQueueInfo", device->info.name))
        return NULL;

    bool timed = properties & CL_QUEUE_PROFILING_ENABLE;
    ocl_timer *timer = timed ? ocl_timer_create() : NULL;
    ocl_queue *queue = timer || !timed ? calloc(1, sizeof *queue) : NULL;
    if (!queue) {
        ocl_timer_destroy(timer);
        ocl_explain(error, CL_OUT_OF_HOST_MEMORY, "calloc", "a queue");
        return NULL;
    }
    clRetainCommandQueue(shared);
    queue->device = device;
    queue->handle = shared;
    queue->timer = timer;
    return queue;
}

ocl_queue *ocl_queue_create(const billow_device *device, bool profile, billow_error *error)
{
    cl_int code = CL_SUCCESS;
    cl_command_queue handle = clCreateCommandQueue(device->context, device->info.id,
                                                   profile ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    if (!ocl_explain(error, code, "clCreateCommandQueue", device->info.name))
        return NULL;
    ocl_queue *queue = ocl_queue_join(device, handle, error);
    clReleaseCommandQueue(handle);
    return queue;
}

void ocl_queue_destroy(ocl_queue *queue)
{
    if (!queue)
        return;
    clFinish(queue->handle);
    ocl_marks_destroy(queue);
    ocl_timer_destroy(queue->timer);
    clReleaseCommandQueue(queue->handle);
    free(queue->allocations);
    free(queue);
}

cl_command_queue ocl_queue_handle(const ocl_queue *queue)
{
    return queue ? queue->handle : NULL;
}

/* Polls until the queue is empty, in naps that add at most a hundredth to the wait. */
static void doze(ocl_queue *queue, double start)
{
    cl_event marker = NULL;
    if (clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, &marker) != CL_SUCCESS)
        return;
    cl_int status = CL_QUEUED;
    cl_int code = clFlush(queue->handle);
    while (code == CL_SUCCESS && status > CL_COMPLETE) {
        os_sleep(0.01 * (os_seconds() - start));
        code =
            clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    }
    clReleaseEvent(marker);
}

/* GPU drivers spin a core while they block. That is the quickest way through a short wait, and a
 * waste in a long one. */
double ocl_wait_begin(ocl_queue *queue)
{
    double start = os_seconds();
    if (queue->waits_long && queue->device->info.is_gpu)
        doze(queue, start);
    return start;
}

void ocl_wait_end(ocl_queue *queue, double start)
{
    queue->waits_long = os_seconds() - start > LONG_WAIT;
}

/* It waits even after an error, so that host memory is never still in use when it returns. */
void ocl_finish(ocl_queue *queue)
{
    if (!queue)
        return;
    double start = ocl_wait_begin(queue);
    ocl_note(queue, clFinish(queue->handle), "clFinish", NULL);
    ocl_wait_end(queue, start);
}
