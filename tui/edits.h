/* Changing the plan and the prices, and taking changes back. */
#ifndef TUI_EDITS_H
#define TUI_EDITS_H

#include "tui/screen.h"

/* Something done that can be undone. Embed it first in a struct of your own. After a failure, undo
 * and redo have said why and changed nothing. */
struct edit {
    struct label what; /* "Peak: 60", "import of q.csv" */
    bool (*undo)(struct screen *screen, struct edit *edit);
    bool (*redo)(struct screen *screen, struct edit *edit);
    void (*release)(struct edit *edit);
};

/* Takes ownership of an edit that has been made. */
void edits_push(struct screen *screen, struct edit *edit);
void edits_undo(struct screen *screen);
void edits_redo(struct screen *screen);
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
struct workload *screen_twin(const struct screen *screen, struct scenario *copy,
                             const struct workload *workload);
/* Opens another plan, which counts as saved unless `is_unsaved`. It can be undone. */
bool screen_load(struct screen *screen, const struct scenario *scenario, const struct home *home,
                 bool is_unsaved);
/* The plan as it stands is now kept at `home`. */
void screen_note_saved(struct screen *screen, const struct home *home);
/* Reads the catalog from the store again and ranks on it. After a failure, which it says, the old
 * one stays. */
bool screen_reload(struct screen *screen);
/* Puts the same plan's ranking with trials in place of the quick one, once it is ready. */
void screen_fill_in(struct screen *screen);

#endif
