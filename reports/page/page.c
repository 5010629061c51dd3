#include "reports/page/page.h"

#include <stdlib.h>
#include <string.h>

#include "reports/page/escape.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

// Stands where a figure will go. No text can forge it, since text never holds a '<'.
static const char FIGURE_MARK[] = "<!--figure-->";

// `before` and `after` are markup; `text` is not.
static void put(Page *page, const char *before, const char *text, const char *after) {
    fputs(before, page->stream);
    write_html_text(page->stream, text);
    fputs(after, page->stream);
}

static void end(Page *page, const char **due) {
    if (*due)
        fputs(*due, page->stream);
    *due = nullptr;
}

// Figures that follow one another share a grid, and facts a list.
static void continue_run(Page *page, const char *start, const char *finish) {
    if (page->run_end && strcmp(page->run_end, finish) == 0)
        return;
    end(page, &page->run_end);
    fputs(start, page->stream);
    page->run_end = finish;
}

static void end_section(Page *page) {
    end(page, &page->run_end);
    end(page, &page->fold_end);
    end(page, &page->section_end);
}

void page_open(Page *page, PageFrame frame) {
    *page = (Page){.frame = frame};
    page->stream = open_memstream(&page->text, &page->length);
    if (!page->stream)
        out_of_memory(BUFSIZ);
    gallery_open(&page->gallery, frame.templates, frame.folder, frame.figures);
    put(page,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>Lockstep: ",
        frame.title, "</title>\n");
    char *style = file_read(frame.templates, "page.css");
    fprintf(page->stream, "<style>\n%s</style>\n</head>\n<body>\n<main>\n", style ? style : "");
    free(style);
    put(page, "<p class=\"brand\">", frame.kind, "</p>\n");
    put(page, "<h1>", frame.title, "</h1>\n");
    page_note(page, frame.subtitle);
}

void page_section(Page *page, const char *anchor, Tone tone, const char *heading) {
    static const char *const CLASSES[] = {"plain", "tinted pass", "tinted incomplete",
                                          "tinted fail", "predicted"};
    end_section(page);
    put(page, "<section class=\"", CLASSES[tone], "\"");
    if (anchor)
        put(page, " id=\"", anchor, "\"");
    put(page, ">\n<h2>", heading, "</h2>\n");
    page->section_end = "</section>\n";
}

void page_fold(Page *page, const char *summary) {
    end(page, &page->run_end);
    end(page, &page->fold_end);
    put(page, "<details><summary>", summary, "</summary>\n");
    page->fold_end = "</details>\n";
}

void page_paragraph(Page *page, const char *text) {
    end(page, &page->run_end);
    put(page, "<p>", text, "</p>\n");
}

void page_note(Page *page, const char *text) {
    end(page, &page->run_end);
    put(page, "<p class=\"soft\">", text, "</p>\n");
}

void page_pointer(Page *page, const char *anchor, const char *link, const char *text) {
    char *target = format_text("#%s", anchor);
    page_link(page, target, link, text);
    free(target);
}

void page_link(Page *page, const char *target, const char *link, const char *text) {
    end(page, &page->run_end);
    put(page, "<p><a href=\"", target, "\">");
    put(page, "", link, "</a> &mdash; ");
    put(page, "", text, "</p>\n");
}

void page_fact(Page *page, const char *name, const char *value) {
    continue_run(page, "<dl>\n", "</dl>\n");
    if (name)
        put(page, "<dt>", name, "</dt>");
    put(page, "<dd>", value, "</dd>\n");
}

static void write_row(Page *page, const Table *table, char *const *cells) {
    fputs("<tr>", page->stream);
    for (size_t column = 0; column < table->headings.count; column++) {
        if (cells == table->headings.items) {
            put(page, "<th>", cells[column], "</th>");
        } else if (table_holds_verdicts(table, column) && strcmp(cells[column], "-") != 0) {
            put(page, "<td><span class=\"verdict ", cells[column], "\">");
            put(page, "", cells[column], "</span></td>");
        } else {
            put(page, "<td>", cells[column], "</td>");
        }
    }
    fputs("</tr>\n", page->stream);
}

void page_table(Page *page, Table *table) {
    if (table->cells.count > 0) {
        end(page, &page->run_end);
        fprintf(page->stream, "<div class=\"scroll\"><table class=\"labels-%zu\">\n",
                table->labels);
        write_row(page, table, table->headings.items);
        for (size_t at = 0; at < table->cells.count; at += table->headings.count)
            write_row(page, table, table->cells.items + at);
        fputs("</table></div>\n", page->stream);
        for (size_t at = 0; at < table->notes.count; at++)
            page_note(page, table->notes.items[at]);
    }
    table_free(table);
}

void page_chart(Page *page, const char *name, Chart *chart) {
    if (!chart_is_empty(chart)) {
        gallery_add(&page->gallery, name, chart);
        continue_run(page, "<div class=\"figures\">\n", "</div>\n");
        put(page, "<figure><figcaption><h3>", chart->title, " ");
        put(page, "<small>", name, ".pdf</small></h3>");
        put(page, "<p>", chart->caption, "</p></figcaption>\n");
        fprintf(page->stream, "%s</figure>\n", FIGURE_MARK);
    }
    chart_free(chart);
}

static void write_figure(FILE *stream, const Gallery *gallery, const char *name) {
    char *text = gallery_read(gallery, name, "svg");
    const char *element = text && strstr(text, "</svg>") ? strstr(text, "<svg") : nullptr;
    if (element) {
        fputs(element, stream);
    } else {
        fputs("<p class=\"missing\">Not drawn: ", stream);
        write_html_text(stream, gallery->error.message);
        fputs(".</p>", stream);
    }
    free(text);
}

static void write_with_figures(FILE *stream, const Page *page) {
    const char *rest = page->text;
    for (size_t at = 0; at < page->gallery.names.count; at++) {
        const char *mark = strstr(rest, FIGURE_MARK);
        fwrite(rest, 1, (size_t)(mark - rest), stream);
        write_figure(stream, &page->gallery, page->gallery.names.items[at]);
        rest = mark + strlen(FIGURE_MARK);
    }
    fputs(rest, stream);
}

bool page_finish(Page *page, Error *error) {
    end_section(page);
    fputs("</main>\n</body>\n</html>\n", page->stream);
    if (fclose(page->stream) != 0)
        out_of_memory(page->length);
    gallery_draw(&page->gallery);
    if (page->gallery.error.status != STATUS_PASSED)
        printf("Figures are missing: %s.\n", page->gallery.error.message);
    NewFile file;
    bool stored = new_file_start(page->frame.folder, page->frame.file, &file, error);
    if (stored) {
        write_with_figures(file.stream, page);
        stored = new_file_finish(&file, error);
    }
    gallery_free(&page->gallery);
    free(page->text);
    return stored;
}
