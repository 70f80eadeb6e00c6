/* A model given by size alone, for one that does not exist yet. */
#ifndef PLANNER_MODEL_SIZE_H
#define PLANNER_MODEL_SIZE_H

#include "planner/model.h"

bool model_size_is_meant(const char *text);
/* Reads "30B", "30B dense", "400B MoE 17B active" or "235B-A22B", and notes the shape assumed.
 * The model borrows `text`. The error has no place. */
bool model_from_size(const char *text, struct lines *notes, struct model *out, struct error *err);

#endif
