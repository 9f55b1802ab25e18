/* The viewer without Dear ImGui: the keys all work, and what the panel would show goes to the
 * terminal. */
#include <stdio.h>

#include "state.h"

bool panel_open(viewer *v, billow_error *error)
{
    (void)error;
    viewer_say(v, "This build has no panel, which needs Dear ImGui");
    return true;
}

void panel_close(viewer *v)
{
    (void)v;
}

float panel_width(void)
{
    return 0;
}

void panel_draw(viewer *v)
{
    for (int i = 0; v->screen.show_help && input_help[i][0]; i++)
        printf("  %-26s%s\n", input_help[i][0], input_help[i][1]);
    v->screen.show_help = false;
}

bool panel_has_pointer(void)
{
    return false;
}

bool panel_is_busy(void)
{
    return false;
}

bool panel_has_keys(void)
{
    return false;
}
