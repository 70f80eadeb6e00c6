/* A region's name is read as the set of countries that it could be in: one for a cloud's code or a
 * city, and several for "Europe" or "Frankfurt or London". The area that a user names is a set too,
 * so a region is within it, outside it, or in doubt. A prefix proves nothing about the European
 * Union: eu-west-2 is London, and eu-north2 is Iceland. */
#include "planner/catalog/regions.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "base/text/phrase.h"

enum area_bit {
    NORTH_AMERICA = 1,
    SOUTH_AMERICA = 2,
    EU = 4,
    EUROPE = 8,
    ASIA = 16,
    MIDDLE_EAST = 32,
    AFRICA = 64
};

/* clang-format off */
static const struct country {
    const char *name;
    const char *short_name;
    unsigned areas;
    const char *codes; /* how sellers' region codes start, each followed by a space */
    const char *words; /* as phrase_take wants them; an earlier country takes its words first */
} countries[] = {
    {"united-states", "us", NORTH_AMERICA,
     "us- usa- useast uswest eastus westus centralus northcentralus southcentralus "
     "westcentralus ",
     "us|usa|u s|united states|new mexico|virginia|ohio|oregon|california|texas|iowa|"
     "arizona|nevada|utah|illinois|oklahoma|new jersey|new york|washington|north carolina|"
     "south carolina|north dakota|ashburn|dallas|houston|austin|chicago|phoenix|atlanta|"
     "seattle|denver|las vegas|los angeles|san jose|santa clara|san francisco|kansas city|"
     "salt lake city"},
    {"canada", "", NORTH_AMERICA,
     "ca- canada northamerica-northeast ",
     "canada|ontario|quebec|qu\u00E9bec|toronto|montreal|montr\u00E9al|calgary|vancouver"},
    {"mexico", "mx", NORTH_AMERICA, "mx- mexico northamerica-south ", "mexico|queretaro|monterrey"},
    {"united-kingdom", "uk", EUROPE,
     "uk- uksouth ukwest eu-west-2 europe-west2 gb- ",
     "uk|u k|united kingdom|great britain|britain|england|scotland|northern ireland|london|"
     "manchester|cardiff|newport|slough"},
    {"switzerland", "ch", EUROPE,
     "switzerland eu-central-2 europe-west6 ",
     "switzerland|schweiz|suisse|zurich|z\u00FCrich|geneva"},
    {"norway", "no", EUROPE,
     "norway eur-no- eu-no- ",
     "norway|norge|oslo|stavanger|kristiansand|narvik"},
    {"iceland", "is", EUROPE,
     "eu-iceland eu-north2 eur-is- eu-is- ice- ",
     "iceland|reykjavik|reykjav\u00EDk|keflavik"},
    {"serbia", "rs", EUROPE, "", "serbia|belgrade|jovanovac"},
    {"ireland", "ie", EU | EUROPE, "eu-west-1 northeurope ", "ireland|dublin"},
    {"germany", "de", EU | EUROPE,
     "germany eu-central-1 eusc-de- europe-west3 europe-west10 europe-central-1 ",
     "germany|deutschland|frankfurt|berlin|munich|m\u00FCnchen"},
    {"france", "fr", EU | EUROPE,
     "france eu-west-3 eu-west1 europe-west9 eu-fr- fr-par ",
     "france|paris|marseille|gravelines"},
    {"netherlands", "nl", EU | EUROPE,
     "westeurope europe-west4 eu-nl- nl-ams ",
     "netherlands|holland|amsterdam|eemshaven"},
    {"belgium", "be", EU | EUROPE, "belgium europe-west1 ", "belgium|brussels"},
    {"sweden", "se", EU | EUROPE,
     "sweden eu-north-1 europe-north2 eu-se- ",
     "sweden|sverige|stockholm|falun"},
    {"finland", "fi", EU | EUROPE,
     "finland eu-north1 europe-north1 fin- ",
     "finland|helsinki|hamina"},
    {"denmark", "dk", EU | EUROPE, "denmark ", "denmark|copenhagen"},
    {"italy", "it", EU | EUROPE,
     "italy eu-south-1 europe-west8 europe-west12 ",
     "italy|italia|milan|turin|rome"},
    {"spain", "es", EU | EUROPE, "spain eu-south-2 europe-southwest1 ", "spain|madrid|barcelona"},
    {"portugal", "pt", EU | EUROPE, "", "portugal|lisbon|sines"},
    {"poland", "pl", EU | EUROPE, "poland europe-central2 pl-waw ", "poland|warsaw"},
    {"austria", "at", EU | EUROPE, "austria ", "austria|vienna"},
    {"czechia", "cz", EU | EUROPE, "eu-cz- ", "czechia|czech republic|prague"},
    {"romania", "ro", EU | EUROPE, "eu-ro- ", "romania|bucharest"},
    {"bulgaria", "bg", EU | EUROPE, "", "bulgaria|sofia"},
    {"croatia", "hr", EU | EUROPE, "", "croatia|zagreb"},
    {"cyprus", "cy", EU | EUROPE, "", "cyprus"},
    {"estonia", "ee", EU | EUROPE, "", "estonia|tallinn"},
    {"greece", "gr", EU | EUROPE, "greece ", "greece|athens"},
    {"hungary", "hu", EU | EUROPE, "", "hungary|budapest"},
    {"latvia", "lv", EU | EUROPE, "", "latvia|riga"},
    {"lithuania", "lt", EU | EUROPE, "", "lithuania|vilnius"},
    {"luxembourg", "lu", EU | EUROPE, "", "luxembourg"},
    {"malta", "", EU | EUROPE, "", "malta"},
    {"slovakia", "sk", EU | EUROPE, "", "slovakia|bratislava"},
    {"slovenia", "si", EU | EUROPE, "", "slovenia|ljubljana"},
    {"japan", "jp", ASIA,
     "japan ap-northeast-1 ap-northeast-3 asia-northeast1 asia-northeast2 asia-northeast-1 "
     "asia-northeast-2 ap-jp- ",
     "japan|tokyo|osaka"},
    {"korea", "kr", ASIA,
     "korea ap-northeast-2 asia-northeast3 ",
     "korea|south korea|seoul|chuncheon"},
    {"india", "", ASIA,
     "centralindia southindia westindia ap-south-1 ap-south-2 asia-south1 asia-south2 "
     "asia-south-1 ",
     "india|mumbai|hyderabad|delhi|chennai|pune"},
    {"singapore", "sg", ASIA, "southeastasia ap-southeast-1 asia-southeast1 ", "singapore"},
    {"hong-kong", "hk", ASIA, "eastasia ap-east-1 asia-east2 ", "hong kong"},
    {"taiwan", "tw", ASIA, "taiwan ap-east-2 asia-east1 ", "taiwan|taipei"},
    {"indonesia", "", ASIA, "indonesia ap-southeast-3 asia-southeast2 ", "indonesia|jakarta|batam"},
    {"malaysia", "my", ASIA, "malaysia ap-southeast-5 ", "malaysia|kuala lumpur|johor"},
    {"thailand", "th", ASIA, "ap-southeast-7 ", "thailand|bangkok"},
    {"australia", "au", ASIA,
     "australia ap-southeast-2 ap-southeast-4 oc-au- ",
     "australia|sydney|melbourne"},
    {"new-zealand", "nz", ASIA, "newzealand ap-southeast-6 ", "new zealand|auckland"},
    {"israel", "", MIDDLE_EAST, "israel il- me-west1 me-west-1 ", "israel|tel aviv|jerusalem"},
    {"uae", "ae", MIDDLE_EAST,
     "uae me-central-1 ",
     "uae|united arab emirates|dubai|abu dhabi|abudhabi"},
    {"qatar", "qa", MIDDLE_EAST, "qatar me-central1 ", "qatar|doha"},
    {"saudi-arabia", "", MIDDLE_EAST, "me-central2 ", "saudi arabia|riyadh|jeddah|dammam"},
    {"bahrain", "bh", MIDDLE_EAST, "me-south-1 ", "bahrain"},
    {"brazil", "br", SOUTH_AMERICA,
     "brazil sa-east-1 southamerica-east1 ",
     "brazil|brasil|sao paulo|s\u00E3o paulo|saopaulo|vinhedo"},
    {"chile", "cl", SOUTH_AMERICA, "chile southamerica-west1 ", "chile|santiago|valparaiso"},
    {"colombia", "", SOUTH_AMERICA, "", "colombia|bogota"},
    {"south-africa", "za", AFRICA,
     "southafrica af-south-1 africa-south1 ",
     "south africa|johannesburg|cape town"},
};
/* clang-format on */

typedef uint64_t country_set;
_Static_assert(COUNT_OF(countries) <= 64, "a country_set has a bit for each country");

static const struct area {
    const char *name;
    enum area_bit bit;
    const char *codes; /* for those that no country claims */
} areas[] = {
    {"north-america", NORTH_AMERICA, "northamerica "},
    {"south-america", SOUTH_AMERICA, "sa- southamerica "},
    {"eu", EU, ""},
    {"european-union", EU, ""},
    {"europe", EUROPE, "eu "},
    {"asia", ASIA, "ap- asia "},
    {"asia-pacific", ASIA, ""},
    {"apac", ASIA, ""},
    {"ap", ASIA, ""},
    {"middle-east", MIDDLE_EAST, "me- "},
    {"africa", AFRICA, "af- africa "},
};

static country_set countries_in(enum area_bit bit)
{
    country_set set = 0;
    for (size_t i = 0; i < COUNT_OF(countries); i++)
        set |= (country_set)((countries[i].areas & bit) != 0) << i;
    return set;
}

/* Empty unless the whole name is an area's or a country's. */
static country_set countries_named(const char *name)
{
    name = text_same_name(name, "usa") ? "us" : name;
    for (size_t i = 0; i < COUNT_OF(areas); i++)
        if (text_same_name(areas[i].name, name))
            return countries_in(areas[i].bit);
    for (size_t i = 0; name[0] && i < COUNT_OF(countries); i++)
        if (text_same_name(countries[i].name, name) ||
            text_same_name(countries[i].short_name, name))
            return (country_set)1 << i;
    return 0;
}

/* A zone may follow a code, but europe-west1 does not start europe-west10. */
static bool has_code(const char *codes, const char *region)
{
    for (size_t length; (length = strcspn(codes, " ")) > 0; codes += length + 1)
        if (strncasecmp(region, codes, length) == 0 &&
            !(isdigit((unsigned char)codes[length - 1]) && isdigit((unsigned char)region[length])))
            return true;
    return false;
}

static country_set countries_of_code(const char *region)
{
    for (size_t i = 0; i < COUNT_OF(countries); i++)
        if (has_code(countries[i].codes, region))
            return (country_set)1 << i;
    return 0;
}

static country_set countries_mentioned(const char *region)
{
    struct phrase words = phrase_of(region);
    country_set set = 0;
    for (size_t i = 0; i < COUNT_OF(countries); i++)
        set |= (country_set)phrase_take(&words, countries[i].words) << i;
    return set;
}

/* Azure writes westeurope as "West Europe" too. */
static struct label without_spaces(const char *text)
{
    struct label joined = {""};
    for (size_t length = 0; *text && length + 1 < sizeof joined.text; text++)
        if (*text != ' ')
            joined.text[length++] = *text;
    return joined;
}

/* Empty if the name is not understood. */
static country_set countries_of(const char *region)
{
    country_set set = strpbrk(region, " ,;/") ? 0 : countries_of_code(region);
    set = set ? set : countries_named(region);
    set = set ? set : countries_mentioned(region);
    set = set ? set : countries_of_code(without_spaces(region).text);
    for (size_t i = 0; !set && i < COUNT_OF(areas); i++)
        set = has_code(areas[i].codes, region) ? countries_in(areas[i].bit) : 0;
    return set;
}

static bool names_none(const char *region)
{
    static const char *const words[] = {"global", "worldwide", "any", "tbd", "tbc", NULL};
    return !region[0] || text_choice(words, region) >= 0;
}

enum overlap { OVERLAP_NONE, OVERLAP_PART, OVERLAP_WHOLE };

static enum overlap overlap_of(const char *wanted, const char *region)
{
    if (text_same_name(wanted, region))
        return OVERLAP_WHOLE;
    if (names_none(region))
        return OVERLAP_PART;
    country_set allowed = region_is_restricted(region) ? 0 : countries_named(wanted);
    country_set possible = allowed ? countries_of(region) : 0;
    if (!(possible & allowed))
        return OVERLAP_NONE;
    return possible & ~allowed ? OVERLAP_PART : OVERLAP_WHOLE;
}

bool region_is_within(const char *wanted, const char *region)
{
    return overlap_of(wanted, region) == OVERLAP_WHOLE;
}

bool region_may_match(const char *wanted, const char *region)
{
    return overlap_of(wanted, region) != OVERLAP_NONE;
}

bool region_matches(const char *wanted, const char *region)
{
    const char *heartland = text_same_name(region, "europe")          ? "eu"
                            : text_same_name(region, "north-america") ? "us"
                                                                      : NULL;
    return region_is_within(wanted, region) || (heartland && region_is_within(wanted, heartland));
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
