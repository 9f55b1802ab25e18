/* What a scene asks of the core. */
#include "core/flow.h"

double heat_of(const billow_scene *scene, double temperature)
{
    return temperature > 0.0 ? temperature - scene->fluid.temperature : 0.0;
}

/* The air beyond the open sides moves with the wind, or else with the stream of a wind tunnel. */
static const double *outside_velocity(const billow_scene *scene, const billow_grid *grid)
{
    const double *wind = scene->fluid.wind;
    if (wind[0] != 0.0 || wind[1] != 0.0 || wind[2] != 0.0)
        return wind;
    for (int side = 0; side < 6; side++) {
        const billow_side *s = &scene->domain.sides[side];
        if (side / 2 != grid->flat_axis && s->type == BILLOW_INFLOW)
            return s->velocity;
    }
    return scene->initial.velocity;
}

static void describe_side(world *w, const billow_scene *scene, const billow_grid *grid, int side)
{
    const billow_side *s = &scene->domain.sides[side];
    const bool open = s->type == BILLOW_OPEN, inflow = s->type == BILLOW_INFLOW;
    const bool solid = s->type == BILLOW_WALL || s->type == BILLOW_SLIP;
    w->edges |= (s->type != BILLOW_PERIODIC) << side;
    w->open_sides |= open << side;
    w->slip_sides |= (s->type == BILLOW_SLIP) << side;
    w->inflow_sides |= inflow << side;
    w->parabolic_sides |= (inflow && s->profile == BILLOW_PARABOLIC) << side;
    w->heated_sides |= (inflow || (solid && s->temperature > 0.0)) << side;
    w->sides[side].heat = inflow || solid ? (float)heat_of(scene, s->temperature) : 0.0f;

    const double *velocity = open ? outside_velocity(scene, grid) : s->velocity;
    each_axis (axis, grid) {
        const bool slides = s->type == BILLOW_WALL && axis != side / 2;
        w->sides[side].velocity[axis] = open || inflow || slides ? (float)velocity[axis] : 0.0f;
    }
}

world world_of(const billow_scene *scene, const volume *v)
{
    const billow_fluid *fluid = &scene->fluid;
    world w = {
        .cell_size = (float)v->grid.cell_size,
        .viscous_speed = (float)(fluid->viscosity / v->grid.cell_size),
        .obstacle_count = scene->obstacle_count,
        .coarse_size = (int)v->coarse.size,
    };
    each_axis (axis, &v->grid) {
        describe_side(&w, scene, &v->grid, 2 * axis);
        describe_side(&w, scene, &v->grid, 2 * axis + 1);
        w.body_force[axis] = (float)fluid->body_force[axis];
        w.force_per_heat[axis] = (float)(-fluid->gravity[axis] * fluid->thermal_expansion);
        w.force_per_smoke[axis] = (float)(fluid->gravity[axis] * fluid->smoke_weight);
    }
    return w;
}

variant variant_of(const billow_scene *scene, billow_solver kind)
{
    const billow_grid grid = billow_domain_grid(&scene->domain);
    variant v = {.kind = kind, .flat_axis = grid.flat_axis, .solids = scene->obstacle_count > 0};
    for (int side = 0; side < 6; side++)
        v.periodic |=
            side / 2 != grid.flat_axis && scene->domain.sides[side].type == BILLOW_PERIODIC;
    return v;
}

bool scene_uses(const billow_scene *scene, billow_field field)
{
    const int flat_axis = billow_domain_grid(&scene->domain).flat_axis;
    bool smoke = false, fuel = false, heat = false;
    for (int n = 0; n < scene->emitter_count; n++) {
        const billow_emitter *e = &scene->emitters[n];
        smoke |= e->density != 0.0 || e->density_rate != 0.0;
        fuel |= e->fuel != 0.0 || e->fuel_rate != 0.0;
        heat |= heat_of(scene, e->temperature) != 0.0 || e->temperature_rate != 0.0;
    }
    for (int side = 0; side < 6; side++)
        heat |= side / 2 != flat_axis && heat_of(scene, scene->domain.sides[side].temperature) != 0;

    const bool used[BILLOW_STORED_FIELDS] = {
        [BILLOW_U] = flat_axis != 0, [BILLOW_V] = flat_axis != 1, [BILLOW_W] = flat_axis != 2,
        [BILLOW_DENSITY] = smoke,    [BILLOW_FUEL] = fuel,        [BILLOW_HEAT] = heat,
        [BILLOW_PRESSURE] = true,
    };
    /* Fuel brings what burning it makes. */
    const bool from_fire = field == BILLOW_FLAME || field == BILLOW_HEAT || field == BILLOW_DENSITY;
    return used[field] || (fuel && from_fire);
}

bool scene_has_moving_obstacles(const billow_scene *scene)
{
    for (int n = 0; n < scene->obstacle_count; n++) {
        if (shape_moves(&scene->obstacles[n].shape))
            return true;
    }
    return false;
}

uint64_t scene_memory(const billow_scene *scene, billow_solver kind)
{
    const billow_grid grid = billow_domain_grid(&scene->domain);
    const billow_fluid *fluid = &scene->fluid;
    const bool solids = scene->obstacle_count > 0, flux = scene->solver.advection == BILLOW_FLUX;
    const bool stirred = fluid->vorticity != 0.0 || fluid->turbulence != 0.0;

    /* The scratch peaks in a projection, in the vectors that an advection pass holds at once, or in
     * the scalars and volumes between sweeps. */
    const int d = grid_dimensions(&grid);
    const int held = flux ? d * (1 + stirred + (fluid->viscosity > 0.0)) : 0;
    const int solving = 5 + (solids || scene_uses(scene, BILLOW_FUEL));
    const int advecting = d * (1 + (fluid->viscosity > 0.0 || (stirred && !flux)));
    const int moving = held + (solving > advecting ? solving : advecting);
    const int sweeping =
        (d - 1) * (1 + scene_uses(scene, BILLOW_DENSITY) + scene_uses(scene, BILLOW_FUEL) +
                   scene_uses(scene, BILLOW_HEAT));
    int count = (moving > sweeping ? moving : sweeping) + 1;
    for (int field = 0; field < BILLOW_STORED_FIELDS; field++)
        count += scene_uses(scene, (billow_field)field);

    layout unused;
    const uint64_t elements = (uint64_t)grid_lay_out(&grid, 0, &unused);
    const uint64_t coarse =
        solids || kind == BILLOW_SEQUENTIAL ? 8 * grid_pyramid(&grid).size + elements / 2 : 0;
    const uint64_t walls = solids ? (4 * (uint64_t)d + 1) * elements : 0, small_change = 1 << 20;
    return sizeof(float) * (count * elements + coarse) + walls + grid_brick_bytes(&grid) +
           elements / 16 + small_change;
}
