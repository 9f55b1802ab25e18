/* What writing and reading a checkpoint agree on. */
#ifndef CHECKPOINT_H
#define CHECKPOINT_H

#include "billow/files.h"
#include "files/hdf.h"

enum { CHECKPOINT_VERSION = 1 };

/* The name in /fields of a stored field, or of BILLOW_TEMPERATURE. */
const char *checkpoint_field_name(billow_field field);

/* The field's size as HDF5 orders it, z first. */
void checkpoint_field_shape(const billow_grid *grid, billow_field field, hsize_t shape[3]);

/* Room for the largest field. Free it. */
float *checkpoint_allocate(const billow_grid *grid, billow_error *error);

bool all_finite(const float *values, size_t count);

#endif
