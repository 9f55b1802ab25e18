/* The viewer as a user drives it. */
#include <stdio.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "base/os.h"
#include "window.h"

TestSuite(viewer, .fini = window_clean_up);

#define PLUME                    \
    "domain: {resolution: 16}\n" \
    "emitters: [{center: [0.5, 0.5, 0.2], radius: 0.12, density: 1, temperature: 400}]\n"

enum { PICTURE_X = (WINDOW_WIDTH + PANEL_WIDTH) / 2, PICTURE_Y = WINDOW_HEIGHT / 2 };

static void open_plume(const char *arguments)
{
    test_write("smoke.yaml", PLUME);
    window_open(test_format("smoke.yaml %s", arguments));
}

static double title_time(const char *title)
{
    const char *unit = strstr(title, " s |");
    while (unit[-1] != ' ')
        unit--;
    return strtod(unit, NULL);
}

/* Pauses once the flow has reached `time`, and returns the time that it paused at. */
static double pause_after(double time)
{
    while (title_time(expect_title("fps")) < time)
        os_sleep(0.05);
    press("space");
    return title_time(expect_title("paused"));
}

Test(viewer, shows_the_picture_that_run_exports_by_either_path)
{
    const char *common = "smoke.yaml --frames 12 --size 320x200";
    test_write("smoke.yaml", PLUME);
    program_start(test_format("run %s --export png --out frames", common));
    cr_assert_eq(program_finish(), 0, "%s", program_output());
    image exported = image_read("frames/smoke.0012.png");
    cr_assert_gt(image_difference(exported, image_read("frames/smoke.0001.png")), 0.2);

    program_start(test_format("%s --display copy --screenshot copy.png", common));
    cr_assert_eq(program_finish(), 0, "%s", program_output());
    assert_contains(program_output(), "Display copied");
    cr_assert_eq(image_difference(image_read("copy.png"), exported), 0);

    program_start(test_format("%s --display shared --screenshot shared.png", common));
    if (program_finish() == 0) {
        assert_contains(program_output(), "Display shared");
        cr_assert_eq(image_difference(image_read("shared.png"), exported), 0);
    } else {
        assert_contains(program_output(), "--display shared cannot work");
    }
}

Test(viewer, says_what_is_wrong_before_it_starts)
{
    program_start("plume --screenshot missing/shot.png");
    cr_assert_neq(program_finish(), 0);
    assert_contains(program_output(), "missing/shot.png");
    setenv("BILLOW_TEST_DISPLAY", "", 1);
    setenv("DISPLAY", "", 1);
    program_start("plume");
    cr_assert_eq(program_finish(), 1);
    assert_contains(program_output(), "needs no display");
}

Test(viewer, pauses_steps_resizes_and_resets)
{
    open_plume("");
    double time = pause_after(0.5);
    image before = snapshot(false);
    os_sleep(1);
    double busy = program_cpu_seconds();
    os_sleep(1);
    cr_assert_lt(program_cpu_seconds() - busy, 0.1, "it is not idle while paused");

    press("plus");
    expect_title("20 x 20 x 20");
    image resized = snapshot(false);
    press("minus");
    expect_title("16 x 16 x 16");
    press("n");
    snapshot(false);
    double stepped = title_time(expect_title("paused"));
    cr_assert(stepped > time && stepped < time + 0.035, "from %g to %g", time, stepped);

    press("r");
    expect_title("| 0.000 s");
    cr_assert_lt(image_difference(resized, before),
                 0.3 * image_difference(snapshot(false), before));

    xdotool("windowunmap --sync WINDOW windowmap --sync WINDOW windowfocus --sync WINDOW");
    xdotool("windowsize --sync WINDOW 9 7 sleep 0.2 windowsize --sync WINDOW 801 333 sleep 0.2");
    image wide = snapshot(false);
    cr_assert(wide.width == 801 && wide.height == 333);
    press("q");
    cr_assert_eq(program_finish(), 0, "%s", program_output());
}

Test(viewer, keeps_the_flow_through_the_sequential_solver)
{
    open_plume("--resolution 40");
    double time = pause_after(0.4);
    image before = snapshot(false);
    press("s");
    expect_output("resampled from resolution 40");
    cr_assert_null(strstr(expect_title("sequential"), "40 x"));
    press("n");
    snapshot(false);
    cr_assert_gt(title_time(expect_title("paused")), time);
    press("s");
    expect_title("40 x 40 x 40 | parallel");
    image after = snapshot(false);
    press("r");
    cr_assert_lt(image_difference(after, before), 0.8 * image_difference(snapshot(false), before));
}

Test(viewer, the_pointer_moves_the_camera_and_stirs)
{
    test_write("empty.yaml", "domain: {resolution: 16}");
    window_open("empty.yaml");
    image empty = snapshot(false);
    double time = title_time(expect_title("fps"));
    do
        drag(3, PICTURE_X - 40, PICTURE_Y, PICTURE_X + 40, PICTURE_Y);
    while (title_time(expect_title("fps")) < time + 0.5);
    pause_after(0);
    image stirred = snapshot(false), last = stirred;
    cr_assert_gt(image_difference(stirred, empty), 0.1);

    for (int gesture = 1; gesture <= 3; gesture++) {
        if (gesture < 3)
            drag(gesture, PICTURE_X, 60, PICTURE_X + 50, 90);
        else
            xdotool("click --repeat 3 --delay 10 4");
        image moved = snapshot(false);
        cr_assert_gt(image_difference(moved, last), 0.1, "gesture %d did nothing", gesture);
        last = moved;
    }
    press("c");
    cr_assert_eq(image_difference(snapshot(false), stirred), 0);
}

Test(viewer, keys_choose_what_is_drawn)
{
    open_plume("");
    pause_after(0.4);
    const char *keys[] = {"2", "f", "Up Up Up", "z", "l", "l", "3", "1"};
    image last = snapshot(false);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        press(keys[i]);
        image next = snapshot(false);
        cr_assert_gt(image_difference(next, last), 0.005, "%s did nothing", keys[i]);
        last = next;
    }
}

/* Saves as many editors do. */
static void save_by_rename(const char *name, const char *text)
{
    cr_assert_eq(rename(test_write(".draft", text), test_path(name)), 0);
}

Test(viewer, a_saved_scene_applies_and_a_broken_one_does_no_harm)
{
    open_plume("");
    double time = pause_after(0.4);
    image before = snapshot(false);
    save_by_rename("smoke.yaml", PLUME "look: {extintion: 3}\n");
    expect_output("smoke.yaml:3");
    cr_assert_eq(image_difference(snapshot(false), before), 0);

    save_by_rename("smoke.yaml", PLUME "look: {extinction: 3}\n");
    expect_output("Reloaded");
    cr_assert_gt(image_difference(snapshot(false), before), 0.1);
    test_write("smoke.yaml", PLUME);
    expect_output("Reloaded");
    cr_assert_eq(image_difference(snapshot(false), before), 0);
    cr_assert_eq(title_time(expect_title("paused")), time);
}

Test(viewer, saving_keeps_a_name_that_the_file_gave)
{
    test_write("smoke.yaml", PLUME "name: shot10\n");
    window_open("smoke.yaml");
    press("ctrl+s");
    expect_output("Replace smoke.yaml?");
    press("y");
    expect_output("Saved smoke.yaml");
    assert_contains(test_read(test_path("smoke.yaml"), NULL), "name: shot10");
}

Test(viewer, a_built_in_scene_is_saved_beside_a_folder_of_its_name)
{
    test_write("bench-plume/output", "");
    window_open("bench-plume --resolution 16");
    press("ctrl+s");
    assert_contains(expect_output("bench-plume"), ".yaml");
    cr_assert_null(strstr(test_read(test_path("bench-plume.yaml"), NULL), "name:"));
}

Test(viewer, a_saved_kernel_is_rebuilt_and_a_broken_one_does_no_harm)
{
    for (const embedded_file *file = embedded_kernels; file->name; file++)
        test_write(test_format("kernels/%s", file->name), file->data);
    open_plume("--kernels kernels");
    double time = pause_after(0.3);
    image before = snapshot(false);

    const char *name = "kernels/render/rays.cl", *source = test_read(test_path(name), NULL);
    save_by_rename(name, test_format("%s\nnonsense;\n", source));
    expect_output("rays.cl:");
    cr_assert_eq(image_difference(snapshot(false), before), 0);

    save_by_rename(
        name, test_format("%s\n#define tone_map(f, light) (1 - tone_map(f, light))\n", source));
    expect_output("Rebuilt the kernels");
    cr_assert_gt(image_difference(snapshot(false), before), 50);
    press("space");
    cr_assert_gt(pause_after(time + 0.1), time);
}

Test(viewer, the_tuner_resizes_until_the_user_does)
{
    /* In a tall box, even one core starts above the least resolution that the tuner picks. */
    test_write("smoke.yaml", "domain: {size: [1, 1, 2.5]}\n"
                             "emitters: [{center: [0.5, 0.5, 0.2], density: 1, temperature: 400}]");
    window_open("smoke.yaml --target-fps 1000");
    expect_output("Tuned to");
    press("minus");
    const char *resized = expect_output("Resized to");
    size_t seen = strlen(program_output()) - strlen(resized);
    os_sleep(2);
    cr_assert_null(strstr(program_output() + seen, "Tuned to"));
}

Test(viewer, the_title_admits_to_slow_motion)
{
    open_plume("--set time.dt=1e-6");
    expect_title("slow motion");
}

#ifdef BILLOW_HAVE_PANEL

/* Rows of the panel, from the top, with every section closed. */
enum { BUTTONS, SCENE, SAVE_AS, SOLVER, RESOLUTION, TARGET, SWITCHES, DOMAIN, TIME, FLUID };

static int row(int index)
{
    return 17 + 23 * index;
}

static void type_into(int index, const char *text)
{
    click(80, row(index));
    xdotool("type --delay 5 %s", text);
    press("Return");
}

static billow_scene *saved_scene(const char *name)
{
    billow_error error;
    expect_output(test_format("Saved %s", name));
    billow_scene *scene = billow_scene_load(test_path(name), NULL, &error);
    assert_ok(scene, error);
    return scene;
}

Test(viewer, the_panel_edits_a_scene_that_run_reproduces)
{
    open_plume("");
    click(25, row(BUTTONS));
    expect_title("paused");
    type_into(RESOLUTION, "20");
    expect_title("20 x 20 x 20");
    click(80, row(FLUID));
    type_into(FLUID + 6, "0.0071");
    expect_title("smoke*");
    type_into(SAVE_AS, "mine.yaml");
    click(175, row(BUTTONS));
    billow_scene *scene = saved_scene("mine.yaml");
    cr_assert_eq(scene->fluid.thermal_expansion, 0.0071);
    cr_assert_eq(scene->domain.resolution, 20);
    billow_scene_free(scene);

    press("r n n n");
    expect_title("| 0.100 s");
    image shown = snapshot(false);
    press("q");
    cr_assert_eq(program_finish(), 0);
    program_start(test_format("run mine.yaml --frames 3 --export png --out frames --size %dx%d",
                              WINDOW_WIDTH, WINDOW_HEIGHT));
    cr_assert_eq(program_finish(), 0, "%s", program_output());
    cr_assert_eq(image_difference(image_read("frames/mine.0003.png"), shown), 0);
}

Test(viewer, shapes_are_added_dragged_and_removed_and_edits_are_never_dropped_unasked)
{
    open_plume("--set camera.azimuth=0");
    pause_after(0);
    press("e Delete o");
    expect_output("Added an obstacle");
    drag(1, PICTURE_X, PICTURE_Y, PICTURE_X + 40, PICTURE_Y);

    press("q");
    expect_output("unsaved edits");
    press("Escape");
    save_by_rename("smoke.yaml", PLUME "# A comment.\n");
    expect_output("The file has changed");
    press("Escape ctrl+s");
    expect_output("Replace smoke.yaml?");
    assert_contains(test_read(test_path("smoke.yaml"), NULL), "A comment");
    press("y");

    billow_scene *scene = saved_scene("smoke.yaml");
    cr_assert(scene->emitter_count == 1 && scene->obstacle_count == 1);
    cr_assert_gt(scene->obstacles[0].shape.center[0], 0.6);
    assert_close(scene->obstacles[0].shape.center[2], 0.5, 1e-3);
    billow_scene_free(scene);

    press("e");
    expect_output("Added an emitter");
    click(80, row(SCENE));
    click(80, row(SCENE) + 23);
    expect_output("unsaved edits");
    press("d");
    expect_output("Opened ");
}

Test(viewer, help_and_trouble_show_in_the_window)
{
    open_plume("");
    pause_after(0);
    press("Tab h");
    xdotool("sleep 0.3");
    image helping = snapshot(true);
    press("h");
    image plain = snapshot(true);
    cr_assert_gt(image_difference(helping, plain), 2);

    test_write("smoke.yaml", "fluid: {viscosity: thick}");
    expect_output("viscosity");
    xdotool("sleep 0.3");
    image troubled = snapshot(true);
    int red = 0;
    for (const uint8_t *pixel = troubled.rgb; pixel < troubled.rgb + 3 * WINDOW_WIDTH * 100;
         pixel += 3)
        red += pixel[0] > 240 && pixel[2] < 130;
    cr_assert_gt(red, 200);
}

#endif
