#include "reports/mismatch/mismatch_page.h"

#include "reports/mismatch/mismatch_section.h"

bool mismatch_page_write(const json_t *finding, const char *folder, const char *templates,
                         Error *error) {
    Page page;
    page_open(&page, (PageFrame){folder, MISMATCH_PAGE, "mismatch-figures", templates,
                                 "Lockstep diff", "Two runs compared", ""});
    mismatch_section(&page, "growth", "Finding", finding);
    return page_finish(&page, error);
}
