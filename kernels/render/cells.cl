/* Quantities at the centres of the simulation's cells. Ghost cells are never read. */

/* A field that the scene does not use is null. */
#define FLOW_PARAMETERS                                                                  \
    global const float *u, global const float *v, global const float *w,                 \
        global const float *density, global const float *fuel, global const float *heat, \
        global const float *flame, global const float *pressure
#define FLOW u, v, w, density, fuel, heat, flame, pressure

int cell_index(constant frame *f, int3 cell)
{
    return f->origin + cell.x * f->stride.x + cell.y * f->stride.y + cell.z * f->stride.z;
}

int3 nearest_cell(constant frame *f, int3 cell)
{
    return (int3)(WITHIN(cell.x, 0, f->cells.x - 1), WITHIN(cell.y, 0, f->cells.y - 1),
                  WITHIN(cell.z, 0, f->cells.z - 1));
}

float value_at(global const float *field, int index)
{
    return field ? field[index] : 0.0f;
}

float component(float3 vector, int axis)
{
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

/* On the three faces below a cell's centre (side 0), or above it (side 1). */
float3 face_velocity(constant frame *f, int3 cell, int side, FLOW_PARAMETERS)
{
    int index = cell_index(f, cell);
    return (float3)(value_at(u, index + side * f->stride.x),
                    value_at(v, index + side * f->stride.y),
                    value_at(w, index + side * f->stride.z));
}

float3 cell_velocity(constant frame *f, int3 cell, FLOW_PARAMETERS)
{
    return 0.5f * (face_velocity(f, cell, 0, FLOW) + face_velocity(f, cell, 1, FLOW));
}

/* du/dx along `axis`: a central difference, one-sided at the domain's sides. */
float3 velocity_slope(constant frame *f, int3 cell, int3 axis, FLOW_PARAMETERS)
{
    int3 before = nearest_cell(f, cell - axis), after = nearest_cell(f, cell + axis);
    int3 apart = after - before;
    float distance = f->cell_size * MOST(apart.x + apart.y + apart.z, 1);
    return (cell_velocity(f, after, FLOW) - cell_velocity(f, before, FLOW)) / distance;
}

/* The vorticity, and in w the Q-criterion, which is positive where the flow turns more than it
 * stretches: (|rotation|^2 - |strain|^2) / 2 = -du_i/dx_j du_j/dx_i / 2. */
float4 cell_swirl(constant frame *f, int3 cell, FLOW_PARAMETERS)
{
    float3 dx = velocity_slope(f, cell, (int3)(1, 0, 0), FLOW);
    float3 dy = velocity_slope(f, cell, (int3)(0, 1, 0), FLOW);
    float3 dz = velocity_slope(f, cell, (int3)(0, 0, 1), FLOW);
    float q = -0.5f * (dx.x * dx.x + dy.y * dy.y + dz.z * dz.z) -
              (dx.y * dy.x + dx.z * dz.x + dy.z * dz.y);
    return (float4)(dy.z - dz.y, dz.x - dx.z, dx.y - dy.x, q);
}

float cell_quantity(constant frame *f, int quantity, int3 cell, FLOW_PARAMETERS)
{
    int index = cell_index(f, cell);
    switch (quantity) {
    case PRESSURE:
        return value_at(pressure, index);
    case DENSITY:
        return value_at(density, index);
    case TEMPERATURE:
        return f->ambient + value_at(heat, index);
    case FUEL:
        return value_at(fuel, index);
    case FLAME:
        return value_at(flame, index);
    case VORTICITY:
    case Q_CRITERION: {
        float4 swirl = cell_swirl(f, cell, FLOW);
        return quantity == VORTICITY ? component(swirl.xyz, f->slice_axis) : swirl.w;
    }
    default: {
        float3 velocity = cell_velocity(f, cell, FLOW);
        return quantity == SPEED ? length(velocity) : component(velocity, quantity - U);
    }
    }
}

kernel void sample_lattice(constant frame *f, FLOW_PARAMETERS, global float *values)
{
    int3 at = work_item();
    if (is_outside(at, f->lattice.size))
        return;
    int3 cell = f->lattice.first + at * f->lattice.stride;
    values[place(at, f->lattice.size)] = cell_quantity(f, f->quantity, cell, FLOW);
}
