/* Undoing and redoing what the user has said about a file. */
#include "tui/importing.h"

static void copy_settings(struct lines to[SETTING_COUNT], const struct lines from[SETTING_COUNT])
{
    for (int i = 0; i < SETTING_COUNT; i++) {
        lines_free(&to[i]);
        lines_add_all(&to[i], &from[i]);
    }
}

static void forget_undone(struct importing *importing)
{
    for (; importing->steps.count > importing->steps_done; importing->steps.count--)
        for (int i = 0; i < SETTING_COUNT; i++)
            lines_free(&importing->steps.items[importing->steps.count - 1].settings[i]);
}

void importing_note_step(struct importing *importing)
{
    struct settings_step step = {0};
    forget_undone(importing);
    copy_settings(step.settings, importing->settings);
    LIST_APPEND(&importing->steps, step);
    importing->steps_done++;
}

bool importing_step(struct importing *importing, bool is_undo)
{
    size_t done = is_undo ? importing->steps_done - 1 : importing->steps_done + 1;
    if (done < 1 || done > importing->steps.count)
        return false;
    importing->steps_done = done;
    copy_settings(importing->settings, importing->steps.items[done - 1].settings);
    return true;
}

void importing_forget_steps(struct importing *importing)
{
    importing->steps_done = 0;
    forget_undone(importing);
}
