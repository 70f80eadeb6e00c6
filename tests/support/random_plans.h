/* Seeded offers and scenarios with every kind of purchase, term and finance setting. */
#ifndef TESTS_SUPPORT_RANDOM_PLANS_H
#define TESTS_SUPPORT_RANDOM_PLANS_H

#include <stdint.h>

const char *random_offers(uint64_t *seed);
const char *random_plan(uint64_t *seed, int trial);

#endif
