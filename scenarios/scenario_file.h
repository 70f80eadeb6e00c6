/* Scenarios as JSON, and the built-in examples. */
#ifndef SCENARIOS_SCENARIO_FILE_H
#define SCENARIOS_SCENARIO_FILE_H

#include "base/io/file.h"
#include "planner/plan/scenario.h"

#define FIRST_EXAMPLE "chat-70b"
extern const struct embedded_file example_files[];

/* NULL if there is none. */
const struct embedded_file *example_named(const char *name);

/* `name` is a file or, if there is no such file, an example. Neither runs scenario_check, so that
 * --set can still supply what is missing. */
bool scenario_load(const char *name, struct scenario *out, struct error *err);
/* For text that gpuplan wrote, in which no share is ambiguous. */
bool scenario_parse(const char *file, const char *text, struct scenario *out, struct error *err);

/* Writes the fields that were given, so that the others keep following their defaults. */
void scenario_write(const struct scenario *scenario, FILE *stream);
/* The same as text, which the caller frees. */
char *scenario_text(const struct scenario *scenario);

#endif
