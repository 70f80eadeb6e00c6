#include "tests/screen/team_plan.h"

void write_team_plan(void)
{
    open_app("provider,chip,chips_per_instance,purchase,usd_per_hour\nacme,h100,8,on-demand,16\n");
    write_file("team.json",
               json_of("{'horizon_months': 1, 'only': {'providers': ['acme']}, "
                       "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"));
}

void save_team_plan(void)
{
    write_team_plan();
    ck_assert_int_eq(gpuplan("plans", "save", "team.json").status, 0);
}

const char *saved(const char *name)
{
    return gpuplan("plans", "show", name).out;
}
