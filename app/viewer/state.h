/* The viewer's state, and what its parts offer each other. */
#ifndef STATE_H
#define STATE_H

#include <GLFW/glfw3.h>

#include "commands.h"
#include "render/camera.h"
#include "render/gl/display.h"
#include "render/tuner.h"

enum { HISTORY_LENGTH = 240, PLOTTED_OBSTACLES = 4 };

/* The last values of a quantity, as a ring. */
typedef struct series {
    float values[HISTORY_LENGTH];
    int next;
} series;

typedef struct history {
    series frame_time, divergence, energy, forces[PLOTTED_OBSTACLES][3];
} history;

/* A file or a folder, which has changed once a new stamp is seen twice running. */
typedef struct watch {
    uint64_t applied, seen;
} watch;

/* What waits for the user's answer. */
typedef enum question { NO_QUESTION, ASK_QUIT, ASK_OPEN, ASK_RELOAD, ASK_REPLACE } question;
typedef enum answer { ANSWER_SAVE, ANSWER_DISCARD, ANSWER_CANCEL } answer;

/* The scene as the user edits it, and the file that it came from. */
typedef struct document {
    billow_scene *scene; /* It may be wrong for a while; the simulation keeps the last good one. */
    bool unapplied, unsaved;
    bool has_own_name;           /* Its file gave it a `name`, in place of the file's own. */
    options source;              /* The command line, less what no longer applies. */
    char path[BILLOW_PATH_SIZE]; /* Or the name of a built-in scene. */
    char save_path[BILLOW_PATH_SIZE];
    char replaceable[BILLOW_PATH_SIZE]; /* A file that saving may replace without asking. */
    billow_camera file_camera;          /* While these stay as they are in the file, a reload */
    int file_resolution;                /* leaves the user's own choice alone. */
    watch file, kernels;
    double next_look; /* At the files. */
    question asked, after_saving;
    char to_open[BILLOW_PATH_SIZE];
} document;

typedef struct playback {
    bool paused;
    int single_steps;        /* Asked for, and not yet taken. */
    bool unhurried;          /* Simulated time runs no faster than the clock. */
    bool tuning;             /* The tuner may resize the grid. */
    int parallel_resolution; /* To go back to from the sequential solver. */
    tuner tuner;
    double due;      /* When the clock catches up with the simulation. */
    frame_cost cost; /* Of the frame under way. */
    double step_seconds;
    double measured_since, simulated;
    int frames;
    double fps, speed; /* Measured. Speed is simulated seconds per second. */
} playback;

typedef enum drag { NO_DRAG, DRAG_ORBIT, DRAG_PAN, DRAG_STIR, DRAG_SHAPE } drag;

typedef struct pointer {
    drag drag;
    vec2s at;           /* In the picture, from -1 to 1. */
    vec2s stirred;      /* Where it was at the last puff. */
    int shape;          /* The one last grabbed, as for viewer_shape. Negative: none. */
    bool clicked_panel; /* Until the panel has seen the click, keys may be meant for a text box. */
    bool shift;         /* Is held. */
} pointer;

typedef struct screen {
    int width, height, left; /* Pixels: the framebuffer, and the panel's part of it. */
    bool show_panel, show_help;
    bool stale;  /* The picture must be rendered again. */
    bool coarse; /* It is below full scale. */
    double rendered_at;
    int redraws;      /* The panel takes a few frames to settle after input. */
    int timed_swaps;  /* Since the window's size changed. */
    double swap_cost; /* Seconds, without vsync. */
    int swap_interval;
    char title[256];
} screen;

/* Each kind of trouble stays on show until that same thing next works. */
typedef enum trouble {
    SCENE_TROUBLE,
    KERNEL_TROUBLE,
    FLOW_TROUBLE,
    PICTURE_TROUBLE,
    TROUBLE_KINDS
} trouble;

typedef struct viewer {
    const options *given;
    GLFWwindow *window;
    billow_device *device;
    billow_sim *sim;
    renderer *renderer;
    display *display;
    struct panel *panel;

    document document;
    playback playback;
    pointer pointer;
    screen screen;
    history history;

    char notice[512];
    double notice_until;
    billow_error troubles[TROUBLE_KINDS];
    bool quit;
} viewer;

/* --- actions.c --- */

/* Tells the user, on the terminal and for a few seconds in the window. */
__attribute__((format(printf, 2, 3))) void viewer_say(viewer *v, const char *format, ...);

/* Shows `error` unless it `worked`, which takes such trouble off show. Returns `worked`. */
bool viewer_report(viewer *v, trouble kind, bool worked, const billow_error *error);

/* Asks for a new picture. */
void viewer_refresh(viewer *v);

/* `by_hand` stops the tuner from resizing. */
bool viewer_resize(viewer *v, int resolution, bool by_hand);
void viewer_set_solver(viewer *v, billow_solver solver);
void viewer_set_tuning(viewer *v, bool tuning);
void viewer_reset(viewer *v);
void viewer_pause(viewer *v, bool paused);

/* Pauses, and asks for one step. */
void viewer_step(viewer *v);

/* The resolution at which to start `scene`: its own, unless the tuner or the solver needs less. */
int viewer_first_resolution(const viewer *v, const billow_scene *scene, billow_solver solver);

/* --- document.c --- */

bool document_load(viewer *v, billow_error *error);
void document_edited(viewer *v, bool physical);

/* Applies edits, and any change to the scene's file or the kernels. */
void document_update(viewer *v);

/* Each of these asks first if anything would be lost. */
void document_open(viewer *v, const char *path_or_name);
void document_save(viewer *v);
void document_quit(viewer *v);
void document_answer(viewer *v, answer reply);

/* --- shapes.c --- */

/* The edited scene's emitters, then its obstacles. NULL past the last. */
billow_shape *viewer_shape(const viewer *v, int index);

/* Where the shape's handle appears in the picture. False if it does not. */
bool viewer_handle(const viewer *v, int index, vec3s *point, vec2s *at);

/* Adds a ball, or the mesh in `file`, in the middle of the domain. */
void viewer_add_obstacle(viewer *v, const char *file);
void viewer_add_emitter(viewer *v);
void viewer_remove_shape(viewer *v, int index);

/* --- playback.c --- */

/* Starts the clock and the tuner's search afresh. */
void playback_restart(viewer *v);

/* Takes the steps of one frame, if it is time for them. */
bool playback_advance(viewer *v);

/* Measures a frame that stepped, once it is on the screen, and tunes. */
void playback_finish_frame(viewer *v);

/* --- input.c --- */

void input_listen(viewer *v);

/* The window's viewer, set to redraw: input of any kind may change what the panel shows. */
viewer *input_woken(GLFWwindow *window);

/* Pairs of a control and what it does, ending with NULL. */
extern const char *const input_help[][2];

/* --- pointer.c --- */

void pointer_listen(viewer *v);

/* Adds a puff where the pointer stirs, for a frame of `seconds`. */
void pointer_stir(viewer *v, double seconds);

/* --- screen.c --- */

camera screen_camera(const viewer *v);

/* Draws and swaps, if anything has changed. */
void screen_update(viewer *v);

/* Saves the picture at full scale. With `path` NULL it takes the first free name in the working
 * directory. */
bool screen_save(viewer *v, const char *path, bool with_panel, billow_error *error);

/* --- panel.c, or no_panel.c in a build without Dear ImGui --- */

bool panel_open(viewer *v, billow_error *error);
void panel_close(viewer *v);

/* In the window's coordinates, which at high DPI are not pixels. */
float panel_width(void);

/* Draws it, and all else that lies over the picture. */
void panel_draw(viewer *v);

/* Whether the panel is using the pointer, a widget is being held, or text is being typed. */
bool panel_has_pointer(void);
bool panel_is_busy(void);
bool panel_has_keys(void);

#endif
