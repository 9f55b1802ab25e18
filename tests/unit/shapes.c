/* Shapes, asked through a small kernel. */
#include <stdio.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "shapes/shapes.h"
#include "support/support.h"

static const double pi = M_PI;

static const char ask_source[] =
    "#include \"shapes.cl\"\n"
    "kernel void ask(global const shape *s, global const float4 *meshes, float cell_size,\n"
    "                int count, global const float *segments, global float *answers)\n"
    "{\n"
    "    int item = get_global_id(0);\n"
    "    if (item >= count)\n"
    "        return;\n"
    "    float3 from = vload3(2 * item, segments), to = vload3(2 * item + 1, segments);\n"
    "    float3 normal = 0;\n"
    "    global float *answer = answers + 10 * item;\n"
    "    answer[0] = shape_contains(s, meshes, from);\n"
    "    answer[1] = shape_near(s, meshes, from, 0.5f * cell_size);\n"
    "    answer[2] = shape_coverage(s, meshes, from, cell_size);\n"
    "    answer[3] = shape_hit(s, meshes, from, to, &normal);\n"
    "    vstore3(normal, 0, answer + 4);\n"
    "    vstore3(shape_velocity(s, from), 0, answer + 7);\n"
    "}\n";

typedef struct segment {
    float from[3], to[3];
} segment;

/* All but `hit` and `normal` are about the segment's start. */
typedef struct answer {
    float contains, near, coverage, hit, normal[3], velocity[3];
} answer;

enum { SIDE = 48, COUNT = SIDE * SIDE * SIDE };
static const double cell_size = 1.0 / SIDE;

static segment segments[COUNT];
static answer answers[COUNT];
static ocl_queue *queue;
static cl_program program;
static ocl_kernel *kernel;
static billow_scene *scene;
static shape_set *set;
static billow_error error;

static void start(void)
{
    queue = ocl_queue_create(test_device(), false, &error);
    assert_ok(queue, error);
    for (const embedded_file *file = embedded_kernels; file->name; file++)
        if (strncmp(file->name, "shape", 5) == 0)
            test_write(file->name, file->data);
    test_write("ask.cl", ask_source);
    program = ocl_program_build(queue, &(ocl_source){"ask.cl", NULL, test_folder()});
    kernel = ocl_kernel_create(queue, program, "ask", NULL);
    assert_ok(ocl_check(queue, &error), error);
}

static void finish(void)
{
    shape_set_destroy(set);
    billow_scene_free(scene);
    ocl_kernel_destroy(kernel);
    if (program)
        clReleaseProgram(program);
    ocl_queue_destroy(queue);
}

TestSuite(shapes, .init = start, .fini = finish);

static void place_in(const char *size, const char *keys)
{
    shape_set_destroy(set);
    billow_scene_free(scene);
    set = NULL;
    scene = billow_scene_parse(test_format("domain: {size: %s}\nobstacles: [{%s}]", size, keys),
                               NULL, &error);
    assert_ok(scene, error);
    set = shape_set_create(queue, scene, NULL, &error);
    assert_ok(set, error);
}

static void place(const char *keys)
{
    place_in("1", keys);
}

static void place_mesh(const char *path, const char *keys)
{
    place(test_format("shape: mesh, file: '%s', %s", path, keys));
}

static void ask(int count)
{
    cl_mem in = ocl_buffer_create(queue, sizeof segments, "segments");
    cl_mem out = ocl_buffer_create(queue, sizeof answers, "answers");
    ocl_write(queue, in, 0, sizeof segments, segments);
    ocl_bind_buffer(kernel, 0, shape_set_shapes(set));
    ocl_bind_buffer(kernel, 1, shape_set_meshes(set));
    ocl_bind_value(kernel, 2, &(float){(float)cell_size}, sizeof(float));
    ocl_bind_value(kernel, 3, &count, sizeof count);
    ocl_bind_buffer(kernel, 4, in);
    ocl_bind_buffer(kernel, 5, out);
    ocl_launch(kernel, (size_t[]){(size_t)count, 1, 1});
    ocl_read(queue, out, 0, sizeof answers, answers);
    ocl_buffer_destroy(queue, in);
    ocl_buffer_destroy(queue, out);
    assert_ok(ocl_check(queue, &error), error);
}

static answer ask_one(segment one)
{
    segments[0] = one;
    ask(1);
    return answers[0];
}

static void cell_of(int index, int cell[3])
{
    cell[0] = index % SIDE;
    cell[1] = index / SIDE % SIDE;
    cell[2] = index / (SIDE * SIDE);
}

typedef struct volumes {
    double inside, covered;
} volumes;

/* From a random point in each cell of the unit cube to another within half a cell. A hit must be
 * near, and have a unit normal that faces the start. */
static volumes sample_cube(void)
{
    test_random random = {11};
    for (int index = 0; index < COUNT; index++) {
        int cell[3];
        cell_of(index, cell);
        for (int axis = 0; axis < 3; axis++) {
            double from = (cell[axis] + test_uniform(&random, 0, 1)) * cell_size;
            segments[index].from[axis] = (float)from;
            segments[index].to[axis] = (float)(from + test_uniform(&random, -0.5, 0.5) * cell_size);
        }
    }
    ask(COUNT);
    volumes sum = {0};
    int wrong = 0;
    for (int index = 0; index < COUNT; index++) {
        const answer *got = &answers[index];
        double square = 0, facing = 0;
        for (int axis = 0; axis < 3; axis++) {
            square += got->normal[axis] * got->normal[axis];
            facing += got->normal[axis] * (segments[index].from[axis] - segments[index].to[axis]);
        }
        wrong += !(got->coverage >= 0 && got->coverage <= 1 && got->hit >= 0);
        wrong += got->hit <= 1 && !(got->near && fabs(square - 1) < 1e-4 && facing > -1e-8);
        sum.inside += got->contains / COUNT;
        sum.covered += got->coverage / COUNT;
    }
    cr_assert_eq(wrong, 0, "%d answers disagree with each other", wrong);
    return sum;
}

/* The share of cells that can be reached from the first by steps between their centres. */
static double flooded_share(void)
{
    static bool blocked[3][COUNT], reached[COUNT];
    static int stack[COUNT];
    const int stride[3] = {1, SIDE, SIDE * SIDE};
    for (int along = 0; along < 3; along++) {
        for (int index = 0; index < COUNT; index++) {
            int cell[3];
            cell_of(index, cell);
            for (int axis = 0; axis < 3; axis++) {
                segments[index].from[axis] = (float)((cell[axis] + 0.5) * cell_size);
                segments[index].to[axis] =
                    (float)((cell[axis] + 0.5 + (axis == along)) * cell_size);
            }
        }
        ask(COUNT);
        for (int index = 0; index < COUNT; index++)
            blocked[along][index] = answers[index].hit <= 1 || segments[index].to[along] > 1;
    }
    memset(reached, 0, sizeof reached);
    int count = 1;
    reached[0] = true;
    stack[0] = 0;
    for (int visited = 0; visited < count; visited++) {
        for (int way = 0; way < 6; way++) {
            int index = stack[visited], next = index + (way % 2 ? -1 : 1) * stride[way / 2];
            if (next < 0 || blocked[way / 2][way % 2 ? next : index] || reached[next])
                continue;
            reached[next] = true;
            stack[count++] = next;
        }
    }
    return (double)count / COUNT;
}

typedef enum winding { OUTWARD, INWARD, MIXED } winding;

/* Unit spheres in a row along x, one radius apart, less the first `holes` quads at the equator. */
static const char *write_spheres(int bodies, winding wound, int holes)
{
    enum { RINGS = 48, SECTORS = 96 };
    static int written;
    const char *path = test_path(test_format("spheres%d.obj", written++));
    FILE *file = fopen(path, "w");
    cr_assert(file);
    test_random random = {5};
    for (int body = 0; body < bodies; body++) {
        for (int ring = 0; ring <= RINGS; ring++)
            for (int sector = 0; sector < SECTORS; sector++)
                fprintf(file, "v %.7f %.7f %.7f\n",
                        body + sin(pi * ring / RINGS) * cos(2 * pi * sector / SECTORS),
                        sin(pi * ring / RINGS) * sin(2 * pi * sector / SECTORS),
                        cos(pi * ring / RINGS));
        for (int quad = 0; quad < RINGS * SECTORS; quad++) {
            int a = 1 + body * (RINGS + 1) * SECTORS + quad;
            int b = a + 1 - (quad % SECTORS == SECTORS - 1 ? SECTORS : 0);
            bool flip = wound == MIXED ? test_integer(&random, 0, 1) : wound == INWARD;
            if (abs(quad / SECTORS - RINGS / 2) <= holes / 2 && quad % SECTORS < holes)
                continue;
            fprintf(file, "f %d %d %d\n", a, flip ? b : a + SECTORS, flip ? a + SECTORS : b);
            fprintf(file, "f %d %d %d\n", b, (flip ? b : a) + SECTORS, (flip ? a : b) + SECTORS);
        }
    }
    fclose(file);
    return path;
}

static const char square[] = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv 0 0 0\n"
                             "f 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n";

Test(shapes, primitives_have_their_volumes)
{
    const struct {
        const char *keys;
        double volume;
    } cases[] = {
        {"shape: sphere, radius: 0.4", 4 * pi / 3 * 0.064},
        {"shape: box, size: [0.3, 0.5, 0.6]", 0.09},
        {"shape: cylinder, radius: 0.25, height: 0.6", pi * 0.0625 * 0.6},
        {"shape: torus, radius: 0.3, tube_radius: 0.12", 2 * pi * pi * 0.3 * 0.0144},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        place(test_format("%s, rotation: [20, 30, 40]", cases[index].keys));
        volumes got = sample_cube();
        assert_close(got.inside / cases[index].volume, 1, 0.01);
        assert_close(got.covered / cases[index].volume, 1, 0.01);

        place(test_format("%s, rotation: [20, 30, 40], hollow: true", cases[index].keys));
        cr_assert_eq(sample_cube().inside, 0);
        assert_close((1 - flooded_share()) / cases[index].volume, 1, 0.02);
    }
}

Test(shapes, meshes_are_solid_however_they_are_wound)
{
    const double ball = 4 * pi / 3 * 0.064;
    for (winding wound = OUTWARD; wound <= MIXED; wound++) {
        place_mesh(write_spheres(1, wound, 0), "size: 0.8, rotation: [10, 0, 25]");
        volumes got = sample_cube();
        assert_close(got.inside / ball, 1, 0.01);
        assert_close(got.covered / ball, 1, 0.01);
        assert_close((1 - flooded_share()) / ball, 1, 0.01);
    }
    place_mesh(write_spheres(1, OUTWARD, 5), "size: 0.8");
    assert_close(sample_cube().inside / ball, 1, 0.01);

    /* Two balls one radius apart share a lens of 5/12 pi r^3. */
    place_mesh(write_spheres(2, OUTWARD, 0), "size: 0.9");
    assert_close(sample_cube().inside / ((8.0 / 3 - 5.0 / 12) * pi * 0.027), 1, 0.01);
}

Test(shapes, long_thin_triangles_count_once)
{
    /* A slanted prism with 500 sides, too thin for the lookup grid to have a cell inside it. */
    enum { SIDES = 500 };
    FILE *file = fopen(test_path("prism.obj"), "w");
    cr_assert(file);
    for (int side = 0; side < SIDES; side++) {
        double x = 0.4 * cos(2 * pi * side / SIDES), y = 0.01 * sin(2 * pi * side / SIDES);
        int a = 2 * side + 1, b = 2 * ((side + 1) % SIDES) + 1;
        fprintf(file, "v %.7f %.7f 0\nv %.7f %.7f 0.7\n", x, y, x + 0.1, y + 0.5);
        fprintf(file, "f %d %d %d %d\nf 1 %d %d\nf 2 %d %d\n", a, b, b + 1, a + 1, b, a, a + 1,
                b + 1);
    }
    fclose(file);
    place_mesh(test_path("prism.obj"), "units: m, up: z");
    cr_assert_gt(sample_cube().inside, 0);
    int wrong = 0;
    for (int index = 0; index < COUNT; index++) {
        const float *p = segments[index].from;
        double up = (p[2] - 0.5) / 0.7;
        double radius = hypot((p[0] - 0.5 - 0.1 * up) / 0.4, (p[1] - 0.5 - 0.5 * up) / 0.01);
        bool inside = radius < 1 && fabs(up) < 0.5;
        wrong += fabs(radius - 1) > 1e-4 && inside != (answers[index].contains > 0);
    }
    cr_assert_eq(wrong, 0, "%d points are on the wrong side", wrong);
}

Test(shapes, sheets_let_nothing_through)
{
    const char *mesh = test_write("square.obj", square);
    const char *sheets[] = {"shape: box, size: [4, 4, 0]", "shape: cylinder, radius: 2, height: 0",
                            "shape: box, size: [4, 4, 1e-7]",
                            test_format("shape: mesh, file: '%s', up: z, size: 4", mesh)};
    /* The first three pass through cell centres. */
    const char *poses[] = {test_format("center: [0.5, 0.5, %.17g]", 0.5 - cell_size / 2),
                           "rotation: [-45, 0, 0]", "rotation: [90, 0, -45]",
                           "rotation: [31, 17, 5]"};
    for (int index = 0; index < 16; index++) {
        place(test_format("%s, %s", sheets[index / 4], poses[index % 4]));
        double share = flooded_share();
        cr_assert(share > 0.47 && share <= 0.5, "%g of case %d is flooded", share, index);
        volumes got = sample_cube();
        assert_close(got.inside, 0, 1e-4);
        cr_assert(got.covered > 0.95 * cell_size && got.covered < 1.5 * cell_size);
    }
}

Test(shapes, no_ray_slips_through_a_corner_or_an_edge)
{
    place_mesh(write_spheres(1, OUTWARD, 0), "up: z, size: 0.8");
    test_random random = {3};
    for (int index = 0; index < COUNT; index++) {
        double polar = pi * test_integer(&random, 0, 48) / 48;
        double around = pi * test_integer(&random, 0, 191) / 96;
        double direction[3] = {sin(polar) * cos(around), sin(polar) * sin(around), cos(polar)};
        double outer = index % 2 ? 0.41 : 30;
        for (int axis = 0; axis < 3; axis++) {
            segments[index].from[axis] = (float)(0.5 + outer * direction[axis]);
            segments[index].to[axis] = (float)(0.5 + 0.39 * direction[axis]);
        }
    }
    ask(COUNT);
    int wrong = 0;
    for (int index = 0; index < COUNT; index++) {
        double outer = index % 2 ? 0.41 : 30;
        wrong += !(fabs(outer + answers[index].hit * (0.39 - outer) - 0.4) < 3e-4);
    }
    cr_assert_eq(wrong, 0, "%d rays missed", wrong);
}

Test(shapes, long_rays_find_the_first_surface)
{
    const char *shapes[] = {"shape: sphere, radius: 0.3", "shape: box, size: 0.6",
                            "shape: cylinder, radius: 0.3",
                            "shape: torus, radius: 0.29, tube_radius: 0.01"};
    for (int index = 0; index < 4; index++) {
        place(shapes[index]);
        answer got = ask_one((segment){{-49.5F, 0.5F, 0.5F}, {50.5F, 0.5F, 0.5F}});
        assert_close(100 * got.hit, 49.7, 1e-4);
        assert_close(got.normal[0], -1, 1e-5);
        cr_assert_gt(ask_one((segment){{-49.5F, 0.81F, 0.5F}, {50.5F, 0.81F, 0.5F}}).hit, 1);
    }
}

Test(shapes, flat_scenes_cut_through_the_centre)
{
    const struct {
        const char *keys;
        double area;
    } cases[] = {
        {"shape: sphere, radius: 0.4, center: [0.5, 7, 0.5]", pi * 0.16},
        {"shape: box, size: [0.5, 0, 0.3], rotation: [0, 30, 0]", 0.15},
        {"shape: cylinder, radius: 0.4, height: 0, rotation: [90, 0, 0]", pi * 0.16},
        {test_format("shape: mesh, size: 0.8, file: '%s'", write_spheres(1, OUTWARD, 0)),
         pi * 0.16},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        place_in("[1, 0, 1]", cases[index].keys);
        volumes got = sample_cube();
        assert_close(got.inside / cases[index].area, 1, 0.01);
        assert_close(got.covered / cases[index].area, 1, 0.01);
        assert_close((1 - flooded_share()) / cases[index].area, 1, 0.03);
    }
}

Test(shapes, a_shape_smaller_than_a_cell_still_covers_one)
{
    place("shape: sphere, radius: 0.001");
    cr_assert_gt(sample_cube().covered * COUNT, 0.3);
}

Test(shapes, velocity_is_the_rate_of_the_motion)
{
    place("shape: box, move: [0.1, 0, 0], spin: [20, -30, 50], keyframes: [{time: 0}, "
          "{time: 2, center: [0.4, 0.7, 0.5], rotation: [100, 50, -70]}, {time: 3, strength: 0}]");
    const double own[3] = {0.1, -0.1, 0.1}, step = 1e-5;
    for (int moment = 0; moment < 40; moment++) {
        double time = 0.05 + 0.1 * moment, corner[2][3];
        for (int later = 0; later < 2; later++) {
            shape_state state = shape_set_state(set, 0, time + later * step);
            billow_shape_center(&scene->obstacles->shape, time + later * step, corner[later]);
            for (int i = 0; i < 9; i++)
                corner[later][i / 3] += state.rotation[i / 3][i % 3] * own[i % 3];
        }
        shape_set_pose(set, time - 1);
        shape_set_pose(set, time);
        answer got = ask_one(
            (segment){.from = {(float)corner[0][0], (float)corner[0][1], (float)corner[0][2]}});
        shape_state state = shape_set_state(set, 0, time);
        cr_assert(got.near);
        cr_assert_leq(hypotf(hypotf(got.velocity[0], got.velocity[1]), got.velocity[2]),
                      state.speed + 1e-6);
        assert_close(state.strength, fmin(fmax(3 - time, 0), 1), 1e-12);
        for (int axis = 0; axis < 3; axis++)
            assert_close(got.velocity[axis], (corner[1][axis] - corner[0][axis]) / step, 1e-4);
    }
}

Test(shapes, a_new_set_shares_meshes_until_their_file_changes)
{
    place_mesh(test_write("square.obj", square), "size: 0.5");
    shape_set *next = shape_set_create(queue, scene, set, &error);
    assert_ok(next, error);
    cr_assert_eq(shape_set_meshes(next), shape_set_meshes(set));
    shape_set_destroy(set);

    test_write("square.obj", "v 0 0 0\nv 4 0 0\nv 0 1 0\nf 1 2 3\n");
    set = shape_set_create(queue, scene, next, &error);
    shape_set_destroy(next);
    assert_ok(set, error);
    shape_state state = shape_set_exact_state(set, 0, 0);
    assert_close(state.upper[2] - state.lower[2], 0.125, 1e-7);
}

Test(shapes, public_meshes_have_their_sizes_and_volumes)
{
    /* Volumes are over the cube of the longest side. They come from the divergence theorem, and the
     * teapot's, whose parts overlap, from sampling its generalised winding number. */
    const struct {
        const char *file;
        double size[3], volume, tolerance;
    } cases[] = {
        {"unit_cube.STL", {1, 1, 1}, 1, 0.005},
        {"angle_block.STL", {1.3386, 1, 1.352}, 0.46354, 0.005},
        {"teapot.stl", {63.17, 39.31, 29.48}, 0.0922, 0.02},
        {"multibody.stl", {0.636, 1.0884, 0.3399}, 0.005757, 0.03},
        {"catmark_torus_creases0.obj", {2.501, 0.7071, 2.501}, 0.1808, 0.01},
        {"negative_indices.obj", {2, 2, 2}, 1, 0.005},
        {"cornell_box.obj", {556, 559.2, 548.8}, 0.0782, 0.02}, /* Its two blocks. */
        {"plane.ply", {2, 2, 0}, 0, 0},
        {"cube_blender_uv_meshlab.ply", {1, 1, 1}, 1, 0.005},
        {"nested.glb", {1.4364, 0.5388, 3.3366}, 0.0242, 0.03},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        const char *path = test_shared(test_format("meshes/%s", cases[index].file));
        place_mesh(path, "units: mm");
        shape_state state = shape_set_exact_state(set, 0, 0);
        for (int axis = 0; axis < 3; axis++)
            cr_expect(fabs(1000 * (state.upper[axis] - state.lower[axis]) -
                           cases[index].size[axis]) <= 5e-4 * cases[index].size[axis] + 1e-6,
                      "%s spans %g", path, 1000 * (state.upper[axis] - state.lower[axis]));
        place_mesh(path, "size: 0.95");
        double volume = sample_cube().inside / pow(0.95, 3);
        cr_expect(fabs(volume - cases[index].volume) <=
                      cases[index].tolerance * cases[index].volume,
                  "%s holds %g, not %g", path, volume, cases[index].volume);
    }
}
