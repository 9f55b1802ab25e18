#include "passes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pass_program *build(const pass_set *passes)
{
    static const char *const defines[] = {"LIT",  "SLICE",  "VORTICES", "LINES",
                                          "FLAT", "SOLIDS", "WIDE",     "IMAGES"};
    char options[256] = "-cl-mad-enable -cl-denorms-are-zero";
    for (size_t i = 0; i < sizeof defines / sizeof *defines; i++) {
        size_t used = strlen(options);
        if (passes->variant & (1U << i))
            snprintf(options + used, sizeof options - used, " -D%s", defines[i]);
    }
    ocl_source source = {"render/raycast.cl", options, passes->directory};
    cl_program program = ocl_program_build(passes->queue, &source);
    if (!program)
        return NULL;
    pass_program *built = calloc(1, sizeof *built);
    if (built) {
        built->program = program;
    } else {
        clReleaseProgram(program);
        ocl_note(passes->queue, CL_OUT_OF_HOST_MEMORY, "calloc", "the ray marcher");
    }
    return built;
}

void passes_release(pass_set *passes)
{
    for (int variant = 0; variant < VARIANT_COUNT; variant++) {
        pass_program *built = passes->programs[variant];
        if (!built)
            continue;
        for (int i = 0; i < MOST_PASSES; i++)
            ocl_kernel_destroy(built->kernels[i]);
        clReleaseProgram(built->program);
        free(built);
        passes->programs[variant] = NULL;
    }
}

void passes_reload(pass_set *passes)
{
    pass_program *built = build(passes);
    if (built) {
        passes_release(passes);
        passes->programs[passes->variant] = built;
    }
}

/* Neighbouring rays read the same texels, so they go in square tiles. Passes that stream through
 * the simulation's fields go in rows. */
static const size_t *group_for(const char *name)
{
    static const size_t rows[3] = {32, 2, 2}, tiles[3] = {8, 8, 1}, cubes[3] = {4, 4, 4};
    if (strcmp(name, "pack") == 0)
        return rows;
    return strcmp(name, "light_smoke") == 0 || strcmp(name, "coarsen") == 0 ? cubes : tiles;
}

ocl_kernel *pass_kernel(pass_set *passes, const char *name, const cl_mem *buffers, int count)
{
    if (!passes->programs[passes->variant])
        passes->programs[passes->variant] = build(passes);
    pass_program *built = passes->programs[passes->variant];
    if (!built)
        return NULL;

    int slot = 0;
    while (built->names[slot] && strcmp(built->names[slot], name) != 0)
        slot++;
    built->names[slot] = name;
    if (!built->kernels[slot])
        built->kernels[slot] =
            ocl_kernel_create(passes->queue, built->program, name, group_for(name));
    for (int i = 0; i < count; i++)
        ocl_bind_buffer(built->kernels[slot], i, buffers[i]);
    return built->kernels[slot];
}

void pass_launch(ocl_kernel *kernel, cl_int3 size)
{
    ocl_launch(kernel, (const size_t[]){(size_t)size.s[0], (size_t)size.s[1], (size_t)size.s[2]});
}
