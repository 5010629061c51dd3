// Writers that keep a user's text from being read as markup, a formula or a command.
#pragma once

#include <stdio.h>

#include "solver/base/csv_text.h"

// For the content of an element or of a quoted attribute.
void write_html_text(FILE *stream, const char *text);

// A comma, then the value if it is finite.
void add_csv_number(FILE *stream, double value);

// One quoted column of a gnuplot data file. Characters that gnuplot acts on become underscores.
void write_gnuplot_text(FILE *stream, const char *text);
