/* Reading a result while later work keeps the device busy. */
#include "opencl/internal.h"

static void drop_mark(ocl_queue *queue)
{
    if (queue->mark)
        clReleaseEvent(queue->mark);
    queue->mark = NULL;
}

void ocl_mark(ocl_queue *queue)
{
    if (queue->mark)
        return;
    if (ocl_ok(queue) && !queue->aside) {
        cl_int code = CL_SUCCESS;
        queue->aside =
            clCreateCommandQueue(queue->device->context, queue->device->info.id, 0, &code);
        ocl_note(queue, code, "clCreateCommandQueue", queue->device->info.name);
    }
    if (ocl_ok(queue))
        ocl_note(queue, clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, &queue->mark),
                 "clEnqueueMarkerWithWaitList", NULL);
}

void ocl_read_at_mark(ocl_queue *queue, cl_mem buffer, size_t bytes, void *to)
{
    if (!queue->mark) {
        ocl_read(queue, buffer, 0, bytes, to);
    } else if (ocl_note(queue, clFlush(queue->handle), "clFlush", NULL)) {
        const double start = ocl_wait_begin(queue);
        const cl_int code =
            clEnqueueReadBuffer(queue->aside, buffer, CL_TRUE, 0, bytes, to, 1, &queue->mark, NULL);
        ocl_note(queue, code, "clEnqueueReadBuffer", ocl_name_of(queue, buffer));
        ocl_wait_end(queue, start);
    }
    drop_mark(queue);
}

void ocl_marks_destroy(ocl_queue *queue)
{
    drop_mark(queue);
    if (queue->aside)
        clReleaseCommandQueue(queue->aside);
}
