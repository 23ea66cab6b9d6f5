/* What a result's status means. */
#include "reports/result.h"

#include <string.h>

const char *tramp_status_name(tramp_status status)
{
    static const char *const names[TRAMP_STATUS_COUNT] = {"pass", "fail", "xfail", "xpass", "unchecked"};
    return names[status];
}

bool tramp_result_is_problem(const tramp_result *result)
{
    return result->status == TRAMP_FAILED || result->status == TRAMP_XPASS ||
           (result->status == TRAMP_UNCHECKED && !result->accepted);
}

bool tramp_same_fault(const tramp_finding *a, const tramp_finding *b)
{
    return strcmp(a->rule, b->rule) == 0 && strcmp(a->place ? a->place : "", b->place ? b->place : "") == 0;
}

const tramp_finding *tramp_result_fault(const tramp_result *result, const tramp_finding *fault)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (tramp_same_fault(&result->findings[i], fault))
            return &result->findings[i];
    return NULL;
}
