/* Scales that follow the flow. Each depends on this picture's samples alone, so a resumed run draws
 * the same frames. Both calls spoil the samples. */
#ifndef RANGE_H
#define RANGE_H

#include "render.h"

/* A quantity's legend. Its range is the look's, or else round numbers that span the samples. */
render_legend range_legend(const billow_look *look, billow_quantity quantity, float *samples,
                           size_t count);

/* A level, for samples of Q, that shows the cores of vortices and leaves the rest of the flow
 * clear. */
double range_vortex_level(float *samples, size_t count);

#endif
