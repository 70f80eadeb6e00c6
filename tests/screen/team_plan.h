/* A small plan whose cost is easy to work out: 8 chips at $16 an hour, for January 2027's 744
 * hours, cost $11,904. */
#ifndef TESTS_SCREEN_TEAM_PLAN_H
#define TESTS_SCREEN_TEAM_PLAN_H

#include "tests/support/support.h"

/* Imports its one offer, and writes team.json. */
void write_team_plan(void);
/* The same, and saves it in the store as "team". */
void save_team_plan(void);
/* A saved plan's JSON; empty if there is none. */
const char *saved(const char *name);

#endif
