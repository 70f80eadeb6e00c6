/* A server of feeds on loopback. GPUPLAN_MIRROR keeps every request there. */
#ifndef TESTS_SUPPORT_SERVER_H
#define TESTS_SUPPORT_SERVER_H

#include "tests/support/support.h"

/* The first whose `sign` is in the request, and that has not been used up, is sent. */
struct reply {
    const char *sign;
    const char *text; /* NULL says nothing, and holds the line */
    bool is_once;
};

#define OK "HTTP/1.0 200 OK\r\n\r\n"
#define AZURE_PAGE(region, next)                                                                   \
    OK "{'Items': [{'armSkuName': 'Standard_ND96isr_H100_v5', 'armRegionName': '" region           \
       "', 'type': 'Consumption', 'retailPrice': 91}], 'NextPageLink': " next "}"
#define OCI_LIST                                                                                   \
    OK "{'items': [{'partNumber': 'B98415', 'metricName': 'GPU Per Hour', "                        \
       "'currencyCodeLocalizations': [{'currencyCode': 'USD', 'prices': [{'value': 9}]}]}]}"

/* Returns its address. What it is asked goes in the file "requests". */
const char *serve(struct reply *replies);
void stop_serving(void);

#endif
