#include <string.h>

#include "pricing/feeds/aws.h"

/* For files that give no region code. The prefix is that of the region's usage types. */
static const struct region {
    const char *code;
    const char *prefix;
    const char *location;
} regions[] = {
    {"us-east-1", "USE1", "US East (N. Virginia)"},
    {"us-east-2", "USE2", "US East (Ohio)"},
    {"us-west-1", "USW1", "US West (N. California)"},
    {"us-west-2", "USW2", "US West (Oregon)"},
    {"us-gov-east-1", "UGE1", "AWS GovCloud (US-East)"},
    {"us-gov-west-1", "UGW1", "AWS GovCloud (US-West)"},
    {"ca-central-1", "CAN1", "Canada (Central)"},
    {"ca-west-1", "CAN2", "Canada West (Calgary)"},
    {"sa-east-1", "SAE1", "South America (Sao Paulo)"},
    {"eu-west-1", "EU", "EU (Ireland)"},
    {"eu-west-2", "EUW2", "EU (London)"},
    {"eu-west-3", "EUW3", "EU (Paris)"},
    {"eu-central-1", "EUC1", "EU (Frankfurt)"},
    {"eu-central-2", "EUC2", "EU (Zurich)"},
    {"eu-north-1", "EUN1", "EU (Stockholm)"},
    {"eu-south-1", "EUS1", "EU (Milan)"},
    {"eu-south-2", "EUS2", "EU (Spain)"},
    {"ap-northeast-1", "APN1", "Asia Pacific (Tokyo)"},
    {"ap-northeast-2", "APN2", "Asia Pacific (Seoul)"},
    {"ap-northeast-3", "APN3", "Asia Pacific (Osaka)"},
    {"ap-southeast-1", "APS1", "Asia Pacific (Singapore)"},
    {"ap-southeast-2", "APS2", "Asia Pacific (Sydney)"},
    {"ap-south-1", "APS3", "Asia Pacific (Mumbai)"},
    {"ap-southeast-3", "APS4", "Asia Pacific (Jakarta)"},
    {"ap-south-2", "APS5", "Asia Pacific (Hyderabad)"},
    {"ap-southeast-4", "APS6", "Asia Pacific (Melbourne)"},
    {"ap-east-1", "APE1", "Asia Pacific (Hong Kong)"},
    {"me-south-1", "MES1", "Middle East (Bahrain)"},
    {"me-central-1", "MEC1", "Middle East (UAE)"},
    {"il-central-1", "ILC1", "Israel (Tel Aviv)"},
    {"af-south-1", "AFS1", "Africa (Cape Town)"},
};

const char *aws_region_at(const char *location)
{
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        const char *known = regions[i].location;
        if (text_same_name(known, location) ||
            (text_starts_with(known, "EU ") && text_starts_with(location, "Europe ") &&
             text_same_name(known + 3, location + 7)))
            return regions[i].code;
    }
    return NULL;
}

const char *aws_region_billed_as(const char *prefix)
{
    for (size_t i = 0; i < COUNT_OF(regions); i++)
        if (text_equal(regions[i].prefix, prefix))
            return regions[i].code;
    return NULL;
}

struct label aws_region_of_zone(const char *zone)
{
    size_t digit = strcspn(zone, "0123456789");
    size_t end = digit + strspn(zone + digit, "0123456789");
    return label_printf("%.*s", (int)(zone[end] == '-' ? strlen(zone) : end), zone);
}

const char *aws_region(struct batch *batch, const char *code, const char *location)
{
    const char *region = code[0] ? code : aws_region_at(location);
    region = region ? region : batch->options->region;
    if (!region)
        batch_note_once(batch,
                        "%s: the region of '%.60s' is not known, so its prices are passed "
                        "over; --region can name it",
                        batch_file(batch)->name, location);
    return region;
}
