/* Lists to pick from, for prompt_offer, which takes them over. */
#ifndef TUI_WIDGETS_CHOICES_H
#define TUI_WIDGETS_CHOICES_H

#include "tui/shell/screen.h"

struct lines choices_of_models(const struct catalog *catalog);
struct lines choices_of_chips(const struct catalog *catalog);
struct lines choices_of_providers(const struct catalog *catalog);
struct lines choices_of_regions(const struct catalog *catalog);
/* From a list that ends with NULL. */
struct lines choices_of_names(const char *const *names);

/* What a price can be for, as such a list. */
extern const char *const price_unit_choices[];

/* Gives the open prompt the values that a field of the plan takes, if they can be listed. */
void choices_offer_for_field(struct screen *screen, const struct field *field);

#endif
