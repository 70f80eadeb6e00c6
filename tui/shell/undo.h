/* Changing the plan and the prices, and taking changes back. */
#ifndef TUI_SHELL_UNDO_H
#define TUI_SHELL_UNDO_H

#include "tui/shell/screen.h"

/* Something done that can be undone. Embed it first in a struct of your own. After a failure, undo
 * and redo have said why and changed nothing. */
struct edit {
    struct label what; /* "Peak: 60", "import of q.csv" */
    bool (*undo)(struct screen *screen, struct edit *edit);
    bool (*redo)(struct screen *screen, struct edit *edit);
    void (*release)(struct edit *edit);
    /* May be NULL. It is asked first, and is true if a chore has taken the edit over. */
    bool (*hand_over)(struct screen *screen, struct edit *edit, bool is_undo);
};

/* Takes ownership of an edit that has been made. */
void edits_push(struct screen *screen, struct edit *edit);
void edits_undo(struct screen *screen);
void edits_redo(struct screen *screen);
/* Takes back an edit that was handed over, as one to undo next or to redo next. */
void edits_take_back(struct screen *screen, struct edit *edit, bool is_done);
/* Forgets one that came to nothing. */
void edits_drop(struct screen *screen, const struct edit *edit);
/* Puts "Undid ..." or "Redid ..." before the message. */
void edits_say(struct screen *screen, const struct edit *edit, bool is_undo);
void edits_free(struct screen *screen);

/* A copy of the plan to change, which screen_commit or the caller frees. */
struct scenario *screen_copy_scenario(const struct screen *screen);
/* Ranks the changed copy, shows it and frees it. If it is not valid, says why and keeps the old
 * plan. */
bool screen_commit(struct screen *screen, struct scenario *copy, struct label what);
/* Sets a field outside workloads as typed, and commits. */
bool screen_set(struct screen *screen, const struct field *field, const char *text);
/* The same for a field of one of the plan's workloads, holdings or promises. */
bool screen_set_in(struct screen *screen, const struct field *field,
                   const struct workload *workload, const char *text);
/* What one of those is in a copy. NULL stays NULL. */
struct workload *screen_workload_in(const struct screen *screen, struct scenario *copy,
                                    const struct workload *workload);
/* Opens another plan, which counts as saved unless `is_unsaved`. It can be undone. */
bool screen_load(struct screen *screen, const struct scenario *scenario,
                 const struct plan_location *location, bool is_unsaved);
/* The plan as it stands is now kept at `home`. */
void screen_note_saved(struct screen *screen, const struct plan_location *location);
/* After a failure, each of these says why and keeps the old ranking. The second ranks on an app
 * that was opened afresh, and takes it over whatever it returns. No chore may be running. */
bool screen_rank_again(struct screen *screen);
bool screen_adopt(struct screen *screen, struct app *fresh);
/* Puts the same plan's ranking with trials in place of the quick or pending one, once it is ready.
 */
void screen_fill_in(struct screen *screen);

#endif
