// One self-contained HTML page, written from top to bottom. Every argument is text, not markup,
// unless it says otherwise.
#pragma once

#include <stdio.h>

#include "reports/page/gallery.h"
#include "reports/page/table.h"

typedef struct {
    const char *folder, *file;
    const char *figures;   // the subfolder for this page's figures alone
    const char *templates; // folder
    const char *kind;      // such as "Lockstep report"
    const char *title, *subtitle;
} PageFrame;

typedef enum { TONE_PLAIN, TONE_PASS, TONE_INCOMPLETE, TONE_FAIL, TONE_PREDICTED } Tone;

// It must not move between page_open and page_finish.
typedef struct {
    PageFrame frame;
    FILE *stream; // takes markup
    char *text;
    size_t length;
    Gallery gallery;
    // Closing tags that are due, or null. Each element ends where the next of its rank begins.
    const char *section_end, *fold_end, *run_end;
} Page;

void page_open(Page *page, PageFrame frame);

// `anchor` may be null. A tone other than TONE_PLAIN tints the section.
void page_section(Page *page, const char *anchor, Tone tone, const char *heading);

// What follows, up to the next fold or section, is hidden until the reader opens it.
void page_fold(Page *page, const char *summary);

void page_paragraph(Page *page, const char *text);
void page_note(Page *page, const char *text); // in small print
// A paragraph that starts with a link to a section.
void page_pointer(Page *page, const char *anchor, const char *link, const char *text);
// The same, to a file beside the page.
void page_link(Page *page, const char *target, const char *link, const char *text);
// A row in a list of names and values. A null name gives the last name another value.
void page_fact(Page *page, const char *name, const char *value);
// These two release what they are given, and show nothing if it is empty.
void page_table(Page *page, Table *table);
void page_chart(Page *page, const char *name, Chart *chart);

// Draws the figures and stores the page. Figures that cannot be drawn do not stop it: the page
// and standard output say why they are missing.
bool page_finish(Page *page, Error *error);
