/* The one table of scenario fields. The JSON reader and writer, --set, the form on screen and
 * the reference page all work from it.
 *
 * Wherever a function takes a scenario and a workload, the workload counts only for fields of
 * SECTION_WORKLOAD, and may be NULL for the others. Errors name no file or line; scenario_blame
 * adds them. */
#ifndef PLANNER_PLAN_FIELDS_H
#define PLANNER_PLAN_FIELDS_H

#include "planner/plan/scenario.h"

enum section {
    SECTION_ANY = -1,
    SECTION_PLAN,
    SECTION_WORKLOAD,
    SECTION_ONLY,
    SECTION_LIMITS,
    SECTION_ASSUMPTIONS,
    SECTION_FINANCE
};
extern const char *const section_names[];

enum field_type {
    FIELD_TEXT,    /* char[] of `max` bytes */
    FIELD_WHOLE,   /* int */
    FIELD_NUMBER,  /* double */
    FIELD_SHARE,   /* double, which may be written as a percentage */
    FIELD_CHOICE,  /* an enum */
    FIELD_ANSWER,  /* enum answer */
    FIELD_MONTH,   /* struct month */
    FIELD_NAMES,   /* struct name_list */
    FIELD_FIGURES, /* struct figures: at most `max`, or without that, the hours of a day or a week
                    */
    FIELD_RATES,   /* struct chip_rates, written as h100=4,l40s=1.5 */
    FIELD_FLAGS    /* unsigned, with a bit for each of `choices` */
};

/* Bits for a field's `kinds` and `required_for`. */
enum {
#define WORKLOAD_KIND(id, ...) FOR_##id = 1 << WORKLOAD_##id,
#include "planner/plan/workload_kinds.def"
#undef WORKLOAD_KIND
    FOR_ALL = (1 << WORKLOAD_KIND_COUNT) - 1, /* kinds of work */
    FOR_RUNS = FOR_TRAINING | FOR_RL,
    FOR_TRAFFIC = FOR_SERVING | FOR_EMBEDDING | FOR_MEASURED,
    FOR_ENGINES = FOR_SERVING | FOR_BATCH,
    FOR_MODELS = FOR_RUNS | FOR_ENGINES | FOR_EMBEDDING,
    FOR_HOLDING = 1 << WORKLOAD_HOLDING,
    FOR_PROMISE = 1 << WORKLOAD_PROMISE,
    FOR_EVERY = FOR_ALL | FOR_HOLDING | FOR_PROMISE,
    FOR_SPOT = FOR_PROMISE << 1, /* these three say which purchases an assumption bears on */
    FOR_OWNED = FOR_SPOT << 1,
    FOR_FINANCED = FOR_OWNED << 1
};

struct field {
    const char *name;
    enum section section;
    size_t offset;
    enum field_type type;
    const char *label;    /* on the form */
    const char *unit;     /* NULL if it has none */
    const char *initial;  /* the default as it would be typed; NULL leaves it blank */
    const char *if_blank; /* what the planner then takes, in words */
    double min;
    double max;
    double ambiguous_from; /* a share this large needs its % sign, as 5 may mean 5%; or 0 */
    double step; /* an arrow key adds it, or if negative multiplies; 0 picks round numbers */
    const char *const *choices;
    unsigned excluded;     /* a bit for each of `choices` that this field does not take */
    unsigned kinds;        /* the workloads that have it, or what an assumption bears on */
    unsigned required_for; /* and those that must give it */
    bool is_worked_out;    /* plan_prepare fills it from other fields, unless it is given */
    bool is_common;        /* shown on the form even at its default */
    unsigned folded_for;   /* but not for these kinds */
    const char *help;
    const char *source; /* of an assumption's default */
};

extern const struct field fields[];
extern const size_t field_count;

/* NULL if there is none. SECTION_ANY searches every section but SECTION_WORKLOAD. */
const struct field *field_find(enum section section, const char *name);
bool field_is_common(const struct field *field, const struct workload *workload);
bool field_is_list(const struct field *field);
bool field_applies(const struct field *field, const struct workload *workload);
/* Fills `err` for a name that is no field here, and returns false. The message says where that
 * field does belong, or else suggests the nearest name. */
bool field_explain_unknown(enum section section, const struct workload *workload, const char *name,
                           struct error *err);
/* As a message names it: "workloads[0].tokens", "assumptions.pue". */
struct label field_path(const struct field *field, const struct scenario *scenario,
                        const struct workload *workload);
/* The line that gave it, GIVEN_BY_EDIT, or 0 if it is at its default. */
long field_given(const struct field *field, const struct scenario *scenario,
                 const struct workload *workload);

/* Sets a field from text as a user types it, with commas between the items of a list. Empty text
 * restores the default. After an error nothing has changed. */
bool field_set(const struct field *field, struct scenario *scenario, struct workload *workload,
               const char *text, long line, struct error *err);
/* The same for text from a file or the store, where an ambiguous share is taken as it is written,
 * and marked for scenario_find_ambiguous. */
bool field_read(const struct field *field, struct scenario *scenario, struct workload *workload,
                const char *text, long line, struct error *err);
/* Fills `err` with the two things that a bare share may mean. Always false. */
bool field_explain_ambiguous(double bare, struct error *err);
/* A number as field_set takes it. */
struct label field_word_number(const struct field *field, double value);
void field_reset(const struct field *field, struct scenario *scenario, struct workload *workload);
/* Adds the value as field_set would read it; nothing if it is blank. */
void field_format(const struct field *field, const struct scenario *scenario,
                  const struct workload *workload, struct buffer *out);
/* The value of a whole number, a number or a share. NAN if it is blank or of another type. */
double field_number(const struct field *field, const struct scenario *scenario,
                    const struct workload *workload);
/* Adds what the field takes: "1 to 120", "full, lora or qlora". */
void field_describe_range(const struct field *field, struct buffer *out);
/* Its unit as it is written after that value: "month" after 1. Empty if it has none. */
struct label field_unit_after(const struct field *field, const char *value);

#endif
