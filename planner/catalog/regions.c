#include "planner/catalog/regions.h"

#include <string.h>

#include "base/text.h"

#define US                                                                                         \
    "us* eastus* westus* centralus northcentralus southcentralus westcentralus north-america "
#define CANADA "ca-* canada* northamerica-northeast* "
#define EU "eu* westeurope northeurope sweden* france* germany* italy* poland* spain* austria* "
#define UK "uk* eu-west-2 europe-west2 "
#define SWISS "switzerland* eu-central-2 europe-west6 "
#define ASIA "ap-* asia* eastasia southeastasia japan* korea* centralindia southindia australia* "

/* Patterns are separated by spaces, and one that ends in * is a prefix. */
static const struct area {
    const char *name;
    const char *regions;
    const char *except;
} areas[] = {
    {"us", US, ""},
    {"usa", US, ""},
    {"canada", CANADA, ""},
    {"north-america", US CANADA "northamerica* ", ""},
    {"eu", EU, UK SWISS}, /* the Union, for data that must stay in it */
    {"europe", EU UK SWISS "norway* ", ""},
    {"uk", UK, ""},
    {"asia", ASIA, ""},
    {"apac", ASIA, ""},
    {"ap", ASIA, ""},
    {"middle-east", "me-* il-* uae* qatar* israel* ", ""},
    {"south-america", "sa-* southamerica* brazil* ", ""},
};

static bool any_pattern_matches(const char *patterns, const char *region)
{
    for (size_t length; (length = strcspn(patterns, " ")) > 0; patterns += length + 1) {
        bool is_prefix = patterns[length - 1] == '*';
        struct label stem = {""};
        memcpy(stem.text, patterns, length - is_prefix);
        if (text_starts_with(region, stem.text) && (is_prefix || !region[length]))
            return true;
    }
    return false;
}

bool region_matches(const char *wanted, const char *region)
{
    if (text_same_name(wanted, region))
        return true;
    if (region_is_restricted(region))
        return false;
    for (size_t i = 0; i < COUNT_OF(areas); i++)
        if (text_same_name(areas[i].name, wanted))
            return any_pattern_matches(areas[i].regions, region) &&
                   !any_pattern_matches(areas[i].except, region);
    return false;
}

/* A Local Zone is its parent region and a place: us-east-1-dfw-2a. */
static bool is_local_zone(const char *region)
{
    const char *digit = strpbrk(region, "0123456789");
    return digit && digit > region && digit[-1] == '-' && digit[1] == '-' &&
           strspn(digit + 2, "abcdefghijklmnopqrstuvwxyz") >= 2;
}

bool region_is_restricted(const char *region)
{
    return strstr(region, "gov") || strstr(region, "usdod") || strncmp(region, "cn-", 3) == 0 ||
           strncmp(region, "china", 5) == 0 || is_local_zone(region);
}
