// A page's figures, drawn together: gnuplot starts once for all SVG files and once for all PDFs.
#pragma once

#include "reports/page/chart.h"
#include "verify/system/words.h"

typedef struct {
    const char *templates, *parent;
    char *folder; // below `parent`
    Words names;
    Error error; // the first thing that went wrong; figures may then be missing
} Gallery;

// Removes the figures that an earlier gallery drew in parent/name, and no other file.
void gallery_open(Gallery *gallery, const char *templates, const char *parent, const char *name);
void gallery_add(Gallery *gallery, const char *name, const Chart *chart);
void gallery_draw(Gallery *gallery);

// The figure's file with that ending, or null if it was not drawn. Release with free().
char *gallery_read(const Gallery *gallery, const char *name, const char *ending);

void gallery_free(Gallery *gallery);
