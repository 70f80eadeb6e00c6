/* Lists for prompt_offer. */
#ifndef TUI_WIDGETS_CHOICES_H
#define TUI_WIDGETS_CHOICES_H

#include "planner/catalog/catalog.h"

struct lines choices_of_models(const struct catalog *catalog);
struct lines choices_of_chips(const struct catalog *catalog);
struct lines choices_of_providers(const struct catalog *catalog);
struct lines choices_of_regions(const struct catalog *catalog);
/* From a list that ends with NULL. */
struct lines choices_of_names(const char *const *names);

/* What a price can be for, as such a list. */
extern const char *const price_unit_choices[];

#endif
