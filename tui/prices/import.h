/* The import page: a form with a setting for each flag of `gpuplan import`, beside a preview of how
 * the file is read with them. Each change reads the file again. */
#ifndef TUI_PRICES_IMPORT_H
#define TUI_PRICES_IMPORT_H

#include "tui/prices/view.h"
#include "tui/widgets/form.h"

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

/* Some files as they were read. It has an app of its own, so that it can outlast the screen's. */
struct reading {
    struct lines settings[SETTING_COUNT];
    struct lines paths;
    long catalog_version; /* the screen's, when they were read */
    struct app app;
    struct import_options options;
    struct batch batch;
    bool ok;
    struct error err;
};

struct importing {
    struct lines settings[SETTING_COUNT]; /* the values given for each, oldest first */
    struct form form;
    struct reading *reading;  /* NULL while a job has it, and after one was cancelled */
    char heading[PATH_BYTES]; /* whose meaning is being asked for */
};

extern const struct view import_view;
struct importing *importing_of(struct screen *screen);
/* Each starts a job. */
void importing_read(struct screen *screen);
void importing_store(struct screen *screen);

/* The setting that the first problem asks for, or -1. */
int reading_wanted(const struct reading *reading);
/* Each FROM=TO that the problems propose. */
struct lines reading_proposals(const struct reading *reading);
void reading_write(const struct reading *reading, int width, struct lines *out);

#endif
