/* What the host tells the direct solver's kernels. This file is both C and OpenCL C. */
#ifndef DIRECT_LAUNCH_H
#define DIRECT_LAUNCH_H

/* The box as parallel lines of cells. Lines lie side by side in sheets, and neighbouring lines are
 * worked on together, as a bundle. A work-group takes `lanes` bundles, and shares each among
 * `workers` work-items. Steps count floats. */
typedef struct direct_lines {
    int length, cell_step;
    int per_sheet, line_step;
    int sheets, sheet_step;
    int origin;
    int bundles_per_sheet;
    int lane_bits, worker_bits; /* lanes = 2^lane_bits, and likewise the workers. */
    int packed;                 /* A whole bundle's cells can be read as one vector. */
    int reversed;               /* The first work-group takes the last bundles. */
} direct_lines;

/* A tile holds an FFT of `size` slots for each lane, `pitch` bundles apart. A gap after every
 * 2^gap_bits slots spreads the butterflies of stride 1 over the banks of local memory. */
typedef struct direct_tile {
    int size, gap_bits, pitch, stages;
} direct_tile;

#define DIRECT_SPACED(slot, gap_bits) ((slot) + ((slot) >> (gap_bits)))

enum { DIRECT_TRANSFORM_ARGUMENTS = 9 };

/* The radices that the kernels have. The light kernels have only the small ones, and so need fewer
 * registers. */
#define DIRECT_RADICES(X) X(16) X(13) X(11) X(8) X(7) X(5) X(4) X(6) X(3) X(2)
#define DIRECT_LIGHT_RADIX 8

/* One stage of an FFT in place: butterflies of `radix` slots that lie `stride` apart. Then, unless
 * `factors` is negative, result t of butterfly b is multiplied by the complex number at
 * factors + b radix + t in the table. */
typedef struct direct_stage {
    int radix, stride, butterflies, factors;
    int roots; /* Where exp(-2 pi i t / radix) is in the table. */
    float inverse_stride;
} direct_stage;

/* The ends of the lines that are solved by elimination. */
typedef struct direct_closure {
    float low, high; /* The value beyond an end, over the value inside it: 1 closed, -1 open. */
    int periodic;
    int level_group, level_origin; /* The line whose level is free, if any; or else group -1. */
} direct_closure;

#endif
