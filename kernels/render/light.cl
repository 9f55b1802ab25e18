/* The light that reaches each place, worked out on a coarse grid before any ray is cast.
 *
 * The coarse volume holds emission in xyz and extinction in w. The light volume holds the sky's
 * and the fire's light in xyz, and exp(-depth / 4) in w, for the optical depth toward the sun. */

kernel void coarsen(constant frame *f, fine_in fine, global const uchar *distances,
                    volume_out coarse)
{
    int3 at = work_item();
    if (is_outside(at, f->coarse.size))
        return;
    float3 center = texel_center(&f->coarse, at);
    float4 sum = 0;
    if (distances[place(block_of(f, center), f->blocks)] == 0) {
        /* A sample between eight texels is their mean. */
        int side = MOST(f->coarsening / 2, 1);
        for (int i = 0; i < side * side * side; i++) {
            float3 offset = convert_float3((int3)(i % side, i / side % side, i / (side * side)));
            float3 point = center + (2 * offset - (float)(side - 1)) / f->fine.scale;
            float4 matter = fetch_fine(fine, f, point);
            sum += (float4)(emission(f, matter), f->extinction * matter.x);
        }
        sum /= side * side * side;
    }
    store(coarse, &f->coarse, at, sum * f->length);
}

/* The volume's values are per length of the domain, which suits half floats at any scale. */
float4 fetch_coarse(constant frame *f, volume_in coarse, float3 point)
{
    return fetch(coarse, &f->coarse, point) * (1 / f->length);
}

float coarse_spacing(constant frame *f)
{
    return 1 / f->coarse.scale.x;
}

/* From `from` to `to` metres along a ray, in steps that lengthen by the factor `growth`. */
float optical_depth(constant frame *f, volume_in coarse, ray r, float from, float to, float growth)
{
    const float dark = 24;
    float2 span = domain_span(f, r);
    float depth = 0, end = LEAST(span.y, to), spacing = coarse_spacing(f);
    for (float t = MOST(span.x, from); t < end && depth < dark; t += spacing, spacing *= growth) {
        float stretch = LEAST(spacing, end - t);
        depth += stretch * fetch_coarse(f, coarse, along(r, t + 0.5f * stretch)).w;
    }
    return depth;
}

/* The share of the sky's light that arrives, from five directions. Scattered light still gets
 * through, so smoke counts for half. */
float sky_share(constant frame *f, volume_in coarse, float3 point)
{
    float sum = 0;
    for (int i = 0; i < 5; i++) {
        ray r = {point, i == 4 ? (float3)(0, 0, 1)
                               : (float3)(i & 1 ? 0.65f : -0.65f, i & 2 ? 0.65f : -0.65f, 0.39f)};
        sum += native_exp(-0.5f * optical_depth(f, coarse, r, 0, 0.3f * f->length, 1.6f));
    }
    return sum / 5;
}

/* --- Fire as lamps --- */

/* While lamps are summed, `position` is weighted by the red intensity. */
typedef struct lamp {
    float3 position, intensity;
} lamp;

typedef struct lamp_list {
    int3 count; /* In x. */
    lamp lamps[LAMP_SIDE * LAMP_SIDE * LAMP_SIDE];
} lamp_list;

kernel void gather_embers(constant frame *f, volume_in coarse, global lamp *embers)
{
    int3 at = work_item();
    if (is_outside(at, (int3)(EMBER_SIDE)))
        return;
    int3 first = at * f->coarse.size / EMBER_SIDE, end = (at + 1) * f->coarse.size / EMBER_SIDE;
    float spacing = coarse_spacing(f);
    lamp sum = {(float3)(0), (float3)(0)};
    for (int z = first.z; z < end.z; z++)
        for (int y = first.y; y < end.y; y++)
            for (int x = first.x; x < end.x; x++) {
                float3 point = texel_center(&f->coarse, (int3)(x, y, z));
                float4 here = fetch_coarse(f, coarse, point);
                float escaping = 1 / (1 + 0.06f * f->length * here.w); /* Past its own soot. */
                float3 intensity = here.xyz * (escaping * spacing * spacing * spacing);
                sum.position += intensity.x * point;
                sum.intensity += intensity;
            }
    embers[place(at, (int3)(EMBER_SIDE))] = sum;
}

kernel void gather_lamps(constant frame *f, global const lamp *embers, global lamp_list *list)
{
    const int side = EMBER_SIDE / LAMP_SIDE;
    int3 at = work_item();
    if (is_outside(at, (int3)(LAMP_SIDE)))
        return;
    lamp sum = {(float3)(0), (float3)(0)};
    for (int i = 0; i < side * side * side; i++) {
        int3 ember = at * side + (int3)(i % side, i / side % side, i / (side * side));
        sum.position += embers[place(ember, (int3)(EMBER_SIDE))].position;
        sum.intensity += embers[place(ember, (int3)(EMBER_SIDE))].intensity;
    }
    sum.position /= MOST(sum.intensity.x, 1e-30f);
    sum.intensity *= f->fire_light;
    list->lamps[place(at, (int3)(LAMP_SIDE))] = sum;
}

/* Moves the lamps that shine to the front of the list. */
kernel void list_lamps(constant frame *f, global lamp_list *list)
{
    if (is_outside(work_item(), (int3)(1)))
        return;
    int count = 0;
    for (int i = 0; i < LAMP_SIDE * LAMP_SIDE * LAMP_SIDE; i++)
        if (list->lamps[i].intensity.x > 1e-7f * f->length * f->length)
            list->lamps[count++] = list->lamps[i];
    list->count = count;
}

/* The irradiance on a surface, or from all sides if `normal` is zero. Then one ray, toward the
 * middle of the light that arrives, finds the smoke in the way of every lamp. On a surface that
 * would show as blotches. */
float3 fire_light(constant frame *f, volume_in coarse, global const lamp_list *list, float3 point,
                  float3 normal)
{
    float3 sum = 0;
#ifdef WIDE
    float radius = 0.5f * f->length / LAMP_SIDE, all_round = 1 - inner(normal, normal);
    float3 middle = 0;
    for (int i = 0; i < list->count.x; i++) {
        float3 to_lamp = list->lamps[i].position - point;
        float nearness = native_rsqrt(inner(to_lamp, to_lamp) + radius * radius);
        float facing = all_round + MOST(inner(normal, to_lamp) * nearness, 0.0f);
        float3 arriving = list->lamps[i].intensity * (facing * nearness * nearness);
        sum += arriving;
        middle += arriving.x * to_lamp;
    }
    if (all_round > 0.5f && sum.x > 1e-4f) {
        middle /= sum.x;
        ray r = {point, unit(middle)};
        float distance = inner(middle, r.direction);
        sum *= native_exp(-0.4f * optical_depth(f, coarse, r, 0, 0.7f * distance, 1.4f));
    }
#endif
    return sum;
}

/* --- Light in the smoke, and on surfaces --- */

/* The ray marcher measures this much of the way to the sun itself, in the fine volume. */
float near_shadow(constant frame *f)
{
    return 1.5f * MOST(coarse_spacing(f), f->cell_size);
}

/* Only a texel in or beside smoke is ever sampled. Its corners blend all of its neighbours. */
bool touches_smoke(constant frame *f, volume_in coarse, float3 center)
{
    for (int i = 0; i < 8; i++)
        if (fetch_coarse(f, coarse, center + 0.5f * coarse_spacing(f) * corner_of_cube(i)).w > 0)
            return true;
    return false;
}

kernel void light_smoke(constant frame *f, SOLID_PARAMETERS, volume_in coarse,
                        global const uchar *distances, global const lamp_list *lamps,
                        volume_out light)
{
    int3 at = work_item();
    if (is_outside(at, f->coarse.size))
        return;
    float3 point = texel_center(&f->coarse, at);
    float4 result = (float4)(f->sky, 1);
    if (distances[place(block_of(f, point), f->blocks)] <= 1 && touches_smoke(f, coarse, point)) {
        ray to_sun = {point, f->to_sun};
        result.xyz = f->sky * sky_share(f, coarse, point) +
                     fire_light(f, coarse, lamps, point, (float3)(0)) / (4 * M_PI_F);
        result.w =
            native_exp(-0.25f * optical_depth(f, coarse, to_sun, near_shadow(f), FAR_AWAY, 1.04f));
        to_sun.origin = along(to_sun, coarse_spacing(f));
        if (is_blocked(f, SOLIDS_GIVEN, to_sun))
            result.w *= 0.3f;
    }
    store(light, &f->coarse, at, result);
}

/* The radiance of a white, matt surface. The sun is a disc, sampled at `sun_rays` points. */
float3 surface_light(constant frame *f, SOLID_PARAMETERS, volume_in coarse,
                     global const lamp_list *lamps, float3 point, float3 normal, int sun_rays)
{
    ray to_sun = {point + 1e-3f * f->length * normal, f->to_sun};
    float sun = MOST(inner(normal, f->to_sun), 0.0f);
    if (sun > 0) {
        float depth = optical_depth(f, coarse, to_sun, 0, FAR_AWAY, 1.01f);
        sun *= 0.7f * native_exp(-depth) + 0.3f * native_exp(-0.25f * depth);
#ifdef SOLIDS
        const float sun_radius = 0.04f, golden_angle = 2.39996f;
        float3 a = unit(cross(f->to_sun, (float3)(0.6f, 0.01f, 0.8f))), b = cross(f->to_sun, a);
        int clear = 0;
        for (int i = 0; i < sun_rays; i++) {
            float3 aside = native_cos(golden_angle * i) * a + native_sin(golden_angle * i) * b;
            to_sun.direction =
                unit(f->to_sun + sun_radius * native_sqrt((float)i / sun_rays) * aside);
            clear += !is_blocked(f, SOLIDS_GIVEN, to_sun);
        }
        sun *= (float)clear / sun_rays;
#endif
    }
    float sky = (0.65f + 0.35f * normal.z) * sky_share(f, coarse, to_sun.origin);
    return sun * f->sun + sky * f->sky + fire_light(f, coarse, lamps, point, normal) / M_PI_F;
}

/* The ground's light is kept in a square map that covers the whole plane, finest under the
 * domain: x lengths from the centre lie at x / (1 + |x|), between -1 and 1. */
kernel void light_ground(constant frame *f, SOLID_PARAMETERS, volume_in coarse,
                         global const lamp_list *lamps, global float4 *ground)
{
    int3 at = work_item(), size = (int3)(f->ground_side, f->ground_side, 1);
    if (is_outside(at, size))
        return;
    float2 mapped = (2 * convert_float2(at.xy) + 1) / f->ground_side - 1;
    float3 point = (float3)(0.5f * f->extent.xy + f->length * mapped / (1 - fabs(mapped)), 0);
    float3 light =
        surface_light(f, SOLIDS_GIVEN, coarse, lamps, point, (float3)(0, 0, 1), 2 * f->sun_rays);
    ground[place(at, size)] = (float4)(light, 0);
}

/* The ground, which melts into the background with distance. */
float3 backdrop(constant frame *f, global const float4 *ground, ray r)
{
    if (!f->has_ground || r.origin.z <= 0 || r.direction.z > -1e-6f)
        return f->background;
    float2 x = (along(r, -r.origin.z / r.direction.z).xy - 0.5f * f->extent.xy) / f->length;
    float2 texel = (0.5f + 0.5f * x / (1 + (x < 0.0f ? -x : x))) * f->ground_side;
    float3 light =
        trilinear4(ground, (int3)(f->ground_side, f->ground_side, 1), (float3)(texel, 0)).xyz;
    float presence = 1 / (1 + 0.35f * (x.x * x.x + x.y * x.y));
    return LERP(f->background, f->ground_color * light, presence * presence);
}
