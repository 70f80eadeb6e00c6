/* A scenario with all that it took from the day, from defaults and from other files, so that it
 * means the same at another time or on another machine. Approved and packed plans each hold one. */
#ifndef APP_FROZEN_SCENARIO_H
#define APP_FROZEN_SCENARIO_H

#include "app/app.h"
#include "base/sheet/record_json.h"

struct frozen_head {
    const char *source;   /* its name in messages */
    const char *scenario; /* as JSON, with its start month, and figures in place of traces */
    struct date today;
};

/* One field, whether it was given or not. */
struct field_value {
    int workload; /* from 0, or BLANK */
    const char *section;
    const char *field;
    const char *value;
    enum answer given;
    const char *usual; /* its default at the time */
    const char *if_blank;
};

struct model_config {
    const char *model; /* as the scenario names it */
    const char *path;
    const char *text;
};

struct trace_note {
    const char *note;
};

/* Start from frozen_of or {0}, and end with frozen_free. */
struct frozen_scenario {
    struct frozen_head head;
    LIST_OF(field_value) values;
    LIST_OF(model_config) configs;
    LIST_OF(trace_note) notes;
    struct arena arena;
};

struct frozen_scenario frozen_of(const struct result *result);
void frozen_free(struct frozen_scenario *frozen);

/* Begins a document in memory, as open_memstream does, with its format under the key `mark`. */
struct json_writer frozen_begin(char **text, size_t *length, const char *mark, int format);
/* Writes the frozen scenario as members of the document that frozen_begin started. */
void frozen_write(const struct frozen_scenario *frozen, struct json_writer *json);
bool frozen_read(const struct json_document *document, struct frozen_scenario *out,
                 struct error *err);

/* Makes a scenario of it again. A field whose default has changed since is given the value that
 * it had then. */
bool frozen_scenario(const struct frozen_scenario *frozen, struct scenario *out, struct error *err);
/* The config that it carries for that model, or NULL. `frozen` may be NULL. */
const struct model_config *frozen_config(const struct frozen_scenario *frozen, const char *model);
/* The same as frozen_write and frozen_read, for the configs alone. */
void frozen_write_configs(const struct frozen_scenario *frozen, struct json_writer *json);
bool frozen_read_configs(const struct json_document *document, struct frozen_scenario *out,
                         struct error *err);

#endif
