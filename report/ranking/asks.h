/* The quotes that are worth asking for, as sentences and as JSON. */
#ifndef REPORT_RANKING_ASKS_H
#define REPORT_RANKING_ASKS_H

#include "base/io/json_writer.h"
#include "planner/rank/ranking.h"

/* Adds whole sentences, not wrapped. */
void asks_to_sentences(const struct ranking *ranking, struct lines *out);
/* Adds the members `quotes_to_ask_for` and `systems_to_ask_for`. */
void asks_to_json(const struct ranking *ranking, struct json_writer *json);

#endif
