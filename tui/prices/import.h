/* What the parts of the import page share. */
#ifndef TUI_PRICES_IMPORT_H
#define TUI_PRICES_IMPORT_H

#include "tui/prices/view.h"
#include "tui/shell/chore.h"

enum setting {
    SETTING_FILE,
    SETTING_MAP,
    SETTING_UNIT,
    SETTING_CURRENCY,
    SETTING_RATE,
    SETTING_DECIMAL,
    SETTING_DATES,
    SETTING_PROVIDER,
    SETTING_REGION,
    SETTING_INSTANCE,
    SETTING_FILL,
    SETTING_SHEET,
    SETTING_AS_OF,
    SETTING_INSTANCES,
    SETTING_SKIP,
    SETTING_COUNT
};

struct setting_spec {
    const char *name;
    const char *flag; /* by which the readers' messages know it */
    const char *help;
    const char *const *choices;
    bool is_list;
};
extern const struct setting_spec setting_specs[SETTING_COUNT];

/* Some files as they were read, on a thread and with an app of its own. */
struct reading {
    struct chore chore;
    struct lines settings[SETTING_COUNT];
    struct lines paths;
    char store_path[PATH_BYTES];
    long catalog_version;
    struct app app;
    struct import_options options;
    struct batch batch;
    bool ok;
    struct error err;
    int import_id;
    bool was_cancelled; /* in time to leave nothing stored */
    struct app fresh;   /* open if anything was */
};

struct settings_step {
    struct lines settings[SETTING_COUNT];
};

struct importing {
    struct lines settings[SETTING_COUNT];
    LIST_OF(settings_step) steps; /* what they have been, for this file */
    size_t steps_done;            /* the last of these is what they are; the rest are undone */
    struct position position;
    struct reading *reading;  /* NULL while a chore has it, and after one was cancelled */
    char heading[PATH_BYTES]; /* whose meaning is being asked for */
};

extern const struct view import_view;
struct importing *importing_of(struct screen *screen);
/* import_steps.c: the settings' history. A step is noted after each change. */
void importing_note_step(struct importing *importing);
/* False if there is none to undo, or to redo. */
bool importing_step(struct importing *importing, bool is_undo);
void importing_forget_steps(struct importing *importing);

/* Each starts a chore. */
void importing_read(struct screen *screen);
void importing_store(struct screen *screen);

/* The setting that the first problem asks for, or -1. */
int reading_wanted(const struct reading *reading);
/* Each FROM=TO that the problems propose. */
struct lines reading_proposals(const struct reading *reading);
void reading_write(const struct reading *reading, int width, struct lines *out);

#endif
