/* The risks of a price or an option, as sentences. Each adds them to `out`. */
#ifndef APP_WARNINGS_H
#define APP_WARNINGS_H

#include "app/app.h"

/* Its age, its expiry and a likely mistake, as of the app's date. */
void warnings_of_price(const struct app *app, const struct offer *offer, struct lines *out);
/* The same for each price of an option. */
void warnings_of_prices(const struct app *app, const struct option *option, struct lines *out);
/* All of an option's risks: its prices, its size and its terms. */
void warnings_of_option(const struct result *result, const struct option *option,
                        struct lines *out);

#endif
