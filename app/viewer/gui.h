/* Dear ImGui for C. Places and sizes are in the window's coordinates, and colours are 0xRRGGBBAA.
 * Text is always shown as it is, and a widget returns true when the user has changed it. */
#ifndef GUI_H
#define GUI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct GLFWwindow;

/* The window's own callbacks must be set first. They go on being called. */
bool gui_open(struct GLFWwindow *window);
void gui_close(void);

void gui_begin_frame(void);
void gui_end_frame(void);

/* The height of a line of text, by which everything else is sized. */
float gui_unit(void);

bool gui_has_pointer(void);
bool gui_has_keys(void);
bool gui_is_busy(void);

/* --- Windows. gui_end_window closes either. --- */

void gui_begin_sidebar(const char *name, float width);

/* Fitted to its contents. Its point (pivot_x, pivot_y), in shares of its size, lies at (x, y). */
void gui_begin_card(const char *name, float x, float y, float pivot_x, float pivot_y,
                    bool takes_input);
void gui_end_window(void);

/* --- Layout --- */

/* If these return true, the contents follow. A node's must end with gui_end_node. */
bool gui_header(const char *label, bool starts_open);
bool gui_node(const char *label, int id);
void gui_end_node(void);

/* Tells apart widgets with the same label. */
void gui_push_id(int id);
void gui_pop_id(void);

/* The next widget goes beside the last: `column` from the left, or right after it if that is 0. */
void gui_beside(float column);

/* --- Widgets --- */

void gui_text(const char *text);
void gui_wrapped_text(const char *text, float width, uint32_t color);
void gui_hint(const char *text); /* For the last widget. */
bool gui_button(const char *label);
bool gui_checkbox(const char *label, bool *value);
bool gui_numbers(const char *label, double *values, int count, double speed, double min,
                 double max);
bool gui_integer(const char *label, int *value, int min, int max);
bool gui_color(const char *label, double color[3]);
bool gui_text_field(const char *label, char *text, size_t size);

/* `choices` ends with NULL. While `chosen` is negative, `otherwise` is shown. */
bool gui_choice(const char *label, int *chosen, const char *const *choices, const char *otherwise);

/* `values` is a ring whose oldest value is at `first`. */
void gui_plot(const char *caption, const float *values, int count, int first);

/* --- Drawing on the picture, under the windows --- */

void gui_draw_line(float x0, float y0, float x1, float y1, uint32_t color);
void gui_draw_ring(float x, float y, float radius, uint32_t color);

#ifdef __cplusplus
}
#endif

#endif
