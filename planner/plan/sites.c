#include "planner/plan/sites.h"

#include <math.h>

#include "planner/plan/fields.h"

const char *const site_names[] = {"virginia",       "ohio",    "texas",      "iowa", "oregon",
                                  "south-carolina", "georgia", "california", NULL};

static const char *const site_fields[] = {"usd_per_kwh", "carbon_g_per_kwh",
                                          "colo_usd_per_kw_month"};

/* A row for each site and a column for each field, in the order of the two lists above. The
 * sources are EIA Electric Power Annual (2023), GoogleCloudPlatform/region-carbon-info (2024),
 * and the middle of CBRE's $190 to $235 for Northern Virginia. */
static const char *const site_figures[][COUNT_OF(site_fields)] = {
    {"0.0892", "323", "212.5"}, {"0.0703", "323", ""}, {"0.066", "303", ""},  {"0.0691", "413", ""},
    {"0.0752", "79", ""},       {"0.0668", "576", ""}, {"0.0688", "340", ""}, {"0.1864", "169", ""},
};

void sites_apply(struct scenario *scenario)
{
    enum site site = scenario->assumptions.site;
    for (size_t i = 0; i < COUNT_OF(site_fields); i++) {
        const struct field *field = field_find(SECTION_ASSUMPTIONS, site_fields[i]);
        struct error err;
        if (!field_given(field, scenario, NULL))
            field_set(field, scenario, NULL, site == SITE_BLANK ? "" : site_figures[site][i], 0,
                      &err);
    }
}

/* Google's figures (2024), with other clouds' regions in the same place. */
static const struct grid_carbon {
    double g_per_kwh;
    const char *regions[6];
} grids[] = {
    {323, {"us-east-1", "us-east4", "eastus", "eastus2"}},
    {323, {"us-east-2", "us-east5"}},
    {303, {"us-south1", "southcentralus"}},
    {413, {"us-central1", "centralus"}},
    {79, {"us-west-2", "us-west1"}},
    {576, {"us-east1"}},
    {169, {"us-west-1", "us-west2", "westus"}},
    {39, {"europe-north1"}},
    {3, {"eu-north-1", "europe-north2", "swedencentral"}},
    {5, {"ca-central-1", "northamerica-northeast1"}},
    {16, {"eu-west-3", "europe-west9", "francecentral"}},
    {106, {"eu-west-2", "europe-west2", "uksouth"}},
    {209, {"europe-west4", "westeurope"}},
    {276, {"eu-central-1", "europe-west3", "germanywestcentral"}},
    {367, {"ap-southeast-1", "asia-southeast1", "southeastasia"}},
    {453, {"ap-northeast-1", "asia-northeast1", "japaneast"}},
    {498, {"ap-southeast-2", "australia-southeast1", "australiaeast"}},
    {679, {"ap-south-1", "asia-south1", "westindia"}},
};

double sites_carbon_g_per_kwh(const char *region)
{
    for (const struct grid_carbon *grid = grids; grid < grids + COUNT_OF(grids); grid++)
        for (const char *const *name = grid->regions; *name; name++)
            if (text_equal(*name, region))
                return grid->g_per_kwh;
    return NAN;
}
