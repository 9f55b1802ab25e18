/* Mesh files, sound and damaged. */
#include <stdio.h>

#include "base/os.h"
#include "shapes/mesh.h"
#include "support/support.h"

static billow_error error;
static billow_mesh_info info;

#define PLY_HEADER(format)                                                               \
    "ply\nformat " format " 1.0\nelement vertex 3\nproperty float x\nproperty float y\n" \
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"

/* One triangle that spans 1 x 2 x 4, in each format. */
static const char obj[] = "v 0 0 0\nv 1 0 0\nv 0 2 4\nf 1 2 3\n";
static const char text_ply[] = PLY_HEADER("ascii") "0 0 0\n1 0 0\n0 2 4\n3 0 1 2\n";
static const char text_stl[] =
    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
    "vertex 0 2 4\nendloop\nendfacet\nendsolid";
static const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 2, 4};

static bool describe(const char *path, billow_up_axis up)
{
    billow_shape shape = billow_obstacle_defaults().shape;
    shape.type = BILLOW_MESH;
    shape.units = BILLOW_CENTIMETRES;
    shape.up = up;
    snprintf(shape.file, sizeof shape.file, "%s", path);
    return billow_mesh_describe(&shape, &info, &error);
}

static bool describe_bytes(const char *name, const char *data, size_t size)
{
    FILE *file = fopen(test_path(name), "wb");
    cr_assert(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return describe(test_path(name), BILLOW_UP_BY_FORMAT);
}

static void assert_size(double x, double y, double z)
{
    assert_close(info.size[0], x / 100, 1e-9);
    assert_close(info.size[1], y / 100, 1e-9);
    assert_close(info.size[2], z / 100, 1e-9);
}

/* The whole file is read, and every start of it that lacks more than `spare` bytes is refused. */
static void assert_only_whole(const char *name, const char *data, size_t size, size_t spare)
{
    assert_ok(describe_bytes(name, data, size), error);
    assert_size(1, 2, 4);
    cr_assert(info.triangles == 1 && !info.solid);
    for (size_t length = 0; length < size - spare; length++) {
        cr_assert_not(describe_bytes(name, data, length), "%s cut to %zu bytes", name, length);
        cr_assert_eq(error.status, BILLOW_BAD_INPUT);
        assert_contains(error.message, name);
    }
}

Test(mesh_files, the_up_axis_follows_the_format)
{
    const char *path = test_write("a.OBJ", test_format("\xef\xbb\xbf%s", obj));
    assert_ok(describe(path, BILLOW_UP_BY_FORMAT), error);
    assert_size(1, 4, 2);
    uint32_t checksum = info.checksum;
    assert_ok(describe(path, BILLOW_X_UP), error);
    assert_size(4, 2, 1);
    assert_ok(describe(path, BILLOW_Z_UP), error);
    assert_size(1, 2, 4);
    cr_assert_neq(info.checksum, checksum);
}

Test(mesh_files, gltf_nodes_place_a_buffer_that_lies_beside_the_file)
{
    const char *path = test_write(
        "a.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}],"
        "\"nodes\": [{\"scale\": [3, 1, 1], \"children\": [1, 2]}, {\"mesh\": 0},"
        "  {\"mesh\": 0, \"translation\": [1, 0, 0]}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3,"
        "  \"type\": \"VEC3\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
        "\"buffers\": [{\"uri\": \"a.bin\", \"byteLength\": 36}]}");
    assert_ok(os_write_file(test_path("a.bin"), corners, sizeof corners, &error), error);
    assert_ok(describe(path, BILLOW_UP_BY_FORMAT), error);
    assert_size(6, 4, 2);
    cr_assert_eq(info.triangles, 2);
    assert_ok(os_write_file(test_path("a.bin"), corners, 20, &error), error);
    cr_assert_not(describe(path, BILLOW_UP_BY_FORMAT));
}

static uint64_t count_gltf(const char *path)
{
    FILE *stream = fopen(path, "rb");
    cr_assert(stream);
    uint64_t count = gltf_triangles(stream);
    fclose(stream);
    return count;
}

Test(mesh_files, gltf_is_counted_unloaded_as_its_scene_shows_it)
{
    /* Mesh 0 has 10 triangles by index, a strip of 98 and some lines. Mesh 1 has 1,000. */
    const char *parts =
        "\"nodes\": [{\"children\": [1, 2]}, {\"mesh\": 0}, {\"mesh\": 0}, {\"mesh\": 1},\n"
        "\t{\"children\": [4, 4], \"name\": \"a \\\"loop} \\ud83d\\udd25 \\\\\"}],\n"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 1},"
        "  {\"attributes\": {\"POSITION\": 0}, \"mode\": 5},"
        "  {\"attributes\": {\"POSITION\": 0}, \"mode\": 1}]},"
        "  {\"primitives\": [{\"attributes\": {\"POSITION\": 2}}]}],"
        "\"accessors\": [{\"count\": 100}, {\"count\": 30}, {\"count\": 3000}],"
        "\"scenes\": [{\"nodes\": [0]}, {\"nodes\": [3]}, {\"nodes\": [4]}]";
    const uint64_t counts[] = {216, 1000, 0, 0};
    for (int scene = 0; scene < 4; scene++) {
        const char *json =
            test_format("{\"uri\": \"%09999d\", \"scene\": %d, %s}", 0, scene, parts);
        cr_assert_eq(count_gltf(test_write("a.gltf", json)), counts[scene], "scene %d", scene);
    }
}

Test(mesh_files, a_public_glb_has_the_triangles_that_were_counted)
{
    const char *path = test_shared("meshes/nested.glb");
    assert_ok(describe(path, BILLOW_UP_BY_FORMAT), error);
    cr_assert_eq(count_gltf(path), (uint64_t)info.triangles);
}

Test(mesh_files, a_file_that_is_cut_short_is_refused)
{
    assert_only_whole("text.ply", text_ply, strlen(text_ply), 1);
    assert_only_whole("text.stl", text_stl, strlen(text_stl), 0);

    char stl[134] = "solid, yet binary";
    stl[80] = 1;
    memcpy(stl + 96, corners, sizeof corners);
    assert_only_whole("binary.stl", stl, sizeof stl, 0);

    char ply[256] = PLY_HEADER("binary_little_endian");
    char *body = ply + strlen(ply);
    memcpy(body, corners, sizeof corners);
    body[36] = 3;
    memcpy(body + 37, (int32_t[]){0, 1, 2}, 12);
    assert_only_whole("binary.ply", ply, (size_t)(body + 49 - ply), 0);
}

Test(mesh_files, a_bad_mesh_is_refused_with_its_cause)
{
    const char *cases[][3] = {
        {"a.obj", "v 0 0 0\nv 1 nan 0\nv 0 2 4\nf 1 2 3\n", "NaN"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 4\n", "no triangles"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 4\nf 1 2 9\n", "damaged"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 4\nf 1 2 3\nf 1 2", "cut short"},
        {"a.obj", "v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3\n", "one point"},
        {"a.ply", PLY_HEADER("ascii") "0 0 0\n1 0 0\n0 2 4\n4 0 1 2 7\n", "does not exist"},
        {"a.ply", PLY_HEADER("ascii") "0 0 0\n1 0 0\n0 2 4\n0\n", "no corners"},
        {"a.ply", "ply\nformat ascii 1.0\nelement face 4000000000\n", "limit"},
        {"a.glb", "glTF, or so it says", "damaged"},
        {"a.stl", "", "empty"},
        {"a.fbx", obj, "must end in"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        cr_assert_not(describe(test_write(cases[index][0], cases[index][1]), BILLOW_Z_UP),
                      "accepted: %s", cases[index][1]);
        assert_contains(error.message, cases[index][2]);
    }
    cr_assert_not(describe(test_path("missing.stl"), BILLOW_Z_UP));
    assert_contains(error.message, "missing.stl");
}

Test(mesh_files, halves_of_public_files_are_refused)
{
    const char *names[] = {"nested.glb", "multibody.stl", "teapot.stl", "plane.ply",
                           "cube_blender_uv_meshlab.ply"};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        size_t size;
        const char *data = test_read(test_shared(test_format("meshes/%s", names[index])), &size);
        cr_assert_not(describe_bytes(names[index], data, size / 2), "%s", names[index]);
        cr_assert_not(describe_bytes(names[index], data, size * 9 / 10), "%s", names[index]);
    }
}
