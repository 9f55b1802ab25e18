/* How the parallel solver shares a pass out among work-items. */
#ifndef CORE_SHARES_H
#define CORE_SHARES_H

#include "core/solver.h"

/* A row of the tables in pass.h. */
typedef struct operator_info {
    const char *name, *kernel, *kit;
    int run, sums, peaks;
    unsigned char roles[ROLE_COUNT + 1]; /* Those of the kit, and then ROLE_COUNT. */
} operator_info;

extern const operator_info operators[OPERATOR_COUNT];

typedef struct shares {
    size_t items[3], groups;
    size_t batch; /* The rows, runs or layers that a work-item takes. */
} shares;

shares share_out(const solver *s, const job *j, const size_t group[3]);

#endif
