/* Queries of one triangle mesh, in its own axes and units. shape.h describes the layout. */
#ifndef SHAPE_MESH_CL
#define SHAPE_MESH_CL

#include "shape.h"

/* What a search for a surface along a segment returns when there is none. */
#define SHAPE_MISS 2.0f

/* --- Vectors. On PoCL these are several times faster than the built-in functions. --- */

static inline float shape_dot(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float3 shape_cross(float3 a, float3 b)
{
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

static inline float shape_length(float3 v)
{
    return sqrt(shape_dot(v, v));
}

static inline float3 shape_abs3(float3 v)
{
    return v < 0.0f ? -v : v;
}

static inline float shape_largest(float3 v)
{
    return shape_max(v.x, shape_max(v.y, v.z));
}

static inline float shape_smallest(float3 v)
{
    return shape_min(v.x, shape_min(v.y, v.z));
}

static inline float shape_saturate(float value)
{
    return shape_min(shape_max(value, 0.0f), 1.0f);
}

/* Cycles the components so that `axis` comes last. */
static inline float3 with_axis_last(float3 v, int axis)
{
    return axis == 0 ? v.yzx : axis == 1 ? v.zxy : v;
}

static inline float3 axis_vector(int axis)
{
    return (float3)(axis == 0 ? 1.0f : 0.0f, axis == 1 ? 1.0f : 0.0f, axis == 2 ? 1.0f : 0.0f);
}

/* --- The tree --- */

typedef struct mesh_view {
    global const float4 *nodes, *triangles;
    global const uchar *cells;
    int node_count;
    int3 grid;
    float cells_per_unit;
} mesh_view;

static inline mesh_view mesh_view_of(global const mesh_layout *layout, global const float4 *meshes)
{
    mesh_view mesh = {meshes + layout->nodes,
                      meshes + layout->triangles,
                      (global const uchar *)(meshes + layout->cells),
                      layout->node_count,
                      (int3)(layout->grid[0], layout->grid[1], layout->grid[2]),
                      layout->cells_per_unit};
    return mesh;
}

/* A walk over the tree. The triangles from `first` up to `end` are those of the present leaf. */
typedef struct mesh_walk {
    int node, first, end;
} mesh_walk;

/* Goes into the present node or past it. True if that opened a leaf. */
static inline bool mesh_walk_on(mesh_walk *walk, float4 lower, float4 upper, bool wanted)
{
    int leaf = as_int(upper.w);
    walk->node = wanted ? walk->node + 1 : as_int(lower.w);
    walk->first = leaf >> MESH_COUNT_BITS;
    walk->end = walk->first + (leaf & ((1 << MESH_COUNT_BITS) - 1));
    return wanted && leaf != 0;
}

/* Moves to the next leaf whose box touches the box from `from` to `to`. False after the last. */
static inline bool next_leaf_in_box(const mesh_view *mesh, mesh_walk *walk, float3 from, float3 to)
{
    while (walk->node < mesh->node_count) {
        float4 lower = mesh->nodes[2 * walk->node], upper = mesh->nodes[2 * walk->node + 1];
        bool touches = (lower.x <= to.x) & (lower.y <= to.y) & (lower.z <= to.z) &
                       (upper.x >= from.x) & (upper.y >= from.y) & (upper.z >= from.z);
        if (mesh_walk_on(walk, lower, upper, touches))
            return true;
    }
    return false;
}

/* The same for the ray from + t / inverse, with t from 0 to `limit`. */
static inline bool next_leaf_on_ray(const mesh_view *mesh, mesh_walk *walk, float3 from,
                                    float3 inverse, float limit)
{
    while (walk->node < mesh->node_count) {
        float4 lower = mesh->nodes[2 * walk->node], upper = mesh->nodes[2 * walk->node + 1];
        float3 a = (lower.xyz - from) * inverse, b = (upper.xyz - from) * inverse;
        float enter = shape_max(shape_largest(a < b ? a : b), 0.0f);
        float leave = shape_min(shape_smallest(a < b ? b : a), limit);
        if (mesh_walk_on(walk, lower, upper, enter <= leave))
            return true;
    }
    return false;
}

static inline float3 mesh_corner(const mesh_view *mesh, int index, int corner)
{
    return mesh->triangles[3 * index + corner].xyz;
}

/* A triangle as seen from `origin`, with `axis` for its Z. */
static inline triangle mesh_triangle(const mesh_view *mesh, int index, float3 origin, int axis)
{
    float3 a = with_axis_last(mesh_corner(mesh, index, 0) - origin, axis);
    float3 b = with_axis_last(mesh_corner(mesh, index, 1) - origin, axis);
    float3 c = with_axis_last(mesh_corner(mesh, index, 2) - origin, axis);
    triangle seen = {{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}};
    return seen;
}

/* Of all the copies of a triangle, just one answers for a given point of it. */
static inline bool piece_holds(const mesh_view *mesh, int index, float3 p)
{
    global const float4 *corners = mesh->triangles + 3 * index;
    int axis = as_int(corners[0].w) - 1;
    float along = with_axis_last(p, axis).z;
    return axis < 0 || (along >= corners[1].w && along < corners[2].w);
}

/* --- The lookup grid --- */

/* Its outermost cells are clear and outside, and stand for all that lies beyond them. */
static inline int mesh_cell(const mesh_view *mesh, float3 p)
{
    float3 size = (float3)(mesh->grid.x, mesh->grid.y, mesh->grid.z);
    float3 at = p * mesh->cells_per_unit + 0.5f * size;
    int x = (int)shape_min(shape_max(at.x, 0.0f), size.x - 1);
    int y = (int)shape_min(shape_max(at.y, 0.0f), size.y - 1);
    int z = (int)shape_min(shape_max(at.z, 0.0f), size.z - 1);
    return mesh->cells[(z * mesh->grid.y + y) * mesh->grid.x + x];
}

/* Whether the grid alone shows that no triangle lies within the cube p +- reach. */
static inline bool mesh_is_clear(const mesh_view *mesh, float3 p, float reach)
{
    return (mesh_cell(mesh, p) & MESH_CLEARANCE) - 1 > reach * mesh->cells_per_unit;
}

/* --- Queries --- */

static inline bool mesh_near(const mesh_view *mesh, float3 p, float3 reach)
{
    if (mesh_is_clear(mesh, p, shape_largest(reach)))
        return false;
    reach += 2 * MESH_SLACK;
    float box[3] = {reach.x, reach.y, reach.z};
    for (mesh_walk walk = {0, 0, 0}; next_leaf_in_box(mesh, &walk, p - reach, p + reach);) {
        for (int index = walk.first; index < walk.end; index++) {
            triangle seen = mesh_triangle(mesh, index, p, 2);
            if (triangle_touches_box(&seen, box))
                return true;
        }
    }
    return false;
}

/* The triangles met on going `distance` from p along an axis: how many, and their sum of signs. */
static inline int2 mesh_crossings(const mesh_view *mesh, float3 p, int axis, float distance)
{
    float nearest = shape_min(distance, 0.0f), farthest = shape_max(distance, 0.0f);
    float3 from = p + nearest * axis_vector(axis), to = p + farthest * axis_vector(axis);
    int2 crossings = 0;
    for (mesh_walk walk = {0, 0, 0}; next_leaf_in_box(mesh, &walk, from, to);) {
        for (int index = walk.first; index < walk.end; index++) {
            triangle seen = mesh_triangle(mesh, index, p, axis);
            float z;
            int winding = triangle_winding(&seen, &z);
            if (winding != 0 && z >= nearest && z < farthest &&
                piece_holds(mesh, index, p + z * axis_vector(axis)))
                crossings += (int2)(1, winding);
        }
    }
    return crossings;
}

/* The grid answers for points away from the surface. A point near it is like a clear cell that it
 * can reach without crossing a triangle. Failing that, it is inside if the way out along each of
 * the six axis directions has a winding number other than zero. */
static inline bool mesh_contains(const mesh_view *mesh, float3 p)
{
    int cell = mesh_cell(mesh, p);
    if (cell & MESH_CLEARANCE)
        return cell & MESH_INSIDE;

    float cell_size = 1 / mesh->cells_per_unit;
    for (int way = 0; way < 6; way++) {
        float step = way % 2 ? -cell_size : cell_size;
        for (int cells = 1; cells <= 3; cells++) {
            cell = mesh_cell(mesh, p + cells * step * axis_vector(way / 2));
            if (!(cell & MESH_CLEARANCE))
                continue;
            if (mesh_crossings(mesh, p, way / 2, cells * step).x == 0)
                return cell & MESH_INSIDE;
            break;
        }
    }
    for (int way = 0; way < 6; way++) {
        float step = way % 2 ? -cell_size : cell_size, distance = 0;
        do {
            distance += step;
            cell = mesh_cell(mesh, p + distance * axis_vector(way / 2));
        } while ((cell == 0 || cell & MESH_INSIDE) && shape_abs(distance) < 1.5f);
        if (mesh_crossings(mesh, p, way / 2, distance).y == 0)
            return false;
    }
    return true;
}

/* The point of the edge ab that is nearest to the origin, with each axis counted by `weight`. */
static inline float3 nearest_on_edge(float3 a, float3 b, float3 weight)
{
    float3 edge = (b - a) * weight;
    return a + (b - a) * shape_saturate(-shape_dot(a, edge) / (shape_dot(edge, edge) + 1e-30f));
}

static inline float3 nearer_of(float3 a, float3 b, float3 weight)
{
    return shape_dot(a, a * weight) <= shape_dot(b, b * weight) ? a : b;
}

static inline float3 nearest_on_outline(float3 a, float3 b, float3 c, float3 weight)
{
    return nearer_of(
        nearer_of(nearest_on_edge(a, b, weight), nearest_on_edge(b, c, weight), weight),
        nearest_on_edge(c, a, weight), weight);
}

/* Twice the area that the edge ab spans with the origin, seen along Z, and how much of that the
 * slack accounts for. */
static inline float2 edge_area(float3 a, float3 b)
{
    return (float2)(a.x * (b.y - a.y) - a.y * (b.x - a.x),
                    MESH_SLACK * (shape_abs(a.x - b.x) + shape_abs(a.y - b.y)));
}

/* Whether the Z axis comes within the slack of the triangle, and at what z. */
static inline bool meets_z_axis(float3 a, float3 b, float3 c, float *z)
{
    if (all_beyond(a.x, b.x, c.x, MESH_SLACK) || all_beyond(a.y, b.y, c.y, MESH_SLACK))
        return false;
    float2 u = edge_area(b, c), v = edge_area(c, a), w = edge_area(a, b);
    float total = u.x + v.x + w.x;
    float3 area = (float3)(u.x, v.x, w.x) * (total < 0 ? -1.0f : 1.0f);
    float3 slack = (float3)(u.y, v.y, w.y);
    if (shape_smallest(area + slack) < 0)
        return false;
    if (shape_smallest(area - 0.1f * slack) > 0) {
        *z = shape_dot(area, (float3)(a.z, b.z, c.z)) / shape_abs(total);
        return true;
    }
    /* On an edge the areas are mostly rounding, and those of a sliver say nothing about z. */
    float3 nearest = nearest_on_outline(a, b, c, (float3)(1, 1, 0));
    *z = nearest.z;
    return nearest.x * nearest.x + nearest.y * nearest.y <= MESH_SLACK * MESH_SLACK;
}

/* The first t in [0, 1] at which from + t along meets a triangle. A shear turns the segment into
 * the Z axis. It moves each corner in the same way for every triangle that shares it, and the slack
 * is wider than the rounding, so no gap opens between them. */
static inline float mesh_hit(const mesh_view *mesh, float3 from, float3 along, float3 *normal)
{
    float3 size = shape_abs3(along);
    float longest = shape_largest(size);
    if (mesh_is_clear(mesh, from + 0.5f * along, 0.5f * longest + 2 * MESH_SLACK))
        return SHAPE_MISS;
    int axis = size.x == longest ? 0 : size.y == longest ? 1 : 2;
    float3 turned = with_axis_last(along, axis);
    float per_z = 1 / turned.z, slack = MESH_SLACK / longest;
    float3 shear = (float3)(turned.x * per_z, turned.y * per_z, 0);
    float3 inverse = 1.0f / (size < 1e-20f ? 1e-20f : along);

    float first = 1 + slack;
    int found = -1;
    for (mesh_walk walk = {0, 0, 0}; next_leaf_on_ray(mesh, &walk, from, inverse, first);) {
        for (int index = walk.first; index < walk.end; index++) {
            float3 a = with_axis_last(mesh_corner(mesh, index, 0) - from, axis);
            float3 b = with_axis_last(mesh_corner(mesh, index, 1) - from, axis);
            float3 c = with_axis_last(mesh_corner(mesh, index, 2) - from, axis);
            float z;
            if (meets_z_axis(a - shear * a.z, b - shear * b.z, c - shear * c.z, &z) &&
                z * per_z >= -slack && z * per_z <= first) {
                first = z * per_z;
                found = index;
            }
        }
    }
    if (found < 0)
        return SHAPE_MISS;
    float3 a = mesh_corner(mesh, found, 0);
    *normal = shape_cross(mesh_corner(mesh, found, 1) - a, mesh_corner(mesh, found, 2) - a);
    return shape_saturate(first);
}

/* The point of a triangle that is nearest to the origin. */
static inline float3 nearest_on_triangle(float3 a, float3 b, float3 c)
{
    float3 normal = shape_cross(b - a, c - a);
    float square = shape_dot(normal, normal);
    if (square > 1e-30f && shape_dot(shape_cross(a, b - a), normal) >= 0 &&
        shape_dot(shape_cross(b, c - b), normal) >= 0 &&
        shape_dot(shape_cross(c, a - c), normal) >= 0)
        return normal * (shape_dot(a, normal) / square);
    return nearest_on_outline(a, b, c, 1.0f);
}

/* From p to the nearest point of the surface. Its length is `reach` if that is farther away. */
static inline float3 mesh_nearest(const mesh_view *mesh, float3 p, float reach)
{
    float3 nearest = (float3)(reach, 0, 0);
    if (mesh_is_clear(mesh, p, reach))
        return nearest;
    for (mesh_walk walk = {0, 0, 0}; next_leaf_in_box(mesh, &walk, p - reach, p + reach);) {
        for (int index = walk.first; index < walk.end; index++)
            nearest = nearer_of(nearest,
                                nearest_on_triangle(mesh_corner(mesh, index, 0) - p,
                                                    mesh_corner(mesh, index, 1) - p,
                                                    mesh_corner(mesh, index, 2) - p),
                                1.0f);
        reach = shape_length(nearest);
    }
    return nearest;
}

/* As shape_coverage. Where no solid lies behind the surface, it counts as one cell thick. */
static inline float mesh_coverage(const mesh_view *mesh, float3 p, float cell_size, bool hollow)
{
    float3 nearest = mesh_nearest(mesh, p, cell_size);
    float distance = shape_length(nearest) / cell_size;
    if (hollow)
        return shape_saturate(1 - distance);
    if (mesh_contains(mesh, p))
        return shape_saturate(0.5f + distance);
    if (distance > 0.999f)
        return 0;
    /* A point on the surface has no way to it, so it looks both ways along a slanted line. */
    bool on_surface = distance < 1e-3f;
    float3 behind =
        on_surface ? cell_size * (float3)(0.21f, 0.29f, 0.35f) : nearest * (1 + 0.5f / distance);
    for (int side = 0; side <= on_surface; side++)
        if (mesh_contains(mesh, side ? p - behind : p + behind))
            return shape_saturate(0.5f - distance);
    return 1 - distance;
}

#endif
